//! Taking one lane out of a block of king lanes, as the rows of a file.

use crate::Color;
use crate::format::Layout;
use crate::index::Checks;

/// Reads such blocks in the order of one pack.
pub(crate) struct KingGather<'a> {
    layout: &'a Layout,
    /// How many rows of a block lie between neighbouring labels of the mover, and of the other side.
    strides: [usize; 2],
}

impl<'a> KingGather<'a> {
    /// For the values with a colour to move.
    pub(crate) fn new(layout: &'a Layout, turn: Color) -> Self {
        let strides = if turn == Color::White { [layout.others.len(), 1] } else { [1, layout.movers.len()] };
        KingGather { layout, strides }
    }

    /// Writes a geometry's rows to the start of `rows`, and tells how many bytes they have. `lane` gives its
    /// value in a row of the block.
    #[inline(always)]
    pub(crate) fn take(&self, checks: Checks, lane: impl Fn(usize) -> u8, rows: &mut [u8]) -> usize {
        let ([by_mover, by_other], width, mut at) = (self.strides, self.layout.others.len(), 0);
        self.layout.non_checking.for_each(
            checks,
            #[inline(always)]
            |mover| {
                for (other, byte) in rows[at..][..width].iter_mut().enumerate() {
                    *byte = lane(mover * by_mover + other * by_other);
                }
                at += width;
            },
        );
        at
    }
}
