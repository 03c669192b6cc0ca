//! The known reasons why a tour cannot exist.

use crate::board::{Board, Square};

/// Why the board has no tour at all, or no closed one. For closed tours this is Schwenk's theorem.
pub fn against_board(board: Board, closed: bool) -> Option<&'static str> {
    Some(match (board.sides(), closed) {
        ((1, 1), false) => return None,
        ((1, _), _) => "a knight has no move on a single line",
        ((2, _), _) => "on a board two squares wide, a knight cannot reach every square",
        ((3, 3), _) => "no move reaches the centre",
        (_, true) if board.area() % 2 == 1 => {
            "every move changes colour, so a closed tour needs an even number of squares (Schwenk's theorem)"
        }
        ((3, 4) | (4, _), true) => "no board with a side of 4 has one (Schwenk's theorem)",
        ((3, 6 | 8), true) => "3x6 and 3x8 are the small exceptions of Schwenk's theorem",
        ((3, 5 | 6) | (4, 4), _) => "3x5, 3x6 and 4x4 are too cramped, as a complete search shows",
        _ => return None,
    })
}

/// Why no open tour starts on a square.
pub fn against_start(board: Board, start: Square) -> Option<&'static str> {
    if board.area() % 2 == 1 && !start.is_dark() {
        Some(
            "every move changes colour, and the corners' colour has one square more, so start on that colour",
        )
    } else if (board.files == 4 || board.ranks == 4) && board.is_inner(start) {
        Some(
            "the two outer lines of the four lead only to the inner two, so from an inner line a tour \
             would reach outer squares of one colour only; start on an outer line",
        )
    } else {
        None
    }
}
