//! The search on the [learned risks](crate::tiles::survival), for 4x4 with the real game's spawns.
//!
//! Risks tell it where to look. It passes over a move that looks far riskier than another has proved to
//! be, and spends its effort on boards that are in danger and have no clearly best move.

use super::cache::Cache;
use super::search::{Found, Reach, Settings, Valuer};
use super::tree::{Halt, NODES_PER_POLL};
use crate::Direction;
use crate::tiles::boards::{Board, OverflowError, SmallBoard};
use crate::tiles::hint::Meaning;
use crate::tiles::limits::{Clock, Limits, SEARCH_MEMORY};
use crate::tiles::survival::{DISCOUNT, Position, Reply, Risks, chance_of_surviving, packed};

/// A move is passed over if its risk is above the best by this times the root of that.
const MARGIN: f32 = 0.3;
/// The share of the effort after which a board that is sure to be lost starts no further pass.
const MOST_SHARE: f64 = 0.025;
/// So that a huge effort, or a set time, looks deep on any board.
const LEAST_SHARE: f64 = 1e-5;

pub(super) struct LeastRisk {
    risks: Risks,
    cache: Cache<SmallBoard, f32>,
    /// For a board that is lost whatever is played, or whose large tiles outgrow four bits.
    fallback: Box<dyn Valuer<Board>>,
}

impl LeastRisk {
    pub(super) fn new(fallback: Box<dyn Valuer<Board>>) -> Self {
        Self { risks: Risks::new(), cache: Cache::new(), fallback }
    }

    /// Fails with the nodes that it took, if the board is one for the fallback.
    fn search(&mut self, board: &Board, settings: &Settings, clock: Clock) -> Result<Found, u64> {
        let (root, limits) = (packed(board).ok_or(0u64)?, &settings.limits);
        let mut list = Default::default();
        let replies = self.risks.replies(root, &mut list).ok().filter(|moves| !moves.is_empty());
        let replies = replies.ok_or(0u64)?;
        let is_wanted =
            |reply: &Reply| settings.among.contains(Direction::ALL[usize::from(reply.direction)]);
        replies.sort_by_key(|reply| !is_wanted(reply));
        let wanted = replies.iter().filter(|reply| is_wanted(reply)).count();
        let (deepest, effort) = match settings.reach {
            Reach::Depth(depth) => (depth, None),
            Reach::Effort(nodes) => (if wanted < 2 { 1 } else { u8::MAX }, Some(nodes)),
        };
        self.cache.limit(&root.board, limits.memory.unwrap_or(SEARCH_MEMORY));
        let mut tree = Tree {
            risks: &mut self.risks,
            cache: &mut self.cache,
            is_exact: true,
            limits,
            clock,
            nodes: 0,
            budget: u64::MAX,
            next_poll: 0,
            has_met_horizon: false,
        };
        let mut stopped = None;
        for depth in 1..=deepest {
            let mut searched = &mut replies[..];
            if let Some(effort) = effort.filter(|_| depth > 1) {
                searched = &mut searched[..wanted];
                sort(searched);
                if tree.nodes as f64 > effort as f64 * share_of_effort(searched) {
                    break;
                }
                (tree.is_exact, tree.budget) = (false, effort);
            }
            match tree.pass(root, searched, depth) {
                Ok(()) if tree.has_met_horizon => {}
                Err(Halt::Stopped(stop)) => {
                    stopped = Some(stop);
                    break;
                }
                // The effort is used up, or some line makes a 65536. The last pass stands.
                Err(_) if !tree.is_exact => break,
                _ => return Err(tree.nodes),
            }
        }
        let mut values = [None; 4];
        for reply in replies {
            values[usize::from(reply.direction)] = Some(chance_of_surviving(reply.risk));
        }
        Ok(Found { values, nodes: tree.nodes, stopped, meaning: Meaning::Survival })
    }
}

impl Valuer<Board> for LeastRisk {
    fn values(&mut self, board: &Board, settings: &Settings) -> Result<Found, OverflowError> {
        let clock = settings.limits.clock();
        self.search(board, settings, clock).or_else(|nodes| {
            // The fallback gets what is left of each limit.
            let mut rest = settings.clone();
            rest.limits.time = rest.limits.time.map(|time| time.saturating_sub(clock.elapsed()));
            rest.limits.nodes = rest.limits.nodes.map(|most| most.saturating_sub(nodes));
            self.cache = Cache::new();
            let found = self.fallback.values(board, &rest)?;
            Ok(Found { nodes: nodes + found.nodes, ..found })
        })
    }
}

