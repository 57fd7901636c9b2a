# What the scripts here share. Each sources this first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command, and says how long it took.
step() {
    local TIMEFORMAT="== %0R s: $*"
    time "$@"
}

# Unpacks each release that .ci/releases lists into a folder of $scratch/releases.
unpack_releases() {
    for commit in $(<.ci/releases); do
        git cat-file -e "$commit^{commit}" || GIT_TERMINAL_PROMPT=0 git fetch --quiet --unshallow
        mkdir -p "$scratch/releases/$commit"
        git archive "$commit" | tar -x -C "$scratch/releases/$commit"
    done
}
