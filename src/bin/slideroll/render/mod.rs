//! Answers step by step, as text and as pictures.

mod dice_picture;
mod dice_text;
mod frames;
mod svg;
mod tiles_picture;
mod tiles_text;

use std::io::Write;
use std::path::Path;

pub use dice_picture::dice_svg;
pub use dice_text::explain_dice;
pub use tiles_picture::tiles_svg;
pub use tiles_text::explain_tiles;

use crate::exit::Failure;
use crate::files::OutputFile;

/// Writes a picture, or fails with the reason that there is none.
pub fn save(path: &Path, picture: Result<String, String>) -> Result<(), Failure> {
    let picture = picture
        .map_err(|reason| Failure::new(format_args!("{reason}; --explain has no such limit")))?;
    OutputFile::open(path)?.add(|mut file| file.write_all(picture.as_bytes()))
}
