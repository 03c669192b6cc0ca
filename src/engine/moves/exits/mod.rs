//! The moves that leave a slice: captures, pawn moves and promotions.

pub(super) mod best_child;
pub(super) mod block_exits;
pub(super) mod king_exits;
pub(super) mod subtable;

use std::ptr;

use super::compile::CompiledMoves;
use super::permutation::{Permutation, Transfer};
use crate::chess::{Color, Pieces, Role, Square, SquareSet};
use crate::engine::kernel::Kernel;
use crate::engine::layout::{MaterialChange, Victim};
use crate::engine::shared::Source;
use crate::index::subsets::{below, ones, rank};
use crate::index::{Frame, MoveKind};
use subtable::{CacheUsage, Slot, Subtable};

/// Who goes where, as far as the frame tells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExitPath {
    /// Any officer takes another.
    OfficerTakesOfficer,
    /// Any officer takes the pawn on a square.
    OfficerTakesPawn(Square),
    /// The king or a pawn goes to a square, on which there must be an officer or must be none.
    To { square: Square, takes_officer: bool, promotes: bool },
}

/// A way from a frame to a frame of a subtable.
pub(crate) struct Exit<'a> {
    path: ExitPath,
    pub(crate) subtable: &'a Subtable<'a>,
    pub(crate) child: ChildFrame<'a>,
    /// Where each square ends up, once the board is turned for the subtable.
    images: &'static [Square; 64],
}

/// The frame of a subtable that an exit leads to.
#[derive(Clone, Copy)]
pub(crate) struct ChildFrame<'a> {
    /// Its placement, and the pages of that.
    pub(crate) slots: (usize, &'a [Slot]),
    /// Its first block, by its number in the placement.
    first: usize,
    /// The squares that it leaves to the officers.
    free: u64,
}

impl ChildFrame<'_> {
    /// The first block with officers on some squares, by its number in the placement.
    #[inline(always)]
    pub(crate) fn first_of(&self, k: impl Kernel, subtable: &Subtable, occupied: u64) -> usize {
        self.first + (rank(k.extract(occupied, self.free)) * subtable.numbering.colourings) as usize
    }
}

/// A move from the blocks of a cell, by way of an exit.
#[derive(Clone, Copy)]
pub(crate) struct Departure {
    pub(crate) exit: u32,
    /// Where its [`CompiledMoves::passings`] begin.
    pub(crate) passings: u32,
    /// The officers' squares after the move, in the subtable, and the first block that has them there.
    pub(crate) occupied: u64,
    pub(crate) first: usize,
    /// The squares that an officer leaves and reaches. A king or a pawn has the latter twice.
    pub(crate) squares: [u8; 2],
}

/// The subtables of one side, by [`MaterialChange::index`]; `None` where there are no such moves.
pub(crate) type Subtables<'a> = [Option<Subtable<'a>>; MaterialChange::ALL.len()];

/// Lists the exits of a frame for the side to move.
pub(crate) fn list_exits<'a>(
    from: Source,
    frame: Frame,
    subtables: &'a Subtables,
    usage: &CacheUsage,
) -> Vec<Exit<'a>> {
    let (board, attacks, turn) = (from.numbering.board, from.numbering.attacks, from.numbering.turn);
    let (own, other) = (turn as usize, !turn as usize);
    let mut exits = Vec::with_capacity(16);
    let mut add = |path, change: MaterialChange, after: Frame| {
        let subtable = subtables[change.index()].as_ref();
        exits.extend(subtable.and_then(|subtable| Exit::new(path, subtable, after, usage)));
    };
    let without_pawn = |mut frame: Frame, square: Square| {
        frame.pawns[other] -= square;
        frame
    };

    if from.numbering.officers[own] > 0 {
        add(
            ExitPath::OfficerTakesOfficer,
            MaterialChange { promotes: false, takes: Some(Victim::Officer) },
            frame,
        );
        for pawn in frame.pawns[other].iter() {
            add(
                ExitPath::OfficerTakesPawn(pawn),
                MaterialChange { promotes: false, takes: Some(Victim::Pawn) },
                without_pawn(frame, pawn),
            );
        }
    }
    let mut arrive = |square: Square, captures: bool, promotes: bool, after: Frame| {
        let is_pawn = frame.pawns[other].contains(square);
        let takes = captures.then_some(if is_pawn { Victim::Pawn } else { Victim::Officer });
        let path = ExitPath::To { square, takes_officer: captures && !is_pawn, promotes };
        add(path, MaterialChange { promotes, takes }, without_pawn(after, square));
    };
    let open = !frame.occupied() | frame.pawns[other];
    for square in (attacks.king(frame.kings[own]) & open).iter() {
        let mut after = frame;
        after.kings[own] = square;
        arrive(square, true, false, after);
    }
    let (forward, last_rank) =
        if turn == Color::White { (1, board.rank_set(board.ranks() - 1)) } else { (-1, board.rank_set(0)) };
    for pawn in frame.pawns[own].iter() {
        let ahead = SquareSet::from_iter(board.offset(pawn, (0, forward))) - frame.occupied();
        for square in (ahead | attacks.pawn(turn, pawn) & open).iter() {
            let mut after = frame;
            after.pawns[own] ^= (SquareSet::from(square) - last_rank) | pawn;
            arrive(square, !ahead.contains(square), last_rank.contains(square), after);
        }
    }
    exits
}

