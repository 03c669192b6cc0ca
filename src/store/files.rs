//! Reading from many files with few of them open.

use std::fs::{self, File};
use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lru::LruCache;
use memmap2::Mmap;
use parking_lot::Mutex;

use super::model::Model;
use super::pack::Fingerprint;

/// How files are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Through memory maps, which hold no descriptors.
    Mapped,
    /// Through reads, which keep no pages of the file resident, and which merely fail when another
    /// program cuts the file short in the middle of one.
    Read,
}

enum Handle {
    Mapped(Mmap),
    Open(File),
}

/// The most recently used files, and their models.
pub(super) struct Files {
    access: Access,
    handles: Mutex<LruCache<PathBuf, Arc<Handle>>>,
    pub(super) models: Mutex<LruCache<Fingerprint, Arc<Model>>>,
}

impl Files {
    const MOST_MAPS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
    const MOST_DESCRIPTORS: NonZeroUsize = NonZeroUsize::new(12).unwrap();
    /// Each takes about a third of a MiB.
    const MOST_MODELS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

    pub(super) fn new(access: Access) -> Files {
        let most = if access == Access::Mapped { Files::MOST_MAPS } else { Files::MOST_DESCRIPTORS };
        Files {
            access,
            handles: Mutex::new(LruCache::new(most)),
            models: Mutex::new(LruCache::new(Files::MOST_MODELS)),
        }
    }

    /// Makes the next read open whatever file has this path then.
    pub(super) fn forget(&self, path: &Path) {
        self.handles.lock().pop(path);
    }

    /// Copies a stretch of a file.
    pub(super) fn read(&self, path: &Path, range: Range<u64>) -> io::Result<Vec<u8>> {
        match &*self.handle(path)? {
            Handle::Open(file) => read_at(file, range),
            Handle::Mapped(map) => {
                // Touching a map past the file's end would kill the process, so look first.
                let whole = fs::metadata(path)?.len() == map.len() as u64;
                let bytes = map.get(range.start as usize..range.end as usize).filter(|_| whole);
                bytes.map(<[u8]>::to_vec).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
            }
        }
    }

    fn handle(&self, path: &Path) -> io::Result<Arc<Handle>> {
        let mut handles = self.handles.lock();
        if let Some(handle) = handles.get(path) {
            return Ok(handle.clone());
        }
        let file = File::open(path)?;
        let handle = Arc::new(if self.access == Access::Mapped {
            Handle::Mapped(map(&file)?)
        } else {
            Handle::Open(file)
        });
        handles.put(path.to_owned(), handle.clone());
        Ok(handle)
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: packs are replaced by renaming and never changed in place. Against another program
    // that does change one, bytes are copied out of the map and only trusted after their checksum.
    unsafe { Mmap::map(file) }
}

/// Reads a stretch of a file without moving its cursor, so that threads can share it.
#[cfg(unix)]
pub(super) fn read_at(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, range.start)?;
    Ok(bytes)
}

/// Reads a stretch of a file at a given offset, so that threads can share it.
#[cfg(windows)]
pub(super) fn read_at(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    let read = std::os::windows::fs::FileExt::seek_read(file, &mut bytes, range.start)?;
    if read == bytes.len() { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
