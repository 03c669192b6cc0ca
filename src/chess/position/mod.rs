//! Positions, legal by construction, with their moves and the notation of both.

pub(super) mod builder;
pub(super) mod moves;
mod notation;
mod read_fen;
mod rights;
pub(super) mod survey;
mod targets;
mod write_fen;

use std::hash::{Hash, Hasher};

use super::{Army, Attacks, Board, Color, Configuration, Piece, Role, Rules, Square, SquareSet, Symmetry};

/// A legal position: each side has one king, and the side to move is not giving check.
///
/// It is read from FEN or EPD, which also gives the board and so [its rules](Rules::of). A [`Game`](crate::Game) reads
/// one under other rules. It is shown as FEN: the placement, the side to move and any rights, or with `{:#}` all six
/// fields. Positions that differ only in their [`clock`](Position::clock) are equal.
///
/// ```
/// let position: minitb::Position = "k3/4/1K2/3R w".parse()?;
/// let mate = position.after(position.parse_move("Rd4")?)?;
/// assert!(mate.is_checkmate());
/// assert_eq!(mate.to_string(), "k2R/4/1K2/4 b");
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct Position {
    rules: Rules,
    by_color: [SquareSet; 2],
    by_role: [SquareSet; 6],
    turn: Color,
    /// The rooks that may still castle, and any empty square on which a legal capture en passant ends.
    rights: SquareSet,
    clock: u8,
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        let parts = |own: &Position| (own.by_color, own.by_role, own.turn, own.rights, own.rules);
        parts(self) == parts(other)
    }
}

/// Arrays of plain numbers are hashed in one call.
impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.board(), self.by_color.map(SquareSet::bits), self.by_role.map(SquareSet::bits), self.turn)
            .hash(state);
    }
}

impl Position {
    /// For callers that know the position to be legal. The sets are in the order of the enums.
    pub(crate) fn from_legal_sets(
        rules: Rules,
        by_color: [SquareSet; 2],
        by_role: [SquareSet; 6],
        turn: Color,
    ) -> Position {
        Position { rules, by_color, by_role, turn, rights: SquareSet::EMPTY, clock: 0 }
    }

    /// The same under other rules of its board, which must allow its rights.
    pub(crate) fn under(&self, rules: Rules) -> Position {
        Position { rules, ..*self }
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.rules.board
    }

    /// The rules of its game.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The plies since the last capture or pawn move, up to 255. It is 0 in a game without a limit on moves.
    pub fn clock(&self) -> u16 {
        self.clock.into()
    }

    /// Whether the limit on moves has drawn the game.
    pub(crate) fn is_at_limit(&self) -> bool {
        self.rules.limit().is_some_and(|limit| self.clock() >= limit) && !self.is_checkmate()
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
    #[inline]
    pub(crate) fn role_at(&self, square: Square) -> Option<Role> {
        // A search for the type would be mispredicted.
        let number = |role| role as usize * usize::from(self.by_role(role).contains(square));
        let number = Role::MEN.into_iter().map(number).sum::<usize>();
        Role::ALL.get(number).copied().filter(|_| self.occupied().contains(square))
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

    /// The position under a symmetry of the board, which pawns allow only if it keeps the ranks. It must have no rights.
    pub(crate) fn image(&self, symmetry: Symmetry) -> Position {
        let image = |set| self.board().image_of_set(symmetry, set);
        Position { by_color: self.by_color.map(image), by_role: self.by_role.map(image), ..*self }
    }

    /// The same position from the other side: the ranks flipped, and the men and the turn of the other colour.
    pub(crate) fn with_colours_swapped(&self) -> Position {
        let [white, black] = self.by_color;
        Position { by_color: [black, white], turn: !self.turn, ..*self }.image(Symmetry::FLIP_RANKS)
    }

    /// Whether no mate can be set up, on any board: one knight, or bishops of one square colour.
    pub(crate) fn has_insufficient_material(&self) -> bool {
        let (board, men) = (self.board(), self.occupied() & !self.by_role(Role::King));
        let is_dark = |at| board.is_dark(at);
        men == self.by_role(Role::Knight) && men.len() == 1
            || men == self.by_role(Role::Bishop) && (men.iter().all(is_dark) || !men.iter().any(is_dark))
    }

    /// Whether a pawn of either side can still come to step twice.
    pub(crate) fn may_step_twice(&self) -> bool {
        let (board, ranks) = (self.board(), (u8::BITS - self.rules.double_step.leading_zeros()) as usize);
        let is_behind = |color| {
            self.by_piece(color, Role::Pawn)
                .iter()
                .any(|pawn| board.own_rank(color, board.rank_of(pawn)) < ranks)
        };
        ranks > 0 && Color::BOTH.into_iter().any(is_behind)
    }

    /// The men that attack this side's king.
    fn checkers(&self, color: Color) -> SquareSet {
        self.attackers_of(self.king(color), !color)
    }

    /// The men of one side that attack a square.
    pub(crate) fn attackers_of(&self, target: Square, color: Color) -> SquareSet {
        self.attackers(Attacks::of(self.board()), color, target, self.occupied())
    }

    /// The men of one side that would attack a square if just the `occupied` squares blocked rays.
    #[inline(always)]
    pub(crate) fn attackers(
        &self,
        attacks: &Attacks,
        color: Color,
        target: Square,
        occupied: SquareSet,
    ) -> SquareSet {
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
        (!self.is_check()).then_some(Position { turn: !self.turn, rights: self.castling_rooks(), ..*self })
    }
}