impl<'a> Exit<'a> {
    /// `None` if the move would leave the king next to the other or attacked by a pawn.
    fn new(path: ExitPath, subtable: &'a Subtable, after: Frame, usage: &CacheUsage) -> Option<Exit<'a>> {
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
            child: ChildFrame {
                slots: (placement, subtable.slots(placement, usage)),
                first: usize::from(turning.pair) * numbering.per_frame() as usize,
                free: (numbering.board.full() - after.occupied()).bits(),
            },
            images: numbering.kings.images(if swap {
                turning.symmetry.after_rank_flip()
            } else {
                turning.symmetry
            }),
        })
    }

    /// Whether it does the same to the officers as another.
    pub(crate) fn is_like(&self, other: &Exit) -> bool {
        self.path == other.path
            && ptr::eq(self.images, other.images)
            && ptr::addr_eq(self.subtable, other.subtable)
    }
}

/// Lists the departures from one cell.
pub(crate) struct CellExits<'a, K: Kernel> {
    pub(crate) kernel: K,
    pub(crate) from: Source<'a>,
    pub(crate) pieces: Pieces,
    /// The squares of the officers.
    pub(crate) occupied: u64,
    /// The squares of all men.
    pub(crate) men: u64,
}

impl<K: Kernel> CellExits<'_, K> {
    #[inline(always)]
    pub(crate) fn departures(
        &self,
        exits: &[Exit],
        compiled: &mut CompiledMoves<K>,
        departures: &mut Vec<Departure>,
    ) {
        departures.clear();
        for (number, exit) in exits.iter().enumerate() {
            // Which squares are taken on, and whether by an officer.
            let (targets, by_officer) = match exit.path {
                ExitPath::OfficerTakesOfficer => (self.occupied, true),
                ExitPath::OfficerTakesPawn(square) => (1u64 << square.0, true),
                ExitPath::To { square, takes_officer, .. }
                    if takes_officer == (self.occupied & 1 << square.0 != 0) =>
                {
                    (1u64 << square.0, false)
                }
                ExitPath::To { .. } => continue,
            };
            for to in ones(targets) {
                let victim = (self.occupied >> to & 1 != 0).then(|| below(self.occupied, to) as u8);
                if by_officer {
                    let kinds = self
                        .from
                        .numbering
                        .attacks
                        .by_kind(Square(to as u8), SquareSet::from_bits(self.men))
                        .map(SquareSet::bits);
                    for start in ones((kinds[0] | kinds[1] | kinds[2]) & self.occupied) {
                        let place = below(self.occupied, start);
                        let (departure, order) = self.arrival((number, exit), [start, to], Some(place));
                        let mover = Some((place as u8, MoveKind::to(kinds, start)));
                        let passings = compiled.exit(
                            self.from,
                            exit.subtable.target(),
                            Transfer { order, mover, victim, promoted: 0 },
                        );
                        departures.push(Departure { passings, ..departure });
                    }
                    continue;
                }
                let promotes = matches!(exit.path, ExitPath::To { promotes: true, .. });
                let (departure, order) =
                    self.arrival((number, exit), [to, to], promotes.then_some(Permutation::PROMOTED));
                for promoted in 0..if promotes { 4 } else { 1 } {
                    if !promotes || self.pieces.contains(Role::OFFICERS[usize::from(promoted)]) {
                        let passings = compiled.exit(
                            self.from,
                            exit.subtable.target(),
                            Transfer { order, mover: None, victim, promoted },
                        );
                        departures.push(Departure { passings, ..departure });
                    }
                }
            }
        }
    }

    /// A departure without its passings, and the order of the officers after it. No officer stays on either
    /// square of the move, and one may have `arrived` from a place in the old order.
    #[inline(always)]
    fn arrival(
        &self,
        (number, exit): (usize, &Exit),
        [from, to]: [usize; 2],
        arrived: Option<usize>,
    ) -> (Departure, Permutation) {
        let staying = self.occupied & !(1 << from | 1 << to);
        let mut after = arrived.map_or(0, |_| 1u64 << exit.images[to % 64].0);
        for square in ones(staying) {
            after |= 1 << exit.images[square % 64].0;
        }
        let at = |square: usize| below(after, exit.images[square % 64].index());
        let mut order =
            arrived.map_or(Permutation::default(), |place| Permutation::default().with(at(to), place));
        for square in ones(staying) {
            order = order.with(at(square), below(self.occupied, square));
        }
        let (first, squares) =
            (exit.child.first_of(self.kernel, exit.subtable, after), [from as u8, to as u8]);
        (Departure { exit: number as u32, passings: 0, occupied: after, first, squares }, order)
    }
}
