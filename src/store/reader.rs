//! Reading values of a pack, through the cache.

use std::sync::{Arc, OnceLock};

use super::cache::{Admission, CachedPage, Decoded, Part};
use super::pack::Pack;
use crate::format::{Address, Codec, LongDistances, Page, Pages, code};
use crate::{Result, Value};

const TOO_SHORT: &str = "a page is too short";

/// Reads single values of a pack.
pub(crate) struct PackReader<'a> {
    pack: &'a Pack,
    admission: Admission,
    /// Pages that have been read, and are still coded.
    ahead: Vec<Page>,
}

impl<'a> PackReader<'a> {
    pub(crate) fn new(pack: &'a Pack, admission: Admission) -> PackReader<'a> {
        PackReader { pack, admission, ahead: Vec::new() }
    }

    /// Reads at once those of some pages that are not in the cache. A fault is left for the page that has it.
    pub(crate) fn read_ahead(&mut self, numbers: impl Iterator<Item = usize>) {
        let pack = self.pack;
        let numbers =
            Vec::from_iter(numbers.filter(|&number| !pack.cache().has_page(pack.signature(), number)));
        if !numbers.is_empty() {
            self.ahead = pack.read_ahead(&numbers).unwrap_or_default();
        }
    }

    /// The value at an address.
    pub(crate) fn value(&self, address: Address) -> Result<Value> {
        self.value_of(address, self.byte(address)?)
    }

    /// The same, given its byte.
    #[inline]
    pub(crate) fn value_of(&self, address: Address, byte: u8) -> Result<Value> {
        let metric = self.pack.contents().metric;
        match byte {
            code::ILLEGAL => Err(self.pack.damaged("a legal position has no value")),
            _ if code::is_long(metric, byte) => {
                let plies = self.long_distances(address.page)?.get(self.pack.layout().slot(address));
                Ok(code::with_plies(
                    byte,
                    plies.ok_or_else(|| self.pack.damaged("a long distance is missing"))?,
                ))
            }
            _ => Ok(code::value(metric, byte)),
        }
    }

    /// The byte at an address.
    pub(crate) fn byte(&self, address: Address) -> Result<u8> {
        if self.pack.codec() == Codec::Planes {
            return Ok(self.pack.planes(address.page, &self.ahead, self.admission)?.byte(address.within));
        } else if let Some(page) = self.cached(address.page) {
            return self.byte_in(&page, address);
        }
        let place =
            self.pack.layout().starts(address.page, address.geometry)[address.geometry] + address.within;
        let size = self.pack.chunk_size();
        self.pick(&self.pack.chunk(address.page, &self.ahead, place / size, place % size + 1)?, place % size)
    }

    /// Sets the bytes at some addresses of one page.
    pub(crate) fn bytes<'b>(
        &self,
        number: usize,
        wanted: impl Iterator<Item = (Address, &'b mut u8)>,
    ) -> Result<()> {
        if self.pack.codec() == Codec::Planes {
            let page = self.pack.planes(number, &self.ahead, self.admission)?;
            wanted.for_each(|(address, byte)| *byte = page.byte(address.within));
            return Ok(());
        }
        let page = self.cached(number).unwrap_or_else(|| self.undecoded(number));
        for (address, byte) in wanted {
            *byte = self.byte_in(&page, address)?;
        }
        Ok(())
    }

    fn byte_in(&self, page: &CachedPage, address: Address) -> Result<u8> {
        let (size, place) = (self.pack.chunk_size(), page.starts[address.geometry] + address.within);
        let slot = page.chunks.get(place / size).ok_or_else(|| self.pack.damaged(TOO_SHORT))?;
        let values = match slot.get() {
            Some(values) => values,
            None => {
                let values = self.pack.chunk(address.page, &self.ahead, place / size, size)?;
                slot.get_or_init(|| values)
            }
        };
        self.pick(values, place % size)
    }

    fn pick(&self, values: &[u8], place: usize) -> Result<u8> {
        values.get(place).copied().ok_or_else(|| self.pack.damaged(TOO_SHORT))
    }

    fn long_distances(&self, number: usize) -> Result<Arc<LongDistances>> {
        let (cache, file) = (self.pack.cache(), self.pack.signature());
        if let Some(Decoded::Long(distances)) = cache.get(file, Part::Long(number)) {
            return Ok(distances);
        }
        let distances = Arc::new(self.pack.long_distances(number)?);
        cache.put(file, Part::Long(number), Decoded::Long(distances.clone()));
        Ok(distances)
    }

    /// A page from the cache, into which it goes when it is asked for a second time.
    fn cached(&self, number: usize) -> Option<Arc<CachedPage>> {
        let (cache, file) = (self.pack.cache(), self.pack.signature());
        let page = match cache.get(file, Part::Page(number)) {
            Some(Decoded::Page(page)) => return Some(page),
            _ if !cache.admits(self.admission) => return None,
            probed => probed.map(|_| self.undecoded(number)),
        };
        cache.put(file, Part::Page(number), page.clone().map_or(Decoded::Probed, Decoded::Page));
        page
    }

    fn undecoded(&self, number: usize) -> Arc<CachedPage> {
        let starts = self.pack.layout().starts(number, self.pack.layout().span(number).1.len());
        let chunks = vec![OnceLock::new(); starts[starts.len() - 1].div_ceil(self.pack.chunk_size())];
        Arc::new(CachedPage { starts, chunks })
    }
}
