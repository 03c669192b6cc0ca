//! Positions, legal by construction, with their moves and the notation of both.

pub(super) mod builder;
mod fen;
pub(super) mod moves;
mod notation;

use std::hash::{Hash, Hasher};

use super::{Army, Attacks, Board, Color, Configuration, Piece, Role, Square, SquareSet, Symmetry};

/// A legal position: each side has one king, and the side to move is not giving check.
///
/// It is read from FEN or EPD, which also gives the size of the board, and shown as FEN: placement
/// and side to move, or with `{:#}` all six fields.
///
/// ```
/// let position: minitb::Position = "k3/4/1K2/3R w".parse()?;
/// let mate = position.after(position.parse_move("Rd4")?)?;
/// assert!(mate.is_checkmate());
/// assert_eq!(mate.to_string(), "k2R/4/1K2/4 b");
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    board: Board,
    by_color: [SquareSet; 2],
    by_role: [SquareSet; 6],
    turn: Color,
}

/// Arrays of plain numbers are hashed in one call.
impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.board, self.by_color.map(SquareSet::bits), self.by_role.map(SquareSet::bits), self.turn)
            .hash(state);
    }
}

impl Board {
    /// What figures of positions with pawns must say if they might be taken for those of chess.
    pub(crate) fn remark(self) -> Option<&'static str> {
        (self.ranks() == 8)
            .then_some("these rules have no double step for pawns, so the result in chess may differ")
    }
}

impl Position {
    /// For callers that know the position to be legal. The sets are in the order of the enums.
    pub(crate) fn from_legal_sets(
        board: Board,
        by_color: [SquareSet; 2],
        by_role: [SquareSet; 6],
        turn: Color,
    ) -> Position {
        Position { board, by_color, by_role, turn }
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The squares of one side's men.
    pub(crate) fn by_color(&self, color: Color) -> SquareSet {
        self.by_color[color as usize]
    }

    /// The squares of both sides' men of one type.
    pub(crate) fn by_role(&self, role: Role) -> SquareSet {
        self.by_role[role as usize]
    }

    /// The squares of one side's men of one type.
    pub(crate) fn by_piece(&self, color: Color, role: Role) -> SquareSet {
        self.by_color[color as usize] & self.by_role[role as usize]
    }

    /// Whether either side has a man of this type.
    pub(crate) fn has(&self, role: Role) -> bool {
        !self.by_role(role).is_empty()
    }

    /// The squares of all men.
    pub(crate) fn occupied(&self) -> SquareSet {
        self.by_color[0] | self.by_color[1]
    }

    /// The number of men, kings included.
    pub fn men(&self) -> usize {
        self.occupied().len()
    }

    /// The square of one side's king.
    pub(crate) fn king(&self, color: Color) -> Square {
        Square(self.by_piece(color, Role::King).bits().trailing_zeros() as u8)
    }

    /// The type of the man on a square.
    pub(crate) fn role_at(&self, square: Square) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.by_role(role).contains(square))
    }

    /// The man on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let role = self.role_at(square)?;
        let color = if self.by_color(Color::White).contains(square) { Color::White } else { Color::Black };
        Some(Piece { color, role })
    }

    /// The table that holds this position: the side to move comes first, whatever its colour.
    pub fn configuration(&self) -> Configuration {
        let army = |color| {
            Role::MEN
                .into_iter()
                .fold(Army::KING, |army, role| army.with_count(role, self.by_piece(color, role).len()))
        };
        Configuration { white: army(self.turn), black: army(!self.turn) }
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        !self.checkers(self.turn).is_empty()
    }

    /// The position under a symmetry of the board, which pawns allow only if it keeps the ranks.
    pub(crate) fn image(&self, symmetry: Symmetry) -> Position {
        let image = |set| self.board.image_of_set(symmetry, set);
        Position { by_color: self.by_color.map(image), by_role: self.by_role.map(image), ..*self }
    }

    /// The same position from the other side: the ranks flipped, and the men and the turn of the other colour.
    pub(crate) fn with_colours_swapped(&self) -> Position {
        let [white, black] = self.by_color;
        Position { by_color: [black, white], turn: !self.turn, ..*self }.image(Symmetry::FLIP_RANKS)
    }

    /// Whether no mate can be set up, on any board: one knight, or bishops of one square colour.
    pub(crate) fn has_insufficient_material(&self) -> bool {
        let (board, men) = (self.board, self.occupied() & !self.by_role(Role::King));
        let is_dark = |at| board.is_dark(at);
        men == self.by_role(Role::Knight) && men.len() == 1
            || men == self.by_role(Role::Bishop) && (men.iter().all(is_dark) || !men.iter().any(is_dark))
    }

    /// What every answer must say if the position might be taken for one of chess, with another
    /// result: on eight ranks, a pawn of either side has yet to leave its second.
    pub(crate) fn remark(&self) -> Option<&'static str> {
        let at_home = |color, ranks: [usize; 2]| {
            let home = self.board.rank_set(ranks[0]) | self.board.rank_set(ranks[1]);
            self.by_piece(color, Role::Pawn).intersects(home)
        };
        self.board.remark().filter(|_| at_home(Color::White, [0, 1]) || at_home(Color::Black, [6, 7]))
    }

    /// The men that attack this side's king.
    fn checkers(&self, color: Color) -> SquareSet {
        self.attackers_of(self.king(color), !color)
    }

    /// The men of one side that attack a square.
    pub(crate) fn attackers_of(&self, target: Square, color: Color) -> SquareSet {
        self.attackers(Attacks::of(self.board), color, target, self.occupied())
    }

    /// The men of one side that would attack a square if just the `occupied` squares blocked rays.
    fn attackers(&self, attacks: &Attacks, color: Color, target: Square, occupied: SquareSet) -> SquareSet {
        let [kings, queens, rooks, bishops, knights, pawns] = self.by_role;
        let [straight, diagonal, jumps] = attacks.by_kind(target, occupied);
        self.by_color(color)
            & (attacks.king(target) & kings
                | jumps & knights
                | attacks.pawn(!color, target) & pawns
                | straight & (rooks | queens)
                | diagonal & (bishops | queens))
    }

    /// The same men with the other side to move, unless that side would be giving check.
    pub(crate) fn passed(&self) -> Option<Position> {
        (!self.is_check()).then_some(Position { turn: !self.turn, ..*self })
    }
}
