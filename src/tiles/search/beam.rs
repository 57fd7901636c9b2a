//! A breadth-first search that keeps only the most promising nodes of each level.
//!
//! The hunt prunes by the best tile known, so knowing a good one early matters. The beam's choices
//! affect only speed: what it reports is a real play, and it claims that nothing better exists
//! only if it never dropped a node. That case settles small boards with many moves, where a
//! depth-first search would meet the same node again and again with more moves left.

use super::bound::Goal;
use super::cache::Cache;
use super::children::Brood;
use super::expand::{Expander, Verdict};
use super::hunt::{Answer, Question};
use super::node::{Frontier, Node};
use super::watch::{NODES_PER_LOOK, Watch};
use crate::tiles::TileBoard;
use crate::tiles::packed::words_for;

const FIRST_WIDTH: usize = 12;
const WIDENING: usize = 4;

#[derive(Default)]
pub(super) struct Beam {
    level: Frontier,
    next_level: Frontier,
    seen: Cache,
    width: usize,
    bytes: usize,
    /// Nodes that the hunt expands before the next run.
    pub(super) rest: u64,
}

impl Beam {
    /// Prepares for a new board.
    pub(super) fn reset(&mut self, bytes: usize) {
        if bytes != self.bytes {
            *self = Self { bytes, ..Self::default() };
        }
        (self.width, self.rest) = (FIRST_WIDTH, 0);
    }

    pub(super) fn bytes(&self) -> usize {
        let level = |level: &Frontier| {
            level.nodes.capacity() * size_of::<Node>() + level.words.capacity() * 8
        };
        self.seen.bytes() + level(&self.level) + level(&self.next_level)
    }

    /// Searches once, and sets the width and the wait for the next time.
    pub(super) fn run<const BITS: usize>(
        &mut self,
        question: &Question<'_>,
        expander: &mut Expander,
        watch: &Watch<'_>,
        is_settled: impl Fn() -> bool,
    ) -> Option<Answer> {
        let side = question.board.rows().max(question.board.columns());
        let node_bytes = size_of::<Node>() + side * words_for(BITS, side) * size_of::<u64>();
        // Half the memory holds two levels of four children a node, in vectors up to half empty.
        let widest = (self.bytes / 2 / (2 * 4 * 2 * node_bytes)).max(1);
        self.width = self.width.min(widest);
        self.seen.reset(self.bytes / 2);

        let mut cost = 0;
        let answer = self.search::<BITS>(question, expander, |expander| {
            cost += 1;
            cost % NODES_PER_LOOK == 0 && (watch.look(&mut expander.tally) || is_settled())
        });
        // The deeper the question, the less likely that the hunt alone will ever answer it.
        let patience = if question.moves < 24 { 64 } else { 2 };
        self.rest =
            if self.width == widest && answer.is_none() { u64::MAX } else { cost * patience };
        if answer.is_none() {
            self.width *= WIDENING;
        }
        answer
    }

    fn search<const BITS: usize>(
        &mut self,
        question: &Question<'_>,
        expander: &mut Expander,
        mut should_stop: impl FnMut(&mut Expander) -> bool,
    ) -> Option<Answer> {
        let mut goal = question.ladder.goal(question.target);
        let mut answer = Answer::default();
        let mut dropped_any = false;

        self.level.clear();
        expander.plant::<BITS>(question.board, question.ladder, question.moves, &mut self.level);
        while !self.level.nodes.is_empty() {
            self.next_level.clear();
            let mut waiting = &self.level.nodes[..];
            while let Some(mut node) = waiting.first().copied() {
                // Promise, and the quotas of later targets, need every merge counted.
                match expander.slide::<BITS>(&mut node, &self.level.words, &goal, 0) {
                    Verdict::Won(path) => {
                        answer.made = Some((goal.target, path));
                        if goal.target == question.enough {
                            return Some(answer);
                        }
                        // What could not reach the old target cannot reach the new one. This
                        // node might, so it gets another turn.
                        goal = question.ladder.goal(goal.target + 1);
                        continue;
                    }
                    Verdict::Lost => {}
                    Verdict::Open => {
                        node.promise = promise(&node, &goal);
                        let brood = &mut Brood {
                            goal: &goal,
                            cache: &self.seen,

                            frontier: &mut self.next_level,
                        };
                        expander.branch::<BITS>(&node, brood);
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
                    .select_nth_unstable_by(self.width, |a, b| b.promise.total_cmp(&a.promise));
                self.level.nodes.truncate(self.width);
                dropped_any = true;
            }
        }
        answer.nothing_higher = !dropped_any;
        (answer.made.is_some() || answer.nothing_higher).then_some(answer)
    }
}

/// The merges so far, each code counting for more than two merges of the code below.
fn promise(node: &Node, goal: &Goal) -> f32 {
    node.merges[..usize::from(goal.target)]
        .iter()
        .fold(0.0, |lower, &merges| lower / 3.0 + f32::from(merges))
}
