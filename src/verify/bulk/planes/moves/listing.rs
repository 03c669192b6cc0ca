//! Listing the hops of some moves, for the mover and for the side that waits.

use std::ops::Range;

use super::hops::{HopList, HopMaker, LabelStep, PROMOTED};
use crate::processor::{Processor, vectorised};
use crate::verify::bulk::planes::layout::{Formation, PlaneShape};
use crate::verify::bulk::reference::board::Images;
use crate::verify::bulk::reference::labels::TYPES;
use crate::verify::bulk::reference::sets::{count_below, image_of, members};

/// Some moves from a slice. All squares are sets.
#[derive(Clone, Copy)]
pub(crate) enum MoveSet {
    /// The king or an officer goes to one of some squares, and perhaps takes an officer there.
    Piece { to: u64, takes_officer: bool },
    /// A pawn moves, `from` a square and over any other in that set. With no squares nothing does, and only the turn
    /// passes.
    Pawn { from: u64, to: u64, takes_officer: bool, promotes: bool },
}

impl MoveSet {
    pub(crate) const NO_MOVE: MoveSet =
        MoveSet::Pawn { from: 0, to: 0, takes_officer: false, promotes: false };
}

/// Those moves, and one way from the slice's board to that of the positions after them.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub(crate) before: &'a PlaneShape<'a>,
    pub(crate) after: &'a PlaneShape<'a>,
    /// Tells the labels after them from all others.
    pub(crate) id: usize,
    pub(crate) moves: MoveSet,
    pub(crate) symmetry: usize,
}

impl Way<'_> {
    /// Lists the mover's hops that lead to some groups, by the tile after them.
    pub(crate) fn list_mover_hops(&self, groups: Range<usize>, maker: &mut HopMaker, list: &mut HopList) {
        let theirs = &self.after.sides[1];
        list.restart(groups.start * theirs.words);
        vectorised!(Processor::chosen(), |_| for group in groups {
            for formation in theirs.of_group(group) {
                self.take_back(formation, maker);
            }
            maker.close_group::<1>(theirs.words, list);
        });
    }

    /// Adds the moves that end in a formation of the positions after them.
    #[inline(always)]
    fn take_back(&self, after: &Formation, maker: &mut HopMaker) {
        let (board, back, pawns) =
            (self.before.board, &self.before.board.origins[self.symmetry], self.before.all_pawns());
        let (king, officers) = (usize::from(back[after.king]), image_of(after.officers, back));
        let (labels, men) = (
            (2 * self.id, [&self.before.tables.order.labels[0], &self.after.tables.order.labels[1]]),
            officers | 1 << king,
        );
        let mut add = |king: usize, (officers, how): (u64, LabelStep), squares| {
            maker.add::<1>(
                labels,
                [self.before.sides[0].lane(king, officers), after.lane],
                how,
                squares,
                None,
            );
        };
        let before = |moved: Option<(Option<usize>, usize)>| {
            let (left, entered) =
                moved.map_or((0, 0), |(from, to)| (from.map_or(0, |from| 1 << from), 1 << to));
            let (set, mut origins) = (officers ^ entered | left, 0);
            for (place, square) in members(after.officers).enumerate() {
                let origin = if entered >> back[square] & 1 == 0 { 1 << back[square] } else { left };
                origins |=
                    (if origin == 0 { PROMOTED } else { u64::from((set & (origin - 1)).count_ones()) })
                        << (4 * place);
            }
            (set, LabelStep { origins, moved: None, promotion: 0 })
        };
        match self.moves {
            MoveSet::Piece { to, takes_officer } => {
                for to in members(men & to) {
                    let (victim, empty) = (takes_officer.then_some(to), !(men | pawns));
                    if to == king {
                        members(board.around[king] & empty)
                            .for_each(|from| add(from, before(None), (0, victim)));
                        continue;
                    }
                    for (movement, reach) in (0..).zip(board.reach(to, men | pawns)) {
                        for from in members(reach & empty) {
                            let (set, how) = before(Some((Some(from), to)));
                            let how =
                                LabelStep { moved: Some([count_below(set, from) as u8, movement]), ..how };
                            add(king, (set, how), (board.passages[from][to].between, victim));
                        }
                    }
                }
            }
            MoveSet::Pawn { from, .. } if men & from != 0 => {}
            MoveSet::Pawn { promotes: false, .. } => add(king, before(None), (0, None)),
            MoveSet::Pawn { to, .. } => {
                let Some(to) = members(officers & to).next() else { return };
                let (set, how) = before(Some((None, to)));
                for (promotion, _) in (0..)
                    .zip(TYPES)
                    .filter(|&(_, role)| self.before.tables.order.tables.promotions().contains(role))
                {
                    add(king, (set, LabelStep { promotion, ..how }), (0, None));
                }
            }
        }
    }

    /// Lists the hops from the lanes of one tile of the waiting side to the rows after the moves. Their victims are on
    /// that board, and none is named where a pawn takes him.
    #[inline(always)]
    pub(super) fn list_waiting_hops(&self, tile: usize, maker: &mut HopMaker, list: &mut HopList) {
        let (images, ours, theirs) =
            (&self.before.board.images[self.symmetry], &self.before.sides[1], &self.after.sides[0]);
        let labels =
            (2 * self.id + 1, [&self.before.tables.order.labels[1], &self.after.tables.order.labels[0]]);
        let (MoveSet::Piece { to, takes_officer } | MoveSet::Pawn { to, takes_officer, .. }) = self.moves;
        let crossed = if let MoveSet::Pawn { from, .. } = self.moves { from | to } else { to };
        let (group, word) = (tile / ours.words, Some((tile % ours.words) as u32));
        maker.restart(0);
        list.restart(group * ours.words);
        for formation in ours.of_group(group) {
            let king = images[formation.king].into();
            if takes_officer {
                for victim in members(formation.officers & to) {
                    let (officers, how) = without(formation, 1 << victim, images);
                    let victim = matches!(self.moves, MoveSet::Piece { .. }).then_some(images[victim].into());
                    maker.add::<0>(
                        labels,
                        [formation.lane, theirs.lane(king, officers)],
                        how,
                        (0, victim),
                        word,
                    );
                }
            } else if formation.men() & crossed == 0 {
                let (officers, how) = without(formation, 0, images);
                maker.add::<0>(labels, [formation.lane, theirs.lane(king, officers)], how, (0, None), word);
            }
        }
        maker.close_group::<0>(ours.words, list);
    }
}

