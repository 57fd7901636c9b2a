//! Opening and saving a network, in the format that the file's name asks for.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use zerocopy::IntoBytes;

use super::error::{NetworkError, Result};
use super::public::Network;
use super::{safetensors, tdl};
use crate::support::replace::Replacement;

/// Weights are checked and converted while they are still in the cache.
const CHUNK: usize = 1 << 16;

fn is_tdl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("w"))
}

/// Whether no weight is infinite or NaN. Only those have all the bits of their exponent set, and so carry into the sign.
fn are_finite(weights: &[f32]) -> bool {
    const EXPONENT: u32 = f32::INFINITY.to_bits();
    const CARRY: u32 = f32::MIN_POSITIVE.to_bits();
    weights
        .iter()
        .fold(0, |all, weight| all | ((weight.to_bits() & EXPONENT) + CARRY))
        .leading_zeros()
        > 0
}

/// Between the file's order of bytes and this machine's, either way.
fn to_little_endian(weights: &mut [f32]) {
    if cfg!(target_endian = "big") {
        weights
            .iter_mut()
            .for_each(|weight| *weight = f32::from_bits(weight.to_bits().swap_bytes()));
    }
}

impl Network {
    /// Reads a safetensors file of ours, or TDL2048's format if the name ends in `.w`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short, is no network or has something that a `Network` cannot hold.
    /// All but a weight that is not finite shows before the weights take any memory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut file = File::open(&path)?;
        let size = file.metadata()?.len();
        let contents = match is_tdl(path.as_ref()) {
            true => tdl::read_header(&mut file, size),
            false => safetensors::read_header(&mut file, size),
        }?;
        let (rows, columns) = contents.shape;
        let mut network =
            Self::with_tuples(rows, columns, &contents.tuples)?.with_odds(contents.odds);
        for (tuple, offset) in contents.offsets.into_iter().enumerate() {
            file.seek(SeekFrom::Start(offset))?;
            for chunk in network.weights_mut(tuple).unwrap_or_default().chunks_mut(CHUNK) {
                file.read_exact(chunk.as_mut_bytes())?;
                to_little_endian(chunk);
                are_finite(chunk)
                    .then_some(())
                    .ok_or(NetworkError::NotANetwork("a weight is not finite"))?;
            }
        }
        Ok(network)
    }

    /// Writes the network to a new file, which takes the place of `path` only once it is whole. It is safetensors,
    /// which every later version reads, or TDL2048's format if the name ends in `.w`.
    ///
    /// # Errors
    ///
    /// As [`check_path`](Self::check_path), or if writing fails or a weight is not finite. Whatever was at `path` then stays.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (new, is_tdl) = (self.replacement(path.as_ref())?, is_tdl(path.as_ref()));
        let (mut out, mut bytes) = (BufWriter::new(new.file()), Vec::new());
        if is_tdl {
            tdl::write_header(self, &mut out)
        } else {
            safetensors::write_header(self, &mut out)
        }?;
        for (index, tuple) in self.tuples().iter().enumerate() {
            if is_tdl {
                tdl::write_table_start(tuple, &mut out)?;
            }
            for chunk in self.weights(index).unwrap_or_default().chunks(CHUNK) {
                are_finite(chunk)
                    .then_some(())
                    .ok_or(NetworkError::Unsupported("a weight is not finite"))?;
                chunk.clone_into(&mut bytes);
                to_little_endian(&mut bytes);
                out.write_all(bytes.as_bytes())?;
            }
            if is_tdl {
                out.write_all(&tdl::TABLE_END)?;
            }
        }
        out.into_inner().map_err(std::io::Error::from)?;
        Ok(new.commit().map(drop)?)
    }

    /// Says before a long training whether [`save`](Self::save) could start. It changes no file.
    ///
    /// # Errors
    ///
    /// If `path` cannot be written, is read-only or no ordinary file, or if its format cannot hold the network.
    pub fn check_path(&self, path: impl AsRef<Path>) -> Result<()> {
        self.replacement(path.as_ref()).map(drop)
    }

    fn replacement(&self, path: &Path) -> Result<Replacement> {
        is_tdl(path).then(|| tdl::check(self)).transpose()?;
        Ok(Replacement::new(path)?)
    }
}
