//! Reading the cases that a command was given.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use same_file::Handle;
use slideroll::support::plural;
use slideroll::text::{Cells, Input, Layout, Options, ReadError, Remedy, StatedAnswer};
use slideroll::tiles::{Board, TileBoard};

use crate::shared::exit::Failure;
use crate::shared::{console, notation};

/// Of `hint --stream`. The largest board takes a tenth of this.
const LONGEST_LINE: u64 = 1 << 20;
/// The flags for input that `hint` and `selfplay` have.
const POSITION_FLAGS: &[&str] = &["--cells", "--size"];

#[derive(Args)]
pub struct BoardFlags {
    /// How the cells are written
    #[arg(long, value_name = "FORM", value_parser = notation::cells(), default_value = "tiles")]
    cells: Cells,
    /// The size of every board: a side or ROWSxCOLUMNS [default: a square, or as the text nests]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size)]
    pub size: Option<(usize, usize)>,
}

impl BoardFlags {
    pub fn options(&self, layout: Layout) -> Options {
        let mut options = Options::default();
        (options.cells, options.layout, options.size) = (self.cells, layout, self.size);
        options
    }
}

/// An error, with what to do about it if that takes one of these flags.
fn advised(error: &ReadError, flags: &[&str]) -> String {
    let (flag, advice) = match error.remedy() {
        _ if error.looks_counted() && flags.contains(&"--count") => {
            ("--count", "if the first number counts the cases, add --count".into())
        }
        _ if error.looks_counted() => {
            return format!("{error}; if the first number counts the boards, leave it out");
        }
        Some(Remedy::Exponents) => ("--cells", "for exponents, add --cells exponents".into()),
        Some(Remedy::Code) => ("--cells", "add --cells hex, or for a raw word --cells raw".into()),
        Some(Remedy::Size { rows, columns }) => {
            ("--size", format!("if that is meant, add --size {rows}x{columns}"))
        }
        Some(Remedy::Codetree) => (
            "--format",
            "for Codetree's \"n m\" and its mirrored die, add --format codetree".into(),
        ),
        Some(Remedy::Baekjoon) => {
            ("--format", "for Baekjoon's \"N M K\", leave out --format codetree".into())
        }
        _ => return error.to_string(),
    };
    if flags.contains(&flag) { format!("{error}; {advice}") } else { error.to_string() }
}

