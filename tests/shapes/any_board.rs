//! Every kind of board behind one trait object, with plain rows for results. Only these few lines
//! are compiled for each shape. The fuzzers use this file too.

use slideroll::tiles::{Board, MoveSet, SpawnOdds, Symmetry, TileBoard, Tuple};
use slideroll::{Cell, Direction};

use super::agreement::Rows;

pub trait AnyBoard {
    fn slides(&self) -> Option<Vec<(Rows, u64, bool)>>;
    fn slide(&self, direction: Direction) -> (Rows, u64, bool);
    fn legal_moves(&self) -> MoveSet;
    fn empty_cells(&self) -> Vec<Cell>;
    fn largest_sum_and_empty(&self) -> (u64, u64, usize);
    fn spawns(&self, odds: SpawnOdds, most: usize) -> Vec<(Rows, Cell, u64, f64)>;
    fn spawn_with(&self, odds: SpawnOdds, random: u64) -> Option<Rows>;
    fn symmetric_forms(&self) -> Vec<Rows>;
    fn transformed(&self, symmetry: Symmetry) -> Option<Rows>;
    fn canonical(&self) -> (Rows, Symmetry);
    fn with_tile(&self, cell: Cell, tile: u64) -> Rows;
    fn write_and_read_exponents(&self, exponents: &mut [u8]) -> bool;
    fn tuple_index(&self, tuple: &Tuple) -> Option<usize>;
    fn general(&self) -> Board;
}

/// Reading a board back shows stray bits, and lanes that are wider than they need be.
#[inline(never)]
fn plain<B: TileBoard>(board: &B) -> Rows {
    let rows = board.to_rows();
    assert!(B::from_rows(&rows).is_ok_and(|read| read == *board), "{rows:?}");
    rows
}

fn list<T>(next: &mut dyn FnMut() -> Option<T>) -> Vec<T> {
    std::iter::from_fn(next).collect()
}

impl<B: TileBoard> AnyBoard for B {
    fn slides(&self) -> Option<Vec<(Rows, u64, bool)>> {
        let slides = B::slides(self).ok()?;
        let mut slides = slides.iter();
        Some(list(&mut || slides.next().map(|to| (plain(&to.board), to.reward, to.moved))))
    }

    fn slide(&self, direction: Direction) -> (Rows, u64, bool) {
        let slide = B::slide(self, direction).unwrap();
        (plain(&slide.board), slide.reward, slide.moved)
    }

    fn legal_moves(&self) -> MoveSet {
        B::legal_moves(self)
    }

    fn empty_cells(&self) -> Vec<Cell> {
        let mut cells = B::empty_cells(self);
        list(&mut || cells.next())
    }

    fn largest_sum_and_empty(&self) -> (u64, u64, usize) {
        (self.largest_tile(), self.tile_sum(), self.empty_count())
    }

    fn spawns(&self, odds: SpawnOdds, most: usize) -> Vec<(Rows, Cell, u64, f64)> {
        let mut spawns = B::spawns(self, odds).take(most);
        list(&mut || spawns.next().map(|to| (plain(&to.board), to.cell, to.tile, to.probability)))
    }

    fn spawn_with(&self, odds: SpawnOdds, random: u64) -> Option<Rows> {
        Some(plain(&B::spawn_with(self, odds, random)?))
    }

    fn symmetric_forms(&self) -> Vec<Rows> {
        let mut forms = B::symmetric_forms(self);
        list(&mut || Some(plain(&forms.next()?)))
    }

    fn transformed(&self, symmetry: Symmetry) -> Option<Rows> {
        Some(plain(&B::transformed(self, symmetry)?))
    }

    fn canonical(&self) -> (Rows, Symmetry) {
        let (board, symmetry) = B::canonical(self);
        (plain(&board), symmetry)
    }

    fn with_tile(&self, cell: Cell, tile: u64) -> Rows {
        plain(&B::with_tile(self, cell, tile).unwrap())
    }

    fn write_and_read_exponents(&self, exponents: &mut [u8]) -> bool {
        let is_written = self.write_exponents(exponents).is_ok();
        let read = B::from_exponents(self.rows(), self.columns(), exponents);
        assert!(!is_written || read.is_ok_and(|read| read == *self), "{exponents:?}");
        is_written
    }

    fn tuple_index(&self, tuple: &Tuple) -> Option<usize> {
        B::tuple_index(self, tuple).ok()
    }

    fn general(&self) -> Board {
        self.clone().into()
    }
}
