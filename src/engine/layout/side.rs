//! A slice with one side to move: its groups, and where each row is.

use std::ops::Range;

use super::camp::{Camp, MoveCode};
use super::group::{Band, Group};
use super::slice::Slice;
use crate::chess::{Color, Square, SquareSet, Symmetry};
use crate::engine::kernel::{LINE, prefetch, prefetch_lines};
use crate::index::subsets::{self, ones, rank};
use crate::index::{Lineup, MoveKind, Numbering, Turner};

/// The group that has a placement of the side that waits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Home {
    pub(crate) group: u32,
    /// The set of the symmetries that turn the placement into the group's.
    symmetries: u8,
}

impl Home {
    #[inline(always)]
    pub(crate) fn symmetry(self) -> Symmetry {
        Symmetry::numbered(self.symmetries.trailing_zeros() as usize)
    }

    /// With several, the group has its positions in several images. All are solved alike.
    #[inline(always)]
    pub(crate) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        ones(self.symmetries.into()).map(Symmetry::numbered)
    }
}

/// What [`Side::find`] gives.
#[derive(Clone, Copy)]
pub(crate) struct FoundBlock(usize);

/// The groups of one colour to move. Its memory serves from one slice to the next.
pub(crate) struct SideGroups<'a> {
    pub(crate) numbering: &'a Numbering,
    pub(crate) mover: &'a Camp,
    pub(crate) waiter: &'a Camp,
    /// The sets of the mover's officers, as places among a group's open squares.
    pub(crate) sets: Vec<u64>,
    pub(crate) groups: Vec<Group>,
    /// Those of all groups.
    pub(crate) rows: usize,
    /// By the number of the waiter's set of squares, and then by his king's unless that is in the lanes.
    homes: Vec<Home>,
    homes_a_set: usize,
    /// The squares that the mover's pawns attack.
    pub(crate) attacked: SquareSet,
    /// So many cache lines are worth asking for when a band will be needed.
    pub(crate) lines_a_band: usize,
}

