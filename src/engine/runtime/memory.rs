//! Taking memory from the system for the large arrays of a slice.

use std::io;

use memmap2::MmapMut;
use parking_lot::Mutex;

use crate::Result;
use crate::error::Limit;
use crate::heap::HUGE_PAGE;

/// Memory that starts on a cache line, may hold any bytes, and grows as it is needed.
#[derive(Default)]
pub(crate) struct Arena(Option<MmapMut>);

impl Arena {
    /// Its first bytes. What it held may be lost.
    pub(crate) fn take(&mut self, bytes: usize) -> Result<&mut [u8]> {
        let map = match self.0.take() {
            Some(map) if map.len() >= bytes => map,
            small => {
                small.and_then(|map| resize(map, length_for(bytes))).map_or_else(|| allocate(bytes), Ok)?
            }
        };
        Ok(&mut self.0.insert(map)[..bytes])
    }

    /// Gives back what it has beyond so many bytes.
    fn limit(&mut self, bytes: usize) {
        if let Some(map) = self.0.take_if(|map| map.len() > length_for(bytes)) {
            self.0 = resize(map, length_for(bytes));
        }
    }
}

/// The arenas of jobs that have ended.
///
/// Fresh memory costs a tenth of the time of solving in it, so the next job takes these over. It keeps what it
/// needs and frees the rest, so they never count against the budget twice.
#[derive(Default)]
pub(crate) struct SpareArrays(Mutex<Vec<[Arena; 2]>>);

impl SpareArrays {
    /// Two arenas that hold no more than so many bytes.
    pub(crate) fn take(&self, bytes: [usize; 2]) -> [Arena; 2] {
        let mut arenas = std::mem::take(&mut *self.0.lock()).pop().unwrap_or_default();
        arenas.iter_mut().zip(bytes).for_each(|(arena, bytes)| arena.limit(bytes));
        arenas
    }

    pub(crate) fn give(&self, arenas: [Arena; 2]) {
        self.0.lock().push(arenas);
    }

    /// Frees them all, before other work that needs the memory.
    pub(crate) fn free(&self) {
        self.0.lock().clear();
    }
}

/// Linux keeps a map on the bounds of huge pages only if it is a whole number of them.
fn length_for(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of(if bytes < HUGE_PAGE { 4096 } else { HUGE_PAGE })
}

fn allocate(bytes: usize) -> Result<MmapMut> {
    let map =
        MmapMut::map_anon(length_for(bytes)).map_err(|cause: io::Error| Limit::Allocation(bytes, cause))?;
    // Blocks are read from all over a slice. Without huge pages that is only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn resize(mut map: MmapMut, bytes: usize) -> Option<MmapMut> {
    let offset = |map: &MmapMut| map.as_ptr().addr() % HUGE_PAGE;
    let (before, is_huge) = (offset(&map), map.len() >= HUGE_PAGE);
    // SAFETY: the map is anonymous, so it has no file whose end it could pass, and nothing borrows it.
    unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.ok()?;
    // A move by anything but whole huge pages has broken them up.
    (bytes < HUGE_PAGE || is_huge && offset(&map) == before).then_some(map)
}

#[cfg(not(target_os = "linux"))]
fn resize(_: MmapMut, _: usize) -> Option<MmapMut> {
    None
}
