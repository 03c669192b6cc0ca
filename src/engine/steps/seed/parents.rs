//! Taking the exits back from one block of a subtable, to find the blocks that they come from.

use std::ops::Range;

use super::routes::{Exit, Route};
use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::layout::{
    FoundBlock, Group, LabelChange, LabelMap, LabelMaps, MoveCode, Placement, Stage, Turned, Victim,
};
use crate::index::subsets::below;
use crate::index::{Block, MoveKind};

/// A block of a subtable as one group sees it.
pub(super) struct Arrival {
    pub(super) group: usize,
    /// Where in a parent's rows the columns for this square of the waiter's king begin.
    pub(super) first_column: usize,
    /// From those columns to the subtable's labels of the side to move.
    pub(super) columns: LabelMap,
    pub(super) parents: Range<usize>,
}

/// A block that an exit comes from.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) block: FoundBlock,
    /// Where the side has the first of those columns in the first row of the group.
    pub(super) start: usize,
    pub(super) code: MoveCode,
    /// From its slots after the move to the subtable's columns.
    pub(super) rows: LabelMap,
}

/// Lists the arrivals of one page.
pub(super) struct ParentFinder<'a, S> {
    pub(super) stage: Stage<'a, S>,
    pub(super) route: &'a Route<'a>,
    pub(super) maps: &'a mut LabelMaps,
    pub(super) arrivals: &'a mut Vec<Arrival>,
    pub(super) parents: &'a mut Vec<Parent>,
}

/// A move that has been taken back as far as its squares, on the board as the subtable has it.
#[derive(Clone, Copy)]
struct Retraction {
    /// After the move.
    mover: Placement,
    to: Square,
    /// Where the king or an officer can have come from, by each kind of move. A pawn needs none.
    origins: SquareSet,
    by_kind: [SquareSet; 3],
}

impl<S: Copy> ParentFinder<'_, S> {
    /// Adds those of a block.
    #[inline(always)]
    pub(super) fn add(&mut self, block: &Block) {
        let (Stage { engine, side, .. }, route) = (self.stage, self.route);
        // The subtable has the other side to move.
        let turn = route.subtable.numbering.turn;
        let waiter = Placement { officers: block.movers, king: block.frame.kings[turn as usize] };
        let mover =
            Placement { officers: block.occupied - block.movers, king: block.frame.kings[!turn as usize] };
        let men = block.occupied | block.frame.occupied();
        for &(exit, symmetry) in &route.exits {
            let targets = match exit {
                Exit::ByPiece { pawn } => (mover.officers | mover.king) & pawn.map_or(men, SquareSet::from),
                Exit::ByPawn { from, .. } if men.contains(from) => continue,
                Exit::ByPawn { to, .. } if route.change.promotes => mover.officers & to,
                Exit::ByPawn { to, .. } => to.into(),
            };
            for to in targets.iter() {
                let (origins, by_kind) = match exit {
                    Exit::ByPawn { .. } => Default::default(),
                    _ if to == mover.king => {
                        (engine.attacks.king(to) - engine.attacks.king(waiter.king) - men, Default::default())
                    }
                    _ => {
                        let by_kind = engine.attacks.by_kind(to, men);
                        (side.mover.reach(by_kind) - men, by_kind)
                    }
                };
                if !origins.is_empty() || matches!(exit, Exit::ByPawn { .. }) {
                    self.add_move(waiter, Retraction { mover, to, origins, by_kind }, symmetry);
                }
            }
        }
    }

    #[inline(always)]
    fn add_move(&mut self, waiter: Placement, played: Retraction, symmetry: Symmetry) {
        let (Stage { engine, side, .. }, subtable) = (self.stage, self.route.subtable);
        let (turner, takes_officer) = (&engine.turner, self.route.change.takes == Some(Victim::Officer));
        let officers = if takes_officer { waiter.officers | played.to } else { waiter.officers };
        let home = side.home(Placement {
            officers: turner.squares(symmetry, officers),
            king: turner.square(symmetry, waiter.king),
        });
        for further in home.symmetries() {
            let symmetry = turner.then(symmetry, further);
            let change = LabelChange::reordering(turner.officers(symmetry, officers).back);
            let change = if takes_officer { change.losing(officers.below(played.to)) } else { change };
            let columns = self.maps.get(subtable.id, [&side.waiter.labels, &subtable.movers], change);
            let (first, group) = (self.parents.len(), home.group as usize);
            let first_column = side.waiter.first_column(turner.square(symmetry, waiter.king));
            self.add_parents((&side.layout.groups[group], first_column), played, symmetry);
            if self.parents.len() > first {
                self.arrivals.push(Arrival {
                    group,
                    first_column,
                    columns,
                    parents: first..self.parents.len(),
                });
            }
        }
    }

    #[inline(always)]
    fn add_parents(
        &mut self,
        (group, first_column): (&Group, usize),
        played: Retraction,
        symmetry: Symmetry,
    ) {
        let (Stage { engine, side, .. }, subtable) = (self.stage, self.route.subtable);
        let turned = |square| engine.turner.square(symmetry, square);
        let Turned { squares, back, .. } = engine.turner.officers(symmetry, played.mover.officers);
        let (king, to) = (turned(played.mover.king), turned(played.to));
        // The squares of the officers who have stayed, among those that are open before the move.
        let (staying, place) = ((squares - to).places_among(group.open), squares.below(to));
        let (lists, change) = ([&side.mover.labels, &subtable.others], LabelChange::reordering(back));
        let mut add = |set: u64, king: Square, code: MoveCode, rows: LabelMap| {
            self.parents.push(Parent {
                block: side.find(group, set, king),
                start: group.start + first_column,
                code,
                rows,
            });
        };
        if self.route.change.promotes {
            for digit in engine.promotions() {
                let rows = self.maps.get(subtable.id + 1, lists, change.gaining(place, digit));
                if self.maps.finds_any(rows) {
                    add(staying, king, MoveCode::NO_OFFICER, rows);
                }
            }
            return;
        }
        let rows = self.maps.get(subtable.id + 1, lists, change);
        if played.origins.is_empty() {
            add(staying, king, MoveCode::NO_OFFICER, rows);
        } else if to == king {
            for from in played.origins.iter() {
                add(staying, turned(from), MoveCode::NO_OFFICER, rows);
            }
        } else {
            for from in played.origins.iter() {
                let bit = group.open.below(turned(from));
                let code = side.mover.code(below(staying, bit), place, MoveKind::to(played.by_kind, from));
                add(staying | 1 << bit, king, code, rows);
            }
        }
    }
}
