//! The quiet moves of a run of blocks, listed flat.
//!
//! In a small block, working the moves out takes longer than making them, and a block is visited
//! several times. So a slice's lists are kept, as far as the memory for them goes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::crew::Crew;
use super::grid::COLORS;
use super::hops::Hops;
use super::kernel::Kernel;
use super::plans::{Plans, Route};
use super::pull::{Pull, Pulls, Sorter};
use super::slice::Slice;
use super::{Engine, Side};
use crate::{Color, Result};

/// A sweep is shared out in runs of this many words, each with a bit for 64 lines.
pub(super) const RUN_WORDS: usize = 32;
/// The bytes of both sides' lists for a block with a dozen moves each.
pub(super) const LISTED_A_BLOCK: u128 = 400;

/// One side's moves from some blocks of a run. A child is given by its offset in the slice.
#[derive(Clone, Default)]
pub(super) struct List {
    first_block: usize,
    spans: Vec<Span>,
    pulls: Vec<Pull<usize>>,
}

/// Where the moves of a block are. The straight ones come first.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    straight: u16,
    all: u16,
}

impl List {
    /// The moves of a block that was listed, all alike.
    #[inline(always)]
    pub(super) fn all(&self, block: usize) -> &[Pull<usize>] {
        let span = self.spans[block - self.first_block];
        &self.pulls[span.start as usize..][..span.all.into()]
    }

    #[inline(always)]
    pub(super) fn of(&self, block: usize) -> Pulls<'_, usize> {
        let (straight, shuffled) =
            self.all(block).split_at(self.spans[block - self.first_block].straight.into());
        Pulls { straight, shuffled }
    }

    /// Adds a block's moves. Without a sorter, none counts as straight.
    #[inline(always)]
    fn add(
        &mut self,
        block: usize,
        moves: impl Iterator<Item = (Route, usize)>,
        sorter: Option<&mut Sorter<usize>>,
    ) {
        let (start, mut straight) = (self.pulls.len(), 0);
        if let Some(sorter) = sorter {
            sorter.clear();
            moves.for_each(|(route, child)| sorter.add(route, child));
            straight = sorter.pulls().straight.len() as u16;
            self.pulls.extend_from_slice(sorter.pulls().straight);
            self.pulls.extend_from_slice(sorter.pulls().shuffled);
        } else {
            moves.for_each(|(route, child)| self.pulls.push(Pull::new(route, child)));
        }
        self.spans[block - self.first_block] =
            Span { start: start as u32, straight, all: (self.pulls.len() - start) as u16 };
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.spans) + size_of_val(&*self.pulls)
    }
}

/// The means to make lists, and the latest list of each side.
#[derive(Default)]
pub(super) struct Lister {
    pub(super) lists: [List; 2],
    hops: Hops,
    sorter: Sorter<usize>,
}

impl Lister {
    /// Lists the moves of some sides, from the blocks that have one of a run's `lines`.
    #[inline(always)]
    pub(super) fn list<K: Kernel>(
        &mut self,
        (engine, slice, plans): (&Engine<K>, &Slice, &mut Plans<K>),
        sides: &[Color],
        first_line: usize,
        lines: &[u64],
    ) {
        let (Lister { lists, hops, sorter }, dimensions) = (self, engine.grid.dimensions);
        let (first_block, size) = (first_line / dimensions.lines(), dimensions.size());
        for &side in sides {
            let list = &mut lists[side as usize];
            list.first_block = first_block;
            list.spans.resize(64 * lines.len() / dimensions.lines() + 2, Span::default());
            list.pulls.clear();
        }
        hops.blocks = 0..0;
        for (block, _, _) in dimensions.blocks_among(first_line, lines) {
            if block >= hops.blocks.end {
                hops.enter(engine, slice, block);
            }
            for &side in sides {
                let men = hops.men(engine, slice, plans, side, block);
                let moves = hops.moves(plans, men, block, size);
                // A block of one line shuffles every move, so that its visit has only one loop.
                lists[side as usize].add(block, moves, (dimensions.lines() > 1).then_some(&mut *sorter));
            }
        }
    }
}

/// The lists that are kept for a slice.
pub(super) struct Kept<K: Kernel> {
    /// For each run, both sides' lists and the thread whose plans they refer to.
    runs: Vec<Option<([List; 2], usize)>>,
    /// By thread. They serve from one slice to the next.
    plans: Vec<Plans<K>>,
    most_bytes: usize,
}

impl<K: Kernel> Kept<K> {
    pub(super) fn new(crew: &Crew<K>, tiles: usize, most_bytes: usize) -> Kept<K> {
        Kept { runs: Vec::new(), plans: (0..crew.size()).map(|_| Plans::new(tiles)).collect(), most_bytes }
    }

    /// The lists of a run by colour, with their plans.
    #[inline(always)]
    pub(super) fn of(&self, run: usize) -> Option<(&[List; 2], &Plans<K>)> {
        self.runs.get(run)?.as_ref().map(|(lists, thread)| (lists, &self.plans[*thread]))
    }

    /// Lists the blocks that are live for either side, until the memory is used up.
    pub(super) fn fill(
        &mut self,
        engine: &Engine<K>,
        crew: &Crew<K>,
        slice: &Slice,
        sides: &mut [Side; 2],
    ) -> Result<()> {
        let [white, black] = sides.each_mut().map(|side| side.live.words().chunks(RUN_WORDS));
        let bytes = AtomicUsize::new(self.plans.iter().map(Plans::bytes).sum());
        let plans: Vec<_> = self.plans.iter_mut().map(parking_lot::Mutex::new).collect();
        self.runs.clear();
        self.runs.resize_with(white.len().min(self.most_bytes / size_of::<[List; 2]>()), || None);
        let runs = self.runs.iter_mut().zip(white.zip(black)).enumerate();
        let runs = runs.take_while(|_| bytes.load(Relaxed) < self.most_bytes);
        crew.each(runs, |worker, (run, (kept, (white, black)))| {
            let live: Vec<u64> =
                white.iter().zip(black).map(|(a, b)| a.load(Relaxed) | b.load(Relaxed)).collect();
            let (lister, mut plans) = (&mut worker.lister, plans[worker.thread].lock());
            let before = plans.bytes();
            engine.kernel.run(
                #[inline(always)]
                || lister.list((engine, slice, &mut plans), &COLORS, 64 * RUN_WORDS * run, &live),
            );
            bytes.fetch_add(
                lister.lists.iter().map(List::bytes).sum::<usize>() + plans.bytes() - before,
                Relaxed,
            );
            *kept = Some((lister.lists.clone(), worker.thread));
            Ok(())
        })
    }
}
