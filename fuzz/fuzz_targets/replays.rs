//! Any text gives replays or an error, and records that are written in either format are read as they were.
#![no_main]

#[path = "../../src/bin/slideroll/review/replays.rs"]
#[allow(dead_code, reason = "only recorded games state boards and rewards")]
mod replays;

use slideroll::Cell;
use slideroll::Direction::{Down, Left, Right, Up};
use slideroll::tiles::TileBoard;

libfuzzer_sys::fuzz_target!(|input: (Vec<u8>, u8, &str)| {
    let (records, time, text) = input;
    for header in ["", "replay", "replay_", "replay:3x3", "2x4-1_"] {
        for game in replays::read(&format!("{header}{text}")).into_iter().flatten() {
            assert_eq!(game.start.cells().filter(|&(_, tile)| tile > 0).count(), 2);
        }
    }

    // As 2048league has them, after two starting tiles.
    let records: Vec<_> =
        [0, 1].into_iter().chain(records).map(|bits| usize::from(bits % 128)).collect();
    let step = |bits: usize| {
        (
            [Up, Right, Down, Left][bits >> 5],
            Cell::new(bits % 4, bits / 4 % 4),
            2 << (bits / 16 % 2),
        )
    };
    let league: Vec<_> = (' '..='~').chain("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá".chars()).collect();
    let verse: Vec<_> = ('0'..='9')
        .chain('a'..='z')
        .chain('A'..='Z')
        .chain('À'..='ÿ')
        .chain("¤¾".chars())
        .collect();
    let in_verse = |&bits: &usize| {
        let number = [0, 3, 1, 2][bits >> 5]
            + 4 * (bits / 16 % 2)
            + 16 * (bits / 4 % 4)
            + 128 * (bits % 4)
            + 8192 * usize::from(time);
        [verse[number >> 14], verse[number / 128 % 128], verse[number % 128]]
    };
    let texts = [
        "replay_".chars().chain(records.iter().map(|&bits| league[bits])).collect::<String>(),
        "4x4-1_".chars().chain(records.iter().flat_map(in_verse)).collect(),
    ];
    let games = replays::read(&texts.join("\r\n")).unwrap();
    assert_eq!(games.len(), 2);
    for game in games {
        let read = game.steps.iter().map(|step| (step.direction, step.cell, step.tile));
        assert!(read.eq(records[2..].iter().map(|&bits| step(bits))));
        assert_eq!(game.start.column(0).unwrap().collect::<Vec<_>>(), [2, 2, 0, 0]);
    }
});
