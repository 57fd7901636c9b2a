//! The threads of a build.

use std::ops::Range;
use std::sync::Mutex;

use super::steps::Steps;
use crate::support::lock::lock;
use crate::support::workers::on_threads;
use crate::tiles::limits::{Clock, Limits, Stop};

/// The words of a bitmap in one job: a millisecond or so. Each job ends its last page, so this is the
/// same for any number of threads.
pub(super) const JOB_WORDS: usize = 1 << 11;

/// The words of each job in a bitmap.
pub(super) fn jobs(bitmap: &[u64]) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    (0..bitmap.len()).step_by(JOB_WORDS).map(|first| first..bitmap.len().min(first + JOB_WORDS))
}

#[derive(Clone, Copy)]
pub(super) struct Workers<'a> {
    pub(super) threads: usize,
    pub(super) limits: &'a Limits,
    pub(super) clock: Clock,
}

impl Workers<'_> {
    /// Does each job on one of the threads, and returns what each of those made of its own state.
    pub(super) fn run<J, S: Send>(
        self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &mut Steps, J) + Sync,
    ) -> Result<Vec<S>, Stop> {
        let (threads, jobs) = (self.threads.min(jobs.len()), Mutex::new(jobs));
        let stop = || self.limits.stop(self.clock, 0);
        let next_job = || if stop().is_some() { None } else { lock(&jobs).next() };
        let worker = || {
            let (mut state, mut steps) = (new_state(), Steps::new());
            std::iter::from_fn(next_job).for_each(|job| work(&mut state, &mut steps, job));
            state
        };
        let states = on_threads(threads, worker);
        stop().map_or(Ok(states), Err)
    }
}
