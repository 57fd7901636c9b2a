use std::io::{self, Read};

use rand::RngExt;
use rand::seq::IndexedRandom;
use slideroll::dice::Grid;
use slideroll::text::ReadErrorKind::{self, *};
use slideroll::text::{DiceCase, Layout, ReadError, read_dice, read_tiles};
use slideroll::tiles::{Board, TileBoard};

use crate::random::{Random, numbers, seeded, tiles};

const NOTES: [&str; 14] = [
    "예제 입력 1",
    "=> 16",
    "->64",
    "correct answer: 256",
    "```",
    "```text",
    "#1 16",
    "2048 (Easy)",
    "12100번",
    "1.",
    "4x4",
    "sep=;",
    "Case 2",
    "정답 전 8",
];

/// A case's header and rows.
type Lines = Vec<Vec<u64>>;

/// Writes cases in a random one of the ways that people do. Returns the bytes and the notes.
fn saved(rng: &mut Random, cases: &[Lines], layout: Layout) -> (Vec<u8>, u64) {
    let separator =
        *[" ", " ", "  ", "\t", ",", ", ", ";", "\u{a0}", "\u{3000}"].choose(rng).unwrap();
    let quote = *["", "", "\""].choose(rng).unwrap();
    let (indent, flatten) = (*["", "", "  ", "\t"].choose(rng).unwrap(), rng.random_bool(0.2));
    let trailer = separator.repeat(rng.random_range(0..3));
    let write = |numbers: &Vec<u64>| {
        let fields: Vec<_> =
            numbers.iter().map(|number| format!("{quote}{number}{quote}")).collect();
        format!("{indent}{}{trailer}", fields.join(separator))
    };

    let (mut lines, mut notes) = (Vec::new(), 0);
    if layout == Layout::Counted {
        lines.push(write(&vec![cases.len() as u64]));
    }
    for index in 0..=cases.len() {
        while rng.random_bool(0.3) {
            lines.push(NOTES.choose(rng).unwrap().to_string());
            notes += 1;
        }
        match cases.get(index) {
            Some(case) if flatten && cases.len() == 1 => lines.push(write(&case.concat())),
            Some(case) if flatten => lines.extend([write(&case[0]), write(&case[1..].concat())]),
            Some(case) => lines.extend(case.iter().map(write)),
            None => {}
        }
    }
    for _ in 0..rng.random_range(0..4) {
        lines.insert(rng.random_range(0..=lines.len()), trailer.clone());
    }
    let text =
        lines.join(["\n", "\r\n", "\r"].choose(rng).unwrap()) + ["", "\n"].choose(rng).unwrap();
    let marked = format!("\u{feff}{text}");
    let bytes = match rng.random_range(0..6) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    };
    (bytes, notes)
}

/// Gives a few bytes a call, as a pipe may.
pub struct Trickle<'a>(pub &'a [u8], pub usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

#[test]
fn every_ordinary_form_equals_the_clean_one() {
    let mut rng = seeded(1);
    for _ in 0..2000 {
        let layout = *[Layout::Plain, Layout::Counted].choose(&mut rng).unwrap();
        let (longest, pace) =
            (*[3, 9, 64].choose(&mut rng).unwrap(), *[1, 7, 1 << 20].choose(&mut rng).unwrap());
        let (mut boards, mut board_lines, mut grids, mut grid_lines) =
            (vec![], vec![], vec![], vec![]);
        for _ in 0..rng.random_range(1..4) {
            let side = rng.random_range(1..=longest);
            let rows = tiles(&mut rng, side, side);
            boards.push(Board::from_rows(&rows).unwrap());
            board_lines.push([vec![vec![side as u64]], rows].concat());

            let [height, width] = [(); 2].map(|()| rng.random_range(2..=2 * longest));
            let (rows, rolls) =
                (numbers(&mut rng, height, width), rng.random::<u64>() >> rng.random_range(0..64));
            grids.push(DiceCase { grid: Grid::from_rows(&rows).unwrap(), rolls });
            let rows = rows.into_iter().map(|row| row.into_iter().map(u64::from).collect());
            grid_lines
                .push([vec![height as u64, width as u64, rolls]].into_iter().chain(rows).collect());
        }
        let (bytes, notes) = saved(&mut rng, &board_lines, layout);
        let input = read_tiles(Trickle(&bytes, pace), layout)
            .unwrap_or_else(|error| panic!("{error} in {:?}", String::from_utf8_lossy(&bytes)));
        assert_eq!((input.cases, input.skipped_lines), (boards, notes));
        let (bytes, notes) = saved(&mut rng, &grid_lines, layout);
        let input = read_dice(Trickle(&bytes, pace), layout).unwrap();
        assert_eq!((input.cases, input.skipped_lines), (grids, notes));
    }
}

