//! The reader on any bytes, and on valid files with damage. It must never panic, its fast path must
//! agree with its slow one, and whatever it accepts must be the numbers that the file holds.
#![no_main]

use std::io::Read;

use arbitrary::Arbitrary;
use slideroll::text::{Layout, ReadErrorKind, read_dice, read_tiles};
use slideroll::tiles::TileBoard;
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
    Bytes { is_dice: bool, bytes: Vec<u8> },
}

fn lines<T: ToString>(rows: &[Vec<T>]) -> String {
    rows.iter()
        .map(|row| row.iter().map(T::to_string).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// A byte a call, which keeps the buffer short and the fast path mostly idle.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

/// Every number read and the lines skipped, or the error.
fn read(
    source: impl Read,
    is_dice: bool,
    layout: Layout,
) -> Result<(Vec<u64>, u64), (ReadErrorKind, u64, u64)> {
    let cases: Result<(Vec<Vec<u64>>, u64), _> = if is_dice {
        read_dice(source, layout).map(|input| {
            let cases = input.cases.iter().map(|case| {
                let header = [case.grid.rows() as u64, case.grid.columns() as u64, case.rolls];
                header
                    .into_iter()
                    .chain(case.grid.as_slice().iter().map(|&cell| cell.into()))
                    .collect()
            });
            (cases.collect(), input.skipped_lines)
        })
    } else {
        read_tiles(source, layout).map(|input| {
            let cases = input
                .cases
                .iter()
                .map(|board| [vec![board.rows() as u64], board.to_rows().concat()].concat());
            (cases.collect(), input.skipped_lines)
        })
    };
    let (cases, skipped) = cases.map_err(|error| (error.kind(), error.line(), error.column()))?;
    let count = (layout == Layout::Counted).then_some(cases.len() as u64);
    Ok((count.into_iter().chain(cases.concat()).collect(), skipped))
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (layout, count) =
        if input.counted { (Layout::Counted, "1\n") } else { (Layout::Plain, "") };
    let (is_dice, is_valid, mut bytes) = match input.file {
        File::Tiles(Tiles(mut rows)) => {
            let side = rows.len().min(rows[0].len());
            rows.truncate(side);
            rows.iter_mut().for_each(|row| row.truncate(side));
            (false, true, format!("{count}{side}\n{}", lines(&rows)).into_bytes())
        }
        File::Dice(rolls, Numbers(rows)) => {
            let (height, width) = (rows.len(), rows[0].len());
            (
                true,
                height.min(width) > 1,
                format!("{count}{height} {width} {rolls}\n{}", lines(&rows)).into_bytes(),
            )
        }
        File::Bytes { is_dice, bytes } => (is_dice, false, bytes),
    };
    assert!(!is_valid || read(&bytes[..], is_dice, layout).is_ok());
    for (place, new) in input.damage.into_iter().flatten() {
        let place = usize::from(place) % (bytes.len() + 1);
        bytes.splice(place..bytes.len().min(place + 1), new);
    }

    let result = read(&bytes[..], is_dice, layout);
    assert_eq!(result, read(Trickle(&bytes), is_dice, layout));
    if !bytes.starts_with(b"\xff\xfe") && !bytes.starts_with(b"\xfe\xff") {
        // Tabs separate as spaces do, but never take the fast path.
        let tabbed: Vec<u8> =
            bytes.iter().map(|&byte| if byte == b' ' { b'\t' } else { byte }).collect();
        assert_eq!(result, read(&tabbed[..], is_dice, layout));
        if let Ok((numbers, 0)) = result {
            let words = bytes.split(|byte| !byte.is_ascii_digit()).filter(|word| !word.is_empty());
            assert!(
                words.map(|word| str::from_utf8(word).unwrap().parse::<u64>().unwrap()).eq(numbers)
            );
        }
    }
});
