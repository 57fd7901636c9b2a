//! A search whose evaluations are all made at once, after the lines of play are known.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxBuildHasher;

use crate::Direction;
use crate::tiles::boards::{OverflowError, SpawnOdds, TileBoard};
use crate::tiles::hint::{Hint, Meaning, Source};
use crate::tiles::rows::bytes::MAX_SIDE;

const DEFAULT_MEMORY: usize = 1 << 30;
/// Enough afterstates to hide the cost of a call, and few enough for one pass of a network.
const MOST_AT_ONCE: usize = 1 << 15;

/// [`Expectimax::with_value_function`](super::Expectimax::with_value_function) for an estimate that
/// is quick only on many boards at once, such as a neural network.
///
/// [`add`](Self::add) boards, estimate the score to come from each of the distinct
/// [`afterstates`](Self::afterstates) where their lines end, and get the [`advice`](Self::advice) for
/// each board. [`advice_with`](Self::advice_with) asks for the estimates in parts of a bounded size.
/// Rewards count, and a lost game adds 0. No board's advice depends on the others.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{FixedBoard, Lookahead, SpawnOdds, TileBoard};
///
/// let mut lookahead = Lookahead::<FixedBoard<2, 3>>::new(2, 0.0, SpawnOdds::default());
/// lookahead.add(&"16 8 2 / 4 4 8".parse()?)?;
/// let estimate = |board: &FixedBoard<2, 3>| 10.0 * board.empty_count() as f64;
/// let estimates: Vec<f64> = lookahead.afterstates().iter().map(estimate).collect();
/// assert_eq!(lookahead.advice(&estimates)?[0].best, Some(Direction::Left));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Lookahead<B> {
    depth: u8,
    cut_off: f64,
    odds: SpawnOdds,
    counts_rewards: bool,
    memory: usize,
    cancel: Option<Arc<AtomicBool>>,
    /// By board, spawns left and the bits of its probability. A line's end has 0 for both.
    known: HashMap<(B, u8, u64), Afterstate, FxBuildHasher>,
    ends: Vec<B>,
    /// Each spawn comes after all those of the afterstates that its moves lead to.
    spawns: Vec<Spawned>,
    /// The afterstates that are not ends.
    inner: u32,
    /// The moves of each board that was added, and the spawns that it took.
    roots: Vec<(Moves, u64)>,
}

#[derive(Clone, Copy)]
enum Afterstate {
    End(u32),
    Inner(u32),
}

/// The reward and the afterstate of each legal move.
type Moves = [Option<(f64, Afterstate)>; 4];

struct Spawned {
    /// The inner afterstate in which the tile spawned.
    parent: u32,
    probability: f64,
    moves: Moves,
}

/// Why a [`Lookahead`] refused a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LookaheadError {
    /// Two tiles of 32768 would merge on a small board.
    #[error(transparent)]
    Overflow(#[from] OverflowError),
    /// The lines of play pass the memory limit, or the system refused memory.
    #[error("there is not enough memory for the lines of play; lower the depth, or set a cut-off")]
    OutOfMemory,
    /// There is not one estimate for each afterstate.
    #[error("the afterstates need {expected} estimates, not {found}")]
    Length {
        /// The afterstates.
        expected: usize,
        /// The estimates.
        found: usize,
    },
    /// The estimate with this index is infinite or NaN.
    #[error("estimate {0} (from 0) is not finite")]
    NotFinite(usize),
    /// The [cancel flag](Lookahead::cancel_flag) was set.
    #[error("the search was cancelled")]
    Cancelled,
}

fn push<T>(list: &mut Vec<T>, item: T) -> Result<(), LookaheadError> {
    list.try_reserve(1).or(Err(LookaheadError::OutOfMemory))?;
    list.push(item);
    Ok(())
}

