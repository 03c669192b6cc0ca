//! Counting stalemates. They have the byte of any other draw, so only a side's first round can tell them.

use crate::chess::Symmetry;
use crate::engine::layout::{Lane, Stage};
use crate::engine::runtime::Counters;

/// Of the images that a group has of one position, only the lowest counts.
#[inline(never)]
pub(super) fn count_stalemate<S>(stage: &Stage<S>, lane: Lane, counters: &mut Counters) {
    let (turner, mover, waiter) = (&stage.engine.turner, stage.side.mover, stage.side.waiter);
    let (king, other) = waiter.in_column(lane.column, lane.group.waiter.king);
    let image = |symmetry: Symmetry| {
        let [own, others] =
            [lane.mover, lane.group.waiter].map(|side| turner.officers(symmetry, side.officers));
        let slots =
            [mover.labels.reordered(lane.slot, own.forth), waiter.labels.reordered(other, others.forth)];
        ([lane.mover.king, king].map(|king| turner.square(symmetry, king)), own.squares, slots)
    };
    let mut further = stage.side.home(lane.group.waiter).symmetries().skip(1);
    if further.all(|symmetry| image(Symmetry::IDENTITY) <= image(symmetry)) {
        counters.add_stalemate([&mover.labels, &waiter.labels], lane.slot, other);
    }
}
