//! Removing packs that were made to be discarded, and no others.
//!
//! A run that discards puts a *mark*, an empty file, beside each pack before it publishes it. So a run that
//! resumes can tell what its forerunner left from what the user wants to keep.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::staging::Staged;
use crate::store::{Catalog, PackSummary};
use crate::{Error, Result};

fn mark(pack: &Path) -> PathBuf {
    pack.with_extension("discard")
}

impl Catalog {
    /// Whether a pack was made to be discarded, and no run has asked to keep it since.
    pub(crate) fn is_marked(&self, pack: &Path) -> bool {
        self.is_home(pack) && mark(pack).exists()
    }

    /// Marks a pack that is about to be published, unless it takes the place of one that is to stay.
    pub(crate) fn mark(&self, pack: &Path) -> Result<()> {
        if pack.exists() {
            return Ok(());
        }
        File::create(mark(pack)).map(drop).map_err(Error::io("write", &mark(pack)))
    }

    /// From now on no run discards this pack.
    pub(crate) fn unmark(&self, pack: &Path) -> Result<()> {
        if self.is_marked(pack) { self.remove(&mark(pack)) } else { Ok(()) }
    }

    /// Puts the summary of a pack on the disk.
    pub(crate) fn publish_summary(&self, summary: &PackSummary) -> Result<()> {
        Staged::write(PackSummary::path(&summary.pack), &summary.to_bytes())
    }

    /// Removes a marked pack. The mark goes last, or a crash would leave a pack that no run removes.
    pub(crate) fn remove_marked(&self, pack: &Path) -> Result<()> {
        self.remove(pack).and_then(|()| self.unmark(pack))
    }
}
