use std::collections::BTreeMap;

use itertools::Itertools;
use slideroll::dice::{Cycle, Walk};
use slideroll::support::plural::counted;
use slideroll::{Cell, Direction};

use crate::shared::svg::{INK, Point, Svg};

/// Beyond this, viewers crawl.
const LONGEST_SIDE: usize = 128;
/// A longer walk has too many numbers on one arrow.
const MOST_NUMBERED_ROLLS: u64 = 30;
const CELL: f64 = 64.0;
const MARGIN: f64 = 20.0;
const LEGEND_LINE: f64 = 20.0;
const LEGEND_WIDTH: f64 = 360.0;
/// About the width of a letter in a caption.
const LETTER_WIDTH: f64 = 8.5;
/// How far an arrow keeps to its right, and from the centres of its cells.
const ARROW_OFFSET: f64 = 5.0;
const ARROW_GAP: f64 = 17.0;
/// Pale, so that dark text reads on them. Labels that are close apart differ clearly.
const REGION_COLOURS: [&str; 13] = [
    "#f3c8c8", "#c8f3d5", "#e1c8f3", "#f3eec8", "#c8ebf3", "#f3c8df", "#d2f3c8", "#cbc8f3",
    "#f3d8c8", "#c8f3e8", "#f1c8f3", "#e8f3c8", "#c8dcf3",
];
const TAIL: &str = "#1549c9";
const CYCLE: &str = "#c81414";

/// The grid coloured by region, with an arrow for each roll.
pub fn dice_svg(walk: &Walk<'_>, rolls: u64) -> Result<String, String> {
    let (rows, columns) = (walk.grid().rows(), walk.grid().columns());
    if rows.max(columns) > LONGEST_SIDE {
        return Err(format!(
            "a grid of {rows}x{columns} is too large to draw (at most {LONGEST_SIDE} a side)"
        ));
    }
    let mut svg = Svg::default();
    draw_regions(&mut svg, walk);

    let cycle = walk.cycle_within(rolls);
    let tail = cycle.map_or(rolls, |cycle| cycle.tail);
    let is_numbered = rolls <= MOST_NUMBERED_ROLLS;
    let drawn = cycle.filter(|_| !is_numbered).map_or(rolls, |cycle| tail + cycle.length);
    // The rolls along each arrow, in order.
    let mut arrows = BTreeMap::<_, Vec<u64>>::new();
    let mut from = walk.start().cell;
    for (roll, step) in (1..=drawn).zip(walk.steps()) {
        arrows.entry((from, step.rolled)).or_default().push(roll);
        from = step.pose.cell;
    }
    for in_cycle in [false, true] {
        for (&(from, way), numbers) in &arrows {
            if numbers.iter().any(|&roll| (roll > tail) == in_cycle) {
                draw_arrow(&mut svg, from, way, in_cycle);
            }
        }
    }
    for (&(from, way), numbers) in arrows.iter().filter(|_| is_numbered) {
        number_arrow(&mut svg, from, way, numbers);
    }
    let finish = walk.after(rolls);
    for (cell, radius, dashes) in [(walk.start().cell, 11, "3 2"), (finish.pose.cell, 14, "none")] {
        let (x, y) = centre(cell);
        svg.element(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{INK}" stroke-width="1.5" stroke-dasharray="{dashes}"/>"#
        ));
    }

    let mut legend = vec![(INK, format!("{}: {} points", counted(rolls, "roll"), finish.score))];
    legend.push((INK, "dashed ring: start; solid ring: end".into()));
    if is_numbered && rolls > 0 {
        legend.push((INK, "small numbers: the rolls along an arrow".into()));
    }
    if let Some(Cycle { length, score, .. }) = cycle {
        if tail > 0 {
            legend.push((TAIL, format!("wide arrows: {} before the cycle", counted(tail, "roll"))));
        }
        legend.push((
            CYCLE,
            format!("thin arrows: the cycle, {length} rolls and {score} points a lap"),
        ));
    }
    let mut bottom = MARGIN + rows as f64 * CELL + 4.0;
    let mut width = LEGEND_WIDTH.max(columns as f64 * CELL);
    for (colour, line) in legend {
        bottom += LEGEND_LINE;
        width = width.max(LETTER_WIDTH * line.len() as f64);
        svg.caption((MARGIN, bottom), colour, &line);
    }
    Ok(svg.finish((width + 2.0 * MARGIN, bottom + MARGIN)))
}

