//! The mistakes that `check` can name.

use std::cmp::Ordering;

use slideroll::dice::{Die, Face};
use slideroll::{Cell, Direction};

use super::wrong_regions::Counting;
use crate::judge::practice::{Case, Mistake, direction_orders};

#[derive(Clone, Copy, PartialEq)]
enum Slip {
    None,
    /// At an edge the die tips the old way, though it moves the new way.
    RollsBeforeReversing,
    /// It goes back one cell, but turns from its old heading.
    ForgetsReversal,
    /// It stays where it is, and the roll is spent.
    NeverReverses,
    /// It turns round, and the roll is spent.
    ReversalSpendsRoll,
    /// Moving this way tips it the opposite way.
    TipsBackward(Direction),
    TurnsWrongWay,
    ComparesTop,
    ExtraRolls(i16),
}

#[derive(Clone, Copy)]
struct Solver {
    die: Die,
    slip: Slip,
    counting: Counting,
    labels_once: bool,
}

impl Solver {
    fn score(&self, case: &Case) -> Option<u128> {
        let mut sizes =
            if self.labels_once { self.counting.label_all(case)? } else { case.map(|_, _| 0) };
        let (mut cell, mut heading, mut die, mut score) =
            (Cell::new(0, 0), Direction::Right, self.die, 0);
        let extra_rolls = if let Slip::ExtraRolls(extra) = self.slip { extra } else { 0 };
        for _ in 0..case.rolls.saturating_add_signed(extra_rolls) {
            let way = if case.shape.neighbour(cell, heading).is_some() {
                heading
            } else {
                heading.opposite()
            };
            let tipped = match self.slip {
                Slip::NeverReverses if way != heading => continue,
                Slip::ReversalSpendsRoll if way != heading => {
                    heading = way;
                    continue;
                }
                Slip::RollsBeforeReversing => heading,
                Slip::TipsBackward(wrong) if way == wrong => way.opposite(),
                _ => way,
            };
            (cell, die) = (case.shape.neighbour(cell, way)?, die.roll(tipped));
            if sizes[cell] == 0 {
                sizes[cell] = self.counting.count(case, cell, &mut case.map(|_, _| 0))? as u16;
            }
            score += u128::from(case[cell] * sizes[cell]);

            let facing = if self.slip == Slip::ForgetsReversal { heading } else { way };
            let face = die[if self.slip == Slip::ComparesTop { Face::Top } else { Face::Bottom }];
            let (face, number) = (u16::from(face), case[cell]);
            let turns_wrong_way = self.slip == Slip::TurnsWrongWay;
            heading = match if turns_wrong_way { number.cmp(&face) } else { face.cmp(&number) } {
                Ordering::Greater => facing.clockwise(),
                Ordering::Less => facing.anticlockwise(),
                Ordering::Equal => facing,
            };
        }
        Some(score)
    }

    fn named(self, rule: &'static str, detail: &str) -> Mistake {
        Mistake::new(rule, detail, move |case| self.score(case))
    }
}

pub fn all(die: Die) -> Vec<Mistake> {
    const MIRRORED: &str = "the die is mirrored";
    const FORGOTTEN: &str = "the reversal at an edge is forgotten";
    const MISSES: &str = "a region misses a branch";
    let right = Solver { die, slip: Slip::None, counting: Counting::Rightly, labels_once: false };
    let slipping = |slip| Solver { slip, ..right };
    let counting = |counting, labels_once| Solver { counting, labels_once, ..right };
    let swapping = |first, second| {
        let mut mirrored = die;
        (mirrored[first], mirrored[second]) = (die[second], die[first]);
        Solver { die: mirrored, ..right }
    };

    let mut mistakes = vec![
        swapping(Face::North, Face::South)
            .named(MIRRORED, "north and south are swapped, on the die or in its rolls"),
        swapping(Face::East, Face::West)
            .named(MIRRORED, "east and west are swapped, on the die or in its rolls"),
        slipping(Slip::ComparesTop).named("the top face is compared instead of the bottom", ""),
        slipping(Slip::RollsBeforeReversing).named("the die rolls before reversing at an edge", ""),
        slipping(Slip::ForgetsReversal)
            .named(FORGOTTEN, "the die goes back, but keeps its old heading"),
        slipping(Slip::NeverReverses).named(FORGOTTEN, "the die stays at the edge"),
        slipping(Slip::ReversalSpendsRoll).named("reversing at an edge uses up a roll", ""),
        slipping(Slip::TipsBackward(Direction::Left)).named("a west roll rolls east", ""),
        slipping(Slip::TipsBackward(Direction::Right)).named("an east roll rolls west", ""),
        slipping(Slip::TipsBackward(Direction::Up)).named("a north roll rolls south", ""),
        slipping(Slip::TipsBackward(Direction::Down)).named("a south roll rolls north", ""),
        slipping(Slip::TurnsWrongWay).named("the die turns the wrong way", ""),
        slipping(Slip::ExtraRolls(-1)).named("one roll too few is made", ""),
        slipping(Slip::ExtraRolls(1)).named("one roll too many is made", ""),
        counting(Counting::WithDiagonals, false).named("regions join diagonally", ""),
        counting(Counting::LongestPath, false).named(MISSES, "only its longest path counts"),
    ];
    for labels_once in [false, true] {
        let mut add = |way, detail| mistakes.push(counting(way, labels_once).named(MISSES, detail));
        add(Counting::Forward, "it grows only right and down");
        for order in direction_orders() {
            add(Counting::OnePath(order), "only one path is followed");
            add(Counting::Depth(order), "the depth of the search counts, not its cells");
        }
    }
    mistakes
}
