//! A valid tour, and its turns and crossings.

use std::fmt;

use crate::board::{Board, LEAPS, Square};
use crate::error::{Error, Result};

/// Every square of a board once, each a knight's move from the last.
pub struct Tour {
    board: Board,
    squares: Vec<Square>,
}

/// Follows a path as far as it goes, and returns which squares it visits.
pub fn follow(board: Board, path: &[Square], first_step: usize) -> Result<Vec<bool>> {
    let mut visited = vec![false; board.area()];
    for (done, &square) in path.iter().enumerate() {
        let fault = if !board.contains(square) {
            format!("{square} is off the {board} board")
        } else if done > 0 && !path[done - 1].attacks(square) {
            format!("{} to {square} is not a knight's move", path[done - 1])
        } else if std::mem::replace(&mut visited[board.number(square)], true) {
            let earlier = path.iter().take_while(|&&other| other != square).count();
            format!("{square} was already visited at step {}", first_step + earlier)
        } else {
            continue;
        };
        return Err(Error::BadTour(format!("step {}: {fault}", first_step + done)));
    }
    Ok(visited)
}

impl Tour {
    /// Checks a path, and names its first bad step.
    pub fn new(board: Board, squares: Vec<Square>) -> Result<Tour> {
        let Some(missed) = follow(board, &squares, 1)?.iter().position(|visited| !visited) else {
            return Ok(Tour { board, squares });
        };
        let (step, missed) = (squares.len() + 1, board.square(missed));
        Err(Error::BadTour(format!("step {step} is missing: the path ends without {missed} of {board}")))
    }

    pub fn board(&self) -> Board {
        self.board
    }

    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    pub fn ends(&self) -> (Square, Square) {
        (self.squares[0], self.squares[self.squares.len() - 1])
    }

    pub fn is_closed(&self) -> bool {
        let (first, last) = self.ends();
        last.attacks(first)
    }

    /// The moves, with the one back to the start if the tour is closed.
    fn moves(&self) -> impl Iterator<Item = (Square, Square)> + Clone {
        let (first, last) = self.ends();
        self.squares
            .windows(2)
            .map(|pair| (pair[0], pair[1]))
            .chain(self.is_closed().then_some((last, first)))
    }

    /// The squares at which the knight changes direction.
    pub fn turns(&self) -> usize {
        let leaps = self.moves().map(|(from, to)| from.offset_to(to));
        let following = leaps.clone().skip(1).chain(leaps.clone().take(self.is_closed().into()));
        leaps.zip(following).filter(|(leap, next)| leap != next).count()
    }

    /// The pairs of moves whose straight lines cross.
    pub fn crossings(&self) -> usize {
        let board = self.board;
        let mut upward = vec![[false; 4]; board.area()];
        for (from, to) in self.moves() {
            let (low, high) = if from.rank < to.rank { (from, to) } else { (to, from) };
            upward[board.number(low)] = std::array::from_fn(|leap| {
                upward[board.number(low)][leap] || LEAPS[leap] == low.offset_to(high)
            });
        }
        let patterns = crossing_patterns();
        let crossings_from = |low: Square| {
            let here = upward[board.number(low)];
            let is_present = |&&(leap, offset, other): &&Pattern| {
                let there = low.shifted(offset);
                here[leap] && board.contains(there) && upward[board.number(there)][other]
            };
            patterns.iter().filter(is_present).count()
        };
        board.squares().map(crossings_from).sum()
    }
}

/// An upward leap, the offset to where a second starts, and that leap.
type Pattern = (usize, (i32, i32), usize);

/// The ways in which two moves cross. Parallel moves never do, so the leaps' order lists each once.
fn crossing_patterns() -> Vec<Pattern> {
    let offsets = (-4..=4).flat_map(|files| (-1..=1).map(move |ranks| (files, ranks)));
    let pairs = (0..4).flat_map(|leap| (0..leap).map(move |other| (leap, other)));
    let patterns = pairs.flat_map(|(leap, other)| offsets.clone().map(move |offset| (leap, offset, other)));
    let drawn = |from: Square, leap: usize| (from, from.shifted(LEAPS[leap]));
    let straddles = |(from, to): (Square, Square), (one, other): (Square, Square)| {
        let side = |square| {
            let (along, away) = (from.offset_to(to), from.offset_to(square));
            along.0 * away.1 - along.1 * away.0
        };
        side(one) * side(other) < 0
    };
    let crosses = |&(leap, offset, other): &Pattern| {
        let (one, other) = (drawn(Square::A1, leap), drawn(Square::A1.shifted(offset), other));
        straddles(one, other) && straddles(other, one)
    };
    patterns.filter(crosses).collect()
}

/// A one-line summary.
impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, (first, last)) = (if self.is_closed() { "Closed" } else { "Open" }, self.ends());
        let (board, turns, crossings) = (self.board, self.turns(), self.crossings());
        write!(f, "{kind} tour of {board} from {first} to {last}: {turns} turns, {crossings} crossings")
    }
}
