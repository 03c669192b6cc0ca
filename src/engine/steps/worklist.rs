//! The vectors that one task of a sweep works on, a few of one block at a time and with their moves.

use crate::Color;
use crate::engine::kernel::{Kernel, LANES, NARROW, prefetch};
use crate::engine::layout::{Dimensions, KingLanes, Spot};
use crate::engine::moves::{BlockMoves, CompiledMoves, ListCache, MoveList, Reading};
use crate::engine::runtime::{Counters, VectorGroup, Worker};
use crate::engine::shared::Stage;
use crate::index::subsets::ones;

/// What a visit reads is asked for this many vector groups before, or twice as many blocks of one vector.
const AHEAD: usize = 5;
/// If more than one in this many vectors is listed, their neighbours have fetched most of what they read.
const DENSE_SHARE: usize = 8;
/// Then the array is streamed in, this many bytes ahead: about a group, and well within a core's own cache.
const STREAMED: usize = 160 << 10;

/// Some vectors of a task.
pub(super) struct Worklist<'a, K: Kernel> {
    /// The number of the task's first vector.
    pub(super) first: usize,
    pub(super) count: usize,
    pub(super) list: &'a MoveList,
    compiled: &'a CompiledMoves<K>,
    king_lanes: Option<&'a KingLanes<K>>,
    vector_groups: &'a [VectorGroup],
    dimensions: Dimensions,
    is_dense: bool,
    /// Whether the king's moves lead out of what is streamed in. With king lanes White's groups are that large.
    reads_far: bool,
}

/// What is done with the vectors of a worklist.
pub(super) trait Visitor<K: Kernel> {
    /// Whether it must reach every entry of a position that has several.
    const REACHES_ALL: bool;

    /// Asks for what [`Visitor::visit`] will need for a vector, which counts within its block.
    fn prepare(&self, worklist: &Worklist<K>, dimensions: Dimensions, block: usize, vector: usize);

    fn visit<const N: usize>(&mut self, worklist: &Worklist<K>, block: usize, reads: Reads<K, N>);
}

/// Some vectors of a block, and their moves into an array.
pub(super) struct Reads<'a, K: Kernel, const N: usize> {
    pub(super) spots: [Spot; N],
    /// Those of the block, as constants if it is one vector.
    pub(super) dimensions: Dimensions,
    moves: BlockMoves<'a>,
    compiled: &'a CompiledMoves<K>,
    king_lanes: Option<&'a KingLanes<K>>,
    array: &'a [u8],
}

impl<K: Kernel, const N: usize> Reads<'_, K, N> {
    /// See [`BlockMoves::read`].
    #[inline(always)]
    pub(super) fn each(&self, visit: impl FnMut(usize, Reading<K>)) {
        let Reads { spots, dimensions, moves, compiled, array, .. } = *self;
        match self.king_lanes {
            Some(lanes) => moves.read_king_lanes((compiled, lanes, dimensions.rows), array, spots, visit),
            None => moves.read((compiled, dimensions), array, spots, visit),
        }
    }
}

