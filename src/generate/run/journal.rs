//! Telling which jobs begin and end.

use crate::format::TableSet;

/// What a job does with its tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub(crate) enum JobKind {
    Discard,
    Shrink,
    Prove,
    Solve,
}

/// Is told of each job, from any thread. `()` takes no notice.
pub(crate) trait Journal: Sync {
    fn begun(&self, _kind: JobKind, _tables: &TableSet) {}

    /// The job has succeeded on this many positions, and its files took these seconds to reach the disk.
    fn ended(&self, _kind: JobKind, _tables: &TableSet, _positions: u128, _publishing: f32) {}
}

impl Journal for () {}
