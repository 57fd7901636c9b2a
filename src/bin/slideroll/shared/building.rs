//! Building tables, with progress on a terminal.

use std::num::NonZeroUsize;

use slideroll::tiles::tablebase::TableBuilder;

use crate::shared::{console, parallel, signals};

const PROGRESS_STEPS: f64 = 1000.0;

/// A builder that Ctrl-C stops. Its bar goes when a build is done, or when the builder is dropped.
pub fn builder(threads: Option<NonZeroUsize>) -> TableBuilder {
    let bar = console::progress_bar(PROGRESS_STEPS as u64, "{bar:30} {percent}% in {elapsed}");
    let mut builder = TableBuilder::new();
    builder.threads(parallel::threads(threads)).cancel_flag(signals::cancel_flag().clone());
    builder.on_progress(move |progress| match progress.done {
        1.0.. => bar.finish_and_clear(),
        done => bar.set_position((done * PROGRESS_STEPS) as u64),
    });
    builder
}
