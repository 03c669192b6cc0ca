//! Sharing new files out among the home folders, which are filled in turn.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::{Error, Result};

/// A disk that is not the last keeps this part of its size free, up to so many bytes, for records and for shrinking.
const RESERVED_PART: u64 = 10;
const MOST_RESERVED: u64 = 64 << 30;

/// Some folders that may be written to.
pub(crate) struct Disks {
    folders: Vec<PathBuf>,
    /// For each, the bytes of the files that are being written.
    promised: Mutex<Vec<u128>>,
}

impl Disks {
    pub(crate) fn new<'a>(folders: impl Iterator<Item = &'a Path>) -> Disks {
        let folders = Vec::from_iter(folders.map(Path::to_owned));
        Disks { promised: Mutex::new(vec![0; folders.len()]), folders }
    }

    /// Fails if they have fewer bytes free between them.
    pub(crate) fn refuse_more_than_free(&self, needed: u128) -> Result<()> {
        let (mut seen, mut free) = (Vec::new(), 0);
        for (place, folder) in self.folders.iter().enumerate() {
            let Some(room) = self.room(place) else { return Ok(()) };
            if !seen.contains(&device(folder)) {
                seen.push(device(folder));
                free += room;
            }
        }
        match self.folders.split_first() {
            Some((folder, others)) if free < needed => {
                Err(Error::Disk { folder: folder.clone(), others: others.into(), needed, free })
            }
            _ => Ok(()),
        }
    }

    /// Writes about so many bytes to the first folder with room, and to the next if that runs full after all. One
    /// that `is_begun` comes before the others.
    pub(crate) fn write<T>(
        &self,
        bytes: u128,
        is_begun: impl Fn(&Path) -> bool,
        write: impl Fn(&Path) -> Result<T>,
    ) -> Result<T> {
        let mut untried = Vec::from_iter(0..self.folders.len());
        loop {
            let mut promised = self.promised.lock();
            let is_full = |place: usize| self.room(place).is_some_and(|room| room < promised[place] + bytes);
            untried.sort_by_cached_key(|&place| (!is_begun(&self.folders[place]), is_full(place), place));
            let place = untried.remove(0);
            promised[place] += bytes;
            drop(promised);
            let outcome = write(&self.folders[place]);
            self.promised.lock()[place] -= bytes;
            match outcome {
                Err(Error::Io { source, .. }) if is_out_of_room(source.kind()) && !untried.is_empty() => {}
                outcome => return outcome,
            }
        }
    }

    /// The bytes that a folder may still take, if the system tells.
    fn room(&self, place: usize) -> Option<u128> {
        let disk = places(&self.folders[place]).find_map(|folder| fs4::statvfs(folder).ok())?;
        let reserved = MOST_RESERVED.min(disk.total_space() / RESERVED_PART);
        let is_last =
            self.folders[place + 1..].iter().all(|later| device(later) == device(&self.folders[place]));
        Some(disk.available_space().saturating_sub(if is_last { 0 } else { reserved }).into())
    }
}

fn is_out_of_room(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

/// A folder, and those that stand for it while it does not exist.
fn places(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().chain([Path::new(".")])
}

/// What the folders of one disk have in common.
#[cfg(unix)]
fn device(folder: &Path) -> Option<u64> {
    places(folder)
        .find_map(|folder| folder.metadata().ok())
        .map(|found| std::os::unix::fs::MetadataExt::dev(&found))
}

/// What the folders of one disk have in common.
#[cfg(not(unix))]
fn device(folder: &Path) -> Option<std::ffi::OsString> {
    Some(places(folder).find_map(|folder| folder.canonicalize().ok())?.iter().next()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_runs_full_gives_way_and_one_disk_counts_once() {
        let scratch = tempfile::tempdir().unwrap();
        let folders = ["a", "b"].map(|name| scratch.path().join(name));
        let disks = Disks::new(folders.iter().map(PathBuf::as_path));
        let write = |folder: &Path| match folder.ends_with("a") {
            true => Err(Error::io("write", folder)(ErrorKind::StorageFull.into())),
            false => Ok(folder.to_owned()),
        };
        assert_eq!(disks.write(0, |_| false, write).unwrap(), folders[1]);
        assert_eq!(disks.write(0, |it| it.ends_with("b"), |it| Ok(it.to_owned())).unwrap(), folders[1]);
        let free = u128::from(fs4::available_space(&scratch).unwrap());
        assert!(matches!(disks.refuse_more_than_free(free * 3 / 2), Err(Error::Disk { .. })));
    }
}
