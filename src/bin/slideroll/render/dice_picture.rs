use std::collections::BTreeSet;

use slideroll::dice::Walk;
use slideroll::{Cell, Direction};

use super::svg::{INK, Point, Svg};
use crate::notation;

/// Beyond this, viewers crawl.
const LONGEST_SIDE: usize = 128;
const CELL: f64 = 48.0;
const MARGIN: f64 = 20.0;
const LEGEND_LINE: f64 = 20.0;
const LEGEND_WIDTH: f64 = 360.0;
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

    let cycle = walk.cycle();
    let mut arrows = BTreeSet::new();
    let mut from = walk.start().cell;
    for (done, step) in (0..rolls.min(cycle.tail + cycle.length)).zip(walk.steps()) {
        arrows.insert((done >= cycle.tail, from, step.rolled));
        from = step.pose.cell;
    }
    for (in_cycle, from, way) in arrows {
        draw_arrow(&mut svg, from, way, in_cycle);
    }
    let finish = walk.after(rolls);
    for (cell, radius, dashes) in [(walk.start().cell, 11, "3 2"), (finish.pose.cell, 14, "none")] {
        let (x, y) = centre(cell);
        svg.element(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{INK}" stroke-width="1.5" stroke-dasharray="{dashes}"/>"#
        ));
    }

    let mut legend =
        vec![(INK, format!("{}: {} points", notation::counted(rolls, "roll"), finish.score))];
    legend.push((INK, "dashed ring: start; solid ring: end".into()));
    if rolls.min(cycle.tail) > 0 {
        legend.push((
            TAIL,
            format!(
                "wide arrows: {} before the cycle",
                notation::counted(rolls.min(cycle.tail), "roll")
            ),
        ));
    }
    if rolls > cycle.tail {
        legend.push((
            CYCLE,
            format!(
                "thin arrows: the cycle, {} rolls and {} points a lap",
                cycle.length, cycle.score
            ),
        ));
    }
    let mut bottom = MARGIN + rows as f64 * CELL + 4.0;
    let mut width = LEGEND_WIDTH.max(columns as f64 * CELL);
    for (colour, line) in legend {
        bottom += LEGEND_LINE;
        width = width.max(8.5 * line.len() as f64);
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
        // Steps of the golden angle keep labels that are close apart in hue.
        let hue = label * 137 % 360;
        svg.square(
            (x - CELL / 2.0, y - CELL / 2.0),
            CELL,
            &format!(r#"fill="hsl({hue},65%,87%)""#),
        );
        svg.number((x, y), if number < 100 { 15.0 } else { 11.0 }, INK, number.into());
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
    let ((x, y), (dx, dy)) = (centre(from), unit(way));
    let point = |ahead: f64, aside: f64| {
        format!("{} {}", x + dx * ahead - dy * (6.0 + aside), y + dy * ahead + dx * (6.0 + aside))
    };
    let (start, tip) = (point(13.0, 0.0), point(CELL - 13.0, 0.0));
    let [left, right] = [-3.5, 3.5].map(|aside| point(CELL - 19.0, aside));
    let (colour, width, opacity) = if in_cycle { (CYCLE, 1.6, 1.0) } else { (TAIL, 4.5, 0.5) };
    svg.element(format_args!(
        r#"<path d="M{start}L{tip}M{left}L{tip}L{right}" fill="none" stroke="{colour}" stroke-width="{width}" opacity="{opacity}" stroke-linejoin="round"/>"#
    ));
}
