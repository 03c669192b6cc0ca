//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use sysinfo::System;
use tempfile::NamedTempFile;

use crate::format::table_set::in_name;
use crate::store::source::local::LocalFiles;
use crate::store::source::read_header;
use crate::{Error, Observer, Result};

const SUFFIX: &str = ".partial";
const RANDOM_LETTERS: usize = 6;
/// Another machine's temporary file is an orphan once nothing has been written to it for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// Stands for this machine in the names of temporary files. Clones of one disk share their
/// `machine-id`, and machines that were never given a name share that.
pub(super) static MACHINE: LazyLock<String> = LazyLock::new(|| {
    let names = [System::host_name(), fs::read_to_string("/etc/machine-id").ok()];
    format!("{:08x}", crc32fast::hash(names.map(Option::unwrap_or_default).concat().as_bytes()))
});

/// A file under a temporary name, which is removed if it is dropped unpublished.
///
/// It stays locked while its writer lives. The system lifts the lock however the writer ends, so a
/// temporary file without a lock is an orphan. On a network's disk a lock may show only on the machine
/// that holds it, so the name tells which that is: `.DESTINATION.MACHINE-RANDOM.partial`.
pub(crate) struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    pub(crate) fn new(destination: PathBuf) -> Result<Staged> {
        refuse_to_replace_other_tables(&destination)?;
        let folder = folder_of(&destination);
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let prefix = format!(".{}.{}-", destination.file_name().unwrap_or_default().display(), *MACHINE);
        // Opened like any new file, so that the user's umask decides who may read the tables.
        let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        loop {
            let file = tempfile::Builder::new()
                .prefix(&prefix)
                .rand_bytes(RANDOM_LETTERS)
                .suffix(SUFFIX)
                .make_in(folder, create);
            let file = file.map_err(Error::io("write in", folder))?;
            // Where the file system has no locks, nobody can take this one for an orphan either.
            let _ = file.as_file().lock();
            // Another run may have removed the file in the moment before it was locked.
            if file.path().exists() {
                return Ok(Staged { file, destination });
            }
        }
    }

    /// A finished file on the same disk, which is to get another name.
    #[cfg(feature = "cli")]
    pub(crate) fn adopt(file: File, path: &Path, destination: PathBuf) -> Result<Staged> {
        let folder = folder_of(&destination);
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let path = tempfile::TempPath::try_from_path(path).map_err(Error::io("read", path))?;
        Ok(Staged { file: NamedTempFile::from_parts(file, path), destination })
    }

    /// Writes a small file in one step.
    pub(crate) fn write(destination: PathBuf, bytes: &[u8]) -> Result<()> {
        let staged = Staged::new(destination)?;
        staged.file().write_all(bytes).map_err(Error::io("write", staged.destination()))?;
        staged.publish()
    }

    pub(crate) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(crate) fn destination(&self) -> &Path {
        &self.destination
    }

    /// Syncs the file and gives it its name, in a way that lasts through a power cut.
    pub(crate) fn publish(self) -> Result<()> {
        let Staged { file, destination } = self;
        refuse_to_replace_other_tables(&destination)?;
        let publish = || -> io::Result<()> {
            let (file, mut path) = file.into_parts();
            sync(&file)?;
            retry_while_in_use(|| fs::rename(&path, &destination))?;
            path.disable_cleanup(true);
            drop(file);
            match File::open(folder_of(&destination)) {
                // Windows opens no folder, and elsewhere one may be writable without being readable.
                Err(cause) if !cfg!(unix) || cause.kind() == io::ErrorKind::PermissionDenied => Ok(()),
                folder => sync(&folder?),
            }
        };
        publish().map_err(Error::io("write", &destination))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Puts a file or a folder on the disk, as far as its file system can. Some cannot sync a folder, and on
/// macOS a network share refuses the `F_FULLFSYNC` of `sync_all` but takes a plain `fsync`.
///
/// Any other error is final: the system may have dropped the data, and would report no error again.
#[cfg(unix)]
fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;

    const UNSUPPORTED: [Errno; 6] =
        [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOTTY, Errno::BADF];
    match file.sync_all() {
        Err(cause) if Errno::from_io_error(&cause).is_some_and(|code| UNSUPPORTED.contains(&code)) => {
            rustix::fs::fsync(file)
                .or_else(|code| if UNSUPPORTED.contains(&code) { Ok(()) } else { Err(code.into()) })
        }
        outcome => outcome,
    }
}

