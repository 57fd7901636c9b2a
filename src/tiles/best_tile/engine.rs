//! Answers one question: depth first, with the beam taking turns. A large search is split into
//! subtrees, for several threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::beam::Beam;
use super::depth_first;
use super::monitor::{Monitor, NODES_PER_POLL};
use super::moves::{Expander, push_roots};
use super::node::NodeList;
use super::question::{Answer, Path, Question};
use super::ranks::{Rank, Ranks};
use super::rules::quota::Quotas;
use super::sliced::{self, Sliced};
use super::subtrees::{Splitting, Subtrees};
use super::table::Table;
use super::threads::Helpers;
use super::work_queue::WorkQueue;
use crate::support::lock::lock;
use crate::support::workers::OnDrop;
use crate::tiles::boards::Board;
use crate::tiles::rows::packed::{Lanes, NARROW, WIDE};

/// What a thread's buffers, stack and share of the allocator take on a 20x20 board. A cap
/// on memory allows a thread for each eight times this.
const THREAD_BYTES: usize = 64 << 10;

/// Subtrees that are searched together fill the lanes better, but lose their order, in which a win comes
/// early. So a thread starts with a few. It then takes as many as make the least nodes or its nodes
/// so far, but at most some times as many as before.
const FIRST_ROOTS: usize = 4;
const LEAST_SLICED_NODES: u64 = 30_000;
const GROWTH: usize = 8;

/// Keeps its memory from one question to the next.
pub(super) struct Engine {
    /// Helpers hold this only while a question is being answered.
    shared: Arc<Shared>,
    threads: usize,
    memory: usize,
    splitting: Splitting,
}

struct Shared {
    monitor: Monitor,
    question: Question,
    quotas: Quotas,
    roots: NodeList,
    subtrees: Subtrees,
    table: Table,
    beam: Mutex<Beam>,
    /// The node count at which the beam runs again.
    next_beam: AtomicU64,
    idle_workers: Mutex<Vec<Worker>>,
    answer: Mutex<Answer>,
    /// Stays false if every node is searched in vain.
    is_settled: AtomicBool,
}

#[derive(Default)]
struct Worker {
    expander: Box<Expander>,
    stack: NodeList,
    sliced: Sliced,
}

/// How the subtrees are searched in slices.
#[derive(Clone, Copy)]
struct Slicing {
    side: usize,
    moves: usize,
    threads: usize,
    bytes_per_thread: usize,
}

impl Engine {
    /// An engine for a new board, with the memory of an earlier one if there is any.
    pub(super) fn start(
        earlier: Option<Self>,
        monitor: Monitor,
        threads: usize,
        memory: usize,
        splitting: Splitting,
    ) -> Self {
        let mut engine = match earlier {
            Some(mut earlier) => {
                if earlier.memory != memory {
                    earlier.shared().subtrees = Subtrees::default();
                    earlier.shared().make_room_for(None, 0);
                }
                earlier.shared().monitor = monitor;
                Self { threads, memory, splitting, ..earlier }
            }
            None => Self { shared: Arc::new(Shared::new(monitor)), threads, memory, splitting },
        };
        // In sixteenths, the table takes 10, the beam 3, the threads 2 and the subtrees 1. Slices
        // have no use for the table, and take 8 of its 10.
        lock(&engine.shared().beam).reset(memory / 16 * 3);
        engine
    }

    fn shared(&mut self) -> &mut Shared {
        Arc::get_mut(&mut self.shared).expect("helpers leave before a question is answered")
    }

    pub(super) fn monitor(&mut self) -> &mut Monitor {
        &mut self.shared().monitor
    }

    pub(super) fn bytes(&self) -> usize {
        let Shared { table, subtrees, beam, idle_workers, .. } = &*self.shared;
        let sliced: usize = lock(idle_workers).iter().map(|worker| worker.sliced.bytes()).sum();
        table.bytes() + subtrees.bytes() + lock(beam).bytes() + sliced
    }

    pub(super) fn ask(&mut self, board: &Board, question: Question) -> Answer {
        // The target itself is never stored in a lane: see `Expander::slide`.
        let narrow_limit = Lanes::<NARROW>::MAX as Rank + 1;
        if question.target <= narrow_limit {
            let enough = question.enough.min(narrow_limit);
            self.ask_in::<NARROW>(board, Question { enough, ..question })
        } else {
            self.ask_in::<WIDE>(board, question)
        }
    }

