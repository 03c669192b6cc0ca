//! The values that a slice must have, by its moves.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::from_bytes;
use super::input::{Input, InputForm, Successors};
use super::layout::vectors::{PlaneBits, ask_for, by_lane_bytes, empty, greater, read_both, write_both};
use super::layout::{BandColumns, BandGrid, GridPart, Paging, PlaneShape};
use super::moves::{ChildSource, HopList, HopMaker, MoveSet, QuietLists, QuietMoves, Way};
use super::worker::{ProofWorker, SliceThreads, each_item};
use crate::Result;
use crate::verify::bulk::evaluator::Advance;
use crate::verify::bulk::reference::board::ReferenceBoard;
use crate::verify::bulk::reference::sets::{image_of, members};
use crate::verify::bulk::transition::{CapturedOfficer, KingAfter, Purpose, Transition};

/// Without pages to follow, a part has so many tiles.
pub(super) const TILES_A_PART: usize = 8;
/// What [`Input::load`] is asked for to get all of a slice.
pub(super) const WHOLE: (Range<usize>, usize) = (0..usize::MAX, usize::MAX);
/// About what the hops of one way take for each tile that they lead to.
const HOP_BYTES_A_TILE: usize = 1 << 10;

/// A grid with the legal rows of a slice, all zeros.
pub(super) fn laid_out(shape: &PlaneShape, together: usize, threads: &mut SliceThreads) -> Result<BandGrid> {
    let mut grid = threads.grids.pop().unwrap_or_default();
    grid.cut(0..shape.sides[1].waiting_tiles(), together);
    each_item(
        &mut threads.workers,
        &mut grid.parts,
        &|_| Ok(()),
        |ProofWorker { men, barred, .. }, part| {
            by_lane_bytes!(shape.tables.lane_bytes, part.lay_out(shape, men, barred));
            Ok(())
        },
    )?;
    Ok(grid)
}

impl Input<'_> {
    /// The values of a slice. Pages are decoded for about some tiles, up to about so many bytes, and anything else is
    /// whole.
    pub(super) fn load(
        &self,
        shape: &PlaneShape,
        (tiles, bytes): (Range<usize>, usize),
        threads: &mut SliceThreads,
        advance: &Advance,
    ) -> Result<BandGrid> {
        match &self.form {
            InputForm::Planes(pack) => {
                let (paging, mut grid) =
                    (Paging::new(shape, pack.shift()), threads.grids.pop().unwrap_or_default());
                let parts = (bytes / paging.bytes_a_part(shape)).min(tiles.len() / paging.tiles()).max(1);
                let end =
                    tiles.start.saturating_add(parts * paging.tiles()).min(shape.sides[1].waiting_tiles());
                grid.cut(tiles.start..end, paging.tiles());
                each_item(&mut threads.workers, &mut grid.parts, &|_| advance(0.0), |_, part| {
                    part.decode(pack, shape, paging)
                })?;
                Ok(grid)
            }
            InputForm::Bytes(packs) => {
                let mut grid = laid_out(shape, TILES_A_PART, threads)?;
                from_bytes::fill(shape, packs, &mut grid, threads, advance).map(|()| grid)
            }
            InputForm::Derived(successors) => {
                let mut grid = laid_out(shape, TILES_A_PART, threads)?;
                raise_to_exits(shape, successors, &mut grid, threads, &|_| advance(0.0))?;
                let twin = Twin::load(shape, successors, threads, advance)?;
                let (mut lists, room) = (QuietLists::default(), threads.room_beside([&grid, &twin.grid]));
                let moves = QuietMoves::new([shape, &twin.shape], successors.twin().id, room, &mut lists);
                let valuing = Valuing { shape, moves: &moves, twin: (&twin.grid, &twin.columns) };
                each_item(&mut threads.workers, &mut grid.parts, &|_| advance(0.0), |worker, part| {
                    by_lane_bytes!(shape.tables.lane_bytes, valuing.store(part, worker));
                    Ok(())
                })?;
                threads.grids.push(twin.grid);
                Ok(grid)
            }
        }
    }
}

