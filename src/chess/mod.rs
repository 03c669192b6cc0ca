//! The rules: boards, pieces, material, positions, moves, values, and games.

mod board;
mod collection;
mod game;
mod material;
mod piece;
mod position;
mod selection;
mod value;

pub(crate) use board::square_set::{SquareSet, set_operators};
pub use board::{Board, square_set::Square};
pub(crate) use board::{Symmetry, attacks::Attacks};
pub(crate) use collection::Collection;
pub(crate) use game::rules::Castling;
#[cfg(feature = "cli")]
pub(crate) use game::{catalogue::DEFINITIONS, replay::Replay};
pub use game::{catalogue::Games, named::Game, rules::Rules};
pub use material::{Army, Configuration};
pub use piece::{Color, Piece, Pieces, Role};
pub(crate) use position::survey::Survey;
pub use position::{Position, builder::PositionBuilder, moves::Move};
pub use selection::{PawnRanks, Selection};
pub use value::category::Category;
pub(crate) use value::category::Judgement;
pub use value::evaluation::{Distance, Evaluation, Wdl};
pub(crate) use value::metric::Effect;
pub use value::{Value, metric::Metric};
