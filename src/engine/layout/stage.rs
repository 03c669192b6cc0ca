//! What every step knows about the batch and the slice that it works on.

use super::camp::Camp;
use super::lanes::KingLanes;
use super::side::Side;
use super::slice::Slice;
use crate::chess::{Attacks, Board, Color, Metric, Pieces, Role, Rules, Square, SquareSet};
use crate::engine::kernel::OwnByte;
use crate::format::{Codec, TableSet};
use crate::index::{Labels, Turner};

/// What stays the same throughout a batch.
pub(crate) struct Engine {
    pub(crate) board: Board,
    pub(crate) attacks: &'static Attacks,
    pub(crate) turner: Turner,
    pub(crate) metric: Metric,
    pub(crate) own_byte: OwnByte,
    pub(crate) rules: Rules,
    promotions: Pieces,
    /// By colour.
    pub(crate) camps: [Camp; 2],
    /// By the squares that an officer leaves and reaches: those that he passes.
    paths: Vec<[SquareSet; 64]>,
}

impl Engine {
    pub(crate) fn new(lead: &TableSet, KingLanes(lanes): KingLanes) -> Engine {
        let (board, attacks) = (lead.board, Attacks::of(lead.board));
        let paths_from = |from: Square| {
            let mut paths = [SquareSet::EMPTY; 64];
            board.squares().for_each(|to| paths[to.index()] = attacks.between(from, to));
            paths
        };
        let labels =
            if Codec::solved(lead.metric) == Codec::Planes { Labels::in_planes } else { Labels::new };
        Engine {
            board,
            attacks,
            turner: Turner::new(board),
            metric: lead.metric,
            own_byte: OwnByte::of(lead.metric),
            rules: lead.stored_rules(),
            promotions: lead.promotions(),
            camps: [
                Camp::new(board, Color::White, labels(&lead.movers), lanes[0]),
                Camp::new(board, Color::Black, labels(&lead.others), lanes[1]),
            ],
            paths: board.squares().map(paths_from).collect(),
        }
    }

    /// The squares that an officer passes.
    #[inline(always)]
    pub(crate) fn between(&self, from: Square, to: Square) -> SquareSet {
        self.paths[from.index()][to.index()]
    }

    /// The digits of the types that a pawn can become.
    #[inline(always)]
    pub(crate) fn promotions(&self) -> impl Iterator<Item = usize> {
        (0..4).filter(|&digit| self.promotions.contains(Role::OFFICERS[digit]))
    }
}

/// The slice that is being solved, as the side to move sees it.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a, S> {
    pub(crate) simd: S,
    pub(crate) engine: &'a Engine,
    pub(crate) slice: &'a Slice,
    pub(crate) side: Side<'a>,
    /// The same positions with the other side to move, which is where the quiet moves lead.
    pub(crate) twin: Side<'a>,
}

impl<S> Stage<'_, S> {
    /// As the other side sees it.
    pub(crate) fn reversed(self) -> Self {
        Stage { side: self.twin, twin: self.side, ..self }
    }
}
