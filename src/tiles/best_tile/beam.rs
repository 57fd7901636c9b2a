//! A breadth-first search that keeps only the most promising nodes of each level.
//!
//! The depth-first search prunes by the best tile known, so knowing a good one early matters. The
//! beam's choices affect only speed: what it reports is a real play, and it claims that nothing
//! better exists only if it never dropped a node. That case settles small boards with many moves,
//! where a depth-first search would meet the same node again and again with more moves left.

use super::monitor::NODES_PER_POLL;
use super::moves::{Expander, Sink, Verdict};
use super::node::{Node, NodeList};
use super::question::{Answer, Question};
use super::rules::quota::Quotas;
use super::table::Table;
use crate::tiles::rows::packed::words_for;

/// Nodes kept in a level on the first run, and the factor after each run that finds nothing.
const FIRST_WIDTH: usize = 12;
const WIDENING: usize = 4;
/// Nodes that the depth-first search expands for each one of the beam's. Most questions end with a
/// no, which only the depth-first search gives on a large board. But from `MANY_MOVES` on it could
/// not finish one, so the beam gets a fair share.
const BACKOFF: u64 = 64;
const BACKOFF_WITH_MANY_MOVES: u64 = 2;
const MANY_MOVES: u8 = 24;

#[derive(Default)]
pub(super) struct Beam {
    level: NodeList,
    next_level: NodeList,
    seen: Table,
    width: usize,
    bytes: usize,
    /// Nodes that the depth-first search expands before the next run.
    pub(super) cooldown: u64,
    /// Whether the system refused memory to the last run.
    pub(super) was_refused: bool,
}

impl Beam {
    /// Prepares for a new board.
    pub(super) fn reset(&mut self, bytes: usize) {
        if bytes != self.bytes {
            *self = Self { bytes, ..Self::default() };
        }
        (self.width, self.cooldown) = (FIRST_WIDTH, 0);
    }

    pub(super) fn bytes(&self) -> usize {
        self.seen.bytes() + self.level.bytes() + self.next_level.bytes()
    }

    /// Searches once, and sets the width and the wait for the next time.
    pub(super) fn run<const BITS: usize>(
        &mut self,
        question: &Question,
        roots: &NodeList,
        expander: &mut Expander,
        mut should_stop: impl FnMut(&mut Expander) -> bool,
    ) -> Option<Answer> {
        // Moves never spread the tiles over more rows or columns than they hold at the root.
        let side = roots.nodes.iter().map(|root| root.lines.into()).fold(1, usize::max);
        let node_bytes = size_of::<Node>() + side * words_for(BITS, side) * size_of::<u64>();
        // Half the memory holds two levels of four children a node, in vectors up to half empty.
        let widest = (self.bytes / 2 / (2 * 4 * 2 * node_bytes)).max(1);
        self.width = self.width.min(widest);
        self.seen.reset(self.bytes / 2);

        self.level.copy_from(roots);
        self.was_refused = false;
        let mut cost = 0;
        let answer = self.search::<BITS>(question, expander, |expander| {
            cost += 1;
            cost % NODES_PER_POLL == 0 && should_stop(expander)
        });
        let backoff = if question.moves < MANY_MOVES { BACKOFF } else { BACKOFF_WITH_MANY_MOVES };
        self.was_refused |= self.seen.was_refused();
        let is_at_limit = self.width == widest || self.was_refused;
        self.cooldown = if is_at_limit && answer.is_none() { u64::MAX } else { cost * backoff };
        if answer.is_none() {
            self.width *= WIDENING;
        }
        answer
    }

    fn search<const BITS: usize>(
        &mut self,
        question: &Question,
        expander: &mut Expander,
        mut should_stop: impl FnMut(&mut Expander) -> bool,
    ) -> Option<Answer> {
        let mut quotas = Quotas::new(&question.ranks, question.target);
        let mut answer = Answer::default();
        let mut dropped_any = false;

        while !self.level.nodes.is_empty() {
            self.next_level.clear();
            let mut waiting = &self.level.nodes[..];
            while let Some(mut node) = waiting.first().copied() {
                // The score, and the quotas of later targets, need every merge counted.
                match expander.slide::<BITS>(&mut node, &self.level.words, &quotas, 0) {
                    Verdict::Won(path) => {
                        answer.made = Some((quotas.target, path));
                        if quotas.target == question.enough {
                            return Some(answer);
                        }
                        // What could not reach the old target cannot reach the new one. This
                        // node might, so it gets another turn.
                        quotas = Quotas::new(&question.ranks, quotas.target + 1);
                        continue;
                    }
                    Verdict::Lost => {}
                    Verdict::Open if !self.next_level.reserve_for_children::<BITS>(&node) => {
                        self.was_refused = true;
                        return answer.made.is_some().then_some(answer);
                    }
                    Verdict::Open => {
                        node.score = quotas.score(&node.merges);
                        let sink = &mut Sink {
                            quotas: &quotas,
                            table: &self.seen,
                            list: &mut self.next_level,
                        };
                        expander.push_children::<BITS>(&node, sink);
                    }
                }
                if should_stop(expander) {
                    return answer.made.is_some().then_some(answer);
                }
                waiting = &waiting[1..];
            }
            std::mem::swap(&mut self.level, &mut self.next_level);
            if self.level.nodes.len() > self.width {
                self.level
                    .nodes
                    .select_nth_unstable_by(self.width, |a, b| b.score.total_cmp(&a.score));
                self.level.nodes.truncate(self.width);
                dropped_any = true;
            }
        }
        answer.nothing_higher = !dropped_any;
        (answer.made.is_some() || answer.nothing_higher).then_some(answer)
    }
}
