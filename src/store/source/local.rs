//! The folders of this machine as a source, with few of their files open at a time.
//!
//! Nothing is mapped: touching the map of a file that has been cut short would kill the process.

use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

use super::TableSource;
use crate::index::Class;

/// The file system. It keeps the most recently used files open.
pub(crate) struct LocalFiles(Mutex<LruCache<PathBuf, Arc<File>>>);

impl LocalFiles {
    /// Keeps at most this many open, and at least one.
    pub(crate) fn new(most: usize) -> LocalFiles {
        LocalFiles(Mutex::new(LruCache::new(NonZeroUsize::new(most).unwrap_or(NonZeroUsize::MIN))))
    }
}

impl TableSource for LocalFiles {
    fn list(&self, level: &Path, _: &dyn Fn(Class) -> bool) -> io::Result<Vec<String>> {
        let names = fs::read_dir(level)?.map(|entry| Ok(entry?.file_name().into_string().ok()));
        names.filter_map(Result::transpose).collect()
    }

    fn length_and_start(&self, path: &Path, count: usize) -> io::Result<(u64, Vec<u8>)> {
        let file = File::open(path);
        // Only now, since another thread may have opened an earlier file of that path meanwhile.
        self.0.lock().pop(path);
        let (file, mut start) = (file?, Vec::with_capacity(count));
        let length = file.metadata()?.len();
        file.take(count as u64).read_to_end(&mut start)?;
        Ok((length, start))
    }

    fn read(&self, path: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<Vec<u8>>> {
        let file = self.0.lock().try_get_or_insert_ref(path, || File::open(path).map(Arc::new))?.clone();
        ranges.iter().map(|range| read_at(&file, range.clone())).collect()
    }

    fn has_folder(&self, folder: &Path) -> bool {
        folder.is_dir()
    }

    fn close(&self, path: &Path) {
        let mut open = self.0.lock();
        let below =
            Vec::from_iter(open.iter().map(|(file, _)| file).filter(|file| file.starts_with(path)).cloned());
        below.iter().for_each(|file| _ = open.pop(file));
    }
}

/// Reads a stretch of a file without moving its cursor, so that threads can share it.
#[cfg(unix)]
pub(crate) fn read_at(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, range.start)?;
    Ok(bytes)
}

/// Reads a stretch of a file at a given offset, so that threads can share it.
#[cfg(windows)]
pub(crate) fn read_at(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    let read = std::os::windows::fs::FileExt::seek_read(file, &mut bytes, range.start)?;
    if read == bytes.len() { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
