//! The recursion over the levels, one for each number of moves left.
//!
//! A batch of children that keeps most of its lanes is expanded as it is. The lanes of any other wait
//! in a pool of their level, until that is nearly full or nothing is left above it.
//!
//! A batch costs as many cells as its boards cover together. A child across has its parent's shape on its
//! side, so tall and wide boards have a pool each. Which one a lane is in affects only speed.

use super::batch::{ACROSS, BACK, Batch, Facts, Grid, Line, MOST_MOVES, MOST_ROOTS};
use super::bound::Bound;
use super::moves::{Children, Moved, Mover};
use super::plane::{ALL, NONE, Numbers, Plane};
use super::pool::Placement;
use crate::support::memory::has_room;
use crate::tiles::best_tile::node::Node;
use crate::tiles::best_tile::question::Path;
use crate::tiles::best_tile::rules::quota::Quotas;

/// With this many live lanes, moving them to the pool costs more than it saves.
const IN_PLACE: u32 = 57;
/// The last few lanes of a pool are slow to fill.
const FULL: u32 = 62;
/// Where the bound keeps more than this share of a level's lanes, it only runs on a sample of its batches.
const KEPT_PERCENT: u32 = 85;
const SAMPLE: u32 = 16;
/// A level's share is trusted while its fading count of lanes is at least this, which sparse batches alone never reach.
const LEAST_SEEN: u32 = 512;
/// High ranks seldom merge. After counting this many, one pass asks whether any of the rest did.
const COUNTED_FIRST: usize = 2;

/// One thread's search, which keeps its memory from one question to the next.
#[derive(Default)]
pub(crate) struct Sliced {
    levels: Vec<Level>,
    side: usize,
    moves: usize,
    buffers: Option<Box<(Mover, Bound)>>,
}

struct Level {
    /// By whether the boards are tall.
    pools: [Batch; 2],
    /// Of the batch that is being expanded.
    children: Children,
    facts: Facts,
    /// The lanes that the bound has lately seen and kept, and the batches that have come.
    seen: u32,
    kept: u32,
    batches: u32,
}

/// Why a search ends early: a path that wins, or `None` if it was told to stop.
type End = Option<Path>;

struct Search<'a> {
    mover: &'a mut Mover,
    bound: &'a mut Bound,
    roots: &'a [Node],
    target: usize,
    most_moves: usize,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
}

impl Sliced {
    /// The most memory for nodes with this side and these moves left.
    pub(crate) fn bytes_for(side: usize, moves: usize) -> usize {
        /// Two pools and four children.
        const GRIDS: usize = 6;
        moves * (GRIDS * side * size_of::<Line>() + size_of::<Level>())
            + size_of::<(Mover, Bound)>()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.buffers.as_ref().map_or(0, |_| Self::bytes_for(self.side, self.levels.len()))
    }

    /// Prepares for a question, within `most_bytes`. Gives false if the system refuses the memory.
    pub(crate) fn prepare(&mut self, side: usize, moves: usize, most_bytes: usize) -> bool {
        debug_assert!(moves <= MOST_MOVES && Self::bytes_for(side, moves) <= most_bytes);
        if side > self.side || Self::bytes_for(self.side, moves.max(self.levels.len())) > most_bytes
        {
            (self.levels, self.side) = (Vec::new(), side);
        }
        if moves > self.levels.len() {
            if !has_room(Self::bytes_for(self.side, moves)) {
                return false;
            }
            // A level gets its grids when a lane first comes to it, since most searches die out half-way.
            self.levels.resize_with(moves, || Level::new(0));
        }
        for level in &mut self.levels {
            level.pools.iter_mut().for_each(Batch::clear);
            // The need of the target must be 0, and an earlier question with a higher one has written it.
            level.facts = Facts::NONE;
            (level.seen, level.kept, level.batches) = (0, 0, 0);
        }
        self.moves = moves;
        true
    }

