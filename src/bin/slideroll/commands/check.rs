use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::arguments::Check;
use crate::check::{self, Built, Judge, Plan, Program, Report, Variant, own_tests};
use crate::exit::{Failure, Status, unless_closed};
use crate::output::Output;
use crate::practice::Problem;
use crate::{console, files, random, signals};

pub fn run(arguments: &Check, out: &mut Output) -> Result<Status, Failure> {
    let rules = super::rules(&arguments.practice)?;
    let problem = &Problem::new(rules, super::shape(arguments.size, rules)?);
    let variant = Variant { rules, is_counted: arguments.count };
    arguments.save.as_deref().map(files::prepare_folder).transpose()?;
    let own = own_tests::read(&arguments.tests, variant)?;
    if own.is_empty() && !arguments.tests.is_empty() {
        console::say("warning: --tests found no input");
    }
    let seed = arguments.practice.seed.unwrap_or_else(random::fresh_seed);

    signals::stopping_by_itself(|| {
        let built = Built::from(&arguments.command)?;
        let program = Program { command: &built.command, timeout: arguments.timeout };
        let progress = progress_bar(own.len() as u64 + u64::from(arguments.cases), seed)?;
        let mut judge = Judge::new(
            variant,
            problem,
            program,
            crate::parallel::threads(arguments.threads),
            progress,
        );
        let plan = Plan::new(&own, &judge, seed, arguments.cases as usize);
        let found = check::examine(&mut judge, &plan)?;
        drop(judge);
        if signals::is_cancelled() && found.is_none() {
            return Err(Failure::Stopped(format!("interrupted with no verdict (seed {seed})")));
        }

        let saved = found.as_ref().zip(arguments.save.as_ref()).map(|(found, folder)| {
            let (name, test) = (format!("{}-{seed}", rules.name()), &found.trial.test);
            files::save_case(folder, &name, &test.input, &test.expected)
        });
        let report = Report {
            variant,
            seed,
            cases: plan.len(),
            timeout: arguments.timeout,
            counterexample: found.as_ref(),
            saved: saved.as_ref().and_then(|saved| saved.as_deref().ok()),
        };
        let written = if arguments.json { report.write_json(out) } else { report.write_text(out) };
        unless_closed(written.and_then(|()| out.flush()))?;
        // A counterexample that could not be saved has still been shown.
        saved.transpose()?;
        if signals::is_cancelled() {
            console::say("interrupted: a smaller input or more clues may have been missed");
        }
        Ok(if found.is_some() { Status::Counterexample } else { Status::Done })
    })
}

fn progress_bar(cases: u64, seed: u64) -> Result<ProgressBar, Failure> {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}").map_err(Failure::new)?;
    let bar = ProgressBar::new(cases).with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(bar.with_message(format!("seed {seed}: testing")))
}
