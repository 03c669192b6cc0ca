//! The exits of a block of king lanes.
//!
//! They are found once for the block. But the files have the kings outermost, so each lane has its child in
//! another frame. Those children are fetched one by one as label lanes, which then become the rows.

use super::subtable::CacheUsage;
use super::{ChildFrame, Departure, Exit, Subtables, list_exits};
use crate::Result;
use crate::chess::SquareSet;
use crate::engine::kernel::{Kernel, LANES, prefetch, window_or_zeros};
use crate::engine::layout::KingLanes;
use crate::engine::moves::compile::CompiledMoves;
use crate::engine::shared::{Engine, Source};
use crate::index::Frame;
use crate::index::subsets::ones;

/// The exits of one frame, and what they give in its latest block.
pub(crate) struct KingExits<'a> {
    /// Each stands for all that differ only in the frame that they lead to.
    exits: Vec<Exit<'a>>,
    /// For each of those, the squares of Black's king that have it, and by square where it leads.
    children: Vec<(u64, Vec<ChildFrame<'a>>)>,
    /// The best child: by square and vector of labels while it is looked for, and then by row.
    by_square: Vec<[u8; LANES]>,
    by_row: Vec<[u8; LANES]>,
}

impl<'a> KingExits<'a> {
    /// For a frame with Black's king on any of some squares.
    pub(crate) fn new(
        from: Source,
        (frame, kings): (Frame, u64),
        subtables: &'a Subtables,
        usage: &CacheUsage,
    ) -> Self {
        let (mut exits, mut children) = (Vec::<Exit>::new(), Vec::<(u64, _)>::new());
        let (area, labels) = (from.numbering.board.area(), &from.lanes.labels);
        for king in SquareSet::from_bits(kings).iter() {
            for exit in list_exits(from, Frame { kings: [frame.kings[0], king], ..frame }, subtables, usage) {
                let (child, has_room) = (exit.child, |&place: &usize| children[place].0 & 1 << king.0 == 0);
                let alike = (0..exits.len()).filter(|&place| exits[place].is_like(&exit)).find(has_room);
                let place = alike.unwrap_or_else(|| {
                    exits.push(exit);
                    children.push((0, vec![child; area]));
                    exits.len() - 1
                });
                children[place].0 |= 1 << king.0;
                children[place].1[king.index()] = child;
            }
        }
        KingExits {
            exits,
            children,
            by_square: vec![[0; LANES]; area * from.lanes.dimensions.vectors()],
            by_row: vec![[0; LANES]; labels[0].len() * labels[1].len()],
        }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> &[Exit<'a>] {
        &self.exits
    }

    /// Makes a cell's departures in some lanes of the block that has the colouring with a number.
    #[inline(always)]
    pub(crate) fn make<K: Kernel>(
        &mut self,
        (engine, lanes, compiled): (&Engine<K>, &KingLanes<K>, &CompiledMoves<K>),
        (departures, colouring, legal): (&[Departure], usize, u64),
        usage: &CacheUsage,
    ) -> Result<()> {
        let (k, vectors, mut reached) = (engine.kernel, engine.label_spots.len(), 0);
        for departure in departures {
            let passing = compiled.passings[departure.passings as usize + colouring];
            if passing.route == 0 {
                continue;
            }
            let (subtable, (kings, frames)) =
                (self.exits[departure.exit as usize].subtable, &self.children[departure.exit as usize]);
            let ([from, to], route) = (departure.squares.map(usize::from), compiled.route(passing.route));
            let kings = kings & legal & !lanes.passed[from][to % 64];
            let width = engine.lanes.dimensions.width.max(subtable.target().lanes.dimensions.width);
            reached |= kings;
            for (vector, &spot) in engine.label_spots.iter().enumerate() {
                for (at, shuffle) in route.all_reads(spot) {
                    for king in ones(kings) {
                        let offset = frames[king].first_of(k, subtable, departure.occupied)
                            + usize::from(passing.colouring);
                        let child =
                            window_or_zeros(subtable.block(frames[king].slots, offset, usage)?, at as usize);
                        let best = &mut self.by_square[king * vectors + vector];
                        k.store(best, k.pull_within(width, k.load(best), child, shuffle));
                        prefetch(child.as_ptr(), subtable.ahead.start);
                    }
                }
            }
        }

        self.by_row.iter_mut().for_each(|row| k.store(row, k.splat(0)));
        for king in ones(reached) {
            let best = &mut self.by_square[king * vectors..][..vectors];
            for (row, &offset) in self.by_row.iter_mut().zip(&lanes.label_offsets) {
                row[king % LANES] = best.as_flattened()[offset as usize];
            }
            best.iter_mut().for_each(|vector| k.store(vector, k.splat(0)));
        }
        Ok(())
    }

    /// The best child in each lane of a row of that block.
    #[inline(always)]
    pub(crate) fn best(&self, row: usize) -> &[u8; LANES] {
        &self.by_row[row]
    }
}
