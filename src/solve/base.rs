//! The first pass over a slice: the best of each position's exits, which never changes afterwards.

use std::ops::Range;

use super::crew::{Crew, Worker};
use super::exits::{self, Cell, Subtables};
use super::kernel::Kernel;
use super::marks::Live;
use super::plans::{Plans, Source};
use super::pull::{Pulls, Sorter, line_of};
use super::slice::{Member, Slice};
use super::subtable::{Usage, make_room};
use super::{Engine, Side};
use crate::index::Checks;
use crate::index::subsets::ones;
use crate::store::code::{DRAW, ILLEGAL};
use crate::{Color, Result};

/// Some blocks of one frame that are still to do.
struct Share<'a> {
    member: Member,
    /// The number in the slice of the frame's first block.
    first: usize,
    /// By their numbers in the frame.
    blocks: Range<usize>,
    base: &'a mut [u8],
    values: &'a mut [u8],
    /// When its turn comes, by the cache's clock.
    time: u32,
}

/// What every thread reads.
struct Pass<'a, K> {
    engine: &'a Engine<'a, K>,
    from: Source<'a>,
    subtables: &'a Subtables<'a>,
    usage: &'a Usage,
    live: &'a Live,
}

/// The subtables of both sides, and what they share.
pub(super) struct Cache<'a> {
    pub(super) subtables: [Subtables<'a>; 2],
    pub(super) usage: Usage,
    pub(super) clock: u32,
}

/// Fills one side's base, and gives its values a sound start: a win where an exit wins, and
/// otherwise a draw. Any other start would let drawn cycles count through the whole byte.
pub(super) fn fill<K: Kernel>(
    engine: &Engine<K>,
    crew: &Crew<K>,
    slice: &Slice,
    turn: Color,
    side: &mut Side,
    cache: &mut Cache,
) -> Result<()> {
    let (from, size) = (engine.source(turn), engine.grid.dimensions.size());
    let (per_frame, per_share) = (engine.per_frame, engine.blocks_per_task());
    let frames = side.base.chunks_mut(per_frame * size).zip(side.values.chunks_mut(per_frame * size));
    let mut frames: Vec<_> = frames.take(slice.frames.len()).map(Some).collect();
    let mut shares = Vec::new();
    for place in slice.by_other_king(from.numbering, turn) {
        let Some((base, values)) = frames[place].take() else { continue };
        let chunks = base.chunks_mut(per_share * size).zip(values.chunks_mut(per_share * size));
        for (start, (base, values)) in (0..).step_by(per_share).zip(chunks) {
            cache.clock = cache.clock.saturating_add(1);
            let blocks = start..start + base.len() / size;
            shares.push(Share {
                member: slice.frames[place],
                first: place * per_frame,
                blocks,
                base,
                values,
                time: cache.clock,
            });
        }
    }

    side.live.clear();
    // A round ends when the cache is full. Its first share always gets on, so the work ends too.
    let mut left = shares.as_mut_slice();
    while let Some(next) = left.iter().position(|share| !share.blocks.is_empty()) {
        left = &mut left[next..];
        if cache.usage.is_full() {
            make_room(
                &mut cache.subtables.iter_mut().flatten().flatten().collect::<Vec<_>>(),
                &mut cache.usage,
            );
        }
        let pass = Pass {
            engine,
            from,
            subtables: &cache.subtables[turn as usize],
            usage: &cache.usage,
            live: &side.live,
        };
        let round =
            left.iter_mut().enumerate().take_while(|(number, _)| *number == 0 || !pass.usage.is_full());
        crew.each(round, |worker, (_, share)| {
            engine.kernel.run(
                #[inline(always)]
                || pass.work_on(worker, share),
            )
        })?;
    }
    Ok(())
}

impl<K: Kernel> Pass<'_, K> {
    /// Does a share's blocks until they are done or the cache is full.
    #[inline(always)]
    fn work_on(&self, worker: &mut Worker<K>, share: &mut Share) -> Result<()> {
        let (engine, numbering) = (self.engine, self.from.numbering);
        let (k, Member { frame, free, .. }) = (engine.kernel, share.member);
        if !frame.allows(numbering.attacks, numbering.turn) {
            share.values.fill(ILLEGAL);
            share.blocks = 0..0;
            return Ok(());
        }
        let exits = exits::list(self.from, frame, self.subtables, self.usage);
        let mut departures = Vec::with_capacity(32);
        let mut pulls = Sorter::default();
        while !share.blocks.is_empty() {
            worker.bound_plans();
            let (cell, first_colouring) = engine.split_block(share.blocks.start);
            let occupied = k.deposit(engine.cells[cell], free);
            let lines = numbering.lines_to_king(&frame, occupied);
            let cell = Cell {
                kernel: k,
                from: self.from,
                pieces: engine.pieces,
                occupied,
                men: occupied | frame.occupied(),
            };
            cell.departures(&exits, &mut worker.plans, &mut departures);

            for colouring in
                first_colouring..engine.colourings.len().min(first_colouring + share.blocks.len())
            {
                pulls.clear();
                for departure in &departures {
                    let route = worker.plans.routes[departure.routes as usize + colouring];
                    if route.columns.first != 0 {
                        let (exit, offset) =
                            (&exits[departure.exit as usize], departure.first + route.colouring as usize);
                        pulls.add(route, exit.subtable.block(exit.shelf, offset, (self.usage, share.time))?);
                    }
                }
                let checks = numbering.checks(lines, engine.colourings[colouring]);
                self.fill_block(&worker.plans, share, checks, pulls.pulls());
                if self.usage.is_full() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Does the first block of a share, and takes it off.
    #[inline(always)]
    fn fill_block(&self, plans: &Plans<K>, share: &mut Share, checks: Checks, pulls: Pulls<&[u8]>) {
        let (engine, turn) = (self.engine, self.from.numbering.turn);
        let (k, dimensions) = (engine.kernel, engine.grid.dimensions);
        let (base, values);
        (base, share.base) = std::mem::take(&mut share.base).split_at_mut(dimensions.size());
        (values, share.values) = std::mem::take(&mut share.values).split_at_mut(dimensions.size());
        let (first_line, width) = ((share.first + share.blocks.start) * dimensions.lines(), dimensions.width);

        for tile in 0..dimensions.tiles {
            let lanes = engine.legality.lanes(turn, checks, tile);

            for band in 0..dimensions.rows.div_ceil(64) {
                let legal = if lanes == 0 { 0 } else { engine.legality.rows(turn, checks, band) };
                let first = tile * dimensions.rows + 64 * band;
                self.live.set(first_line + first, legal);
                for row in ones(legal) {
                    let (best, at) = (
                        pulls.best((k, plans), (tile, 64 * band + row), k.splat(ILLEGAL), line_of),
                        (first + row) * width,
                    );
                    k.store_part(&mut base[at..at + width], best);
                    let start = k.step(k.max(best, k.splat(DRAW)));
                    k.store_part(
                        &mut values[at..at + width],
                        k.select(k.mask(lanes), start, k.splat(ILLEGAL)),
                    );
                }
                for row in ones(u64::MAX >> (64 - (dimensions.rows - 64 * band).min(64)) & !legal) {
                    k.store_part(&mut values[(first + row) * width..][..width], k.splat(ILLEGAL));
                }
            }
        }
        share.blocks.start += 1;
    }
}
