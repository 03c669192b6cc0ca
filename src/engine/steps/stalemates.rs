//! Counting stalemates. They have the byte of any other draw, so only a side's first sweep can tell them.

use crate::chess::{Color, Square, SquareSet, Symmetry};
use crate::engine::kernel::Kernel;
use crate::engine::layout::SliceFrame;
use crate::engine::runtime::Counters;
use crate::engine::shared::Stage;
use crate::index::subsets::ones;
use crate::index::{Block, Checks};

/// Counts some lanes of the vector at an offset in a side's order, as far as they are unique positions.
#[inline(never)]
pub(super) fn count_stalemates<K: Kernel>(
    stage: Stage<K>,
    turn: Color,
    counters: &mut Counters,
    offset: usize,
    lanes: u64,
) {
    let (Stage { engine, slice, orders }, turn) = (stage, turn as usize);
    let (k, size, layout) = (engine.kernel, engine.dimensions.size(), &engine.layouts[turn]);
    let (frame, arrangement) = orders[turn].series(offset / size / orders[turn].length);
    let SliceFrame { frame, free, .. } = slice.frames[frame];
    let others = k.deposit(engine.sets[1 - turn][arrangement], free);
    let own = k.deposit(engine.sets[turn][offset / size % orders[turn].length], free ^ others);
    let colouring = k.extract([own, others][turn], own | others);
    let mut block = Block {
        offset: 0,
        frame,
        occupied: SquareSet::from_bits(own | others),
        colouring,
        checks: Checks(0),
    };
    for lane in ones(lanes) {
        let mut label_offset = offset % size + lane;
        if let Some(king_lanes) = &engine.king_lanes {
            label_offset = king_lanes.label_offsets[label_offset / engine.dimensions.width] as usize;
            block.frame.kings[Color::Black as usize] = Square(lane as u8);
        }
        let places = engine.lanes.labels_at(label_offset);
        let (mover, other) = (places[turn], places[1 - turn]);
        let (numbering, labels) =
            (&layout.numbering, [layout.movers.all()[mover], layout.others.all()[other]]);
        let turning = numbering.kings.turning(block.frame.kings);
        let is_stored = turning.is_some_and(|turning| turning.symmetry == Symmetry::IDENTITY);
        if is_stored && numbering.counts(numbering.share(&block), &block, labels) {
            counters.add_stalemate(layout, mover, other);
        }
    }
}
