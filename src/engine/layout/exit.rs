//! The moves that leave a slice: captures and pawn moves.

use super::material_change::{MaterialChange, Victim};
use crate::chess::{Attacks, Board, Color, Rules, Square, SquareSet};

/// Who moves where, as far as the pawns tell.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    /// The king or an officer takes the pawn on a square, or else any officer.
    ByPiece {
        pawn: Option<Square>,
    },
    ByPawn {
        from: Square,
        to: Square,
    },
}

impl Exit {
    /// Each exit of one side, with what it does to the material, and the pawns after it. Those are by colour.
    pub(crate) fn all(
        rules: Rules,
        pawns: [SquareSet; 2],
        turn: Color,
    ) -> Vec<(Exit, MaterialChange, [SquareSet; 2])> {
        let ([own, others], mut exits) = ([turn, !turn].map(|color| pawns[color as usize]), Vec::new());
        let (board, stepping_twice) = (rules.board, rules.double_step_squares(turn));
        let mut add = |exit, promotes, takes, own, others| {
            let pawns = if turn == Color::White { [own, others] } else { [others, own] };
            exits.push((exit, MaterialChange { promotes, takes }, pawns));
        };
        add(Exit::ByPiece { pawn: None }, false, Some(Victim::Officer), own, others);
        for pawn in others.iter() {
            add(Exit::ByPiece { pawn: Some(pawn) }, false, Some(Victim::Pawn), own, others - pawn);
        }
        let (forward, last_rank) = if turn == Color::White { (1, board.ranks() - 1) } else { (-1, 0) };
        let last_rank = board.rank_set(last_rank);
        for from in own.iter() {
            let step = |from| SquareSet::from_iter(board.offset(from, (0, forward))) - own - others;
            let mut ahead = step(from);
            if let Some(passed) = ahead.first().filter(|_| stepping_twice.contains(from)) {
                ahead |= step(passed);
            }
            for to in ((ahead | Attacks::of(board).pawn(turn, from)) - own).iter() {
                let victim = if others.contains(to) { Victim::Pawn } else { Victim::Officer };
                let (takes, after) =
                    ((!ahead.contains(to)).then_some(victim), ((own - from) | to) - last_rank);
                add(Exit::ByPawn { from, to }, last_rank.contains(to), takes, after, others - to);
            }
        }
        exits
    }

    /// The square that a double step passes, as a set.
    #[inline(always)]
    pub(crate) fn passed(self, board: Board) -> SquareSet {
        match self {
            Exit::ByPawn { from, to } if from.index().abs_diff(to.index()) == 2 * board.files() => {
                Square(from.0.midpoint(to.0)).into()
            }
            _ => SquareSet::EMPTY,
        }
    }

    /// Whether it is a double step that one of the other side's pawns may be able to take en passant.
    pub(crate) fn can_be_taken(self, rules: Rules, pawns: [SquareSet; 2], turn: Color) -> bool {
        let is_attacked =
            |passed| Attacks::of(rules.board).pawn(turn, passed).intersects(pawns[!turn as usize]);
        rules.en_passant && self.passed(rules.board).iter().any(is_attacked)
    }
}
