//! Running a program on many inputs at once, with results that do not depend on which run ends first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::program::{Ending, Program, Run};
use crate::exit::Failure;
use crate::practice::{Case, Problem};

const MOST_THREADS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimitExceeded,
}

pub struct Trial {
    pub case: Case,
    pub expected: u128,
    pub verdict: Verdict,
    pub run: Run,
}

/// What the program said on one input.
pub struct Statement {
    pub case: Case,
    /// 0, which is never right, if it gave no number.
    pub answer: u128,
    pub is_wrong: bool,
}

/// An input and its answer by index, or `None` to skip that index.
type Cases<'a> = dyn Fn(usize) -> Option<(Case, u128)> + Sync + 'a;
type Wanted<'a> = dyn Fn(Verdict) -> bool + Sync + 'a;

pub struct Judge<'a> {
    pub problem: &'a dyn Problem,
    /// Every result that has counted so far.
    pub statements: Vec<Statement>,
    program: Program<'a>,
    threads: usize,
    interrupted: &'a AtomicBool,
    deadline: Option<Instant>,
    progress: ProgressBar,
}

impl<'a> Judge<'a> {
    pub fn new(
        problem: &'a dyn Problem,
        program: Program<'a>,
        threads: usize,
        interrupted: &'a AtomicBool,
        progress: ProgressBar,
    ) -> Self {
        Self {
            problem,
            statements: Vec::new(),
            program,
            threads: threads.min(MOST_THREADS),
            interrupted,
            deadline: None,
            progress,
        }
    }

    /// Starts a stage that is cut off after `time`.
    pub fn begin(&mut self, activity: &'static str, most_runs: usize, time: Duration) {
        self.deadline = Some(Instant::now() + time);
        self.progress.set_message(activity);
        self.progress.set_length(most_runs as u64);
        self.progress.set_position(0);
    }

    pub fn must_stop(&self) -> bool {
        self.interrupted.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The first of `count` cases that gets a wanted verdict. Results after it do not count.
    pub fn first(
        &mut self,
        count: usize,
        cases: &Cases<'_>,
        wanted: &Wanted<'_>,
    ) -> Result<Option<(usize, Trial)>, Failure> {
        let mut start = 0;
        while let Some((index, mut trial)) = self.race(start..count, cases, wanted)? {
            // Our other runs may have slowed this one, so it gets a turn alone.
            if trial.verdict == Verdict::TimeLimitExceeded && self.threads > 1 {
                let Some(alone) =
                    self.try_case(trial.case, trial.expected, &|| self.must_stop())?
                else {
                    break;
                };
                trial = alone;
            }
            self.statements.push(trial.statement());
            if wanted(trial.verdict) {
                return Ok(Some((index, trial)));
            }
            start = index + 1;
        }
        Ok(None)
    }

    /// As `first`, but takes each verdict on trust, and leaves the one found unrecorded.
    fn race(
        &mut self,
        indices: std::ops::Range<usize>,
        cases: &Cases<'_>,
        wanted: &Wanted<'_>,
    ) -> Result<Option<(usize, Trial)>, Failure> {
        let (next, end) = (AtomicUsize::new(indices.start), AtomicUsize::new(indices.end));
        let work = || {
            let mut statements = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let is_abandoned = || index >= end.load(Relaxed) || self.must_stop();
                if is_abandoned() {
                    return Ok((statements, None));
                }
                let Some((case, expected)) = cases(index) else { continue };
                match self
                    .try_case(case, expected, &is_abandoned)
                    .inspect_err(|_| end.store(0, Relaxed))?
                {
                    Some(trial) if wanted(trial.verdict) => {
                        end.fetch_min(index, Relaxed);
                        return Ok::<_, Failure>((statements, Some((index, trial))));
                    }
                    trial => statements.extend(trial.map(|trial| (index, trial.statement()))),
                }
            }
        };
        let results: Vec<_> = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let helpers: Vec<_> = (1..self.threads.min(indices.len()))
                .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            let joined = helpers.into_iter().map(|helper| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            std::iter::once(work()).chain(joined).collect::<Result<_, _>>()
        })?;

        let (statements, found): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut statements: Vec<_> = statements
            .into_iter()
            .flatten()
            .filter(|&(index, _)| index < end.load(Relaxed))
            .collect();
        statements.sort_by_key(|&(index, _)| index);
        self.statements.extend(statements.into_iter().map(|(_, statement)| statement));
        Ok(found.into_iter().flatten().min_by_key(|&(index, _)| index))
    }

    fn try_case(
        &self,
        case: Case,
        expected: u128,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>, Failure> {
        let run = self.program.run(&self.problem.text(&case), is_abandoned).map_err(|error| {
            let name = self.program.command[0].display();
            let hint = if self.program.command[0].to_string_lossy().contains(' ') {
                " (no shell is used: give each word apart)"
            } else {
                ""
            };
            Failure::new(format_args!("cannot run {name}: {error}{hint}"))
        })?;
        self.progress.inc(1);
        Ok(run.map(|run| {
            let verdict = match run.ending {
                Ending::TimedOut => Verdict::TimeLimitExceeded,
                Ending::Exited(status) if !status.success() => Verdict::RuntimeError,
                Ending::Exited(_) if run.stdout.trim_ascii() == expected.to_string().as_bytes() => {
                    Verdict::Accepted
                }
                Ending::Exited(_) | Ending::Flooded => Verdict::WrongAnswer,
            };
            Trial { case, expected, verdict, run }
        }))
    }
}

impl Trial {
    fn statement(&self) -> Statement {
        let number =
            str::from_utf8(self.run.stdout.trim_ascii()).ok().and_then(|text| text.parse().ok());
        let answer = number
            .filter(|_| matches!(self.verdict, Verdict::Accepted | Verdict::WrongAnswer))
            .unwrap_or(0);
        Statement { case: self.case.clone(), answer, is_wrong: answer != self.expected }
    }
}