/// Puts a file on the disk.
#[cfg(not(unix))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// A file that has been given this name by mistake, or by a later release, may be the only copy.
fn refuse_to_replace_other_tables(path: &Path) -> Result<()> {
    match read_header(&LocalFiles::new(1), path) {
        Err(refusal @ (Error::Damaged { proper: Some(_), .. } | Error::LaterFormat { .. })) => Err(refusal),
        _ => Ok(()),
    }
}

/// Replaces or removes a file. Windows may refuse while another program has it open, so that is
/// given a few seconds to finish.
pub(super) fn retry_while_in_use(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::PermissionDenied || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let mut pauses = (0..12).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        match (change(), pauses.next()) {
            (Err(cause), Some(pause)) if cfg!(windows) && is_in_use(&cause) => std::thread::sleep(pause),
            (outcome, _) => return outcome,
        }
    }
}

/// Removes the temporary files that dead runs have left in a folder.
pub(crate) fn remove_orphans(folder: &Path, observer: &dyn Observer) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if let Some(machine) = entry.file_name().to_str().and_then(machine_in_name)
            && (machine == *MACHINE || age().is_some_and(|age| age > ABANDONED_AFTER))
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
            // An orphan that cannot be removed only wastes space.
            && fs::remove_file(entry.path()).is_ok()
        {
            observer.notice(&format!("removed {}, which a run left unfinished", entry.path().display()));
        }
    }
}

/// The machine in the name of one of our temporary files; `None` for any other name.
///
/// A user's file could pass for another machine's, as `.notes.20240101-backup.partial` would, so those
/// count only if they are named after a pack. The first release named no machine, and its files are
/// taken for this one's.
fn machine_in_name(name: &str) -> Option<&str> {
    let (destination, tag) = name.strip_prefix('.')?.strip_suffix(SUFFIX)?.rsplit_once('.')?;
    let is_of_pack = Path::new(destination).with_extension("mtb").to_str().and_then(in_name).is_some();
    match tag.split_once('-') {
        Some((machine, random)) => {
            (random.len() == RANDOM_LETTERS && (is_of_pack || machine == *MACHINE)).then_some(machine)
        }
        None => is_of_pack.then_some(MACHINE.as_str()),
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn orphans_of_any_destination_are_removed_and_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let staged = |name| Staged::new(folder.path().join(name)).unwrap();
        let old = |name| {
            let path = folder.path().join(name);
            File::create(&path).unwrap().set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
            path
        };
        for name in ["KXvK.0123abcd.mtb", "KXvK.0123abcd.proof", "win.certificate", "key"] {
            let (file, _) = staged(name).file.keep().unwrap();
            // A process that another test starts may share the descriptor for a moment.
            file.unlock().unwrap();
        }
        old(".KXvK.0123abcd.proof.00000000-AbC123.partial");

        let (in_use, recent) =
            (staged("KvK.0123abcd.proof"), folder.path().join(".KvK.0123abcd.proof.00000000-AbC123.partial"));
        File::create(&recent).unwrap();
        let others =
            [".notes.20240101-backup.partial", ".notes.proof.AbC123.partial", "KvK.0123abcd.proof.partial"];
        let mut kept = [&others.map(old)[..], &[in_use.file.path().to_owned(), recent]].concat();

        remove_orphans(folder.path(), &());
        let mut left = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()));
        left.sort();
        kept.sort();
        assert_eq!(left, kept);
    }
}
