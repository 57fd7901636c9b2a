//! The C library. It checks pointers and lengths, and holds no rule of its own.
//!
//! `include/slideroll.h` is generated from these files, so their doc comments speak C. A pointer to one
//! value arrives as an `Option` of a reference, and only arrays and text need `unsafe`.

mod arguments;
mod batch;
mod best_tile;
mod cancel;
mod dice;
mod networks;
mod player;
mod raw;
mod status;
mod tables;

#[cfg(test)]
mod tests {
    use std::{env, fs};

    #[test]
    fn the_header_is_up_to_date() {
        const PATH: &str = "include/slideroll.h";
        let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
        let header = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
        let mut text = Vec::new();
        header.unwrap().write(&mut text);
        if env::var_os("UPDATE_HEADER").is_some() {
            fs::write(PATH, &text).unwrap();
        }
        assert!(fs::read(PATH).unwrap() == text, "run this test with UPDATE_HEADER=1");
    }

    /// `.ci/c` compiles and runs that example.
    #[test]
    fn the_manual_shows_the_whole_example() {
        let block = format!("```c\n{}```\n", include_str!("../examples/solve.c"));
        assert!(include_str!("../../docs/c.md").contains(&block));
    }
}
