//! The file: a header, a directory of pages, and the pages. docs/tables.md has every byte.

use std::fs::File;
use std::io::{self, Read};

use super::formation::{ByPlace, Drawing, Formation, LARGEST_EXPONENT, PLACES, Rule, SIDE};
use super::keys::{Digit, Keys, weight};
use super::pages::{MOST_PAGE_BYTES, Precision};
use super::placements::Placements;
use crate::Cell;
use crate::tiles::boards::SpawnOdds;
use crate::tiles::boards::spawn::MAX_KINDS;

/// A copy that treats the file as text changes the first byte or the last two.
const MAGIC: [u8; 8] = *b"\x89SRTBL\r\n";
/// The formats.
const ONE_DRAWING: u32 = 1;
const SEVERAL_DRAWINGS: u32 = 2;
const WITH_ENDINGS: u32 = 3;
/// No more ways to lock as many of 16 cells exist.
const MOST_DRAWINGS: u32 = 12_870;
const HEADER_BYTES: usize = 200;
const DIRECTORY_BYTES_PER_PAGE: usize = 16;
const LOCKED: u8 = 0x80;
const GOAL_CELL: u8 = 0x40;

/// Why a table's file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another kind.
    #[error("this is not a slideroll table")]
    NotATable,
    /// The file has this format version, which a later release wrote.
    #[error("this table has format version {0}, which needs a later slideroll")]
    Version(u32),
    /// The file is an endgame table whose values rest on those of others, so only
    /// [`Endgames`](crate::tiles::Endgames) can use it.
    #[error("this table works only with the other endgame tables, as a folder")]
    NeedsEndgames,
    /// The end of the file is missing.
    #[error("the table is cut short")]
    CutShort,
    /// Some bytes are not those that were saved.
    #[error("the table is damaged")]
    Damaged,
}

/// All of a table but its pages.
pub(super) struct Header {
    pub(super) formation: Formation,
    /// The formation's, which takes long to find among many drawings.
    pub(super) goal_anywhere: Option<u8>,
    pub(super) keys: Keys,
    pub(super) precision: Precision,
    pub(super) start_value: Option<f64>,
    /// That of its endings, if it was built with any.
    pub(super) endings_id: Option<u64>,
    pub(super) states: u64,
    pub(super) afterstates: u64,
}

impl Header {
    /// Up to the directory.
    fn bytes(&self) -> usize {
        let others = self.formation.drawings.len() - 1;
        HEADER_BYTES + if others > 0 { others * PLACES + 2 * size_of::<u32>() } else { 0 }
    }
}

/// A page's line in the directory.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub(super) first_key: u64,
    /// In the file.
    pub(super) offset: u64,
    pub(super) length: u32,
    pub(super) checksum: u32,
}

/// Lists pages that lie end to end after the directory, from each one's key, length and checksum.
pub(super) fn directory(
    header: &Header,
    pages: impl ExactSizeIterator<Item = (u64, u32, u32)>,
) -> Vec<Listing> {
    let mut end = (header.bytes() + pages.len() * DIRECTORY_BYTES_PER_PAGE) as u64;
    let list = |(first_key, length, checksum)| {
        end += u64::from(length);
        Listing { first_key, offset: end - u64::from(length), length, checksum }
    };
    pages.map(list).collect()
}

pub(super) fn file_size(header: &Header, directory: &[Listing]) -> u64 {
    directory.last().map_or(header.bytes() as u64, |last| last.offset + u64::from(last.length))
}

