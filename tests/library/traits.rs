//! The traits that programs need of the public types, to share them between threads, use them as
//! keys and box them as errors. The compiler checks these.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;

use slideroll::{Cell, Direction, dice, text, tiles};

const fn shared<T: Debug + Send + Sync>() {}
const fn value<T: Clone + Eq + Hash + Debug + Send + Sync>() {}
const fn key<T: Copy + Ord + Hash + Debug + Send + Sync>() {}
const fn error<T: Error + Send + Sync + 'static>() {}

const _: &[()] = &[
    key::<(Cell, Direction, dice::Face, dice::Orientation)>(),
    key::<(tiles::SmallBoard<2, 3>, tiles::FixedBoard<5, 5>, tiles::Symmetry)>(),
    value::<(tiles::Board, tiles::Slide<tiles::Board>, tiles::MoveSet, tiles::Tuple)>(),
    value::<(tiles::Turn, tiles::Stop, tiles::Source)>(),
    value::<(dice::Die<String>, dice::Grid, dice::Pose, dice::Step, dice::Finish, dice::Cycle)>(),
    value::<(text::DiceCase, text::Layout, text::ReadErrorKind)>(),
    shared::<(tiles::Solver, tiles::Outcome, tiles::Hint, tiles::Endgames)>(),
    shared::<(tiles::LineTable<f32>, tiles::FixedLineTable<3, 5>)>(),
    shared::<(tiles::Game<tiles::Board>, tiles::Batch)>(),
    shared::<(dice::Regions, dice::Walk, dice::Steps)>(),
    error::<tiles::BatchError>(),
    error::<tiles::BoardError>(),
    error::<tiles::EndgameError>(),
    error::<tiles::LookaheadError>(),
    shared::<(tiles::network::Network, tiles::network::Trainer, tiles::Verdict)>(),
    error::<tiles::network::NetworkError>(),
    error::<tiles::OddsError>(),
    error::<tiles::OverflowError>(),
    error::<tiles::ReplayError>(),
    error::<tiles::StepAllError>(),
    error::<tiles::TupleError>(),
    error::<dice::GridError>(),
    error::<dice::WalkError>(),
    error::<text::ReadError>(),
];
