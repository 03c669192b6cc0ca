//! Computing every published figure afresh, as far as the time allows.

mod clock;
mod counted;
mod figures;
mod ours;
mod solved;

pub(crate) use clock::Clock;
pub(crate) use figures::{check, reproduce};
pub(crate) use ours::{Ours, Reproduced};
