//! The stored forms of the 2048 types. Later versions must go on reading them.

use slideroll::Direction::{Down, Left};
use slideroll::tiles::{Board, FixedBoard, Game, MoveSet, SmallBoard, SpawnOdds, Symmetry};

use crate::serde_dice::{assert_refused, assert_stored};

#[test]
fn each_type_keeps_its_stored_form() {
    let (json, bytes) = ("[[2,0],[4,8]]", [2, 2, 2, 0, 2, 4, 8]);
    let board: FixedBoard<2, 2> = "2 . / 4 8".parse().unwrap();
    assert_stored(board, json, &bytes);
    assert_stored(Board::from(board), json, &bytes);
    assert_stored(SmallBoard::try_from(board).unwrap(), json, &bytes);
    assert_stored(MoveSet::from_iter([Down, Left]), r#"["left","down"]"#, &[2, 0, 3]);
    assert_stored(Symmetry::FlipLeftRight, r#""flip_left_right""#, &[1]);

    let odds = [&[2, 2][..], &0.9f64.to_le_bytes(), &[4], &0.1f64.to_le_bytes()].concat();
    assert_stored(
        Game::resume(board, 12, SpawnOdds::default()),
        r#"{"board":[[2,0],[4,8]],"score":12,"odds":[[2,0.9],[4,0.1]]}"#,
        &[&bytes[..], &[12], &odds].concat(),
    );
}

#[test]
fn what_a_constructor_refuses_is_refused() {
    assert_refused::<Board>("[[2,6]]", "6 is not a power of two");
    assert_refused::<SmallBoard<1, 1>>("[[65536]]", "cannot hold a tile of 65536");
    assert_refused::<FixedBoard<2, 2>>("[[2,2]]", "1 rows and 2 columns");
    assert_refused::<SpawnOdds>("[[2,-1.0]]", "the weight of 2");
}
