//! What moves do to the pawns and the material, whatever the officers' squares.
//!
//! A move that leaves the mover's king attacked is taken like any other. It leads to a position that no
//! page has, and so to a zero.

use super::reference::board::ReferenceBoard;
use super::reference::labels::TYPES;
use super::reference::sets::members;
use crate::chess::Effect;
use crate::format::TableSet;
use crate::format::code::DRAW;
use crate::{Army, Position, Result, Role, Value};

/// What a move does to the material.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Change {
    takes_officer: bool,
    takes_pawn: bool,
    promotes: bool,
}

impl Change {
    pub(super) const COUNT: usize = 6;

    pub(super) fn numbered(number: usize) -> Change {
        Change { takes_officer: number % 3 == 1, takes_pawn: number % 3 == 2, promotes: number >= 3 }
    }

    pub(super) fn number(self) -> usize {
        usize::from(self.takes_officer) + 2 * usize::from(self.takes_pawn) + 3 * usize::from(self.promotes)
    }

    /// The tables that it leads to from some others, if it can happen there.
    pub(super) fn after(self, tables: &TableSet) -> Option<TableSet> {
        let each = |armies: &[Army], changed: &dyn Fn(Army, Role) -> Option<Army>| {
            let mut after: Vec<Army> =
                armies.iter().flat_map(|&army| TYPES.map(|role| changed(army, role))).flatten().collect();
            after.sort_unstable();
            after.dedup();
            Some(after).filter(|after| !after.is_empty())
        };
        let others = each(&tables.movers, &|army, role| match self.promotes {
            true => Some(army.without(Role::Pawn)?.with(role)).filter(|_| tables.promotions().contains(role)),
            false => Some(army),
        })?;
        let movers = each(&tables.others, &|army, role| match self {
            Change { takes_pawn: true, .. } => army.without(Role::Pawn),
            Change { takes_officer: true, .. } => army.without(role),
            _ => Some(army),
        })?;
        Some(TableSet { movers, others, ..*tables })
    }
}

/// Gives the value after the best double step of a position with White to move, if it has one.
pub(crate) type DoubleSteps<'a> = dyn Fn(&Position) -> Result<Option<Value>> + Sync + 'a;

/// The mover's pawns who may step twice, as far as the other pawns tell.
fn stepping_twice(board: &ReferenceBoard, tables: &TableSet, pawns: [u64; 2]) -> u64 {
    let squares: u64 = members(tables.rules.double_step.into()).map(|rank| board.rank(rank)).sum();
    let all = pawns[0] | pawns[1];
    pawns[0] & squares & !(all >> board.files) & !(all >> (2 * board.files))
}

/// Whether one of those would pass a square on which a pawn takes en passant. No table has the positions after that, so
/// they are left to [`DoubleSteps`].
pub(super) fn can_be_taken(board: &ReferenceBoard, tables: &TableSet, pawns: [u64; 2]) -> bool {
    tables.rules.en_passant
        && stepping_twice(board, tables, pawns) << board.files & board.pawn_attacks(pawns[1], false) != 0
}

/// What a group does with a block.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Moves of the king or an officer lead to it, from several of the group's geometries.
    #[default]
    Reached,
    /// A pawn's move leads to it, from one.
    ReachedByPawn,
    /// It has the group's own values, as they are stored.
    Stored,
}

impl Purpose {
    pub(super) const COUNT: usize = 3;
}

/// Where the mover's king is after a move.
#[derive(Clone, Copy, Default)]
pub(super) enum KingAfter {
    #[default]
    Unmoved,
    /// He has gone to one of these squares.
    MovedTo(u64),
    Either,
}

/// Where a captured officer stood.
#[derive(Clone, Copy, Default)]
pub(super) enum CapturedOfficer {
    #[default]
    Nowhere,
    UnderKing,
    /// Under any one of the mover's officers.
    UnderOfficer,
    On(usize),
}

/// Some moves from one placement of the pawns, by the positions after them.
#[derive(Clone, Copy, Default)]
pub(super) struct Transition {
    pub(super) purpose: Purpose,
    pub(super) change: Change,
    /// Those of the side that has moved come first, and go up the board.
    pub(super) pawns: [u64; 2],
    pub(super) king: KingAfter,
    pub(super) captured: CapturedOfficer,
    /// The square that a pawn has left, and any that he has passed. No man is there.
    pub(super) vacated: u64,
    /// The square on which an officer has just taken a pawn or been promoted, as a set.
    pub(super) entered: u64,
    /// Whether the metric's distances end with these moves.
    pub(super) ends_distance: bool,
    /// The plies of the limit on moves that the tables are solved under, or else more than a byte holds.
    pub(super) limit: u8,
}

