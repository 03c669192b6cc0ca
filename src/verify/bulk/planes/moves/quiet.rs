//! Making the quiet moves of one tile, all of which lead to its own lanes with the other side to move.

use fearless_simd::{Simd, SimdBase, u8x64};

use super::children::{ChildFinder, ChildSource};
use super::hops::{Hop, HopList, HopMaker};
use super::listing::{MoveSet, Way, list_quiet_hops};
use crate::verify::bulk::planes::layout::vectors::{PlaneBits, empty, greater};
use crate::verify::bulk::planes::layout::{BandColumns, BandGrid, LaneMen, PlaneShape};
use crate::verify::bulk::reference::sets::members;

/// The memory of one side's quiet moves, which serves from one slice to the next.
#[derive(Default)]
pub(crate) struct QuietLists {
    maker: HopMaker,
    hops: HopList,
    /// For each way to the twin, the hops from our tiles of the mover to its tiles.
    of_ways: Vec<HopList>,
}

/// The quiet moves of a slice, and how it sees its twin.
pub(crate) struct QuietMoves<'a> {
    ways: Vec<Way<'a>>,
    lists: &'a QuietLists,
}

impl<'a> QuietMoves<'a> {
    /// `id` tells the labels of the slice's mover from all others. As many moves are listed as fit in `room` bytes.
    pub(crate) fn new(
        [before, after]: [&'a PlaneShape; 2],
        id: usize,
        room: usize,
        lists: &'a mut QuietLists,
    ) -> QuietMoves<'a> {
        let (QuietLists { maker, hops, of_ways }, movers) = (&mut *lists, &before.sides[0]);
        let ways = Vec::from_iter(before.ways_to(after).map(|symmetry| Way {
            before,
            after,
            id,
            moves: MoveSet::NO_MOVE,
            symmetry,
        }));
        maker.restart(room);
        of_ways.resize_with(of_ways.len().max(ways.len()), HopList::default);
        for (way, list) in ways.iter().zip(of_ways) {
            way.list_mover_hops(0..after.sides[1].waiting_tiles() / after.sides[1].words, maker, list);
        }
        list_quiet_hops(before, id, (0..movers.groups(), room), maker, hops);
        QuietMoves { ways, lists }
    }

    /// The hops of one tile of the mover, and what has their shuffles. If they are not listed, they are made in `own`.
    #[inline(always)]
    fn of<'b>(&'b self, tile: u32, own: &'b mut QuietLists) -> (&'b [Hop], &'b HopMaker) {
        let (Way { before, id, .. }, tile) = (&self.ways[0], tile as usize);
        if self.lists.hops.has(tile) {
            return (self.lists.hops.of(tile), &self.lists.maker);
        } else if !own.hops.has(tile) {
            let group = tile / before.sides[0].words;
            own.maker.restart(0);
            list_quiet_hops(before, *id, (group..group + 1, usize::MAX), &mut own.maker, &mut own.hops);
        }
        (own.hops.of(tile), &own.maker)
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct StoredVector([u8; 64]);

/// The children of one tile, with our rows and lanes.
#[derive(Default)]
pub(crate) struct QuietChildren {
    /// For each tile of the mover: [`NEEDED`], or else from 1 the place of its children, or else zero.
    places: Vec<u32>,
    marked: Vec<u32>,
    vectors: Vec<StoredVector>,
    open: Vec<(u32, u32)>,
    lists: QuietLists,
}

const NEEDED: u32 = u32::MAX;

impl QuietChildren {
    /// Starts with a tile that needs no children yet.
    pub(crate) fn start(&mut self, shape: &PlaneShape) {
        self.lists.hops.restart(0);
        self.marked.drain(..).for_each(|tile| self.places[tile as usize] = 0);
        self.places.resize(self.places.len().max(shape.sides[0].tiles()), 0);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.vectors)
    }

    /// Notes that the children are needed which some rows of one tile of the mover can move to.
    #[inline(always)]
    pub(crate) fn need_after(&mut self, moves: &QuietMoves, tile: u32, rows: u64) {
        for hop in moves.of(tile, &mut self.lists).0.iter().filter(|hop| hop.rows & rows != 0) {
            if std::mem::replace(&mut self.places[hop.tiles[1] as usize], NEEDED) == 0 {
                self.marked.push(hop.tiles[1]);
            }
        }
    }

