//! What the network is shown of a position: each input names one row of its first layer.
//!
//! The board is turned so that the mover plays upwards with his king on the left. A square then has a *place*, by its
//! distance from the edges, so one network serves all boards. Its *state* tells what stands there and who attacks it.

use std::sync::OnceLock;

use crate::chess::{SquareSet, Survey};
use crate::{Board, Color, Role};

pub(crate) const PLACES: usize = 25;
/// The low bits of a state tell the man, and the two above them the attackers.
pub(crate) const MEN: usize = 16;
pub(crate) const STATES: usize = 4 * MEN;

/// How many values each count has, after the rows of the squares. A larger count is cut short.
const COUNTS: [usize; 7] = [Board::COUNT, 33, 8, 48, 48, 18, 9];
pub(crate) const ROWS: usize = PLACES * STATES + 200;

/// The rows of one position.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    rows: [u16; 64 + COUNTS.len()],
    count: u16,
}

impl Inputs {
    /// For a search in which lines end at tables of so many men.
    #[inline(always)]
    pub(crate) fn of(survey @ &Survey { position, ours, theirs, .. }: &Survey, table_men: usize) -> Inputs {
        let (board, us, places) = (position.board(), position.turn(), Places::of(position.board()));
        let [kings, queens, rooks, bishops, knights, pawns] = Role::ALL.map(|role| position.by_role(role));
        let sets = [
            kings | rooks | knights,
            queens | rooks | pawns,
            bishops | knights | pawns,
            position.by_color(us),
            ours.all,
            theirs.all,
        ];
        let places = &places.all[us as usize][usize::from(places.right_half.contains(position.king(us)))];

        let mut rows = [0; 64 + COUNTS.len()];
        for first in (0..board.area()).step_by(8) {
            let mut states = 0;
            for (bit, set) in sets.iter().enumerate() {
                states |= SPREAD[usize::from((set.bits() >> first) as u8)] << bit;
            }
            for (square, state) in (first..first + 8).zip(states.to_le_bytes()) {
                rows[square] = places[square] + u16::from(state);
            }
        }

        let [our_flights, their_flights] = survey.flights();
        let counts = [
            board.index(),
            position.men(),
            position.men().saturating_sub(table_men.max(2)),
            ours.officer_moves,
            theirs.officer_moves,
            2 * our_flights.len() + usize::from(survey.is_check()),
            their_flights.len(),
        ];
        let mut first = PLACES * STATES;
        for kind in 0..COUNTS.len() {
            rows[board.area() + kind] = (first + counts[kind].min(COUNTS[kind] - 1)) as u16;
            first += COUNTS[kind];
        }
        Inputs { rows, count: (board.area() + COUNTS.len()) as u16 }
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> &[u16] {
        &self.rows[..self.count.into()]
    }
}

/// Each set of eight squares, with a byte for a square.
static SPREAD: [u64; 256] = {
    let (mut all, mut set) = ([0; 256], 1);
    while set < 256 {
        all[set] = all[set / 2] << 8 | set as u64 & 1;
        set += 1;
    }
    all
};

/// The first row of each square of a board.
struct Places {
    /// By the mover's colour, and by whether his king is on the right half.
    all: [[[u16; 64]; 2]; 2],
    right_half: SquareSet,
}

impl Places {
    #[inline(always)]
    fn of(board: Board) -> &'static Places {
        static ALL: [OnceLock<Places>; Board::COUNT] = [const { OnceLock::new() }; Board::COUNT];
        ALL[board.index()].get_or_init(|| Places::new(board))
    }

    fn new(board: Board) -> Places {
        let band = |line: usize, lines: usize, is_turned: bool| {
            let (before, after) = if is_turned { (lines - 1 - line, line) } else { (line, lines - 1 - line) };
            if before <= after { before.min(2) } else { 4 - after.min(2) }
        };
        let turned = |color, is_mirrored| {
            let mut rows = [0; 64];
            for square in board.squares() {
                let file = band(board.file_of(square), board.files(), is_mirrored);
                let rank = band(board.rank_of(square), board.ranks(), color == Color::Black);
                rows[square.index()] = ((5 * rank + file) * STATES) as u16;
            }
            rows
        };
        Places {
            all: Color::BOTH.map(|color| [false, true].map(|is_mirrored| turned(color, is_mirrored))),
            right_half: board
                .squares()
                .filter(|&square| 2 * board.file_of(square) >= board.files())
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;
    use crate::chess::Symmetry;

    #[test]
    fn a_position_and_its_images_have_the_same_rows() {
        assert_eq!(ROWS, PLACES * STATES + COUNTS.iter().sum::<usize>());
        let rows = |position: Position| {
            let mut rows = Inputs::of(&Survey::of(&position), 4).rows().to_vec();
            rows.sort_unstable();
            rows
        };
        for fen in ["r1bqk/ppP1p/2n2/PP1PP/RNBQK b", "k2/p2/1NK b", "7k/8/3q4/8/8/2P5/8/K4R2 w"] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(rows(position), rows(position.with_colours_swapped()));
            assert_eq!(rows(position), rows(position.image(Symmetry::MIRROR_FILES)));
        }
    }
}