fn check_estimates(expected: usize, estimates: &[f64]) -> Result<(), LookaheadError> {
    if estimates.len() != expected {
        return Err(LookaheadError::Length { expected, found: estimates.len() });
    }
    let not_finite = estimates.iter().position(|estimate| !estimate.is_finite());
    not_finite.map_or(Ok(()), |index| Err(LookaheadError::NotFinite(index)))
}

impl<B: TileBoard> Lookahead<B> {
    /// Each line ends after `depth` spawns, or once its spawns together are less likely than
    /// `cut_off`. With a depth of 0, the afterstates are those of the boards' own moves.
    pub fn new(depth: u8, cut_off: f64, odds: SpawnOdds) -> Self {
        let (known, ends, spawns, roots) = Default::default();
        let (memory, cancel) = (DEFAULT_MEMORY, None);
        Self {
            depth,
            cut_off,
            odds,
            counts_rewards: true,
            memory,
            cancel,
            known,
            ends,
            spawns,
            inner: 0,
            roots,
        }
    }

    /// With false, rewards are left out, for an estimate such as the chance of winning. A lost game is
    /// still worth 0. The library cannot tell what such values are, so it calls them an
    /// [order](Meaning::Order).
    pub fn rewards(&mut self, count: bool) -> &mut Self {
        self.counts_rewards = count;
        self
    }

