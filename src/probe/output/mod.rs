//! The forms that answers are written in.

pub(super) mod lichess;
#[cfg(feature = "server")]
pub(super) mod mainline;
pub(super) mod pgn;
pub(super) mod solution;
