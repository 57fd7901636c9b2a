//! The pass up through the layers, which marks the boards that a game can reach.

use std::collections::BTreeMap;

use super::formation::Formation;
use super::index::{CODE_BITS, Index, Layer};
use super::keys::{Keys, weight};
use super::steps::Moves;
use super::table::Table;
use super::workers::{Workers, jobs};
use crate::tiles::limits::Stop;

/// Each thread marks bitmaps of its own. This many take as much memory as the values of the pass down.
const MOST_MARKING_THREADS: usize = 32;

/// What both passes work with.
pub(super) struct Game<'a> {
    /// It has no values yet, but knows what a win is worth.
    pub(super) table: &'a Table,
    pub(super) formation: &'a Formation,
    pub(super) keys: &'a Keys,
    pub(super) index: Index,
    pub(super) moves: Moves,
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
    /// also starts from every board of the smallest spawn, to which it gives no probability, and in every drawing.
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
        let classes = 0..self.keys.placements.classes.len() as u64;
        let in_class = |class: u64| {
            starts
                .iter()
                .map(move |&start| Start { code: start.code + (class << CODE_BITS), ..start })
        };
        classes.flat_map(in_class).collect()
    }

    /// Marks the next layer, which is `reached[number]`, and the states that its spawns lead to.
    /// `layers` keeps the numbering of the layers that have states yet to move.
    pub(super) fn reach(
        &self,
        number: usize,
        starts: &[Start],
        (reached, layers): (&mut [Reached], &mut BTreeMap<usize, Layer>),
    ) -> Result<(), Stop> {
        let layer = layers.remove(&number).unwrap_or_else(|| self.index.layer(number));
        for start in starts.iter().filter(|start| start.layer == number) {
            let (states, index) = (&mut reached[number].states, self.index.of(&layer, start.code));
            states.resize(layer.len().div_ceil(64), 0);
            states[index / 64] |= 1 << (index % 64);
        }
        if self.table.endings.as_ref().is_some_and(|endings| endings.starts_anywhere) {
            let word = |first: usize| u64::MAX >> (first + 64).saturating_sub(layer.len());
            reached[number].states = (0..layer.len()).step_by(64).map(word).collect();
        }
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
                layers.entry(later).or_insert_with(|| self.index.layer(later));
            }
            let targets: Vec<_> =
                spawned().map(|(exponent, later)| (exponent, &layers[&later])).collect();
            for marks in self.mark_states(&layer, &reached[number].afterstates, &targets)? {
                spawned()
                    .zip(marks)
                    .for_each(|((_, later), marks)| merge(&mut reached[later].states, marks));
            }
        }
        Ok(())
    }

    fn markers(&self) -> Workers<'_> {
        Workers { threads: self.workers.threads.min(MOST_MARKING_THREADS), ..self.workers }
    }

    /// Each thread marks a bitmap of its own, which is far quicker than atomic marks on one.
    fn mark_afterstates(&self, layer: &Layer, states: &[u64]) -> Result<Vec<Vec<u64>>, Stop> {
        self.markers().run(
            jobs(states),
            || blank(layer),
            |marks, steps, words| {
                self.index.for_each_batch(layer, (states, words), |batch| {
                    let (moves, _) = steps.moves(&self.moves, batch);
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
    ) -> Result<Vec<Vec<Vec<u64>>>, Stop> {
        let blanks = || targets.iter().map(|(_, later)| blank(later)).collect::<Vec<_>>();
        self.markers().run(jobs(afterstates), blanks, |marks, steps, words| {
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
