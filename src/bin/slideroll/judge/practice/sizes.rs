use super::case::Shape;

/// The shapes that inputs may have.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub shortest_side: usize,
    pub largest: Shape,
    pub are_square: bool,
}

impl Sizes {
    /// The nearest shape that is allowed.
    pub fn fit(self, Shape { rows, columns }: Shape) -> Shape {
        let rows = rows.clamp(self.shortest_side, self.largest.rows);
        let columns = columns.clamp(self.shortest_side, self.largest.columns);
        Shape { rows, columns: if self.are_square { rows } else { columns } }
    }

    pub fn square(self, side: usize) -> Shape {
        self.fit(Shape::square(side))
    }

    pub fn allow(self, shape: Shape) -> bool {
        self.fit(shape) == shape
    }
}
