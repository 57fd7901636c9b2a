//! One run of someone's program, which may do anything.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

/// A program that prints more has printed no answer.
const MOST_OUTPUT: usize = 1 << 20;
/// Of standard error, this much is kept from each end: traces put the cause first or last.
const ERROR_END: usize = 2048;
/// How soon the end of the program, or Ctrl-C, is noticed while its pipes are silent.
const LONGEST_WAIT: Duration = Duration::from_millis(10);

pub struct Program<'a> {
    /// Never empty.
    pub command: &'a [OsString],
    pub timeout: Duration,
}

pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Program<'_> {
    /// Returns `None` if `is_abandoned` said so first. Either way, the program's group has ended.
    pub fn run(&self, input: &str, is_abandoned: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).process_group(0);
        let leader =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut group = Group { leader, status: None };
        let started = Instant::now();
        // The largest input is half a page, so this cannot block; a program may exit unread.
        let _ = group.leader.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let pipes = [
            group.leader.stdout.take().map(OwnedFd::from),
            group.leader.stderr.take().map(OwnedFd::from),
        ];
        let mut output = Output {
            pipes: pipes.map(|pipe| pipe.map(File::from)),
            bytes: Default::default(),
            cut_stderr: false,
        };

        let mut wait = Duration::from_micros(50);
        let cut_short = loop {
            if group.leader_has_exited()? {
                break None;
            } else if output.is_flood() {
                break Some(Ending::Flooded);
            } else if started.elapsed() >= self.timeout {
                break Some(Ending::TimedOut);
            } else if is_abandoned() {
                return Ok(None);
            }
            if output.pipes.iter().any(Option::is_some) {
                output.read_some(LONGEST_WAIT)?;
            } else {
                std::thread::sleep(wait);
                wait = LONGEST_WAIT.min(2 * wait);
            }
        };
        let status = group.end()?;
        // A process that left the group may hold the pipes for ever, so take only what is there.
        for _ in 0..64 {
            if output.is_flood() || !output.read_some(Duration::ZERO)? {
                break;
            }
        }
        let ending = cut_short.unwrap_or(if output.is_flood() {
            Ending::Flooded
        } else {
            Ending::Exited(status)
        });
        let [stdout, mut stderr] = output.bytes;
        if output.cut_stderr {
            stderr.splice(ERROR_END..ERROR_END, *b"\n[...]\n");
        }
        Ok(Some(Run { ending, stdout, stderr }))
    }
}

/// A process group, which ends when this is dropped.
struct Group {
    leader: Child,
    status: Option<ExitStatus>,
}

impl Group {
    /// Leaves the leader unreaped, so that the group's number cannot pass to a stranger.
    fn leader_has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.leader)), options)?.is_some())
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        // The leader may have moved to another group.
        let _ = self.leader.kill();
        Ok(*self.status.insert(self.leader.wait()?))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// Standard output, then standard error.
struct Output {
    pipes: [Option<File>; 2],
    bytes: [Vec<u8>; 2],
    cut_stderr: bool,
}

impl Output {
    fn is_flood(&self) -> bool {
        self.bytes[0].len() > MOST_OUTPUT
    }

    /// Waits up to `patience` for either pipe, and says whether one was ready.
    fn read_some(&mut self, patience: Duration) -> io::Result<bool> {
        let mut polled: Vec<_> =
            self.pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut polled, Timespec::try_from(patience).ok().as_ref()) {
            Ok(0) => return Ok(false),
            Err(rustix::io::Errno::INTR) => return Ok(true),
            result => result?,
        };
        let ready: Vec<bool> = polled.iter().map(|pipe| !pipe.revents().is_empty()).collect();
        let open = self.pipes.iter_mut().zip(&mut self.bytes).filter(|(pipe, _)| pipe.is_some());
        let mut buffer = [0; 1 << 16];
        for ((pipe, bytes), _) in open.zip(ready).filter(|&(_, is_ready)| is_ready) {
            match pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut buffer))? {
                0 => *pipe = None,
                count => bytes.extend_from_slice(&buffer[..count]),
            }
        }
        let stderr = &mut self.bytes[1];
        if stderr.len() > 2 * ERROR_END {
            stderr.drain(ERROR_END..stderr.len() - ERROR_END);
            self.cut_stderr = true;
        }
        Ok(true)
    }
}
