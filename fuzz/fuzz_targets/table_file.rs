//! A damaged table gives an error or the right values. One whose checksums were forged to match may
//! give any values, but still no panic.
#![no_main]

use slideroll::tiles::Board;
use slideroll::tiles::tablebase::Table;

const FILES: [(&[u8], [&str; 2]); 3] = [
    (
        include_bytes!("../../tests/library/tables/chance-1.table"),
        ["256 16 8 / 2 4 2", "256 . . / . 2 2"],
    ),
    (include_bytes!("../../tests/library/tables/score-1.table"), ["2 . / . 4", "16 8 / 4 4"]),
    (include_bytes!("../../tests/library/tables/moving-2.table"), ["64 4 / 2 2", "2 . / 64 ."]),
];
const HEADER: usize = 200;

/// Gives each page, the drawings, the directory and the header the checksums of what they now hold.
fn forge(bytes: &mut [u8]) -> Option<()> {
    let number = |bytes: &[u8], at: usize| {
        Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
    };
    let seal = |bytes: &mut [u8], part: std::ops::Range<usize>, at: usize| {
        let checksum = crc32fast::hash(bytes.get(part)?);
        bytes.get_mut(at..at + 4).map(|field| field.copy_from_slice(&checksum.to_le_bytes()))
    };
    let mut first = HEADER;
    if number(bytes, 8)? == 2 {
        let end = HEADER + 4 + 16 * number(bytes, HEADER)?;
        seal(bytes, HEADER..end, end)?;
        first = end + 4;
    }
    let directory = first..first + 16 * number(bytes, 184)?;
    let mut start = directory.end;
    for line in directory.clone().step_by(16) {
        let end = start + number(bytes, line + 8)?;
        seal(bytes, start..end, line + 12)?;
        start = end;
    }
    seal(bytes, directory, 192)?;
    seal(bytes, 0..196, 196)
}

libfuzzer_sys::fuzz_target!(|input: (u8, bool, Option<u16>, Vec<(u16, u8)>)| {
    let (which, is_forged, length, changes) = input;
    let ((whole, boards), file) =
        (FILES[usize::from(which) % FILES.len()], tempfile::NamedTempFile::new().unwrap());
    let probes = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        let table = Table::open(&file).ok();
        boards.map(|board| table.as_ref()?.probe(&board.parse::<Board>().unwrap()).ok())
    };
    let mut bytes = whole.to_vec();
    changes.into_iter().for_each(|(place, byte)| bytes[usize::from(place) % whole.len()] = byte);
    bytes.resize(length.map_or(whole.len(), usize::from), 0);
    if is_forged {
        forge(&mut bytes);
    }
    for (probe, expected) in probes(&bytes).into_iter().zip(probes(whole)) {
        assert!(expected.is_some() && (is_forged || probe.is_none() || probe == expected));
    }
});
