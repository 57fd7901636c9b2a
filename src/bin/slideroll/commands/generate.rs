use std::io::Write;

use crate::arguments::Generate;
use crate::exit::{Failure, Status};
use crate::output::Output;
use crate::practice::{Problem, Suite};
use crate::{files, parallel, signals};

pub fn run(arguments: &Generate, out: &mut Output) -> Result<Status, Failure> {
    let rules = super::rules(&arguments.practice)?;
    let shape = super::shape(arguments.size, rules)?;
    arguments.save.as_deref().map(files::prepare_folder).transpose()?;
    let seed = super::seed_or_new(arguments.practice.seed);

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
