//! The finished tables that captures and pawn moves lead to, decoded on demand into a bounded cache.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::engine::engine::Engine;
use crate::engine::kernel::{Kernel, LANES};
use crate::engine::layout::{Dimensions, Lanes, MaterialChange};
use crate::engine::moves::compile::Target;
use crate::engine::rows::Scatter;
use crate::format::{Layout, Pages, TableSet, code};
use crate::index::Numbering;
use crate::{Color, Result};

/// The most bytes of a cached page, unless one block alone has more.
pub(crate) const LARGEST_PAGE: usize = 256 << 10;

/// A pack to read from.
pub(crate) type Supplier<'a> = (&'a Layout, &'a dyn Pages);

/// Adds a supplier's lanes to the blocks at some offsets of a placement.
type Fill<'a> = dyn Fn(usize, Range<usize>, &mut [u8]) -> Result<()> + Send + Sync + 'a;

/// The tables of one class that one side's moves lead to, laid out like the batch.
pub(crate) struct Subtable<'a> {
    pub(crate) numbering: &'a Numbering,
    /// The side whose moves lead here.
    turn: Color,
    /// How far past a block the next ones that are read may be.
    pub(crate) ahead: Range<usize>,
    id: u8,
    /// Whether the metric's distance ends with those moves, so that they see only the result.
    ends_distance: bool,
    lanes: Lanes,
    fills: Vec<Box<Fill<'a>>>,
    /// A cached page holds `1 << shift` blocks.
    shift: u8,
    /// For each pawn placement, its pages.
    slots_by_placement: Vec<OnceLock<Box<[Slot]>>>,
    /// The placements whose slots are in use.
    in_use: parking_lot::Mutex<Vec<usize>>,
}

/// The place of a page in the cache.
#[derive(Default)]
pub(crate) struct Slot {
    /// A buffer, and where in it the page begins, on a cache line.
    page: OnceLock<(Box<[u8]>, usize)>,
    last_used: AtomicU32,
}

/// How full the cache is.
pub(crate) struct CacheUsage {
    bytes: AtomicUsize,
    limit: usize,
}

impl CacheUsage {
    pub(crate) fn new(limit: usize) -> CacheUsage {
        CacheUsage { bytes: AtomicUsize::new(0), limit }
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.load(Relaxed) > self.limit
    }
}

