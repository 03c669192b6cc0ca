//! Reading values of a pack, through the cache.

use std::sync::{Arc, OnceLock};

use super::cache::{Admission, CachedPage, Decoded, Part};
use super::pack::Pack;
use crate::Result;
use crate::format::{Address, Pages};

const TOO_SHORT: &str = "a page is too short";

impl Pack {
    /// The byte at an address.
    pub(super) fn byte(&self, address: Address, admission: Admission) -> Result<u8> {
        if let Some(page) = self.cached(address.page, admission) {
            return self.byte_in(&page, address);
        }
        let place = self.layout().starts(address.page, address.geometry)[address.geometry] + address.within;
        let size = self.chunk_size();
        self.pick(&self.chunk(address.page, place / size, place % size + 1)?, place % size)
    }

    /// A page to take several bytes from.
    pub(super) fn page(&self, number: usize, admission: Admission) -> Arc<CachedPage> {
        self.cached(number, admission).unwrap_or_else(|| self.undecoded(number))
    }

    /// The byte at an address of that page.
    pub(super) fn byte_in(&self, page: &CachedPage, address: Address) -> Result<u8> {
        let (size, place) = (self.chunk_size(), page.starts[address.geometry] + address.within);
        let slot = page.chunks.get(place / size).ok_or_else(|| self.damaged(TOO_SHORT))?;
        let values = match slot.get() {
            Some(values) => values,
            None => {
                let values = self.chunk(address.page, place / size, size)?;
                slot.get_or_init(|| values)
            }
        };
        self.pick(values, place % size)
    }

    fn pick(&self, values: &[u8], place: usize) -> Result<u8> {
        values.get(place).copied().ok_or_else(|| self.damaged(TOO_SHORT))
    }

    /// A page from the cache, into which it goes when it is asked for a second time.
    fn cached(&self, number: usize, admission: Admission) -> Option<Arc<CachedPage>> {
        let page = match self.cache().get(self.signature(), Part::Page(number)) {
            Some(Decoded::Page(page)) => return Some(page),
            _ if !self.cache().admits(admission) => return None,
            probed => probed.map(|_| self.undecoded(number)),
        };
        self.cache().put(
            self.signature(),
            Part::Page(number),
            page.clone().map_or(Decoded::Probed, Decoded::Page),
        );
        page
    }

    fn undecoded(&self, number: usize) -> Arc<CachedPage> {
        let starts = self.layout().starts(number, self.layout().span(number).1.len());
        let chunks = vec![OnceLock::new(); starts[starts.len() - 1].div_ceil(self.chunk_size())];
        Arc::new(CachedPage { starts, chunks })
    }
}
