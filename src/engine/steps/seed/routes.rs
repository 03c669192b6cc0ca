//! Which parts of which subtables the exits of a slice lead to.

use std::collections::BTreeMap;

use super::subtable::Subtable;
use crate::chess::{SquareSet, Symmetry};
use crate::engine::layout::{Exit, MaterialChange, Stage};
use crate::index::Lineup;

/// Those of one side, by [`MaterialChange::index`].
pub(crate) type Subtables<'a> = [Vec<Subtable<'a>>; MaterialChange::ALL.len()];

/// One placement of a subtable's pawns, and the exits that lead to it.
pub(super) struct Route<'a> {
    pub(super) subtable: &'a Subtable<'a>,
    pub(super) change: MaterialChange,
    pub(super) placement: usize,
    pub(super) pawns: [SquareSet; 2],
    /// Each on the board as the subtable has it, with the symmetry that turns that into the slice's.
    pub(super) exits: Vec<(Exit, Symmetry)>,
    /// The square that they pass, if they are double steps, and whether they can be taken there.
    pub(super) passed: SquareSet,
    pub(super) can_be_taken: bool,
    /// All squares on which those can end.
    targets: SquareSet,
}

impl Route<'_> {
    /// Whether the side that has just moved has a man where an exit can end. A pawn that ends there is there.
    #[inline(always)]
    pub(super) fn may_lead_to(&self, mover: Lineup) -> bool {
        let pawns = self.pawns[!self.subtable.numbering.turn as usize];
        (mover.officers | mover.king | pawns).intersects(self.targets)
    }

    /// The squares on which one of its exits can have ended, given where all men stand.
    #[inline(always)]
    pub(super) fn ends(&self, exit: Exit, mover: Lineup, men: SquareSet) -> SquareSet {
        match exit {
            Exit::ByPiece { pawn } => (mover.officers | mover.king) & pawn.map_or(men, SquareSet::from),
            Exit::ByPawn { from, .. } if men.intersects(self.passed | from) => SquareSet::EMPTY,
            Exit::ByPawn { to, .. } if self.change.promotes => mover.officers & to,
            Exit::ByPawn { to, .. } => to.into(),
        }
    }

    /// The squares that the pawns leave.
    #[inline(always)]
    pub(super) fn free(&self) -> SquareSet {
        self.subtable.numbering.board.full() - self.pawns[0] - self.pawns[1]
    }
}

/// The routes of the side to move.
pub(super) fn of_slice<'a, S: Copy>(stage: Stage<S>, subtables: &'a Subtables) -> Vec<Route<'a>> {
    let (turner, turn) = (&stage.engine.turner, stage.side.turn());
    let (rules, mut by_placement) = (stage.engine.rules, BTreeMap::<_, Vec<(Exit, Symmetry)>>::new());
    for (exit, change, pawns) in Exit::all(rules, stage.slice.pawns, turn) {
        let can_be_taken = exit.can_be_taken(rules, pawns, turn);
        let Some(subtable) = subtables[change.index()].first() else { continue };
        let numbering = subtable.numbering;
        let swaps_colours = numbering.turn == turn;
        let symmetries = numbering.board.symmetries(pawns != [SquareSet::EMPTY; 2]);
        let symmetries =
            symmetries.map(|own| if swaps_colours { own.after(Symmetry::FLIP_RANKS) } else { own });
        // The slice's own symmetries are applied to each parent, so of those that differ by one the first will do.
        let is_first = |&symmetry: &Symmetry| {
            stage.slice.symmetries.iter().all(|&own| symmetry.index() <= turner.then(symmetry, own).index())
        };
        for symmetry in symmetries.filter(is_first) {
            let back = turner.inverse(symmetry);
            let [white, black] = pawns.map(|pawns| turner.squares(back, pawns));
            let placement =
                numbering.placement_of(if swaps_colours { [black, white] } else { [white, black] });
            let exit = match exit {
                Exit::ByPiece { pawn } => Exit::ByPiece { pawn: pawn.map(|pawn| turner.square(back, pawn)) },
                Exit::ByPawn { from, to } => {
                    Exit::ByPawn { from: turner.square(back, from), to: turner.square(back, to) }
                }
            };
            let key = (change.index(), placement as usize, exit.passed(rules.board), can_be_taken);
            by_placement.entry(key).or_default().push((exit, symmetry));
        }
    }
    let routes = by_placement.into_iter().flat_map(|((index, placement, passed, can_be_taken), exits)| {
        let change = MaterialChange::ALL[index];
        let targets = exits.iter().fold(SquareSet::EMPTY, |targets, &(exit, _)| match exit {
            Exit::ByPiece { pawn: None } => !SquareSet::EMPTY,
            Exit::ByPiece { pawn: Some(to) } | Exit::ByPawn { to, .. } => targets | to,
        });
        subtables[index].iter().map(move |subtable| {
            let pawns = subtable.numbering.pawns_of(placement as u128);
            Route { subtable, change, placement, pawns, passed, can_be_taken, targets, exits: exits.clone() }
        })
    });
    routes.collect()
}
