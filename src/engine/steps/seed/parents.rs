//! Taking the exits back from one block of a subtable, to find the blocks that they come from.

use std::ops::Range;

use super::routes::Route;
use super::subtable::LaneBlock;
use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::layout::{
    Exit, FoundBlock, Group, LabelChange, LabelMap, LabelMaps, MoveCode, Stage, Victim,
};
use crate::index::subsets::below;
use crate::index::{Lineup, MoveKind, Turned};

/// A block of a subtable as one group sees it.
pub(super) struct Arrival {
    pub(super) group: usize,
    /// From a parent's columns to those that the block has once it is turned over.
    pub(super) columns: LabelMap,
    pub(super) parents: Range<usize>,
}

/// A block that an exit comes from.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) block: FoundBlock,
    /// Where the side has the first row of its group.
    pub(super) start: usize,
    pub(super) code: MoveCode,
    /// From its slots after the move to the subtable's columns.
    pub(super) rows: LabelMap,
}

/// A geometry of a subtable that has arrivals. Both are ranges of a [`FoundParents`].
pub(super) struct Reached {
    pub(super) blocks: Range<usize>,
    pub(super) arrivals: Range<usize>,
}

/// What has been found for some geometries.
#[derive(Default)]
pub(super) struct FoundParents {
    pub(super) reached: Vec<Reached>,
    pub(super) blocks: Vec<LaneBlock>,
    pub(super) arrivals: Vec<Arrival>,
    pub(super) parents: Vec<Parent>,
}

impl FoundParents {
    /// Starts afresh.
    #[inline(always)]
    pub(super) fn start<'a, S>(
        &'a mut self,
        stage: Stage<'a, S>,
        route: &'a Route,
        maps: &'a mut LabelMaps,
    ) -> ParentFinder<'a, S> {
        self.reached.clear();
        self.blocks.clear();
        self.arrivals.clear();
        self.parents.clear();
        ParentFinder { stage, route, maps, found: self }
    }
}

/// Adds to that.
pub(super) struct ParentFinder<'a, S> {
    stage: Stage<'a, S>,
    route: &'a Route<'a>,
    maps: &'a mut LabelMaps,
    found: &'a mut FoundParents,
}

/// A move that has been taken back as far as its squares, on the board as the subtable has it.
#[derive(Clone, Copy)]
struct Retraction {
    /// After the move.
    mover: Lineup,
    to: Square,
    /// Where the king or an officer can have come from, by each kind of move. A pawn needs none.
    origins: SquareSet,
    by_kind: [SquareSet; 3],
}

impl<S: Copy> ParentFinder<'_, S> {
    /// Adds a geometry, given the side that has just moved and the other, and the blocks that have its values.
    /// With the waiter's king in the lanes, his placement has the mover's king in his stead.
    #[inline(always)]
    pub(super) fn add(&mut self, mover: Lineup, waiter: Lineup, blocks: impl Iterator<Item = LaneBlock>) {
        let (first_arrival, first_block) = (self.found.arrivals.len(), self.found.blocks.len());
        self.retract(mover, waiter);
        let FoundParents { reached, arrivals, blocks: all, .. } = self.found;
        if arrivals.len() > first_arrival {
            all.extend(blocks);
            reached.push(Reached { blocks: first_block..all.len(), arrivals: first_arrival..arrivals.len() });
        }
    }

    /// A king in the lanes is in nobody's way: where he would be, the parent is illegal.
    #[inline(always)]
    fn retract(&mut self, mover: Lineup, waiter: Lineup) {
        let (Stage { engine, side, .. }, route) = (self.stage, self.route);
        let men = !route.free() | mover.officers | mover.king | waiter.officers | waiter.king;
        let guarded =
            if side.waiter.has_king_in_lanes { SquareSet::EMPTY } else { engine.attacks.king(waiter.king) };
        for &(exit, symmetry) in &route.exits {
            for to in route.ends(exit, mover, men).iter() {
                let (origins, by_kind) = match exit {
                    Exit::ByPawn { .. } => Default::default(),
                    _ if to == mover.king => (engine.attacks.king(to) - guarded - men, Default::default()),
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
    fn add_move(&mut self, waiter: Lineup, played: Retraction, symmetry: Symmetry) {
        let (Stage { engine, side, .. }, subtable) = (self.stage, self.route.subtable);
        let (turner, takes_officer) = (&engine.turner, self.route.change.takes == Some(Victim::Officer));
        let officers = if takes_officer { waiter.officers | played.to } else { waiter.officers };
        let home = side.home(Lineup {
            officers: turner.squares(symmetry, officers),
            king: turner.square(symmetry, waiter.king),
        });
        for further in home.symmetries() {
            let symmetry = turner.then(symmetry, further);
            let change = LabelChange::reordering(turner.officers(symmetry, officers).back);
            let change = if takes_officer { change.losing(officers.below(played.to)) } else { change };
            let lists = [&side.waiter.labels, &subtable.movers];
            let mut columns = self.maps.get(subtable.id, lists, change);
            if side.waiter.has_king_in_lanes {
                columns = self.maps.with_kings(columns, lists, engine.board, turner.inverse(symmetry));
            }
            let (first, group) = (self.found.parents.len(), home.group as usize);
            self.add_parents(&side.layout.groups[group], played, symmetry);
            let parents = first..self.found.parents.len();
            if !parents.is_empty() {
                self.found.arrivals.push(Arrival { group, columns, parents });
            }
        }
    }

    #[inline(always)]
    fn add_parents(&mut self, group: &Group, played: Retraction, symmetry: Symmetry) {
        let (Stage { engine, side, .. }, subtable) = (self.stage, self.route.subtable);
        let turned = |square| engine.turner.square(symmetry, square);
        let Turned { squares, back, .. } = engine.turner.officers(symmetry, played.mover.officers);
        let (king, to) = (turned(played.mover.king), turned(played.to));
        // The squares of the officers who have stayed, among those that are open before the move.
        let (staying, place) = ((squares - to).places_among(group.open), squares.below(to));
        let (lists, change) = ([&side.mover.labels, &subtable.others], LabelChange::reordering(back));
        let mut add = |set: u64, king: Square, code: MoveCode, rows: LabelMap| {
            self.found.parents.push(Parent {
                block: side.find(group, set, king),
                start: group.start,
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
