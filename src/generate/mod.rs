//! Choosing, ordering and running the jobs that make a selection's tables.
//!
//! | Module | Job |
//! |---|---|
//! | [`generator`], [`options`] | The builder that users of the library see |
//! | [`plan`] | From a selection to its jobs, what they cost, and what waits for what |
//! | [`run`] | Doing those jobs within a budget |
//! | [`reuse`] | Taking values from shrunk tables and from other metrics |
//! | [`discard`] | Making the last level without keeping it |
//! | [`shrink`] | Rewriting packs in a smaller form |
//! | [`temporary`] | Solving, in the background, the distances that a player lacks |

mod discard;
mod generator;
mod options;
mod plan;
mod reuse;
mod run;
pub(crate) mod shrink;
mod temporary;

pub use generator::{Generator, generate};
pub use options::{Order, Shrink};
pub use plan::{Plan, PlannedJob};
#[cfg(feature = "cli")]
pub(crate) use {
    plan::cost::selection::Cost,
    plan::share::WorkShare,
    plan::survey::Holdings,
    run::journal::{JobKind, Journal},
    temporary::TemporaryTables,
};
