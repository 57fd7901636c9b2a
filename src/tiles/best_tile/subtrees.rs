//! Splits what is left of a large search into subtrees, and hands them out, the most promising first.
//!
//! Where few plays make the target, most of them start with many merges. The order affects only
//! speed: every subtree is searched unless one wins.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::moves::{Expander, Sink, Verdict};
use super::node::{Node, NodeList};
use super::question::Path;
use super::rules::quota::Quotas;
use super::sliced;
use super::table::Table;
use crate::tiles::rows::packed::{Lanes, NARROW};

/// When and how far a search is split. No answer depends on it.
#[derive(Clone, Copy)]
pub(super) struct Splitting {
    /// A search of fewer nodes is over before splitting it could help.
    pub(super) after_nodes: u64,
    /// Splitting ends with the first level that has this many nodes. More take longer to store than
    /// their better order saves.
    enough: usize,
    /// A node with a quota due within this many moves has too small a subtree to split.
    few_moves: u8,
    /// Subtrees are searched in slices if their roots have this many tiles on average. With fewer, nodes
    /// soon meet again, and only the plain search has a table.
    least_tiles: usize,
    /// A question with fewer moves is over before slices make up for first touching their megabyte of memory.
    least_moves: u8,
}

impl Splitting {
    pub(super) const TUNED: Self =
        Self { after_nodes: 768, enough: 700, few_moves: 4, least_tiles: 50, least_moves: 11 };
    #[cfg(any(test, fuzzing))]
    pub(super) const EARLY: Self =
        Self { after_nodes: 64, enough: 40, few_moves: 0, least_tiles: 0, least_moves: 0 };
}

#[derive(Default)]
pub(super) struct Subtrees {
    /// Their roots, the best first.
    list: NodeList,
    taken: AtomicUsize,
}

