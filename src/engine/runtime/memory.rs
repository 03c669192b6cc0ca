//! Taking memory from the system for the large arrays of a slice.
#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;

use memmap2::MmapMut;
use parking_lot::Mutex;

use crate::engine::kernel::prefetch;
use crate::error::Limit;
use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// The length of an array that holds this many bytes. Linux keeps a map on the bounds of huge pages
/// only if it is a whole number of them.
pub(crate) fn array_length(bytes: u128) -> u128 {
    let unit = if bytes < 2 * HUGE_PAGE as u128 { 1 } else { HUGE_PAGE as u128 };
    bytes.div_ceil(unit).saturating_mul(unit)
}

/// The arrays of jobs that have ended.
///
/// Fresh memory costs about as much as solving a crowded slice once, so the next job takes these
/// over. It resizes four and frees the rest, so they never count against the budget twice.
#[derive(Default)]
pub(crate) struct SpareArrays(Mutex<Vec<MmapMut>>);

impl SpareArrays {
    /// Aligned arrays, which may hold any bytes.
    pub(crate) fn take(&self, bytes: usize) -> Result<[MmapMut; 4]> {
        let mut spares = std::mem::take(&mut *self.0.lock());
        spares.truncate(4);
        let mut resized: Vec<MmapMut> = spares.into_iter().filter_map(|map| resize(map, bytes)).collect();
        let mut array = || {
            resized
                .pop()
                .map_or_else(|| allocate(bytes), Ok)
                .map_err(|cause| Error::from(Limit::Allocation(bytes, cause)))
        };
        Ok([array()?, array()?, array()?, array()?])
    }

    pub(crate) fn give(&self, arrays: impl IntoIterator<Item = MmapMut>) {
        self.0.lock().extend(arrays);
    }

    /// Frees them all, before other work that needs the memory.
    pub(crate) fn free(&self) {
        self.0.lock().clear();
    }
}

/// An array that threads write side by side, each to blocks of its own.
///
/// Each side's values lie in the order of the other, so a task's blocks are scattered and cannot be
/// lent to it as one slice. What keeps tasks apart is that a sweep order gives each block one place.
pub(crate) struct SharedArray<'a> {
    start: *mut u8,
    length: usize,
    borrowed: PhantomData<&'a mut [u8]>,
}

// SAFETY: it is a borrowed slice of bytes, and no two threads are given the same block of it.
unsafe impl Sync for SharedArray<'_> {}

impl<'a> SharedArray<'a> {
    pub(crate) fn new(bytes: &'a mut [u8]) -> SharedArray<'a> {
        SharedArray { start: bytes.as_mut_ptr(), length: bytes.len(), borrowed: PhantomData }
    }

    /// Lends out some bytes of a block that belongs to the calling task.
    #[inline(always)]
    pub(crate) fn with<T>(&self, at: usize, length: usize, work: impl FnOnce(&mut [u8]) -> T) -> T {
        assert!(at <= self.length && length <= self.length - at);
        // SAFETY: the bytes are within the array, which is borrowed. No other task has their block, and
        // the loan ends with the call.
        work(unsafe { std::slice::from_raw_parts_mut(self.start.add(at), length) })
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, at: usize) {
        prefetch(self.start, at);
    }
}

fn allocate(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Moves jump all over a slice. Without huge pages that is only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

#[cfg(target_os = "linux")]
fn resize(mut map: MmapMut, bytes: usize) -> Option<MmapMut> {
    let offset = |map: &MmapMut| map.as_ptr().addr() % HUGE_PAGE;
    let before = offset(&map);
    // SAFETY: the map is anonymous, so it has no file whose end it could pass, and nothing borrows it.
    unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.ok()?;
    // A move by anything but whole huge pages has broken them up.
    (offset(&map) == before).then_some(map)
}

#[cfg(not(target_os = "linux"))]
fn resize(map: MmapMut, bytes: usize) -> Option<MmapMut> {
    (map.len() == bytes).then_some(map)
}
