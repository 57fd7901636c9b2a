//! The best move of the real game.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::time::Duration;

use engine::tiles::{self, EndgameError, HintError, Source};

use crate::arguments::{Grid, Limits, Odds, nonzero, text};
use crate::cancel::watched;
use crate::networks::Network;
use crate::status::{Error, Result, Status, call, call_into, call_new, invalid, not_null};
use crate::tables::{Table, build_error, builder, numbers_of};

/// Gives hints for boards of any shape. Keep it from move to move, since it owns a cache.
pub struct Player(tiles::Player, tiles::Limits);

/// The tables that make play on 4x4 with the real game's odds far stronger.
pub struct Endgames(Arc<tiles::Endgames>);

/// The best move, and the value of each.
#[repr(C)]
pub struct Hint {
    /// A direction, or -1 if the game is over. The search may pick among a table's nearly equal moves.
    pub direction: i32,
    /// By direction, with NaN for a move that is not legal. Higher is better.
    pub values: [f64; 4],
    /// The nodes that were searched.
    pub nodes: u64,
    /// Whether the values are a table's.
    pub from_table: bool,
    /// Whether a limit or a cancel flag ended the search.
    pub stopped: bool,
}

/// What the values of a hint are. Later versions may add kinds, whose values are an order too.
#[repr(C)]
pub enum Values {
    /// They compare only with each other.
    Order = 0,
    /// The chance of making the goal, by the rules of a table's formation.
    Chance = 1,
    /// The score to come, with the move's own reward.
    Score = 2,
    /// The chance of making the goal and leaving the board safe, by an endgame table.
    SafeChance = 3,
    /// The estimated chance of surviving until the tiles of 512 or more have grown by 512.
    Survival = 4,
}

/// How to read the values of a hint.
#[repr(C)]
pub struct Meaning {
    pub values: Values,
    /// The face value whose chance they are, or 0 if there is none.
    pub goal: u64,
}

fn endgame_error(error: EndgameError) -> Error {
    match error {
        EndgameError::Build(cause) => build_error(cause),
        _ => Status::File.because(error),
    }
}

fn hint_error(error: HintError) -> Error {
    match error {
        HintError::Endgames(cause) => endgame_error(cause),
        HintError::Table { .. } => Status::File.because(error),
        _ => invalid(error),
    }
}

/// `effort` is the budget of nodes for a move, or 0 for the default. The limits hold for each hint.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_new(
    effort: u64,
    odds: Odds,
    limits: Limits,
    player: Option<&mut MaybeUninit<*mut Player>>,
) -> Status {
    call_new(player, || {
        let mut player = tiles::Player::new();
        player.odds(odds.checked()?);
        if let Some(nodes) = nonzero(effort) {
            player.effort(nodes);
        }
        Ok(Player(player, limits.checked()?))
    })
}

/// Makes the player use the tables where they fit. It keeps them alive, so you may free your handle.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_use_endgames(
    player: Option<&mut Player>,
    endgames: Option<&Endgames>,
) -> Status {
    call(|| {
        not_null(player, "player")?.0.endgames(not_null(endgames, "endgames")?.0.clone());
        Ok(())
    })
}

/// Adds an exact table, which answers before the endgames and the search wherever it fits and gives a move
/// some chance. It must have the player's odds. The player keeps it alive, so you may free your handle.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_use_table(
    player: Option<&mut Player>,
    table: Option<&Table>,
) -> Status {
    call(|| {
        not_null(player, "player")?.0.table(not_null(table, "table")?.0.clone());
        Ok(())
    })
}

/// Makes the search evaluate by a network, so that its values are the score to come. The player keeps it alive, so you
/// may free your handle.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_use_network(
    player: Option<&mut Player>,
    network: Option<&Network>,
) -> Status {
    call(|| {
        not_null(player, "player")?.0.network(not_null(network, "network")?.0.clone());
        Ok(())
    })
}

/// Makes the player look past this many spawns, in place of its effort.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_depth(player: Option<&mut Player>, spawns: u8) -> Status {
    call(|| {
        not_null(player, "player")?.0.depth(spawns);
        Ok(())
    })
}

/// Makes the player search each board for this long, in place of its effort. That is not being `stopped`.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_think(player: Option<&mut Player>, seconds: f64) -> Status {
    call(|| {
        let time = Duration::try_from_secs_f64(seconds).map_err(invalid)?;
        not_null(player, "player")?.0.think(time);
        Ok(())
    })
}

fn hint(player: Option<&mut Player>, board: &tiles::Board) -> Result<(Hint, Meaning)> {
    let Player(player, limits) = not_null(player, "player")?;
    // A player may have moved to another thread since its last hint.
    limits.cancel = watched();
    let hint = player.limits(limits.clone()).best_move(board).map_err(hint_error)?;
    let meaning = match hint.meaning {
        tiles::Meaning::Chance { goal } => Meaning { values: Values::Chance, goal },
        tiles::Meaning::SafeChance { goal } => Meaning { values: Values::SafeChance, goal },
        tiles::Meaning::Survival => Meaning { values: Values::Survival, goal: 0 },
        tiles::Meaning::Score => Meaning { values: Values::Score, goal: 0 },
        _ => Meaning { values: Values::Order, goal: 0 },
    };
    let (from_table, stopped) = (hint.source == Source::Table, hint.stopped.is_some());
    let (direction, values) = numbers_of(hint.best, hint.values);
    Ok((Hint { direction, values, nodes: hint.nodes, from_table, stopped }, meaning))
}

/// Searches on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_player_hint(
    player: Option<&mut Player>,
    board: Grid,
    result: Option<&mut MaybeUninit<Hint>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the cells are valid.
        Ok(hint(player, &unsafe { board.board() }?)?.0)
    })
}

/// The same hint, and what its values are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_player_hint_with_meaning(
    player: Option<&mut Player>,
    board: Grid,
    result: Option<&mut MaybeUninit<Hint>>,
    meaning: Option<&mut MaybeUninit<Meaning>>,
) -> Status {
    call_into(result, || {
        let place = not_null(meaning, "meaning")?;
        // SAFETY: the caller promises that the cells are valid.
        let (hint, meaning) = hint(player, &unsafe { board.board() }?)?;
        place.write(meaning);
        Ok(hint)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_player_free(player: Option<Box<Player>>) {
    drop(player);
}

/// Opens the tables in a folder. With `build`, those that are missing or damaged are built on that many
/// threads, or with 0 on all cores: 2.2 GB, and a few minutes of processor time. Without, nothing is written.
/// A table that a hint finds damaged is built again under the cancel flag that this call watched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_endgames_open(
    folder: *const c_char,
    build: bool,
    threads: usize,
    endgames: Option<&mut MaybeUninit<*mut Endgames>>,
) -> Status {
    call_new(endgames, || {
        // SAFETY: the caller promises that the text is valid.
        let folder = unsafe { text(folder, "folder") }?;
        let tables = if build {
            tiles::Endgames::open_or_build(folder, builder(threads, 0), |_| ())
        } else {
            tiles::Endgames::open(folder)
        };
        Ok(Endgames(Arc::new(tables.map_err(endgame_error)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_endgames_free(endgames: Option<Box<Endgames>>) {
    drop(endgames);
}