    /// Searches some nodes to the end, and gives a path that wins if there is one. `should_stop` hears of
    /// every batch's nodes. After a win or a stop, it must be prepared again.
    pub(crate) fn search(
        &mut self,
        (roots, words): (&[Node], &[u64]),
        quotas: &Quotas,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Path> {
        debug_assert!(roots.len() <= MOST_ROOTS);
        let (mover, bound) =
            &mut **self.buffers.get_or_insert_with(|| Box::new((Mover::NEW, Bound::NEW)));
        let (levels, side) = (&mut self.levels[..self.moves], self.side);
        let (target, most_moves) = (quotas.target.into(), levels.len());
        let mut search = Search { mover, bound, roots, target, most_moves, should_stop };
        let mut run = || {
            for (index, root) in roots.iter().enumerate() {
                let levels = &mut levels[..root.moves_left.into()];
                let is_tall = is_tall(root, words);
                if pool(levels, side, is_tall).live == ALL {
                    search.drain(levels, is_tall)?;
                }
                pool(levels, side, is_tall).push((index, root), words, quotas);
            }
            // A drain fills only lower levels, so one pass from the top empties every pool.
            (1..=most_moves).rev().try_for_each(|moves_left| {
                search.drain(&mut levels[..moves_left], false)?;
                search.drain(&mut levels[..moves_left], true)
            })
        };
        run().err().flatten()
    }
}

impl Level {
    fn new(side: usize) -> Self {
        let (pools, children) = ([Batch::new(side), Batch::new(side)], Children::new(side));
        Self { pools, children, facts: Facts::NONE, seen: 0, kept: 0, batches: 0 }
    }
}

/// The level of the nodes with as many moves left as there are levels.
fn last(levels: &mut [Level], side: usize) -> &mut Level {
    let level = levels.last_mut().expect("a node has a move left");
    if level.pools[0].grid.cells.is_empty() {
        *level = Level::new(side);
    }
    level
}

fn pool(levels: &mut [Level], side: usize, is_tall: bool) -> &mut Batch {
    &mut last(levels, side).pools[usize::from(is_tall)]
}

/// Whether a node's tiles lie farther from its first line, on average, than from the start of their own.
fn is_tall(node: &Node, words: &[u64]) -> bool {
    let lengths = node.ranks(words).map(Iterator::count);
    lengths.clone().enumerate().map(|(line, length)| (2 * line + 1) * length).sum::<usize>()
        > lengths.map(|length| length * length).sum()
}

impl Search<'_> {
    /// The rank that is due on the move after that of a node with this many left, or 0.
    fn bounded_rank(&self, moves_left: usize) -> usize {
        (self.target + 1).saturating_sub(moves_left)
    }

    /// Expands a pool of the last level.
    fn drain(&mut self, levels: &mut [Level], is_tall: bool) -> Result<(), End> {
        let (Level { pools, children, facts, .. }, below) =
            levels.split_last_mut().expect("there is a level");
        let pool = &mut pools[usize::from(is_tall)];
        if pool.live.any() {
            self.expand((&pool.grid, &pool.facts, pool.live), is_tall, (children, facts), below)?;
            pool.clear();
        }
        Ok(())
    }

