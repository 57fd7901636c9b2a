use slideroll::Direction;
use slideroll::tiles::{Board, TileBoard};

use super::frames::frames;
use crate::shared::svg::{INK, Svg};

/// Cells in all the boards together. Beyond this, viewers crawl.
const MOST_CELLS: usize = 50_000;
const CELL: f64 = 44.0;
const GAP: f64 = 3.0;
const MARGIN: f64 = 24.0;
const CAPTION_WIDTH: f64 = 200.0;
const STRIP_WIDTH: f64 = 1400.0;
/// Neighbouring exponents differ clearly, and dark text reads on all of them.
const COLOURS: [&str; 11] = [
    "#e6d9f2", "#f7f1e3", "#fbe7b2", "#ffd08a", "#ffab7a", "#f78f8f", "#f2a7d8", "#b9aef5",
    "#9ccbf7", "#8fe0d2", "#b5e38a",
];

/// A strip of boards, which wraps when it grows long. Merged tiles are outlined.
pub fn tiles_svg(board: &Board, moves: &[Direction]) -> Result<String, String> {
    let (side, count) = (board.rows(), moves.len() + 1);
    if count * side * side > MOST_CELLS {
        return Err(format!(
            "{count} boards of {side}x{side} are too large to draw (at most {MOST_CELLS} cells in all)"
        ));
    }
    let extent = side as f64 * CELL + GAP;
    let (across, down) = (extent.max(CAPTION_WIDTH) + MARGIN, extent + 2.0 * MARGIN);
    let per_row = ((STRIP_WIDTH / across) as usize).max(3).min(count);

    let mut svg = Svg::default();
    for (index, frame) in frames(board, moves).enumerate() {
        let left = MARGIN + (index % per_row) as f64 * across;
        let top = 1.5 * MARGIN + (index / per_row) as f64 * down;
        svg.caption((left, top - 8.0), INK, &frame.caption);
        svg.square((left, top), extent, r##"rx="5" fill="#b8b8b8""##);
        for (cell, tile) in frame.board.cells() {
            let (x, y) =
                (left + GAP + cell.column as f64 * CELL, top + GAP + cell.row as f64 * CELL);
            let fill = tile
                .checked_ilog2()
                .map_or("#d4d4d4", |exponent| COLOURS[exponent as usize % COLOURS.len()]);
            let outline = if frame.merged.contains(&cell) {
                r#" stroke="black" stroke-width="3""#
            } else {
                ""
            };
            let face = CELL - GAP;
            svg.square((x, y), face, &format!(r#"rx="4" fill="{fill}"{outline}"#));
            if let Some(digits) = tile.checked_ilog10() {
                let size = (1.35 * face / f64::from(digits + 1)).min(18.0);
                svg.centred((x + face / 2.0, y + face / 2.0), size, INK, tile);
            }
        }
    }
    Ok(svg.finish((
        MARGIN + per_row as f64 * across,
        MARGIN / 2.0 + count.div_ceil(per_row) as f64 * down,
    )))
}
