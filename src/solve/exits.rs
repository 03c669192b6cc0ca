//! The moves that leave a slice: captures, pawn moves and promotions.

use super::batch::{Outcome, Victim};
use super::kernel::Kernel;
use super::plans::{Plans, Source};
use super::subtable::{Slot, Subtable, Usage};
use super::transfer::{Order, Transfer};
use crate::chess::{Color, Pieces, Role, Square, squares};
use crate::index::subsets::{below, ones, rank};
use crate::index::{Frame, Line};

/// Who goes where, as far as the frame tells.
#[derive(Clone, Copy)]
enum Path {
    /// Any officer takes another.
    OfficerTakesOfficer,
    /// Any officer takes the pawn on a square.
    OfficerTakesPawn(Square),
    /// The king or a pawn goes to a square, on which there must be an officer or must be none.
    To { square: Square, takes_officer: bool, promotes: bool },
}

/// A way from a frame to a frame of a subtable.
pub(super) struct Exit<'a> {
    path: Path,
    pub(super) subtable: &'a Subtable<'a>,
    /// The placement after the move, and its pages.
    pub(super) shelf: (usize, &'a [Slot]),
    /// The offset of the first block of the frame after the move.
    first: usize,
    /// The squares that are left for officers there.
    free: u64,
    /// Where each square ends up, once the board is turned for the subtable.
    images: &'static [Square; 64],
}

/// A move from the blocks of a cell, by way of an exit.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub(super) exit: u32,
    pub(super) routes: u32,
    /// The offset of the first block of the cell after the move.
    pub(super) first: usize,
}

/// The subtables of one side, by [`Outcome::index`]; `None` where there are no such moves.
pub(super) type Subtables<'a> = [Option<Subtable<'a>>; Outcome::ALL.len()];

/// Lists the exits of a frame for the side to move.
pub(super) fn list<'a>(from: Source, frame: Frame, subtables: &'a Subtables, usage: &Usage) -> Vec<Exit<'a>> {
    let (board, attacks, turn) = (from.numbering.board, from.numbering.attacks, from.numbering.turn);
    let (own, other) = (turn as usize, !turn as usize);
    let mut exits = Vec::with_capacity(16);
    let mut add = |path, outcome: Outcome, after: Frame| {
        let subtable = subtables[outcome.index()].as_ref();
        exits.extend(subtable.and_then(|subtable| Exit::new(path, subtable, after, usage)));
    };
    let without_pawn = |mut frame: Frame, square: Square| {
        frame.pawns[other] &= !square.bit();
        frame
    };

    if from.numbering.officers[own] > 0 {
        add(Path::OfficerTakesOfficer, Outcome { promotes: false, takes: Some(Victim::Officer) }, frame);
        for pawn in squares(frame.pawns[other]) {
            add(
                Path::OfficerTakesPawn(pawn),
                Outcome { promotes: false, takes: Some(Victim::Pawn) },
                without_pawn(frame, pawn),
            );
        }
    }
    let mut arrive = |square: Square, captures: bool, promotes: bool, after: Frame| {
        let is_pawn = frame.pawns[other] & square.bit() != 0;
        let takes = captures.then_some(if is_pawn { Victim::Pawn } else { Victim::Officer });
        let path = Path::To { square, takes_officer: captures && !is_pawn, promotes };
        add(path, Outcome { promotes, takes }, without_pawn(after, square));
    };
    let open = !frame.occupied() | frame.pawns[other];
    for square in squares(attacks.king(frame.kings[own]) & open) {
        let mut after = frame;
        after.kings[own] = square;
        arrive(square, true, false, after);
    }
    let (forward, last_rank) =
        if turn == Color::White { (1, board.rank_set(board.ranks() - 1)) } else { (-1, board.rank_set(0)) };
    for pawn in squares(frame.pawns[own]) {
        let ahead = board.offset(pawn, (0, forward)).map_or(0, Square::bit) & !frame.occupied();
        for square in squares(ahead | attacks.pawn(turn, pawn) & open) {
            let mut after = frame;
            after.pawns[own] ^= pawn.bit() | square.bit() & !last_rank;
            arrive(square, square.bit() != ahead, square.bit() & last_rank != 0, after);
        }
    }
    exits
}

