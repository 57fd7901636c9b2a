//! How every property test runs, and grids that shrink. `tests/shapes` uses this file too.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::ops::{Range, Shr};

use proptest::prelude::{Just, Rng as _, Strategy};
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Runs properties on the same cases every time, and writes no files.
pub struct Cases {
    seed: u64,
}

impl Cases {
    pub fn seeded(seed: u64) -> Self {
        Self { seed: seed << 32 }
    }

    /// Panics with the simplest value that it finds on which `property` panics.
    #[track_caller]
    pub fn check<S: Strategy>(&mut self, cases: u32, values: S, property: impl FnMut(S::Value)) {
        // With one seed for all, a loop over shapes would fill each shape in the same way.
        self.seed += 1;
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(self.seed),
            failure_persistence: None,
            // The default grows with `cases`, which is as low as 1 here.
            max_shrink_iters: 20_000,
            ..Config::default()
        };
        let property = RefCell::new(property);
        let outcome = TestRunner::new(config).run(&values, |value| {
            property.borrow_mut()(value);
            Ok(())
        });
        match outcome {
            Ok(()) => {}
            // On one line, where `Display` would give each cell a line.
            Err(TestError::Fail(why, value)) => {
                panic!("{why}\nshrunk to {value:?}")
            }
            Err(error) => panic!("{error}"),
        }
    }
}

/// A tile, an exponent or a number. It gets simpler by halving, and 0 is the simplest.
pub trait Entry: Copy + Debug + Default + PartialEq + Shr<u8, Output = Self> {}

impl Entry for u8 {}
impl Entry for u64 {}

/// Grids of the given rows and columns, which `fill` fills. They shrink by losing lines and by
/// halving and clearing cells, so a property that needs more of them says so with `prop_filter`.
///
/// Nested `vec`s would need `prop_flat_map` for the width, which draws new cells at each narrower
/// width and so loses a rare failure.
pub fn grids<T: Entry>(
    shapes: impl Strategy<Value = (usize, usize)>,
    fill: impl Fn(&mut Random, usize, usize) -> Vec<Vec<T>>,
) -> impl Strategy<Value = Vec<Vec<T>>> {
    Grids { shapes, fill }
}

/// [`grids`] that keep their one shape as they shrink.
pub fn grids_of_shape<T: Entry>(
    shape: (usize, usize),
    fill: impl Fn(&mut Random, usize, usize) -> Vec<Vec<T>>,
) -> impl Strategy<Value = Vec<Vec<T>>> {
    grids(Just(shape), fill).prop_filter("shape", move |rows| (rows.len(), rows[0].len()) == shape)
}

struct Grids<S, F> {
    shapes: S,
    fill: F,
}

impl<S: Debug, F> Debug for Grids<S, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Grids").field(&self.shapes).finish()
    }
}

impl<T, S, F> Strategy for Grids<S, F>
where
    T: Entry,
    S: Strategy<Value = (usize, usize)>,
    F: Fn(&mut Random, usize, usize) -> Vec<Vec<T>>,
{
    type Tree = GridTree<T>;
    type Value = Vec<Vec<T>>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let (rows, columns) = self.shapes.new_tree(runner)?.current();
        let failing =
            (self.fill)(&mut Random::seed_from_u64(runner.rng().next_u64()), rows, columns);
        Ok(GridTree { failing, trial: None, edits: Vec::new(), next: 0, untried: None })
    }
}

/// One way to make a grid simpler.
enum Edit {
    Remove { rows: Range<usize>, columns: Range<usize> },
    Clear(Range<usize>),
    Halve(Range<usize>),
}

impl Edit {
    /// The boldest of each kind come first. Cells count row by row.
    fn all(rows: usize, columns: usize) -> Vec<Self> {
        let blocks = |count: usize| {
            (0..=count.ilog2()).rev().flat_map(move |power| {
                (0..count).step_by(1 << power).map(move |start| start..start + (1 << power))
            })
        };
        let remove = |rows, columns| Self::Remove { rows, columns };
        (blocks(rows).map(|block| remove(block, 0..0)))
            .chain(blocks(columns).map(|block| remove(0..0, block)))
            // These keep a square square.
            .chain(blocks(rows.min(columns)).map(|block| remove(block.clone(), block)))
            .chain(blocks(rows * columns).map(Self::Clear))
            .chain(
                std::iter::once(0..rows * columns).chain(blocks(rows * columns)).map(Self::Halve),
            )
            .collect()
    }

    /// `None` if that changes nothing, or leaves nothing.
    fn apply<T: Entry>(&self, grid: &[Vec<T>]) -> Option<Vec<Vec<T>>> {
        let width = grid[0].len();
        let edited = |row: usize, column: usize| match self {
            Self::Remove { rows, columns } if rows.contains(&row) || columns.contains(&column) => {
                None
            }
            Self::Clear(cells) if cells.contains(&(row * width + column)) => Some(T::default()),
            Self::Halve(cells) if cells.contains(&(row * width + column)) => {
                Some(grid[row][column] >> 1)
            }
            _ => Some(grid[row][column]),
        };
        let simpler: Vec<Vec<T>> = (0..grid.len())
            .map(|row| (0..width).filter_map(|column| edited(row, column)).collect::<Vec<_>>())
            .filter(|row| !row.is_empty())
            .collect();
        (!simpler.is_empty() && simpler != grid).then_some(simpler)
    }
}

/// Goes round the edits, and keeps each that still fails, until a whole round keeps none.
struct GridTree<T> {
    failing: Vec<Vec<T>>,
    trial: Option<Vec<Vec<T>>>,
    edits: Vec<Edit>,
    next: usize,
    /// The edits left in the round, once shrinking has begun.
    untried: Option<usize>,
}

impl<T: Entry> GridTree<T> {
    fn next_trial(&mut self) -> Option<Vec<Vec<T>>> {
        loop {
            self.untried = Some(self.untried?.checked_sub(1)?);
            let index = self.next % self.edits.len();
            self.next = index + 1;
            if let Some(trial) = self.edits[index].apply(&self.failing) {
                return Some(trial);
            }
        }
    }
}

impl<T: Entry> ValueTree for GridTree<T> {
    type Value = Vec<Vec<T>>;

    fn current(&self) -> Self::Value {
        self.trial.as_ref().unwrap_or(&self.failing).clone()
    }

    fn simplify(&mut self) -> bool {
        match self.trial.take() {
            // The edit that worked may work again.
            Some(trial) => (self.failing, self.next) = (trial, self.next - 1),
            None if self.untried.is_some() => return false,
            None => {}
        }
        self.edits = Edit::all(self.failing.len(), self.failing[0].len());
        self.untried = Some(self.edits.len());
        self.trial = self.next_trial();
        self.trial.is_some()
    }

    fn complicate(&mut self) -> bool {
        let was_trial = self.trial.is_some();
        self.trial = self.next_trial();
        was_trial
    }
}
