//! Reading Black's values in an even class as White's in the twin tables, on the flipped board.

use crate::chess::{Color, Square};
use crate::engine::kernel::{Kernel, LANES};
use crate::engine::moves::{Permutation, RoutedChildren, turned};
use crate::engine::runtime::Worker;
use crate::engine::shared::{Engine, Stage};
use crate::index::{Block, Frame};

/// Where a frame of a pack is in the slice.
#[derive(Clone, Copy)]
pub(super) struct FrameLocation {
    /// The place of the slice's frame, and the square of Black's king.
    pub(super) frame: usize,
    pub(super) king: Square,
    /// If the pack is flipped, where each of its squares is there.
    images: &'static [Square; 64],
}

#[inline(never)]
pub(super) fn locate<K: Kernel>(stage: Stage<K>, frame: Frame, is_flipped: bool) -> FrameLocation {
    let numbering = &stage.engine.layouts[0].numbering;
    let frame = if is_flipped { frame.flipped(numbering.kings) } else { frame };
    let turning = numbering.kings.turning(frame.kings).expect("the kings of a frame do not touch");
    let placement = numbering.placement_of(frame.turned(numbering.kings, turning.symmetry).pawns);
    FrameLocation {
        frame: stage.slice.place(placement as usize, turning.pair.into()),
        king: numbering.kings.all()[usize::from(turning.pair)][Color::Black as usize],
        images: numbering.kings.images(turning.symmetry.after_rank_flip()),
    }
}

/// For a geometry of the twin tables: the place of Black's values, and the order of each colour's officers there.
#[inline(always)]
pub(super) fn flipped_place<K: Kernel>(
    stage: Stage<K>,
    block: &Block,
    FrameLocation { frame, images, .. }: FrameLocation,
) -> (usize, [Permutation; 2]) {
    let (k, free) = (stage.engine.kernel, stage.slice.frames[frame].free);
    let [black, white] = block.geometry().officers;
    let [(white, white_order), (black, black_order)] =
        [turned(white.bits(), images), turned(black.bits(), images)];
    let place =
        stage.orders[0].place(k, Color::White, frame, [k.extract(white, free), k.extract(black, free)]);
    (place, [white_order, black_order])
}

/// Makes `lanes` the label lanes at the start of `values`, with the officers put back from those orders.
#[inline(always)]
pub(super) fn flip<K: Kernel>(
    engine: &Engine<K>,
    worker: &mut Worker<K>,
    (values, orders): (&[u8], [Permutation; 2]),
    lanes: &mut Vec<u8>,
) {
    let (k, dimensions) = (engine.kernel, engine.lanes.dimensions);
    worker.bound_compiled();
    let route = worker.compiled.reordering(&engine.lanes, orders);
    lanes.resize(dimensions.size() + 2 * LANES, 0);
    RoutedChildren { unshuffled: &[], shuffled: &[(route, values)] }.best(
        (k, &worker.compiled),
        &engine.label_spots,
        #[inline(always)]
        |number, vector| k.store_part(&mut lanes[number * dimensions.width..][..dimensions.width], vector),
    );
}
