//! The rules once more, square by square, with nothing taken from the engine or from `Position`.
//!
//! White is always to move here, as in a table.

use crate::chess::{Square, SquareSet};
use crate::{Board, Color, Piece, Pieces, Position, Role, Rules};

/// A file and a rank, from 0; or a step from one square to another.
pub(crate) type GridSquare = (i8, i8);

const AROUND: [GridSquare; 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];
const LEAPS: [GridSquare; 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
const WHITE_PAWN: Piece = Piece { color: Color::White, role: Role::Pawn };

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
    rules: Rules,
    cells: [[Option<Piece>; 8]; 8],
    white_king: GridSquare,
    /// The files of the rooks that may castle, by colour, as bits.
    castling: [u8; 2],
    /// The square that a black pawn has just passed, if White can take him there.
    en_passant: Option<GridSquare>,
    /// Whether White stands for Black, whose ways to castle may be others.
    is_flipped: bool,
}

impl Grid {
    fn empty(rules: Rules) -> Grid {
        Grid {
            rules,
            cells: [[None; 8]; 8],
            white_king: (0, 0),
            castling: [0; 2],
            en_passant: None,
            is_flipped: false,
        }
    }

    pub(crate) fn with_kings(rules: Rules, white_king: GridSquare, black_king: GridSquare) -> Grid {
        let mut grid = Grid { white_king, ..Grid::empty(rules) };
        grid.set(white_king, Some(Piece { color: Color::White, role: Role::King }));
        grid.set(black_king, Some(Piece { color: Color::Black, role: Role::King }));
        grid
    }

    /// A position as its side to move sees it: for Black, with the colours swapped and the ranks flipped.
    pub(crate) fn for_mover(position: &Position) -> Grid {
        let board = position.board();
        let mut grid = Grid { is_flipped: position.turn() == Color::Black, ..Grid::empty(position.rules()) };
        for square in (position.occupied() | position.rights()).iter() {
            let (file, rank) = (board.file_of(square) as i8, board.rank_of(square) as i8);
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
            match man {
                _ if !position.rights().contains(square) => {}
                Some(rook) => grid.castling[rook.color as usize] |= 1 << spot.0,
                None => grid.en_passant = Some(spot),
            }
        }
        grid
    }

    pub(crate) fn board(&self) -> Board {
        self.rules.board
    }

    pub(crate) fn at(&self, (file, rank): GridSquare) -> Option<Piece> {
        self.cells[rank as usize][file as usize]
    }

    pub(crate) fn set(&mut self, (file, rank): GridSquare, content: Option<Piece>) {
        self.cells[rank as usize][file as usize] = content;
    }

    fn step(&self, from: GridSquare, by: GridSquare) -> Option<GridSquare> {
        let (file, rank) = (from.0 + by.0, from.1 + by.1);
        let on_board = (0..self.board().files() as i8).contains(&file)
            && (0..self.board().ranks() as i8).contains(&rank);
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
        self.is_attacked(self.white_king)
    }

    /// Whether a black man attacks a square that has none.
    fn is_attacked(&self, target: GridSquare) -> bool {
        spots(self.board()).any(|from| {
            self.at(from).is_some_and(|man| man.color == Color::Black && self.attacks(man, from, target))
        })
    }

