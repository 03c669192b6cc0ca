//! The rules once more, square by square, with nothing taken from the engine or from `Position`.
//!
//! White is always to move here, as in a table.

use crate::chess::{Square, SquareSet};
use crate::{Board, Color, Piece, Pieces, Position, Role};

/// A file and a rank, from 0; or a step from one square to another.
pub(crate) type GridSquare = (i8, i8);

const AROUND: [GridSquare; 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];
const LEAPS: [GridSquare; 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// Every square of a board, rank by rank from a1.
pub(crate) fn spots(board: Board) -> impl Iterator<Item = GridSquare> + Clone {
    (0..board.ranks() as i8).flat_map(move |rank| (0..board.files() as i8).map(move |file| (file, rank)))
}

/// The number of king's steps between two squares.
pub(crate) fn distance(from: GridSquare, to: GridSquare) -> i8 {
    (to.0 - from.0).abs().max((to.1 - from.1).abs())
}

/// A board with what stands on each square.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    board: Board,
    cells: [[Option<Piece>; 8]; 8],
    white_king: GridSquare,
}

impl Grid {
    pub(crate) fn with_kings(board: Board, white_king: GridSquare, black_king: GridSquare) -> Grid {
        let mut grid = Grid { board, cells: [[None; 8]; 8], white_king };
        grid.set(white_king, Some(Piece { color: Color::White, role: Role::King }));
        grid.set(black_king, Some(Piece { color: Color::Black, role: Role::King }));
        grid
    }

    /// A position as its side to move sees it: for Black, with the colours swapped and the ranks flipped.
    pub(crate) fn for_mover(position: &Position) -> Grid {
        let board = position.board();
        let mut grid = Grid { board, cells: [[None; 8]; 8], white_king: (0, 0) };
        for (square, (file, rank)) in board.squares().zip(spots(board)) {
            let (spot, man) = match (position.turn(), position.piece_at(square)) {
                (Color::White, man) => ((file, rank), man),
                (Color::Black, man) => (
                    (file, board.ranks() as i8 - 1 - rank),
                    man.map(|man| Piece { color: !man.color, ..man }),
                ),
            };
            grid.set(spot, man);
            if man == Some(Piece { color: Color::White, role: Role::King }) {
                grid.white_king = spot;
            }
        }
        grid
    }

    pub(crate) fn board(&self) -> Board {
        self.board
    }

    pub(crate) fn at(&self, (file, rank): GridSquare) -> Option<Piece> {
        self.cells[rank as usize][file as usize]
    }

    pub(crate) fn set(&mut self, (file, rank): GridSquare, content: Option<Piece>) {
        self.cells[rank as usize][file as usize] = content;
    }

    fn step(&self, from: GridSquare, by: GridSquare) -> Option<GridSquare> {
        let (file, rank) = (from.0 + by.0, from.1 + by.1);
        let on_board =
            (0..self.board.files() as i8).contains(&file) && (0..self.board.ranks() as i8).contains(&rank);
        on_board.then_some((file, rank))
    }

    /// Whether this man, standing on `from`, attacks another square.
    pub(crate) fn attacks(&self, man: Piece, from: GridSquare, target: GridSquare) -> bool {
        let (files, ranks) = (target.0 - from.0, target.1 - from.1);
        let (straight, diagonal) = (files == 0 || ranks == 0, files.abs() == ranks.abs());
        let is_open = || {
            (1..distance(from, target))
                .all(|n| self.at((from.0 + n * files.signum(), from.1 + n * ranks.signum())).is_none())
        };
        match man.role {
            Role::King => distance(from, target) == 1,
            Role::Queen => (straight || diagonal) && is_open(),
            Role::Rook => straight && is_open(),
            Role::Bishop => diagonal && is_open(),
            Role::Knight => (files * ranks).abs() == 2,
            Role::Pawn => files.abs() == 1 && ranks == if man.color == Color::White { 1 } else { -1 },
        }
    }

    /// Whether White's king is attacked.
    pub(crate) fn in_check(&self) -> bool {
        spots(self.board).any(|from| {
            self.at(from)
                .is_some_and(|man| man.color == Color::Black && self.attacks(man, from, self.white_king))
        })
    }

    /// Adds the position after each of White's legal moves to `found`.
    pub(crate) fn successors(&self, pieces: Pieces, found: &mut Vec<Position>) {
        for from in spots(self.board) {
            let Some(Piece { color: Color::White, role }) = self.at(from) else { continue };
            let (steps, reach) = match role {
                Role::King => (&AROUND[..], 1),
                Role::Queen => (&AROUND[..], 7),
                Role::Rook => (&AROUND[..4], 7),
                Role::Bishop => (&AROUND[4..], 7),
                Role::Knight => (&LEAPS[..], 1),
                Role::Pawn => {
                    self.pawn_successors(from, pieces, found);
                    continue;
                }
            };
            for &(files, ranks) in steps {
                for to in (1..=reach).map_while(|n| self.step(from, (n * files, n * ranks))) {
                    if self.at(to).is_none_or(|man| man.color == Color::Black) {
                        found.extend(self.moved(from, to, role));
                    }
                    if self.at(to).is_some() {
                        break;
                    }
                }
            }
        }
    }

    /// The same for a grid that [`Grid::for_mover`] has made, turned back to the colours of its position.
    pub(crate) fn successors_for(&self, mover: Color, pieces: Pieces) -> Vec<Position> {
        let mut found = Vec::new();
        self.successors(pieces, &mut found);
        if mover == Color::Black {
            found.iter_mut().for_each(|after| *after = Grid::for_mover(after).position(Color::White));
        }
        found
    }

    fn pawn_successors(&self, from: GridSquare, pieces: Pieces, found: &mut Vec<Position>) {
        for (files, takes) in [(-1, Some(Color::Black)), (0, None), (1, Some(Color::Black))] {
            let Some(to) = self.step(from, (files, 1)) else { continue };
            if self.at(to).map(|man| man.color) != takes {
                continue;
            }
            let roles = match self.step(to, (0, 1)) {
                Some(_) => &[Role::Pawn][..],
                None => &[Role::Queen, Role::Rook, Role::Bishop, Role::Knight],
            };
            let roles = roles.iter().filter(|&&role| pieces.contains(role));
            found.extend(roles.filter_map(|&role| self.moved(from, to, role)));
        }
    }

    /// The position after a white man moves and arrives as `role`, unless White is left in check.
    fn moved(&self, from: GridSquare, to: GridSquare, role: Role) -> Option<Position> {
        let mut after = *self;
        after.set(from, None);
        after.set(to, Some(Piece { color: Color::White, role }));
        if role == Role::King {
            after.white_king = to;
        }
        (!after.in_check()).then(|| after.position(Color::Black))
    }

    /// The same men in the form that tables are asked in.
    pub(crate) fn position(&self, turn: Color) -> Position {
        let (mut by_color, mut by_role) = ([SquareSet::EMPTY; 2], [SquareSet::EMPTY; 6]);
        for (number, spot) in spots(self.board).enumerate() {
            if let Some(man) = self.at(spot) {
                by_color[man.color as usize] |= Square(number as u8);
                by_role[man.role as usize] |= Square(number as u8);
            }
        }
        Position::from_legal_sets(self.board, by_color, by_role, turn)
    }
}
