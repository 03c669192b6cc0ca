//! Where the bytes of table files come from. Every reader of a pack goes through [`TableSource`].

#[cfg(any(unix, windows))]
pub(super) mod local;

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::format::header::Header;
use crate::{Error, Result};

/// Nearly every header fits in this many bytes.
const USUAL_HEADER: usize = 1024;

/// Files in folders, for reading. A file may be replaced at any time, which the readers notice by its
/// checksums. What is not there is [`io::ErrorKind::NotFound`].
pub trait TableSource: Send + Sync {
    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// The length of the file that has this path now, and its first `count` bytes or all that it has. Both
    /// are of the same file, and later reads are of no earlier one.
    fn length_and_start(&self, file: &Path, count: usize) -> io::Result<(u64, Vec<u8>)>;

    /// The bytes of each range. One that goes past the end is [`io::ErrorKind::UnexpectedEof`].
    fn read(&self, file: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<Vec<u8>>>;

    /// Whether there is such a folder.
    fn has_folder(&self, folder: &Path) -> bool {
        self.list(folder).is_ok()
    }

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