/// A slice with the other side to move.
pub(super) struct Twin<'a> {
    pub(super) shape: PlaneShape<'a>,
    pub(super) grid: BandGrid,
    pub(super) columns: BandColumns,
}

impl<'a> Twin<'a> {
    pub(super) fn load(
        of: &PlaneShape,
        successors: &'a Successors,
        threads: &mut SliceThreads,
        advance: &Advance,
    ) -> Result<Twin<'a>> {
        let (shape, mut columns) = (
            PlaneShape::new(&successors.twin().tables, handed_over(of.board, of.upright_pawns())),
            threads.columns.pop().unwrap_or_default(),
        );
        let grid = successors.twin().load(&shape, WHOLE, threads, &|_| advance(0.0))?;
        columns.list(&shape, &grid);
        Ok(Twin { shape, grid, columns })
    }
}

/// The pawns as the other side has them, with its own going up the board.
fn handed_over(board: &ReferenceBoard, [own, others]: [u64; 2]) -> [u64; 2] {
    [others, own].map(|pawns| image_of(pawns, &board.images[ReferenceBoard::FLIP]))
}

/// The number of a change of material, and the lower image of the pawns after it.
type ExitTarget = (usize, [u64; 2]);

/// The captures and pawn moves of a slice, each with the pawns after it.
fn exits(shape: &PlaneShape) -> BTreeMap<ExitTarget, Vec<(MoveSet, [u64; 2])>> {
    let (board, before, mut all) = (shape.board, shape.upright_pawns(), BTreeMap::<_, Vec<_>>::new());
    let own = |squares: u64| image_of(squares, &board.images[shape.upright]);
    for transition in Transition::all(board, &shape.tables.order.tables, before) {
        let taken = before[1] ^ transition.pawns[1];
        let moves = match transition {
            Transition { purpose: Purpose::ReachedByPawn, vacated, entered, pawns, captured, .. } => {
                MoveSet::Pawn {
                    from: own(vacated),
                    to: own(entered | pawns[0] & !before[0]),
                    takes_officer: matches!(captured, CapturedOfficer::On(_)),
                    promotes: entered != 0,
                }
            }
            // Bytes take the king's moves apart from the officers'. Here they go together.
            Transition { king: KingAfter::MovedTo(_) | KingAfter::Either, .. } => continue,
            _ if taken == 0 => MoveSet::Piece { to: !shape.all_pawns(), takes_officer: true },
            _ => MoveSet::Piece { to: own(taken), takes_officer: false },
        };
        let after = handed_over(board, transition.pawns);
        let lower = after.min(after.map(|pawns| image_of(pawns, &board.images[1])));
        all.entry((transition.change.number(), lower)).or_default().push((moves, after));
    }
    all
}

