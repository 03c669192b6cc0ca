//! All that the search only guesses. A wrong guess costs time, and never changes a result.
//!
//! | File | Job |
//! |---|---|
//! | [`inputs`] | What the network is shown of a position |
//! | [`network`] | Its estimates of the result, and of the size of a proof. `minitb fit` makes its weights |
//! | [`ordering`] | Which moves to try first |
//! | [`guesses`] | What earlier searches have made of a position |

mod guesses;
pub(super) mod inputs;
pub(super) mod network;
mod ordering;

pub(super) use guesses::{Guess, GuessTable, Guesses, NearGuesses};
pub(super) use network::{BIT, Guide, MOST_COST, cost_of};
pub(super) use ordering::{MoveHint, MoveOrder, MoveTone, OrderedMove, OrderedMoves};