#[inline(always)]
fn sort(replies: &mut [Reply]) {
    replies.sort_by(|a, b| a.risk.total_cmp(&b.risk));
}

#[inline(always)]
fn margin(risk: f32) -> f32 {
    MARGIN * risk.sqrt()
}

/// It grows as the least risk to the power 7/8, and falls to nothing as the next nears the margin.
fn share_of_effort(sorted: &[Reply]) -> f64 {
    let (least, next) = (sorted[0].risk, sorted[1].risk);
    let doubt = (1.0 - (next - least) / margin(least)).max(0.0);
    let danger = least / least.sqrt().sqrt().sqrt();
    (MOST_SHARE * f64::from(danger * doubt * doubt)).max(LEAST_SHARE)
}

struct Tree<'a> {
    risks: &'a mut Risks,
    cache: &'a mut Cache<SmallBoard, f32>,
    /// Otherwise moves are passed over, and a 4 takes twice the depth of a 2.
    is_exact: bool,
    limits: &'a Limits,
    clock: Clock,
    nodes: u64,
    budget: u64,
    next_poll: u64,
    /// If not, every game in this pass has ended.
    has_met_horizon: bool,
}

impl Tree<'_> {
    /// Gives the moves their risks at this depth, unless it gives up. Those that it passes over keep theirs.
    fn pass(&mut self, root: Position, replies: &mut [Reply], depth: u8) -> Result<(), Halt> {
        self.cache.clear();
        (self.has_met_horizon, self.next_poll) = (false, 0);
        let mut deeper = [Reply::default(); 4];
        let deeper = &mut deeper[..replies.len()];
        deeper.copy_from_slice(replies);
        self.deepen(root, deeper, depth)?;
        replies.copy_from_slice(deeper);
        Ok(())
    }

    /// Searches moves, which must be sorted if any may be passed over, and gives the least of their risks.
    #[inline(always)]
    fn deepen(&mut self, from: Position, replies: &mut [Reply], depth: u8) -> Result<f32, Halt> {
        let mut least = 1.0;
        for Reply { after, risk, .. } in replies {
            if !self.is_exact && *risk > least + margin(least) {
                break;
            }
            *risk = Risks::carried(self.afterstate(*after, depth)?, from.stage, after.stage);
            least = risk.min(least);
        }
        Ok(least)
    }

    fn afterstate(&mut self, after: Position, depth: u8) -> Result<f32, Halt> {
        if let Some(&mut risk) = self.cache.get(&after.board, depth) {
            return Ok(risk);
        }
        if self.nodes >= self.next_poll {
            self.next_poll = self.limits.nodes.unwrap_or(u64::MAX).min(self.nodes + NODES_PER_POLL);
            self.limits.check(self.clock, self.nodes).map_err(Halt::Stopped)?;
            (self.nodes < self.budget).then_some(()).ok_or(Halt::OverBudget)?;
        }
        let after_four = depth.saturating_sub(if self.is_exact { 1 } else { 2 });
        let (mut sum, mut cells) = (0.0, 0u8);
        for cell in after.empty_cells() {
            sum += 0.9 * self.position(after.spawned(cell, 1), depth - 1)?;
            sum += 0.1 * self.position(after.spawned(cell, 2), after_four)?;
            cells += 1;
        }
        self.nodes += 2 * u64::from(cells);
        let risk = DISCOUNT * sum / f32::from(cells);
        self.cache.insert(&after.board, depth, risk);
        Ok(risk)
    }

    #[inline(never)]
    fn position(&mut self, position: Position, depth: u8) -> Result<f32, Halt> {
        let mut list = Default::default();
        let replies = self.risks.replies(position, &mut list)?;
        if depth == 0 {
            self.has_met_horizon |= !replies.is_empty();
            return Ok(replies.iter().fold(1.0, |least, reply| reply.risk.min(least)));
        }
        sort(replies);
        self.deepen(position, replies, depth)
    }
}
