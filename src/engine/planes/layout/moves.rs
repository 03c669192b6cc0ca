//! The moves of one lineup, for whichever labels can make them.

use crate::chess::{Square, SquareSet};
use crate::engine::layout::{Camp, Engine, MoveCode};
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::index::{Lineup, MoveKind};

/// A move of the king or of an officer to an empty square. Taken back, it is one too.
#[derive(Clone, Copy)]
pub(crate) struct PieceMove {
    pub(crate) code: MoveCode,
    pub(crate) after: Lineup,
    pub(crate) passed: SquareSet,
}

/// Visits all moves of a lineup among some other men.
#[inline(always)]
#[expect(clippy::redundant_closure, reason = "a call through a reference may not be inlined")]
pub(crate) fn each_move(
    side: (&Engine, &Camp),
    lineup: Lineup,
    others: SquareSet,
    mut visit: impl FnMut(PieceMove),
) {
    for from in lineup.men().iter() {
        each_move_from(
            side,
            lineup,
            from,
            others,
            #[inline(always)]
            |played| visit(played),
        );
    }
}

/// Visits those of the man on one square.
#[inline(always)]
pub(crate) fn each_move_from(
    (engine, camp): (&Engine, &Camp),
    lineup: Lineup,
    from: Square,
    others: SquareSet,
    mut visit: impl FnMut(PieceMove),
) {
    let men = others | lineup.men();
    if from == lineup.king {
        for king in (engine.attacks.king(from) - men).iter() {
            visit(PieceMove {
                code: MoveCode::NO_OFFICER,
                after: Lineup { king, ..lineup },
                passed: SquareSet::EMPTY,
            });
        }
        return;
    }
    let (by_kind, staying) = (engine.attacks.by_kind(from, men), lineup.officers - from);
    let reach = camp.reach(by_kind) - men;
    #[cfg(test)]
    let reach = if Sabotage::MissingMove.is_active() { reach - Square(0) } else { reach };
    for to in reach.iter() {
        visit(PieceMove {
            code: camp.code(staying.below(from), staying.below(to), MoveKind::to(by_kind, to)),
            after: Lineup { officers: staying | to, ..lineup },
            passed: engine.between(from, to),
        });
    }
}
