//! Reading positions, and answering them from the tables.

mod answers;
mod batch;
mod chess_types;
mod input;
mod legal_moves;
mod pictures;
