//! Computing every published figure afresh, as far as the time allows.

mod by_counting;
mod figures;
mod from_tables;
mod outcome;
mod time_budget;

pub(crate) use figures::{check, reproduce};
pub(crate) use outcome::{OurFigure, Reproduced};
pub(crate) use time_budget::TimeBudget;