impl<'a, K: Kernel> Worklist<'a, K> {
    /// The vectors that have their bits in some words, unless there are none, and the side's counters.
    #[inline(always)]
    pub(super) fn new(
        (stage, turn): (Stage<'a, K>, Color),
        list_cache: &'a ListCache<K>,
        worker: &'a mut Worker<K>,
        task: usize,
        words: &[u64],
    ) -> Option<(Worklist<'a, K>, &'a mut Counters)> {
        let count = words.iter().map(|word| word.count_ones() as usize).sum();
        if count == 0 {
            return None;
        }
        let (engine, dimensions) = (stage.engine, stage.engine.dimensions);
        worker.bound_compiled();
        let Worker { vector_groups, lister, compiled, counters, .. } = worker;
        vector_groups.resize(vector_groups.len().max(count + 1), VectorGroup::default());
        // Multiplying by this divides by the vectors of a block, for any number under 2^22.
        let inverse = (1u64 << 44).div_ceil(dimensions.vectors() as u64);
        // Where a vector group ends is as good as random, so no branch depends on it.
        let (mut last, mut last_block, mut size) = (0, u32::MAX, 0);
        for (start, &word) in (0..).step_by(LANES).zip(words) {
            for bit in ones(word) {
                if dimensions.vectors() == 1 {
                    last += 1;
                    vector_groups[last].block = (start + bit) as u32;
                    continue;
                }
                let block = (((start + bit) as u64 * inverse) >> 44) as u32;
                let spot = engine.spots[start + bit - block as usize * dimensions.vectors()];
                let is_new = (block != last_block) | (size == VectorGroup::MOST);
                (last, last_block) = (last + usize::from(is_new), block);
                size = std::hint::select_unpredictable(is_new, 0, size) + 1;
                let vector_group = &mut vector_groups[last];
                (vector_group.block, vector_group.size, vector_group.spots[(size - 1) % VectorGroup::MOST]) =
                    (block, size as u32, spot);
            }
        }
        let (vector_groups, first) = (&vector_groups[1..=last], task * engine.blocks_per_sweep_task);

        let (list, compiled) = match list_cache.of(turn, task) {
            Some(kept) => kept,
            None => {
                let blocks =
                    vector_groups.chunk_by(|a, b| a.block == b.block).map(|same| same[0].block as usize);
                lister.list((stage, turn), compiled, first, blocks);
                (&lister.list, &*compiled)
            }
        };
        let is_dense = count * DENSE_SHARE > words.len() * LANES;
        let (first, reads_far) = (first * dimensions.vectors(), turn == Color::White);
        let king_lanes = engine.king_lanes.as_ref();
        let worklist = Worklist {
            first,
            count,
            list,
            compiled,
            king_lanes,
            vector_groups,
            dimensions,
            is_dense,
            reads_far,
        };
        Some((worklist, &mut counters[turn as usize]))
    }

    /// Has every vector group visited, with its moves into an `array` of the slice.
    #[inline(always)]
    pub(super) fn visit(&self, array: &[u8], visitor: &mut impl Visitor<K>) {
        let all @ Dimensions { width, .. } = self.dimensions;
        let (single, rows) = (Dimensions { rows: 1, tiles: 1, ..all }, Dimensions { tiles: 1, ..all });
        // Each of these gets code of its own, in which the constants spare most of the arithmetic.
        match (self.king_lanes, all.vectors(), width) {
            (None, 1, LANES) => self.traversal::<true, false>(array, single, LANES).run(visitor),
            (None, 1, NARROW) => self.traversal::<true, false>(array, single, NARROW).run(visitor),
            (None, 1, _) => self.traversal::<true, false>(array, single, width).run(visitor),
            (None, ..) => self.traversal::<false, false>(array, all, LANES).run(visitor),
            (_, 1, _) => self.traversal::<true, true>(array, single, width).run(visitor),
            (.., LANES) => self.traversal::<false, true>(array, rows, LANES).run(visitor),
            _ => self.traversal::<false, true>(array, rows, LANES / 2).run(visitor),
        }
    }

    #[inline(always)]
    fn traversal<const IS_SMALL: bool, const HAS_KING: bool>(
        &'a self,
        array: &'a [u8],
        dimensions: Dimensions,
        width: usize,
    ) -> Traversal<'a, K, IS_SMALL, HAS_KING> {
        Traversal { worklist: self, dimensions: Dimensions { width, ..dimensions }, array, streamed: 0 }
    }
}

/// A pass over the vectors of a worklist, for blocks of one vector or of several, and with king lanes or without.
struct Traversal<'a, K: Kernel, const IS_SMALL: bool, const HAS_KING: bool> {
    worklist: &'a Worklist<'a, K>,
    dimensions: Dimensions,
    array: &'a [u8],
    /// How far the array has been asked for.
    streamed: usize,
}

