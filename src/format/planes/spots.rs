//! Where planes have the blocks of a page of bytes.

use rustc_hash::FxHashMap;

use super::order::{Packing, PlaneOrder, StoredSide};
use crate::chess::Symmetry;
use crate::format::Layout;
use crate::index::{Block, Labels, Lineup, Permutation, Turner};

/// The place of a label that the planes lack.
pub(super) const NOWHERE: usize = usize::MAX;

/// Where one side of a block is.
pub(super) struct SideSpot<'a> {
    pub(super) group: usize,
    /// The row or lane of its lineup's first label, and how much later each label of the bytes comes.
    pub(super) first: usize,
    pub(super) places: &'a [usize],
}

/// Finds the blocks of one placement.
pub(super) struct SpotFinder<'a> {
    order: &'a PlaneOrder,
    layout: &'a Layout,
    pub(super) side: StoredSide,
    turner: Turner,
    /// For the mover and the waiter, the places of the labels once the officers are in another order.
    places: [FxHashMap<Permutation, Vec<usize>>; 2],
}

impl PlaneOrder {
    /// How it has a placement of a layout of the same class, if it does.
    pub(crate) fn side_of(&self, Layout { numbering, .. }: &Layout, placement: usize) -> Option<StoredSide> {
        let (turn, pawns) = (numbering.turn, numbering.pawns_of(placement as u128));
        self.side(
            [turn, !turn].map(|color| numbering.kings.image(Symmetry::upright(turn), pawns[color as usize])),
        )
    }
}

impl<'a> SpotFinder<'a> {
    /// For the placement of a page.
    pub(super) fn new(order: &'a PlaneOrder, layout: &'a Layout, page: usize) -> Option<SpotFinder<'a>> {
        let (side, turner) =
            (order.side_of(layout, layout.span(page).0)?, Turner::new(layout.numbering.board));
        Some(SpotFinder { order, layout, side, turner, places: Default::default() })
    }

    /// The mover's, and the waiter's.
    #[inline(always)]
    pub(super) fn find(&mut self, block: &Block) -> [SideSpot<'_>; 2] {
        let SpotFinder { order, layout, side, turner, places: [rows, lanes] } = self;
        let lineups = block.lineups(layout.numbering.turn);
        let symmetry = side.symmetry.after(Symmetry::upright(layout.numbering.turn));
        let kings = lineups.map(|lineup| turner.square(symmetry, lineup.king));
        let symmetry = side.slice.turning(order.leading, kings).after(symmetry);
        let locate = |lineup: Lineup, packing: Packing| {
            let turned = turner.officers(symmetry, lineup.officers);
            let lineup = Lineup { officers: turned.squares, king: turner.square(symmetry, lineup.king) };
            (packing.place(&side.slice, lineup), turned.forth)
        };
        [
            spot(locate(lineups[0], order.movers), rows, [&layout.movers, order.labels()[0]]),
            spot(locate(lineups[1], order.waiters), lanes, [&layout.others, order.labels()[1]]),
        ]
    }
}

#[inline(always)]
fn spot<'a>(
    ((group, first), order): ((usize, usize), Permutation),
    known: &'a mut FxHashMap<Permutation, Vec<usize>>,
    [from, to]: [&Labels; 2],
) -> SideSpot<'a> {
    let place = |&label| to.find(order.apply(label, from.officers())).unwrap_or(NOWHERE);
    SideSpot {
        group,
        first,
        places: known.entry(order).or_insert_with(|| from.all().iter().map(place).collect()),
    }
}