impl<'a> Subtable<'a> {
    /// `wanted` has the other side to move, and the suppliers must cover it.
    pub(crate) fn new<K: Kernel + 'a>(
        engine: &Engine<K>,
        change: MaterialChange,
        turn: Color,
        wanted: &TableSet,
        suppliers: Vec<Supplier<'a>>,
    ) -> Self {
        let armies = if turn == Color::White {
            [&wanted.others, &wanted.movers]
        } else {
            [&wanted.movers, &wanted.others]
        };
        let lanes = Lanes::new(armies.map(Vec::as_slice), |labels| {
            Dimensions::with_rows(engine.lanes.dimensions.row_side, labels)
        });
        let size = lanes.dimensions.size();
        let offsets =
            [!turn, turn].map(|side| (&lanes.labels[side as usize], lanes.offsets[side as usize].as_slice()));
        let stored_shift = suppliers.iter().map(|(layout, _)| layout.shift).max().unwrap_or(0);
        let numbering = &suppliers[0].0.numbering;
        let fill = |supplier| -> Box<Fill> {
            let scatter = Scatter::new(engine.kernel, supplier, offsets, size);
            Box::new(move |placement, offsets, blocks| scatter.fill(placement, offsets, blocks))
        };
        Subtable {
            shift: stored_shift.min((LARGEST_PAGE / size).max(1).ilog2() as u8),
            slots_by_placement: (0..numbering.placements()).map(|_| OnceLock::new()).collect(),
            fills: suppliers.into_iter().map(fill).collect(),
            in_use: parking_lot::Mutex::default(),
            ahead: size.max(2 * LANES)..size.max(2 * LANES) + size.min(4 * LANES),
            numbering,
            turn,
            id: (2 * change.index() + turn as usize) as u8,
            ends_distance: engine.metric.ends_with(change.effect()),
            lanes,
        }
    }

    #[inline(always)]
    pub(crate) fn target(&self) -> Target<'_> {
        Target { id: self.id, lanes: &self.lanes, swap: self.numbering.turn == self.turn, turn: self.turn }
    }

    /// The pages of a placement.
    pub(crate) fn slots(&self, placement: usize, usage: &CacheUsage) -> &[Slot] {
        self.slots_by_placement[placement].get_or_init(|| {
            let pages = (self.numbering.per_placement() as usize).div_ceil(1 << self.shift);
            usage.bytes.fetch_add(pages * size_of::<Slot>(), Relaxed);
            self.in_use.lock().push(placement);
            (0..pages).map(|_| Slot::default()).collect()
        })
    }

    /// The bytes from one block on, given its placement, that placement's slots, and its number there.
    #[inline(always)]
    pub(crate) fn block<'s>(
        &self,
        (placement, slots): (usize, &'s [Slot]),
        offset: usize,
        (usage, now): (&CacheUsage, u32),
    ) -> Result<&'s [u8]> {
        let slot = &slots[offset >> self.shift];
        let (buffer, start) = match slot.page.get() {
            Some(page) => page,
            None => self.load(slot, placement, offset >> self.shift << self.shift, usage)?,
        };
        if slot.last_used.load(Relaxed) < now {
            slot.last_used.store(now, Relaxed);
        }
        let within = (offset & ((1 << self.shift) - 1)) * self.lanes.dimensions.size();
        Ok(&buffer[start + within..])
    }

    #[cold]
    fn load<'s>(
        &self,
        slot: &'s Slot,
        placement: usize,
        first: usize,
        usage: &CacheUsage,
    ) -> Result<&'s (Box<[u8]>, usize)> {
        let offsets = first..(first + (1 << self.shift)).min(self.numbering.per_placement() as usize);
        let mut buffer = vec![0; offsets.len() * self.lanes.dimensions.size() + 2 * LANES].into_boxed_slice();
        let start = buffer.as_ptr().addr().wrapping_neg() % LANES;
        for fill in &self.fills {
            fill(placement, offsets.clone(), &mut buffer[start..])?;
        }
        if self.ends_distance {
            buffer.iter_mut().for_each(|byte| *byte = code::at_the_end(*byte));
        }
        Ok(slot.page.get_or_init(|| {
            usage.bytes.fetch_add(buffer.len(), Relaxed);
            (buffer, start)
        }))
    }
}

/// Drops the pages that have gone unused longest, until a quarter of the cache is free.
pub(crate) fn make_room(subtables: &mut [&mut Subtable], usage: &mut CacheUsage) {
    let bytes_of = |slot: &Slot| slot.page.get().map_or(0, |(buffer, _)| buffer.len());
    let mut pages: Vec<(u32, usize)> = Vec::new();
    for Subtable { slots_by_placement, in_use, .. } in subtables.iter_mut() {
        let slots =
            in_use.get_mut().iter().filter_map(|&placement| slots_by_placement[placement].get()).flatten();
        pages.extend(
            slots
                .filter(|slot| bytes_of(slot) > 0)
                .map(|slot| (slot.last_used.load(Relaxed), bytes_of(slot))),
        );
    }
    pages.sort_unstable();
    let bytes = usage.bytes.get_mut();
    let mut excess = bytes.saturating_sub(usage.limit / 4 * 3);
    let frees_enough = |&(_, size): &(u32, usize)| {
        excess = excess.saturating_sub(size);
        excess == 0
    };
    let newest_dropped = pages.into_iter().find(frees_enough).map_or(u32::MAX, |(last_used, _)| last_used);

    for Subtable { slots_by_placement, in_use, .. } in subtables.iter_mut() {
        in_use.get_mut().retain(|&placement| {
            let Some(slots) = slots_by_placement[placement].get_mut() else { return false };
            for slot in slots.iter_mut().filter(|slot| slot.last_used.load(Relaxed) <= newest_dropped) {
                *bytes -= bytes_of(slot);
                slot.page.take();
            }
            let is_used = slots.iter().any(|slot| bytes_of(slot) > 0);
            if !is_used {
                *bytes -= size_of_val(&**slots);
                slots_by_placement[placement].take();
            }
            is_used
        });
    }
}