#[derive(Args)]
pub struct CaseFlags {
    /// The input; none or - is standard input
    pub file: Option<PathBuf>,
    /// The input starts with the number of cases, and answers read "#1 16"
    #[arg(long)]
    pub count: bool,
    /// Print a JSON object for each case, one a line
    #[arg(long)]
    pub json: bool,
    /// Show each step before the answer
    #[arg(long, conflicts_with = "json")]
    pub explain: bool,
    /// Draw the steps to an SVG file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

/// Reads every case, so that no answer is printed for an input with a bad part.
pub fn read<T>(
    arguments: &CaseFlags,
    reader: impl Fn(Box<dyn Read>, Layout) -> Result<Input<T>, ReadError>,
) -> Result<Input<T>, Failure> {
    let file = arguments.file.as_deref();
    if let Some(picture) =
        arguments.svg.as_deref().filter(|picture| is_the_input(picture, named(file)))
    {
        return Err(Failure::in_file(picture, "--svg would overwrite the input"));
    }
    let layout = if arguments.count { Layout::Counted } else { Layout::Plain };
    let input = read_and_warn(file, &["--cells", "--count", "--format", "--size"], |source| {
        reader(source, layout)
    })?;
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
pub fn read_positions(file: Option<&Path>, options: &Options) -> Result<Vec<Board>, Failure> {
    Ok(read_and_warn(file, POSITION_FLAGS, |source| options.read_positions(source))?.cases)
}

/// Reads a board from each line as it comes, or says why the line has none.
pub fn position_lines(
    file: Option<&Path>,
    mut options: Options,
) -> Result<impl Iterator<Item = Result<Result<Board, String>, Failure>>, Failure> {
    let (mut source, mut line) = (BufReader::new(open(file)?), Vec::new());
    let mut next = move || {
        line.clear();
        if source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 == LONGEST_LINE {
            if !line.ends_with(b"\n") {
                source.skip_until(b'\n')?;
            }
            options.lines_before += 1;
            return Ok(Some(Err(format!("line {} has 1 MiB or more", options.lines_before))));
        }
        // Without its end, so that an error there is still on this line.
        let board = (!line.is_empty()).then(|| {
            let end = line.iter().rposition(|byte| !b"\r\n".contains(byte));
            one_position(&line[..end.map_or(0, |last| last + 1)], &options)
        });
        options.lines_before += 1;
        io::Result::Ok(board)
    };
    Ok(std::iter::from_fn(move || {
        next().map_err(|why| Failure::in_file(name(file), why)).transpose()
    }))
}

/// The board of `selfplay --from`: that in the file with this name, or else the text itself.
pub fn start_position(argument: &Path, options: &Options) -> Result<Board, Failure> {
    let board = if argument.exists() || named(Some(argument)).is_none() {
        only(read_positions(Some(argument), options)?)
    } else {
        one_position(argument.as_os_str().as_encoded_bytes(), options)
            .map_err(|why| format!("no file has that name, and it is no board: {why}"))
    };
    let board = board
        .and_then(|board| refusal(&board).map_or(Ok(board), |why| Err(format!("the board {why}"))));
    board.map_err(|why| Failure::new(format_args!("--from: {why}")))
}

/// Why the real game has no such board, as words that follow "the board".
pub fn refusal(board: &Board) -> Option<String> {
    let why = "has a tile of 1, which the real game lacks; for exponents, add --cells exponents";
    board.cells().any(|(_, tile)| tile == 1).then(|| why.into())
}

fn one_position(text: &[u8], options: &Options) -> Result<Board, String> {
    only(options.read_positions(text).map_err(|error| advised(&error, POSITION_FLAGS))?.cases)
}

fn only(boards: Vec<Board>) -> Result<Board, String> {
    let [board] = <[_; 1]>::try_from(boards)
        .map_err(|boards| format!("expected one board, but there are {}", boards.len()))?;
    Ok(board)
}

/// Says so if the input states another answer for the case with this index.
pub fn compare_answer(file: Option<&Path>, stated: &[StatedAnswer], case: usize, ours: u128) {
    if let Ok(found) = stated.binary_search_by_key(&case, |answer| answer.case)
        && let StatedAnswer { line, value, .. } = stated[found]
        && value != ours
    {
        let (name, case) = (console::name(name(file)), case + 1);
        console::say(format_args!(
            "warning: {name}: line {line} gives {value} for case {case}, but the answer is {ours}"
        ));
    }
}

/// The file, unless it is standard input.
pub fn named(file: Option<&Path>) -> Option<&Path> {
    file.filter(|&path| path != Path::new("-"))
}

pub fn name(file: Option<&Path>) -> &Path {
    named(file).unwrap_or(Path::new("<stdin>"))
}

fn open(file: Option<&Path>) -> Result<Box<dyn Read>, Failure> {
    Ok(match named(file) {
        Some(path) => Box::new(File::open(path).map_err(|error| Failure::in_file(path, error))?),
        None => Box::new(io::stdin()),
    })
}

/// Tells someone at a terminal how to end the input.
pub fn open_asking(file: Option<&Path>) -> Result<Box<dyn Read>, Failure> {
    if named(file).is_none() && io::stdin().is_terminal() {
        let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        console::say(format_args!("type or paste the input, then press {key}"));
    }
    open(file)
}

/// `flags` are those for input that the command has.
pub fn read_and_warn<T>(
    file: Option<&Path>,
    flags: &[&str],
    reader: impl FnOnce(Box<dyn Read>) -> Result<Input<T>, ReadError>,
) -> Result<Input<T>, Failure> {
    let name = name(file);
    let input = reader(open_asking(file)?).map_err(|error| match error.source() {
        Some(cause) => Failure::in_file(name, cause),
        None => Failure::in_file(name, advised(&error, flags)),
    })?;

    if let Some(line) = input.first_skipped_line {
        let skipped = match input.skipped_lines {
            1 => format!("line {line} as a note"),
            count => format!("{count} lines as notes, the first on line {line}"),
        };
        console::say(format_args!("warning: {}: skipped {skipped}", console::name(name)));
    }
    Ok(input)
}

pub fn is_the_input(picture: &Path, file: Option<&Path>) -> bool {
    // Opening a pipe just to compare it could block, or eat its data.
    if !picture.is_file() || file.is_some_and(|file| !file.is_file()) {
        return false;
    }
    let input = file.map_or_else(Handle::stdin, Handle::from_path);
    input.is_ok_and(|input| Handle::from_path(picture).is_ok_and(|picture| picture == input))
}
