//! The reader on any bytes, and on valid files with damage. It must never panic, its fast path must
//! agree with its slow one, and whatever it accepts must have the tiles that the file holds.
#![no_main]

use std::io::Read;

use arbitrary::Arbitrary;
use slideroll::text::{self, Layout, ReadErrorKind, read_dice, read_positions, read_tiles};
use slideroll::tiles::{Board, TileBoard};
use slideroll_fuzz::{Numbers, Tiles};

#[derive(Arbitrary, Debug)]
struct Input {
    counted: bool,
    /// Places, and the bytes that replace what is there.
    damage: [Option<(u16, Vec<u8>)>; 2],
    file: File,
}

#[derive(Arbitrary, Debug)]
enum File {
    Tiles(Tiles<20>),
    Dice(u64, Numbers<40>),
    Position(Tiles<8>, Style),
    Bytes(Reader, Vec<u8>),
    /// Indexes into `PIECES`, which reach the rules for lists and rows far sooner than bytes do.
    Pieces(Reader, Vec<u8>),
}

#[rustfmt::skip]
const PIECES: [&str; 40] = [
    "0", "1", "2 ", "4", "3", ". ", "2.0", " ", ",", "\n", "\n\n", "[", "]", "], [", " / ", " # ",
    "array(", ")", "out:\n", "=> ", "2 2\n", "2 0 4 8\n", "2 2 0 4 8\n", "[2, 0, 4, 8]\n",
    "\t", ";", "|", "- ", "nan", "+---+\n", "|---|\n", "| 2 | 4 |\n", "2,,\n", ",4,8\n", "{", "}", "(",
    "{\"board\":", "\"", "0123456789abcdef\n",
];

#[derive(Arbitrary, Debug, Clone, Copy, PartialEq)]
enum Reader {
    Tiles,
    Dice,
    Positions,
    Codetree,
}

#[derive(Arbitrary, Debug)]
enum Style {
    Rows,
    List,
    PrettyList,
}

