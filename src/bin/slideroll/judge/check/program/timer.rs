//! When a run has taken too long.
//!
//! Past the limit on the clock, a run goes on while it waits for a processor or a disk and has had less
//! than the limit of processor time. So a busy machine causes no time-out, and a sleeping program still gets one.

use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// A longer gap between two polls means that we were suspended, and the program with us.
const LONGEST_POLL: Duration = Duration::from_millis(250);
/// The time between two looks at the system's processes.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
/// A run ends at this many times the limit in any case: the time of its finished children is not
/// counted, so one that starts them without end looks starved.
const MOST_LIMITS: u32 = 30;

pub struct Timer {
    limit: Duration,
    elapsed: Duration,
    last_poll: Instant,
    next_sample: Duration,
    last_usage: Option<Usage>,
}

/// Of a process and its descendants.
#[derive(Clone, Copy, Default)]
struct Usage {
    processor_time: Duration,
    is_awake: bool,
}

impl Timer {
    pub fn start(limit: Duration) -> Self {
        let (elapsed, last_poll) = (Duration::ZERO, Instant::now());
        Self { limit, elapsed, last_poll, next_sample: limit, last_usage: None }
    }

    /// The processor time of the process with this id, once its time is up.
    pub fn timed_out(&mut self, id: u32) -> Option<Duration> {
        let before = std::mem::replace(&mut self.last_poll, Instant::now());
        self.elapsed += (self.last_poll - before).min(LONGEST_POLL);
        if self.elapsed < self.next_sample {
            return None;
        }
        self.next_sample = self.elapsed + SAMPLE_INTERVAL;
        let usage = Usage::of(Pid::from_u32(id));
        self.is_over(usage).then_some(usage.processor_time)
    }

    fn is_over(&mut self, usage: Usage) -> bool {
        let is_asleep = self.last_usage.replace(usage).is_some_and(|last| {
            !last.is_awake && !usage.is_awake && usage.processor_time <= last.processor_time
        });
        is_asleep
            || usage.processor_time >= self.limit
            || self.elapsed >= self.limit.saturating_mul(MOST_LIMITS)
    }
}

impl Usage {
    fn of(root: Pid) -> Self {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let processes = system.processes();
        let mut usage = Self::default();
        for (&id, process) in processes {
            // Windows keeps the number of a parent that has ended, and gives it to later processes.
            let parent = |id: &Pid| {
                let child = processes.get(id)?;
                let parent = processes.get(&child.parent()?)?;
                (parent.start_time() <= child.start_time()).then(|| parent.pid())
            };
            // Start times are whole seconds, so that can still close a loop.
            let ancestors = std::iter::successors(Some(id), parent);
            if !ancestors.take(processes.len()).any(|ancestor| ancestor == root) {
                continue;
            }
            // Linux lists threads too, but their time is also their process's.
            if process.thread_kind().is_none() {
                usage.processor_time += Duration::from_millis(process.accumulated_cpu_time());
            }
            usage.is_awake |= match process.status() {
                // Elsewhere `Run` is also given to a process that sleeps.
                ProcessStatus::Run | ProcessStatus::UninterruptibleDiskSleep => {
                    cfg!(target_os = "linux")
                }
                // The program ended while the processes were listed, which is slow on a busy machine.
                ProcessStatus::Zombie => id == root,
                _ => false,
            };
        }
        usage
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first of these samples that ends a run with a limit of one second.
    fn first_to_end(elapsed: u64, samples: &[(u64, bool)]) -> Option<usize> {
        let elapsed = Duration::from_secs(elapsed);
        let mut timer = Timer { elapsed, ..Timer::start(Duration::from_secs(1)) };
        samples.iter().position(|&(milliseconds, is_awake)| {
            timer.is_over(Usage { processor_time: Duration::from_millis(milliseconds), is_awake })
        })
    }

    #[test]
    fn only_a_run_that_is_kept_waiting_goes_on() {
        assert_eq!(first_to_end(2, &[(1000, true)]), Some(0));
        assert_eq!(first_to_end(2, &[(10, false), (10, false)]), Some(1));
        assert_eq!(first_to_end(2, &[(10, true), (10, true), (10, false), (20, false)]), None);
        assert_eq!(first_to_end(2, &[(500, true), (990, true), (1010, true)]), Some(2));
        assert_eq!(first_to_end(MOST_LIMITS.into(), &[(10, true)]), Some(0));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_program_that_has_just_ended_is_not_asleep() {
        use rustix::process::{WaitId, WaitIdOptions, waitid};

        let mut child = std::process::Command::new("true").spawn().unwrap();
        let id = WaitId::Pid(rustix::process::Pid::from_child(&child));
        waitid(id, WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        assert!(Usage::of(Pid::from_u32(child.id())).is_awake);
        child.wait().unwrap();
    }
}
