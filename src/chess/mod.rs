//! The rules: boards, pieces, material, positions, moves and their notation.

mod attacks;
mod board;
mod fen;
mod material;
mod moves;
mod notation;
mod piece;
mod position;
mod selection;
mod setup;
mod value;

pub(crate) use attacks::Attacks;
pub use board::{Board, Square};
pub(crate) use board::{Symmetry, squares};
pub(crate) use fen::excerpt;
pub use material::{Army, Configuration};
pub use moves::Move;
pub use piece::{Color, Piece, Pieces, Role};
pub use position::Position;
pub use selection::{PawnRanks, Selection};
pub(crate) use setup::Setup;
pub use value::Value;
pub(crate) use value::counted;
