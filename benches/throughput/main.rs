//! Throughput of each kernel beside its naive twin. Every benchmark first checks its answer.

mod array;
mod baseline;
mod boards;
mod dice;
mod expectimax;
mod inputs;
mod moves;
mod reading;
mod search;
mod tablebase;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    moves::benchmark(&mut criterion);
    boards::benchmark(&mut criterion);
    search::benchmark(&mut criterion);
    expectimax::benchmark(&mut criterion);
    tablebase::benchmark(&mut criterion);
    dice::benchmark(&mut criterion);
    reading::benchmark(&mut criterion);
    criterion.final_summary();
}
