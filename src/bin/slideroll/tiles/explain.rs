use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use slideroll::Direction;
use slideroll::tiles::{Board, TileBoard};

use super::frames::frames;

const CAPTION: Style = Style::new().bold();
const MERGED: Style = AnsiColor::Green.on_default().bold();
const EMPTY: Style = Style::new().dimmed();

/// Prints the board after each move, with a star on each tile that the move made.
pub fn explain_tiles(board: &Board, moves: &[Direction], out: &mut dyn Write) -> io::Result<()> {
    let width = board.play(moves.iter().copied()).largest_tile().to_string().len() + 1;
    for frame in frames(board, moves) {
        writeln!(out, "{CAPTION}{}{CAPTION:#}", frame.caption)?;
        for (cell, tile) in frame.board.cells() {
            let (style, text) = match tile {
                0 => (EMPTY, ".".into()),
                _ if frame.merged.contains(&cell) => (MERGED, format!("*{tile}")),
                _ => (Style::new(), tile.to_string()),
            };
            let end = if cell.column + 1 == board.columns() { "\n" } else { "" };
            write!(out, " {style}{text:>width$}{style:#}{end}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
