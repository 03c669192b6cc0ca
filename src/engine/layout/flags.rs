//! A yes or no for a vector of a slice.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::kernel::{Kernel, LANES};

/// It takes a byte, so that any thread can set it with a plain store and nothing has to be merged.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Flag(AtomicU8);

impl Flag {
    /// This many, none of them set.
    pub(crate) fn many(count: usize) -> Vec<Flag> {
        std::iter::repeat_with(Flag::default).take(count).collect()
    }

    #[inline(always)]
    pub(crate) fn set(&self, is_set: bool) {
        self.0.store(is_set.into(), Relaxed);
    }

    /// Sets it for some lanes, at least one. It remembers only their numbers modulo 8.
    #[inline(always)]
    pub(crate) fn set_for(&self, lanes: u64) {
        let folded = [32, 16, 8].into_iter().fold(lanes, |lanes, half| lanes | lanes >> half);
        self.0.store(folded as u8, Relaxed);
    }

    /// Clears it, and gives all lanes that it may have been set for.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> u64 {
        u64::from_le_bytes([std::mem::take(self.0.get_mut()); 8])
    }

    /// Which of the first 64 flags are set.
    #[inline(always)]
    pub(crate) fn bits<K: Kernel>(k: K, flags: &mut [Flag]) -> u64 {
        let mut bytes = [0; LANES];
        let mut copy = |flags: &mut [Flag]| {
            bytes.iter_mut().zip(flags).for_each(|(byte, flag)| *byte = *flag.0.get_mut());
        };
        // With a known length the copy is one load.
        match flags.first_chunk_mut::<LANES>() {
            Some(whole) => copy(whole),
            None => copy(flags),
        }
        !k.bits(k.equal(k.load(&bytes), k.splat(0)))
    }

    /// Clears the first 64 flags.
    #[inline(always)]
    pub(crate) fn clear(flags: &mut [Flag]) {
        flags.iter_mut().take(LANES).for_each(|flag| *flag.0.get_mut() = 0);
    }
}
