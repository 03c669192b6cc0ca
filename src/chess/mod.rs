//! The rules: boards, pieces, material, positions, moves and their notation.

mod attacks;
mod board;
mod builder;
mod collection;
mod evaluation;
mod fen;
mod material;
mod metric;
mod moves;
mod notation;
mod piece;
mod position;
mod selection;
mod square_set;
mod value;
#[cfg(feature = "cli")]
mod variant;

pub(crate) use attacks::Attacks;
pub use board::Board;
pub(crate) use board::Symmetry;
pub use builder::PositionBuilder;
pub(crate) use collection::Collection;
pub use evaluation::{Distance, Evaluation, Wdl};
pub use material::{Army, Configuration};
pub(crate) use metric::Effect;
pub use metric::Metric;
pub use moves::Move;
pub use piece::{Color, Piece, Pieces, Role};
pub use position::Position;
pub use selection::{PawnRanks, Selection};
pub use square_set::Square;
pub(crate) use square_set::SquareSet;
pub use value::Value;
#[cfg(feature = "cli")]
pub(crate) use variant::{DEFINITIONS, Variant};
