//! The learning curve.

use indicatif::HumanCount;
use itertools::Itertools;

use crate::shared::svg::{INK, Svg};

const SIZE: (f64, f64) = (720.0, 400.0);
/// The plot's left, right, top and bottom.
const FRAME: [f64; 4] = [90.0, 680.0, 40.0, 340.0];
const MOST_STEPS: u64 = 6;

/// A round step, and the first multiple of it that is not below `most`.
fn axis(most: u64) -> (u64, u64) {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let step = steps.find(|&step| most.div_ceil(step) <= MOST_STEPS).unwrap_or(most);
    (step, most.max(1).div_ceil(step).saturating_mul(step))
}

/// Each point is a number of games, and the mean score of the last of them.
pub fn draw(points: &[(u64, f64)]) -> String {
    let ([left, right, top, bottom], mut svg) = (FRAME, Svg::default());
    let (games_step, games) = axis(points.last().map_or(0, |point| point.0));
    let (score_step, score) =
        axis(points.iter().map(|point| point.1.ceil() as u64).max().unwrap_or(0));
    let x = |at: u64| left + (right - left) * at as f64 / games as f64;
    let y = |at: f64| bottom - (bottom - top) * at / score as f64;
    for tick in (0..=score / score_step).map(|index| index * score_step) {
        let y = y(tick as f64);
        svg.element(format_args!(r##"<path d="M{left} {y:.1}H{right}" stroke="#dddddd"/>"##));
        svg.centred((left - 40.0, y), 13.0, INK, HumanCount(tick));
    }
    for tick in (0..=games / games_step).map(|index| index * games_step) {
        svg.centred((x(tick).round(), bottom + 16.0), 13.0, INK, HumanCount(tick));
    }
    svg.caption((16.0, 22.0), INK, "mean score");
    svg.centred(((left + right) / 2.0, bottom + 40.0), 14.0, INK, "games");
    // The last point is repeated, so that a lone one shows as a dot.
    let line = points
        .iter()
        .chain(points.last())
        .map(|&(games, mean)| format!("{:.1},{:.1}", x(games), y(mean)));
    svg.element(format_args!(
        r##"<polyline points="{}" fill="none" stroke="#1f6fb2" stroke-width="2.5" stroke-linecap="round"/>"##,
        line.format(" ")
    ));
    svg.finish(SIZE)
}