#[test]
fn legacy_korean_notes_and_spaces_are_read() {
    let cp949 =
        b"\xbf\xb9\xc1\xa6 \xc0\xd4\xb7\xc2 1\r\n2\r\n2\xa1\xa14\r\n8 16\r\n\xb4\xe4 16\r\n";
    let input = read_tiles(&cp949[..], Layout::Plain).unwrap();
    assert_eq!(input.cases[0].to_rows(), [[2, 4], [8, 16]]);
    assert_eq!((input.skipped_lines, input.first_skipped_line), (2, Some(1)));
}

pub fn assert_refused(
    error: ReadError,
    (kind, line, column, cause): (ReadErrorKind, u64, u64, &str),
) {
    assert_eq!((error.kind(), error.line(), error.column()), (kind, line, column), "{error}");
    assert!(error.to_string().contains(cause) && error.to_string().len() < 200, "{error}");
}

#[test]
fn bad_boards_are_refused_with_place_and_cause() {
    for (text, expected) in [
        ("", (Empty, 1, 1, "empty")),
        ("title\n", (Empty, 2, 1, "no line of numbers")),
        ("2\n2 2\n2\n", (BadShape, 3, 2, "row 2 has 1 number,")),
        ("2\n2 2\n2 2 2\n", (BadShape, 3, 5, "row 2 has 3 numbers")),
        ("2\n2 2 2\n2 2\n", (BadShape, 2, 5, "row 1 has 3 numbers")),
        ("2\n2 2\n", (BadShape, 3, 1, "ends after 1")),
        ("2\n2 2\n2 2\n1 2\n", (BadShape, 4, 1, "extra row")),
        ("2\n2 2\n2 2\nx 2\n", (NotANumber, 4, 1, "\"x\"")),
        ("2\n2 2\n2 2\n3\n", (BadShape, 5, 1, "header on line 4")),
        ("2\n2 2\n2 2\n4\n\n8\n", (BadShape, 7, 1, "header on line 6")),
        ("2 2 2\n4 4 4\n", (BadHeader, 1, 1, "2 rows of 3 numbers")),
        ("2 2\n4 4\n8\n8 8\n", (BadShape, 4, 1, "blank line")),
        ("3 2 2 2\n", (BadValue, 1, 1, "nor the side")),
        ("2\n2 2\n4 4\n8 .\n", (BadShape, 4, 1, "extra row")),
        ("2\n2 2\n4 4\n\n. .\n", (BadShape, 5, 1, "extra row")),
        ("2\n2 2\n4 4\n8 8 # more\n", (BadShape, 4, 1, "extra row")),
        ("2\n2 2\n4 4\n8 _\n", (NotANumber, 4, 3, "\"_\"")),
        ("2\n2 2\n4 4\n[8, 8]\n", (BadHeader, 4, 1, "above a list")),
        ("2 2 2 4 4\n2 8 8 0 0 (easy)\n", (NotANumber, 2, 11, "(easy)")),
        ("2 2 2 4 4\nnext: 2 8 8 0 0\n", (NotANumber, 2, 1, "next:")),
        ("2\n,2,2\n4,4,\n", (NotANumber, 3, 1, "empty first field")),
        ("2\n1,024 1,024\n0 0\n", (BadValue, 2, 3, "comma in 1,024")),
        ("2\n2 2\n2 \"16,384\"\n", (BadShape, 3, 7, "comma in 16,384")),
        ("2\n[[2, 2, 2], [4, 4, 4]]\n", (BadShape, 2, 1, "the list is 2x3")),
        ("1\n1.04858E+06\n", (NotANumber, 2, 1, "rounded")),
        ("1\n2.0000000000000000001\n", (NotANumber, 2, 1, "whole number")),
        ("1 2\n1 4\n", (BadHeader, 1, 1, "no header")),
        ("2\n2 2\nnote\n2 2\n", (NotANumber, 3, 1, "\"note\"")),
        ("2\n2\u{3000}2x\n2 2\n", (NotANumber, 2, 3, "\"2x\"")),
        ("2\n2 2\n2 2.5\n", (NotANumber, 3, 3, "whole number")),
        ("2\n2,,2\n2,2\n", (NotANumber, 2, 4, "empty")),
        ("2\n2\"2\n2 2\n", (NotANumber, 2, 1, "quote")),
        ("2\n\"2 2\n2 2\n", (NotANumber, 2, 5, "quote")),
        ("2\n2 -2\n2 2\n", (BadValue, 2, 3, "negative")),
        ("-2\n2 2\n2 2\n", (BadValue, 1, 1, "negative")),
        ("２\n2 2\n2 2\n", (NotANumber, 1, 1, "whole number")),
        ("2\r\n2 2\r\n6 2         \r\n", (BadValue, 3, 1, "power of two")),
        ("1\n2199023255552\n", (BadValue, 2, 1, "2^40")),
        ("1\n18446744073709551618\n", (BadValue, 2, 1, "too large")),
        ("0\n", (BadValue, 1, 1, "1 to 64")),
        ("65\n", (BadValue, 1, 1, "1 to 64")),
        ("\x7fELF\x02\x01", (NotText, 1, 5, "0x02")),
        ("1\0\n\x002\0", (NotText, 1, 2, "byte-order mark")),
    ] {
        assert_refused(read_tiles(text.as_bytes(), Layout::Plain).expect_err(text), expected);
    }
}

