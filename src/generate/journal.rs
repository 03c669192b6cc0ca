//! Telling which jobs begin and end, and how long their tasks took.

use crate::PawnRanks;
use crate::engine::Round;

/// What a job does with its tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub(crate) enum JobKind {
    Shrink,
    Prove,
    Solve,
}

/// What tells a job from the others of its run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct JobLabel {
    pub(crate) kind: JobKind,
    /// Each side's armies, as in `KQP,KRPvKN`.
    pub(crate) armies: String,
    pub(crate) pawn_ranks: PawnRanks,
}

/// Where the time of a job went.
#[derive(Default)]
pub(crate) struct JobTimes {
    /// Empty unless the journal [asks for them](Journal::times_tasks).
    pub(crate) rounds: Vec<Round>,
    /// The seconds that its files then took to reach the disk, which keeps no core busy.
    pub(crate) publishing: f32,
}

/// Is told of each job, from any thread. `()` takes no notice.
pub(crate) trait Journal: Sync {
    /// Whether it wants the time of every task.
    fn times_tasks(&self) -> bool {
        false
    }

    fn begun(&self, _job: JobLabel) {}

    /// The job has succeeded on this many positions, and its files are published.
    fn ended(&self, _job: JobLabel, _positions: u128, _times: JobTimes) {}
}

impl Journal for () {}
