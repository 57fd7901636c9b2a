//! The endgame tables against their naive twins, and the learned search against itself: its values
//! may depend neither on how a board lies, nor on its caches.

#![no_main]

use libfuzzer_sys::fuzz_target;
use slideroll::Direction;
#[cfg(fuzzing)]
use slideroll::tiles::TinyTables;
use slideroll::tiles::{Board, Player, Symmetry, TileBoard};

thread_local! {
    #[cfg(fuzzing)]
    static TWINS: (TinyTables, tempfile::TempDir) = {
        let folder = tempfile::tempdir().unwrap();
        (TinyTables::new(folder.path()), folder)
    };
    static USED: std::cell::RefCell<Player> = Default::default();
}

fuzz_target!(|input: (u8, u8, [u8; 16])| {
    let (depth, largest, cells) = input;
    #[cfg(fuzzing)]
    TWINS.with(|twins| twins.0.compare(std::array::from_fn(|cell| cells[cell] % 4)));

    let cells = cells.map(|cell| cell % (1 + largest % 20));
    let (board, depth) = (Board::from_exponents(4, 4, &cells).unwrap(), depth % 3);
    let plain = Player::new().depth(depth).memory_limit(0).best_move(&board).unwrap();
    for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL) {
        let hint = USED.with_borrow_mut(|player| player.depth(depth).best_move(&form)).unwrap();
        assert_eq!(Direction::ALL.map(|to| hint.value(symmetry.map_direction(to))), plain.values);
    }
});
