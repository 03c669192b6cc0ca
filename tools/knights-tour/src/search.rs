//! Warnsdorff's rule with backtracking, on a board of at most 128 squares.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::board::{Board, Square};

/// A set of squares, by their numbers.
pub type Set = u128;

pub fn set_of(board: Board, squares: impl Iterator<Item = Square>) -> Set {
    squares.fold(0, |set, square| set | 1 << board.number(square))
}

fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(lowest)
    })
}

/// A request for a path that visits each of `squares` once, from `start` to one of `ends`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Route {
    pub board: Board,
    pub squares: Set,
    pub start: Square,
    pub ends: Set,
}

impl Route {
    /// Finds a path, or shows that there is none.
    ///
    /// An early wrong turn can take very long to undo, so the search starts afresh with other
    /// tie-breaks when it has used up its steps. Their number grows until it is enough to try all.
    pub fn search(self, random: &mut fastrand::Rng) -> Option<Vec<Square>> {
        let Route { board, squares, start, ends } = self;
        let leaps = board.squares().map(|from| set_of(board, board.leaps(from))).collect();
        let ends_on_start_colour = squares.count_ones() % 2 == 1;
        let is_end_colour = |square: &Square| (square.is_dark() == start.is_dark()) == ends_on_start_colour;
        let ends = ends & set_of(board, board.squares().filter(is_end_colour));
        let mut search = Search { leaps, ends, random, path: Vec::new(), steps: 0 };
        let mut allowance = 2 * board.area();
        loop {
            (search.path, search.steps) = (Vec::new(), allowance);
            match search.enter(board.number(start), squares) {
                Break(Stop::Found) => return Some(search.path.iter().map(|&at| board.square(at)).collect()),
                Break(Stop::OutOfSteps) => allowance += allowance.div_ceil(8),
                Continue(()) => return None,
            }
        }
    }
}

enum Stop {
    Found,
    OutOfSteps,
}

struct Search<'a> {
    leaps: Vec<Set>,
    ends: Set,
    random: &'a mut fastrand::Rng,
    path: Vec<usize>,
    steps: usize,
}

impl Search<'_> {
    fn enter(&mut self, square: usize, unvisited: Set) -> ControlFlow<Stop> {
        let left = unvisited & !(1 << square);
        self.path.push(square);
        self.steps -= 1;
        if left == 0 && self.ends >> square & 1 == 1 {
            return Break(Stop::Found);
        } else if self.steps == 0 {
            return Break(Stop::OutOfSteps);
        }
        if self.can_finish(left, unvisited) {
            // Fewest onward moves first. Where few squares can end the path, ending is one of them.
            let scarce = if self.ends.count_ones() <= 8 { self.ends } else { 0 };
            let onward = |next: usize| (self.leaps[next] & left).count_ones() + (scarce >> next & 1) as u32;
            let mut choices: Vec<_> = members(self.leaps[square] & left)
                .map(|next| (onward(next), self.random.u8(..), next))
                .collect();
            choices.sort_unstable();
            choices.into_iter().try_for_each(|(.., next)| self.enter(next, left))?;
        }
        self.path.pop();
        Continue(())
    }

    /// A square with a way in but no other way out has to be the last, and only one can be.
    fn can_finish(&self, left: Set, usable: Set) -> bool {
        let mut dead_ends = members(left).filter(|&square| (self.leaps[square] & usable).count_ones() < 2);
        match (dead_ends.next(), dead_ends.next()) {
            (None, _) => self.ends & left != 0,
            (Some(last), None) => self.ends >> last & 1 == 1,
            _ => false,
        }
    }
}
