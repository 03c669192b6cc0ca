//! Rewriting packs in their smallest form.

use super::Run;
use crate::Result;
use crate::index::Class;
use crate::progress::Progress;

impl Run<'_> {
    /// Shrinks the packs of a class and its twin.
    pub(super) fn shrink_class(&self, _class: Class, _progress: &Progress) -> Result<()> {
        Ok(())
    }
}
