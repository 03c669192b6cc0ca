//! Our figure beside a published one.

use crate::error::command::{CommandError, Failed};
use crate::verify::published::{Figure, Verdict};

/// What came of computing a figure.
#[derive(Clone, Debug)]
pub(crate) enum OurFigure {
    Exact(u128),
    /// A number rounded as the published one is, or a word.
    Text(String),
    /// A size that depends on a design, so that neither figure can be wrong.
    Incomparable(u128),
    /// Not computed, and why not.
    NotComputed(String),
}

/// A published figure and ours.
pub(crate) struct Reproduced<'a> {
    pub(crate) figure: Figure<'a>,
    pub(crate) ours: OurFigure,
}

impl Reproduced<'_> {
    /// `None` if there is nothing to judge.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match &self.ours {
            OurFigure::Exact(ours) => Some(self.figure.judge(*ours)),
            OurFigure::Text(ours) if ours == self.figure.value => Some(Verdict::Agrees),
            OurFigure::Text(_) => Some(Verdict::Differs),
            OurFigure::Incomparable(_) | OurFigure::NotComputed(_) => None,
        }
    }
}

pub(super) fn unknown(figure: &Figure<'_>) -> CommandError {
    Failed(format!("no way is known to compute `{}` of `{}`", figure.name, figure.scope))
}
