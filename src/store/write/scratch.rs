//! A folder that goes with the process that made it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

/// A temporary folder, which is locked while it is in use.
pub(crate) struct ScratchFolder {
    _lock: File,
    folder: TempDir,
}

impl ScratchFolder {
    /// A new one inside `parent`, with a name that begins like this.
    pub(crate) fn new(parent: &Path, prefix: &str) -> io::Result<ScratchFolder> {
        ScratchFolder::remove_orphans(parent, prefix);
        let folder = TempDir::with_prefix_in(prefix, parent)?;
        let lock = File::create(folder.path().join("lock"))?;
        // Where the file system has no locks, nobody can take this folder for an orphan either.
        let _ = lock.lock();
        // An empty file is one that its maker has yet to lock.
        lock.set_len(1)?;
        Ok(ScratchFolder { _lock: lock, folder })
    }

    /// Removes those that killed processes have left.
    pub(crate) fn remove_orphans(parent: &Path, prefix: &str) {
        let is_left =
            |lock: File| lock.metadata().is_ok_and(|found| found.len() == 1) && lock.try_lock().is_ok();
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let (is_ours, lock) =
                (entry.file_name().to_string_lossy().starts_with(prefix), entry.path().join("lock"));
            if is_ours && lock.is_file() && File::open(lock).is_ok_and(is_left) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}
