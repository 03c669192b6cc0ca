//! The finished tables that captures and pawn moves lead to, decoded on demand into a bounded cache.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use crate::engine::kernel::{Kernel, LANES};
use crate::engine::layout::{Dimensions, Lanes, MaterialChange};
use crate::engine::moves::compile::Target;
use crate::engine::rows::Scatter;
use crate::engine::shared::Engine;
use crate::format::{Layout, Pages, TableSet, code};
use crate::index::Numbering;
use crate::{Color, Result};

/// The most bytes of a cached page, unless one block alone has more.
pub(crate) const LARGEST_PAGE: usize = 256 << 10;
/// A page's use is noted only once in a *period*, so that reading it seldom takes a lock. At least this many
/// periods pass while the cache fills.
const PERIODS: usize = 8;
/// About what a page takes in the order of use.
const ENTRY_BYTES: usize = 64;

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
    in_use: Mutex<Vec<usize>>,
}

/// The place of a page in the cache.
#[derive(Default)]
pub(crate) struct Slot {
    /// A buffer, and where in it the page begins, on a cache line.
    page: OnceLock<(Box<[u8]>, usize)>,
    /// The period of its last use.
    period: AtomicU32,
}

/// How full the cache is, and which pages were used last.
pub(crate) struct CacheUsage {
    bytes: AtomicUsize,
    limit: usize,
    /// All bytes that were ever loaded. A period is `1 << period_shift` of them.
    loaded: AtomicUsize,
    period_shift: u32,
    /// Each page, by its subtable's id, its placement and its number there.
    pages: Mutex<LruCache<(u8, usize, usize), (), FxBuildHasher>>,
}

impl CacheUsage {
    pub(crate) fn new(limit: usize) -> CacheUsage {
        CacheUsage {
            bytes: AtomicUsize::new(0),
            limit,
            loaded: AtomicUsize::new(0),
            period_shift: (limit / PERIODS).max(1).ilog2(),
            pages: Mutex::new(LruCache::unbounded_with_hasher(FxBuildHasher)),
        }
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.load(Relaxed) > self.limit
    }

    #[inline(always)]
    fn period(&self) -> u32 {
        (self.loaded.load(Relaxed) >> self.period_shift) as u32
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
            in_use: Mutex::default(),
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
        usage: &CacheUsage,
    ) -> Result<&'s [u8]> {
        let slot = &slots[offset >> self.shift];
        let (buffer, start) = match slot.page.get() {
            Some(page) if slot.period.load(Relaxed) == usage.period() => page,
            _ => self.fetch(slot, placement, offset >> self.shift, usage)?,
        };
        let within = (offset & ((1 << self.shift) - 1)) * self.lanes.dimensions.size();
        Ok(&buffer[start + within..])
    }

    /// Notes the use of a page, and decodes it unless it is there.
    #[cold]
    fn fetch<'s>(
        &self,
        slot: &'s Slot,
        placement: usize,
        number: usize,
        usage: &CacheUsage,
    ) -> Result<&'s (Box<[u8]>, usize)> {
        slot.period.store(usage.period(), Relaxed);
        usage.pages.lock().put((self.id, placement, number), ());
        if let Some(page) = slot.page.get() {
            return Ok(page);
        }
        let first = number << self.shift;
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
            usage.bytes.fetch_add(buffer.len() + ENTRY_BYTES, Relaxed);
            usage.loaded.fetch_add(buffer.len(), Relaxed);
            (buffer, start)
        }))
    }
}

/// Drops the pages that have gone unused longest, until a quarter of the cache is free.
pub(crate) fn make_room(subtables: &mut [&mut Subtable], usage: &mut CacheUsage) {
    let bytes = usage.bytes.get_mut();
    while *bytes > usage.limit / 4 * 3
        && let Some(((id, placement, number), ())) = usage.pages.get_mut().pop_lru()
    {
        let subtable = subtables.iter_mut().find(|subtable| subtable.id == id);
        let slots = subtable.and_then(|subtable| subtable.slots_by_placement[placement].get_mut());
        let page = slots.and_then(|slots| slots[number].page.take());
        *bytes -= page.map_or(0, |(buffer, _)| buffer.len() + ENTRY_BYTES);
    }

    // A placement that has no page left gives up its slots too.
    for Subtable { slots_by_placement, in_use, .. } in subtables {
        in_use.get_mut().retain(|&placement| {
            let slots = &mut slots_by_placement[placement];
            let is_used = slots.get().into_iter().flatten().any(|slot| slot.page.get().is_some());
            if !is_used {
                *bytes -= slots.take().map_or(0, |slots| size_of_val(&*slots));
            }
            is_used
        });
    }
}
