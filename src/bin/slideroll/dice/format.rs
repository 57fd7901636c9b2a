//! The two judges' versions of the dice problem.

use std::io::Read;

use clap::ValueEnum;
use slideroll::dice::Die;
use slideroll::text::{self, DiceCase, Input, Layout, ReadError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Format {
    /// The header is N M K: rows, columns and rolls
    #[default]
    Baekjoon,
    /// The header is n m: side and rolls. The die is the mirrored one
    Codetree,
}

impl Format {
    pub fn die(self) -> Die {
        match self {
            Self::Baekjoon => Die::STANDARD,
            Self::Codetree => Die::STANDARD.mirrored(),
        }
    }

    pub fn read(self, source: impl Read, layout: Layout) -> Result<Input<DiceCase>, ReadError> {
        match self {
            Self::Baekjoon => text::read_dice(source, layout),
            Self::Codetree => text::read_codetree_dice(source, layout),
        }
    }

    pub fn header(self, rows: usize, columns: usize, rolls: u64) -> String {
        match self {
            Self::Baekjoon => format!("{rows} {columns} {rolls}"),
            Self::Codetree => {
                debug_assert_eq!(rows, columns);
                format!("{rows} {rolls}")
            }
        }
    }
}