    /// Adds the position after each of White's legal moves to `found`.
    pub(crate) fn successors(&self, pieces: Pieces, found: &mut Vec<Position>) {
        found.extend(self.castled().map(|after| after.position(Color::Black)));
        for from in spots(self.board()) {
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
                        found.extend(self.moved(from, to, role).map(|after| after.position(Color::Black)));
                    }
                    if self.at(to).is_some() {
                        break;
                    }
                }
            }
        }
    }

    /// The same in the colours of the position that the grid was made of.
    pub(crate) fn successors_as_played(&self, pieces: Pieces) -> Vec<Position> {
        let mut found = Vec::new();
        self.successors(pieces, &mut found);
        if self.is_flipped {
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
            let is_allowed = |&&role: &&Role| {
                role == Role::Pawn || pieces.contains(role) && self.rules.promotions.contains(role)
            };
            let all = roles.iter().filter(is_allowed).filter_map(|&role| self.moved(from, to, role));
            found.extend(all.map(|after| after.position(Color::Black)));
        }
        found.extend(self.taken_en_passant(from).map(|after| after.position(Color::Black)));
        found.extend(self.stepped_twice(from));
    }

    /// The position after each legal double step.
    pub(crate) fn after_double_steps(&self) -> impl Iterator<Item = Position> {
        spots(self.board())
            .filter(|&from| self.at(from) == Some(WHITE_PAWN))
            .filter_map(|from| self.stepped_twice(from))
    }

    /// That after a white pawn's, with Black's right to take him if that is legal.
    fn stepped_twice(&self, from: GridSquare) -> Option<Position> {
        let (passed, to) = (self.step(from, (0, 1))?, self.step(from, (0, 2))?);
        let is_allowed =
            self.rules.double_step >> from.1 & 1 != 0 && self.at(passed).or(self.at(to)).is_none();
        let after = is_allowed.then(|| self.moved(from, to, Role::Pawn))??;
        let [plain, with_right] = [None, Some(passed)].map(|en_passant| Grid { en_passant, ..after });
        let with_right = self.rules.en_passant.then(|| with_right.position(Color::Black));
        let is_usable = |after: &Position| Grid::for_mover(after).after_en_passant().next().is_some();
        Some(with_right.filter(is_usable).unwrap_or_else(|| plain.position(Color::Black)))
    }

    /// The position after each legal capture en passant.
    pub(crate) fn after_en_passant(&self) -> impl Iterator<Item = Position> {
        let takers =
            self.en_passant.into_iter().flat_map(|to| [-1, 1].map(|files| self.step(to, (files, -1))));
        let takers = takers.flatten().filter(|&from| self.at(from) == Some(WHITE_PAWN));
        takers.filter_map(|from| self.taken_en_passant(from)).map(|after| after.position(Color::Black))
    }

    /// The grid after that of a white pawn, if he has one.
    fn taken_en_passant(&self, from: GridSquare) -> Option<Grid> {
        let to = self.en_passant.filter(|&to| self.attacks(WHITE_PAWN, from, to))?;
        let mut without = *self;
        without.set((to.0, from.1), None);
        without.moved(from, to, Role::Pawn)
    }

    /// The grid after each way in which White can castle.
    fn castled(&self) -> impl Iterator<Item = Grid> {
        let ways = self.rules.castlings[2 * usize::from(self.is_flipped)..][..2].iter().flatten();
        ways.filter_map(|way| {
            let [king, target, rook] =
                [way.king, way.target, way.rook].map(|square| self.board().file_of(square) as i8);
            let (beside, mut without) = (target - (target - king).signum(), *self);
            without.set((rook, 0), None);
            let mut way = king.min(target).min(rook)..=king.max(target).max(rook);
            let is_allowed = self.castling[0] >> rook & 1 != 0
                && way.all(|file| file == king || without.at((file, 0)).is_none())
                && !(king.min(target)..=king.max(target)).any(|file| self.is_attacked((file, 0)));
            is_allowed.then_some(())?;
            without.set((beside, 0), self.at((rook, 0)));
            without.moved((king, 0), (target, 0), Role::King)
        })
    }

    /// The grid after a white man moves and arrives as `role`, unless White is left in check.
    fn moved(&self, from: GridSquare, to: GridSquare, role: Role) -> Option<Grid> {
        let mut after = Grid { en_passant: None, ..*self };
        after.set(from, None);
        after.set(to, Some(Piece { color: Color::White, role }));
        if role == Role::King {
            (after.white_king, after.castling[0]) = (to, 0);
        }
        for (rooks, rank) in after.castling.iter_mut().zip([0, self.board().ranks() as i8 - 1]) {
            [from, to].into_iter().filter(|spot| spot.1 == rank).for_each(|spot| *rooks &= !(1 << spot.0));
        }
        (!after.in_check()).then_some(after)
    }

    /// The same men in the form that tables are asked in.
    pub(crate) fn position(&self, turn: Color) -> Position {
        let (mut by_color, mut by_role) = ([SquareSet::EMPTY; 2], [SquareSet::EMPTY; 6]);
        let (files, ranks) = (self.board().files() as i8, self.board().ranks() as i8);
        let square = |(file, rank): GridSquare| Square((rank * files + file) as u8);
        for rank in 0..ranks {
            for file in 0..files {
                if let Some(man) = self.at((file, rank)) {
                    by_color[man.color as usize] |= square((file, rank));
                    by_role[man.role as usize] |= square((file, rank));
                }
            }
        }
        let rooks = u64::from(self.castling[0]) | u64::from(self.castling[1]) << ((ranks - 1) * files);
        let rights = SquareSet::from_bits(rooks) | SquareSet::from_iter(self.en_passant.map(square));
        Position::from_legal_sets(self.rules, by_color, by_role, turn).with_legal_rights(rights)
    }
}