impl<'a> SideGroups<'a> {
    /// `numbering` has the side to move.
    pub(crate) fn new(numbering: &'a Numbering, camps: &'a [Camp; 2], pawns: usize) -> SideGroups<'a> {
        let (area, [mover, waiter]) =
            (numbering.board.area(), [numbering.turn, !numbering.turn].map(|side| &camps[side as usize]));
        let open = area - pawns - waiter.officers - usize::from(!waiter.has_king_in_lanes);
        let homes_a_set = if waiter.has_king_in_lanes { 1 } else { area };
        SideGroups {
            numbering,
            mover,
            waiter,
            sets: subsets::all(open, mover.officers).collect(),
            groups: Vec::new(),
            rows: 0,
            homes: vec![Home::default(); subsets::choose(area, waiter.officers) as usize * homes_a_set],
            homes_a_set,
            attacked: SquareSet::EMPTY,
            lines_a_band: match waiter.has_king_in_lanes {
                true => mover.labels.len(),
                false => (mover.labels.len().min(64) * waiter.stride * 3 / 5).div_ceil(LINE) + 1,
            }
            .min(16),
        }
    }

    pub(crate) fn turn(&self) -> Color {
        self.numbering.turn
    }

    /// Goes to a slice, and tells how many bands it has. Each group is the lowest image of its placement.
    pub(crate) fn arrange(&mut self, slice: &Slice, turner: &Turner) -> usize {
        let (attacks, turn) = (self.numbering.attacks, self.turn());
        let free = self.numbering.board.full() - slice.pawns[0] - slice.pawns[1];
        let pawns = slice.pawns[turn as usize].iter();
        self.attacked = pawns.fold(SquareSet::EMPTY, |attacked, pawn| attacked | attacks.pawn(turn, pawn));
        self.groups.clear();

        let (squares, mut bands) = (free.listed(), 0);
        for places in subsets::all(free.len(), self.waiter.officers) {
            let officers = squares.select(places);
            let kings = if self.waiter.has_king_in_lanes { Square(0).into() } else { free - officers };
            for waiter in kings.iter().map(|king| Lineup { officers, king }) {
                if self.home_place(waiter) != self.find_home(waiter, slice, turner) {
                    continue;
                }
                let (open, kings) = match self.waiter.has_king_in_lanes {
                    true => (free - officers, free - officers),
                    false => (kings - waiter.king, kings - waiter.king - attacks.king(waiter.king)),
                };
                let group = Group { waiter, open, kings, first_band: bands, start: 0, rows: 0 };
                bands += self.bands_of(&group);
                self.groups.push(group);
            }
        }
        bands
    }

    /// Notes the home of a placement, given those of all lower ones, and tells the place of its lowest image.
    fn find_home(&mut self, waiter: Lineup, slice: &Slice, turner: &Turner) -> usize {
        let (own, mut lowest, mut symmetries) = (self.home_place(waiter), usize::MAX, 0);
        for &symmetry in &slice.symmetries {
            let officers = turner.squares(symmetry, waiter.officers);
            let image = self.home_place(Lineup { officers, king: turner.square(symmetry, waiter.king) });
            if image < lowest {
                (lowest, symmetries) = (image, 0);
            }
            symmetries |= u8::from(image == lowest) << symmetry.index();
        }
        let group = if lowest == own { self.groups.len() as u32 } else { self.homes[lowest].group };
        self.homes[own] = Home { group, symmetries };
        lowest
    }

    #[inline(always)]
    fn home_place(&self, waiter: Lineup) -> usize {
        rank(waiter.officers.bits()) as usize * self.homes_a_set
            + waiter.king.index().min(self.homes_a_set - 1)
    }

    #[inline(always)]
    pub(crate) fn home(&self, waiter: Lineup) -> Home {
        self.homes[self.home_place(waiter)]
    }

    /// The place of a block's first band.
    #[inline(always)]
    pub(crate) fn band(&self, group: &Group, set: usize, king: Square) -> usize {
        group.first_band + group.block(set, king) * self.mover.words
    }

    pub(crate) fn bands_of(&self, group: &Group) -> usize {
        self.sets.len() * group.kings.len() * self.mover.words
    }

    /// Fills a group's bands, and tells how many rows it has.
    #[inline(always)]
    pub(crate) fn index(&self, group: &Group, bands: &mut [Band]) -> usize {
        let (mover, attacks, target) = (self.mover, self.numbering.attacks, group.waiter.king);
        let (squares, fixed) = (group.open.listed(), self.numbering.board.full() - group.open);
        let (is_in_lanes, mut rows) = (self.waiter.has_king_in_lanes, 0);
        let kings =
            if !is_in_lanes && self.attacked.contains(target) { SquareSet::EMPTY } else { group.kings };
        let mut blocks = bands.chunks_exact_mut(mover.words);
        for &places in &self.sets {
            let officers = squares.select(places);
            // The mover's king matters only if he stands in the way of a check.
            let lines =
                if is_in_lanes { [SquareSet::EMPTY; 3] } else { attacks.by_kind(target, fixed | officers) };
            let unblocked = self.sparing(officers, lines, 0);
            for (king, block) in group.kings.iter().zip(&mut blocks) {
                let exists = (kings - officers).contains(king);
                for (word, band) in block.iter_mut().enumerate() {
                    let legal = if (lines[0] | lines[1]).contains(king) && exists {
                        self.sparing(officers, attacks.by_kind(target, fixed | officers | king), word)
                    } else if word == 0 {
                        unblocked
                    } else {
                        self.sparing(officers, lines, word)
                    };
                    *band = Band { legal: legal & u64::from(exists).wrapping_neg(), first_row: rows as u32 };
                    rows = band.end();
                }
            }
        }
        rows
    }

    /// One word of the set of the slots in which no officer moves along his line to the other king.
    #[inline(always)]
    fn sparing(&self, officers: SquareSet, lines: [SquareSet; 3], word: usize) -> u64 {
        let mut slots = self.mover.moves(MoveCode::NO_OFFICER, word).able;
        for (place, square) in officers.iter().enumerate() {
            let checking =
                self.mover.moves(self.mover.code(place, 0, MoveKind::to(lines, square)), word).able;
            slots &=
                !(checking & u64::from((lines[0] | lines[1] | lines[2]).contains(square)).wrapping_neg());
        }
        slots
    }

    /// Gives each group its rows and its offset, and tells the bytes of the side. Those begin with
    /// a row of zeros, which stands in for every row that is illegal.
    pub(crate) fn place_rows(&mut self, rows: &[usize]) -> usize {
        let mut end = self.bytes_for(1);
        for (number, &rows) in rows.iter().enumerate() {
            self.groups[number] = Group { start: end, rows, ..self.groups[number] };
            end += self.bytes_for(rows);
        }
        self.rows = rows.iter().sum();
        end + LINE
    }

    fn bytes_for(&self, rows: usize) -> usize {
        (rows * self.waiter.stride).next_multiple_of(LINE)
    }

    /// Cuts an array of the side into those of its groups.
    pub(crate) fn split<'b>(&self, array: &'b mut [u8]) -> impl Iterator<Item = &'b mut [u8]> {
        let mut rest = &mut array[self.bytes_for(1)..];
        let cut = move |group: &Group| {
            rest.split_off_mut(..self.bytes_for(group.rows)).expect("the side has its groups")
        };
        self.groups.iter().map(cut)
    }
}