impl<'a> Exit<'a> {
    /// `None` if the move would leave the king next to the other or attacked by a pawn.
    fn new(path: Path, subtable: &'a Subtable, after: Frame, usage: &Usage) -> Option<Exit<'a>> {
        let (numbering, swap) = (subtable.numbering, subtable.target().swap);
        let after = if swap { after.flipped(numbering.kings) } else { after };
        let turning = numbering
            .kings
            .turning(after.kings)
            .filter(|_| after.allows(numbering.attacks, numbering.turn))?;
        let after = after.turned(numbering.kings, turning.symmetry);
        let placement = numbering.placement_of(after.pawns) as usize;
        Some(Exit {
            path,
            subtable,
            shelf: (placement, subtable.shelf(placement, usage)),
            first: usize::from(turning.pair) * numbering.per_frame() as usize,
            free: numbering.board.full() & !after.occupied(),
            images: numbering.kings.images(if swap {
                turning.symmetry.after_rank_flip()
            } else {
                turning.symmetry
            }),
        })
    }
}

/// Lists the departures from one cell.
pub(super) struct Cell<'a, K: Kernel> {
    pub(super) kernel: K,
    pub(super) from: Source<'a>,
    pub(super) pieces: Pieces,
    /// The squares of the officers.
    pub(super) occupied: u64,
    /// The squares of all men.
    pub(super) men: u64,
}

impl<K: Kernel> Cell<'_, K> {
    #[inline(always)]
    pub(super) fn departures(&self, exits: &[Exit], plans: &mut Plans<K>, departures: &mut Vec<Departure>) {
        departures.clear();
        for (number, exit) in exits.iter().enumerate() {
            // Which squares are taken on, and whether by an officer.
            let (targets, by_officer) = match exit.path {
                Path::OfficerTakesOfficer => (self.occupied, true),
                Path::OfficerTakesPawn(square) => (square.bit(), true),
                Path::To { square, takes_officer, .. }
                    if takes_officer == (self.occupied & square.bit() != 0) =>
                {
                    (square.bit(), false)
                }
                Path::To { .. } => continue,
            };
            for to in ones(targets) {
                let victim = (self.occupied >> to & 1 != 0).then(|| below(self.occupied, to) as u8);
                if by_officer {
                    let lines = self.from.numbering.attacks.lines(Square(to as u8), self.men);
                    for start in ones((lines[0] | lines[1] | lines[2]) & self.occupied) {
                        let place = below(self.occupied, start);
                        let (first, order) = self.arrival(exit, 1 << start | 1 << to, Some((to, place)));
                        let mover = Some((place as u8, Line::to(lines, start)));
                        let routes = plans.routes(
                            self.from,
                            exit.subtable.target(),
                            Transfer { order, mover, victim, promoted: 0 },
                        );
                        departures.push(Departure { exit: number as u32, routes, first });
                    }
                    continue;
                }
                let promotes = matches!(exit.path, Path::To { promotes: true, .. });
                let (first, order) = self.arrival(exit, 1 << to, promotes.then_some((to, Order::PROMOTED)));
                for promoted in 0..if promotes { 4 } else { 1 } {
                    if !promotes || self.pieces.contains(Role::OFFICERS[usize::from(promoted)]) {
                        let routes = plans.routes(
                            self.from,
                            exit.subtable.target(),
                            Transfer { order, mover: None, victim, promoted },
                        );
                        departures.push(Departure { exit: number as u32, routes, first });
                    }
                }
            }
        }
    }

    /// The first block and the order of the officers after some have `gone`, and another may have
    /// arrived on a square from a place in the old order.
    #[inline(always)]
    fn arrival(&self, exit: &Exit, gone: u64, arrived: Option<(usize, usize)>) -> (usize, Order) {
        let staying = self.occupied & !gone;
        let mut after = arrived.map_or(0, |(square, _)| exit.images[square % 64].bit());
        for square in ones(staying) {
            after |= exit.images[square % 64].bit();
        }
        let at = |square: usize| below(after, exit.images[square % 64].index());
        let mut order =
            arrived.map_or(Order::default(), |(square, place)| Order::default().with(at(square), place));
        for square in ones(staying) {
            order = order.with(at(square), below(self.occupied, square));
        }
        let cell = rank(self.kernel.extract(after, exit.free));
        (exit.first + (cell * exit.subtable.numbering.colourings) as usize, order)
    }
}
