//! Boards with no header, lists, and answers among the cases.

use proptest::prelude::*;
use slideroll::text::ReadErrorKind::*;
use slideroll::text::{
    Cells, Input, Layout, Options, Remedy, read_dice, read_positions, read_tiles,
};
use slideroll::tiles::{Board, SmallBoard, TileBoard};

use crate::property::{Cases, grids};
use crate::random::tiles;
use crate::reading::{Trickle, assert_refused};

fn boards(drawings: &[&str]) -> Vec<Board> {
    drawings.iter().map(|drawing| drawing.parse().unwrap()).collect()
}

#[track_caller]
fn positions(text: &str) -> Input<Board> {
    let read = |pace| {
        read_positions(Trickle(text.as_bytes(), pace), Layout::Plain)
            .unwrap_or_else(|error| panic!("{error} in {text:?}"))
    };
    let input = read(usize::MAX);
    assert_eq!(input, read(1));
    input
}

/// What both readers of boards must agree on.
#[track_caller]
fn squares(text: &str) -> Input<Board> {
    let input = read_tiles(text.as_bytes(), Layout::Plain)
        .unwrap_or_else(|error| panic!("{error} in {text:?}"));
    assert_eq!(input, positions(text));
    input
}

fn stated<T>(input: &Input<T>) -> Vec<(usize, u128)> {
    input.stated_answers.iter().map(|answer| (answer.case, answer.value)).collect()
}

#[test]
fn every_form_of_one_board_is_read_without_a_warning() {
    for text in [
        "2 0\n4 8",
        "2,0\r\n4,8\r\n",
        "2 .\n\n4 8\n",
        "2 . / 4 8",
        "2 ./4 8",
        "2 # N\n2 . // top\n4 8<- bottom, 16 in all\n",
        ",2\n,2,0\n,4,8\n",
        "2.0\n2.000000000000000000e+00 0.000000000000000000e+00\n40e-1 8.\n",
        "2. 0.\n4. 8.\n",
        "[[2,0],[4,8]]",
        "[2, 0]\n[4, 8]\n",
        "[[ 2  0]\n [ 4  8]]",
        "[[2. 0.]\n [4. 8.]]",
        "array([[2, 0],\n       [4, 8]], dtype=int32)",
        "board = [\n    [2, None],  # top\n    [4, 8],\n]\n",
        "[\n  [\n    2,\n    null\n  ],\n  [\n    4,\n    8\n  ]\n]",
        "{\"board\":[[2,0],[4,8]]}",
        "2\n[[2, 0], [4, 8]]",
        "2\n[2, 0]\n[4, 8]",
        "2\n[2, 0, 4, 8]",
        "2,\r\r\n4,8\r\r\n",
        "2\t\n4\t8",
        "2,,\n2,0,\n4,8,\n",
        "2,0\n4,8\n,\n",
        "2 | \n--+--\n4 | 8",
        "|   |   |\n|---|---|\n| 2 |   |\n| 4 | 8 |",
        "| 0 | 1 |\n|:-:|--:|\n| 2 | 0 |\n| 4 | 8 |",
        "int board[2][2] = {{2, 0}, {4, 8}};",
        "{\n  {2, 0},\n  {4, 8}\n}",
        "[(2, 0), (4, 8)]",
        "[2 0;\n 4 8]",
        "b = [\n2 0\n4 8\n]",
        "[[2; 0]; [4; 8]]",
        "[[np.int64(2), np.int64(0)], [np.int64(4), np.int64(8)]]",
        "[['2', ' '], ['4', '8']]",
        "\"2 0\"\n\"4 8\"",
        ",0,1\n0,2,0\n1,4,8",
        ",,\n,2,0\n,4,8",
        "2 __\n4 8",
        "[[2, 0], [4, 8]] 1180 False",
        "{'board': [[2, 0], [4, 8]]}",
        "{\n  \"score\": {\"now\": 4},\n  \"board\": [[2, 0],\n [4, 8]]\n}",
        r#"{"board":[[2,0],[4,8]],"score":12,"odds":[[2,0.9],[4,0.1]]}"#,
        r#"{"grid":{"size":2,"cells":[[{"position":{"x":0,"y":0},"value":2},{"position":{"x":0,"y":1},"value":4}],[null,{"position":{"x":1,"y":1},"value":8}]]}}"#,
    ] {
        let input = squares(text);
        assert_eq!((input.cases, input.skipped_lines), (boards(&["2 . / 4 8"]), 0), "{text:?}");
    }
}

