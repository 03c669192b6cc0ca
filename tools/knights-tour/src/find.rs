//! A tour of any board, in time proportional to its area.
//!
//! The board is cut into a core around the start, at most 11x11 or 3x12, and small blocks. Search
//! tours the core. Then the tour grows outwards a block at a time: one of its moves beside the
//! block, `a` to `b`, becomes a detour from `a` through all of the block to `b`. Such a move is at
//! hand because a corner has only two moves, and a tour that passes through it uses both.
//!
//! ```text
//!     .  .  .  a |  3  6 11  8      The move from a to b, at the edge of a board
//!     .  .  .  . | 12  9  2  5      that is toured already, gives way to
//!     .  .  b  . |  1  4  7 10      a, 1, 2, ... 12, b.
//! ```
//!
//! Blocks and detours come in few shapes, so each detour is searched for once and then copied.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::board::{Board, Square};
use crate::error::{Error, Result};
use crate::search::{Route, Set, set_of};
use crate::theory;
use crate::tour::Tour;

/// A core's tour can end in a corner and so lack the move that a block needs; another is then tried.
const ATTEMPTS: usize = 100;

/// A tour from `start`. Unless it is to be `closed`, it ends out of reach of the start if it can.
pub fn find(board: Board, start: Square, closed: bool, seed: u64) -> Result<Tour> {
    if !board.contains(start) {
        return Err(Error::Input(format!("{start} is off the {board} board")));
    }
    if let Some(reason) = theory::against_board(board, closed) {
        return Err(Error::NoTour(format!(
            "{board} has no {}tour: {reason}",
            if closed { "closed " } else { "" }
        )));
    }
    let not_from_here = |reason| Error::NoTour(format!("no tour of {board} starts on {start}: {reason}"));
    if let Some(reason) = theory::against_start(board, start) {
        return Err(not_from_here(reason));
    }

    let (width, _) = board.sides();
    let (files, ranks) = (cut(board.files, width, start.file), cut(board.ranks, width, start.rank));
    let blocks = || ranks.iter().flat_map(|ranks| files.iter().map(move |files| Block::new(files, ranks)));
    let core = Block::new(&files[0], &ranks[0]);
    let (squares, first) = (set_of(core.shape, core.shape.squares()), core.local(start));
    let ends = if closed { set_of(core.shape, core.shape.leaps(first)) } else { squares };
    let route = Route { board: core.shape, squares, start: first, ends };

    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..ATTEMPTS {
        let path = match route.search(&mut random) {
            Some(path) => path,
            None if core.shape == board => return Err(not_from_here("a complete search finds none")),
            None => break,
        };
        let next = vec![None; board.area()];
        let mut growth = Growth { board, next, detours: FxHashMap::default(), random: random.fork() };
        link(board, &mut growth.next, path.iter().map(|&square| core.global(square)));
        if blocks().skip(1).all(|block| growth.absorb(block)) {
            let squares = std::iter::successors(Some(start), |&square| growth.next[board.number(square)]);
            let mut squares: Vec<Square> = squares.take(board.area()).collect();
            if !closed {
                open_up(board, &mut squares, &mut random);
            }
            return Tour::new(board, squares).map_err(|_| Error::Stuck(board));
        }
    }
    Err(Error::Stuck(board))
}

/// Takes a tour's end out of reach of its start, by joining the end to an earlier square and walking
/// the rest backwards. That cannot succeed from a square that two corners depend on, like c2 of 5x6.
fn open_up(board: Board, squares: &mut [Square], random: &mut fastrand::Rng) {
    let start = squares[0];
    if board.leaps(start).filter(|&square| board.leaps(square).count() == 2).count() >= 2 {
        return;
    }
    for _ in 0..ATTEMPTS {
        let end = squares[squares.len() - 1];
        if !end.attacks(start) {
            break;
        }
        let pivot = random.choice(board.leaps(end).collect::<Vec<_>>());
        if let Some(at) = squares.iter().position(|&square| Some(square) == pivot) {
            squares[at + 1..].reverse();
        }
    }
}

/// Cuts one side of a board into spans: first the core's, then the others going outwards.
fn cut(length: i32, board_width: i32, start: i32) -> Vec<Range<i32>> {
    // The shortest core that has tours from wherever the board has, and the shortest block.
    let (shortest, step) = match board_width {
        3 => (9, 4),
        4 => (5, 3),
        _ => (6, 6),
    };
    let core = if length < shortest { length } else { shortest + (length - shortest) % step };
    let low = (start / step * step).min(length - core);
    let below = (0..low).step_by(step as usize).rev();
    let above = (low + core..length).step_by(step as usize);
    std::iter::once(low..low + core).chain(below.chain(above).map(|at| at..at + step)).collect()
}

#[derive(Clone, Copy)]
struct Block {
    corner: Square,
    shape: Board,
}

impl Block {
    fn new(files: &Range<i32>, ranks: &Range<i32>) -> Block {
        let shape = Board { files: files.end - files.start, ranks: ranks.end - ranks.start };
        Block { corner: Square { file: files.start, rank: ranks.start }, shape }
    }

    fn local(self, square: Square) -> Square {
        Square::A1.shifted(self.corner.offset_to(square))
    }

    fn global(self, square: Square) -> Square {
        square.shifted((self.corner.file, self.corner.rank))
    }

    /// The block and all within a knight's reach of it, on the board or off.
    fn surroundings(self) -> impl Iterator<Item = Square> {
        let wider = Board { files: self.shape.files + 4, ranks: self.shape.ranks + 4 };
        wider.squares().map(move |square| self.global(square).shifted((-2, -2)))
    }
}

fn link(board: Board, next: &mut [Option<Square>], path: impl Iterator<Item = Square>) {
    path.reduce(|from, to| {
        next[board.number(from)] = Some(to);
        to
    });
}

/// A tour of part of a board.
struct Growth {
    board: Board,
    /// By square: the one after it.
    next: Vec<Option<Square>>,
    detours: FxHashMap<Route, Option<Vec<Square>>>,
    random: fastrand::Rng,
}

impl Growth {
    fn absorb(&mut self, block: Block) -> bool {
        let (board, shape) = (self.board, block.shape);
        if board.sides().0 != 4 {
            return self.add_detour(block, Set::MAX >> (Set::BITS as usize - shape.area()));
        }
        // Four squares wide, a tour does the outer squares of one colour with the inner ones of
        // the other, and then the rest. Each half needs a detour of its own.
        [false, true].into_iter().all(|half| {
            let belongs =
                |&square: &Square| (square.is_dark() == board.is_inner(block.global(square))) == half;
            self.add_detour(block, set_of(shape, shape.squares().filter(belongs)))
        })
    }

    fn add_detour(&mut self, block: Block, squares: Set) -> bool {
        let (board, shape) = (self.board, block.shape);
        let doors = |outside| {
            shape.leaps(block.local(outside)).filter(move |&door| squares >> shape.number(door) & 1 == 1)
        };
        for from in block.surroundings().filter(|&square| board.contains(square)) {
            let Some(to) = self.next[board.number(from)] else { continue };
            let ends = set_of(shape, doors(to));
            for start in doors(from).filter(|_| ends != 0) {
                let route = Route { board: shape, squares, start, ends };
                if let Some(path) =
                    self.detours.entry(route).or_insert_with(|| route.search(&mut self.random))
                {
                    let inside = path.iter().map(|&square| block.global(square));
                    link(board, &mut self.next, [from].into_iter().chain(inside).chain([to]));
                    return true;
                }
            }
        }
        false
    }
}