#[test]
fn bad_grids_are_refused_with_place_and_cause() {
    for (text, expected) in [
        ("2 3 1\n1 1\n1 1\n1 1\n", (BadShape, 2, 4, "swapped")),
        ("3 2 1\n1 1 1\n1 1 1\n", (BadShape, 2, 5, "swapped")),
        ("2 2\n1 1\n1 1\n", (BadHeader, 1, 1, "N M K")),
        ("2 2 2 2 2 2 2\n2 2 2 2 2 2 2\n", (BadHeader, 1, 1, "no header")),
        ("NaN,3,1\n1,2,2\n5,2,6\n", (BadValue, 2, 1, "line 1 was skipped as a note")),
        ("2E+00,2E+00,1.5E+00\n1,2\n5,2\n", (NotANumber, 1, 13, "\"1.5E+00\"")),
        ("2 2 1e18\n1 1\n1 1\n", (BadValue, 1, 5, "exact")),
        ("2 2 1.000\n1 1\n1 1\n", (NotANumber, 1, 5, "thousands")),
        ("2 2 1,000\n1 1\n1 1\n", (BadHeader, 1, 1, "comma in 1,000")),
        ("2 2 1\n1 .\n1 1\n", (NotANumber, 2, 3, "\".\"")),
        ("2 2 1\n1 1\n1 1\n1 .\n", (NotANumber, 4, 3, "\".\"")),
        ("[[1, 2], [3, 4]]\n", (BadHeader, 1, 1, "N M K")),
        ("2 5\n1 1\n1 1\n", (BadHeader, 1, 1, "and use the mirrored die")),
        ("2 1 5\n1\n1\n", (BadValue, 1, 3, "at least 2")),
        ("16385 16384 1\n", (BadValue, 1, 1, "2^28")),
        ("4294967296 4294967296 1\n", (BadValue, 1, 1, "2^28")),
        ("2 2 18446744073709551616\n1 1\n1 1\n", (BadValue, 1, 5, "too large")),
        ("2 6 1\n1 1 1 1 256 1\n1 1 1 1 1 1\n", (BadValue, 2, 9, "255")),
        ("2 6 1\n1 1 : 1 1 1\n1 1 1 1 1 1\n", (NotANumber, 2, 5, "\":\"")),
    ] {
        assert_refused(read_dice(text.as_bytes(), Layout::Plain).expect_err(text), expected);
    }
}

