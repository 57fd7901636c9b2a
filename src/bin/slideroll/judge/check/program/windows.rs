//! A program in a job object of its own, with a thread to read each pipe.

use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

use super::capture::{Captured, READ_BYTES, Stream};

/// Keeps the console's Ctrl-C from the program, where it would look like a crash.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

type Chunk = (Stream, Vec<u8>);

pub fn spawn(command: Command) -> io::Result<(Group, Pipes)> {
    let flags = CreationFlags(CREATE_NEW_PROCESS_GROUP);
    // With `KillOnDrop`, the system ends the job if we end first, however that happens.
    let mut job =
        CommandWrap::from(command).wrap(flags).wrap(JobObject).wrap(KillOnDrop).spawn()?;
    let (sender, receiver) = mpsc::sync_channel(1);
    if let Some(pipe) = job.stdout().take() {
        forward(Stream::Output, pipe, sender.clone())?;
    }
    if let Some(pipe) = job.stderr().take() {
        forward(Stream::Error, pipe, sender)?;
    }
    Ok((Group(job), Pipes(Some(receiver))))
}

fn forward(
    stream: Stream,
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let work = move || {
        let mut buffer = vec![0; READ_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send((stream, buffer[..count].to_vec())).is_ok()
        {}
    };
    thread::Builder::new().spawn(work).map(drop).map_err(|_| io::ErrorKind::WouldBlock.into())
}

/// A process and those that it starts, which end when this is dropped.
pub struct Group(Box<dyn ChildWrapper>);

impl Group {
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// The first process, under both wrappers. They would wait for all the others too.
    fn leader(&mut self) -> &mut dyn ChildWrapper {
        self.0.inner_mut().inner_mut()
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.leader().try_wait()?.is_some())
    }

    pub fn end(&mut self) -> io::Result<ExitStatus> {
        self.0.start_kill()?;
        self.leader().wait()
    }
}

/// `None` once both are closed.
pub struct Pipes(Option<Receiver<Chunk>>);

impl Pipes {
    /// The threads may still be handing over the last bytes. They end as the pipes close, so the
    /// wait is this long only if something outside the job holds one.
    pub const WAIT_AFTER_END: Duration = Duration::from_secs(2);

    pub fn are_open(&self) -> bool {
        self.0.is_some()
    }

    /// Waits up to `wait` for either pipe, and says whether one was ready.
    pub fn read_some(&mut self, wait: Duration, captured: &mut Captured) -> io::Result<bool> {
        match self.0.as_ref().map(|receiver| receiver.recv_timeout(wait)) {
            Some(Ok((stream, bytes))) => {
                captured.add(stream, &bytes);
                return Ok(true);
            }
            Some(Err(RecvTimeoutError::Timeout)) => {}
            Some(Err(RecvTimeoutError::Disconnected)) | None => self.0 = None,
        }
        Ok(false)
    }
}
