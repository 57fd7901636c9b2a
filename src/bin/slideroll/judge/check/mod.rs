//! `slideroll check`: find an input that a program fails, shrink that, and say what else it does.

mod build;
mod candidates;
mod clues;
mod examine;
mod explain;
mod judge;
mod own_tests;
mod program;
mod report;
mod search;
mod shown;
mod shrink;
mod startup;
mod stream;
mod trial;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use self::build::Built;
use self::judge::Judge;
use self::program::Program;
use self::report::Report;
use self::search::Plan;
use self::trial::Variant;
use crate::judge::flags::{self, CASES, Practice};
use crate::judge::practice::Problem;
use crate::shared::exit::{Failure, Status, unless_closed};
use crate::shared::output::Output;
use crate::shared::{console, files, notation, parallel, random, signals};

#[derive(Args)]
#[command(after_help = "\
Examples:
  slideroll check tiles -- solution.cpp
  slideroll check 12094 --size 8 --timeout 20 -- pypy3 solution.py
  slideroll check dice --tests test --save test -- Main.java")]
pub struct Flags {
    #[command(flatten)]
    pub practice: Practice,
    /// The number of inputs to try
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(CASES))]
    pub cases: u32,
    /// The largest input, for slow programs: a side, or ROWSxCOLUMNS for dice [default: 20]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size)]
    pub size: Option<(usize, usize)>,
    /// Your program reads the number of cases first, and its answers read "#1 16"
    #[arg(long)]
    pub count: bool,
    /// First try the inputs in these files or folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub tests: Vec<PathBuf>,
    /// The time allowed for one run
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_timeout, default_value = "5")]
    pub timeout: Duration,
    /// The most runs at once [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// Write a counterexample to DIR as NAME.in and NAME.out
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Your source file (.c, .cpp, .java, .js, .py or .rs), or a command and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let rules = flags::rules(&arguments.practice)?;
    let problem = &Problem::new(rules, flags::shape(arguments.size, rules)?);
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
        let cases = own.len() as u64 + u64::from(arguments.cases);
        let progress = console::progress_bar(cases, "{msg} {bar:30} {pos}/{len}")
            .with_message(format!("seed {seed}: testing"));
        let mut judge =
            Judge::new(variant, problem, program, parallel::threads(arguments.threads), progress);
        let plan = Plan::new(&own, &judge, seed, arguments.cases as usize);
        let found = examine::examine(&mut judge, &plan)?;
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
