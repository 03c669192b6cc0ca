//! The moves of a geometry, and the geometries that they lead to.
//!
//! A move that leaves the mover's king attacked by an officer is listed like any other. It leads to
//! a lane that is illegal, and so zero.

use super::reference::board::{Movement, ReferenceBoard};
use super::reference::labels::TYPES;
use super::reference::order::{ReferenceFrame, ReferenceGeometry, ReferenceOrder};
use super::relabel::{PROMOTED, Reordering};
use crate::Metric;
use crate::chess::Effect;
use crate::index::subsets::{ones, rank};

/// What a move does to the material and the pawns.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) takes_officer: bool,
    pub(super) takes_pawn: bool,
    pub(super) promotes: bool,
    /// Whether it is a pawn's step that the metric tells from a quiet move.
    steps: bool,
}

impl Change {
    pub(super) const COUNT: usize = 7;

    /// The one with each number.
    pub(super) fn numbered(number: usize) -> Change {
        let (promotes, steps) = (number / 3 == 1, number / 3 == 2);
        Change { takes_officer: number % 3 == 1, takes_pawn: number % 3 == 2, promotes, steps }
    }

    pub(super) fn effect(self) -> Effect {
        match self.number() {
            0 => Effect::Quiet,
            _ if self.steps => Effect::PawnStep,
            _ => Effect::Conversion,
        }
    }

    /// Whether the metric sees the positions after a pawn's step in another way than after a quiet move.
    /// Otherwise they share their pages.
    pub(super) fn tells_steps(metric: Metric) -> bool {
        metric.ends_with(Effect::PawnStep) != metric.ends_with(Effect::Quiet)
    }

    fn number(self) -> usize {
        let kind = usize::from(self.promotes) + 2 * usize::from(self.steps);
        usize::from(self.takes_officer) + 2 * usize::from(self.takes_pawn) + 3 * kind
    }
}

/// In place of a number among the free squares: a king or a pawn stands there.
const TAKEN: u8 = 63;

/// The frame after some moves, as it is stored.
pub(super) struct NextFrame {
    /// The number of the moves' [`Change`].
    pub(super) change: usize,
    pub(super) pawns: [u64; 2],
    /// The geometries of all placements before its own.
    pub(super) origin: usize,
    /// The offset of its first geometry.
    first: usize,
    colourings: usize,
    /// For each square before the move, its number among the squares that this frame leaves free.
    free: [u8; 64],
}

/// A move of a geometry.
#[derive(Clone, Copy)]
pub(super) struct ReferenceMove<'a> {
    pub(super) frame: &'a NextFrame,
    /// The offset of the geometry after it, but for its colouring.
    pub(super) offset: usize,
    pub(super) reordering: Reordering,
}

/// Where the moves from one frame lead.
#[derive(Default)]
pub(super) struct FrameMoves {
    /// The moves of an officer to an empty square, and those that take an officer.
    by_officers: [Option<NextFrame>; 2],
    /// For each of the other side's pawns, its capture by an officer.
    of_pawns: Vec<(usize, NextFrame)>,
    /// The moves of the king and the pawns that need no officer on their square, and those that take one.
    to_squares: [Vec<(usize, Change, NextFrame)>; 2],
    /// The squares of the latter.
    taking: u64,
}