impl<'a, K: Kernel, const IS_SMALL: bool, const HAS_KING: bool> Traversal<'a, K, IS_SMALL, HAS_KING> {
    /// A slice is far larger than the processor's caches. So a vector group first has its moves fetched, in two
    /// steps, and then what they read.
    #[inline(always)]
    fn run<V: Visitor<K>>(mut self, visitor: &mut V) {
        let (worklist, ahead) = (self.worklist, if IS_SMALL { 2 * AHEAD } else { AHEAD });
        let Worklist { vector_groups, list, .. } = *worklist;
        for turn in 0..vector_groups.len() + 3 * ahead {
            let before = |steps: usize| vector_groups.get(turn.wrapping_sub(steps * ahead));
            before(0).inspect(|vector_group| list.prefetch_span(vector_group.block as usize));
            before(1).inspect(|vector_group| list.prefetch_moves(vector_group.block as usize));
            if let Some(vector_group) = before(2) {
                self.prefetch(vector_group, visitor);
            }
            let Some(&VectorGroup { block, size, spots: [a, b, c, d] }) = before(3) else { continue };
            let block = block as usize;
            match size {
                _ if IS_SMALL => visitor.visit(worklist, block, self.reads::<V, _>(block, [Spot::FIRST])),
                1 => visitor.visit(worklist, block, self.reads::<V, _>(block, [a])),
                2 => visitor.visit(worklist, block, self.reads::<V, _>(block, [a, b])),
                3 => visitor.visit(worklist, block, self.reads::<V, _>(block, [a, b, c])),
                _ => visitor.visit(worklist, block, self.reads::<V, _>(block, [a, b, c, d])),
            }
        }
    }

    #[inline(always)]
    fn prefetch<V: Visitor<K>>(&mut self, vector_group: &VectorGroup, visitor: &V) {
        let (Traversal { worklist, dimensions, array, .. }, block, mut vector) =
            (&*self, vector_group.block as usize, 0);
        for &spot in if IS_SMALL { &[Spot::FIRST] } else { &vector_group.spots[..vector_group.size as usize] }
        {
            vector = dimensions.vector(spot);
            visitor.prepare(worklist, *dimensions, block, vector);
            if !worklist.is_dense {
                self.reads::<V, _>(block, [spot]).each(
                    #[inline(always)]
                    |_, reading| prefetch(reading.bytes.as_ptr(), 0),
                );
            }
        }
        if !worklist.is_dense {
            return;
        }
        if HAS_KING && worklist.reads_far {
            for child in worklist.list.of_king_lanes(block, V::REACHES_ALL).children_by_king() {
                prefetch(array.as_ptr(), child + vector * dimensions.width);
                prefetch(array.as_ptr(), child + vector.saturating_sub(1) * dimensions.width);
            }
        }
        let end = (worklist.first + block * dimensions.vectors() + vector) * dimensions.width + STREAMED;
        self.streamed = if IS_SMALL { end } else { self.streamed.max(end - 16 * LANES) };
        while self.streamed <= end {
            prefetch(self.array.as_ptr(), self.streamed);
            self.streamed += LANES;
        }
    }

    #[inline(always)]
    fn reads<V: Visitor<K>, const N: usize>(&self, block: usize, spots: [Spot; N]) -> Reads<'a, K, N> {
        let Worklist { list, compiled, king_lanes, .. } = *self.worklist;
        Reads {
            spots,
            dimensions: self.dimensions,
            moves: match (HAS_KING, IS_SMALL) {
                (true, _) => list.of_king_lanes(block, V::REACHES_ALL),
                (false, true) => list.in_place(block),
                (false, false) => list.of(block),
            },
            king_lanes: HAS_KING.then(|| king_lanes.expect("the blocks have king lanes")),
            compiled,
            array: self.array,
        }
    }
}
