//! Which board a slice is stored on, and what it has there.

use std::cmp::Ordering;

use super::formations::Formations;
use crate::format::TableSet;
use crate::verify::bulk::reference::board::{Movement, ReferenceBoard};
use crate::verify::bulk::reference::labels::{ReferenceLabels, type_bits};
use crate::verify::bulk::reference::order::ReferenceOrder;
use crate::verify::bulk::reference::sets::{image_of, members};

/// What all slices of some tables share.
pub(crate) struct PlaneTables<'a> {
    pub(crate) order: ReferenceOrder<'a>,
    /// For each side, for each 64 of its labels, and for each officer: those in which he has each [`Movement`].
    pub(super) able: [Vec<[u64; 3]>; 2],
    /// How many bytes the lanes of a tile take.
    pub(crate) lane_bytes: usize,
}

impl<'a> PlaneTables<'a> {
    pub(crate) fn new(board: &'a ReferenceBoard, tables: TableSet) -> PlaneTables<'a> {
        let order = ReferenceOrder::with_labels(board, tables, ReferenceLabels::of_planes);
        let able = order.labels.each_ref().map(|labels| {
            let officers = labels
                .list
                .chunks(64)
                .flat_map(|word| (0..labels.officers).map(move |officer| (word, officer)));
            let able = |(word, officer): (&[u32], usize)| {
                let set = |movement: Movement| {
                    (0..)
                        .zip(word)
                        .map(|(bit, &label)| u64::from(movement.suits(type_bits(label, officer))) << bit)
                        .sum()
                };
                Movement::POSSIBLE.map(set)
            };
            officers.map(able).collect()
        });
        let lane_bytes = if order.labels[1].officers == 0 && board.area() <= 16 { 2 } else { 8 };
        PlaneTables { order, able, lane_bytes }
    }

    /// The symmetry that takes some pawns, of which the mover's go up the board, to where they are stored; and the
    /// placement that has their pages.
    fn storing(&self, pawns: [u64; 2]) -> (usize, usize) {
        let (order, TableSet { movers, others, .. }) = (&self.order, &self.order.tables);
        let has_one_shape =
            order.labels[0].officers == order.labels[1].officers && order.pawns[0] == order.pawns[1];
        let lowest = |flip: usize| {
            let number = |symmetry: usize| {
                let [own, other] = pawns.map(|pawns| image_of(pawns, &order.board.images[symmetry]));
                (
                    order.placement(if has_one_shape && flip != 0 { [other, own] } else { [own, other] }),
                    symmetry,
                )
            };
            number(flip).min(number(flip | 1))
        };
        let (placement, symmetry) = match movers.cmp(others) {
            _ if !has_one_shape => lowest(order.white * ReferenceBoard::FLIP),
            Ordering::Greater => lowest(0),
            Ordering::Less => lowest(ReferenceBoard::FLIP),
            Ordering::Equal => (lowest(0).0, lowest(0).min(lowest(ReferenceBoard::FLIP)).1),
        };
        (symmetry, placement)
    }
}

/// One slice of some tables.
pub(crate) struct PlaneShape<'a> {
    pub(crate) tables: &'a PlaneTables<'a>,
    pub(crate) board: &'a ReferenceBoard,
    /// What takes its board to one on which the mover goes up, and back.
    pub(crate) upright: usize,
    pub(crate) placement: usize,
    pub(crate) pawns: [u64; 2],
    /// Those that leave the pawns as they are.
    pub(crate) symmetries: Vec<usize>,
    pub(crate) sides: [Formations; 2],
    /// For each square of the waiting king, those of the mover's that it is stored with.
    pub(crate) kings: [u64; 64],
    /// All of those, unless the board is full and so has no quiet move.
    pub(crate) moving_kings: u64,
    /// For each square of the mover's king, those of the other that leave him unattacked by the king and the pawns.
    pub(crate) safe_kings: [u64; 64],
}

impl<'a> PlaneShape<'a> {
    /// The slice with some pawns, of which the mover's go up the board.
    pub(crate) fn new(tables: &'a PlaneTables, pawns: [u64; 2]) -> PlaneShape<'a> {
        let (order, board, (upright, placement)) = (&tables.order, tables.order.board, tables.storing(pawns));
        let turned =
            |pawns: [u64; 2], symmetry: usize| pawns.map(|pawns| image_of(pawns, &board.images[symmetry]));
        let (pawns, goes_up) = (turned(pawns, upright), upright & ReferenceBoard::FLIP == 0);
        let symmetries =
            Vec::from_iter((0..order.symmetries).filter(|&symmetry| turned(pawns, symmetry) == pawns));
        let is_lowest = |kings: [usize; 2]| {
            symmetries.iter().all(|&it| kings <= kings.map(|king| board.images[it][king].into()))
        };
        let free = board.all() & !pawns[0] & !pawns[1];
        let lowest = members(free).filter(|&king| is_lowest([king; 2])).map(|king| 1 << king).sum();
        let (mut kings, mut safe_kings) = ([0; 64], [0; 64]);
        let mover_leads = order.labels[0].officers > 0 && order.labels[1].officers == 0;
        for waiting in members(free & !board.pawn_attacks(pawns[0], goes_up)) {
            let is_stored =
                |&mover: &usize| is_lowest(if mover_leads { [mover, waiting] } else { [waiting, mover] });
            kings[waiting] =
                members(free & board.apart_from(waiting)).filter(is_stored).map(|king| 1 << king).sum();
        }
        let is_full = free.count_ones() as usize == 2 + order.labels[0].officers + order.labels[1].officers;
        let moving_kings = if is_full { 0 } else { kings.iter().fold(0, |all, movers| all | movers) };
        members(free & !board.pawn_attacks(pawns[1], !goes_up))
            .for_each(|mover| safe_kings[mover] = board.apart_from(mover));
        let sides = order
            .labels
            .each_ref()
            .map(|labels| Formations::new(free, lowest, labels.officers, labels.len()));
        PlaneShape {
            tables,
            board,
            upright,
            placement,
            pawns,
            symmetries,
            sides,
            kings,
            moving_kings,
            safe_kings,
        }
    }

    #[inline(always)]
    pub(crate) fn all_pawns(&self) -> u64 {
        self.pawns[0] | self.pawns[1]
    }

    /// The squares of the mover's king that are stored with any of some of the other's.
    #[inline(always)]
    pub(crate) fn kings_against(&self, waiting: u64) -> u64 {
        members(waiting).fold(0, |all, king| all | self.kings[king])
    }

    /// Its pawns on a board on which the mover goes up.
    pub(crate) fn upright_pawns(&self) -> [u64; 2] {
        self.pawns.map(|pawns| image_of(pawns, &self.board.images[self.upright]))
    }

    /// The symmetries that take its board to that of some positions after a move.
    pub(crate) fn ways_to(&self, after: &PlaneShape) -> impl Iterator<Item = usize> + use<> {
        let first = self.upright ^ ReferenceBoard::FLIP ^ after.upright;
        after.symmetries.clone().into_iter().map(move |symmetry| symmetry ^ first)
    }
}
