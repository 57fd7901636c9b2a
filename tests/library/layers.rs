//! The rules of docs/design.md on who may use whom are true.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const COMMAND: &str = "src/bin/slideroll";

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|kind| kind == "bin") => Vec::new(),
        Err(_) => vec![path.into()],
    }
}

/// A file without its comments and its tests.
fn code(file: &Path) -> String {
    if file.ends_with("tests.rs") || file.ends_with("testing.rs") {
        return String::new();
    }
    let (mut code, mut is_test) = (String::new(), false);
    for line in fs::read_to_string(file).unwrap().lines() {
        is_test |= line == "#[cfg(test)]";
        if !is_test && !line.trim_start().starts_with("//") {
            code.extend([line, "\n"]);
        }
        let ends_item = !line.starts_with(' ') && line.ends_with([';', '}']);
        is_test &= !ends_item;
    }
    code
}

/// The paths that `text` starts with: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn expand(text: &mut &str, prefix: &str) -> Vec<String> {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let (path, rest) = text.split_at(end.unwrap_or(text.len()));
    let path = format!("{prefix}{path}");
    *text = rest;
    if !path.ends_with("::") || !rest.starts_with('{') {
        return vec![path];
    }
    let mut paths = Vec::new();
    while !text.starts_with('}') {
        *text = text[1..].trim_start();
        if !text.starts_with('}') {
            paths.extend(expand(text, &path));
            *text = &text[text.find([',', '}']).unwrap()..];
        }
    }
    *text = &text[1..];
    paths
}

/// The paths that a file imports or spells out, and its own modules.
fn paths(file: &Path) -> Vec<String> {
    let code = code(file);
    let starts = ["use ", "mod ", "crate::", "super::"].map(|start| code.match_indices(start));
    let starts = starts.into_iter().flatten().filter(|&(at, _)| !code[..at].ends_with(':'));
    let skip = |start: &str| if start.ends_with(' ') { start.len() } else { 0 };
    starts.flat_map(|(at, start)| expand(&mut &code[at + skip(start)..], "")).collect()
}

fn file_of(module: &Path) -> Option<PathBuf> {
    let roots = ["mod.rs", "lib.rs", "main.rs"].map(|name| module.join(name));
    roots.into_iter().chain([module.with_extension("rs")]).find(|file| file.is_file())
}

/// The file that defines what `path` names in `file`, through any re-exports, or `file` itself if
/// another crate does.
fn definition(root: &Path, file: &Path, path: &str) -> PathBuf {
    let folder = file.parent().unwrap();
    let is_folder = file_of(folder).is_some_and(|own| own == file);
    let mut module = if is_folder { folder.into() } else { file.with_extension("") };
    for (place, name) in path.split("::").enumerate() {
        match name {
            "crate" => module = root.into(),
            "super" => _ = module.pop(),
            "self" | "" => {}
            _ if file_of(&module.join(name)).is_some() => module.push(name),
            _ if place == 0 => break,
            _ => {
                let (owner, ending) = (file_of(&module).unwrap(), format!("::{name}"));
                let import = paths(&owner).into_iter().find(|path| path.ends_with(&ending));
                let import = import.filter(|_| owner != file);
                return import.map_or(owner.clone(), |path| definition(root, &owner, &path));
            }
        }
    }
    file_of(&module).unwrap_or(file.into())
}

/// For each file in a folder of the crate at `root`, the other files that it uses.
fn uses(root: &str, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let used = |file: PathBuf| {
        let used = paths(&file).into_iter().map(|path| definition(root.as_ref(), &file, &path));
        (file.clone(), used.filter(|used| *used != file).collect())
    };
    files(folder.as_ref()).into_iter().map(used).collect()
}

fn assert_no_cycle(root: &str, folder: &str) {
    let mut left = uses(root, folder);
    assert!(left.values().any(|used| !used.is_empty()), "no import was found in {folder}");
    // A file on a cycle both uses one that is left, and is used by one.
    let is_off_cycles = |left: &BTreeMap<PathBuf, BTreeSet<PathBuf>>, file: &PathBuf| {
        let uses = |from: &PathBuf, to: &PathBuf| left[from].contains(to);
        !left.keys().any(|used| uses(file, used)) || !left.keys().any(|user| uses(user, file))
    };
    while let Some(file) = left.keys().find(|file| is_off_cycles(&left, file)).cloned() {
        left.remove(&file);
    }
    assert!(left.is_empty(), "these files import each other: {:#?}", left.keys());
}

#[test]
fn no_part_of_the_library_uses_one_below_it() {
    let design = fs::read_to_string("docs/design.md").unwrap();
    let names = design.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let parts: Vec<_> =
        names.filter(|name| name.starts_with("src/") && !name.starts_with(COMMAND)).collect();
    let place = |file: &Path| parts.iter().position(|part| file.starts_with(part));
    for file in files("src/tiles".as_ref()) {
        assert!(place(&file).is_some() || file == Path::new("src/tiles/mod.rs"), "{file:?}");
    }
    for (file, used) in parts.iter().flat_map(|part| uses("src", part)) {
        for used in used {
            let is_across = file.starts_with("src/dice") && used.starts_with("src/tiles");
            assert!(place(&used) <= place(&file) && !is_across, "{file:?} uses {used:?}");
        }
    }
}

#[test]
fn the_command_keeps_its_folders_apart() {
    let is_in = |file: &Path, part| file.strip_prefix(COMMAND).unwrap().starts_with(part);
    for (file, used) in uses(COMMAND, COMMAND) {
        assert!(!code(&file).contains("#[path = \".."), "{file:?} borrows a file");
        for used in used {
            let may_judge = is_in(&file, "judge") || is_in(&file, "main.rs");
            assert!(may_judge || !is_in(&used, "judge"), "{file:?} uses {used:?}");
            assert!(is_in(&used, "shared") || !is_in(&file, "shared"), "{file:?} uses {used:?}");
        }
    }
}

#[test]
fn the_command_has_no_import_cycle() {
    assert_no_cycle(COMMAND, COMMAND);
}

#[test]
fn the_python_bindings_have_no_import_cycle() {
    assert_no_cycle("python/src", "python/src");
}

#[test]
fn the_reader_has_no_import_cycle() {
    assert_no_cycle("src", "src/text");
}
