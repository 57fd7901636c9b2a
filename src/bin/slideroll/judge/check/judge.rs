//! Running a program on many inputs at once, with results that do not depend on which run ends first.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use slideroll::support::lock::lock;
use slideroll::support::workers::on_threads;

use super::program::Program;
use super::startup;
use super::trial::{Observation, Test, Trial, Variant, Verdict};
use crate::judge::practice::{Case, Problem};
use crate::shared::exit::Failure;
use crate::shared::{console, signals};

const MOST_THREADS: usize = 64;
/// A thread that has ended counts against the system's limit for a moment longer.
const WAIT_AFTER_REFUSAL: Duration = Duration::from_millis(20);
/// A user who allows slow runs gets longer stages, between these bounds.
const TIMEOUTS_PER_STAGE: u32 = 4;
const STAGE: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(3600)];

/// A test by index, or `None` to skip that index.
type Tests<'a> = dyn Fn(usize) -> Option<Test> + Sync + 'a;
type Wanted<'a> = dyn Fn(Verdict) -> bool + Sync + 'a;
type Found = Option<(usize, Trial)>;

pub struct Judge<'a> {
    pub variant: Variant,
    pub problem: &'a Problem,
    /// Every result that has counted so far.
    pub observations: Vec<Observation>,
    pub program: Program<'a>,
    /// Whether only the last number of an output counts, so that a misprint hides no other fault.
    pub is_lenient: bool,
    threads: usize,
    /// What the present stage does, and when it is cut off.
    stage: Option<(&'static str, Instant)>,
    has_warned_of_time: bool,
    progress: ProgressBar,
}

impl<'a> Judge<'a> {
    pub fn new(
        variant: Variant,
        problem: &'a Problem,
        program: Program<'a>,
        threads: usize,
        progress: ProgressBar,
    ) -> Self {
        Self {
            variant,
            problem,
            observations: Vec::new(),
            program,
            is_lenient: false,
            threads: threads.min(MOST_THREADS),
            stage: None,
            has_warned_of_time: false,
            progress,
        }
    }

    /// Starts a stage, which is cut off in time.
    pub fn begin(&mut self, activity: &'static str, most_runs: usize) {
        self.end_stage();
        let time =
            self.program.timeout.saturating_mul(TIMEOUTS_PER_STAGE).clamp(STAGE[0], STAGE[1]);
        self.stage = Some((activity, Instant::now() + time));
        self.progress.set_message(activity);
        self.progress.set_length(most_runs as u64);
        self.progress.set_position(0);
    }

    /// Warns, once, if a stage was cut off.
    pub fn end_stage(&mut self) {
        if let Some((activity, deadline)) = self.stage.take()
            && Instant::now() >= deadline
            && !std::mem::replace(&mut self.has_warned_of_time, true)
        {
            let warning = format!(
                "warning: time ran out while {activity}, so the report may vary and miss clues; --size N can help"
            );
            self.progress.suspend(|| console::say(warning));
        }
    }

    pub fn must_stop(&self) -> bool {
        signals::is_cancelled()
            || self.stage.is_some_and(|(_, deadline)| Instant::now() >= deadline)
    }