#[test]
fn several_boards_keep_their_order() {
    let expected = boards(&["2 . / 4 8", "2 . . / . 4 . / . . 8", "2 . / 4 8"]);
    for text in [
        "2 .\n4 8\n\n2 . .\n. 4 .\n. . 8\n\n2 .\n4 8",
        "[1]\n2 .\n4 8\n[2]\n2 . . . 4 . . . 8\nlast\n2 .\n4 8",
        "[2,0]\n[4,8]\n[2,0,0,0,4,0,0,0,8]\n[[2,0],[4,8]]",
        "2 . / 4 8\n2 . . / . 4 . / . . 8\n2 . / 4 8",
        "2 .\n4 8\n\n3\n2 . .\n. 4 .\n. . 8\n\n2 .\n4 8",
    ] {
        assert_eq!(squares(text).cases, expected, "{text:?}");
    }
    let one_line =
        read_tiles(&b"2 2 . 4 8 # first\n1 4\n2 8 8 8 8\n1 2\n"[..], Layout::Plain).unwrap();
    assert_eq!(one_line.cases, boards(&["2 . / 4 8", "4", "8 8 / 8 8", "2"]));
    assert_eq!(squares("[[[2]], [[4]]]").cases, boards(&["2", "4"]));
    let many = read_tiles("2 2 0 4 8\n".repeat(203).as_bytes(), Layout::Plain).unwrap();
    assert_eq!(many.cases, boards(&["2 . / 4 8"; 203]));
    assert_eq!(squares(&format!("{:?}\n", [2; 16]).repeat(100)).cases.len(), 100);
    let counted = read_tiles(&b"2\n2 2\n4 4\n\n[[8]]\n8\n"[..], Layout::Counted).unwrap();
    assert_eq!(counted.cases, boards(&["2 2 / 4 4", "8"]));
}

#[test]
fn rectangles_are_read_as_they_are_printed() {
    let shapes = prop_oneof![(1..=8usize, 1..=8usize), (1..=64usize, 1..=64usize)];
    Cases::seeded(2).check(300, grids(shapes, tiles), |rows| {
        let (height, width) = (rows.len(), rows[0].len());
        let board = Board::from_rows(&rows).unwrap();
        let mut texts = vec![format!("{rows:?}"), format!("{rows:#?}")];
        if height.min(width) > 1 {
            texts.push(board.to_string().replace('\n', " / "));
        }
        for text in texts {
            assert_eq!(positions(&format!("{text}\n\n{text}")).cases, vec![board.clone(); 2]);
        }

        // Rows that are not nested need a size, unless they are a square.
        let (plain, mut options) = (board.to_string(), Options::default());
        if height != width && height.min(width) > 1 {
            assert!(options.read_positions(plain.as_bytes()).is_err(), "{plain}");
        }
        options.size = Some((height, width));
        let flat = (height * width > 1).then(|| plain.replace('\n', " "));
        for text in flat.into_iter().chain((width > 1).then_some(plain)) {
            let read = options.read_positions(format!("{text}\n\n{text}").as_bytes());
            assert_eq!(read.expect(&text).cases, vec![board.clone(); 2]);
        }
    });
    assert_eq!(positions("1\n2\n\n2 . 4 / . . .").cases, boards(&["2", "2 . 4 / . . ."]));
    assert_eq!(positions("2k 1K / . 64k").cases, boards(&["2048 1024 / . 65536"]));
    assert_eq!(squares(&"[2, 0, 4, 8]\n".repeat(4)).cases[0].to_rows(), [[2, 0, 4, 8]; 4]);
    assert_eq!(squares(&"2 0 4 8\n\n".repeat(4)).cases[0].to_rows(), [[2, 0, 4, 8]; 4]);

    let mut options = Options::default();
    options.other_sizes = vec![(2, 3), (3, 2)];
    let read =
        options.read_positions(&b"2 . 4\n. 8 .\n\n2 . 4 . 8 .\n\n2 .\n4 .\n8 .\n\n2 2\n4 4"[..]);
    let expected = ["2 . 4 / . 8 .", "2 . 4 / . 8 .", "2 . / 4 . / 8 .", "2 2 / 4 4"];
    assert_eq!(read.unwrap().cases, boards(&expected));
}