/// The bytes before the first page.
pub(super) fn front(header: &Header, directory: &[Listing]) -> Vec<u8> {
    let Header { formation, keys, precision, .. } = header;
    let mut listings = Vec::with_capacity(directory.len() * DIRECTORY_BYTES_PER_PAGE);
    for page in directory {
        listings.extend(page.first_key.to_le_bytes());
        listings.extend([page.length, page.checksum].map(u32::to_le_bytes).as_flattened());
    }

    let (version, full_scale) = match *precision {
        Precision::Risk => (WITH_ENDINGS, 1.0),
        Precision::Units { full_scale, .. } if formation.has_moving_tiles() => {
            (SEVERAL_DRAWINGS, full_scale)
        }
        Precision::Units { full_scale, .. } => (ONE_DRAWING, full_scale),
    };
    let mut out = [&MAGIC[..], &version.to_le_bytes()].concat();
    let goal = formation.goal.unwrap_or(0);
    out.extend([formation.rows as u8, formation.columns as u8, goal, precision.bytes() as u8]);
    out.extend(drawing_bytes(&formation.drawings[0]));
    let digit =
        |index: usize| keys.digits.get(index).map(|digit| [digit.place as u8, digit.largest]);
    out.extend((0..PLACES).flat_map(|index| digit(index).unwrap_or_default()));
    out.extend((0..MAX_KINDS).map(|kind| formation.odds.kind(kind).0));
    out.extend((0..MAX_KINDS).flat_map(|kind| formation.odds.kind(kind).1.to_le_bytes()));
    let numbers = [
        formation.max_sum,
        2 * keys.last_layer() as u64,
        full_scale.to_bits(),
        header.endings_id.unwrap_or(header.start_value.unwrap_or(NO_START).to_bits()),
        header.states,
        header.afterstates,
        directory.len() as u64,
    ];
    out.extend(numbers.map(u64::to_le_bytes).as_flattened());
    out.extend(crc32fast::hash(&listings).to_le_bytes());
    out.extend(crc32fast::hash(&out).to_le_bytes());
    if let others @ [_, ..] = &formation.drawings[1..] {
        out.extend((others.len() as u32).to_le_bytes());
        out.extend(others.iter().flat_map(drawing_bytes));
        out.extend(crc32fast::hash(&out[HEADER_BYTES..]).to_le_bytes());
    }
    debug_assert_eq!(out.len(), header.bytes());
    [out, listings].concat()
}

fn drawing_bytes(drawing: &Drawing) -> ByPlace<u8> {
    drawing.map(|Rule { is_locked, is_goal, cap }| {
        (LOCKED * u8::from(is_locked)) | (GOAL_CELL * u8::from(is_goal)) | cap.unwrap_or(0)
    })
}

/// The start value of a formation with locked cells.
const NO_START: f64 = -1.0;

/// Takes the fields of some bytes in turn. There must be enough.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_first_chunk().expect("the length was checked");
        self.0 = rest;
        *field
    }

    fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    fn u64(&mut self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }
}

/// Reads and checks what [`front`] wrote, and the length of the file.
pub(super) fn read_front(file: &File) -> Result<(Header, Vec<Listing>), FileError> {
    let read = |count: u64| {
        let mut bytes = Vec::new();
        file.take(count).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read(HEADER_BYTES as u64)?;
    if bytes.is_empty() || bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(FileError::NotATable);
    }
    let Some(version) = bytes.get(MAGIC.len()..).and_then(<[u8]>::first_chunk) else {
        return Err(FileError::CutShort);
    };
    let version = u32::from_le_bytes(*version);
    match version {
        ONE_DRAWING..=WITH_ENDINGS if bytes.len() < HEADER_BYTES => {
            return Err(FileError::CutShort);
        }
        ONE_DRAWING..=WITH_ENDINGS => {}
        other => return Err(FileError::Version(other)),
    }
    let read_all = |count: u64| {
        Some(read(count)?).filter(|bytes| bytes.len() as u64 == count).ok_or(FileError::CutShort)
    };
    let fields = &mut Fields(&checked(&bytes)?[MAGIC.len() + size_of::<u32>()..]);
    let mut others = Vec::new();
    if version == SEVERAL_DRAWINGS {
        let mut block = read_all(size_of::<u32>() as u64)?;
        let count = Some(Fields(&block).u32()).filter(|count| (1..MOST_DRAWINGS).contains(count));
        let length = count.ok_or(FileError::Damaged)? as usize * PLACES + size_of::<u32>();
        block.extend(read_all(length as u64)?);
        others.extend(checked(&block)?[size_of::<u32>()..].as_chunks().0);
    }
    let header = parse_header(version, fields, &others).ok_or(FileError::Damaged)?;

    let listings = read_all(fields.u64().saturating_mul(DIRECTORY_BYTES_PER_PAGE as u64))?;
    let lines = listings.chunks_exact(DIRECTORY_BYTES_PER_PAGE).map(Fields);
    let directory = directory(&header, lines.map(|mut line| (line.u64(), line.u32(), line.u32())));
    let is_sound = crc32fast::hash(&listings) == fields.u32()
        && directory.is_sorted_by(|page, next| page.first_key < next.first_key)
        && directory.iter().all(|page| page.length as usize <= MOST_PAGE_BYTES);
    match file.metadata()?.len() {
        size if is_sound && size == file_size(&header, &directory) => Ok((header, directory)),
        size if is_sound && size < file_size(&header, &directory) => Err(FileError::CutShort),
        _ => Err(FileError::Damaged),
    }
}

