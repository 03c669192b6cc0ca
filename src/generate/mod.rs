//! Choosing, ordering and running the jobs that make a selection's tables.
//!
//! | Modules | Job |
//! |---|---|
//! | [`batches`], [`cover`], [`divide`], [`jobs`] | From a selection and a [`survey`] of the folder to the batches to solve |
//! | [`agenda`], [`needs`] | All that a run does, proofs and shrinking included, and what waits for what |
//! | [`queue`] | The rules for what starts when |
//! | [`schedule`], [`perform`] | Following those rules on threads |

mod agenda;
mod batches;
mod budget;
mod compare;
mod cost;
mod cover;
mod divide;
mod effort;
mod estimate;
mod fitted;
mod generator;
mod job;
mod jobs;
mod journal;
mod limits;
mod make;
mod needs;
mod options;
mod pace;
mod perform;
mod plan;
mod progress;
mod queue;
mod run;
mod schedule;
mod shrink;
mod stages;
mod survey;
mod temporary;

pub(crate) use budget::refuse_full_disk;
pub(crate) use cost::Cost;
pub use generator::{Generator, generate};
pub(crate) use journal::{JobKind, Journal};
pub use options::{Order, Shrink};
pub use plan::{Plan, PlannedJob};
pub(crate) use temporary::TemporaryTables;