impl FrameMoves {
    /// `next` has the tables that each [`Change`] leads to, if the material allows it.
    pub(super) fn list(
        &mut self,
        order: &ReferenceOrder,
        frame: ReferenceFrame,
        next: [Option<&ReferenceOrder>; Change::COUNT],
    ) {
        let board = order.board;
        let leads = |change: Change, mut after: ReferenceFrame, to: u64| {
            after.pawns[1] &= !to;
            NextFrame::new(order, after, change.number(), next[change.number()]?)
        };
        self.by_officers =
            [false, true].map(|takes_officer| leads(Change { takes_officer, ..Change::default() }, frame, 0));
        self.of_pawns.clear();
        let takes_pawn = Change { takes_pawn: true, ..Change::default() };
        self.of_pawns.extend(
            ones(frame.pawns[1]).filter_map(|pawn| Some((pawn, leads(takes_pawn, frame, 1 << pawn)?))),
        );

        self.to_squares.iter_mut().for_each(Vec::clear);
        let mut add = |to: usize, takes: bool, promotes: bool, after: ReferenceFrame| {
            let takes_pawn = frame.pawns[1] >> to & 1 != 0;
            let steps =
                !takes && !promotes && after.pawns != frame.pawns && Change::tells_steps(order.tables.metric);
            let change = Change { takes_officer: takes && !takes_pawn, takes_pawn, promotes, steps };
            let is_open = frame.men() >> to & 1 == 0 || takes && takes_pawn;
            self.to_squares[usize::from(change.takes_officer)].extend(
                is_open.then(|| leads(change, after, 1 << to)).flatten().map(|next| (to, change, next)),
            );
        };
        for to in ones(board.around[frame.kings[0]]) {
            let after = ReferenceFrame { kings: [to, frame.kings[1]], ..frame };
            add(to, false, false, after);
            add(to, true, false, after);
        }
        let last_rank = board.rank(if order.white == 0 { board.ranks - 1 } else { 0 });
        for pawn in ones(frame.pawns[0]) {
            let (ahead, captures) = board.pawn_moves(pawn, order.white == 0);
            for to in ones(1 << ahead | captures) {
                let pawns = [frame.pawns[0] & !(1 << pawn) | 1 << to & !last_rank, frame.pawns[1]];
                add(to, to != ahead, last_rank >> to & 1 != 0, ReferenceFrame { pawns, ..frame });
            }
        }
        self.taking = self.to_squares[1].iter().fold(0, |taking, (to, ..)| taking | 1 << to);
    }

    /// Calls `visit` with each move of one of the frame's geometries that some of its `legal` rows can make.
    #[inline(always)]
    pub(super) fn each(
        &self,
        order: &ReferenceOrder,
        (geometry, legal): (&ReferenceGeometry, &[u64]),
        mut visit: impl FnMut(ReferenceMove),
    ) {
        let ReferenceGeometry { officers: [own, others], frame, men, .. } = *geometry;
        let mut officers = Officers { squares: [0; 16], count: 0, on: [0; 64] };
        for square in ones(own).chain(ones(others)) {
            officers.squares[officers.count] = square as u8;
            officers.count += 1;
        }
        for (to, change, next) in self.to_squares[0].iter().filter(|(to, ..)| (own | others) >> to & 1 == 0) {
            by_king_or_pawn(order, (*to, *change, next), &mut officers, &mut visit);
        }
        if others & self.taking != 0 {
            for (to, change, next) in self.to_squares[1].iter().filter(|(to, ..)| others >> to & 1 != 0) {
                by_king_or_pawn(order, (*to, *change, next), &mut officers, &mut visit);
            }
        }
        let unmoved = self.by_officers[0].as_ref().map(|next| (next, officers.after(next, None)));
        for (officer, from) in (0..).zip(ones(own)) {
            let (by_movement, mut reach) = (order.board.reach(from, men), 0);
            for movement in Movement::ALL {
                reach |= if order.labels[0].lets(legal, officer.into(), movement) {
                    by_movement[movement as usize]
                } else {
                    0
                };
            }
            let by = |to: usize| {
                Some((
                    officer,
                    Movement::ALL[(by_movement[1] >> to & 1 | (by_movement[2] >> to & 1) << 1) as usize],
                ))
            };
            for to in ones(reach & (others | frame.pawns[1])) {
                let next = match others >> to & 1 {
                    0 => self.of_pawns.iter().find(|&&(pawn, _)| pawn == to).map(|(_, next)| next),
                    _ => self.by_officers[1].as_ref(),
                };
                if let Some(next) = next {
                    visit(
                        next.reached(officers.after(next, Some((to, officer))).without(next, from), by(to)),
                    );
                }
            }
            let Some((next, unmoved)) = unmoved else { continue };
            let rest = unmoved.without(next, from);
            for to in ones(reach & !men) {
                visit(next.reached(rest.with(next, to, officer), by(to)));
            }
        }
    }
}

/// Calls `visit` with a move of the king or a pawn to a square, or with each promotion there.
#[inline(always)]
fn by_king_or_pawn(
    order: &ReferenceOrder,
    (to, change, next): (usize, Change, &NextFrame),
    officers: &mut Officers,
    visit: &mut impl FnMut(ReferenceMove),
) {
    let mut played = next.reached(officers.after(next, change.promotes.then_some((to, PROMOTED))), None);
    for promoted in 0..if change.promotes { 4 } else { 1 } {
        if !change.promotes || order.tables.pieces.contains(TYPES[usize::from(promoted)]) {
            played.reordering.promoted = promoted;
            visit(played);
        }
    }
}

