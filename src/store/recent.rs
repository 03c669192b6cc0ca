//! The pieces of pages that probes have decoded last.

use lru::LruCache;
use parking_lot::Mutex;

use super::pack::Fingerprint;
use super::{Pack, Pages};
use crate::Result;

const MOST_BYTES: usize = 64 << 20;
/// About what a piece takes beside its values.
const OVERHEAD: usize = 128;

/// A pack, a page of it, and a piece of that.
type Key = (Fingerprint, usize, usize);

/// The pieces, empty if they were read only once, and the bytes that they take.
pub(super) struct Recent(Mutex<(LruCache<Key, Vec<u8>>, usize)>);

impl Recent {
    pub(super) fn new() -> Recent {
        Recent(Mutex::new((LruCache::unbounded(), 0)))
    }

    /// The byte at a place of a page.
    pub(super) fn byte(&self, pack: &Pack, page: usize, place: usize) -> Result<u8> {
        let size = pack.codec().piece();
        let (key, place) = ((pack.fingerprint(), page, place / size), place % size);
        // Most pieces are asked for only once, so the first time is merely noted. That spares
        // decoding the rest of the piece, and taking fresh memory for it.
        let is_known = match self.0.lock().0.get(&key).map(|values| values.get(place)) {
            Some(Some(&byte)) => return Ok(byte),
            known => known.is_some(),
        };
        let values = pack.piece(page, key.2, if is_known { size } else { place + 1 })?;
        let byte = values.get(place).copied().ok_or_else(|| pack.damaged("a page is too short"))?;
        let values = if is_known { values } else { Vec::new() };

        let (pieces, bytes) = &mut *self.0.lock();
        *bytes += values.len() + OVERHEAD;
        *bytes -= pieces.put(key, values).map_or(0, |old| old.len() + OVERHEAD);
        while *bytes > MOST_BYTES
            && let Some((_, old)) = pieces.pop_lru()
        {
            *bytes -= old.len() + OVERHEAD;
        }
        Ok(byte)
    }
}
