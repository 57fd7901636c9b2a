use std::io::{self, Read};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use slideroll::dice::Grid;
use slideroll::text::ReadErrorKind::{self, *};
use slideroll::text::{DiceCase, Layout, MAX_CASES, ReadError, read_dice, read_tiles};
use slideroll::tiles::{Board, TileBoard};

use crate::property::{Cases, grids};
use crate::random::{numbers, tiles};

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

const MOST_CASES: usize = 3;

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    MarkedUtf8,
    Utf16Little,
    Utf16Big,
}

/// One of the ways that people save cases.
#[derive(Debug)]
struct Form {
    layout: Layout,
    separator: &'static str,
    quote: &'static str,
    indent: &'static str,
    flatten: bool,
    trailing_separators: usize,
    /// Before each case, and after the last.
    notes: [Vec<&'static str>; MOST_CASES + 1],
    blank_lines: Vec<Index>,
    line_end: &'static str,
    file_end: &'static str,
    encoding: Encoding,
}

prop_compose! {
    fn forms()(
        layout in select(&[Layout::Plain, Layout::Counted]),
        separator in select(&[" ", " ", "  ", "\t", ",", ", ", ";", "\u{a0}", "\u{3000}"]),
        quote in select(&["", "", "\""]),
        indent in select(&["", "", "  ", "\t"]),
        flatten in prop::bool::weighted(0.2),
        trailing_separators in 0..3usize,
        notes in prop::array::uniform(prop_oneof![
            14 => Just(Vec::new()),
            5 => vec(select(&NOTES), 1..=2),
            1 => vec(select(&NOTES), 3..=6),
        ]),
        blank_lines in vec(any::<Index>(), 0..4),
        line_end in select(&["\n", "\r\n", "\r"]),
        file_end in select(&["", "\n"]),
        encoding in prop_oneof![
            Just(Encoding::Utf8),
            select(&[Encoding::MarkedUtf8, Encoding::Utf16Little, Encoding::Utf16Big]),
        ],
    ) -> Form {
        Form {
            layout, separator, quote, indent, flatten, trailing_separators, notes, blank_lines,
            line_end, file_end, encoding,
        }
    }
}

/// Returns the bytes, and the number of notes.
fn saved(cases: &[Lines], form: &Form) -> (Vec<u8>, u64) {
    let &Form { layout, separator, quote, indent, flatten, .. } = form;
    let trailer = separator.repeat(form.trailing_separators);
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
        lines.extend(form.notes[index].iter().map(|note| note.to_string()));
        notes += form.notes[index].len() as u64;
        match cases.get(index) {
            Some(case) if flatten && cases.len() == 1 => lines.push(write(&case.concat())),
            Some(case) if flatten => lines.extend([write(&case[0]), write(&case[1..].concat())]),
            Some(case) => lines.extend(case.iter().map(write)),
            None => {}
        }
    }
    for place in &form.blank_lines {
        lines.insert(place.index(lines.len() + 1), trailer.clone());
    }
    let text = lines.join(form.line_end) + form.file_end;
    let marked = format!("\u{feff}{text}");
    let bytes = match form.encoding {
        Encoding::Utf8 => text.into_bytes(),
        Encoding::MarkedUtf8 => marked.into_bytes(),
        Encoding::Utf16Little => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Big => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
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

fn paces() -> impl Strategy<Value = usize> {
    select(&[1 << 20, 7, 1])
}

#[test]
fn every_ordinary_form_of_boards_equals_the_clean_one() {
    let mut cases = Cases::seeded(1);
    for longest in [3usize, 9, 64] {
        let squares = grids((1..=longest).prop_map(|side| (side, side)), tiles)
            .prop_filter("square", |rows| rows.len() == rows[0].len());
        cases.check(667, (vec(squares, 1..=MOST_CASES), forms(), paces()), |(all, form, pace)| {
            let boards: Vec<_> = all.iter().map(|rows| Board::from_rows(rows).unwrap()).collect();
            let lines = |rows: Lines| [vec![vec![rows.len() as u64]], rows].concat();
            let (bytes, notes) = saved(&all.into_iter().map(lines).collect::<Vec<_>>(), &form);
            let input = read_tiles(Trickle(&bytes, pace), form.layout)
                .unwrap_or_else(|error| panic!("{error} in {:?}", String::from_utf8_lossy(&bytes)));
            let text = String::from_utf8_lossy(&bytes);
            assert_eq!((input.cases, input.skipped_lines), (boards, notes), "{text:?}");
        });
    }
}

#[test]
fn every_ordinary_form_of_grids_equals_the_clean_one() {
    let mut cases = Cases::seeded(2);
    for longest in [6usize, 18, 128] {
        let grids = grids((2..=longest, 2..=longest), numbers)
            .prop_filter("room to roll", |rows| rows.len().min(rows[0].len()) >= 2);
        let rolls = (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift);
        let files = (vec((grids, rolls), 1..=MOST_CASES), forms(), paces());
        cases.check(667, files, |(all, form, pace)| {
            let (mut expected, mut lines) = (Vec::new(), Vec::new());
            for (rows, rolls) in all {
                expected.push(DiceCase { grid: Grid::from_rows(&rows).unwrap(), rolls });
                let header = vec![rows.len() as u64, rows[0].len() as u64, rolls];
                let rows = rows.into_iter().map(|row| row.into_iter().map(u64::from).collect());
                lines.push([header].into_iter().chain(rows).collect());
            }
            let (bytes, notes) = saved(&lines, &form);
            let input = read_dice(Trickle(&bytes, pace), form.layout).unwrap();
            assert_eq!((input.cases, input.skipped_lines), (expected, notes));
        });
    }
}

/// A byte a call never leaves a whole case in the buffer, and so never takes that fast path.
#[test]
fn damaged_clean_cases_read_the_same_at_any_pace() {
    fn compare<T: PartialEq + std::fmt::Debug>(
        clean: &str,
        read: impl Fn(Trickle) -> Result<T, ReadError>,
    ) {
        assert!(read(Trickle(clean.as_bytes(), 1)).is_ok());
        for (place, cut) in (0..clean.len()).flat_map(|place| [(place, 0), (place, 1)]) {
            for slip in
                ["", " ", "\n", "\r", "0", "1", "3", ".", ",", "x", "+", "\n16\n", "\nout:\n"]
            {
                let text = [&clean[..place], slip, &clean[place + cut..]].concat();
                let [fast, slow] = [usize::MAX, 1].map(|pace| {
                    read(Trickle(text.as_bytes(), pace)).map_err(|error| error.to_string())
                });
                assert_eq!(fast, slow, "{text:?}");
            }
        }
    }
    let boards =
        "2\n2 0\n4 8\n2\n16 2048 \r\n0 2\r\n1\n4\n3\n2 4 8\n0 0 0\n8192 2 2\n2\n2 2\n4 4\n";
    compare(boards, |source| read_tiles(source, Layout::Plain));
    compare(&format!("5\n{boards}"), |source| read_tiles(source, Layout::Counted));
    compare(boards, |source| slideroll::text::read_positions(source, Layout::Plain));
    let grids = "2 2 1\n1 2\n3 4\n2 3 10\n1 2 3\n4 255 6 \n3 2 7\r\n1 1\r\n2 9\r\n0 5\r\n";
    compare(grids, |source| read_dice(source, Layout::Plain));
}

#[test]
fn a_stray_bracket_never_shifts_the_cells_of_a_one_line_case() {
    let clean = "2 2 0 4 8";
    let board = Board::from_rows(&[[2, 0], [4, 8]]).unwrap();
    assert_eq!(read_tiles(clean.as_bytes(), Layout::Plain).unwrap().cases, [board]);
    for place in 0..=clean.len() {
        for bracket in [")", "]", "}", "))"] {
            let text = [&clean[..place], bracket, &clean[place..]].concat();
            assert_eq!(
                read_tiles(text.as_bytes(), Layout::Plain).map_err(|error| error.kind()),
                Err(NotANumber),
                "{text}"
            );
        }
    }
}

#[test]
fn legacy_korean_notes_are_read() {
    let cp949 = b"\xbf\xb9\xc1\xa6 \xc0\xd4\xb7\xc2 1\r\n2\r\n2 4\r\n8 16\r\n\xb4\xe4 16\r\n";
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
        ("2 2 2\n4 4 4\n", (BadShape, 1, 1, "2 rows of 3 cells")),
        ("2 2\n4 4\n8\n8 8\n", (BadShape, 4, 1, "1 row of 2 cells")),
        ("3 2 2 2\n", (BadValue, 1, 1, "not a power of two")),
        ("2\n2 2\n4 4\n8 .\n", (BadShape, 4, 1, "extra row")),
        ("2\n2 2\n4 4\n\n. .\n", (BadShape, 5, 1, "extra row")),
        ("2\n2 2\n4 4\n8 8 # more\n", (BadShape, 4, 1, "extra row")),
        ("2\n2 2\n4 4\n8 _\n", (BadShape, 4, 1, "extra row")),
        ("2\n2 2\n4 4\n[8, 8]\n", (BadHeader, 4, 1, "above a list")),
        ("2 2 2 4 4\n2 8 8 0 0 (easy)\n", (NotANumber, 2, 12, "\"easy\"")),
        ("2 2 2 4 4\nnext: 2 8 8 0 0\n", (NotANumber, 2, 1, "next:")),
        ("2\n,2,2\n4,4,\n", (NotANumber, 3, 1, "empty first field")),
        ("2\n1,024 1,024\n0 0\n", (BadValue, 2, 3, "comma in 1,024")),
        ("2\n2 2\n2 \"16,384\"\n", (BadValue, 3, 7, "comma in 16,384")),
        ("2\n[[2, 2, 2], [4, 4, 4]]\n", (BadShape, 2, 1, "the list is 2x3")),
        ("1\n1.04858E+06\n", (NotANumber, 2, 1, "rounded")),
        ("1\n2.0000000000000000001\n", (NotANumber, 2, 1, "whole number")),
        ("1 2\n1 4\n", (BadHeader, 1, 1, "no header")),
        ("2\n2 2\nnote\n2 2\n", (NotANumber, 3, 1, "\"note\"")),
        ("2\n2\u{3000}2x\n2 2\n", (NotANumber, 2, 3, "\"2x\"")),
        ("2\n2 2\n2 2.5\n", (NotANumber, 3, 3, "whole number")),
        ("2\n2,,2\n2,2\n", (NotANumber, 2, 3, "empty")),
        ("2\n2\"2\n2 2\n", (NotANumber, 2, 1, "quote")),
        ("2\n\"2 2\n2 2\n", (NotANumber, 2, 1, "quote")),
        ("2\n2 -2\n2 2\n", (BadValue, 2, 3, "negative")),
        ("-2\n2 2\n2 2\n", (BadValue, 1, 1, "negative")),
        ("２\n2 2\n2 2\n", (NotANumber, 1, 1, "whole number")),
        ("2\r\n2 2\r\n6 2         \r\n", (BadValue, 3, 1, "power of two")),
        ("1\n2199023255552\n", (BadValue, 2, 1, "2^40")),
        ("1\n18446744073709551618\n", (BadValue, 2, 1, "too large")),
        ("0\n", (BadValue, 1, 1, "1 to 64")),
        ("65\n", (BadValue, 1, 1, "1 to 64")),
        ("\x7fELF\x02\x01", (NotText, 1, 5, "0x02")),
        ("1\0\n\x002\0", (NotText, 1, 2, "UTF-8")),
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
        ("N/A,3,1\n1,2,2\n5,2,6\n", (BadValue, 2, 1, "line 1 was skipped as a note")),
        ("2E+00,2E+00,1.5E+00\n1,2\n5,2\n", (NotANumber, 1, 13, "\"1.5E+00\"")),
        ("2 2 1e18\n1 1\n1 1\n", (BadValue, 1, 5, "exact")),
        ("2 2 1.000\n1 1\n1 1\n", (NotANumber, 1, 5, "thousands")),
        ("2 2 1,000\n1 1\n1 1\n", (BadHeader, 1, 1, "comma in 1,000")),
        ("2 2 1\n1 .\n1 1\n", (NotANumber, 2, 3, "\".\"")),
        ("2 2 1\n1 1\n1 1\n1 .\n", (NotANumber, 4, 3, "\".\"")),
        ("[[1, 2], [3, 4]]\n", (BadHeader, 1, 1, "N M K")),
        ("2 5\n1 1\n1 1\n", (BadHeader, 1, 1, "has 2 numbers")),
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
fn other_encodings_get_the_ordinary_error_or_warning() {
    for to_bytes in [u32::to_le_bytes, u32::to_be_bytes] {
        let utf32: Vec<_> = "\u{feff}1\n2\n".chars().map(u32::from).flat_map(to_bytes).collect();
        assert_eq!(read_tiles(&utf32[..], Layout::Plain).unwrap_err().kind(), NotText);
    }
    let utf16 = "\u{feff}1\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let appended: Vec<_> = utf16.chain(*b"1\n4\n").collect();
    let input = read_tiles(&appended[..], Layout::Plain).unwrap();
    assert_eq!((input.cases.len(), input.first_skipped_line), (1, Some(3)));
}

#[test]
fn a_terminal_is_not_read_past_its_end() {
    /// Is interrupted before each byte.
    struct Terminal(Option<&'static [u8]>, bool);
    impl Read for Terminal {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let mut unread = self.0.expect("this read would wait for a second Ctrl-D");
            self.1 = !self.1;
            if self.1 {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let count = unread.read(&mut buffer[..1])?;
            self.0 = (count > 0).then_some(unread);
            Ok(count)
        }
    }
    for (text, is_read) in [("", false), ("1", false), ("1\n2", true), ("1\r2\r", true)] {
        let input = read_tiles(Terminal(Some(text.as_bytes()), false), Layout::Plain);
        assert_eq!(input.is_ok(), is_read, "{text:?}");
    }
}

#[test]
fn a_line_may_be_longer_than_the_buffer() {
    let cells: Vec<u8> = (0..1_000_000u32).map(|cell| (cell % 251) as u8).collect();
    let (list, grid) = (format!("{cells:?}"), Grid::from_vec(2, 500_000, cells).unwrap());
    let flat = list.replace([',', '[', ']'], "");
    for text in [format!("\n{flat}"), format!(" {flat}"), format!("\n{list}\n=> 5")] {
        let input = read_dice(format!("2 500000 7{text}").as_bytes(), Layout::Plain).unwrap();
        assert!(input.cases == [DiceCase { grid: grid.clone(), rolls: 7 }]);
    }
}

#[test]
fn one_list_holds_as_many_boards_as_a_file() {
    let list = |boards, side| format!("{:?}", vec![vec![vec![2; side]; side]; boards]);
    let count = |text: String| read_tiles(text.as_bytes(), Layout::Plain).map(|it| it.cases.len());
    assert_eq!(count(list(17_000, 20)).unwrap(), 17_000);
    assert_eq!(count(list(MAX_CASES, 2)).unwrap(), MAX_CASES);
    assert_eq!(count(list(MAX_CASES + 1, 2)).unwrap_err().kind(), TooLarge);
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
        ("9", TooLarge),
        (" ", TooLarge),
        ("y\n", TooLarge),
        ("1\n", TooLarge),
        ("2 ", BadShape),
        ("2 2\n", BadShape),
        ("|2|2|\n", BadShape),
        ("2,\n,\n", BadShape),
        ("{\"a\":\n", NotANumber),
        (",\n", TooLarge),
        ("--\n", TooLarge),
        ("2 / ", NotANumber),
        ("[", TooLarge),
        ("2 2\n\n", TooLarge),
        ("[[2]]\n", TooLarge),
        ("[2,", BadShape),
        ("\0", NotText),
    ] {
        let error = read_tiles(Endless(pattern.bytes().cycle()), Layout::Plain).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().len() < 160, "{error}");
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
