//! The fewest rolls that bring the standard die from `S` to `G` with a given face up:
//! `die_maze FACE < examples/inputs/maze.txt`. A `#` is a wall.

use std::collections::VecDeque;
use std::error::Error;

use bitvec::bitvec;
use slideroll::dice::{Die, Face, Orientation};
use slideroll::{Cell, Direction};

fn fewest_rolls(maze: &[&[u8]], start: Cell, face: u8) -> Option<usize> {
    let columns = maze.iter().map(|row| row.len()).max()?;
    let mut seen = bitvec![0; maze.len() * columns * Orientation::COUNT];
    let mut queue = VecDeque::from([(start, Die::STANDARD, 0)]);
    while let Some((cell, die, rolls)) = queue.pop_front() {
        let state =
            (cell.row * columns + cell.column) * Orientation::COUNT + die.orientation().index();
        match maze[cell.row].get(cell.column) {
            None | Some(b'#') => {}
            Some(b'G') if die[Face::Top] == face => return Some(rolls),
            Some(_) if seen.replace(state, true) => {}
            Some(_) => queue.extend(Direction::ALL.into_iter().filter_map(|direction| {
                Some((
                    cell.neighbour(direction, maze.len(), columns)?,
                    die.roll(direction),
                    rolls + 1,
                ))
            })),
        }
    }
    None
}

fn main() -> Result<(), Box<dyn Error>> {
    let face = std::env::args().nth(1).ok_or("usage: die_maze FACE < MAZE")?.parse()?;
    let input = std::io::read_to_string(std::io::stdin())?;
    let maze: Vec<&[u8]> = input.lines().map(str::as_bytes).collect();
    let start =
        input.lines().enumerate().find_map(|(row, line)| Some(Cell::new(row, line.find('S')?)));
    match fewest_rolls(&maze, start.ok_or("the maze has no S")?, face) {
        Some(rolls) => println!("{rolls}"),
        None => println!("impossible"),
    }
    Ok(())
}
