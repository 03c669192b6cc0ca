//! The order in which one side goes through a slice.
//!
//! A quiet move leaves the other side's men where they are. So the blocks that share those men, up to
//! symmetry, are a *group* that reads only itself, and that fits the processor's cache where the slice
//! does not. A side sweeps group by group. A group has a *series* of blocks for each square of the
//! mover's king, and a series has a block for each set of squares of the mover's officers.

use super::slice::Slice;
use crate::Color;
use crate::chess::SquareSet;
use crate::index::Numbering;
use crate::index::subsets::{self, BitOps, choose, rank};

/// The places of a slice's blocks in the sweeps of one side.
#[derive(Default)]
pub(crate) struct SweepOrder {
    /// How many blocks a series has.
    pub(crate) length: usize,
    /// In how many ways the other side's officers can stand in a frame.
    arrangements: usize,
    /// For each series its key: the place of its frame times `arrangements`, plus the number of its arrangement.
    keys: Vec<u32>,
    /// For each key, the number of its series.
    numbers: Vec<u32>,
}

impl SweepOrder {
    /// The bytes that a series takes here.
    pub(crate) const BYTES_A_SERIES: u128 = 8;

    /// Goes to another slice. `numbering` has the side that sweeps to move.
    #[inline(always)]
    pub(crate) fn arrange(&mut self, k: impl BitOps, numbering: &Numbering, slice: &Slice) {
        let (kings, other) = (numbering.kings, !numbering.turn);
        let [own, others] = [numbering.turn, other].map(|side| numbering.officers[side as usize]);
        let free = slice.frames.first().map_or(others, |first| first.free.count_ones() as usize);
        (self.length, self.arrangements) =
            (choose(free - others, own) as usize, choose(free, others) as usize);
        self.keys.clear();
        self.numbers.resize(slice.frames.len() * self.arrangements, 0);

        let mut images = Vec::new();
        for family in slice.families(numbering, other) {
            let open = numbering.board.full().bits() & !family.men;
            for packed in subsets::all(open.count_ones() as usize, others) {
                // A king's move can turn these squares into an image that leaves the family's men alone.
                let officers = k.deposit(packed, open);
                images.clear();
                images.extend(
                    family
                        .symmetries
                        .iter()
                        .map(|&symmetry| kings.image(symmetry, SquareSet::from_bits(officers)).bits()),
                );
                images.sort_unstable();
                images.dedup();
                for &officers in images.iter().filter(|_| officers == images[0]) {
                    for &(place, symmetry) in &family.frames {
                        let (officers, free) = (
                            kings.image(symmetry, SquareSet::from_bits(officers)).bits(),
                            slice.frames[place].free,
                        );
                        if officers & !free == 0 {
                            let key = place * self.arrangements + rank(k.extract(officers, free)) as usize;
                            self.numbers[key] = self.keys.len() as u32;
                            self.keys.push(key as u32);
                        }
                    }
                }
            }
        }
        assert_eq!(self.keys.len(), self.numbers.len(), "each series has one place");
    }

    /// How many blocks the slice has.
    pub(crate) fn blocks(&self) -> usize {
        self.keys.len() * self.length
    }

    /// The place of a series' frame, and the number of the set of the other side's officers.
    #[inline(always)]
    pub(crate) fn series(&self, number: usize) -> (usize, usize) {
        let (key, arrangements) = (self.keys[number], self.arrangements as u32);
        ((key / arrangements) as usize, (key % arrangements) as usize)
    }

    /// The place of a series' first block. The officers are a set of the frame's free squares.
    #[inline(always)]
    pub(crate) fn first(&self, frame: usize, others: u64) -> usize {
        self.numbers[frame * self.arrangements + rank(others) as usize] as usize * self.length
    }

    /// The place of a block, given each colour's officers as a set of the frame's free squares.
    #[inline(always)]
    pub(crate) fn place(&self, k: impl BitOps, turn: Color, frame: usize, officers: [u64; 2]) -> usize {
        let (own, others) = (officers[turn as usize], officers[!turn as usize]);
        self.first(frame, others) + rank(k.extract(own, !others)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PawnRanks;
    use crate::engine::layout::LaneKind;
    use crate::index::Class;
    use crate::index::subsets::deposit;

    /// Threads write side by side on the strength of this.
    #[test]
    fn each_block_has_one_place() {
        let tables = ["KRRvKR", "KRvK", "KRPvKR", "KPPvKR", "KRPvKP"];
        for (board, table) in
            ["3x3", "3x4", "4x4", "5x5"].into_iter().flat_map(|board| tables.map(|table| (board, table)))
        {
            for turn in Color::BOTH {
                let class = Class::of(table.parse().unwrap());
                let numbering = Numbering::new(board.parse().unwrap(), class, turn, PawnRanks::All);
                for placement in Slice::order(&numbering, |_| true).into_iter().step_by(5) {
                    for kind in [LaneKind::Labels, LaneKind::King] {
                        assert_places(&numbering, &Slice::new(&numbering, placement, kind));
                    }
                }
            }
        }
    }

    fn assert_places(numbering: &Numbering, slice: &Slice) {
        let (mut order, mut places, [white, black]) = (SweepOrder::default(), Vec::new(), numbering.officers);
        order.arrange((), numbering, slice);
        for (frame, slice_frame) in slice.frames.iter().enumerate() {
            for cell in subsets::all(slice_frame.free.count_ones() as usize, white + black) {
                let whites = subsets::all(white + black, white).map(|colouring| deposit(colouring, cell));
                places.extend(
                    whites.map(|white| order.place((), numbering.turn, frame, [white, cell ^ white])),
                );
            }
        }
        places.sort_unstable();
        assert!(places.into_iter().eq(0..order.blocks()));
    }
}
