//! Our figure beside a published one.

use crate::error::command::{CommandError, Failed};
use crate::verify::published::{Figure, Verdict};

/// What came of computing a figure.
#[derive(Clone, Debug)]
pub(crate) enum Ours {
    Exact(u128),
    /// A number rounded as the published one is, or a word.
    Text(String),
    /// A size that depends on a design, so that neither figure can be wrong.
    Unlike(u128),
    /// Not computed, and why not.
    Missing(String),
}

/// A published figure and ours.
pub(crate) struct Reproduced<'a> {
    pub(crate) figure: Figure<'a>,
    pub(crate) ours: Ours,
}

impl Reproduced<'_> {
    /// `None` if there is nothing to judge.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match &self.ours {
            Ours::Exact(ours) => Some(self.figure.judge(*ours)),
            Ours::Text(ours) if ours == self.figure.value => Some(Verdict::Agrees),
            Ours::Text(_) => Some(Verdict::Differs),
            Ours::Unlike(_) | Ours::Missing(_) => None,
        }
    }
}

pub(super) fn unknown(figure: &Figure<'_>) -> CommandError {
    Failed(format!("no way is known to compute `{}` of `{}`", figure.name, figure.scope))
}
