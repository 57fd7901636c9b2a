//! What a program prints, within bounds.

/// A program that prints more has printed no answer.
const MOST_OUTPUT: usize = 1 << 20;
/// Of standard error, this much is kept from each end: traces put the cause first or last.
const ERROR_END: usize = 2048;
/// The most bytes taken from a pipe at once.
pub const READ_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

#[derive(Default)]
pub struct Captured {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    is_stderr_cut: bool,
}

impl Captured {
    pub fn add(&mut self, stream: Stream, bytes: &[u8]) {
        match stream {
            Stream::Output => self.stdout.extend_from_slice(bytes),
            Stream::Error => self.stderr.extend_from_slice(bytes),
        }
        if self.stderr.len() > 2 * ERROR_END {
            self.stderr.drain(ERROR_END..self.stderr.len() - ERROR_END);
            self.is_stderr_cut = true;
        }
    }

    pub fn is_flood(&self) -> bool {
        self.stdout.len() > MOST_OUTPUT
    }

    /// Standard output and standard error.
    pub fn into_streams(mut self) -> (Vec<u8>, Vec<u8>) {
        if self.is_stderr_cut {
            self.stderr.splice(ERROR_END..ERROR_END, *b"\n[...]\n");
        }
        (self.stdout, self.stderr)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_keeps_both_ends_and_is_no_flood() {
        let mut captured = Captured::default();
        for part in [&b"first"[..], &[b'.'; 2 * MOST_OUTPUT], b"last"] {
            captured.add(Stream::Error, part);
        }
        captured.add(Stream::Output, &[b'1'; MOST_OUTPUT]);
        assert!(!captured.is_flood());
        captured.add(Stream::Output, b"1");
        assert!(captured.is_flood());
        let (start, end) = (".".repeat(ERROR_END - 5), ".".repeat(ERROR_END - 4));
        assert_eq!(captured.into_streams().1, format!("first{start}\n[...]\n{end}last").as_bytes());
    }
}