    /// The same for all that the waiting side leaves room for.
    #[inline(always)]
    pub(crate) fn need_all(&mut self, shape: &PlaneShape, waiting: &LaneMen) {
        let kings = shape.kings_against(waiting.kings) & shape.moving_kings;
        let kings = members(kings).fold(kings, |all, king| all | shape.board.around[king]);
        for tiles in shape.sides[0].tiles_beside(kings, waiting.fixed) {
            for tile in tiles {
                self.places[tile] = NEEDED;
                self.marked.push(tile as u32);
            }
        }
    }

    /// Gets the first planes of those that are needed from the twin.
    #[inline(always)]
    pub(crate) fn fill<S: Simd, const PLANES: usize, const P: usize>(
        &mut self,
        simd: S,
        moves: &QuietMoves,
        (grid, columns): (&BandGrid, &BandColumns),
        tile: usize,
        finder: &mut ChildFinder,
    ) {
        if self.marked.is_empty() {
            return;
        }
        let (places, mut filled) = (std::cell::Cell::from_mut(&mut self.places[..]).as_slice_of_cells(), 0);
        self.vectors.resize(self.vectors.len().max(self.marked.len() * PLANES * P), StoredVector([0; 64]));
        for (way, hops) in moves.ways.iter().zip(&moves.lists.of_ways) {
            let is_needed = |hop: &Hop| places[hop.tiles[0] as usize].get() != 0;
            finder.each::<S, PLANES>(
                simd,
                &ChildSource { way: *way, grid, columns },
                tile,
                #[inline(always)]
                |theirs| hops.of(theirs).iter().any(is_needed),
                #[inline(always)]
                |theirs, planes| {
                    for hop in hops.of(theirs).iter().filter(|hop| is_needed(hop)) {
                        let (place, picks) = (&places[hop.tiles[0] as usize], moves.lists.maker.picks(hop));
                        let is_new = place.get() == NEEDED;
                        if is_new {
                            filled += 1;
                            place.set(filled);
                        }
                        let own = &mut self.vectors[(place.get() as usize - 1) * PLANES * P..][..PLANES * P];
                        for at in 0..PLANES * P {
                            let new = planes[at % PLANES][at / PLANES].swizzle_dyn_precise(*picks);
                            (if is_new { new } else { new | u8x64::load_array_ref(simd, &own[at].0) })
                                .store_array(&mut own[at].0);
                        }
                    }
                },
            );
        }
    }

    /// For some rows of one tile of the mover, the greatest child that a move leads to.
    #[inline(always)]
    pub(crate) fn best<S: Simd, const PLANES: usize, const P: usize>(
        &mut self,
        simd: S,
        moves: &QuietMoves,
        waiting: &LaneMen,
        (tile, rows): (u32, u64),
    ) -> [PlaneBits<S>; PLANES] {
        let ((hops, maker), mut count, mut best) =
            (moves.of(tile, &mut self.lists), 0, [empty(simd); PLANES]);
        self.open.resize(self.open.len().max(hops.len()), (0, 0));
        let (open, places) = (&mut self.open[..], &self.places[..]);
        for (number, hop) in (0..).zip(hops) {
            let place = places[hop.tiles[1] as usize].wrapping_sub(1);
            open[count] = (number, place);
            count += usize::from(
                (place < NEEDED - 1) & (hop.rows & rows != 0) & (hop.passed & waiting.fixed == 0),
            );
        }
        for &(number, place) in &open[..count] {
            let (hop, children) =
                (&hops[number as usize], &self.vectors[place as usize * PLANES * P..][..PLANES * P]);
            let (picks, lanes) =
                (u8x64::load_array_ref(simd, maker.picks(hop)), waiting.leaving(hop.passed).to_le_bytes());
            for byte in 0..P {
                let first = u8x64::load_array_ref(simd, &children[PLANES * byte].0)
                    .swizzle_dyn_precise(picks)
                    & lanes[byte];
                if PLANES == 1 {
                    best[0][byte] |= first;
                } else {
                    let second = u8x64::load_array_ref(simd, &children[PLANES * byte + 1].0)
                        .swizzle_dyn_precise(picks)
                        & lanes[byte];
                    [best[0][byte], best[PLANES - 1][byte]] =
                        greater([best[0][byte], best[PLANES - 1][byte]], [first, second]);
                }
            }
        }
        best
    }
}