fn lines<T: ToString>(rows: &[Vec<T>]) -> String {
    rows.iter()
        .map(|row| row.iter().map(T::to_string).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// The generator can make a tile past the reader's limit.
fn fits(rows: &[Vec<u64>]) -> bool {
    rows.iter().flatten().all(|&tile| tile <= 1 << 40)
}

/// A byte a call, so that the buffer ends everywhere.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

#[derive(Debug, PartialEq)]
struct Case {
    header: Vec<u64>,
    cells: Vec<u64>,
}

/// The cases and the lines skipped, or the error.
fn read(
    source: impl Read,
    reader: Reader,
    layout: Layout,
) -> Result<(Vec<Case>, u64), (ReadErrorKind, u64, u64)> {
    let boards = |input: text::Input<Board>| {
        let cases = input.cases.iter().map(|board| Case {
            header: vec![board.rows() as u64],
            cells: board.to_rows().concat(),
        });
        (cases.collect(), input.skipped_lines)
    };
    let grids = |input: text::Input<text::DiceCase>| {
        let cases = input.cases.iter().map(|case| Case {
            header: [case.grid.rows() as u64, case.grid.columns() as u64, case.rolls]
                [usize::from(reader == Reader::Codetree)..]
                .to_vec(),
            cells: case.grid.as_slice().iter().map(|&cell| cell.into()).collect(),
        });
        (cases.collect(), input.skipped_lines)
    };
    match reader {
        Reader::Tiles => read_tiles(source, layout).map(boards),
        Reader::Positions => read_positions(source, layout).map(boards),
        Reader::Dice => read_dice(source, layout).map(grids),
        Reader::Codetree => text::read_codetree_dice(source, layout).map(grids),
    }
    .map_err(|error| (error.kind(), error.line(), error.column()))
}

/// The file's numbers but 0, unless it has a comment, a name or a table's labels, with digits of their own.
fn numbers(bytes: &[u8]) -> Option<Vec<u64>> {
    let text = str::from_utf8(bytes).ok().filter(|text| text.is_ascii() && !text.contains("//"))?;
    if text.contains(['#', '<', '(', '=', ':', '\''])
        || text.contains("{\"")
        || text.contains(['k', 'K'])
        || text.contains('1')
            && !text.bytes().all(|byte| byte.is_ascii_digit() || b" \n".contains(&byte))
    {
        return None;
    }
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !".+-".contains(letter));
    let value = |word: &str| {
        word.parse().unwrap_or_else(|_| word.parse::<f64>().map_or(0, |float| float as u64))
    };
    Some(words.map(value).filter(|&number| number > 0).collect())
}

/// Whether the numbers are just these cases. A board may lack its header.
fn spell(numbers: &[u64], cases: &[Case]) -> bool {
    let mut rests = vec![numbers];
    for Case { header, cells } in cases {
        let may_lack_header = header.len() == 1;
        let [header, cells] = [header, cells]
            .map(|all| Vec::from_iter(all.iter().copied().filter(|&number| number > 0)));
        let starts = rests
            .iter()
            .flat_map(|&rest| [rest.strip_prefix(&header[..]), may_lack_header.then_some(rest)]);
        rests = starts.flatten().filter_map(|rest| rest.strip_prefix(&cells[..])).collect();
        rests.sort_by_key(|rest| rest.len());
        rests.dedup_by_key(|rest| rest.len());
    }
    rests.iter().any(|rest| rest.is_empty())
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let layout = if input.counted { Layout::Counted } else { Layout::Plain };
    let file = |cases: usize, case: String| {
        let count = if input.counted { format!("{cases}\n") } else { String::new() };
        (count + &case.repeat(cases)).into_bytes()
    };
    // Only a second case takes the fast path for whole cases.
    let (reader, is_valid, mut bytes) = match input.file {
        File::Tiles(Tiles(mut rows)) => {
            let side = rows.len().min(rows[0].len());
            rows.truncate(side);
            rows.iter_mut().for_each(|row| row.truncate(side));
            (Reader::Tiles, fits(&rows), file(2, format!("{side}\n{}", lines(&rows))))
        }
        File::Dice(rolls, Numbers(rows)) if rows.len() == rows[0].len() && rolls % 2 == 1 => {
            let text = format!("{} {rolls}\n{}", rows.len(), lines(&rows));
            (Reader::Codetree, rows.len() > 1, file(2, text))
        }
        File::Dice(rolls, Numbers(rows)) => {
            let (height, width) = (rows.len(), rows[0].len());
            (
                Reader::Dice,
                height.min(width) > 1,
                file(2, format!("{height} {width} {rolls}\n{}", lines(&rows))),
            )
        }
        File::Position(Tiles(rows), style) => {
            let (text, is_valid) = match style {
                Style::Rows => {
                    let is_square = rows.len() == rows[0].len() && rows.len() > 1;
                    (lines(&rows), is_square)
                }
                Style::List => (format!("{rows:?}"), true),
                Style::PrettyList => (format!("{rows:#?}"), true),
            };
            (Reader::Positions, is_valid && fits(&rows), file(1, text))
        }
        File::Bytes(reader, bytes) => (reader, false, bytes),
        File::Pieces(reader, indexes) => {
            let pieces = indexes.iter().map(|&index| PIECES[usize::from(index) % PIECES.len()]);
            (reader, false, pieces.collect::<String>().into_bytes())
        }
    };
    assert!(!is_valid || read(&bytes[..], reader, layout).is_ok());
    for (place, new) in input.damage.into_iter().flatten() {
        let place = usize::from(place) % (bytes.len() + 1);
        bytes.splice(place..bytes.len().min(place + 1), new);
    }

    let result = read(&bytes[..], reader, layout);
    assert_eq!(result, read(Trickle(&bytes), reader, layout));
    if !bytes.starts_with(b"\xff\xfe") && !bytes.starts_with(b"\xfe\xff") {
        // Two spaces separate as one does, but never take the fast path.
        let spaced = String::from_utf8_lossy(&bytes).replace(' ', "  ");
        let is_plain = spaced.bytes().all(|byte| byte.is_ascii_digit() || b" \r\n".contains(&byte));
        if is_plain || result.is_ok() && matches!(reader, Reader::Dice | Reader::Codetree) {
            assert_eq!(result.as_ref().ok(), read(spaced.as_bytes(), reader, layout).as_ref().ok());
        }
        if let Ok((cases, 0)) = result
            && let Some(numbers) = numbers(&bytes)
        {
            assert!(spell(&numbers[usize::from(input.counted)..], &cases));
        }
    }
});
