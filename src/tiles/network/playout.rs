//! A game in training, on the fastest kind of board for its shape.

use super::features::Exponents;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{Board, BoardJob, SpawnOdds, TileBoard};

/// The legal moves of a position.
pub(super) struct Choices {
    pub(super) count: usize,
    pub(super) rewards: [u64; 4],
    pub(super) afterstates: [Exponents; 4],
}

/// The learner is compiled once, and only these small functions for each kind.
pub(super) trait Playout {
    fn start(&mut self, board: &Board, choices: &mut Choices);
    /// Makes the move with this index among the last choices, and a spawn.
    fn play(&mut self, choice: usize, odds: &SpawnOdds, random: u64, choices: &mut Choices);
    fn largest_tile(&self) -> u64;
}

struct On<B> {
    position: B,
    afterstates: [B; 4],
}

pub(super) fn playout(empty: &Board) -> Box<dyn Playout> {
    struct New;
    impl BoardJob for New {
        type Output = Box<dyn Playout>;

        fn run<B: TileBoard>(self, position: B) -> Self::Output {
            Box::new(On { afterstates: [(); 4].map(|()| position.clone()), position })
        }
    }
    empty.with_fastest_kind(New)
}

impl<B: TileBoard> On<B> {
    #[inline(never)]
    fn list(&mut self, choices: &mut Choices) {
        let (cells, mut count) = (self.position.rows() * self.position.columns(), 0);
        // A move that is not legal is written too, and then overwritten, since no branch could be predicted.
        for slide in self.position.slides().expect("only a small board overflows") {
            let written = slide.board.write_exponents(&mut choices.afterstates[count % 4][..cells]);
            debug_assert!(written.is_ok());
            (choices.rewards[count % 4], self.afterstates[count % 4]) = (slide.reward, slide.board);
            count += usize::from(slide.moved);
        }
        choices.count = count;
    }
}

impl<B: TileBoard> Playout for On<B> {
    fn start(&mut self, board: &Board, choices: &mut Choices) {
        self.position = B::from_general(board, Private).expect("the start was checked");
        self.list(choices);
    }

    fn play(&mut self, choice: usize, odds: &SpawnOdds, random: u64, choices: &mut Choices) {
        let spawned = self.afterstates[choice].spawn_by(odds, || random, Private);
        self.position = spawned.expect("a move leaves an empty cell");
        self.list(choices);
    }

    fn largest_tile(&self) -> u64 {
        self.position.largest_tile()
    }
}
