//! The boards that episodes start from.

use std::error::Error;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::stage::{LARGE, Position, board_of};
use crate::tiles::{Endgames, Player, SmallBoard, SpawnOdds, TileBoard};

/// Those that a game with tiles of up to 32768 passes through.
const STAGES: u16 = 128;
/// How often a stage is played, by its large tiles. Nearly all games are lost with five or six.
const SHARES: [f32; 8] = [0.3, 2.0, 7.0, 12.0, 19.0, 29.0, 27.0, 4.0];
/// The share of made-up starts whose last merges are undone, and whose least large tiles are out of order.
/// Play seldom leads there, but must know how bad that is, and how to mend it.
const UNMERGED: f32 = 0.4;
const KEPT_PER_STAGE: usize = 128;

pub struct Starts {
    /// The stages with each number of large tiles.
    stages: [Vec<u16>; SHARES.len()],
    /// By stage: tidy boards with which some episode entered it of late.
    entries: Vec<Vec<Position>>,
}

impl Starts {
    pub fn new() -> Self {
        let with =
            |count| (0..STAGES).filter(|stage| stage.count_ones() as usize == count).collect();
        Self { stages: std::array::from_fn(with), entries: vec![Vec::new(); STAGES.into()] }
    }

    pub fn keep(&mut self, entry: Position, rng: &mut Random) {
        let Some(entries) = self.entries.get_mut(usize::from(entry.stage.number)) else { return };
        if entries.len() < KEPT_PER_STAGE {
            entries.push(entry);
        } else {
            entries[rng.random_range(0..KEPT_PER_STAGE)] = entry;
        }
    }

    /// The first afterstate of some stage, which is made up with the given chance.
    pub fn draw(&self, made_up: f32, rng: &mut Random) -> Position {
        let mut share = rng.random::<f32>() * SHARES.iter().sum::<f32>();
        let is_past = |own: &f32| {
            share -= own;
            share < 0.0
        };
        let count = SHARES.iter().position(is_past).unwrap_or(0);
        let stage = *self.stages[count].choose(rng).expect("each count has a stage");
        let entry = self.entries[usize::from(stage)].choose(rng).copied();
        entry.filter(|_| rng.random::<f32>() >= made_up).unwrap_or_else(|| in_a_block(stage, rng))
    }
}

fn position(cells: [u8; 16]) -> Position {
    Position::new(board_of(cells.iter().fold(0, |word, &cell| word << 4 | u64::from(cell))))
}

/// The large tiles of a stage in a corner, with a few small ones.
fn in_a_block(stage: u16, rng: &mut Random) -> Position {
    let (mut cells, mut places) = ([0; 16], [0, 1, 4, 5, 2, 6, 8]);
    places[1..3].shuffle(rng);
    places[3..5].shuffle(rng);
    let mut tiles: Vec<_> =
        (0..7).rev().filter(|size| stage >> size & 1 == 1).map(|size| LARGE + size).collect();
    if rng.random::<f32>() < UNMERGED {
        while let Some(least) = tiles.last_mut().filter(|least| **least > LARGE) {
            *least -= 1;
            tiles.push(tiles[tiles.len() - 1]);
            if tiles.len() >= 6 || rng.random_ratio(1, 3) {
                break;
            }
        }
        tiles.truncate(places.len());
        let count = tiles.len();
        tiles[count.saturating_sub(4)..].shuffle(rng);
    }
    (cells[3], cells[7], cells[8], cells[9]) = (rng.random_range(2..4), 1, 2, 1);
    places.into_iter().zip(tiles).for_each(|(place, tile)| cells[place] = tile);
    for _ in 0..rng.random_range(1..3) {
        let empty: Vec<_> = (0..16).filter(|&place| cells[place] == 0).collect();
        cells[*empty.choose(rng).expect("most cells are empty")] = rng.random_range(1..4);
    }
    position(cells)
}

/// Any tiles anywhere, as in a beginner's game.
pub fn scattered(rng: &mut Random) -> Position {
    let (mut cells, largest) = ([0; 16], rng.random_range(6..=13));
    for cell in &mut cells[..rng.random_range(3..=7)] {
        *cell = rng.random_range(4..=largest);
    }
    for cell in &mut cells[7..rng.random_range(9..=14)] {
        *cell = rng.random_range(1..=4);
    }
    cells.shuffle(rng);
    position(cells)
}

/// Afterstates with five or six large tiles that the tables played well. Play with no search seldom meets them.
pub fn of_table_games(endgames: Endgames, seed: u64) -> Result<Vec<Position>, Box<dyn Error>> {
    const BOARDS: usize = 1_500_000;
    /// Five stages before 32768.
    const START: &str = "16384 8192 4096 4 / 1024 512 4 2 / 2 4 . . / . . . .";
    let (mut player, mut boards, rng) =
        (Player::new(), Vec::new(), &mut Random::seed_from_u64(seed));
    player.effort(5000).endgames(endgames.into());
    while boards.len() < BOARDS {
        let mut after: SmallBoard = START.parse()?;
        while let Some(board) =
            after.spawn(SpawnOdds::default(), rng).filter(|board| board.largest_tile() < 32_768)
        {
            let hint = player.best_move(&board)?;
            let Some(best) = hint.best else { break };
            after = board.slide(best)?.board;
            let position = Position::new(after);
            boards.extend(
                (position.stage.count >= 5 && hint.chance() > Some(0.5)).then_some(position),
            );
        }
    }
    Ok(boards)
}
