//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let message = message.to_string().split('\n').map(escaped).join("\n");
    let _ = io::stderr().write_all(format!("slideroll: {message}\n").as_bytes());
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub fn progress_bar(steps: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A file's name, which then cannot act on a terminal or pass for another line.
pub fn name(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

fn escaped(text: &str) -> String {
    let show = |letter: char| match letter {
        _ if letter.is_control() && letter != '\t' => letter.escape_debug().to_string(),
        _ => letter.into(),
    };
    text.chars().map(show).collect()
}