/// Raises each position of a grid to the greatest child that an exit leads to.
pub(super) fn raise_to_exits(
    shape: &PlaneShape,
    successors: &Successors,
    grid: &mut BandGrid,
    threads: &mut SliceThreads,
    advance: &Advance,
) -> Result<()> {
    let (mut columns, (mut maker, mut lists)) =
        (threads.columns.pop().unwrap_or_default(), std::mem::take(&mut threads.exits));
    for (&(change, lower), exits) in &exits(shape) {
        for input in &successors.0[change] {
            let (after, mut ways, mut first) = (&PlaneShape::new(&input.tables, lower), Vec::new(), 0);
            for &(moves, pawns) in exits {
                let symmetries = shape.ways_to(after).map(|symmetry| symmetry ^ usize::from(pawns != lower));
                ways.extend(symmetries.map(|symmetry| Way {
                    before: shape,
                    after,
                    id: input.id,
                    moves,
                    symmetry,
                }));
            }
            lists.resize_with(lists.len().max(ways.len()), HopList::default);
            let (words, most_tiles) =
                (after.sides[1].words, (threads.window() / (ways.len() * HOP_BYTES_A_TILE)).max(1));
            while first < after.sides[1].waiting_tiles() {
                let children =
                    input.load(after, (first..first + most_tiles, threads.window()), threads, advance)?;
                let tiles = first..children.parts.last().map_or(first, |part| part.tiles.end);
                maker.restart(threads.window());
                for (way, list) in ways.iter().zip(&mut lists) {
                    way.list_mover_hops(tiles.start / words..tiles.end.div_ceil(words), &mut maker, list);
                }
                columns.list(after, &children);
                let raising = Raising {
                    shape,
                    ways: &ways,
                    lists: &lists,
                    maker: &maker,
                    children: &children,
                    columns: &columns,
                };
                each_item(&mut threads.workers, &mut grid.parts, &|_| advance(0.0), |worker, part| {
                    by_lane_bytes!(shape.tables.lane_bytes, raising.run(part, worker));
                    Ok(())
                })?;
                first = tiles.end;
                threads.grids.push(children);
            }
        }
    }
    threads.exits = (maker, lists);
    threads.columns.push(columns);
    Ok(())
}

/// The exits that lead to some tiles.
struct Raising<'a> {
    shape: &'a PlaneShape<'a>,
    ways: &'a [Way<'a>],
    lists: &'a [HopList],
    maker: &'a HopMaker,
    children: &'a BandGrid,
    columns: &'a BandColumns,
}

impl Raising<'_> {
    fn run<S: Simd, const P: usize>(
        &self,
        simd: S,
        part: &mut GridPart,
        ProofWorker { men: [_, waiting], finder, places, open, .. }: &mut ProofWorker,
    ) {
        places.resize(places.len().max(self.shape.sides[0].tiles()), 0);
        for tile in part.tiles.clone() {
            let bands = part.bands_of(tile);
            let (bands, bytes) = (&part.page.bands[bands], &mut part.page.bytes);
            (1..).zip(bands).for_each(|(place, band)| places[band.number as usize] = place);
            waiting.set(self.shape, 1, tile);
            for (way, hops) in self.ways.iter().zip(self.lists).filter(|_| !bands.is_empty()) {
                let source = ChildSource { way: *way, grid: self.children, columns: self.columns };
                simd.vectorize(
                    #[inline(always)]
                    || {
                        finder.each::<S, 2>(
                            simd,
                            &source,
                            tile,
                            #[inline(always)]
                            |theirs| hops.of(theirs).iter().any(|hop| places[hop.tiles[0] as usize] != 0),
                            #[inline(always)]
                            |theirs, children| {
                                let (hops, mut count) = (hops.of(theirs), 0);
                                open.resize(open.len().max(hops.len()), [0; 2]);
                                for (number, hop) in (0..).zip(hops) {
                                    let place = places[hop.tiles[0] as usize];
                                    open[count] = [number, place];
                                    count += usize::from(
                                        (place != 0)
                                            & (hop.victim() & !waiting.officers == 0)
                                            & (hop.passed & waiting.fixed == 0),
                                    );
                                }
                                for &[_, place] in &open[..count] {
                                    let band = bands[place as usize - 1];
                                    ask_for(&bytes[band.start..], band.rows, P);
                                }
                                for &[number, place] in &open[..count] {
                                    let (hop, band) = (&hops[number as usize], bands[place as usize - 1]);
                                    if hop.rows & band.rows == 0 {
                                        continue;
                                    }
                                    let picks = self.maker.picks(hop);
                                    let with_victim = members(hop.victim())
                                        .next()
                                        .map_or(u64::MAX, |victim| waiting.man_on[victim]);
                                    let lanes = (with_victim & waiting.leaving(hop.passed)).to_le_bytes();
                                    let mut best = read_both::<S, P>(simd, &bytes[band.start..], band.rows);
                                    for byte in 0..P {
                                        let (high, low) = (
                                            children[0][byte].swizzle_dyn_precise(*picks),
                                            children[1][byte].swizzle_dyn_precise(*picks),
                                        );
                                        [best[0][byte], best[1][byte]] = greater(
                                            [best[0][byte], best[1][byte]],
                                            [high & lanes[byte], low & lanes[byte]],
                                        );
                                    }
                                    write_both::<S, P>(simd, &best, &mut bytes[band.start..], band.rows);
                                }
                            },
                        )
                    },
                );
            }
            bands.iter().for_each(|band| places[band.number as usize] = 0);
        }
    }
}

