use std::{fmt, io};

/// What kind of thing is wrong with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The source failed. The error's `source` is the [`io::Error`].
    Io,
    /// The input holds bytes that no text does.
    NotText,
    /// The input holds no case.
    Empty,
    /// Something else stands where a whole number should.
    NotANumber,
    /// A number is not a value that its place allows.
    BadValue,
    /// A case does not start with a header.
    BadHeader,
    /// The rows do not have the lengths or the number that the header gives.
    BadShape,
    /// The number of cases is not the one that the file gives.
    BadCount,
    /// The input is past a limit on its size, or memory ran out.
    TooLarge,
}

/// Another way of reading that may suit an input which was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// The cells may be exponents.
    Exponents,
    /// The board may be a code, with a character for each cell.
    Code,
    /// The board is not square, so its size must be given. This is the one that was found.
    Size {
        /// Its height.
        rows: usize,
        /// Its width.
        columns: usize,
    },
    /// The header is that of Codetree's dice problem.
    Codetree,
    /// The header is that of Baekjoon's.
    Baekjoon,
}

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) line: u64,
    pub(super) column: u64,
}

/// What is wrong with an input, and where.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ReadError(Box<Details>);

#[derive(Debug, thiserror::Error)]
#[error("line {}, column {}: {cause}", .position.line, .position.column)]
struct Details {
    kind: ReadErrorKind,
    position: Position,
    cause: String,
    source: Option<io::Error>,
    looks_counted: bool,
    remedy: Option<Remedy>,
}

impl ReadError {
    #[cold]
    pub(super) fn new(kind: ReadErrorKind, position: Position, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            position,
            cause: cause.into(),
            source: None,
            looks_counted: false,
            remedy: None,
        }))
    }

    pub(super) fn io(position: Position, source: io::Error) -> Self {
        let mut error = Self::new(ReadErrorKind::Io, position, "the input could not be read");
        error.0.source = Some(source);
        error
    }

    pub(super) fn with_remark(mut self, remark: impl fmt::Display) -> Self {
        self.0.cause += &format!(" ({remark})");
        self
    }

    pub(super) fn with_grouping(self, number: Option<&str>) -> Self {
        match number {
            Some(number) => {
                self.with_remark(format!("the comma in {number} splits it: leave it out"))
            }
            None => self,
        }
    }

    pub(super) fn with_remedy(mut self, remedy: Option<Remedy>) -> Self {
        self.0.remedy = remedy;
        self
    }

    pub(super) fn looking_counted(mut self, looks_counted: bool) -> Self {
        self.0.looks_counted = looks_counted;
        self
    }

    /// The kind of fault.
    pub fn kind(&self) -> ReadErrorKind {
        self.0.kind
    }

    /// The line, from 1.
    pub fn line(&self) -> u64 {
        self.0.position.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u64 {
        self.0.position.column
    }

    /// What else the caller could try.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// Whether the input starts as a [`Counted`](super::Layout::Counted) one does, though it was
    /// read as plain.
    pub fn looks_counted(&self) -> bool {
        self.0.looks_counted
    }
}
