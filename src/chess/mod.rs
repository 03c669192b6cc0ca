//! The rules: boards, pieces, material, positions, moves and their notation.

mod attacks;
mod board;
mod material;
mod piece;
mod position;
mod selection;
mod value;

pub(crate) use attacks::Attacks;
pub use board::{Board, Square};
pub(crate) use board::{Symmetry, squares};
pub use material::{Army, Configuration};
pub use piece::{Color, Piece, Pieces, Role};
pub use position::Position;
pub use selection::{PawnRanks, Selection};
pub use value::Value;
