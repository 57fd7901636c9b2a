use std::io;

use crate::Cell;
use crate::support::buffer::Refused;

/// Why a network could not be made, used, trained, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// A side is not from 1 to 8.
    #[error("a network has sides of 1 to 8, not {0}x{1}")]
    Shape(usize, usize),
    /// The tuples cannot be used, as this says.
    #[error("{0}")]
    Tuples(String),
    /// A board has another shape than the network.
    #[error("the board is {}x{}, but the network is for {}x{}", .board.0, .board.1, .network.0, .network.1)]
    #[non_exhaustive]
    OtherShape {
        /// The board's rows and columns.
        board: (usize, usize),
        /// The network's.
        network: (usize, usize),
    },
    /// This cell of a board has a tile of 1.
    #[error("the real game has no tile of 1, but row {}, column {} (from 0) has one", .0.row, .0.column)]
    TileOfOne(Cell),
    /// A setting or a number is out of its range, as this says.
    #[error("{0}")]
    Setting(&'static str),
    /// These bytes are needed, but the limit or the system refused them.
    #[error("there is not enough memory for the {} MiB that are needed", .0.div_ceil(1 << 20))]
    OutOfMemory(u64),
    /// The system refused to read or write.
    #[error(transparent)]
    Io(io::Error),
    /// The end of the file is missing.
    #[error("the network is cut short")]
    CutShort,
    /// The file is damaged or of another kind, as this says.
    #[error("this is not a network: {0}")]
    NotANetwork(&'static str),
    /// The file or the network has something that the other cannot hold, as this says.
    #[error("{0}")]
    Unsupported(&'static str),
}

impl From<io::Error> for NetworkError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::CutShort } else { Self::Io(error) }
    }
}

pub(super) type Result<T> = std::result::Result<T, NetworkError>;

impl From<Refused> for NetworkError {
    fn from(Refused(bytes): Refused) -> Self {
        Self::OutOfMemory(bytes)
    }
}
