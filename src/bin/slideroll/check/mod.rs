//! Testing someone's program: find an input that it fails, shrink that, and name the mistake.

mod diagnose;
mod judge;
mod program;
mod report;
mod shrink;

pub use judge::Judge;
pub use program::Program;
pub use report::Report;

use self::diagnose::Suspects;
use self::judge::{Trial, Verdict};
use crate::exit::Failure;
use crate::practice::{Suite, random_stream};

pub enum Finding {
    Agrees,
    Broken(Box<Broken>),
    Interrupted,
}

pub struct Broken {
    /// The first case that failed, from 1.
    pub number: usize,
    pub trial: Trial,
    /// Whether shrinking ran out of steps to try, rather than out of time.
    pub is_minimal: bool,
    pub mistake: Option<String>,
}

pub fn examine(judge: &mut Judge<'_>, suite: &Suite<'_>, seed: u64) -> Result<Finding, Failure> {
    let failed = judge.first(suite.len(), &|index| Some(suite.case(index)), &|verdict| {
        verdict != Verdict::Accepted
    })?;
    let Some((index, trial)) = failed else {
        return Ok(if judge.must_stop() { Finding::Interrupted } else { Finding::Agrees });
    };

    let rng = &mut random_stream(seed, u64::MAX);
    let suspects = Suspects::question(judge, &trial, rng)?;
    let lead =
        suspects.first().and_then(|mistake| shrink::smallest_for(judge, mistake, &trial.case, rng));
    let (trial, is_minimal) = shrink::shrink(judge, trial, lead)?;
    let mistake = suspects.conclusion(judge);
    Ok(Finding::Broken(Box::new(Broken { number: index + 1, trial, is_minimal, mistake })))
}