    fn ask_in<const BITS: usize>(&mut self, board: &Board, question: Question) -> Answer {
        let Self { threads, memory, splitting, .. } = *self;
        let shared = self.shared();
        shared.table.reset(memory / 8 * 5);
        shared.roots.clear();
        shared.subtrees.clear();
        push_roots::<BITS>(board, &question, &mut shared.roots);
        shared.quotas = Quotas::new(&question.ranks, question.target);
        shared.question = question;
        shared.next_beam =
            shared.monitor.nodes().saturating_add(lock(&shared.beam).cooldown).into();
        (shared.answer, shared.is_settled) = Default::default();

        let mut worker = shared.take_worker();
        worker.stack.copy_from(&shared.roots);
        let alone_until = shared.monitor.nodes() + splitting.after_nodes;
        shared.work::<BITS>(&mut worker, |_| shared.monitor.nodes() < alone_until);
        let is_large = !shared.is_settled() && !worker.stack.nodes.is_empty();
        if is_large {
            shared.split::<BITS>(&mut worker, memory / 16, splitting);
        }
        lock(&shared.idle_workers).push(worker);
        if is_large && !shared.is_settled() {
            let size = shared.subtrees.slicing::<BITS>(splitting, shared.question.moves);
            let room = size.map_or(0, |(side, moves)| memory / 2 / Sliced::bytes_for(side, moves));
            let most_threads = memory / 8 / THREAD_BYTES;
            let helpers = Helpers::for_threads(
                threads,
                if room > 0 { most_threads.min(room) } else { most_threads },
            );
            let threads = helpers.count() + 1;
            let slicing = size.filter(|_| room >= threads);
            let slicing = slicing.map(|(side, moves)| Slicing {
                side,
                moves,
                threads,
                bytes_per_thread: memory / 2 / threads,
            });
            shared.make_room_for(slicing, memory / 8);
            let (queue, shared) = (WorkQueue::default(), self.shared.clone());
            helpers.run(move || shared.work_from::<BITS>(&queue, slicing));
        }
        let shared = &self.shared;
        if shared.is_settled() {
            *lock(&shared.answer)
        } else {
            Answer { made: None, nothing_higher: true }
        }
    }
}

impl Shared {
    fn new(monitor: Monitor) -> Self {
        Self {
            monitor,
            question: Question { ranks: Ranks::NONE, moves: 0, target: 0, enough: 0 },
            quotas: Quotas::NONE,
            roots: NodeList::default(),
            subtrees: Subtrees::default(),
            table: Table::default(),
            beam: Mutex::default(),
            next_beam: AtomicU64::default(),
            idle_workers: Mutex::default(),
            answer: Mutex::default(),
            is_settled: AtomicBool::default(),
        }
    }

    fn is_settled(&self) -> bool {
        self.is_settled.load(Relaxed)
    }

    /// Ends the question. Threads that have yet to notice may still add what they have found.
    fn settle(&self, answer: Answer) {
        lock(&self.answer).combine(answer);
        self.is_settled.store(true, Relaxed);
    }

    fn settle_as_won(&self, path: Path) {
        self.settle(Answer { made: Some((self.quotas.target, path)), nothing_higher: false });
    }

    fn take_worker(&self) -> Worker {
        let mut worker = lock(&self.idle_workers).pop().unwrap_or_default();
        worker.stack.clear();
        worker
    }

    /// Works until the stack is empty and no subtree is left, the question is settled, or `carry_on` says no.
    fn work<const BITS: usize>(
        &self,
        worker: &mut Worker,
        mut carry_on: impl FnMut(&mut NodeList) -> bool,
    ) {
        let Worker { expander, stack, .. } = worker;
        while !self.is_settled()
            && (!stack.nodes.is_empty() || self.subtrees.take::<BITS>(stack))
            && carry_on(stack)
        {
            if self.table.was_refused() {
                self.monitor.memory_was_refused();
            }
            if self.monitor.poll(&mut expander.counters) {
                self.settle(Answer::default());
            } else if !self.run_beam_if_due::<BITS>(expander)
                && let Some(path) = depth_first::expand::<BITS>(
                    NODES_PER_POLL,
                    stack,
                    expander,
                    &self.quotas,
                    &self.table,
                )
            {
                self.settle_as_won(path);
            }
        }
        self.monitor.record(&mut expander.counters);
    }

