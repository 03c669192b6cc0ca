//! Choosing, ordering and running the jobs that make a selection's tables.
//!
//! | Modules | Job |
//! |---|---|
//! | [`batches`], [`cover`], [`divide`], [`jobs`] | From a selection and a [`survey`] of the folder to the batches to solve |
//! | [`agenda`], [`needs`] | All that a run does, proofs and shrinking included, and what waits for what |
//! | [`queue`] | The rules for what starts when |
//! | [`schedule`], [`perform`] | Following those rules on threads |

mod generator;
mod options;
mod plan;
mod run;
pub(crate) mod shrink;
mod temporary;

pub use generator::{Generator, generate};
pub use options::{Order, Shrink};
pub(crate) use plan::cost::Cost;
pub use plan::{Plan, PlannedJob};
pub(crate) use run::budget::refuse_full_disk;
pub(crate) use run::journal::{JobKind, Journal};
pub(crate) use temporary::TemporaryTables;