/// Lists the hops of the quiet moves of some groups of a slice's mover, by the tile before them. It begins no
/// group once they take `room` bytes.
pub(super) fn list_quiet_hops(
    shape: &PlaneShape,
    id: usize,
    (groups, room): (Range<usize>, usize),
    maker: &mut HopMaker,
    list: &mut HopList,
) {
    let (board, movers, labels) =
        (shape.board, &shape.sides[0], (2 * id, [&shape.tables.order.labels[0]; 2]));
    let unmoved = (0..labels.1[0].officers as u64).map(|place| place << (4 * place)).sum::<u64>();
    list.restart(groups.start * movers.words);
    vectorised!(Processor::chosen(), |_| for group in groups {
        if list.bytes() >= room {
            break;
        }
        for &Formation { king, officers, lane } in
            movers.of_group(group).iter().filter(|it| shape.moving_kings >> it.king & 1 != 0)
        {
            let (men, how) = (
                officers | 1 << king | shape.all_pawns(),
                LabelStep { origins: unmoved, moved: None, promotion: 0 },
            );
            for to in members(board.around[king] & !men) {
                maker.add::<0>(labels, [lane, movers.lane(to, officers)], how, (0, None), None);
            }
            for (officer, from) in members(officers).enumerate() {
                // His place is taken out of the order, and put in again where he ends.
                let lower = |places: u64, count: usize| places & ((1 << (4 * count)) - 1);
                let (others, staying) = (
                    lower(unmoved, officer) | unmoved >> (4 * officer + 4) << (4 * officer),
                    officers ^ 1 << from,
                );
                for (movement, reach) in (0..).zip(board.reach(from, men)) {
                    for to in members(reach & !men) {
                        let place = count_below(staying, to);
                        let origins = lower(others, place)
                            | (others >> (4 * place) << 4 | officer as u64) << (4 * place);
                        let how = LabelStep { origins, moved: Some([officer as u8, movement]), ..how };
                        maker.add::<0>(
                            labels,
                            [lane, movers.lane(king, staying | 1 << to)],
                            how,
                            (board.passages[from][to].between, None),
                            None,
                        );
                    }
                }
            }
        }
        maker.close_group::<0>(movers.words, list);
    });
}

/// The officers of a formation but for some, on a board that is turned.
#[inline(always)]
fn without(formation: &Formation, taken: u64, images: &Images) -> (u64, LabelStep) {
    let (set, mut origins) = (image_of(formation.officers ^ taken, images), 0);
    for square in members(formation.officers ^ taken) {
        origins |=
            (count_below(formation.officers, square) as u64) << (4 * count_below(set, images[square].into()));
    }
    (set, LabelStep { origins, moved: None, promotion: 0 })
}
