//! Going through every geometry of some tables of one pack, on all threads and within a budget.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cache::PageCache;
use super::maximum::STEP;
use super::recount::Recount;
use super::reference::board::ReferenceBoard;
use super::reference::order::ReferenceOrder;
use super::stored::StoredValues;
use super::successors::{Expected, FindPacks, Scratch, Successors};
use super::vectors::vectorised;
use crate::Result;
use crate::format::{Codec, TableSet};
use crate::machine::with_idle_threads;
use crate::store::Pack;
use crate::verify::findings::Findings;

/// A thread takes about this many lanes at a time, counting a geometry as this many more.
const TASK_LANES: usize = 1 << 20;
const GEOMETRY_LANES: usize = 64;
/// A larger cache than this helps only if a few placements of the tables are larger too.
const AMPLE_CACHE: usize = 768 << 20;
/// The least that a cache and a thread get, whatever the budget.
const LEAST_CACHE: usize = 2 << 20;
const LEAST_A_THREAD: usize = 256 << 10;

/// What is done with each value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// It is compared with those one move later, and counted.
    Check,
    /// It is only read, for its table's fingerprint.
    Read,
}

/// One pass over some tables.
pub(crate) struct Pass<'a> {
    pub(crate) pack: &'a Arc<Pack>,
    /// Some or all of the pack's.
    pub(crate) tables: &'a TableSet,
    pub(crate) goal: Goal,
    /// The bytes that it may take.
    pub(crate) memory: u64,
    /// Is told the part that is done, and ends the pass by failing.
    pub(crate) report: &'a (dyn Fn(f64) -> Result<()> + Sync),
}

/// What a pass has found.
pub(crate) struct PassResult {
    /// For each of its tables.
    pub(crate) findings: Vec<Findings>,
    /// The bytes that it needed at least, which it took even if it was given fewer.
    pub(crate) least_memory: u64,
}

/// Some geometries with the same pawns.
struct Stretch {
    pawns: [u64; 2],
    offsets: Range<usize>,
}

/// What every thread reads.
struct Shared<'a> {
    order: &'a ReferenceOrder<'a>,
    stored: Option<StoredValues<'a>>,
    successors: Option<Successors<'a>>,
    /// The bytes of one of the tables' own matrices, and how many make a page of the pack.
    size: usize,
    page: usize,
}

impl Pass<'_> {
    /// `find` is asked for all tables that a move leads to.
    pub(crate) fn run(&self, find: &mut FindPacks) -> Result<PassResult> {
        let board = ReferenceBoard::new(self.tables.board);
        let order = &ReferenceOrder::new(&board, self.tables.clone());
        let (is_derived, stride) =
            (self.pack.codec() == Codec::Derived, order.labels[1].len().next_multiple_of(STEP));
        let (size, page) = (order.labels[0].len() * stride, 1 << self.pack.shift());
        let shared = Shared {
            order,
            stored: (!is_derived).then(|| StoredValues::new(self.pack.clone(), order, [stride, 1], size)),
            successors: (is_derived || self.goal == Goal::Check)
                .then(|| Successors::of(order, find, &mut 0))
                .transpose()?,
            size,
            page,
        };
        let stretches = stretches(order, page);
        let threads = rayon::current_num_threads().min(stretches.len()).max(1);

        // A thread's own pages are decoded, and then copied into matrices. It holds those of a geometry's moves.
        let cached_page = shared.successors.as_ref().map_or(0, Successors::largest_page);
        let slices = order.per_placement().saturating_mul(4 * order.labels[0].len() * order.labels[1].len());
        let a_thread =
            Recount::bytes(self.tables.tables().count()) + 2 * size * (page + 1) + 16 * cached_page;
        let fixed = threads * a_thread + size_of_val(&*stretches);
        let least = fixed + LEAST_CACHE + 2 * threads * LEAST_A_THREAD;
        let spare = usize::try_from(self.memory)
            .unwrap_or(usize::MAX)
            .saturating_sub(least)
            .min(AMPLE_CACHE.max(slices));
        // The allocator wastes some, so a quarter is left unused.
        let (cache, each) =
            (PageCache::new(LEAST_CACHE + spare / 8 * 5), LEAST_A_THREAD + spare / 16 / threads);

        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let mut scratch = Scratch::new(&cache, each);
            let (mut recount, mut expected, mut matrices) =
                (Recount::new(order), Expected::default(), Vec::new());
            while let Some(stretch) = stretches.get(next.fetch_add(1, Relaxed)) {
                scratch.release();
                let outcome = vectorised(
                    #[inline(always)]
                    || shared.visit(stretch, &mut scratch, &mut expected, &mut matrices, &mut recount),
                );
                let part = (done.fetch_add(1, Relaxed) + 1) as f64 / stretches.len() as f64;
                outcome
                    .and_then(|()| (self.report)(part))
                    .inspect_err(|_| next.store(stretches.len(), Relaxed))?;
            }
            Ok(recount)
        };
        let recounts = with_idle_threads(threads, work).into_iter().collect::<Result<Vec<_>>>()?;
        let findings = recounts.into_iter().reduce(Recount::merge).map(Recount::finish).unwrap_or_default();
        Ok(PassResult { findings, least_memory: least as u64 })
    }
}

