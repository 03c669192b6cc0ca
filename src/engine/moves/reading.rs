//! What the quiet moves of a block read, for a few of its vectors at once.

use super::compile::CompiledMoves;
use super::list::BlockMoves;
use crate::engine::kernel::{Kernel, LANES, window_or_zeros};
use crate::engine::layout::{Dimensions, KingLanes, Spot};

/// What one move reads for one vector.
pub(crate) struct Reading<'a, K: Kernel> {
    /// The offset of `bytes` in the slice. It means nothing if they are zeros, because no lane can move.
    pub(crate) offset: usize,
    pub(crate) bytes: &'a [u8; LANES],
    taken: Taken<'a, K>,
}

/// Which of the lanes that are read a move takes.
enum Taken<'a, K: Kernel> {
    All,
    Masked(K::Mask),
    Shuffled(&'a K::Shuffle),
}

impl<'a, K: Kernel> Reading<'a, K> {
    /// That of the vector at an offset, which is past the array if no lane can move.
    #[inline(always)]
    fn at(array: &'a [u8], offset: usize, taken: Taken<'a, K>) -> Self {
        Reading { offset, bytes: window_or_zeros(array, offset), taken }
    }

    /// The maximum of `best` and what the move gives, in vectors of this width.
    #[inline(always)]
    pub(crate) fn raise(&self, k: K, width: usize, best: K::Vector) -> K::Vector {
        match self.taken {
            Taken::All => k.max(best, k.load(self.bytes)),
            Taken::Masked(lanes) => k.pull_masked(width, best, self.bytes, lanes),
            Taken::Shuffled(shuffle) => k.pull_within(width, best, self.bytes, shuffle),
        }
    }
}

impl BlockMoves<'_> {
    /// Calls `visit` with the number of each spot, and each thing that a move reads for it in an `array`
    /// of the slice.
    #[inline(always)]
    pub(crate) fn read<K: Kernel, const N: usize>(
        self,
        (compiled, dimensions): (&CompiledMoves<K>, Dimensions),
        array: &[u8],
        spots: [Spot; N],
        mut visit: impl FnMut(usize, Reading<K>),
    ) {
        // Clamping the places here spares the loops from checking them.
        let Dimensions { rows, tiles, .. } = dimensions;
        let vectors = dimensions.vectors();
        assert!(rows > 0 && tiles > 0 && vectors > 0);
        let (mut row_of, mut tile_of, mut vector_of) = ([0; N], [0; N], [0; N]);
        for (number, spot) in spots.into_iter().enumerate() {
            row_of[number] = (spot.row as usize).min(rows - 1);
            tile_of[number] = (spot.tile as usize).min(tiles - 1);
            vector_of[number] = dimensions.vector(spot).min(vectors - 1);
        }

        let (all_rows, all_shuffles) = (compiled.rows(), compiled.shuffles());
        for played in self.picking {
            let picked = &all_rows[played.handle()..][..rows];
            for number in 0..N {
                // A row that cannot move has a negative offset, which as an unsigned one is past any array.
                let row = picked[row_of[number]] as isize;
                let offset = (played.child() + tile_of[number] * rows * LANES + row.max(0) as usize)
                    | (row >> 63) as usize;
                visit(number, Reading::at(array, offset, Taken::All));
            }
        }
        for played in self.in_place {
            let child = &array[played.child()..].as_chunks().0[..vectors];
            let shuffles = &all_shuffles[played.handle()..][..tiles];
            for number in 0..N {
                let (vector, taken) = (vector_of[number], Taken::Shuffled(&shuffles[tile_of[number]]));
                visit(
                    number,
                    Reading { offset: played.child() + vector * LANES, bytes: &child[vector], taken },
                );
            }
        }
        for played in self.routed {
            let (route, child) = (compiled.route(played.handle() as u32), &array[played.child()..]);
            for (number, spot) in spots.into_iter().enumerate() {
                route.reads(
                    spot,
                    #[inline(always)]
                    |at, shuffle| {
                        let (offset, bytes) =
                            (played.child().wrapping_add_signed(at), window_or_zeros(child, at as usize));
                        visit(number, Reading { offset, bytes, taken: Taken::Shuffled(shuffle) });
                    },
                );
            }
        }
    }

    /// The same in blocks of king lanes, which have this many rows.
    #[inline(always)]
    pub(crate) fn read_king_lanes<K: Kernel, const N: usize>(
        self,
        (compiled, lanes, rows): (&CompiledMoves<K>, &KingLanes<K>, usize),
        array: &[u8],
        spots: [Spot; N],
        mut visit: impl FnMut(usize, Reading<K>),
    ) {
        assert!(rows > 0);
        let mut row_of = [0; N];
        for (row, spot) in row_of.iter_mut().zip(spots) {
            *row = (spot.row as usize).min(rows - 1);
        }
        let (follow, masks, shuffles) =
            (compiled.king_rows.follower(rows), &lanes.masks[..], &lanes.shuffles[..]);
        for played in self.picking {
            let (picked, mask) = follow(played.handle());
            let mask = masks[mask];
            for number in 0..N {
                visit(
                    number,
                    Reading::at(array, played.child() + picked[row_of[number]], Taken::Masked(mask)),
                );
            }
        }
        for played in self.in_place {
            let (picked, shuffle) = follow(played.handle());
            let shuffle = &shuffles[shuffle];
            for number in 0..N {
                visit(
                    number,
                    Reading::at(array, played.child() + picked[row_of[number]], Taken::Shuffled(shuffle)),
                );
            }
        }
    }
}
