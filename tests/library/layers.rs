//! The table of parts in docs/design.md is true: each uses only those above it.

use std::fs;
use std::path::{Path, PathBuf};

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn no_part_of_the_tiles_engine_uses_one_below_it() {
    let design = fs::read_to_string("docs/design.md").unwrap();
    let parts: Vec<_> = design
        .lines()
        .filter_map(|line| line.strip_prefix("| `src/tiles/")?.split('`').next())
        .collect();
    assert_eq!(parts.len(), fs::read_dir("src/tiles").unwrap().count() - 1, "all but mod.rs");
    for (place, part) in parts.iter().enumerate() {
        for file in files(&Path::new("src/tiles").join(part)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                let is_above = |used: &str| {
                    parts[..=place]
                        .iter()
                        .any(|part| used.starts_with(part.trim_end_matches(".rs")))
                };
                let is_outside =
                    ["dice", "text", "reference"].iter().any(|other| path.starts_with(other));
                assert!(
                    path.strip_prefix("tiles::").map_or(!is_outside, is_above),
                    "{file:?}: {path}"
                );
            }
        }
    }
}
