//! A hash table for what is asked again and again.

use rustc_hash::FxHashMap;

/// A supply, by its number from 1, and something in it.
pub(super) type MemoKey = (usize, u64);

const RECENT: usize = 256;

/// It has its latest answers in an array, where each has only one place to be looked for.
pub(super) struct Memo<V> {
    recent: Box<[(MemoKey, V); RECENT]>,
    all: FxHashMap<MemoKey, V>,
}

impl<V: Copy + Default> Default for Memo<V> {
    fn default() -> Self {
        Memo { recent: Box::new([Default::default(); RECENT]), all: FxHashMap::default() }
    }
}

impl<V: Copy> Memo<V> {
    #[inline(always)]
    pub(super) fn get(&mut self, key: MemoKey) -> Option<V> {
        let hash = (key.1 ^ (key.0 as u64) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let recent = &mut self.recent[(hash >> (u64::BITS - RECENT.ilog2())) as usize];
        if recent.0 != key {
            *recent = (key, *self.all.get(&key)?);
        }
        Some(recent.1)
    }

    /// The key must be new.
    pub(super) fn insert(&mut self, key: MemoKey, value: V) {
        self.all.insert(key, value);
    }
}
