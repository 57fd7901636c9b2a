//! The built-in search between the endgame tables. Its evaluation pulls large tiles into the block at
//! the top left, so a board is searched in the form that is nearest to that.

use super::evaluation::Evaluation;
use super::line_sum::LineSum;
use super::search::{Aim, Found, Search, Settings, Valuer};
use super::weights::{Formula, Lines, Weights};
use crate::Direction;
use crate::support::once::BuiltOnce;
use crate::tiles::boards::line_values::LineValues;
use crate::tiles::boards::tile::bit_length;
use crate::tiles::boards::{Board, FixedBoard, OverflowError, Symmetry, TileBoard};

fn evaluation() -> LineSum<&'static LineValues> {
    static VALUES: BuiltOnce<[LineValues; 2]> = BuiltOnce::new();
    let values = |lines| {
        let formula = Formula::new(Weights::WITH_ENDGAMES, lines);
        LineValues::new(move |line| formula.line(line))
    };
    let [rows, columns] =
        VALUES.get_or_init(|| Box::new([Lines::Rows, Lines::Columns].map(values)));
    LineSum { rows, columns }
}

pub(super) struct ToBlock {
    search: Search<'static, FixedBoard<4, 4>>,
    formula: Formula,
}

impl ToBlock {
    pub(super) fn new() -> Self {
        let formula = Formula::new(Weights::WITH_ENDGAMES, Lines::Rows);
        Self { search: Search::new(evaluation(), Aim::HeuristicThenScore), formula }
    }
}

impl Valuer<Board> for ToBlock {
    fn values(&mut self, board: &Board, settings: &Settings) -> Result<Found, OverflowError> {
        let board = FixedBoard::<4, 4>::try_from(board).expect("the tables serve only 4x4");
        let forms = board.symmetric_forms().zip(Symmetry::ALL);
        let valued = forms.map(|(form, symmetry)| (evaluation().value(&form), form, symmetry));
        let (value, form, symmetry) =
            valued.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a board is one of its forms");
        let penalty = self.formula.loss_penalty(bit_length(board.largest_tile() >> 1));
        let found = self.search.run(&form, value - penalty, settings)?;
        let values = Direction::ALL.map(|to| found.values[symmetry.map_direction(to).index()]);
        Ok(Found { values, ..found })
    }
}