/// All but the last four bytes, if those are their checksum.
fn checked(bytes: &[u8]) -> Result<&[u8], FileError> {
    let (data, checksum) = bytes.split_last_chunk().ok_or(FileError::CutShort)?;
    let is_whole = crc32fast::hash(data) == u32::from_le_bytes(*checksum);
    is_whole.then_some(data).ok_or(FileError::Damaged)
}

fn tile(exponent: u8) -> Option<u64> {
    1u64.checked_shl(exponent.into())
}

fn parse_drawing(mut formation: Formation, rules: ByPlace<u8>) -> Option<Drawing> {
    for (place, rule) in rules.into_iter().enumerate() {
        let (cell, cap) = (Cell::new(place / SIDE, place % SIDE), rule & !(LOCKED | GOAL_CELL));
        if rule & LOCKED != 0 {
            formation = formation.with_locked(cell).ok()?;
        }
        if rule & GOAL_CELL != 0 {
            formation = formation.with_goal_cell(cell).ok()?;
        }
        if cap != 0 {
            formation = formation.with_cap(cell, tile(cap)?).ok()?;
        }
    }
    Some(formation.drawings[0])
}

/// `None` if the fields make no sense, even though their checksum is right.
fn parse_header(
    version: u32,
    fields: &mut Fields<'_>,
    other_drawings: &[ByPlace<u8>],
) -> Option<Header> {
    let [rows, columns, goal, value_bytes] = fields.bytes();
    let mut formation = Formation::new(rows.into(), columns.into()).ok()?;
    let all = std::iter::once(fields.bytes()).chain(other_drawings.iter().copied());
    formation.drawings =
        all.map(|rules| parse_drawing(formation.clone(), rules)).collect::<Option<_>>()?;
    formation.check_drawings().ok()?;
    if goal != 0 {
        formation = formation.with_goal(tile(goal)?).ok()?;
    }

    let digits = [(); PLACES].map(|()| fields.bytes());
    let digits = digits.map(|[place, largest]| Digit { place: place.into(), largest });
    let digits = digits[..formation.free_places().count()].to_vec();
    let spawns: [u8; MAX_KINDS] = fields.bytes();
    let chances = [(); MAX_KINDS].map(|()| f64::from_bits(fields.u64()));
    let kinds = spawns.into_iter().zip(chances).filter(|&(exponent, _)| exponent != 0);
    let weights: Vec<_> =
        kinds.map(|(exponent, chance)| Some((tile(exponent)?, chance))).collect::<Option<_>>()?;
    let formation =
        formation.with_odds(SpawnOdds::from_weights(&weights).ok()?).with_max_sum(fields.u64());
    let (last_layer, full_scale) =
        (usize::try_from(fields.u64() / 2).ok()?, f64::from_bits(fields.u64()));
    let (precision, start_value, endings_id) = match (version, fields.u64()) {
        (WITH_ENDINGS, id) => (Precision::Risk, None, Some(id)),
        (_, start) => {
            let start_value = Some(f64::from_bits(start)).filter(|&value| value != NO_START);
            (Precision::Units { bytes: value_bytes.into(), full_scale }, start_value, None)
        }
    };

    let is_sound = formation.check().is_ok()
        && formation.free_places().all(|place| digits.iter().any(|digit| digit.place == place))
        && digits.iter().all(|digit| digit.largest <= LARGEST_EXPONENT)
        && last_layer <= digits.iter().map(|digit| weight(digit.largest)).sum()
        && matches!(value_bytes, 2 | 4)
        && (1.0..=u64::MAX as f64).contains(&full_scale);
    let keys = is_sound.then(|| Keys::new(Placements::new(&formation), digits, last_layer))??;
    Some(Header {
        goal_anywhere: formation.goal_anywhere(),
        formation,
        keys,
        precision,
        start_value,
        endings_id,
        states: fields.u64(),
        afterstates: fields.u64(),
    })
}