    /// Makes the test of one case, unless its answer takes too long to prove.
    pub fn tester(&self) -> impl Fn(Case) -> Option<Test> + Sync + use<'a> {
        let (variant, problem) = (self.variant, self.problem);
        move |case| Some(variant.test(vec![problem.solved(case)?]))
    }

    /// Runs the program on each of `count` cases, as far as time allows, and returns what it did.
    pub fn observe(
        &mut self,
        count: usize,
        cases: impl Fn(usize) -> Case + Sync,
    ) -> Result<&[Observation], Failure> {
        let (before, test) = (self.observations.len(), self.tester());
        self.first(0..count, &|index| test(cases(index)), &|_| false)?;
        Ok(&self.observations[before..])
    }

    /// The first of these tests that gets a wanted verdict. Results after it do not count.
    ///
    /// Runs can spoil each other: they may share a file, or use up the processors or the memory. So a
    /// failure counts only from a run with no other beside it.
    pub fn first(
        &mut self,
        indices: Range<usize>,
        tests: &Tests<'_>,
        wanted: &Wanted<'_>,
    ) -> Result<Found, Failure> {
        let (observed, position) = (self.observations.len(), self.progress.position());
        let ends_batch = |verdict| verdict != Verdict::Accepted || wanted(verdict);
        let (mut next, mut follows_failure) = (indices.start, false);
        while next < indices.end {
            // Failures come in streaks, and one that is run alone needs no second run.
            let batch = next..if follows_failure { next + 1 } else { indices.end };
            let is_alone = self.threads == 1 || batch.len() == 1;
            let Some((index, mut trial)) =
                self.run_in_parallel(batch.clone(), tests, &ends_batch)?
            else {
                (next, follows_failure) = (batch.end, false);
                continue;
            };
            if !is_alone {
                let test = |_| Some(trial.test.clone());
                let Some((_, alone)) = self.run_in_parallel(0..1, &test, &|_| true)? else { break };
                if alone.verdict != trial.verdict {
                    // The passes beside it are in doubt too.
                    self.observations.truncate(observed);
                    self.progress.set_position(position);
                    self.run_one_at_a_time();
                    return self.first(indices, tests, wanted);
                }
                trial = alone;
            }
            self.observations.extend(trial.observation(self.variant));
            if wanted(trial.verdict) {
                return Ok(Some((index, trial)));
            }
            (next, follows_failure) = (index + 1, true);
        }
        Ok(None)
    }

    fn run_one_at_a_time(&mut self) {
        self.threads = 1;
        let warning = "warning: a run failed beside others, but not in that way alone; going on one run at a time";
        self.progress.suspend(|| console::say(warning));
    }

    /// As `first`, but takes each verdict on trust, and leaves the one found unrecorded. If the
    /// system refuses a process, our threads make way for it.
    fn run_in_parallel(
        &mut self,
        indices: Range<usize>,
        tests: &Tests<'_>,
        wanted: &Wanted<'_>,
    ) -> Result<Found, Failure> {
        loop {
            let error = match self.race(indices.clone(), tests, wanted) {
                Ok(found) => return Ok(found),
                Err(error) => error,
            };
            let is_refusal =
                matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory);
            if !is_refusal || self.threads == 1 && !signals::release_watcher() {
                return Err(startup::cannot_run(&self.program.command[0], &error));
            }
            self.threads = self.threads.div_ceil(2);
            std::thread::sleep(WAIT_AFTER_REFUSAL);
        }
    }

    fn race(
        &mut self,
        indices: Range<usize>,
        tests: &Tests<'_>,
        wanted: &Wanted<'_>,
    ) -> io::Result<Found> {
        let (next, end) = (AtomicUsize::new(indices.start), AtomicUsize::new(indices.end));
        let observations = Mutex::new(BTreeMap::new());
        let work = || loop {
            let index = next.fetch_add(1, Relaxed);
            let is_abandoned = || index >= end.load(Relaxed) || self.must_stop();
            if is_abandoned() {
                return Ok(None);
            }
            let Some(test) = tests(index) else { continue };
            let run = self.program.run(&test.input, &is_abandoned);
            let Some(run) = run.inspect_err(|_| end.store(0, Relaxed))? else { continue };
            self.progress.inc(1);
            let trial = Trial::judged(test, run, self.is_lenient);
            if wanted(trial.verdict) {
                end.fetch_min(index, Relaxed);
                return Ok(Some((index, trial)));
            }
            lock(&observations).extend(trial.observation(self.variant).map(|seen| (index, seen)));
        };
        let found = on_threads(self.threads.min(indices.len()), work);
        let found: Vec<Found> = found.into_iter().collect::<io::Result<_>>()?;

        let counting = ..end.load(Relaxed);
        self.observations.extend(lock(&observations).range(counting).map(|(_, seen)| seen.clone()));
        Ok(found.into_iter().flatten().min_by_key(|&(index, _)| index))
    }
}