#[test]
fn other_encodings_are_named() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let utf32 = |to_bytes: fn(u32) -> [u8; 4]| -> Vec<u8> {
        "\u{feff}1\n2\n".chars().map(u32::from).flat_map(to_bytes).collect()
    };
    let appended = |text: &[u8]| [&utf16("1\r\n2\r\n"), text].concat();
    for pace in [1, 1 << 20] {
        for (bytes, line, cause) in [
            (utf32(u32::to_le_bytes), 1, "is UTF-32"),
            (utf32(u32::to_be_bytes), 1, "is UTF-32"),
            (appended(b"1\n4\n"), 3, "appended to UTF-16"),
            (appended(b"next\r\n2\r\n2 2\r\n4 4"), 3, "appended to UTF-16"),
        ] {
            let error = read_tiles(Trickle(&bytes, pace), Layout::Plain).unwrap_err();
            assert_eq!((error.kind(), error.line()), (NotText, line), "{error}");
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    // The bytes of these letters are those of ASCII digits and line ends.
    let notes = utf16("ㄱㄱㄱ 《上》\n1\n2\n");
    assert_eq!(read_tiles(&notes[..], Layout::Plain).unwrap().skipped_lines, 1);
}

#[test]
fn a_count_must_match() {
    for (text, expected) in [
        ("2\n1\n2\n", (BadCount, 4, 1, "ends after 1 case")),
        ("1\n1\n2\n1\n2\n", (BadCount, 4, 1, "another")),
        ("0\n", (BadCount, 1, 1, "1 to 100000")),
        ("1 1\n2\n", (BadCount, 1, 3, "alone")),
    ] {
        assert_refused(read_tiles(text.as_bytes(), Layout::Counted).expect_err(text), expected);
    }
}

#[test]
fn a_count_without_the_layout_is_noticed() {
    let looks_counted =
        |text: &str| read_tiles(text.as_bytes(), Layout::Plain).unwrap_err().looks_counted();
    assert!(
        looks_counted("1\n2\n1 2\n1 4\n")
            && looks_counted("1\n3\n2 2 2\n")
            && looks_counted("100\n2\n2 2\n")
    );
    assert!(!looks_counted("2\n2 2\n2\n"));
    assert!(read_dice(&b"1\n2 2 1\n1 1\n1 1\n"[..], Layout::Plain).unwrap_err().looks_counted());
}

/// Repeats its bytes without end.
struct Endless(std::iter::Cycle<std::str::Bytes<'static>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer.fill_with(|| self.0.next().unwrap());
        Ok(buffer.len())
    }
}

#[test]
fn endless_input_is_refused() {
    for (pattern, kind) in [
        ("9", BadValue),
        ("0", BadValue),
        (" ", TooLarge),
        ("y\n", TooLarge),
        ("1\n", TooLarge),
        ("2 ", BadHeader),
        ("2 2\n", BadShape),
        ("2 2\n\n", TooLarge),
        ("[2, 2, 2, 2]\n", TooLarge),
        ("[2,", BadShape),
        ("\0", NotText),
    ] {
        let error = read_tiles(Endless(pattern.bytes().cycle()), Layout::Plain).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().len() < 120, "{error}");
    }
}

#[test]
fn a_header_alone_takes_no_memory() {
    let allocations = allocation_counter::measure(|| {
        let error = read_dice(&b"16384 16384 1\n1 2 3\n"[..], Layout::Plain).unwrap_err();
        assert_eq!(error.kind(), BadShape);
    });
    assert!(allocations.bytes_max < 100_000, "{allocations:?}");
}

#[test]
fn a_failing_source_is_an_error() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let error = read_tiles(b"1\n2\n".chain(Broken), Layout::Plain).unwrap_err();
    assert_eq!(error.kind(), Io);
    assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "unplugged");
}
