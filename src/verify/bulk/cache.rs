//! Decoded pages that are worth keeping, because several batches read them.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::Result;

/// A file's number in the pass, and a page's in the file.
type PageKey = (usize, usize);

/// About what a page takes beside its values.
const OVERHEAD: u64 = 160;
/// About what a small page takes in all.
const SMALL_PAGE: usize = 4 << 10;

#[derive(Clone)]
struct ByCapacity;

impl Weighter<PageKey, Arc<Vec<u8>>> for ByCapacity {
    fn weight(&self, _: &PageKey, page: &Arc<Vec<u8>>) -> u64 {
        page.capacity() as u64 + OVERHEAD
    }
}

pub(super) struct PageCache(Cache<PageKey, Arc<Vec<u8>>, ByCapacity>);

impl PageCache {
    pub(super) fn new(bytes: usize) -> PageCache {
        PageCache(Cache::with_weighter(bytes / SMALL_PAGE / 4, bytes as u64, ByCapacity))
    }

    /// A page, which one thread decodes if it is not here.
    pub(super) fn get(&self, key: PageKey, decode: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<Vec<u8>>> {
        self.0.get_or_insert_with(&key, || decode().map(Arc::new))
    }
}
