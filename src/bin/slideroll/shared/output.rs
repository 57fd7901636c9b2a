//! Standard output, buffered so that any thread can end the command without losing an answer.

use std::io::{self, Stdout, Write};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use slideroll::support::lock::lock;
use slideroll::support::plural::counted;

use crate::shared::console;

const BUFFER_BYTES: usize = 8 << 10;
/// An answer that comes this long after the last write is shown at once: the next may be slow too.
const SLOW_ANSWER: Duration = Duration::from_millis(5);

static SHARED: LazyLock<Mutex<Shared>> = LazyLock::new(|| {
    Mutex::new(Shared {
        stdout: anstream::stdout(),
        lines: Vec::new(),
        last_write: Instant::now(),
        expected: None,
        finished: 0,
        is_closed: false,
    })
});

/// Held by an interruption while it waits for `SHARED`. A main thread that writes without pause
/// could otherwise take that lock back every time.
static INTERRUPTION: Mutex<()> = Mutex::new(());

struct Shared {
    /// Drops colours unless it is a terminal that wants them.
    stdout: AutoStream<Stdout>,
    /// Whole lines, not yet written.
    lines: Vec<u8>,
    last_write: Instant,
    /// How many answers are due, and what each is for.
    expected: Option<(u64, &'static str)>,
    finished: u64,
    /// Whether the command has said its last word.
    is_closed: bool,
}

impl Shared {
    fn write_lines(&mut self) -> io::Result<()> {
        let written = self.stdout.write_all(&self.lines).and_then(|()| self.stdout.flush());
        self.lines.clear();
        self.last_write = Instant::now();
        written
    }

    fn left_undone(&self) -> String {
        match self.expected {
            Some((total, noun)) => {
                format!("{} of {} left undone", total - self.finished, counted(total, noun))
            }
            None if self.finished > 0 => format!("{} answered", counted(self.finished, "line")),
            None => "nothing was answered".into(),
        }
    }
}

/// The main thread's end of standard output.
#[derive(Default)]
pub struct Output {
    /// Part of an answer. An interruption drops it.
    pending: Vec<u8>,
}

impl Output {
    /// Says how many answers are due, for the message of an interruption.
    pub fn expect(&mut self, total: u64, noun: &'static str) {
        lock(&SHARED).expected = Some((total, noun));
    }

    /// Counts what has been written as one whole answer, which no interruption will lose.
    pub fn end_answer(&mut self) -> io::Result<()> {
        let mut shared = lock(&SHARED);
        shared.lines.append(&mut self.pending);
        shared.finished += 1;
        if shared.lines.len() >= BUFFER_BYTES || shared.last_write.elapsed() >= SLOW_ANSWER {
            shared.write_lines()?;
        }
        Ok(())
    }

    /// Such as `3 of 10 cases left undone`.
    pub fn left_undone(&self) -> String {
        lock(&SHARED).left_undone()
    }

    /// Writes the rest. After this, an interruption has nothing to add.
    pub fn close(mut self) -> io::Result<()> {
        let mut shared = lock(&SHARED);
        shared.is_closed = true;
        shared.lines.append(&mut self.pending);
        shared.write_lines()
    }

    fn write_pending(&mut self, count: usize) -> io::Result<()> {
        drop(lock(&INTERRUPTION));
        let mut shared = lock(&SHARED);
        shared.lines.extend(self.pending.drain(..count));
        shared.write_lines()
    }
}

/// A panic ends the command as a crash, but after the answers that were finished.
impl Drop for Output {
    fn drop(&mut self) {
        let _ = lock(&SHARED).write_lines();
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Only a long explanation goes out before it ends, and only at the end of a line.
        if self.pending.len() >= BUFFER_BYTES
            && let Some(newline) = self.pending.iter().rposition(|&byte| byte == b'\n')
        {
            self.write_pending(newline + 1)?;
        }
        self.pending.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_pending(self.pending.len())
    }
}

/// Writes the finished answers, says what is left, and exits, unless the main thread is doing so.
pub fn exit_interrupted(status: i32) {
    let _waiting = lock(&INTERRUPTION);
    let mut shared = lock(&SHARED);
    if !shared.is_closed {
        let _ = shared.write_lines();
        console::say(format_args!("interrupted: {}", shared.left_undone()));
        std::process::exit(status);
    }
}
