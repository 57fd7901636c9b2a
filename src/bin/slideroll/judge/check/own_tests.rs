//! The inputs that the user gives with `--tests`.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use slideroll::dice::{Pose, Walk};
use slideroll::text::{self, Input, Layout, ReadError};
use slideroll::tiles::{Board, Solver, TileBoard};

use super::trial::{Test, Variant};
use crate::judge::practice::{Case, Rules, Shape, Solved};
use crate::shared::exit::Failure;
use crate::shared::{input, notation, signals};
use crate::tiles::DEFAULT_MOVES;

/// The extensions of files that hold answers.
const ANSWERS: [&str; 3] = ["out", "ans", "output"];

pub struct OwnTest {
    pub file: PathBuf,
    pub test: Test,
}

/// A case in the problem's plain form, whatever form its file had.
struct OwnCase {
    text: String,
    answer: u128,
    /// Unless its numbers are too large for one.
    case: Option<Case>,
}

/// A test for each case of each file, or for each whole file if cases are counted.
pub fn read(paths: &[PathBuf], variant: Variant) -> Result<Vec<OwnTest>, Failure> {
    let mut tests = Vec::new();
    for path in paths {
        for file in files_at(path)? {
            let cases = read_cases(&file, variant)?;
            for group in cases.chunks(if variant.is_counted { cases.len() } else { 1 }) {
                tests.push(OwnTest { file: file.clone(), test: test_of(group, variant) });
            }
        }
    }
    Ok(tests)
}

fn test_of(group: &[OwnCase], variant: Variant) -> Test {
    let within_limits = group.iter().map(|own| {
        let case = own.case.clone().filter(|case| variant.rules.allow(case))?;
        Some(Solved { case, answer: own.answer })
    });
    let texts: Vec<_> = group.iter().map(|own| (own.text.clone(), own.answer)).collect();
    let cases = within_limits.collect::<Option<_>>().unwrap_or_default();
    Test { cases, ..variant.test_of_texts(&texts) }
}

/// Of a folder, its `.in` files; or if it has none, all that are neither answers nor hidden.
fn files_at(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listed =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.map_err(|error| Failure::in_file(path, error))?;
    let ends_in =
        |file: &PathBuf, wanted: &str| file.extension().is_some_and(|found| found == wanted);
    let starts_with = |file: &PathBuf, start: &str| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with(start))
    };
    files.retain(|file| file.is_file() && !starts_with(file, "."));
    if files.iter().any(|file| ends_in(file, "in")) {
        files.retain(|file| ends_in(file, "in"));
    } else {
        files.retain(|file| {
            !starts_with(file, "output") && !ANSWERS.iter().any(|end| ends_in(file, end))
        });
    }
    files.sort();
    Ok(files)
}

fn read_cases(file: &Path, variant: Variant) -> Result<Vec<OwnCase>, Failure> {
    let (cases, stated, is_usual): (Result<Vec<_>, Failure>, _, _) = match variant.rules {
        Rules::Tiles { moves } => {
            let input =
                read_file(file, variant, |source, layout| text::read_tiles(source, layout))?;
            let cases = input.cases.iter().map(|board| tiles_case(board, moves)).collect();
            (cases, input.stated_answers, moves == DEFAULT_MOVES)
        }
        Rules::Dice { format, die } => {
            let input = read_file(file, variant, |source, layout| format.read(source, layout))?;
            let cases = input.cases.iter().map(|text::DiceCase { grid, rolls }| {
                let walk =
                    Walk::new(grid, Pose { die, ..Pose::default() }).map_err(Failure::new)?;
                let (header, rows) =
                    (format.header(grid.rows(), grid.columns(), *rolls), grid.to_rows());
                let (text, case) = (notation::case(header, &rows), case_of(&rows, *rolls));
                Ok(OwnCase { text, answer: walk.after(*rolls).score, case })
            });
            (cases.collect(), input.stated_answers, die == format.die())
        }
    };
    let cases = cases?;
    for (index, case) in cases.iter().enumerate().filter(|_| is_usual) {
        input::compare_answer(Some(file), &stated, index, case.answer);
    }
    Ok(cases)
}

/// A program that counts its cases can also be given files that do not.
fn read_file<T>(
    file: &Path,
    variant: Variant,
    reader: impl Fn(&mut dyn Read, Layout) -> Result<Input<T>, ReadError>,
) -> Result<Input<T>, Failure> {
    let read = |layout| {
        input::read_and_warn(Some(file), &["--count", "--format"], |mut source| {
            reader(&mut source, layout)
        })
    };
    if variant.is_counted {
        read(Layout::Counted).or_else(|failure| read(Layout::Plain).map_err(|_| failure))
    } else {
        read(Layout::Plain)
    }
}

fn tiles_case(board: &Board, moves: u8) -> Result<OwnCase, Failure> {
    let outcome = Solver::new().cancel_flag(signals::cancel_flag().clone()).best_tile(board, moves);
    signals::fail_if_cancelled()?;
    let case = case_of(&board.to_rows(), 0);
    Ok(OwnCase { text: notation::board(board), answer: outcome.best_tile.into(), case })
}

fn case_of<T: Copy + TryInto<u16>>(rows: &[Vec<T>], rolls: u64) -> Option<Case> {
    let numbers = rows.iter().flatten().map(|&number| number.try_into().ok());
    let shape = Shape { rows: rows.len(), columns: rows[0].len() };
    Some(Case { shape, numbers: numbers.collect::<Option<_>>()?, rolls: rolls.try_into().ok()? })
}
