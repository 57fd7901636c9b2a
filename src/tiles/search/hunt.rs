//! The exhaustive search: depth first, with an explicit stack that threads can split.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::beam::Beam;
use super::bound::{Goal, Ladder};
use super::cache::Cache;
use super::children::Brood;
use super::crew::Crew;
use super::expand::{Expander, Verdict};
use super::lock;
use super::node::{Frontier, Path};
use super::threads::Threads;
use super::watch::{NODES_PER_LOOK, Watch};
use crate::tiles::Board;
use crate::tiles::packed::{Lanes, NARROW, WIDE};

/// A search this small is over before another thread could help.
const NODES_BEFORE_THREADS: u64 = 768;

/// Can `target` be made within `moves`? Codes are the ladder's.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) board: &'a Board,
    pub(super) ladder: &'a Ladder,
    pub(super) moves: u8,
    /// Above the ladder's top, and at most its ceiling.
    pub(super) target: u8,
    /// A higher code is welcome, up to this one.
    pub(super) enough: u8,
}

/// Has neither part only if the search was stopped.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer {
    /// A code of `target` or more, with a play whose last move makes it.
    pub(super) made: Option<(u8, Path)>,
    /// Whether it is proven that no higher code can be made, or `target` if none was.
    pub(super) nothing_higher: bool,
}

/// Everything that outlives a question, so that its memory is used again.
#[derive(Default)]
pub(super) struct Workspace {
    cache: Cache,
    cache_bytes: usize,
    beam: Mutex<Beam>,
    idle_workers: Mutex<Vec<Worker>>,
    pub(super) threads: Threads,
}

#[derive(Default)]
struct Worker {
    expander: Box<Expander>,
    stack: Frontier,
}

impl Workspace {
    /// Prepares for a new board.
    pub(super) fn reset(&mut self, bytes: usize) {
        // The last eighth is left for the stacks, evictions and the allocator's own slack.
        self.cache_bytes = bytes / 8 * 5;
        lock(&self.beam).reset(bytes / 8 * 2);
    }

    pub(super) fn bytes(&self) -> usize {
        self.cache.bytes() + lock(&self.beam).bytes()
    }

    pub(super) fn ask(&mut self, question: Question<'_>, watch: &Watch<'_>) -> Answer {
        self.cache.reset(self.cache_bytes);
        // The last tile is counted, never moved again, so it may be one too high for its lane.
        let narrow_limit = Lanes::<NARROW>::MAX as u8 + 1;
        if question.target <= narrow_limit {
            self.hunt::<NARROW>(
                Question { enough: question.enough.min(narrow_limit), ..question },
                watch,
            )
        } else {
            self.hunt::<WIDE>(question, watch)
        }
    }

    fn hunt<const BITS: usize>(&self, question: Question<'_>, watch: &Watch<'_>) -> Answer {
        let hunt = Hunt::<BITS> {
            workspace: self,
            goal: question.ladder.goal(question.target),
            question,
            watch,
            answer: OnceLock::new(),
            next_beam: AtomicU64::new(watch.nodes().saturating_add(lock(&self.beam).rest)),
        };
        let mut worker = self.hire();
        worker.expander.plant::<BITS>(
            question.board,
            question.ladder,
            question.moves,
            &mut worker.stack,
        );

        let alone_until = watch.nodes() + NODES_BEFORE_THREADS;
        hunt.work(&mut worker, |_| watch.nodes() < alone_until || self.threads.count() == 1);
        let rest = (!hunt.is_settled() && !worker.stack.nodes.is_empty())
            .then(|| std::mem::take(&mut worker.stack));
        lock(&self.idle_workers).push(worker);
        if let Some(rest) = rest {
            let crew = Crew::new(self.threads.count(), rest);
            self.threads.run_on_each(|| hunt.work_with(&crew));
        }
        hunt.answer.into_inner().unwrap_or(Answer { made: None, nothing_higher: true })
    }

    fn hire(&self) -> Worker {
        let mut worker = lock(&self.idle_workers).pop().unwrap_or_default();
        worker.stack.clear();
        worker
    }
}

/// What the threads share while they answer one question.
struct Hunt<'a, const BITS: usize> {
    workspace: &'a Workspace,
    question: Question<'a>,
    goal: Goal,
    watch: &'a Watch<'a>,
    /// Stays unset if every node is searched in vain.
    answer: OnceLock<Answer>,
    /// The node count at which the beam runs again.
    next_beam: AtomicU64,
}

impl<const BITS: usize> Hunt<'_, BITS> {
    fn is_settled(&self) -> bool {
        self.answer.get().is_some()
    }

    fn settle(&self, answer: Answer) {
        self.answer.get_or_init(|| answer);
    }

    /// Works until the stack is empty, the question is settled, or `carry_on` says no.
    fn work(&self, worker: &mut Worker, mut carry_on: impl FnMut(&mut Frontier) -> bool) {
        while !worker.stack.nodes.is_empty() && !self.is_settled() && carry_on(&mut worker.stack) {
            if self.watch.look(&mut worker.expander.tally) {
                self.settle(Answer::default());
            } else if !self.run_beam_if_due(&mut worker.expander) {
                self.expand_some(worker);
            }
        }
        self.watch.record(&mut worker.expander.tally);
    }

    fn work_with(&self, crew: &Crew) {
        let mut worker = self.workspace.hire();
        while let Some((nodes, _shift)) = crew.next_shift() {
            worker.stack = nodes;
            self.work(&mut worker, |stack| {
                crew.share::<BITS>(stack);
                true
            });
        }
        lock(&self.workspace.idle_workers).push(worker);
    }

    fn run_beam_if_due(&self, expander: &mut Expander) -> bool {
        let now = self.watch.nodes();
        let take_turn = |due: u64| (due <= now).then_some(u64::MAX);
        if self.next_beam.fetch_update(Relaxed, Relaxed, take_turn).is_err() {
            return false;
        }
        let mut beam = lock(&self.workspace.beam);
        if let Some(answer) =
            beam.run::<BITS>(&self.question, expander, self.watch, || self.is_settled())
        {
            self.settle(answer);
        }
        self.next_beam.store(self.watch.nodes().saturating_add(beam.rest), Relaxed);
        true
    }

    fn expand_some(&self, Worker { expander, stack }: &mut Worker) {
        for _ in 0..NODES_PER_LOOK {
            let Some(mut node) = stack.nodes.pop() else { return };
            let uncounted = self.goal.paid_up_to(&node.merges, node.moves_left);
            let verdict = expander.slide::<BITS>(&mut node, &stack.words, &self.goal, uncounted);
            stack.words.truncate(node.start);
            match verdict {
                Verdict::Won(path) => {
                    return self.settle(Answer {
                        made: Some((self.goal.target, path)),
                        nothing_higher: false,
                    });
                }
                Verdict::Lost => {}
                Verdict::Open => {
                    let brood = &mut Brood {
                        goal: &self.goal,
                        cache: &self.workspace.cache,

                        frontier: stack,
                    };
                    expander.branch::<BITS>(&node, brood);
                }
            }
        }
    }
}
