//! The forms that answers are written in.

pub(super) mod lichess;
pub(super) mod pgn;
pub(super) mod solution;
