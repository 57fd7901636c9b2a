//! The pass down through the layers, which values the boards that were reached.
//!
//! An afterstate is worth the mean over its spawns, which lie in later layers. A state is worth its
//! best allowed move, which stays in its own. So only the layers that one spawn can reach keep their
//! values. Each value is worked out by one thread in one order, so threads change no bit of it.

use std::collections::BTreeMap;

use super::index::{BATCH, Layer};
use super::keys::weight;
use super::pages::{Page, PageWriter, Precision};
use super::reach::{Game, Reached, Start};
use super::steps::Step;
use super::workers::{JOB_WORDS, jobs};
use crate::tiles::limits::Stop;

/// Below the value of any move.
const NO_MOVE: f64 = -1.0;

/// One kind of spawn, with the layer that it leads to and the values of its states.
struct Spawn<'a> {
    exponent: u8,
    chance: f64,
    layer: &'a Layer,
    values: &'a [f64],
}

/// Only the values of reached boards are read, so a buffer need not be cleared.
fn resize(values: &mut Vec<f64>, length: usize) {
    values.reserve_exact(length.saturating_sub(values.len()));
    values.resize(length, 0.0);
    values.shrink_to_fit();
}

impl Game<'_> {
    /// Returns the pages, and the mean value of the starts. Calls `report` with each finished layer.
    pub(super) fn solve(
        &self,
        mut reached: Vec<Reached>,
        starts: &[Start],
        precision: Precision,
        mut report: impl FnMut(usize),
    ) -> Result<(Vec<Page>, f64), Stop> {
        let (mut pages, mut start_value) = (Vec::new(), 0.0);
        let (mut afterstate_values, mut later) =
            (Vec::new(), BTreeMap::<usize, (Layer, Vec<f64>)>::new());
        while let Some(Reached { states, afterstates }) = reached.pop() {
            let number = reached.len();
            if states.is_empty() {
                continue;
            }
            let layer = self.index.layer(number);
            let farthest = number + weight(self.formation.largest_spawn());
            later.split_off(&(farthest + 1));
            resize(&mut afterstate_values, layer.len());
            let spawns = self.formation.odds.exponents().filter_map(|(exponent, chance)| {
                let (layer, values) = later.get(&(number + weight(exponent)))?;
                Some(Spawn { exponent, chance, layer, values })
            });
            let spawns: Vec<_> = spawns.collect();
            let written = self.value_afterstates(
                (&layer, &afterstates),
                &spawns,
                precision,
                &mut afterstate_values,
            )?;
            pages.extend(written.into_iter().flat_map(PageWriter::into_pages));
            // No earlier layer has a spawn that leads so far.
            let mut state_values = later.remove(&farthest).unwrap_or_default().1;
            resize(&mut state_values, layer.len());
            self.value_states((&layer, &states), &afterstate_values, &mut state_values)?;

            for start in starts.iter().filter(|start| start.layer == number) {
                start_value += start.probability * state_values[self.index.of(&layer, start.code)];
            }
            later.insert(number, (layer, state_values));
            report(number);
        }
        Ok((pages, start_value))
    }

    fn value_afterstates(
        &self,
        (layer, afterstates): (&Layer, &[u64]),
        spawns: &[Spawn<'_>],
        precision: Precision,
        values: &mut [f64],
    ) -> Result<Vec<PageWriter>, Stop> {
        let jobs = jobs(afterstates).zip(values.chunks_mut(64 * JOB_WORDS));
        self.workers.run(
            jobs,
            || PageWriter::new(precision),
            |pages, steps, (words, values)| {
                let (first, mut last_block, mut key_offset) = (64 * words.start, u32::MAX, 0);
                self.index.for_each_batch(layer, (afterstates, words), |batch| {
                    let (mut sums, mut empty_counts) = ([0.0; BATCH], [0; BATCH]);
                    let cells = steps.empty_cells(&self.index, batch, |from, count| {
                        empty_counts[from] = count as u8
                    });
                    spawns.iter().for_each(|spawn| self.add_spawns(spawn, cells, &mut sums));
                    for ((marked, sum), empty_count) in batch.iter().zip(sums).zip(empty_counts) {
                        if marked.block != last_block {
                            (last_block, key_offset) = (
                                marked.block,
                                self.index.key_offset(self.keys, layer, marked.block),
                            );
                        }
                        let value = sum / f64::from(empty_count);
                        values[marked.index as usize - first] = value;
                        pages.push(key_offset + u64::from(marked.index), value);
                    }
                });
                pages.end_page();
            },
        )
    }

    #[inline(never)]
    fn add_spawns(&self, spawn: &Spawn<'_>, cells: &[Step], sums: &mut [f64; BATCH]) {
        for step in cells {
            let state = self.index.of(spawn.layer, step.spawned(&self.index, spawn.exponent));
            sums[usize::from(step.from)] += spawn.chance * spawn.values[state];
        }
    }

    fn value_states(
        &self,
        (layer, states): (&Layer, &[u64]),
        afterstates: &[f64],
        values: &mut [f64],
    ) -> Result<(), Stop> {
        let may_go_on = layer.number <= self.keys.last_layer();
        let jobs = jobs(states).zip(values.chunks_mut(64 * JOB_WORDS));
        let endings = self.table.endings.as_ref();
        let dead_end = endings.map(|endings| endings.dead_end_of_word(self.formation));
        let merging_axis = endings.and_then(|endings| endings.merging_axis());
        let done = self.workers.run(
            jobs,
            || false,
            |has_failed, steps, (words, values)| {
                let first = 64 * words.start;
                self.index.for_each_batch(layer, (states, words), |batch| {
                    let (mut best, mut rewards) = ([0.0; BATCH], [[0; 2]; BATCH]);
                    let (moves, wins) = steps.moves(&self.moves, batch);
                    for (from, marked) in batch.iter().enumerate() {
                        best[from] = match endings {
                            None => f64::from(u8::from(wins[from])),
                            Some(_) if wins[from] || merging_axis.is_some() => {
                                let cells =
                                    std::array::from_fn(|place| marked.board.exponent(place));
                                let win = self.table.best_win(cells);
                                *has_failed |= win.is_err();
                                win.ok().flatten().unwrap_or(NO_MOVE)
                            }
                            Some(_) => NO_MOVE,
                        };
                        if self.formation.goal.is_none() {
                            rewards[from] = self.moves.rewards(marked.board);
                        }
                    }
                    if may_go_on {
                        // The move tables know nothing of twins, so they list the moves that merge them.
                        let goes_on = |step: &&Step| Some(step.by.into()) != merging_axis;
                        let moves = moves.iter().filter(goes_on);
                        self.take_best(layer, moves, (afterstates, &rewards), &mut best);
                    }
                    for (marked, best) in batch.iter().zip(best) {
                        values[marked.index as usize - first] = match &dead_end {
                            Some(dead_end) if best == NO_MOVE => dead_end(marked.board.cells),
                            _ => best,
                        };
                    }
                });
            },
        );
        if done?.contains(&true) { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    #[inline(never)]
    fn take_best<'a>(
        &self,
        layer: &Layer,
        moves: impl Iterator<Item = &'a Step>,
        (afterstates, rewards): (&[f64], &[[u32; 2]; BATCH]),
        best: &mut [f64; BATCH],
    ) {
        let is_score = self.formation.goal.is_none();
        for &Step { code, from, by: axis, .. } in moves {
            let (mut value, best) =
                (afterstates[self.index.of(layer, code)], &mut best[usize::from(from)]);
            if is_score {
                value += f64::from(rewards[usize::from(from)][usize::from(axis % 2)]);
            }
            *best = if value > *best { value } else { *best };
        }
    }
}
