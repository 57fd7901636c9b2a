//! Random networks beside their naive twin. The fuzzer uses this file too.

use slideroll::Cell;
use slideroll::reference::network::{Table, value};
use slideroll::tiles::network::{Network, Trainer};
use slideroll::tiles::{Board, TileBoard, Tuple};

pub fn naive_value(network: &Network, board: &Board) -> f64 {
    let tuples = network.tuples();
    let cells: Vec<Vec<_>> =
        tuples.iter().map(|tuple| tuple.cells().map(|at| (at.row, at.column)).collect()).collect();
    let table = |index: usize| Table {
        cells: &cells[index],
        bits: tuples[index].bits(),
        weights: network.weights(index).unwrap(),
    };
    value(&board.to_rows(), &(0..tuples.len()).map(table).collect::<Vec<_>>())
}

/// Draws a network and some boards from `below`, which gives a number below its argument. The weights are small whole
/// numbers, so that every sum is exact.
pub fn assert_values_agree(below: &mut dyn FnMut(usize) -> usize) {
    let (rows, columns, mut tuples) = (1 + below(8), 1 + below(8), Vec::<Tuple>::new());
    for _ in 0..=below(5) {
        let bits = [4, 4, 4, 1, 3, 5, 7][below(7)];
        let mut cells: Vec<_> = (0..=below((14 / bits).min(8)))
            .map(|_| Cell::new(below(rows), below(columns)))
            .collect();
        // Tuples that differ in one cell lie together in training.
        if let Some(last) =
            tuples.last().filter(|last| last.bits() == 4 && bits == 4 && below(2) == 0)
        {
            cells = last.cells().skip(1).chain([cells[0]]).collect();
        }
        tuples.push(Tuple::new(&cells, bits as u32).unwrap());
    }
    let (mut network, salt) = (Network::with_tuples(rows, columns, &tuples).unwrap(), below(1000));
    for tuple in 0..tuples.len() {
        for (index, weight) in network.weights_mut(tuple).unwrap().iter_mut().enumerate() {
            *weight = (((index + salt) * (2 * tuple + 7919)) % 1009) as f32;
        }
    }
    let before = network.try_clone().unwrap();
    // That copies the weights to the trainer's order and back.
    Trainer::new().games(0).train(&mut network).unwrap();
    assert!(
        (0..tuples.len()).all(|tuple| network.weights(tuple) == before.weights(tuple)),
        "{network:?}"
    );

    let features = tuples.len() * if rows == columns { 8 } else { 4 };
    for _ in 0..4 {
        let top = [4, 17, 41][below(3)];
        let exponents: Vec<_> = (0..rows * columns).map(|_| below(top) as u8).collect();
        let board = Board::from_exponents(rows, columns, &exponents).unwrap();
        let expected = naive_value(&network, &board);
        assert_eq!(f64::from(network.value(&board).unwrap()), expected, "{network:?} on {board:?}");
        network.update(&board, features as f32).unwrap();
        assert!(naive_value(&network, &board) >= expected + features as f64);
    }
}
