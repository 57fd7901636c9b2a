//! The built-in player. Its evaluation is symmetric, but rounding and the order of the search are
//! not. So of all turns and flips of a board it searches just one, as the fastest kind of board.

use super::evaluation::Evaluation;
use super::line_sum::LineSum;
use super::search::{Aim, Found, Search, Settings, Valuer};
use super::weights::{Formula, Weights};
use crate::Direction;
use crate::support::once::BuiltOnce;
use crate::tiles::boards::line_values::LineValues;
use crate::tiles::boards::tile::bit_length;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{Board, BoardJob, OverflowError, Symmetry, TileBoard};

fn formula() -> &'static Formula {
    static FORMULA: BuiltOnce<Formula> = BuiltOnce::new();
    FORMULA.get_or_init(|| Box::new(Formula::new(Weights::TUNED)))
}

fn evaluation() -> LineSum<&'static LineValues> {
    static VALUES: BuiltOnce<LineValues> = BuiltOnce::new();
    let values = VALUES.get_or_init(|| Box::new(LineValues::new(|line| formula().line(line))));
    LineSum { rows: values, columns: values }
}

/// Keeps the search for the last shape, and for whether its evaluation was learned.
#[derive(Default)]
pub(super) struct BuiltIn(Option<((usize, usize, bool), AnySearch)>);

type AnySearch = Box<dyn Valuer<Board>>;

impl<B: TileBoard> Valuer<B> for BuiltIn {
    fn values(&mut self, board: &B, settings: &Settings) -> Result<Found, OverflowError> {
        let (general, is_tall): (Board, _) = (board.clone().into(), board.rows() > board.columns());
        let wide = if is_tall { general.transposed() } else { general };
        let least = wide.canonical().0;
        let kind = (least.rows(), least.columns(), settings.is_learned);
        self.0.take_if(|(last_kind, _)| *last_kind != kind);
        let (_, search) = self.0.get_or_insert_with(|| {
            let by_hand =
                B::on_wide_shape(NewSearch, Private).unwrap_or_else(|| fastest_search(&least));
            #[cfg(feature = "survival")]
            if settings.is_learned {
                return (kind, Box::new(super::least_risk::LeastRisk::new(by_hand)));
            }
            (kind, by_hand)
        });

        // On a symmetric board, the moves that are alike all take the value of the first.
        let mut images = [Direction::Down; 4];
        for &symmetry in
            wide.symmetries().iter().filter(|&&to| wide.transformed(to).as_ref() == Some(&least))
        {
            for (image, direction) in images.iter_mut().zip(Direction::ALL) {
                let turned =
                    if is_tall { Symmetry::Transpose.map_direction(direction) } else { direction };
                *image = symmetry.map_direction(turned).min(*image);
            }
        }
        let among = settings.among.iter().map(|to| images[to.index()]).collect();
        let found = search.values(&least, &Settings { among, ..settings.clone() })?;
        Ok(Found { values: images.map(|image| found.values[image.index()]), ..found })
    }
}

/// With many shapes, it is compiled once here. With one, it is left to the programs that use it.
#[cfg_attr(not(feature = "fast-shapes"), inline)]
fn fastest_search(board: &Board) -> AnySearch {
    struct OnWideShape;
    impl BoardJob for OnWideShape {
        type Output = Option<AnySearch>;

        fn run<B: TileBoard>(self, _: B) -> Self::Output {
            B::on_wide_shape(NewSearch, Private)
        }
    }
    board.with_fastest_kind(OnWideShape).unwrap_or_else(|| NewSearch.run(board.clone()))
}

struct NewSearch;

impl BoardJob for NewSearch {
    type Output = AnySearch;

    fn run<B: TileBoard>(self, _: B) -> AnySearch {
        Box::new(OnKind(Search::<B>::new(evaluation(), Aim::HeuristicThenScore)))
    }
}

/// Searches general boards as boards of the kind `B`, which must hold them.
struct OnKind<B>(Search<'static, B>);

impl<B: TileBoard> Valuer<Board> for OnKind<B> {
    fn values(&mut self, board: &Board, settings: &Settings) -> Result<Found, OverflowError> {
        let penalty = formula().loss_penalty(bit_length(board.largest_tile() >> 1));
        let board = B::from_general(board, Private).expect("the kind was chosen for this board");
        let loss = settings.loss.unwrap_or_else(|| evaluation().value(&board) - penalty);
        self.0.run(&board, loss, settings)
    }
}
