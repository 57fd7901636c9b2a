//! Reading the cases that a command was given.

use std::error::Error;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use same_file::Handle;
use slideroll::text::{self, Input, Layout, ReadError, StatedAnswer};
use slideroll::tiles::Board;

use crate::arguments::Shared;
use crate::exit::Failure;
use crate::{console, plural};

pub const COUNT_HINT: &str = "if the first number counts the cases, add --count";

/// Reads every case, so that no answer is printed for an input with a bad part.
pub fn read<T>(
    arguments: &Shared,
    reader: impl Fn(Box<dyn Read>, Layout) -> Result<Input<T>, ReadError>,
) -> Result<Input<T>, Failure> {
    let file = arguments.file.as_deref();
    if let Some(picture) =
        arguments.svg.as_deref().filter(|picture| is_the_input(picture, named(file)))
    {
        return Err(Failure::in_file(picture, "--svg would overwrite the input"));
    }
    let layout = if arguments.count { Layout::Counted } else { Layout::Plain };
    let input = read_and_warn(file, COUNT_HINT, |source| reader(source, layout))?;
    if arguments.svg.is_some() && input.cases.len() > 1 {
        let cases = plural::counted(input.cases.len(), "case");
        return Err(Failure::in_file(
            name(file),
            format_args!("--svg draws one case, but the input has {cases}"),
        ));
    }
    Ok(input)
}

/// Reads boards as players paste them.
pub fn read_positions(file: Option<&Path>) -> Result<Vec<Board>, Failure> {
    let count_hint = "if the first number counts the boards, leave it out";
    Ok(read_and_warn(file, count_hint, |source| text::read_positions(source, Layout::Plain))?.cases)
}

/// Says so if the input states another answer for the case with this index.
pub fn compare_answer(file: Option<&Path>, stated: &[StatedAnswer], case: usize, ours: u128) {
    if let Ok(found) = stated.binary_search_by_key(&case, |answer| answer.case)
        && let StatedAnswer { line, value, .. } = stated[found]
        && value != ours
    {
        let (name, case) = (name(file).display(), case + 1);
        console::say(format_args!(
            "warning: {name}: line {line} gives {value} for case {case}, but the answer is {ours}"
        ));
    }
}

/// The file, unless it is standard input.
fn named(file: Option<&Path>) -> Option<&Path> {
    file.filter(|&path| path != Path::new("-"))
}

fn name(file: Option<&Path>) -> &Path {
    named(file).unwrap_or(Path::new("<stdin>"))
}

pub fn read_and_warn<T>(
    file: Option<&Path>,
    count_hint: &str,
    reader: impl FnOnce(Box<dyn Read>) -> Result<Input<T>, ReadError>,
) -> Result<Input<T>, Failure> {
    let name = name(file);
    let source: Box<dyn Read> = match named(file) {
        Some(path) => Box::new(File::open(path).map_err(|error| Failure::in_file(path, error))?),
        None => {
            if io::stdin().is_terminal() {
                let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
                console::say(format_args!("type or paste the input, then press {key}"));
            }
            Box::new(io::stdin())
        }
    };

    let input = reader(source).map_err(|error| match error.source() {
        Some(cause) => Failure::in_file(name, cause),
        None if error.looks_counted() => {
            Failure::in_file(name, format_args!("{error}\nhint: {count_hint}"))
        }
        None => Failure::in_file(name, error),
    })?;

    if let Some(line) = input.first_skipped_line {
        let name = name.display();
        match input.skipped_lines {
            1 => console::say(format_args!("warning: {name}: skipped line {line} as a note")),
            count => console::say(format_args!(
                "warning: {name}: skipped {count} lines as notes, the first on line {line}"
            )),
        }
    }
    Ok(input)
}

fn is_the_input(picture: &Path, file: Option<&Path>) -> bool {
    // Opening a pipe just to compare it could block, or eat its data.
    if !picture.is_file() || file.is_some_and(|file| !file.is_file()) {
        return false;
    }
    let input = file.map_or_else(Handle::stdin, Handle::from_path);
    input.is_ok_and(|input| Handle::from_path(picture).is_ok_and(|picture| picture == input))
}
