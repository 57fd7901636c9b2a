//! Whether the program answers alike for a board and its mirror images, as a right one must.

use itertools::Itertools;
use slideroll::tiles::Symmetry;

use crate::check::judge::Judge;
use crate::check::search::is_small;
use crate::check::trial::{Observation, Trial};
use crate::exit::Failure;
use crate::plural::counted;
use crate::practice::{Case, Shape};

/// The failing boards whose images are tried.
const MOST_BOARDS: usize = 8;
/// Fewer than this may well be answered alike by chance.
const FEWEST_BOARDS: usize = 4;

/// Each with its name, and the moves that it exchanges.
const REFLECTIONS: [(Symmetry, &str, &str); 3] = [
    (Symmetry::FlipLeftRight, "left-right mirror image", "left and right"),
    (Symmetry::FlipUpDown, "top-bottom mirror image", "up and down"),
    (Symmetry::Transpose, "transpose", "rows and columns"),
];

fn reflected(case: &Case, reflection: Symmetry) -> Case {
    let Shape { rows, columns } = case.shape;
    case.map(|cell, _| case[reflection.map_cell(cell, rows, columns).expect("a board is square")])
}

pub fn compare_forms(
    judge: &mut Judge<'_>,
    trial: &Trial,
    sampled: usize,
) -> Result<Option<String>, Failure> {
    let others = judge.observations[..sampled].iter().filter(|seen| seen.wrong_answer().is_some());
    let others = others.sorted_by_key(|seen| seen.case.shape.area()).cloned();
    let boards = trial.observation(judge.variant).into_iter().chain(others);
    // A board that is its own image says nothing.
    let is_asymmetric = |seen: &Observation| {
        REFLECTIONS.iter().all(|&(reflection, ..)| reflected(&seen.case, reflection) != seen.case)
    };
    let boards = boards.filter(is_asymmetric).unique_by(|seen| seen.case.clone());
    let boards = boards.take(MOST_BOARDS).collect_vec();

    // For each reflection, the boards whose image got another answer.
    let mut differing = Vec::new();
    for (reflection, ..) in REFLECTIONS {
        let images =
            judge.observe(boards.len(), |index| reflected(&boards[index].case, reflection))?;
        if images.len() < boards.len() {
            return Ok(None);
        }
        let pairs = boards.iter().zip(images.iter().cloned());
        differing.push(pairs.filter(|(board, image)| board.answer != image.answer).collect_vec());
    }

    let (count, boards) = (boards.len(), counted(boards.len(), "failing board"));
    // A fault in one direction changes the transpose's answer too, so a mirror image says more.
    let mirror = if differing[1].len() > differing[0].len() { 1 } else { 0 };
    let chosen = if differing[mirror].is_empty() { 2 } else { mirror };
    let Some((board, image)) = differing[chosen].first() else {
        return Ok((count >= FEWEST_BOARDS).then(|| {
            format!(
                "On {boards}, it gave the same answer for both mirror images and the transpose."
            )
        }));
    };
    let (_, name, exchanges) = REFLECTIONS[chosen];
    let [left_right, top_bottom, transposed] = [0, 1, 2].map(|index| differing[index].len());
    let (which, its_image) = if is_small(board.case.shape) {
        (inline(&board.case), format!("{name} {}", inline(&image.case)))
    } else if trial.test.cases[0].case == board.case {
        ("the board above".into(), name.into())
    } else {
        (format!("a {0}x{0} board", board.case.shape.rows), name.into())
    };
    let pair = format!("{} for {which}, but {} for its {its_image}", shown(board), shown(image));
    Ok(Some(format!(
        "It gives {pair}: compare how it treats {exchanges}. Of {boards}, a left-right mirror changed its answer on {left_right}, \
         a top-bottom mirror on {top_bottom}, and transposing on {transposed}."
    )))
}

fn shown(seen: &Observation) -> String {
    seen.answer.map_or("no answer".into(), |answer| answer.to_string())
}

/// `[2 0 / 4 8]`.
fn inline(case: &Case) -> String {
    format!(
        "[{}]",
        case.numbers.chunks(case.shape.columns).map(|row| row.iter().format(" ")).format(" / ")
    )
}
