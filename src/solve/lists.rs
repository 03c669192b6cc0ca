//! The quiet moves of a run of blocks, listed flat.

use super::Engine;
use super::hops::Hops;
use super::kernel::Kernel;
use super::plans::{Plans, Route};
use super::pull::{Pull, Pulls, Sorter};
use super::slice::Slice;
use crate::Color;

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

    pub(super) fn bytes(&self) -> usize {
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
        // A block that spans words comes once for each, and needs listing only once.
        let mut last = None;
        let blocks = dimensions.blocks_among(first_line, lines).map(|(block, _, _)| block);
        for block in blocks.filter(|&block| last.replace(block) != Some(block)) {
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