/// The same, with its bands filled.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub(crate) layout: &'a SideGroups<'a>,
    pub(crate) bands: &'a [Band],
}

impl<'a> std::ops::Deref for Side<'a> {
    type Target = SideGroups<'a>;

    #[inline(always)]
    fn deref(&self) -> &SideGroups<'a> {
        self.layout
    }
}

impl Side<'_> {
    /// The rows of some sets of a group, counted from its first.
    pub(crate) fn rows_of(&self, group: &Group, sets: &Range<usize>) -> Range<usize> {
        let first_row = |set: usize| match set * group.kings.len() * self.mover.words {
            band if band == self.bands_of(group) => group.rows,
            band => self.bands[group.first_band + band].first_row as usize,
        };
        first_row(sets.start)..first_row(sets.end)
    }

    /// Finds the block with the mover's officers on some of the open squares.
    #[inline(always)]
    pub(crate) fn find(&self, group: &Group, places: u64, king: Square) -> FoundBlock {
        let set = rank(places) as usize;
        if self.waiter.has_king_in_lanes {
            let (king, kings) = (group.kings.below(king), group.kings.len() - self.mover.officers);
            return FoundBlock((set * kings + king - subsets::below(places, king)) * self.mover.labels.len());
        }
        FoundBlock(self.band(group, set, king))
    }

    /// Asks for what [`Side::band_of`] will read. That is nothing with the waiter's king in the lanes, where all
    /// rows are there.
    #[inline(always)]
    pub(crate) fn prefetch_found(&self, FoundBlock(band): FoundBlock) {
        if !self.waiter.has_king_in_lanes {
            self.prefetch(band);
        }
    }

    #[inline(always)]
    pub(crate) fn band_of(&self, FoundBlock(place): FoundBlock, word: usize) -> Band {
        match self.waiter.has_king_in_lanes {
            true => Band {
                legal: self.mover.moves(MoveCode::NO_OFFICER, word).able,
                first_row: (place + 64 * word) as u32,
            },
            false => self.bands[place + word],
        }
    }

    /// Asks for the rows of some bands, from the first to the last, given the address of their group's first.
    #[inline(always)]
    pub(crate) fn prefetch_rows(&self, start: *const u8, [first, last]: [Band; 2]) {
        let rows = first.first_row as usize * self.waiter.stride..last.end() * self.waiter.stride;
        prefetch_lines(start, rows, self.lines_a_band);
    }

    /// Asks for a band.
    #[inline(always)]
    pub(crate) fn prefetch(&self, band: usize) {
        prefetch(self.bands.as_ptr().cast(), band * size_of::<Band>());
    }
}