/// What the moves of a band give.
pub(super) struct BandValues<S: Simd> {
    pub(super) legal: PlaneBits<S>,
    /// As a file must have them.
    pub(super) values: [PlaneBits<S>; 2],
    pub(super) without_move: PlaneBits<S>,
    pub(super) won_by_exit: PlaneBits<S>,
}

/// Adds the quiet moves to the exits.
pub(super) struct Valuing<'a> {
    pub(super) shape: &'a PlaneShape<'a>,
    pub(super) moves: &'a QuietMoves<'a>,
    pub(super) twin: (&'a BandGrid, &'a BandColumns),
}

impl Valuing<'_> {
    /// Gives a worker the men of a tile, and its children.
    #[inline(always)]
    pub(super) fn enter<S: Simd, const P: usize>(
        &self,
        simd: S,
        tile: usize,
        ProofWorker { men, finder, children, .. }: &mut ProofWorker,
    ) {
        men[1].set(self.shape, 1, tile);
        children.start(self.shape);
        children.need_all(self.shape, &men[1]);
        children.fill::<S, 2, P>(simd, self.moves, self.twin, tile, finder);
    }

    /// Values one of that tile's bands, given its best exits, and gives the worker its men.
    #[inline(always)]
    pub(super) fn band<S: Simd, const P: usize>(
        &self,
        simd: S,
        (number, rows): (u32, u64),
        bytes: &[u8],
        worker: &mut ProofWorker,
    ) -> BandValues<S> {
        let ProofWorker { men: [mover, waiting], barred, children, .. } = worker;
        mover.set(self.shape, 0, number as usize);
        let legal = barred.others::<S, 0, P>(simd, self.shape, [mover, waiting]);
        let unchecked = barred.others::<S, 1, P>(simd, self.shape, [mover, waiting]);
        let (quiet, exits) = (
            children.best::<S, 2, P>(simd, self.moves, waiting, (number, rows)),
            read_both::<S, P>(simd, bytes, rows),
        );
        let mut band = BandValues {
            legal,
            values: [empty(simd); 2],
            without_move: empty(simd),
            won_by_exit: empty(simd),
        };
        for byte in 0..P {
            let [high, low] = greater([exits[0][byte], exits[1][byte]], [quiet[0][byte], quiet[1][byte]]);
            let (stuck, wins) = (!(high | low), high & low);
            let draws = high & !low | stuck & unchecked[byte];
            [band.values[0][byte], band.values[1][byte]] = [legal[byte] & !wins, legal[byte] & !draws];
            (band.without_move[byte], band.won_by_exit[byte]) =
                (legal[byte] & stuck, exits[0][byte] & exits[1][byte]);
        }
        band
    }

    /// Replaces the best exits of a part with its values.
    fn store<S: Simd, const P: usize>(&self, simd: S, part: &mut GridPart, worker: &mut ProofWorker) {
        simd.vectorize(
            #[inline(always)]
            || {
                for tile in part.tiles.clone() {
                    self.enter::<S, P>(simd, tile, worker);
                    for place in part.bands_of(tile) {
                        let (band, bytes) = (part.page.bands[place], &mut part.page.bytes);
                        let values = self
                            .band::<S, P>(simd, (band.number, band.rows), &bytes[band.start..], worker)
                            .values;
                        write_both::<S, P>(simd, &values, &mut bytes[band.start..], band.rows);
                    }
                }
            },
        );
    }
}
