//! A slice with one side to move.

use std::ops::Range;

use super::blocks::{BlockTable, Blocks, TileBytes};
use super::frames::{Frames, attacked_by_pawns, with_steps};
use super::lineups::Lineups;
use super::moves::{PieceMove, each_move};
use super::shuffles::{Link, ListedBy, Shuffles, Transfers};
use super::tile::Tile;
use crate::chess::{Board, Color, SquareSet};
use crate::engine::kernel::LINE;
use crate::engine::layout::{Camp, Engine, LabelChange};
use crate::engine::runtime::MOST_SHUFFLE_BYTES;
use crate::format::planes::{SliceOrder, Spot};
use crate::index::Lineup;

/// All that is known of a side before its rows are.
#[derive(Clone, Copy)]
pub(crate) struct SideShape<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) slice: &'a SliceOrder,
    pub(crate) turn: Color,
    pub(crate) mover: &'a Camp,
    pub(crate) waiter: &'a Camp,
    pub(crate) movers: &'a Lineups,
    pub(crate) waiters: &'a Lineups,
    pub(crate) frames: Frames,
    /// The squares that the waiter's pawns attack.
    pub(crate) guarded: SquareSet,
}

impl<'a> SideShape<'a> {
    /// The lineups are by colour.
    pub(crate) fn new(
        engine: &'a Engine,
        slice: &'a SliceOrder,
        lineups: &'a [Lineups; 2],
        turn: Color,
    ) -> SideShape<'a> {
        let [(mover, movers), (waiter, waiters)] =
            [turn, !turn].map(|side| (&engine.camps[side as usize], &lineups[side as usize]));
        let (frames, guarded) = (
            Frames::new(engine, slice, turn, [mover.officers, waiter.officers]),
            attacked_by_pawns(engine, slice, !turn),
        );
        SideShape { engine, slice, turn, mover, waiter, movers, waiters, frames, guarded }
    }

    pub(crate) fn board(&self) -> Board {
        self.engine.board
    }

    /// Whether any square is empty. If none is, there are no quiet moves, though packed tiles would seem to have some.
    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        self.slice.free.len() > 2 + self.mover.officers + self.waiter.officers
    }

    /// The runs of a band.
    #[inline(always)]
    pub(crate) fn runs(&self) -> usize {
        self.waiters.packing.runs
    }

    /// Makes a tile that of the waiter with a number.
    #[inline(always)]
    pub(crate) fn enter(&self, tile: &mut Tile, number: usize) {
        tile.enter((self.waiter, self.waiters), number / self.waiter.words, number % self.waiter.words);
    }

    /// The squares of the mover's king that any lane of a tile is stored with.
    #[inline(always)]
    pub(crate) fn kings_against(&self, tile: &Tile) -> SquareSet {
        tile.kings.iter().fold(SquareSet::EMPTY, |kings, king| kings | self.frames.against(king)) - tile.taken
    }

    /// The same, with all that he can step to.
    #[inline(always)]
    pub(crate) fn kings_after_moves(&self, tile: &Tile) -> SquareSet {
        let (attacks, kings) = (self.engine.attacks, self.kings_against(tile));
        let near = tile.kings.iter().fold(SquareSet::ALL, |near, king| near & attacks.king(king));
        with_steps(self.engine, kings) - near - self.guarded
    }

    /// Lists the quiet moves of the bands of some of the mover's groups, given some squares that are taken.
    #[inline(always)]
    pub(crate) fn list_moves(
        &self,
        groups: Range<usize>,
        taken: SquareSet,
        QuietTransfers { shuffles, transfers }: &mut QuietTransfers,
    ) {
        let (movers, labels) = (self.movers, (self.turn as usize, self.mover, &self.mover.labels));
        shuffles.trim(MOST_SHUFFLE_BYTES);
        transfers.clear();
        let kings = if self.has_room() { self.frames.movers } else { SquareSet::EMPTY };
        let can_move = |lineup: Lineup| kings.contains(lineup.king) && !lineup.men().intersects(taken);
        for group in groups {
            for (first, lineup) in movers.of(group).filter(|&(_, lineup)| can_move(lineup)) {
                let (to, change, victim) =
                    (Spot::new(group, first), LabelChange::default(), SquareSet::EMPTY);
                each_move(
                    (self.engine, self.mover),
                    lineup,
                    taken,
                    #[inline(always)]
                    |PieceMove { code, after, passed }| {
                        shuffles.link(
                            labels,
                            ListedBy::To,
                            Link { to, from: movers.spot(after), code, change, passed, victim },
                        );
                    },
                );
            }
            shuffles.finish_bands(0..self.mover.words, transfers);
        }
    }
}

/// The quiet moves of some bands.
#[derive(Default)]
pub(crate) struct QuietTransfers {
    pub(crate) shuffles: Shuffles,
    pub(crate) transfers: Transfers,
}

/// A side, and where its bands are. All tiles of a group have the same blocks.
pub(crate) struct PlaneSide<'a> {
    shape: SideShape<'a>,
    /// For each group of the waiter.
    pub(crate) blocks: Vec<Blocks<'a>>,
    /// The first byte of each tile, and then the number of bytes. A tile goes on for a vector after its last band.
    pub(crate) starts: Vec<usize>,
    pub(crate) rows: usize,
    /// Those of each band of the mover, unless they are too many to keep.
    pub(crate) moves: Option<&'a QuietTransfers>,
}

impl<'a> std::ops::Deref for PlaneSide<'a> {
    type Target = SideShape<'a>;

    #[inline(always)]
    fn deref(&self) -> &SideShape<'a> {
        &self.shape
    }
}

impl<'a> PlaneSide<'a> {
    /// The tables have the blocks of the waiter's groups, in their order.
    pub(crate) fn new(
        shape: SideShape<'a>,
        tables: &'a [BlockTable],
        moves: Option<&'a QuietTransfers>,
    ) -> PlaneSide<'a> {
        let mut side = PlaneSide { shape, blocks: Vec::new(), starts: vec![0], rows: 0, moves };
        for table in tables {
            for (group, &rows) in table.rows.iter().enumerate() {
                side.blocks.push(table.of(group));
                for _ in 0..shape.waiter.words {
                    side.starts.push(side.bytes() + if rows == 0 { 0 } else { rows * shape.runs() + LINE });
                    side.rows += rows;
                }
            }
        }
        side
    }

    pub(crate) fn tiles(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn bytes(&self) -> usize {
        self.starts[self.tiles()]
    }

    /// The tile with a number, given all bytes.
    #[inline(always)]
    pub(crate) fn tile(&self, number: usize, bytes: &'a [u8]) -> TileBytes<'a> {
        TileBytes { blocks: self.blocks[number / self.waiter.words], bytes: &bytes[self.starts[number]..] }
    }
}

/// The slice that is being solved, as the side to move sees it.
#[derive(Clone, Copy)]
pub(crate) struct PlaneStage<'a, S> {
    pub(crate) simd: S,
    pub(crate) side: &'a PlaneSide<'a>,
    /// The same positions with the other side to move.
    pub(crate) twin: &'a PlaneSide<'a>,
}

impl<S> PlaneStage<'_, S> {
    /// As the other side sees it.
    pub(crate) fn reversed(self) -> Self {
        PlaneStage { side: self.twin, twin: self.side, ..self }
    }
}
