//! Making one move in every lane: shuffle the child's bytes and take the maximum.

use super::grid::Dimensions;
use super::kernel::{Kernel, LANES};
use super::plans::{Plans, Route};
use crate::index::subsets::ones;

/// The 64 bytes from an offset on. Arrays of blocks have that many to spare at their end.
#[inline(always)]
pub(super) fn window(bytes: &[u8], at: usize) -> &[u8; LANES] {
    bytes[at..at + LANES].try_into().expect("the slice has the length of a vector")
}

/// A vector in memory.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line(pub(super) [u8; LANES]);

/// The best bytes so far of some rows of a band.
pub(super) struct Best {
    /// Row after row, each of whole vectors.
    lines: Vec<Line>,
    vectors: usize,
    is_flat: bool,
}

/// A block that a move leads to.
#[derive(Clone, Copy)]
pub(super) struct Child<'a> {
    /// From the block's first byte on.
    pub(super) bytes: &'a [u8],
    pub(super) strip: usize,
}

impl Best {
    pub(super) fn new(dimensions: Dimensions) -> Best {
        let vectors = dimensions.vectors();
        Best {
            lines: vec![Line([0; LANES]); dimensions.rows.min(64) * vectors],
            vectors,
            is_flat: dimensions.row_side.is_none(),
        }
    }

    #[inline(always)]
    pub(super) fn row(&mut self, row: usize) -> &mut [Line] {
        &mut self.lines[row * self.vectors..][..self.vectors]
    }

    /// Raises these rows of a band to what a move gives.
    #[inline(always)]
    pub(super) fn pull<K: Kernel>(
        &mut self,
        k: K,
        plans: &Plans<K>,
        route: Route,
        child: Child,
        (band, rows): (usize, u64),
    ) {
        let segments = &plans.segments[route.columns.segments()];
        let shuffles = &plans.shuffles[route.columns.segments()];
        if self.is_flat {
            for (segment, shuffle) in segments.iter().zip(shuffles) {
                let Line(best) = &mut self.lines[segment.to as usize / LANES];
                k.store(best, k.pull(k.load(best), window(child.bytes, segment.from as usize), shuffle));
            }
            return;
        }

        let map = &plans.row_maps[route.rows as usize];
        let (rows, to) = (rows & map.possible[band], &map.to.as_chunks::<64>().0[band]);
        if route.columns.is_straight {
            for row in ones(rows) {
                let start = to[row % 64] as usize * child.strip;
                let source = child.bytes[start..start + self.vectors * LANES].as_chunks().0;
                for (Line(best), source) in self.row(row).iter_mut().zip(source) {
                    k.store(best, k.max(k.load(best), k.load(source)));
                }
            }
            return;
        }
        for (segment, &shuffle) in segments.iter().zip(shuffles) {
            let (lines, bytes) =
                (&mut self.lines[segment.to as usize / LANES..], &child.bytes[segment.from as usize..]);
            for row in ones(rows) {
                let Line(best) = &mut lines[row * self.vectors];
                k.store(
                    best,
                    k.pull(k.load(best), window(bytes, to[row % 64] as usize * child.strip), &shuffle),
                );
            }
        }
    }
}
