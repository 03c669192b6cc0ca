//! Where the bytes of table files come from. Every reader of a pack goes through [`TableSource`].

mod address;
#[cfg(any(unix, windows))]
pub(super) mod local;
#[cfg(any(unix, windows))]
pub(super) mod mixed;
pub(super) mod web;

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::format::header::Header;
use crate::format::table_set::in_name;
use crate::index::Class;
use crate::{Error, Result};
#[cfg(feature = "cli")]
pub(crate) use address::{SEPARATOR, fault as fault_of_address, split_folders};
pub(crate) use address::{is_address, without_secrets};

/// Nearly every header fits in this many bytes.
const USUAL_HEADER: usize = 1024;

/// A range of a file.
pub(crate) type Stretch<'a> = (&'a Path, Range<u64>);

/// Files in folders, for reading. A file may be replaced at any time, which the readers notice by its
/// checksums. What is not there is [`ErrorKind::NotFound`].
pub(crate) trait TableSource: Send + Sync {
    /// The names in a level's folder, in any order. It may leave out those of the classes that are not wanted.
    fn list(&self, level: &Path, wanted: &dyn Fn(Class) -> bool) -> io::Result<Vec<String>>;

    /// The length of the file that has this path now, and its first `count` bytes or all that it has. Both
    /// are of the same file, and later reads are of no earlier one.
    fn length_and_start(&self, file: &Path, count: usize) -> io::Result<(u64, Vec<u8>)>;

    /// The bytes of each range. One that goes past the end is [`ErrorKind::UnexpectedEof`].
    fn read(&self, file: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<Vec<u8>>>;

    /// Whether there may be such a folder of a collection.
    fn has_folder(&self, folder: &Path) -> bool;

    /// Whether a level's folder has a file that is named like a pack.
    fn has_packs(&self, level: &Path) -> io::Result<bool> {
        Ok(self.list(level, &|_| true)?.iter().any(|name| in_name(name).is_some()))
    }

    /// Hears that some classes are about to be listed, each in a level's folder.
    fn list_ahead(&self, _classes: &[(PathBuf, Class)]) {}

    /// Hears that these are about to be read.
    fn read_ahead(&self, _stretches: &[Stretch]) {}

    /// Drops all that it has kept of a file, which seems to be damaged.
    fn distrust(&self, _file: &Path) {}

    /// Closes any file that it keeps open at or below a path.
    fn close(&self, _path: &Path) {}
}

/// The header of a file that lies where it should, and the file's length.
pub(super) fn read_header(source: &dyn TableSource, path: &Path) -> Result<(Header, u64)> {
    let mut count = USUAL_HEADER;
    loop {
        let (length, start) = source.length_and_start(path, count).map_err(Error::io("read", path))?;
        match Header::length(&start) {
            Some(needed) if needed > count => count = needed,
            _ => return Ok((Header::from_bytes(path, &start)?, length)),
        }
    }
}

/// What a source has found in a folder, or nothing if there is no such folder.
pub(super) fn or_nothing<T: Default>(found: io::Result<T>, folder: &Path) -> Result<T> {
    match found {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(T::default())
        }
        found => found.map_err(Error::io("read", folder)),
    }
}