impl Shared<'_> {
    #[inline(always)]
    fn visit(
        &self,
        stretch: &Stretch,
        scratch: &mut Scratch,
        expected: &mut Expected,
        matrices: &mut Vec<u8>,
        recount: &mut Recount,
    ) -> Result<()> {
        let Stretch { pawns, ref offsets } = *stretch;
        matrices.resize(self.size * self.page.min(self.order.per_placement()), 0);
        for start in offsets.clone().step_by(self.page) {
            let page = start..offsets.end.min(start + self.page);
            self.stored.iter().try_for_each(|stored| stored.fill(pawns, page.clone(), matrices))?;
            self.order.each(
                pawns,
                page,
                #[inline(always)]
                |geometry| {
                    let stored = &matrices[(geometry.offset - start) * self.size..];
                    let Some(successors) = &self.successors else {
                        self.order.giving_no_check(geometry, 0, &mut expected.legal);
                        recount.count(geometry, &expected.legal, stored);
                        return Ok(());
                    };
                    scratch.trim();
                    successors.evaluate(self.order, geometry, scratch, expected)?;
                    if self.stored.is_some() {
                        recount.compare(geometry, &expected.legal, &expected.values, stored);
                    }
                    recount.count(geometry, &expected.legal, &expected.values);
                    Ok(())
                },
            )?;
        }
        Ok(())
    }
}

/// All geometries, in whole pages. A move leaves the other side's king and, unless it takes one, its
/// pawns where they are, so stretches that share those follow each other and read the same pages.
fn stretches(order: &ReferenceOrder, page: usize) -> Vec<Stretch> {
    let (lanes, all) =
        (order.labels[0].len() * order.labels[1].len() + GEOMETRY_LANES, order.per_placement());
    let length =
        (TASK_LANES / lanes).min(order.per_frame.max(TASK_LANES / 16 / lanes)).max(1).next_multiple_of(page);
    let of = |pawns| {
        (0..all).step_by(length).map(move |start| Stretch { pawns, offsets: start..all.min(start + length) })
    };
    let mut stretches: Vec<Stretch> = order.placements().flat_map(of).collect();
    stretches.sort_by_cached_key(|Stretch { pawns, offsets }| {
        let frame = order.frame(*pawns, offsets.start.midpoint(offsets.end));
        let images = order.symmetries.iter().map(|images| frame.turned(images));
        images.map(|image| (image.pawns[1], image.kings[1], image.pawns[0], image.kings[0])).min()
    });
    stretches
}