#[test]
fn a_guess_is_refused_with_its_cause() {
    for (text, expected) in [
        ("2 2 2\n4 4\n", (BadShape, 2, 1, "this row has 2 cells")),
        ("2 2 2\n4 4 4\n8\n", (BadShape, 1, 1, "2 rows of 3 cells")),
        ("2 2 2\n4 4 oops\n", (BadShape, 1, 1, "1 row of 3 cells")),
        ("2 2 0 4 8\n2 4 4 0 0\n", (BadShape, 1, 1, "2 rows of 5 cells")),
        ("2 0 4 8\n", (BadShape, 1, 1, "1 row of 4 cells")),
        ("[2, 0, 4, 8]\n", (BadShape, 1, 1, "1 row of 4 cells")),
        (&"- 2 0 4 8\n".repeat(4), (BadShape, 1, 1, "4 rows of 5 cells")),
        (&"\"2,0\",\"4,0\"\n".repeat(2), (NotANumber, 1, 1, "decimals")),
        (&"2 0 4 8 0 0 0 0 0\n".repeat(2), (BadShape, 1, 1, "2 rows of 9 cells")),
        (&"2 0 4 8 0 0 0 0 0\n".repeat(9), (BadHeader, 1, 1, "nested list")),
        ("2 . / 4 8\n2 2\n", (BadShape, 2, 1, "1 row of 2 cells")),
        ("2 . 8 / 4 2\n", (BadShape, 1, 9, "this row has 2 cells")),
        ("2\n2 2\n4 4\n8 .\n", (BadShape, 4, 1, "extra row")),
        ("2\n4\n8\n", (BadShape, 2, 2, "one column")),
        ("2,0;4,0\n0,0;2,0\n", (NotANumber, 1, 1, "decimals")),
        ("2 .\n0 8\n", (NotANumber, 2, 1, "two ways")),
        ("2 1,024\n0 0\n", (BadShape, 2, 1, "line 1 was skipped")),
        (&"2 2 2\n".repeat(65), (BadShape, 1, 1, "at most 64 rows")),
        ("[[2, 0], [4]]", (BadShape, 1, 12, "has 1 cell")),
        ("[[2, 0], 4]", (BadShape, 1, 10, "nest")),
        ("[[2, 0], [4, 8]", (BadShape, 1, 1, "not closed")),
        ("[[]]", (BadShape, 1, 3, "empty")),
        ("[[, 2], [4]]", (NotANumber, 1, 3, "empty")),
        ("x x x\n2 4\n4 8\n", (NotANumber, 1, 1, "too like a row")),
        ("2,,\n2,2,\n4,4,\n", (BadShape, 1, 1, "a header, or a tile")),
        ("2 4 8 2 # 4 8 2 4 8\n", (NotANumber, 1, 9, "too like a row")),
        ("[[2]]\n{\"error\":\"no\"}\n", (BadShape, 2, 1, "no list named")),
        ("{\"board\":[[2,6]]}", (BadValue, 1, 1, "power of two")),
        (&format!("{{\"rows\":2,\"board\":{:?}}}", [2; 16]), (BadShape, 1, 1, "sides")),
        (&"{\"a\":".repeat(100_000), (NotANumber, 1, 1, "recursion limit")),
        (&"2 / ".repeat(100_000), (NotANumber, 1, 1, "no row")),
        (&"[".repeat(500_000), (BadShape, 1, 9, "nest")),
        ("0000000000000002\n", (NotANumber, 1, 1, "code")),
        ("[[2]] [[4]]", (NotANumber, 1, 6, "could be more cells")),
        ("[[2 ... 2]]", (NotANumber, 1, 5, "left out")),
    ] {
        assert_refused(read_positions(text.as_bytes(), Layout::Plain).expect_err(text), expected);
    }
}

