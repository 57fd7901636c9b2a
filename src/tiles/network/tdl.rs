//! The format of moporgic/TDL2048, which is little-endian and has no mark or checksum.
//!
//! ```text
//! file     u8 0, a u32 count, and that many tables
//! table    u8 4, a name, blocks, u16 0
//! name     a u32 whose hexadecimal digits are the cells, a u16 count of digits or 0, u16 0
//! block    a u16 size of an element, a u64 count, the elements. The first block has the weights
//! ```

use std::io::{self, BufReader, Read, Seek, Write};

use super::error::NetworkError::{CutShort, NotANetwork, Unsupported};
use super::error::Result;
use super::public::{MOST_TUPLES, Network, numbered, numbers};
use super::safetensors::Contents;
use crate::tiles::boards::{SpawnOdds, Tuple};

const SIDE: usize = 4;
const NIBBLE: u32 = 4;
const FILE_CODE: u8 = 0;
const TABLE_CODE: u8 = 4;
const WEIGHT_BYTES: u16 = size_of::<f32>() as u16;
pub(super) const TABLE_END: [u8; 2] = [0; 2];

pub(super) fn check(network: &Network) -> Result<()> {
    let fits = network.shape == (SIDE, SIDE)
        && network.odds() == SpawnOdds::default()
        && network.tuples().iter().all(|tuple| tuple.bits() == NIBBLE);
    fits.then_some(())
        .ok_or(Unsupported("a .w file holds only 4x4, with the usual odds and four bits a cell"))
}

pub(super) fn write_header(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&[FILE_CODE])?;
    out.write_all(&(network.tuples().len() as u32).to_le_bytes())
}

/// Writes what comes before a tuple's weights.
pub(super) fn write_table_start(tuple: &Tuple, out: &mut dyn Write) -> io::Result<()> {
    let cells = numbers(tuple, SIDE);
    out.write_all(&[TABLE_CODE])?;
    out.write_all(&cells.iter().fold(0, |name, &cell| name << NIBBLE | cell as u32).to_le_bytes())?;
    out.write_all([cells.len() as u16, 0, WEIGHT_BYTES].map(u16::to_le_bytes).as_flattened())?;
    out.write_all(&(tuple.index_count() as u64).to_le_bytes())
}

fn bytes<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

pub(super) fn read_header(file: &mut (impl Read + Seek), size: u64) -> Result<Contents> {
    const OTHER_KIND: &str = "its name ends in .w, but it does not have TDL2048's format";
    let file = &mut BufReader::new(file);
    let ([code], count) = (bytes(file)?, u32::from_le_bytes(bytes(file)?));
    if code != FILE_CODE || count as usize > MOST_TUPLES {
        return Err(NotANetwork(OTHER_KIND));
    }
    let (mut tuples, mut offsets) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let ([code], name) = (bytes(file)?, u32::from_le_bytes(bytes(file)?));
        let [_, _, text @ ..] = bytes::<4>(file)?;
        (code == TABLE_CODE).then_some(()).ok_or(NotANetwork(OTHER_KIND))?;
        // The blocks after the first hold the state of training.
        let mut weights = None;
        while let element @ 1.. = u16::from_le_bytes(bytes(file)?) {
            let (count, start) = (u64::from_le_bytes(bytes(file)?), file.stream_position()?);
            let length = count
                .checked_mul(element.into())
                .filter(|&length| length <= size.saturating_sub(start));
            file.seek_relative(length.ok_or(CutShort)? as i64)?;
            weights.get_or_insert((element, count, start));
        }
        let (element, count, start) = weights.ok_or(NotANetwork("a table has no weights"))?;
        let length = (1..=u32::BITS / NIBBLE).find(|length| 1 << (NIBBLE * length) == count);
        let length = length
            .filter(|_| text == [0; 2])
            .ok_or(Unsupported("this network has a feature that is no tuple"))?;
        if u64::from(name) >> (NIBBLE * length) != 0 {
            return Err(Unsupported("this network has stages, which slideroll lacks"));
        } else if element != WEIGHT_BYTES {
            return Err(Unsupported("this network's weights do not have 32 bits"));
        }
        let cells: Vec<_> = (0..length)
            .rev()
            .map(|digit| (name >> (NIBBLE * digit)) as usize % (SIDE * SIDE))
            .collect();
        tuples.push(
            numbered(&cells, SIDE, NIBBLE)
                .ok_or(Unsupported("this network has too long a tuple"))?,
        );
        offsets.push(start);
    }
    let contents = Contents { shape: (SIDE, SIDE), odds: SpawnOdds::default(), tuples, offsets };
    (file.stream_position()? == size)
        .then_some(contents)
        .ok_or(NotANetwork("more follows its last table"))
}
