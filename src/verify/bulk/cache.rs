//! The matrices that moves lead to, kept in pages within a budget.

use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::memo::{Memo, MemoKey};
use crate::Result;

/// A page, or the place for it while one thread fills it and the others wait.
type SharedPage = Arc<Mutex<Option<Arc<[u8]>>>>;

/// Pages with their sizes, in the order of their last use.
type RecentPages = LruCache<MemoKey, (SharedPage, usize), FxBuildHasher>;

/// The pages that were used last, and the sum of their sizes.
pub(super) struct PageCache {
    pages: Mutex<(RecentPages, usize)>,
    most_bytes: usize,
}

impl PageCache {
    /// About what a page takes beside its values.
    const OVERHEAD: usize = 256;

    pub(super) fn new(most_bytes: usize) -> PageCache {
        PageCache { pages: Mutex::new((LruCache::unbounded_with_hasher(FxBuildHasher), 0)), most_bytes }
    }

    /// A page of this many bytes, which `fill` is given as zeros unless it is here.
    pub(super) fn get(
        &self,
        key: MemoKey,
        bytes: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Arc<[u8]>> {
        let place = self.place(key, bytes + PageCache::OVERHEAD);
        let mut place = place.lock();
        if let Some(page) = &*place {
            return Ok(page.clone());
        }
        let mut page: Arc<[u8]> = std::iter::repeat_n(0, bytes).collect();
        fill(Arc::make_mut(&mut page))?;
        Ok(place.insert(page).clone())
    }

    fn place(&self, key: MemoKey, bytes: usize) -> SharedPage {
        let (pages, total) = &mut *self.pages.lock();
        if let Some((place, _)) = pages.get(&key) {
            return place.clone();
        }
        *total += bytes;
        while *total > self.most_bytes
            && let Some((_, (_, freed))) = pages.pop_lru()
        {
            *total -= freed;
        }
        pages.get_or_insert(key, || (SharedPage::default(), bytes)).0.clone()
    }
}

/// The pages that one thread has at hand, so that a move takes no lock.
#[derive(Default)]
pub(super) struct HeldPages {
    places: Memo<usize>,
    pub(super) pages: Vec<Arc<[u8]>>,
    pub(super) bytes: usize,
}

impl HeldPages {
    /// A page's place in [`HeldPages::pages`].
    #[inline(always)]
    pub(super) fn find(&mut self, key: MemoKey) -> Option<usize> {
        self.places.get(key)
    }

    /// Adds a page, and gives its place.
    pub(super) fn hold(&mut self, key: MemoKey, page: Arc<[u8]>) -> usize {
        self.bytes += page.len() + PageCache::OVERHEAD;
        self.places.insert(key, self.pages.len());
        self.pages.push(page);
        self.pages.len() - 1
    }
}
