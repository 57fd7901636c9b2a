use std::io::Write;

use rayon::prelude::*;

use crate::arguments::{Generate, Puzzle};
use crate::exit::{Failure, Status};
use crate::practice::{self, Problem, Shape, Suite};

/// Cases made at once, and then written in order.
const BATCH: usize = 64;

pub fn run(arguments: &Generate, out: &mut impl Write) -> Result<Status, Failure> {
    let problem = &*super::problem(&arguments.practice)?;
    let shape = arguments
        .size
        .map(|size| checked_shape(size, arguments.practice.puzzle, problem))
        .transpose()?;
    arguments.save.as_deref().map(practice::prepare_folder).transpose()?;
    let seed = super::seed_or_new(arguments.practice.seed);

    let count = arguments.cases as usize;
    let (suite, digits) = (Suite::plan(problem, seed, count, shape), count.to_string().len());
    for first in (0..count).step_by(BATCH) {
        let batch: Vec<_> = (first..count.min(first + BATCH))
            .into_par_iter()
            .map(|index| suite.case(index))
            .collect();
        for ((case, answer), number) in batch.into_iter().zip(first + 1..) {
            let input = problem.text(&case);
            match &arguments.save {
                Some(folder) => {
                    let name = format!("{}-{seed}-{number:0digits$}", problem.name());
                    practice::save(folder, &name, &input, answer)?;
                }
                None => write!(out, "{}{input}", if number == 1 { "" } else { "\n" })?,
            }
        }
    }
    Ok(Status::Done)
}

fn checked_shape(
    (rows, columns): (usize, usize),
    puzzle: Puzzle,
    problem: &dyn Problem,
) -> Result<Shape, Failure> {
    let sides = problem.sides();
    if !(sides.contains(&rows) && sides.contains(&columns)) {
        return Err(Failure::new(format_args!(
            "--size: the sides are {} to {}",
            sides.start(),
            sides.end()
        )));
    }
    if matches!(puzzle, Puzzle::Tiles) && rows != columns {
        return Err(Failure::new("--size: a board of tiles is square"));
    }
    Ok(Shape { rows, columns })
}
