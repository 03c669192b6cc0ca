//! The order of a pack's values.
//!
//! A page is a run of geometries of one pawn placement. For each of them it has a *row* for every
//! label of the mover that gives no check, and a row has a byte for every label of the other side.
//! Illegal entries take no room, since a reader can tell where they are.

use std::ops::Range;

use super::page::Pages;
use super::table_set::TableSet;
use crate::Result;
use crate::chess::{Color, PawnRanks, Position, SquareSet};
use crate::index::{Block, Checks, Label, Labels, NonChecking, Numbering};

/// The entries that a page aims for. More would compress better and make a probe slower.
const PAGE_ENTRIES: u128 = 32 << 10;
/// A probe walks through a page to count the rows before its own, so pages stay this short.
const MOST_SHIFT: u8 = 9;

/// Where each position of a pack is.
pub(crate) struct Layout {
    pub(crate) numbering: Numbering,
    pub(crate) movers: Labels,
    pub(crate) others: Labels,
    pub(crate) non_checking: NonChecking,
    /// A page holds `1 << shift` geometries.
    pub(crate) shift: u8,
    pages_per_placement: usize,
    pawn_ranks: PawnRanks,
}

/// Where a position's value is.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) page: usize,
    /// The place of its geometry in the page.
    pub(crate) geometry: usize,
    /// Its place among that geometry's values.
    pub(crate) within: usize,
}

impl Layout {
    pub(crate) fn new(contents: &TableSet, turn: Color, shift: u8) -> Layout {
        // Placements that a pack leaves out keep their numbers, so that all packs agree on them.
        let numbering = Numbering::new(contents.board, contents.class(), turn, PawnRanks::All);
        let (movers, others) = (Labels::new(&contents.movers), Labels::new(&contents.others));
        Layout {
            non_checking: NonChecking::new(&movers),
            pages_per_placement: numbering.per_placement().div_ceil(1 << shift) as usize,
            pawn_ranks: contents.pawn_ranks,
            numbering,
            movers,
            others,
            shift,
        }
    }

    /// The shift that suits a pack with this many entries a geometry.
    pub(crate) fn shift_for(lanes: u128) -> u8 {
        ((PAGE_ENTRIES / lanes).max(1).ilog2() as u8).min(MOST_SHIFT)
    }

    pub(crate) fn pages(&self) -> usize {
        self.numbering.placements() as usize * self.pages_per_placement
    }

    /// The most values of a page.
    pub(crate) fn page_entries(&self) -> usize {
        (self.movers.len() * self.others.len()) << self.shift
    }

    /// The pages that hold a range of a placement's offsets.
    pub(crate) fn pages_of(&self, placement: usize, offsets: &Range<usize>) -> Range<usize> {
        let first = placement * self.pages_per_placement;
        first + (offsets.start >> self.shift)..first + offsets.end.div_ceil(1 << self.shift)
    }

    /// The placement of a page, and its offsets.
    pub(crate) fn span(&self, page: usize) -> (usize, Range<usize>) {
        let start = (page % self.pages_per_placement) << self.shift;
        let end = (start + (1 << self.shift)).min(self.numbering.per_placement() as usize);
        (page / self.pages_per_placement, start..end)
    }

    /// Whether the pack has the positions with these pawns.
    pub(crate) fn has_pawns_on(&self, pawns: [SquareSet; 2]) -> bool {
        self.pawn_ranks.admits(self.numbering.board, pawns)
    }

    /// Calls `visit` for each geometry of a page that may have rows.
    #[inline(always)]
    pub(crate) fn walk(&self, page: usize, visit: impl FnMut(&Block)) {
        let (placement, offsets) = self.span(page);
        let pawns = self.numbering.pawns_of(placement as u128);
        if self.has_pawns_on(pawns) {
            self.numbering.walk(pawns, offsets, visit);
        }
    }

    /// Where a position is, if the pack has it.
    pub(crate) fn address(&self, position: &Position) -> Option<Address> {
        let Layout { numbering, movers, others, .. } = self;
        let (entry, offset) = numbering.locate(position);
        let (frame, [white, black], offset) =
            (entry.geometry.frame, entry.geometry.officers, offset as usize);
        let mover = movers.find(Label::from_bits(entry.labels[numbering.turn as usize] as u32))?;
        let other = others.find(Label::from_bits(entry.labels[!numbering.turn as usize] as u32))?;
        let kinds = numbering.kinds_to_king(&frame, white | black);
        let row = self.non_checking.before(Checks::of(kinds, [white, black][numbering.turn as usize]), mover);
        self.has_pawns_on(frame.pawns).then(|| Address {
            page: numbering.placement_of(frame.pawns) as usize * self.pages_per_placement
                + (offset >> self.shift),
            geometry: offset & ((1 << self.shift) - 1),
            within: row * others.len() + other,
        })
    }

    /// Where the values of the first few geometries of a page begin, and then where they end.
    pub(crate) fn starts(&self, page: usize, geometries: usize) -> Vec<usize> {
        let (placement, offsets) = self.span(page);
        let (pawns, mut starts) = (self.numbering.pawns_of(placement as u128), vec![0; geometries + 1]);
        self.numbering.walk(pawns, offsets.start..offsets.start + geometries, |block| {
            let rows = self.non_checking.count(block.checks);
            starts[block.offset - offsets.start + 1] = rows * self.others.len();
        });
        (1..starts.len()).for_each(|geometry| starts[geometry] += starts[geometry - 1]);
        starts
    }

    /// Calls `visit` with each geometry of a page, the movers of its rows, and the rows' bytes.
    #[inline(always)]
    pub(crate) fn read(
        &self,
        pages: &dyn Pages,
        page: usize,
        mut visit: impl FnMut(&Block, &[u32], &[u8]),
    ) -> Result<()> {
        let bytes = pages.decode(page)?;
        let (mut rest, mut movers) = (Some(bytes.as_slice()), Vec::with_capacity(self.movers.len()));
        self.walk(page, |block| {
            movers.clear();
            self.non_checking.for_each(block.checks, |mover| movers.push(mover as u32));
            match rest.as_mut().and_then(|rest| rest.split_off(..movers.len() * self.others.len())) {
                Some(rows) => visit(block, &movers, rows),
                None => rest = None,
            }
        });
        if rest == Some(&[]) { Ok(()) } else { Err(pages.damaged("a page has the wrong length")) }
    }
}