    /// Makes both moves of the live lanes, and searches their children on the levels below.
    fn expand(
        &mut self,
        (grid, facts, live): (&Grid, &Facts, Plane),
        is_tall: bool,
        (children, next): (&mut Children, &mut Facts),
        below: &mut [Level],
    ) -> Result<(), End> {
        if (self.should_stop)(live.count().into()) {
            return Err(None);
        }
        let moves_left = below.len() + 1;
        let Moved { has_merged, differs } = self.mover.slide(grid, live, children);

        // An unchecked quota only keeps a lane that loses, so no lower rank is read again. These are the one that the
        // children's bound takes and those above, and always the one below the target, whose one merge wins.
        let ranks = self.bounded_rank(below.len()).clamp(1, self.target - 1)..self.target;
        next.needs[ranks.clone()].copy_from_slice(&facts.needs[ranks.clone()]);
        let needed = ranks.filter(|&rank| (facts.needs[rank].nonzero() & live).any());
        for (counted, rank) in needed.enumerate() {
            if counted == COUNTED_FIRST && !self.mover.merges_from(grid, rank) {
                break;
            }
            next.needs[rank] = self.mover.count(grid, rank, facts.needs[rank]);
        }
        let has_won = live & !next.needs[self.target - 1].nonzero();
        if has_won.any() {
            return Err(Some(facts.path(has_won.0.trailing_zeros(), moves_left, self.roots)));
        }
        if below.is_empty() {
            return Ok(());
        }

        let steps = moves_left + 1..self.most_moves + 1;
        next.steps[steps.clone()].copy_from_slice(&facts.steps[steps]);
        next.root = facts.root;
        let mut visit =
            |search: &mut Self, grid: &Grid, [back, across]: [bool; 2], lanes, rests| {
                for (bit, is_set) in [(BACK, back), (ACROSS, across)] {
                    next.steps[moves_left].0[bit] = if is_set { ALL } else { NONE };
                }
                next.rests = Numbers(rests);
                search.visit((grid, next, lanes), is_tall != across, below)
            };
        // `rules::idle` and `rules::twins` say which children are left out, and what they rest on. Lines
        // across are known to rest only on their first wall, if no column had a gap; knowing less only keeps a node.
        visit(self, &children.along[0], [false, false], has_merged, [ALL, !differs])?;
        visit(self, &children.along[1], [true, false], differs, [NONE, ALL])?;
        let has_gap = self.mover.turn(children, live);
        for (side, grid) in children.across.iter().enumerate() {
            let lanes = live & (has_merged | !facts.rests.0[side]);
            visit(self, grid, [side == 1, true], lanes, [!has_gap, NONE])?;
        }
        Ok(())
    }

    /// Bounds a batch of children, and expands or pools the lanes that are left.
    fn visit(
        &mut self,
        (grid, facts, mut live): (&Grid, &Facts, Plane),
        is_tall: bool,
        levels: &mut [Level],
    ) -> Result<(), End> {
        if !live.any() {
            return Ok(());
        }
        let (moves_left, side) = (levels.len(), grid.cells.len());
        let (rank, level) = (self.bounded_rank(moves_left), last(levels, side));
        level.batches = level.batches.wrapping_add(1);
        let pays = level.seen < LEAST_SEEN
            || 100 * level.kept < KEPT_PERCENT * level.seen
            || level.batches % SAMPLE == 0;
        // The needs of rank 0 and of the target are always 0.
        if pays && (facts.needs[rank].nonzero() & live).any() {
            level.seen += live.count();
            live = self.bound.may_meet(grid, rank, facts.needs[rank], live);
            level.kept += live.count();
            // Older batches fade, as the search moves on to poorer subtrees.
            (level.seen, level.kept) =
                (level.seen - level.seen / SAMPLE, level.kept - level.kept / SAMPLE);
        }

        if live.count() >= IN_PLACE {
            let (Level { children, facts: next, .. }, below) =
                levels.split_last_mut().expect("there is a level");
            return self.expand((grid, facts, live), is_tall, (children, next), below);
        }
        // The bound has used `rank`. Only higher ranks, and the one that shows a win, are read later.
        let kept =
            [(rank + 1).min(self.target - 1)..self.target, moves_left + 1..self.most_moves + 1];
        // Each round places a lane or drains the pool, which the roots may have left full.
        while live.any() {
            let pool = pool(levels, side, is_tall);
            let placement = Placement::new(live, !pool.live);
            placement.copy((grid, facts), kept.clone(), pool);
            live = placement.left;
            if pool.live.count() >= if live.any() { IN_PLACE } else { FULL } {
                self.drain(levels, is_tall)?;
            }
        }
        Ok(())
    }
}