    /// Caps the lines of play at about this many bytes. The default is 1 GiB.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.memory = bytes;
        self
    }

    /// Makes [`add`](Self::add) and [`advice_with`](Self::advice_with) fail soon after this flag is
    /// set, and for as long as it stays set.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.cancel = Some(flag);
        self
    }

    /// Follows every line of play from one more board.
    ///
    /// # Errors
    ///
    /// If memory runs out, a small board overflows, or it is cancelled. The boards added before keep
    /// their advice, and a second try does not follow again the lines that were finished.
    pub fn add(&mut self, board: &B) -> Result<(), LookaheadError> {
        let before = self.spawns.len();
        let moves = self.moves(board, self.depth, 1.0)?;
        push(&mut self.roots, (moves, (self.spawns.len() - before) as u64))
    }

    /// The distinct afterstates that need an estimate.
    pub fn afterstates(&self) -> &[B] {
        &self.ends
    }

    /// The advice for each board that was added, in order, given an estimate for each afterstate.
    ///
    /// # Errors
    ///
    /// Unless each afterstate has one finite estimate.
    pub fn advice(&self, estimates: &[f64]) -> Result<Vec<Hint>, LookaheadError> {
        check_estimates(self.ends.len(), estimates)?;
        let values_of = |moves: &Moves, inner: &[f64]| {
            moves.map(|made| {
                let (reward, afterstate) = made?;
                let to_come = match afterstate {
                    Afterstate::End(place) => estimates[place as usize],
                    Afterstate::Inner(place) => inner[place as usize],
                };
                Some(if self.counts_rewards { reward + to_come } else { to_come })
            })
        };
        let (mut inner, mut advice) = (Vec::new(), Vec::new());
        (0..self.inner).try_for_each(|_| push(&mut inner, 0.0))?;
        for spawned in &self.spawns {
            let best = values_of(&spawned.moves, &inner).into_iter().flatten().reduce(f64::max);
            inner[spawned.parent as usize] += spawned.probability * best.unwrap_or(0.0);
        }
        for (moves, nodes) in &self.roots {
            let values = values_of(moves, &inner);
            let value = |direction: Direction| values[direction.index()];
            let legal = Direction::ALL.into_iter().filter(|&direction| value(direction).is_some());
            let best =
                legal.reduce(|best, next| if value(next) > value(best) { next } else { best });
            let meaning = if self.counts_rewards { Meaning::Score } else { Meaning::Order };
            let source = Source::Search;
            push(
                &mut advice,
                Hint { best, values, meaning, source, nodes: *nodes, stopped: None },
            )?;
        }
        Ok(advice)
    }

    /// [`advice`](Self::advice) from a function that estimates 1 to 32,768 afterstates in each call,
    /// however many the lines have.
    ///
    /// # Errors
    ///
    /// If the function fails, if a call does not give one finite estimate for each of its
    /// afterstates, or if it is cancelled.
    pub fn advice_with<E: From<LookaheadError>>(
        &self,
        mut estimate: impl FnMut(&[B]) -> Result<Vec<f64>, E>,
    ) -> Result<Vec<Hint>, E> {
        let mut estimates = Vec::new();
        estimates.try_reserve_exact(self.ends.len()).or(Err(LookaheadError::OutOfMemory))?;
        for afterstates in self.ends.chunks(MOST_AT_ONCE) {
            self.check_cancel()?;
            let part = estimate(afterstates)?;
            check_estimates(afterstates.len(), &part)?;
            estimates.extend(part);
        }
        Ok(self.advice(&estimates)?)
    }

    /// Forgets all boards, and keeps the memory for the next ones.
    pub fn clear(&mut self) {
        self.known.clear();
        self.ends.clear();
        self.spawns.clear();
        self.roots.clear();
        self.inner = 0;
    }

    /// About how many bytes the lines of play take, which tells when to estimate and clear.
    pub fn memory(&self) -> usize {
        let heap_bytes = self.ends.first().map_or(0, |board| {
            let is_on_heap = board.rows().max(board.columns()) > MAX_SIDE;
            usize::from(is_on_heap) * board.rows() * board.columns()
        });
        // A hash table may be half empty, and an end is also in its list.
        let each_known =
            2 * (size_of::<((B, u8, u64), Afterstate)>() + heap_bytes) + size_of::<B>();
        self.known.len() * each_known
            + self.spawns.len() * size_of::<Spawned>()
            + size_of_val(&self.roots[..])
    }

    fn check_cancel(&self) -> Result<(), LookaheadError> {
        let is_set = self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed));
        if is_set { Err(LookaheadError::Cancelled) } else { Ok(()) }
    }

    fn moves(&mut self, board: &B, depth: u8, probability: f64) -> Result<Moves, LookaheadError> {
        self.check_cancel()?;
        let mut moves = [None; 4];
        for (made, slide) in moves.iter_mut().zip(board.slides()?).filter(|(_, slide)| slide.moved)
        {
            *made = Some((slide.reward as f64, self.afterstate(slide.board, depth, probability)?));
        }
        Ok(moves)
    }

    fn afterstate(
        &mut self,
        board: B,
        depth: u8,
        probability: f64,
    ) -> Result<Afterstate, LookaheadError> {
        let is_end = depth == 0 || probability < self.cut_off;
        let key = match (is_end, self.cut_off > 0.0) {
            (true, _) => (board, 0, 0),
            (false, true) => (board, depth, probability.to_bits()),
            (false, false) => (board, depth, 0),
        };
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        // Places are `u32`s, and a line under way holds at most 255 that are not known yet.
        if self.memory() > self.memory || self.known.len() > i32::MAX as usize {
            return Err(LookaheadError::OutOfMemory);
        }
        let afterstate = if is_end {
            push(&mut self.ends, key.0.clone())?;
            Afterstate::End(self.ends.len() as u32 - 1)
        } else {
            let parent = self.inner;
            self.inner += 1;
            for spawn in key.0.spawns(self.odds) {
                let moves = self.moves(&spawn.board, depth - 1, probability * spawn.probability)?;
                push(&mut self.spawns, Spawned { parent, probability: spawn.probability, moves })?;
            }
            Afterstate::Inner(parent)
        };
        self.known.try_reserve(1).or(Err(LookaheadError::OutOfMemory))?;
        self.known.insert(key, afterstate);
        Ok(afterstate)
    }
}

impl<B> fmt::Debug for Lookahead<B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Lookahead")
            .field("boards", &self.roots.len())
            .field("afterstates", &self.ends.len())
            .finish_non_exhaustive()
    }
}