    /// Turns a worker's stack into the subtrees.
    fn split<const BITS: usize>(
        &mut self,
        Worker { expander, stack, .. }: &mut Worker,
        bytes: usize,
        splitting: Splitting,
    ) {
        let should_stop = |expander: &mut Expander| {
            expander.counters.nodes >= NODES_PER_POLL && self.monitor.poll(&mut expander.counters)
        };
        let rules = (&self.quotas, &self.table);
        let path =
            self.subtrees.split::<BITS>((stack, bytes, splitting), expander, rules, should_stop);
        self.monitor.record(&mut expander.counters);
        if let Some(path) = path {
            self.settle_as_won(path);
        }
    }

    /// Frees what the other kind of search has left. The workers that will be taken are the last ones.
    fn make_room_for(&mut self, slicing: Option<Slicing>, table_bytes: usize) {
        if slicing.is_some() && self.table.bytes() > table_bytes {
            self.table = Table::default();
        }
        let mut workers = lock(&self.idle_workers);
        let unused = workers.iter_mut().rev().skip(slicing.map_or(0, |slicing| slicing.threads));
        unused.for_each(|worker| worker.sliced = Sliced::default());
    }

    /// Searches the subtrees, and then helps the threads that are still at theirs.
    fn work_from<const BITS: usize>(&self, queue: &WorkQueue, slicing: Option<Slicing>) {
        let guard = OnDrop(|| self.settle(Answer::default()));
        let (mut worker, mut busy) = (self.take_worker(), queue.join());
        if let Some(Slicing { side, moves, threads, bytes_per_thread }) = slicing {
            if worker.sliced.prepare(side, moves, bytes_per_thread) {
                self.work_in_slices(&mut worker, threads);
            } else {
                self.monitor.memory_was_refused();
            }
        }
        loop {
            self.work::<BITS>(&mut worker, |stack| {
                queue.share::<BITS>(stack);
                true
            });
            drop(busy);
            let Some(job) = queue.take() else { break };
            (worker.stack, busy) = job;
        }
        lock(&self.idle_workers).push(worker);
        std::mem::forget(guard);
    }

    /// Searches the subtrees a few at a time, until none is left or the question is settled.
    fn work_in_slices(&self, Worker { sliced, expander, .. }: &mut Worker, threads: usize) {
        let (mut count, mut nodes) = (FIRST_ROOTS, 0);
        while !self.is_settled()
            && let Some(roots) = self.subtrees.take_some(count, threads)
        {
            let before = nodes;
            let mut should_stop = |more| {
                (expander.counters.nodes, nodes) = (expander.counters.nodes + more, nodes + more);
                if self.monitor.poll(&mut expander.counters) {
                    self.settle(Answer::default());
                } else {
                    self.run_beam_if_due::<NARROW>(expander);
                }
                self.is_settled()
            };
            if let Some(path) = sliced.search(roots, &self.quotas, &mut should_stop) {
                self.settle_as_won(path);
            }
            let wanted =
                LEAST_SLICED_NODES.max(nodes) * roots.0.len() as u64 / (nodes - before).max(1);
            count = wanted.clamp(1, (GROWTH * count).min(sliced::MOST_ROOTS) as u64) as usize;
        }
    }

    fn run_beam_if_due<const BITS: usize>(&self, expander: &mut Expander) -> bool {
        let now = self.monitor.nodes();
        let take_turn = |due: u64| (due <= now).then_some(u64::MAX);
        if self.next_beam.fetch_update(Relaxed, Relaxed, take_turn).is_err() {
            return false;
        }
        let mut beam = lock(&self.beam);
        let should_stop = |expander: &mut Expander| {
            self.monitor.poll(&mut expander.counters) || self.is_settled()
        };
        if let Some(answer) = beam.run::<BITS>(&self.question, &self.roots, expander, should_stop) {
            self.settle(answer);
        }
        if beam.was_refused {
            self.monitor.memory_was_refused();
        }
        self.next_beam.store(self.monitor.nodes().saturating_add(beam.cooldown), Relaxed);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::limits::Clock;

    #[test]
    fn a_tile_that_the_beam_reports_after_a_stop_is_kept() {
        let shared = Shared::new(Monitor::new(Default::default(), Clock::start_if(false), 0));
        let made = |rank| Answer { made: Some((rank, Path::EMPTY)), nothing_higher: false };
        for answer in [Answer::default(), made(9), made(8)] {
            shared.settle(answer);
        }
        assert_eq!(lock(&shared.answer).made.map(|(rank, _)| rank), Some(9));
    }
}
