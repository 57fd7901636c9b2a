//! Baekjoon 14499: a blank die trades numbers with the cells that it rolls onto.
//!
//! Standard input holds `N M row column K`, the N rows, and K commands: 1 east, 2 west, 3 north,
//! 4 south. It prints the top face after each roll that stays on the grid.

use std::error::Error;

use slideroll::dice::{Die, Face};
use slideroll::{Cell, Direction};

fn main() -> Result<(), Box<dyn Error>> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let mut numbers: Vec<usize> =
        input.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let (&mut [rows, columns, row, column, count], rest) =
        numbers.split_first_chunk_mut().ok_or("no header")?;
    let (grid, commands) =
        rest.split_at_mut_checked(rows.saturating_mul(columns)).ok_or("too few cells")?;
    if commands.len() != count || row >= rows || column >= columns {
        return Err("the header does not match the grid and the commands".into());
    }

    let (mut cell, mut die) = (Cell::new(row, column), Die::new([0; 6]));
    for command in commands {
        let direction = match command {
            1 => Direction::Right,
            2 => Direction::Left,
            3 => Direction::Up,
            4 => Direction::Down,
            _ => return Err(format!("{command} is no command").into()),
        };
        let Some(next) = cell.neighbour(direction, rows, columns) else { continue };
        (cell, die) = (next, die.roll(direction));
        match &mut grid[cell.row * columns + cell.column] {
            number @ 0 => *number = die[Face::Bottom],
            number => die[Face::Bottom] = std::mem::take(number),
        }
        println!("{}", die[Face::Top]);
    }
    Ok(())
}
