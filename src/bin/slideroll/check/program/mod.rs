//! One run of someone's program, which may do anything.

mod capture;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod timer;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use self::capture::Captured;
use self::platform::{Group, Pipes};
use self::timer::Timer;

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

pub enum Ending {
    Exited(ExitStatus),
    /// With the processor time that it had used.
    TimedOut(Duration),
    Flooded,
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// False is no proof: a program that opens `/dev/stdin` reads from a position of its own.
    pub has_read_input: bool,
}

impl Program<'_> {
    /// Returns `None` if `is_abandoned` said so first. Either way, the program's group has ended.
    pub fn run(&self, input: &str, is_abandoned: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        run(command, input, self.timeout, is_abandoned)
    }
}

pub fn run(
    mut command: Command,
    input: &str,
    timeout: Duration,
    is_abandoned: &dyn Fn() -> bool,
) -> io::Result<Option<Run>> {
    let (stdin, file) = standard_input(input)?;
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
    let has_read_input = file.is_some_and(|mut file| file.stream_position().is_ok_and(|at| at > 0));
    let (stdout, stderr) = captured.into_streams();
    Ok(Some(Run {
        ending: ending.unwrap_or(Ending::Exited(status)),
        stdout,
        stderr,
        has_read_input,
    }))
}

/// A file, as at a judge, since fast programs map their input. Our handle shares its position.
fn standard_input(input: &str) -> io::Result<(Stdio, Option<File>)> {
    let in_file = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        Ok((file.try_clone()?.into(), Some(file)))
    };
    in_file().or_else(|error: io::Error| {
        if input.len() > PIPE_BYTES {
            return Err(io::Error::other(format!("no temporary file for the input: {error}")));
        }
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(input.as_bytes())?;
        Ok((reader.into(), None))
    })
}
