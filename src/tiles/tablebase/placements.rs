//! The ways in which a formation lies on a board: its drawings, and their turns and flips.
//!
//! With one drawing, a symmetry may move the free cells among themselves. With several, it takes one
//! drawing to another, and only the first of each such *class* has its boards stored.

use rustc_hash::FxHashMap;

use super::formation::{ByPlace, Drawing, Formation, locked_mask, place_of};
use crate::Cell;
use crate::tiles::boards::Symmetry;

/// One drawing.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Its index in the formation.
    pub(super) drawing: usize,
    pub(super) class: u16,
    /// For each of the formation's free places: where that cell of the class's first drawing is in this one.
    pub(super) places: ByPlace<u8>,
}

pub(super) struct Placements {
    /// By drawing.
    pub(super) all: Vec<Placement>,
    /// The first drawing of each class.
    pub(super) classes: Vec<usize>,
    /// Where each place goes under each symmetry that leaves a lone drawing as it is. The first is the
    /// identity, and no two move the free cells alike.
    pub(super) symmetries: Vec<ByPlace<usize>>,
    /// The symmetries in which a board can fit differently.
    pub(super) readings: Vec<Symmetry>,
    by_mask: FxHashMap<u16, usize>,
}

impl Placements {
    pub(super) fn new(formation: &Formation) -> Self {
        let (drawings, rows, columns) = (&formation.drawings, formation.rows, formation.columns);
        let images_under = |symmetry: Symmetry| {
            let mut images: ByPlace<usize> = std::array::from_fn(|place| place);
            for cell in Cell::all(rows, columns) {
                images[place_of(cell)] = place_of(symmetry.map_cell(cell, rows, columns)?);
            }
            Some((symmetry, images))
        };
        let of_shape: Vec<_> = Symmetry::ALL.into_iter().filter_map(images_under).collect();
        let by_mask: FxHashMap<_, _> = drawings.iter().map(locked_mask).zip(0..).collect();
        let index_of = |image: Drawing| {
            by_mask.get(&locked_mask(&image)).copied().filter(|&index| drawings[index] == image)
        };
        let mut of_formation: Vec<_> = of_shape.iter().map(|(_, images)| *images).collect();
        of_formation.retain(|images| {
            drawings.iter().all(|drawing| index_of(moved(drawing, images)).is_some())
        });

        let (mut all, mut classes) = (vec![None; drawings.len()], Vec::new());
        for (first, drawing) in drawings.iter().enumerate() {
            if all[first].is_some() {
                continue;
            }
            for images in &of_formation {
                let (image, mut places) = (index_of(moved(drawing, images)), ByPlace::default());
                for (place, own) in formation.free_places().zip(formation.free_places_of(drawing)) {
                    places[place] = images[own] as u8;
                }
                let (drawing, class) = (image.expect("it is a symmetry"), classes.len() as u16);
                all[drawing].get_or_insert(Placement { drawing, class, places });
            }
            classes.push(first);
        }

        let (mut symmetries, mut readings) = (of_formation, of_shape);
        if formation.has_moving_tiles() {
            symmetries.truncate(1);
        } else {
            keep_firsts(&mut symmetries, |images| {
                formation.free_places().map(|place| images[place]).collect::<Vec<_>>()
            });
            keep_firsts(&mut readings, |(_, images)| images.map(|image| drawings[0][image]));
        }
        let readings = readings.into_iter().map(|(symmetry, _)| symmetry).collect();
        Self { all: all.into_iter().flatten().collect(), classes, symmetries, readings, by_mask }
    }

    /// The drawing that locks just these places.
    pub(super) fn with_mask(&self, mask: u16) -> Option<&Placement> {
        self.by_mask.get(&mask).map(|&drawing| &self.all[drawing])
    }
}

fn moved(drawing: &Drawing, images: &ByPlace<usize>) -> Drawing {
    let mut moved = *drawing;
    images.iter().zip(drawing).for_each(|(&image, &rule)| moved[image] = rule);
    moved
}

/// Drops each item whose key an earlier one has.
fn keep_firsts<T, K: PartialEq>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = Vec::new();
    items.retain(|item| {
        let is_new = !seen.contains(&key(item));
        seen.push(key(item));
        is_new
    });
}
