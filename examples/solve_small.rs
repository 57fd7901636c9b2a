//! Solves the real game on a small board: `solve_small ROWS COLUMNS`.
//!
//! A state has the player to move, and an afterstate follows a legal slide. Both are counted up to
//! symmetry.

use std::error::Error;

use slideroll::tiles::tablebase::{Formation, TableBuilder};

fn main() -> Result<(), Box<dyn Error>> {
    let sides: Result<Vec<usize>, _> = std::env::args().skip(1).map(|side| side.parse()).collect();
    let (rows, columns) = match sides.as_deref() {
        Ok(&[rows @ 1..=4, columns @ 1..=4]) if (2..=9).contains(&(rows * columns)) => {
            (rows, columns)
        }
        _ => {
            return Err(
                "usage: solve_small ROWS COLUMNS, with sides up to 4 and 2 to 9 cells".into()
            );
        }
    };
    let table = TableBuilder::new().build(&Formation::new(rows, columns)?)?;
    let score = table.start_value().ok_or("a whole board has a start")?;
    println!(
        "{} states, {} afterstates, expected score {score:.6}",
        table.states(),
        table.afterstates()
    );
    Ok(())
}
