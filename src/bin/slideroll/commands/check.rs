use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::arguments::Check;
use crate::check::{self, Finding, Judge, Program, Report};
use crate::exit::{Failure, Status, unless_closed};
use crate::practice::{self, Suite};
use crate::{console, signals};

pub fn run(arguments: &Check, out: &mut impl Write) -> Result<Status, Failure> {
    let problem = &*super::problem(&arguments.practice)?;
    arguments.save.as_deref().map(practice::prepare_folder).transpose()?;
    let (seed, cases) =
        (arguments.practice.seed.unwrap_or_else(practice::fresh_seed), arguments.cases as usize);
    // The program is in a group of its own, which no signal to ours would reach.
    let interrupted = signals::catch(&[SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;

    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}").map_err(Failure::new)?;
    let progress =
        ProgressBar::new(cases as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    progress.set_message(format!("seed {seed}: testing"));
    let program = Program { command: &arguments.command, timeout: arguments.timeout };
    let mut judge =
        Judge::new(problem, program, super::threads(arguments.threads), &interrupted, progress);
    let finding = check::examine(&mut judge, &Suite::plan(problem, seed, cases, None), seed)?;
    drop(judge);

    let saved = match (&finding, &arguments.save) {
        (Finding::Broken(broken), Some(folder)) => {
            let name = format!("{}-{seed}", problem.name());
            Some(practice::save(
                folder,
                &name,
                &problem.text(&broken.trial.case),
                broken.trial.expected,
            ))
        }
        _ => None,
    };
    let status = match finding {
        Finding::Agrees => Status::Done,
        Finding::Broken(_) => Status::Counterexample,
        Finding::Interrupted => {
            console::say(format_args!("interrupted with no verdict (seed {seed})"));
            return Ok(Status::Stopped);
        }
    };
    let path = saved.as_ref().and_then(|saved| saved.as_deref().ok());
    let report = Report { problem, seed, cases, finding: &finding, saved: path };
    unless_closed(if arguments.json { report.write_json(out) } else { report.write_text(out) })?;
    // A counterexample that could not be saved has still been shown.
    saved.transpose()?;
    Ok(status)
}
