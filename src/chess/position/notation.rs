//! Moves as text: UCI (`c3c4r`) and SAN (`c4=R`).

use std::ops::Range;

use crate::Result;
use crate::chess::{Move, Pieces, Position, Role};
use crate::error::{Illegal, Syntax};
use crate::text::excerpt;

impl Position {
    /// A move of this position as UCI, such as `c3c4r`.
    pub fn uci(&self, played: Move) -> String {
        let squares = [played.from(), played.to()].map(|square| self.board().letters_of(square));
        let promotion = played.promotion().map(|role| role.letter().to_ascii_lowercase());
        squares.into_iter().flatten().chain(promotion).collect()
    }

    /// A move of this position in standard algebraic notation, such as `bxc4=R+`.
    pub fn san(&self, played: Move) -> String {
        let mut text = self.castling_name(played).map_or_else(|| self.plain_san(played), String::from);
        if self.gives_check(played) {
            text.push(if self.play(played).has_legal_move() { '+' } else { '#' });
        }
        text
    }

    /// The SAN of a move that castles.
    fn castling_name(&self, played: Move) -> Option<&'static str> {
        let castles = played.role() == Role::King && self.castlings().any(|it| it.target == played.to());
        castles.then(|| if played.to() > played.from() { "O-O" } else { "O-O-O" })
    }

    /// That of any other, without a sign for a check.
    fn plain_san(&self, played: Move) -> String {
        let mut text = String::new();
        if played.role() != Role::Pawn {
            text.push(played.role().letter());
        }
        text.extend(&self.board().letters_of(played.from())[self.origin(played)]);
        text.extend(played.is_capture().then_some('x'));
        text.extend(self.board().letters_of(played.to()));
        text.extend(played.promotion().into_iter().flat_map(|role| ['=', role.letter()]));
        text
    }

    /// The letters of the square that a move leaves which SAN needs to tell it from others.
    fn origin(&self, played: Move) -> Range<usize> {
        let (board, from) = (self.board(), played.from());
        let is_alone = self.by_piece(self.turn(), played.role()).len() == 1;
        let rivals = self
            .legal_moves(Pieces::ALL)
            .filter(|other| other.role() == played.role() && other.to() == played.to())
            .map(Move::from)
            .filter(|&other| other != from);
        match played.role() {
            Role::Pawn if played.is_capture() => 0..1,
            _ if is_alone || rivals.clone().next().is_none() => 0..0,
            _ if rivals.clone().all(|other| board.file_of(other) != board.file_of(from)) => 0..1,
            _ if rivals.clone().all(|other| board.rank_of(other) != board.rank_of(from)) => 1..2,
            _ => 0..2,
        }
    }

    /// Reads a move in UCI or SAN. Signs for captures, checks and promotions may be left out, and a
    /// piece may be a figurine. Castling is `O-O`, `0-0`, or the king's move to his target or onto his rook.
    ///
    /// # Errors
    /// [`Error::Syntax`](crate::Error::Syntax) if the text spells no move or fits several, and
    /// [`Error::Illegal`](crate::Error::Illegal) if it fits none of the legal ones.
    pub fn parse_move(&self, text: &str) -> Result<Move> {
        let shown = excerpt(text.trim());
        let Some(pattern) = Pattern::read(text.trim()) else { return Err(Syntax::Move(shown).into()) };
        let fitting: Vec<Move> = self.legal_moves(Pieces::ALL).filter(|&m| pattern.fits(self, m)).collect();
        match fitting[..] {
            [only] => Ok(only),
            [] => Err(Illegal::Move(shown, Box::new(*self)).into()),
            _ => Err(Syntax::AmbiguousMove(shown, fitting.iter().map(|&m| self.san(m)).collect()).into()),
        }
    }
}

/// What the text of a move says about it.
enum Pattern {
    /// As SAN has it.
    Castling(&'static str),
    Squares(SquarePattern),
}

struct SquarePattern {
    role: Option<Role>,
    /// The file, the rank, both or neither.
    from: String,
    to: String,
    promotion: Option<Role>,
}

impl Pattern {
    fn read(text: &str) -> Option<Pattern> {
        let text = text.trim_end_matches(['+', '#', '!', '?']);
        match text.replace(['-', '–', '—'], "").replace(['0', 'o'], "O").as_str() {
            "OO" => Some(Pattern::Castling("O-O")),
            "OOO" => Some(Pattern::Castling("O-O-O")),
            _ => SquarePattern::read(text.strip_suffix("e.p.").unwrap_or(text).trim_end())
                .map(Pattern::Squares),
        }
    }

    fn fits(&self, position: &Position, legal: Move) -> bool {
        match self {
            Pattern::Castling(name) => position.castling_name(legal) == Some(name),
            Pattern::Squares(squares) => squares.fits(position, legal),
        }
    }
}

impl SquarePattern {
    fn read(text: &str) -> Option<SquarePattern> {
        let letters = text.trim_end_matches(['+', '#', '!', '?']).chars();
        let text: String = letters
            .filter(|&letter| !"x×:-–=/()\u{fe0e}\u{fe0f}".contains(letter))
            .map(|letter| Role::from_figurine(letter).map_or(letter, Role::letter))
            .collect();
        let mut rest = text.as_bytes();
        let mut role = None;
        if let [letter @ b'A'..=b'Z', tail @ ..] = rest {
            (role, rest) = (Some(Role::from_letter(char::from(*letter))?), tail);
        }
        let mut promotion = None;
        if let [head @ .., letter @ (b'A'..=b'Z' | b'a'..=b'z')] = rest {
            (promotion, rest) = (Some(Role::from_letter(char::from(*letter))?), head);
        }
        let (from, to) = rest.split_last_chunk::<2>()?;
        let role = match from {
            [b'a'..=b'h', b'1'..=b'8'] => role,
            [] | [b'a'..=b'h' | b'1'..=b'8'] => role.or(Some(Role::Pawn)),
            _ => return None,
        };
        let is_square = matches!(to, [b'a'..=b'h', b'1'..=b'8']);
        let [from, to] = [from, to].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        is_square.then_some(SquarePattern { role, from, to, promotion })
    }

    fn fits(&self, position: &Position, legal: Move) -> bool {
        let name = |square| position.board().name_of(square);
        // A pawn's move with no origin is a step forward, never a capture.
        let hidden_capture = legal.role() == Role::Pawn && legal.is_capture() && self.from.is_empty();
        let castling = position.castlings().find(|it| legal.role() == Role::King && it.target == legal.to());
        let is_onto_rook = castling.is_some_and(|it| name(it.rook) == self.to && self.from.len() == 2);
        self.role.is_none_or(|role| role == legal.role())
            && self.promotion.is_none_or(|role| Some(role) == legal.promotion())
            && (name(legal.to()) == self.to || is_onto_rook)
            && name(legal.from()).contains(&self.from)
            && !hidden_capture
    }
}