fn centre(cell: Cell) -> Point {
    (MARGIN + (cell.column as f64 + 0.5) * CELL, MARGIN + (cell.row as f64 + 0.5) * CELL)
}

/// One pixel in a direction.
fn unit(way: Direction) -> Point {
    [(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0)][way.index()]
}

fn draw_regions(svg: &mut Svg, walk: &Walk<'_>) {
    let (grid, regions) = (walk.grid(), walk.regions());
    let mut borders = String::new();
    for (index, (label, &number)) in regions.labels().zip(grid.as_slice()).enumerate() {
        let cell = Cell::new(index / grid.columns(), index % grid.columns());
        let (x, y) = centre(cell);
        let colour = REGION_COLOURS[label % REGION_COLOURS.len()];
        svg.square((x - CELL / 2.0, y - CELL / 2.0), CELL, &format!(r#"fill="{colour}""#));
        svg.centred((x, y), if number < 100 { 15.0 } else { 11.0 }, INK, number);
        for way in Direction::ALL {
            let neighbour = cell.neighbour(way, grid.rows(), grid.columns());
            if neighbour.is_none_or(|next| next > cell && regions.label_at(next) != Some(label)) {
                let (dx, dy) = (unit(way).0 * CELL / 2.0, unit(way).1 * CELL / 2.0);
                borders +=
                    &format!("M{} {}L{} {}", x + dx - dy, y + dy - dx, x + dx + dy, y + dy + dx);
            }
        }
    }
    svg.element(format_args!(r##"<path d="{borders}" fill="none" stroke="#888888"/>"##));
}

/// Arrows keep to their right, so that a roll and the roll back both show. The tail's are wider,
/// so that they show under the cycle's.
fn draw_arrow(svg: &mut Svg, from: Cell, way: Direction, in_cycle: bool) {
    let point = |ahead: f64, aside: f64| {
        let (x, y) = beside_arrow(from, way, ahead, aside);
        format!("{x} {y}")
    };
    let (start, tip) = (point(ARROW_GAP, 0.0), point(CELL - ARROW_GAP, 0.0));
    let [left, right] = [-3.5, 3.5].map(|aside| point(CELL - ARROW_GAP - 6.0, aside));
    let (colour, width, opacity) = if in_cycle { (CYCLE, 1.6, 1.0) } else { (TAIL, 4.5, 0.5) };
    svg.element(format_args!(
        r#"<path d="M{start}L{tip}M{left}L{tip}L{right}" fill="none" stroke="{colour}" stroke-width="{width}" opacity="{opacity}" stroke-linejoin="round"/>"#
    ));
}

/// The point `ahead` of a cell's centre and `aside` to the right of its arrow.
fn beside_arrow(from: Cell, way: Direction, ahead: f64, aside: f64) -> Point {
    let ((x, y), (dx, dy), aside) = (centre(from), unit(way), ARROW_OFFSET + aside);
    (x + dx * ahead - dy * aside, y + dy * ahead + dx * aside)
}

/// Writes an arrow's rolls on its right: all of them if they fit, otherwise the first few.
fn number_arrow(svg: &mut Svg, from: Cell, way: Direction, rolls: &[u64]) {
    const SIZE: f64 = 9.0;
    const MOST_SHOWN: usize = 2;
    let more = if rolls.len() > MOST_SHOWN { "+" } else { "" };
    let text = format!("{}{more}", rolls.iter().take(MOST_SHOWN).format(","));
    // Beside an upright arrow, the text's width counts instead of its height.
    let half_extent =
        if way.is_horizontal() { SIZE / 2.0 } else { SIZE * 0.28 * text.len() as f64 };
    svg.centred(beside_arrow(from, way, CELL / 2.0 - 6.0, 4.0 + half_extent), SIZE, TAIL, text);
}