impl Transition {
    /// All moves from a placement of some tables, but for its double steps if one of those [`can_be_taken`].
    pub(super) fn all(board: &ReferenceBoard, tables: &TableSet, pawns: [u64; 2]) -> Vec<Transition> {
        let limit = tables.stored_rules().move_limit.map_or(DRAW - 2, |moves| 2 * moves);
        let quiet = Transition { pawns, limit, ..Transition::default() };
        let of_officer = Transition { change: Change { takes_officer: true, ..Change::default() }, ..quiet };
        let mut all = vec![
            Transition { king: KingAfter::Either, ..quiet },
            Transition { captured: CapturedOfficer::UnderOfficer, ..of_officer },
            Transition { captured: CapturedOfficer::UnderKing, king: KingAfter::MovedTo(!0), ..of_officer },
        ];
        for pawn in members(pawns[1]).map(|square| 1 << square) {
            let change = Change { takes_pawn: true, ..Change::default() };
            let of_pawn = Transition { change, pawns: [pawns[0], pawns[1] ^ pawn], ..quiet };
            all.push(Transition { entered: pawn, ..of_pawn });
            all.push(Transition { king: KingAfter::MovedTo(pawn), ..of_pawn });
        }
        let last_rank = board.rank(board.ranks - 1);
        for from in members(pawns[0]).map(|square| 1 << square) {
            let captures = board.pawn_attacks(from, true);
            for square in members((from << board.files & !pawns[1] | captures) & !pawns[0]) {
                let to = 1 << square;
                let takes_officer = to & captures & !pawns[1] != 0;
                all.push(Transition {
                    purpose: Purpose::ReachedByPawn,
                    change: Change {
                        takes_officer,
                        takes_pawn: to & pawns[1] != 0,
                        promotes: to & last_rank != 0,
                    },
                    pawns: [pawns[0] ^ from | to & !last_rank, pawns[1] & !to],
                    king: KingAfter::Unmoved,
                    captured: if takes_officer {
                        CapturedOfficer::On(square)
                    } else {
                        CapturedOfficer::Nowhere
                    },
                    vacated: from,
                    entered: to & last_rank,
                    ..quiet
                });
            }
        }
        let stepping =
            if can_be_taken(board, tables, pawns) { 0 } else { stepping_twice(board, tables, pawns) };
        for from in members(stepping).map(|square| 1 << square) {
            let (vacated, pawns) =
                (from | from << board.files, [pawns[0] ^ from | from << (2 * board.files), pawns[1]]);
            all.push(Transition { purpose: Purpose::ReachedByPawn, pawns, vacated, ..quiet });
        }
        all.iter_mut().for_each(|moves| moves.ends_distance = tables.metric.ends_with(moves.effect()));
        all
    }

    /// No move at all, which leads to a group's own values.
    pub(super) fn staying(pawns: [u64; 2]) -> Transition {
        Transition { purpose: Purpose::Stored, pawns, ..Transition::default() }
    }

    /// The side that the group's mover is in the blocks.
    #[inline(always)]
    pub(super) fn mover(&self) -> usize {
        usize::from(self.purpose != Purpose::Stored)
    }

    /// Whether both sides have the same officers after it.
    #[inline(always)]
    pub(super) fn keeps_officers(&self) -> bool {
        !self.change.takes_officer && !self.change.promotes
    }

    /// The square of the officer who was a pawn, as a set.
    #[inline(always)]
    pub(super) fn promoted(&self) -> u64 {
        if self.change.promotes { self.entered } else { 0 }
    }

    fn effect(&self) -> Effect {
        match self.purpose {
            _ if self.change != Change::default() => Effect::Conversion,
            Purpose::ReachedByPawn => Effect::PawnStep,
            _ => Effect::Quiet,
        }
    }

    /// The squares that the mover's king may have after it, if he had one of some before.
    pub(super) fn kings_after(&self, board: &ReferenceBoard, waiting_king: usize, kings: u64) -> u64 {
        let taken = self.pawns[0] | self.pawns[1] | self.entered | self.vacated;
        let reached = match self.king {
            _ if taken >> waiting_king & 1 != 0 => 0,
            KingAfter::Unmoved => kings,
            KingAfter::MovedTo(squares) => board.around_any(kings) & squares,
            KingAfter::Either => board.around_any(kings) | kings,
        };
        let attacked =
            if self.purpose == Purpose::Stored { 0 } else { board.pawn_attacks(self.pawns[1], false) };
        reached & board.apart_from(waiting_king) & !taken & !attacked
    }
}
