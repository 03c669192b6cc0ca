//! The moves that leave a slice: captures and pawn moves.

use super::material_change::{MaterialChange, Victim};
use crate::chess::{Attacks, Board, Color, Square, SquareSet};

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
        board: Board,
        pawns: [SquareSet; 2],
        turn: Color,
    ) -> Vec<(Exit, MaterialChange, [SquareSet; 2])> {
        let ([own, others], mut exits) = ([turn, !turn].map(|color| pawns[color as usize]), Vec::new());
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
            let ahead = SquareSet::from_iter(board.offset(from, (0, forward))) - others;
            for to in ((ahead | Attacks::of(board).pawn(turn, from)) - own).iter() {
                let victim = if others.contains(to) { Victim::Pawn } else { Victim::Officer };
                let (takes, after) =
                    ((!ahead.contains(to)).then_some(victim), ((own - from) | to) - last_rank);
                add(Exit::ByPawn { from, to }, last_rank.contains(to), takes, after, others - to);
            }
        }
        exits
    }
}