#[test]
fn an_error_says_what_else_to_try_and_names_no_flag() {
    let size = |rows, columns| Some(Remedy::Size { rows, columns });
    for (text, remedy) in [
        ("2 4 8\n2 4 8\n", size(2, 3)),
        ("2 4 8 2\n", size(2, 2)),
        ("1 3\n0 2\n", Some(Remedy::Exponents)),
        ("https://example.org/p/0123456789abcdef", Some(Remedy::Code)),
        ("12a400000", Some(Remedy::Code)),
        ("2 24\n0 2\n", None),
    ] {
        let mut options = Options::default();
        options.lines_before = 10;
        let error = options.read_positions(text.as_bytes()).unwrap_err();
        assert_eq!((error.remedy(), error.line()), (remedy, 11), "{text}");
        assert!(!error.to_string().contains("--"));
    }
    let error = read_dice(&b"2 5\n1 1\n1 1\n"[..], Layout::Plain).unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::Codetree));
}

#[test]
fn answers_are_skipped_and_kept() {
    for case in ["2\n2 2\n0 4\n", "2 2\n0 4\n", "[[2, 2], [0, 4]]\n"] {
        for answer in [
            "8",
            "\n8\n",
            "8.0 # checked",
            "out:\n8",
            "예제 출력 1\n8",
            "Answer 1\n8",
            "=> 8",
            "Expected output: 8",
            "정답 8",
        ] {
            let text = format!("{case}{answer}\n\n").repeat(2);
            let input = squares(&text);
            assert_eq!(input.cases, boards(&["2 2 / . 4"; 2]), "{text:?}");
            assert_eq!(stated(&input), [(0, 8), (1, 8)], "{text:?}");
        }
    }
    let input = squares("1\n4\n4\n1\n1\nout:\n1\n1\n2\n#3 2\n");
    assert_eq!(input.cases, boards(&["4", "1", "2"]));
    assert_eq!((stated(&input), input.skipped_lines), (vec![(0, 4), (1, 1), (2, 2)], 4));

    let text = "2 2 1\n5 5\n1 2\n10\n2 2 1\n[[5, 5], [1, 2]]\n\n664082786653543858140";
    let input = read_dice(text.as_bytes(), Layout::Plain).unwrap();
    assert_eq!(input.cases[0], input.cases[1]);
    assert_eq!(stated(&input), [(0, 10), (1, 664082786653543858140)]);
}

#[test]
fn other_notes_state_no_answer() {
    for text in [
        "1\n2\ncase 2\n1\n4\nOutput 2\n",
        "1\n2\nmy answer: 8\n#5 8\n",
        "answer: 2\n1\n2\nanswer: 4\n1\n4\n",
        "1\n2\n1\n4\n=> 2\n=> 4\n",
    ] {
        assert_eq!(stated(&squares(text)), [], "{text:?}");
    }
}

#[test]
fn a_word_is_the_board_that_small_board_keeps_in_it() {
    let board: SmallBoard = "2 8 4 2 / . . . 16 / . . . . / 32768 . . .".parse().unwrap();
    let read = |cells: Cells, text: String| cells.read_positions(text.as_bytes(), Layout::Plain);
    for (cells, text) in [
        (Cells::Raw, format!("{:#x}", board.to_raw())),
        (Cells::Raw, format!("{:016X}", board.to_raw())),
        (Cells::Hex, "mine\n132100040000f000".into()),
        (Cells::Hex, "see https://example.org/p/132100040000F000\r\n".into()),
        (Cells::Exponents, "1 3 2 1; 0 0 0 4; 0 0 0 0; 15 0 0 0".into()),
    ] {
        assert_eq!(read(cells, text).unwrap().cases, [board.into()]);
    }
    for (code, drawing) in [
        ("0x21", ". . . . / . . . . / . . . . / . . 4 2"),
        ("12000g00h", "2 4 . / . . 65536 / . . 131072"),
    ] {
        assert_eq!(read(Cells::Hex, code.into()).unwrap().cases, boards(&[drawing]));
    }
    let mut options = Options::default();
    (options.cells, options.size) = (Cells::Hex, Some((2, 3)));
    assert_eq!(options.read_positions(&b"123000"[..]).unwrap().cases, boards(&["2 4 8 / . . ."]));
    for text in ["132100040000f00", "1321000x0000f000\n132100040000f000", "2 4\n4 2"] {
        assert_eq!(read(Cells::Hex, text.into()).unwrap_err().kind(), NotANumber, "{text}");
    }
    assert_eq!(read(Cells::Exponents, "1 41 / 0 0".into()).unwrap_err().kind(), BadValue);
}
