//! A program in a process group of its own, with pipes that one thread polls.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::capture::{Captured, READ_BYTES, Stream};
use crate::shared::signals::groups;

pub fn spawn(mut command: Command) -> io::Result<(Group, Pipes)> {
    let mut leader = groups::spawn(&mut command)?;
    let stdout = leader.stdout.take().map(|pipe| (Stream::Output, OwnedFd::from(pipe).into()));
    let stderr = leader.stderr.take().map(|pipe| (Stream::Error, OwnedFd::from(pipe).into()));
    Ok((Group { leader, status: None }, Pipes(stdout.into_iter().chain(stderr).collect())))
}

/// A process and those that it starts, which end when this is dropped.
pub struct Group {
    leader: Child,
    status: Option<ExitStatus>,
}

impl Group {
    pub fn id(&self) -> u32 {
        self.leader.id()
    }

    /// Leaves the leader unreaped, so that the group's number cannot pass to a stranger.
    pub fn has_exited(&mut self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.leader)), options)?;
        // macOS also reports a child that is only stopped, as by Ctrl-Z.
        Ok(status.is_some_and(|status| status.exited() || status.killed() || status.dumped()))
    }

    pub fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        groups::kill(&self.leader);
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

/// Those that are still open.
pub struct Pipes(Vec<(Stream, File)>);

impl Pipes {
    /// All that the program wrote is in the pipes by the time it ends.
    pub const WAIT_AFTER_END: Duration = Duration::ZERO;

    pub fn are_open(&self) -> bool {
        !self.0.is_empty()
    }

    /// Waits up to `wait` for either pipe, and says whether one was ready.
    pub fn read_some(&mut self, wait: Duration, captured: &mut Captured) -> io::Result<bool> {
        let mut polled: Vec<_> =
            self.0.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut polled, Timespec::try_from(wait).ok().as_ref()) {
            Ok(0) => return Ok(false),
            Err(rustix::io::Errno::INTR) => return Ok(true),
            result => result?,
        };
        let ready: Vec<_> =
            (0..polled.len()).rev().filter(|&index| !polled[index].revents().is_empty()).collect();
        let mut buffer = [0; READ_BYTES];
        for index in ready {
            let (stream, pipe) = &mut self.0[index];
            match pipe.read(&mut buffer)? {
                0 => drop(self.0.remove(index)),
                count => captured.add(*stream, &buffer[..count]),
            }
        }
        Ok(true)
    }
}
