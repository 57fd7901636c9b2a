//! `slideroll generate`: inputs that tell right solutions from wrong ones.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};

use crate::judge::flags::{self, CASES, Practice};
use crate::judge::practice::{Problem, Suite};
use crate::shared::exit::{Failure, Status};
use crate::shared::output::Output;
use crate::shared::{files, notation, parallel, random, signals};

#[derive(Args)]
#[command(after_help = "\
Examples:
  slideroll generate tiles --size 4 > board.txt
  slideroll generate dice --seed 7 --cases 50 --save test")]
pub struct Flags {
    #[command(flatten)]
    pub practice: Practice,
    /// The number of inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(CASES))]
    pub cases: u32,
    /// One size for all: a side, or ROWSxCOLUMNS for dice [default: from small to large]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size)]
    pub size: Option<(usize, usize)>,
    /// Write each case to DIR as NAME.in and NAME.out, instead of printing it
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let rules = flags::rules(&arguments.practice)?;
    let shape = flags::shape(arguments.size, rules)?;
    arguments.save.as_deref().map(files::prepare_folder).transpose()?;
    let seed = random::seed_or_new(arguments.practice.seed);

    let (count, problem) = (u64::from(arguments.cases), Problem::new(rules, None));
    out.expect(count, "case");
    let suite = Suite::plan(&problem, seed, count as usize, shape);
    let (make, mut written) = (|index| suite.case(index as usize), 0);
    parallel::in_order(count, parallel::threads(None), signals::cancel_flag(), make, |made| {
        let Some((index, solved)) = made else { return Ok(out.flush()?) };
        // After an interruption, the cases that happen to be finished may have gaps between them.
        if index != written {
            return Err(Failure::Interrupted);
        }
        written += 1;
        let input = rules.text(&solved.case);
        match &arguments.save {
            Some(folder) => {
                let digits = count.to_string().len();
                let name = format!("{}-{seed}-{written:0digits$}", rules.name());
                files::save_case(folder, &name, &input, &solved.answer.to_string())?;
            }
            None => write!(out, "{}{input}", if index == 0 { "" } else { "\n" })?,
        }
        Ok(out.end_answer()?)
    })?;
    if written < count { Err(Failure::Interrupted) } else { Ok(Status::Done) }
}
