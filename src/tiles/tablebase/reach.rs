//! The pass up through the layers, which marks the boards that a game can reach.

use std::collections::BTreeMap;

use super::formation::Formation;
use super::index::{Index, Layer};
use super::keys::{Keys, weight};
use super::lines::Lines;
use super::workers::{Cancelled, Workers, jobs};

/// What both passes work with.
pub(super) struct Game<'a> {
    pub(super) formation: &'a Formation,
    pub(super) keys: &'a Keys,
    pub(super) index: Index,
    pub(super) lines: Lines,
    pub(super) workers: Workers<'a>,
}

/// A board that play starts from.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) code: u64,
    pub(super) layer: usize,
    pub(super) probability: f64,
}

/// A bit for each board of a layer. A layer that no game reaches has no words.
#[derive(Default)]
pub(super) struct Reached {
    pub(super) states: Vec<u64>,
    pub(super) afterstates: Vec<u64>,
}

pub(super) fn count(bitmap: &[u64]) -> u64 {
    bitmap.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// Adds one thread's marks to the others'.
fn merge(all: &mut Vec<u64>, marks: Vec<u64>) {
    if all.is_empty() {
        *all = marks;
    } else {
        all.iter_mut().zip(marks).for_each(|(word, marks)| *word |= marks);
    }
}

fn blank(layer: &Layer) -> Vec<u64> {
    vec![0; layer.len().div_ceil(64)]
}

impl Game<'_> {
    /// A game starts with two spawns. Those may force a locked tile to move, so a formation with one
    /// also starts from every board of the smallest spawn, to which it gives no probability.
    pub(super) fn starts(&self) -> Vec<Start> {
        let strides: Vec<_> =
            self.keys.digits.iter().map(|digit| self.index.units[digit.place].code).collect();
        let add = |board: Start, stride: u64, (exponent, chance): (u8, f64)| Start {
            code: board.code + stride * u64::from(exponent),
            layer: board.layer + weight(exponent),
            probability: board.probability * chance,
        };
        let (odds, cells, mut starts) = (self.formation.odds, strides.len() as f64, Vec::new());
        let empty =
            Start { code: 0, layer: 0, probability: 1.0 / (cells * (cells - 1.0).max(1.0)) };
        for (&first, spawn) in
            strides.iter().flat_map(|stride| odds.exponents().map(move |spawn| (stride, spawn)))
        {
            let with_one = add(empty, first, spawn);
            for &second in strides.iter().filter(|&&second| second != first) {
                starts.extend(odds.exponents().map(|spawn| add(with_one, second, spawn)));
            }
            starts.extend((strides.len() == 1).then_some(with_one));
        }
        if !self.formation.is_whole_board() {
            for filled in 0..1u32 << strides.len() {
                let strides =
                    strides.iter().enumerate().filter(|(cell, _)| filled >> cell & 1 == 1);
                let empty = Start { probability: 0.0, ..empty };
                starts.push(
                    strides.fold(empty, |board, (_, &stride)| add(board, stride, odds.kind(0))),
                );
            }
        }
        starts.retain(|start| start.layer <= self.last_state_layer());
        starts
    }

    /// The last spawn may take a board past the layers that have afterstates.
    pub(super) fn last_state_layer(&self) -> usize {
        self.keys.last_layer() + weight(self.formation.largest_spawn())
    }

    /// Marks every layer, and calls `report` with each as it is finished.
    pub(super) fn reach(
        &self,
        starts: &[Start],
        mut report: impl FnMut(usize, &Reached),
    ) -> Result<Vec<Reached>, Cancelled> {
        let mut reached: Vec<Reached> =
            (0..=self.last_state_layer()).map(|_| Reached::default()).collect();
        // The layers with states that are yet to move.
        let mut waiting = BTreeMap::new();
        for start in starts {
            let layer = waiting.entry(start.layer).or_insert_with(|| self.index.layer(start.layer));
            let (states, index) =
                (&mut reached[start.layer].states, self.index.of(layer, start.code));
            states.resize(layer.len().div_ceil(64), 0);
            states[index / 64] |= 1 << (index % 64);
        }
        while let Some((number, layer)) = waiting.pop_first() {
            if number <= self.keys.last_layer() {
                for marks in self.mark_afterstates(&layer, &reached[number].states)? {
                    merge(&mut reached[number].afterstates, marks);
                }
            }
            if reached[number].afterstates.iter().any(|&word| word != 0) {
                let spawned = || {
                    self.formation
                        .odds
                        .exponents()
                        .map(|(exponent, _)| (exponent, number + weight(exponent)))
                };
                for (_, later) in spawned() {
                    waiting.entry(later).or_insert_with(|| self.index.layer(later));
                }
                let targets: Vec<_> =
                    spawned().map(|(exponent, later)| (exponent, &waiting[&later])).collect();
                for marks in self.mark_states(&layer, &reached[number].afterstates, &targets)? {
                    spawned()
                        .zip(marks)
                        .for_each(|((_, later), marks)| merge(&mut reached[later].states, marks));
                }
            }
            report(number, &reached[number]);
        }
        Ok(reached)
    }

    /// Each thread marks a bitmap of its own, which is far quicker than atomic marks on one.
    fn mark_afterstates(&self, layer: &Layer, states: &[u64]) -> Result<Vec<Vec<u64>>, Cancelled> {
        self.workers.run(
            jobs(states),
            || blank(layer),
            |marks, steps, words| {
                self.index.for_each_batch(layer, (states, words), |batch| {
                    let moves = steps.moves(&self.lines, batch, |_, _| ());
                    self.mark(layer, moves.iter().map(|step| step.code), marks);
                });
            },
        )
    }

    /// `targets` has the exponent of each kind of spawn, and the layer that it leads to.
    fn mark_states(
        &self,
        layer: &Layer,
        afterstates: &[u64],
        targets: &[(u8, &Layer)],
    ) -> Result<Vec<Vec<Vec<u64>>>, Cancelled> {
        let blanks = || targets.iter().map(|(_, later)| blank(later)).collect::<Vec<_>>();
        self.workers.run(jobs(afterstates), blanks, |marks, steps, words| {
            self.index.for_each_batch(layer, (afterstates, words), |batch| {
                let cells = steps.empty_cells(&self.index, batch, |_, _| ());
                for (&(exponent, later), marks) in targets.iter().zip(&mut *marks) {
                    self.mark(
                        later,
                        cells.iter().map(|step| step.spawned(&self.index, exponent)),
                        marks,
                    );
                }
            });
        })
    }

    #[inline(never)]
    fn mark(&self, layer: &Layer, codes: impl Iterator<Item = u64>, marks: &mut [u64]) {
        for index in codes.map(|code| self.index.of(layer, code)) {
            marks[index / 64] |= 1 << (index % 64);
        }
    }
}
