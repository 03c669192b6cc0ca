//! Which positions of a band are illegal, as a few rectangles of rows and lanes.

use fearless_simd::{Simd, SimdBase, u8x64};

use super::side::SideShape;
use super::tile::Tile;
use crate::engine::kernel::of_rows;
use crate::format::planes::RUNS;

/// A set of positions in a band.
#[derive(Default)]
pub(crate) struct Rectangles {
    /// The rows that it has in all lanes that exist.
    pub(crate) rows: u64,
    lanes: u64,
    /// Each of the others has some rows and some lanes.
    rest: Vec<(u64, [u8; 8])>,
}

impl Rectangles {
    /// Becomes empty, in a band with a set of lanes.
    #[inline(always)]
    pub(crate) fn clear(&mut self, lanes: u64) {
        (self.rows, self.lanes) = (0, lanes);
        self.rest.clear();
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, rows: u64, lanes: u64) {
        let (is_whole, length) = (self.lanes & !lanes == 0, self.rest.len());
        self.rows |= rows & u64::from(is_whole).wrapping_neg();
        self.rest.push((rows, lanes.to_le_bytes()));
        self.rest.truncate(length + usize::from((rows & !self.rows != 0) & (lanes & self.lanes != 0)));
    }

    /// Becomes the positions that a side does not have: the mover gives check, or their kings are stored elsewhere.
    #[inline(always)]
    pub(crate) fn set_illegal(&mut self, side: &SideShape, mover: &Tile, waiter: &Tile) {
        self.set_overlaps(mover, waiter);
        for king in waiter.kings.iter() {
            let (lanes, mut rows) = (waiter.with_king(king), !mover.with_king_on(side.frames.against(king)));
            if rows == u64::MAX {
                self.add(rows, lanes);
                continue;
            }
            mover.each_attack(
                side.engine,
                king,
                waiter.taken,
                #[inline(always)]
                |attacking, between| {
                    if between.intersects(waiter.men) {
                        self.add(attacking, lanes & waiter.without_men(between));
                    } else {
                        rows |= attacking;
                    }
                },
            );
            self.add(rows, lanes);
        }
    }

    /// Becomes those that would be illegal with the waiter to move.
    #[inline(always)]
    pub(crate) fn set_checked(&mut self, side: &SideShape, mover: &Tile, waiter: &Tile) {
        self.set_overlaps(mover, waiter);
        for king in mover.kings.iter() {
            let rows = mover.with_king(king);
            let mut lanes = if side.guarded.contains(king) {
                u64::MAX
            } else {
                waiter.with_king_on(side.engine.attacks.king(king))
            };
            waiter.each_attack(
                side.engine,
                king,
                mover.taken,
                #[inline(always)]
                |attacking, between| {
                    if between.intersects(mover.men) {
                        self.add(rows & mover.without_men(between), attacking);
                    } else {
                        lanes |= attacking;
                    }
                },
            );
            self.add(rows, lanes);
        }
    }

    #[inline(always)]
    fn set_overlaps(&mut self, mover: &Tile, waiter: &Tile) {
        self.clear(waiter.lanes);
        self.rows = !mover.lanes;
        for square in (mover.men & waiter.men).iter() {
            self.add(mover.with_man(square), waiter.with_man(square));
        }
    }

    /// Whether it consists of whole rows.
    #[inline(always)]
    pub(crate) fn is_by_rows(&self) -> bool {
        self.rest.is_empty()
    }

    /// All other positions, with a vector for each two of a band's `N` runs.
    #[inline(always)]
    pub(crate) fn complement<S: Simd, const N: usize>(&self, simd: S) -> [u8x64<S>; RUNS / 2] {
        let (mut others, rows) = ([u8x64::splat(simd, 0); RUNS / 2], of_rows(simd, !self.rows));
        for (byte, lanes) in self.lanes.to_le_bytes().into_iter().enumerate().take(N / 2) {
            others[byte] = rows & lanes;
        }
        for (rows, lanes) in &self.rest {
            let rows = of_rows(simd, *rows);
            for byte in 0..N / 2 {
                others[byte] &= !(rows & lanes[byte]);
            }
        }
        others
    }
}
