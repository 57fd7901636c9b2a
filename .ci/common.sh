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
