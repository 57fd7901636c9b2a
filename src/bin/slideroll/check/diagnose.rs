//! Naming a mistake, only when the evidence leaves one.
//!
//! Every known mistake starts as a suspect, and is cleared by one answer that it would not give.
//! The program is then asked about inputs on which the suspects disagree, inputs that they get
//! wrong, and inputs chosen without regard to them, which would show a second fault.

use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::judge::{Judge, Statement, Trial, Verdict};
use crate::exit::Failure;
use crate::practice::{Case, Mistake, Random};

/// Wrong answers that a mistake must foretell exactly.
const TELLING_ANSWERS: usize = 12;
const BLIND_QUESTIONS: usize = 16;
const MOST_SPLITS: usize = 16;
const MOST_TIME: Duration = Duration::from_secs(30);
/// Inputs looked at for one that is worth a run.
const TRIES: usize = 2000;

pub struct Suspects<'a> {
    left: Vec<&'a Mistake>,
    /// Statements already held against them.
    heard: usize,
    /// Wrong answers that all of them foretold.
    telling: usize,
}

impl<'a> Suspects<'a> {
    pub fn question(
        judge: &mut Judge<'a>,
        failed: &Trial,
        rng: &mut Random,
    ) -> Result<Self, Failure> {
        judge.begin(
            "naming the mistake",
            TELLING_ANSWERS + BLIND_QUESTIONS + MOST_SPLITS,
            MOST_TIME,
        );
        let problem = judge.problem;
        let possible =
            problem.mistakes().iter().filter(|_| failed.verdict != Verdict::TimeLimitExceeded);
        let mut suspects = Self { left: possible.collect(), heard: 0, telling: 0 };
        suspects.hear(judge);

        for style in 0..BLIND_QUESTIONS {
            if !suspects.left.is_empty() {
                let case = problem.demanding(problem.shape(3 + style % 4, rng), style, rng);
                suspects.ask(judge, case)?;
            }
        }
        for _ in 0..MOST_SPLITS {
            let rivals: Vec<_> =
                suspects.left.iter().unique_by(|mistake| (mistake.rule, &mistake.detail)).collect();
            let splits =
                |case: &Case| !rivals.iter().filter_map(|mistake| mistake.answer(case)).all_equal();
            let Some(case) = (rivals.len() > 1).then(|| find(judge, rng, splits)).flatten() else {
                break;
            };
            suspects.ask(judge, case)?;
        }
        for _ in 0..TELLING_ANSWERS {
            let Some(mistake) = suspects.first() else { break };
            let Some(case) = find(judge, rng, |case| mistake.is_wrong_on(problem, case)) else {
                break;
            };
            suspects.ask(judge, case)?;
        }
        if judge.must_stop() {
            suspects.left.clear();
        }
        Ok(suspects)
    }

    pub fn first(&self) -> Option<&'a Mistake> {
        self.left.first().copied()
    }

    /// Completes "answers match a solver in which", if every answer so far points to one mistake.
    pub fn conclusion(mut self, judge: &Judge<'_>) -> Option<String> {
        self.hear(judge);
        let rule = self.left.iter().map(|mistake| mistake.rule).all_equal_value().ok()?;
        let detail = self.left.iter().map(|mistake| &mistake.detail).all_equal_value().ok();
        (self.telling >= TELLING_ANSWERS).then(|| match detail {
            Some(detail) if !detail.is_empty() => format!("{rule} ({detail})"),
            _ => rule.to_owned(),
        })
    }

    fn ask(&mut self, judge: &mut Judge<'_>, case: Case) -> Result<(), Failure> {
        let question = judge.problem.answer(&case).map(|answer| (case, answer));
        judge.first(1, &|_| question.clone(), &|_| false)?;
        self.hear(judge);
        Ok(())
    }

    fn hear(&mut self, judge: &Judge<'_>) {
        // The latest come first: they are the wrong ones, which clear the most suspects.
        for Statement { case, answer, is_wrong } in judge.statements[self.heard..].iter().rev() {
            self.left.retain(|mistake| {
                let foretold = mistake.answer(case);
                // A wrong answer that is too costly to explain is not explained.
                foretold.map_or(!is_wrong, |foretold| foretold == *answer)
            });
            self.telling += usize::from(*is_wrong);
        }
        self.heard = judge.statements.len();
    }
}

/// A small input that passes a test and has not been asked about. A fresh one is better evidence,
/// but some mistakes show so rarely that only a changed copy of a failing input will do.
fn find(
    judge: &Judge<'_>,
    rng: &mut Random,
    is_worth_a_run: impl Fn(&Case) -> bool,
) -> Option<Case> {
    let problem = judge.problem;
    let is_small_failure =
        |statement: &&Statement| statement.is_wrong && statement.case.shape.area() <= 64;
    let failures: Vec<_> = judge.statements.iter().filter(is_small_failure).collect();
    let cases =
        (0..TRIES).take_while(|_| !judge.must_stop()).map(|tried| match failures.choose(rng) {
            Some(failure) if tried >= TRIES / 4 => {
                let mut case = failure.case.clone();
                let [from, to] = [(); 2].map(|()| rng.random_range(0..case.numbers.len()));
                match case.numbers[from] {
                    number if number != 0 && rng.random() => case.numbers[to] = number,
                    _ => case.numbers.swap(from, to),
                }
                case
            }
            _ => problem
                .casual(problem.shape(rng.random_range(*problem.sides().start()..=5), rng), rng),
        });
    cases
        .filter(|case| judge.statements.iter().all(|statement| statement.case != *case))
        .find(is_worth_a_run)
}