impl Subtrees {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        *self.taken.get_mut() = 0;
    }

    pub(super) fn bytes(&self) -> usize {
        self.list.bytes()
    }

    /// Takes over the nodes of a stack, and splits them within `bytes`. Returns a winning path if it
    /// meets one. If it stops early, no node is lost.
    pub(super) fn split<const BITS: usize>(
        &mut self,
        (stack, bytes, splitting): (&mut NodeList, usize, Splitting),
        expander: &mut Expander,
        (quotas, table): (&Quotas, &Table),
        mut should_stop: impl FnMut(&mut Expander) -> bool,
    ) -> Option<Path> {
        self.clear();
        let list = &mut self.list;
        list.copy_from(stack);
        stack.clear();
        let is_small = |node: &Node| {
            let soon = node.moves_left.saturating_sub(splitting.few_moves).max(1);
            quotas.due(&node.merges, soon).needed > 0
        };
        let mut may_go_on = true;
        while may_go_on && list.nodes.len() < splitting.enough {
            let most_moves = list.nodes.iter().map(|node| node.moves_left).max()?;
            let level = list.nodes.iter().filter(|node| node.moves_left == most_moves);
            if 2 * level.clone().filter(|node| is_small(node)).count() >= level.count() {
                break;
            }
            for index in 0..list.nodes.len() {
                let mut node = list.nodes[index];
                if node.moves_left < most_moves {
                    continue;
                }
                // Growing may double what the list holds.
                may_go_on = 2 * list.bytes_in_use() < bytes
                    && list.reserve_for_children::<BITS>(&node)
                    && !should_stop(expander);
                if !may_go_on {
                    break;
                }
                // This marks it as done. The score needs every merge counted.
                list.nodes[index].moves_left = 0;
                match expander.slide::<BITS>(&mut node, &list.words, quotas, 0) {
                    Verdict::Won(path) => return Some(path),
                    Verdict::Lost => {}
                    Verdict::Open => {
                        expander.push_children::<BITS>(&node, &mut Sink { quotas, table, list })
                    }
                }
            }
            list.nodes.retain(|node| node.moves_left > 0);
        }

        // Siblings have the same merges until their own moves are made.
        for node in &mut list.nodes {
            let mut moved = *node;
            if should_stop(expander) {
                break;
            } else if let Verdict::Won(path) =
                expander.slide::<BITS>(&mut moved, &list.words, quotas, 0)
            {
                return Some(path);
            }
            node.score = quotas.score(&moved.merges);
        }
        list.nodes.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        None
    }

    /// The longest side and the most moves of the roots, if they should be searched in slices.
    pub(super) fn slicing<const BITS: usize>(
        &self,
        splitting: Splitting,
        moves_asked: u8,
    ) -> Option<(usize, usize)> {
        let NodeList { nodes, words } = &self.list;
        let side = nodes.iter().map(|node| node.lines.max(node.width)).max()?.into();
        let moves = nodes.iter().map(|node| node.moves_left).max()?.into();
        let tiles_in = |word: &u64| Lanes::<BITS>::occupied(*word).count_ones() as usize;
        let tiles = || {
            nodes.iter().flat_map(|node| &words[node.span::<BITS>()]).map(tiles_in).sum::<usize>()
        };
        let fits = BITS == NARROW && side <= sliced::MOST_SIDE && moves <= sliced::MOST_MOVES;
        let pays = || {
            moves_asked >= splitting.least_moves && tiles() >= splitting.least_tiles * nodes.len()
        };
        (fits && pays()).then_some((side, moves))
    }

    /// Takes up to `most` of the best subtrees that nobody has taken, but so few that `threads` can end
    /// together. With them come the words of their lines.
    pub(super) fn take_some(&self, most: usize, threads: usize) -> Option<(&[Node], &[u64])> {
        let left = self.list.nodes.len().saturating_sub(self.taken.load(Relaxed));
        let count = most.min(if threads > 1 { left.div_ceil(2 * threads) } else { left }).max(1);
        let rest = self
            .list
            .nodes
            .get(self.taken.fetch_add(count, Relaxed)..)
            .filter(|rest| !rest.is_empty())?;
        Some((&rest[..count.min(rest.len())], &self.list.words))
    }

    /// Puts the best subtree that nobody has taken on an empty stack, if there is one.
    pub(super) fn take<const BITS: usize>(&self, stack: &mut NodeList) -> bool {
        debug_assert!(stack.nodes.is_empty());
        let Some(node) = self.list.nodes.get(self.taken.fetch_add(1, Relaxed)) else {
            return false;
        };
        stack.clear();
        stack.words.extend_from_slice(&self.list.words[node.span::<BITS>()]);
        stack.nodes.push(Node { start: 0, ..*node });
        true
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Just;

    use super::super::moves::push_roots;
    use super::super::question::Question;
    use super::super::ranks::Ranks;
    use super::super::rules::quota::ceiling;
    use super::super::rules::testing::{check, gapless_rows};
    use super::super::{Solver, depth_first};
    use super::*;
    use crate::reference::tiles::best_play;
    use crate::tiles::boards::{Board, TileBoard};

    #[test]
    fn no_win_is_lost_however_early_splitting_ends() {
        let mut split = 0;
        let inputs = (gapless_rows(Just(5), 5, 3), 0..20_000usize, 0..40);
        check(300, inputs, |(rows, bytes, mut patience)| {
            // With no move to spare, few plays win.
            let ((tile, play), board) = (best_play(&rows, 7), Board::from_rows(&rows).unwrap());
            let (ranks, moves) = (Ranks::of(&board), play.len() as u8);
            let target = ranks.top + (tile / board.largest_tile()).ilog2() as u8;
            if moves == 0 {
                return;
            }
            assert!(target <= ceiling(&ranks, moves));
            let (quotas, mut table) = (Quotas::new(&ranks, target), Table::default());
            let (mut stack, mut subtrees) = (NodeList::default(), Subtrees::default());
            let expander = &mut Expander::default();
            table.reset(1 << 20);
            let question = Question { ranks, moves, target, enough: target };
            push_roots::<NARROW>(&board, &question, &mut stack);

            let should_stop = |_: &mut Expander| {
                patience -= 1;
                patience < 0
            };
            let rules = (&quotas, &table);
            let mut path = subtrees.split::<NARROW>(
                (&mut stack, bytes, Splitting::EARLY),
                expander,
                rules,
                should_stop,
            );
            split += usize::from(subtrees.list.nodes.len() > 2);
            while path.is_none() && subtrees.take::<NARROW>(&mut stack) {
                path =
                    depth_first::expand::<NARROW>(u64::MAX, &mut stack, expander, &quotas, &table);
            }
            assert_eq!(board.play(path.expect("a win").iter()).largest_tile(), tile);
        });
        assert!(split > 50, "only {split} searches were split");
    }

    #[test]
    fn splitting_early_changes_no_play() {
        check(60, (gapless_rows(Just(12), 12, 9), 1..=3usize), |(rows, threads)| {
            let (board, mut solver) = (Board::from_rows(&rows).unwrap(), Solver::new());
            let expected = solver.threads(threads).best_play(&board, 9).moves;
            assert_eq!(solver.split_early().best_play(&board, 9).moves, expected);
        });
    }
}
