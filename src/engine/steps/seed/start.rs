//! Storing what a vector starts with: its bounds, its values, and whether it is live.

use std::ops::Range;

use crate::Color;
use crate::engine::kernel::{Kernel, LANES};
use crate::engine::layout::{Flag, Side};
use crate::engine::runtime::SharedArray;
use crate::engine::shared::Stage;
use crate::engine::steps::own_byte::own_byte;
use crate::format::code::{DRAW, ILLEGAL};

/// The places of a block among the bounds and among the values.
#[derive(Clone, Copy)]
pub(super) struct Places {
    own: usize,
    twin: usize,
}

/// One side of a slice, which threads fill block by block.
pub(super) struct Starts<'a, K: Kernel> {
    stage: Stage<'a, K>,
    turn: Color,
    bounds: SharedArray<'a>,
    values: SharedArray<'a>,
    live: &'a [Flag],
}

impl<'a, K: Kernel> Starts<'a, K> {
    pub(super) fn new(stage: Stage<'a, K>, turn: Color, side: &'a mut Side) -> Self {
        let (bounds, values) = (SharedArray::new(&mut side.bounds), SharedArray::new(&mut side.values));
        Starts { stage, turn, bounds, values, live: &side.live }
    }

    /// Lists the places of a cell's blocks with some numbers, and asks for their starts.
    #[inline(always)]
    pub(super) fn locate(&self, frame: usize, cell: u64, numbers: Range<usize>, places: &mut Vec<Places>) {
        let (stage, size) = (self.stage, self.stage.engine.dimensions.size());
        places.clear();
        for &colouring in &stage.engine.colourings[numbers] {
            let own = stage.place(self.turn, frame, cell, colouring);
            let twin = stage.place(!self.turn, frame, cell, colouring);
            for at in (0..size.min(4 * LANES)).step_by(LANES) {
                self.bounds.prefetch(own * size + at);
                self.values.prefetch(twin * size + at);
            }
            places.push(Places { own, twin });
        }
    }

    /// Finishes a vector that has no legal lane.
    #[inline(always)]
    pub(super) fn clear(&self, Places { own, twin }: Places, vector: usize) {
        self.live[own * self.stage.engine.dimensions.vectors() + vector].set(false);
        self.store(&self.values, twin, vector, self.stage.engine.kernel.splat(ILLEGAL));
    }

    /// Starts the `legal` lanes of a vector from their `best` exits.
    ///
    /// A value starts as a win where an exit wins, and otherwise as a draw. Any other start would let drawn
    /// cycles count through the whole byte.
    #[inline(always)]
    pub(super) fn fill(&self, Places { own, twin }: Places, vector: usize, legal: u64, best: K::Vector) {
        let (k, lanes) = (self.stage.engine.kernel, self.stage.engine.kernel.mask(legal));
        let bounds = k.keep(lanes, k.not(best));
        let start = own_byte(k, self.stage.engine.metric, k.max(best, k.splat(DRAW)));
        self.live[own * self.stage.engine.dimensions.vectors() + vector].set(k.differ(bounds, k.splat(0)));
        self.store(&self.bounds, own, vector, bounds);
        self.store(&self.values, twin, vector, k.keep(lanes, start));
    }

    #[inline(always)]
    fn store(&self, array: &SharedArray, block: usize, vector: usize, lanes: K::Vector) {
        let (k, dimensions) = (self.stage.engine.kernel, self.stage.engine.dimensions);
        array.with(
            (block * dimensions.vectors() + vector) * dimensions.width,
            dimensions.width,
            #[inline(always)]
            |bytes| k.store_part(bytes, lanes),
        );
    }
}
