//! One run of someone's program, which may do anything.

mod capture;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod timer;

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use self::capture::Captured;
use self::platform::{Group, Pipes};
use self::timer::Timer;
use crate::shared::signals;

/// How soon the end of the program, or Ctrl-C, is noticed while its pipes are silent.
const LONGEST_WAIT: Duration = Duration::from_millis(10);
/// Once its pipes have closed, a program is usually about to end.
const FIRST_WAIT: Duration = Duration::from_micros(50);
/// Enough reads to empty both pipes. A process that left the group could keep them full for ever.
const LAST_READS: usize = 64;
/// Every system's pipes hold this much.
const PIPE_BYTES: usize = 4096;

pub struct Program<'a> {
    /// Never empty.
    pub command: &'a [OsString],
    pub timeout: Duration,
}

#[derive(Clone)]
pub enum Ending {
    Exited(ExitStatus),
    /// With the processor time that it had used.
    TimedOut(Duration),
    Flooded,
}

#[derive(Clone)]
pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// False is no proof: a program may map a file, or open `/dev/stdin` at a position of its own.
    pub has_read_input: bool,
}

impl Program<'_> {
    /// Returns `None` if `is_abandoned` said so first. Either way, the program's group has ended.
    pub fn run(&self, input: &str, is_abandoned: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        run(self.new_command(), in_a_file(input)?, self.timeout, is_abandoned)
    }

    /// Whether it leaves its input untouched in a pipe too, where `/dev/stdin` hides no read.
    pub fn ignores_input(&self, input: &str, run_on_a_file: &Run) -> bool {
        let on_a_pipe = || {
            run(self.new_command(), in_a_pipe(input).ok()?, self.timeout, &signals::is_cancelled)
                .ok()?
        };
        !run_on_a_file.has_read_input && on_a_pipe().is_some_and(|run| !run.has_read_input)
    }

    fn new_command(&self) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        command
    }
}

pub fn run(
    mut command: Command,
    (stdin, mut unread, length): Input,
    timeout: Duration,
    is_abandoned: &dyn Fn() -> bool,
) -> io::Result<Option<Run>> {
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut group, mut pipes): (Group, Pipes) = match platform::spawn(command) {
        Err(_) if is_abandoned() => return Ok(None),
        spawned => spawned?,
    };
    let (mut timer, mut captured, mut wait) =
        (Timer::start(timeout), Captured::default(), FIRST_WAIT);
    let cut_short = loop {
        let has_exited = group.has_exited()?;
        // Asked second, since an interruption kills the program, and that is no verdict.
        if is_abandoned() {
            return Ok(None);
        } else if has_exited {
            break None;
        } else if captured.is_flood() {
            break Some(Ending::Flooded);
        } else if let Some(processor_time) = timer.timed_out(group.id()) {
            break Some(Ending::TimedOut(processor_time));
        }
        if pipes.are_open() {
            pipes.read_some(LONGEST_WAIT, &mut captured)?;
        } else {
            std::thread::sleep(wait);
            wait = LONGEST_WAIT.min(2 * wait);
        }
    };
    let status = group.end()?;
    for _ in 0..LAST_READS {
        if captured.is_flood() || !pipes.read_some(Pipes::WAIT_AFTER_END, &mut captured)? {
            break;
        }
    }
    let ending = cut_short.or(captured.is_flood().then_some(Ending::Flooded));
    let has_read_input = io::copy(&mut unread, &mut io::sink())? < length as u64;
    let (stdout, stderr) = captured.into_streams();
    Ok(Some(Run {
        ending: ending.unwrap_or(Ending::Exited(status)),
        stdout,
        stderr,
        has_read_input,
    }))
}

/// The program's handle, ours that shares its position, and the length.
type Input = (Stdio, Box<dyn Read>, usize);

/// As at a judge, since fast programs map their input.
fn in_a_file(input: &str) -> io::Result<Input> {
    let mut file = match tempfile::tempfile() {
        Err(_) if input.len() <= PIPE_BYTES => return in_a_pipe(input),
        file => file.map_err(|error| {
            io::Error::other(format!("no temporary file for the input: {error}"))
        })?,
    };
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    Ok((file.try_clone()?.into(), Box::new(file), input.len()))
}

/// As much of the input as fits.
pub fn in_a_pipe(input: &str) -> io::Result<Input> {
    let ((reader, mut writer), length) = (io::pipe()?, input.len().min(PIPE_BYTES));
    writer.write_all(&input.as_bytes()[..length])?;
    Ok((reader.try_clone()?.into(), Box::new(reader), length))
}
