//! The rules: boards, pieces, material, positions, moves, values, and the known games.

mod board;
#[cfg(feature = "cli")]
mod games;
mod material;
mod piece;
mod position;
mod selection;
mod value;
#[cfg(feature = "cli")]
mod variant;

pub(crate) use board::square_set::{SquareSet, set_operators};
pub use board::{Board, square_set::Square};
pub(crate) use board::{Symmetry, attacks::Attacks};
#[cfg(feature = "cli")]
pub(crate) use games::KnownGame;
pub use material::{Army, Configuration};
pub use piece::{Color, Piece, Pieces, Role};
pub use position::{Position, builder::PositionBuilder, moves::Move};
pub(crate) use selection::Collection;
pub use selection::{PawnRanks, Selection};
pub use value::evaluation::{Distance, Evaluation, Wdl};
pub(crate) use value::metric::Effect;
pub use value::{Value, metric::Metric};
#[cfg(feature = "cli")]
pub(crate) use variant::{DEFINITIONS, Variant};