impl NextFrame {
    /// `None` if the move leaves the king next to the other, or attacked by a pawn.
    fn new(
        from: &ReferenceOrder,
        after: ReferenceFrame,
        change: usize,
        to: &ReferenceOrder,
    ) -> Option<NextFrame> {
        if from.pawn_checks(after, 1) {
            return None;
        }
        // The sides change places. If each does not keep its colour, the board is flipped.
        let after = ReferenceFrame {
            pawns: [after.pawns[1], after.pawns[0]],
            kings: [after.kings[1], after.kings[0]],
        };
        let (images, first) =
            to.turning(after.kings, if to.white == from.white { ReferenceBoard::FLIP } else { 0 })?;
        let (stored, mut numbers, mut free) = (after.turned(images), [TAKEN; 64], [TAKEN; 64]);
        (0..).zip(ones(to.board.all() & !stored.men())).for_each(|(number, square)| numbers[square] = number);
        free.iter_mut().zip(images).for_each(|(number, &image)| *number = numbers[image]);
        let (pawns, colourings) = (stored.pawns, to.colourings);
        Some(NextFrame {
            change,
            pawns,
            origin: to.placement(pawns) * to.per_placement(),
            first,
            colourings,
            free,
        })
    }

    /// The move that leads here and leaves the officers so, with the one that makes it unless a king or pawn does.
    #[inline(always)]
    fn reached(
        &self,
        Arrangement { cell, numbers }: Arrangement,
        officer: Option<(u8, Movement)>,
    ) -> ReferenceMove<'_> {
        ReferenceMove {
            frame: self,
            offset: self.first + rank(cell) as usize * self.colourings,
            reordering: Reordering { after: numbers, officer, promoted: 0 },
        }
    }
}

/// The officers of a geometry, by their numbers.
struct Officers {
    squares: [u8; 16],
    count: usize,
    /// Scratch space: who stands on each free square.
    on: [u8; 64],
}

impl Officers {
    /// Where they are in a frame after a move, on which one may have arrived on a square. An officer is gone if
    /// he is arrived on, or if the frame takes his square.
    #[inline(always)]
    fn after(&mut self, frame: &NextFrame, arrived: Option<(usize, u8)>) -> Arrangement {
        let mut cell = 0u64;
        let mut put = |square: usize, number: u8| {
            let place = frame.free[square % 64] % 64;
            self.on[usize::from(place)] = number;
            cell |= 1 << place;
        };
        (0..).zip(&self.squares[..self.count]).for_each(|(number, &square)| put(square.into(), number));
        arrived.inspect(|&(square, number)| put(square, number));
        cell &= !(1 << TAKEN);
        Arrangement {
            cell,
            numbers: ones(cell).fold(0, |after, place| after << 4 | u64::from(self.on[place])),
        }
    }
}

/// Some officers in a frame: the set of its free squares that they have, and [`Reordering::after`].
#[derive(Clone, Copy)]
struct Arrangement {
    cell: u64,
    numbers: u64,
}

impl Arrangement {
    /// With another officer, on a square as it is before the move.
    #[inline(always)]
    fn with(self, frame: &NextFrame, square: usize, number: u8) -> Arrangement {
        let (bit, later) = self.place(frame, square);
        let numbers =
            (self.numbers >> later << 4 | u64::from(number)) << later | self.numbers & ((1 << later) - 1);
        Arrangement { cell: self.cell | bit, numbers }
    }

    /// Without the one on such a square.
    #[inline(always)]
    fn without(self, frame: &NextFrame, square: usize) -> Arrangement {
        let (bit, later) = self.place(frame, square);
        Arrangement {
            cell: self.cell ^ bit,
            numbers: self.numbers >> later >> 4 << later | self.numbers & ((1 << later) - 1),
        }
    }

    /// A square's bit in the cell, and how many bits the numbers of the officers after it take.
    #[inline(always)]
    fn place(self, frame: &NextFrame, square: usize) -> (u64, u32) {
        let place = frame.free[square % 64] % 64;
        (1 << place, 4 * (self.cell >> place >> 1).count_ones())
    }
}
