//! The best-tile search inside other programs: their pools, their forks and their limits.
//!
//! No test here measures time. Each would hang or panic if the search waited for other threads.

use std::cell::RefCell;
use std::sync::{Barrier, mpsc};
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use slideroll::tiles::{FixedBoard, Solver, Stop, TileBoard, best_tile};

use crate::search::dense;

/// The fewest with which a search is sliced.
const MOVES: u8 = 11;

fn answer(seed: u64) -> u64 {
    Solver::new().threads(1).best_tile(&dense(seed, 20), MOVES).best_tile
}

#[test]
fn a_busy_pool_holds_up_no_search() {
    const THREADS: usize = 3;
    let pool = ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap();
    let (all_searched, (sender, receiver)) = (Barrier::new(THREADS), mpsc::channel());
    // No thread of the pool is free until the search is over.
    pool.broadcast(|context| {
        if context.index() == 0 {
            let mut solver = Solver::new();
            let outcome =
                solver.time_limit(Some(Duration::from_millis(20))).best_tile(&dense(1, 64), 30);
            sender.send((outcome.stopped, best_tile(&dense(1, 20), MOVES))).unwrap();
        }
        all_searched.wait();
    });
    assert_eq!(receiver.recv(), Ok((Some(Stop::TimeLimit), answer(1))));
}

#[test]
fn a_search_runs_none_of_its_callers_jobs() {
    thread_local!(static SOLVER: RefCell<Solver> = RefCell::default());
    let solve =
        |seed| SOLVER.with_borrow_mut(|solver| solver.best_tile(&dense(seed, 20), MOVES).best_tile);
    let pool = ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let tiles: Vec<u64> = pool.install(|| (0..60).into_par_iter().map(solve).collect());
    assert!(tiles.into_iter().eq((0..60).map(answer)));
}

#[test]
fn a_panic_in_a_progress_report_reaches_the_caller_and_spoils_no_later_search() {
    let mut solver = Solver::new();
    solver.threads(3).on_progress(|_| panic!("from the report"));
    let search = std::panic::AssertUnwindSafe(|| solver.best_tile(&dense(1, 64), 30));
    let panic = std::panic::catch_unwind(search).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"from the report"));
    assert_eq!(solver.on_progress(|_| {}).best_tile(&dense(1, 20), MOVES).best_tile, answer(1));
}

/// Runs one ignored test of this file in a process of its own, and returns what it printed.
#[cfg(target_os = "linux")]
fn alone(name: &str, environment: &[(&str, &str)]) -> String {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args([
        "--ignored",
        "--exact",
        "--test-threads=1",
        "--nocapture",
        &format!("guest::{name}"),
    ]);
    let output = command.envs(environment.iter().copied()).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(printed.contains("1 passed") && !printed.contains("panicked"), "{printed}");
    printed
}

#[cfg(target_os = "linux")]
#[test]
fn searches_survive_a_fork_and_refused_threads_and_keep_to_their_memory() {
    alone("after_a_fork", &[]);
    // No system has room for such stacks.
    alone("without_threads", &[("RUST_MIN_STACK", "1000000000000000")]);
    alone("with_many_threads", &[]);
    alone("threads_that_start_together_build_one_table", &[]);
    alone("after_a_fork_during_a_build", &[]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a process of its own"]
fn after_a_fork() {
    use fork::{Fork, fork, waitpid};

    let (board, expected, mut own) = (dense(1, 20), answer(1), Solver::new());
    assert_eq!(
        [best_tile(&board, MOVES), own.threads(3).best_tile(&board, MOVES).best_tile],
        [expected; 2]
    );
    match fork().unwrap() {
        Fork::Parent(child) => assert_eq!(waitpid(child).unwrap(), 0),
        Fork::Child => {
            let tiles = [best_tile(&board, MOVES), own.best_tile(&board, MOVES).best_tile];
            std::process::exit(i32::from(tiles != [expected; 2]));
        }
    }
}

#[test]
#[ignore = "needs a process of its own"]
fn threads_that_start_together_build_one_table() {
    let ready = Barrier::new(32);
    let first_move = || {
        ready.wait();
        allocation_counter::measure(|| _ = FixedBoard::<5, 5>::new().slides()).bytes_total
    };
    let bytes: u64 = std::thread::scope(|scope| {
        [(); 32].map(|()| scope.spawn(first_move)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!(bytes >> 20, 8);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a process of its own"]
fn after_a_fork_during_a_build() {
    use fork::{Fork, fork, waitpid};

    let (parent, (building, is_building)) = (std::process::id(), mpsc::channel());
    let table = std::sync::Arc::new(slideroll::tiles::FixedLineTable::<2, 2>::new(move |_| {
        // In the parent, the build never ends.
        while std::process::id() == parent {
            let _ = building.send(());
            std::thread::park();
        }
        1.0
    }));
    let shared = table.clone();
    std::thread::spawn(move || shared.sum(FixedBoard::new()));
    is_building.recv().unwrap();
    match fork().unwrap() {
        Fork::Parent(child) => assert_eq!(waitpid(child).unwrap(), 0),
        Fork::Child => std::process::exit(i32::from(table.sum(FixedBoard::new()) != 4.0)),
    }
}

#[test]
#[ignore = "needs a process of its own"]
fn without_threads() {
    assert!(std::thread::Builder::new().spawn(|| {}).is_err());
    for threads in [0, 0, 4] {
        assert_eq!(
            Solver::new().threads(threads).best_tile(&dense(1, 20), MOVES).best_tile,
            answer(1)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a process of its own"]
fn with_many_threads() {
    let peak_mebibytes = || -> u64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let mut words = status.split_whitespace().skip_while(|&word| word != "VmHWM:");
        words.nth(1).unwrap().parse::<u64>().unwrap() >> 10
    };
    let (before, mut solver) = (peak_mebibytes(), Solver::new());
    solver.threads(256).memory_limit(16 << 20).node_limit(Some(1_500_000));
    let outcome = solver.best_tile(&dense(1, 20), 22);
    assert!(outcome.statistics.memory > 6 << 20, "the memory never filled: {outcome:?}");
    assert!(peak_mebibytes() - before <= 24, "{} MiB", peak_mebibytes() - before);
}

#[test]
fn a_search_ends_when_it_is_called_during_a_panic() {
    struct Searches(mpsc::Sender<u64>);
    impl Drop for Searches {
        fn drop(&mut self) {
            let mut solver = Solver::new();
            let outcome =
                solver.threads(2).node_limit(Some(1 << 18)).best_tile(&dense(1, 20), MOVES);
            self.0.send(outcome.upper_bound).unwrap();
        }
    }
    let (sender, receiver) = mpsc::channel();
    let unwinding = move || {
        let _searches = Searches(sender);
        std::panic::resume_unwind(Box::new(()))
    };
    assert!(std::thread::spawn(unwinding).join().is_err());
    assert!(receiver.iter().eq([answer(1)]));
}

#[test]
fn a_progress_report_may_run_the_pools_jobs() {
    let (pool, all_searched) =
        (ThreadPoolBuilder::new().num_threads(2).build().unwrap(), Barrier::new(2));
    let stops = pool.broadcast(|context| {
        let mut solver = Solver::new();
        solver.time_limit(Some(Duration::from_millis(250))).on_progress(|_| _ = rayon::yield_now());
        let stop = (context.index() == 0).then(|| solver.best_tile(&dense(1, 20), 22).stopped);
        all_searched.wait();
        stop.flatten()
    });
    assert_eq!(stops, [Some(Stop::TimeLimit), None]);
}
