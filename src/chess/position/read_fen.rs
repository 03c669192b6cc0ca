//! Reading FEN, EPD and Kryukov's 3x3 notation, as people paste them.

use std::str::FromStr;

use smallvec::SmallVec;

use crate::chess::{Board, Color, Piece, Position, PositionBuilder, Role, Rules};
use crate::error::{Illegal, Limit, Syntax};
use crate::text::excerpt;
use crate::{Error, Result};

/// Gives the rules of a text, once its board is known.
type RulesOf<'a> = &'a dyn Fn(Board) -> Result<Rules>;

impl Position {
    /// The longest text that is read, in bytes: room for an EPD with a long line of play.
    pub(crate) const LONGEST_TEXT: usize = 16_384;

    /// Reads a position, and tells whether White is to move only because the text names no side.
    pub(crate) fn read(text: &str, rules: RulesOf) -> Result<(Position, bool)> {
        if text.len() > Position::LONGEST_TEXT {
            return Err(Limit::PositionText(Position::LONGEST_TEXT).into());
        }
        let uncommented = text.split('#').next().unwrap_or_default();
        let mut fields = uncommented
            .split(is_separator)
            .filter(|field| !field.is_empty())
            .skip_while(|field| ["fen", "fen:", "[fen"].iter().any(|tag| field.eq_ignore_ascii_case(tag)))
            .take_while(|&field| field != "]");
        let placement = fields.next().ok_or(Syntax::EmptyPosition)?;
        let builder = if placement.contains('/') {
            let mut builder = read_ranks(placement.trim_end_matches('/').split('/'), rules)?;
            if let Some(turn) = fields.next() {
                builder.turn(read_turn(turn)?);
            }
            builder
        } else {
            read_kryukov(placement, rules)?
        };
        let later = LaterFields::read(fields)?;
        Ok((later.add_to(builder.build()?)?, builder.is_turn_assumed()))
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position> {
        Ok(Position::read(text, &|board| Ok(Rules::of(board)))?.0)
    }
}

impl Rules {
    /// Reads a position that is played under them.
    ///
    /// # Errors
    /// [`Error::Syntax`] if the text spells none, and [`Error::Illegal`] if that is against the rules or on another board.
    pub fn position(self, text: &str) -> Result<Position> {
        Ok(Position::read(text, &|board| self.on(board))?.0)
    }

    /// Themselves, if they are for this board.
    pub(crate) fn on(self, board: Board) -> Result<Rules> {
        if board == self.board { Ok(self) } else { Err(Illegal::OtherBoard(board, self.board).into()) }
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(
            letter,
            '_' | ',' | ';' | '"' | '\'' | '`' | '“' | '”' | '‘' | '’' | '\u{feff}' | '\u{200b}'
        )
}

/// Reads ranks from the top down. Their number and length give the board.
fn read_ranks<'a>(ranks: impl Iterator<Item = &'a str>, rules: RulesOf) -> Result<PositionBuilder> {
    let (mut men, mut rows) = (SmallVec::<[_; 16]>::new(), SmallVec::<[_; 8]>::new());
    for (row, text) in ranks.enumerate() {
        rows.push((text, read_squares(text, |file, piece| men.push((file, row, piece)))?));
    }
    let (top, files) = rows.first().copied().unwrap_or_default();
    if let Some(&(text, length)) = rows.iter().find(|&&(_, length)| length != files) {
        return Err(Syntax::RankLengths(excerpt(top), files, excerpt(text), length).into());
    }
    let board = Board::new(files, rows.len())?;
    let mut builder = PositionBuilder::under(rules(board)?);
    for (file, row, piece) in men {
        board.square(file, rows.len() - 1 - row).inspect(|&square| _ = builder.put(square, piece));
    }
    Ok(builder)
}

/// Calls `put` with each man of a rank and his file, and gives the number of squares.
fn read_squares(text: &str, mut put: impl FnMut(usize, Piece)) -> Result<usize> {
    let mut length = 0;
    for letter in text.chars() {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        length += match (letter, Role::from_letter(letter)) {
            (_, Some(role)) => {
                put(length, Piece { color, role });
                1
            }
            ('.' | '-', _) => 1,
            ('1'..='9', _) => usize::from(letter as u8 - b'0'),
            _ => return Err(Syntax::Letter(letter, excerpt(text)).into()),
        };
    }
    Ok(length)
}

/// Reads the side to move followed by nine squares, as in `wKpNbPkBqN`.
fn read_kryukov(text: &str, rules: RulesOf) -> Result<PositionBuilder> {
    let read = |(turn, squares): (&str, &str)| {
        let (ranks, turn) =
            ([squares.get(..3)?, squares.get(3..6)?, squares.get(6..)?], read_turn(turn).ok()?);
        let builder = read_ranks(ranks.into_iter(), rules).map(|mut builder| *builder.turn(turn));
        Some(builder).filter(|read| matches!(read, Ok(_) | Err(Error::Illegal(_))))
    };
    let builder = text.split_at_checked(1).filter(|_| text.len() == 10).and_then(read);
    builder.unwrap_or_else(|| Err(Syntax::Position(excerpt(text)).into()))
}

fn read_turn(field: &str) -> Result<Color> {
    let is = |names: [&str; 2]| names.iter().any(|name| field.eq_ignore_ascii_case(name));
    match field {
        _ if is(["w", "white"]) => Ok(Color::White),
        _ if is(["b", "black"]) => Ok(Color::Black),
        _ => Err(Syntax::Turn(excerpt(field)).into()),
    }
}

/// What may follow the side to move.
#[derive(Default)]
struct LaterFields<'a> {
    castling: &'a str,
    en_passant: &'a str,
    clock: &'a str,
}

impl<'a> LaterFields<'a> {
    /// Any of them may be left out. Of the operations of an EPD only `hmvc` counts, which is the clock.
    fn read(fields: impl Iterator<Item = &'a str>) -> Result<LaterFields<'a>> {
        let (mut later, mut fields) = (LaterFields::default(), fields.enumerate().peekable());
        let is_number = |field: &str| field.bytes().all(|digit| digit.is_ascii_digit());
        while let Some((place, field)) = fields.next() {
            let only = |letters: &str| field.chars().all(|letter| letters.contains(letter));
            let is_opcode = field.len() > 1
                && field.starts_with(|first: char| first.is_ascii_alphabetic())
                && field.chars().all(|letter| letter.is_ascii_alphanumeric());
            match field.as_bytes() {
                _ if only("-–—") => {}
                // A number that stands alone before its place may be another column of a file.
                _ if is_number(field) => {
                    let is_clock = place >= 2 || fields.peek().is_some_and(|(_, next)| is_number(next));
                    later.clock = if later.clock.is_empty() && is_clock { field } else { later.clock };
                }
                _ if place == 0 && only("KQkqABCDEFGHabcdefgh-") && !["acd", "ce"].contains(&field) => {
                    later.castling = field
                }
                [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'] if place < 2 => later.en_passant = field,
                b"moves" => return Err(Syntax::MovesAfterFen.into()),
                _ if is_opcode => {
                    let mut rest = [field].into_iter().chain(fields.map(|(_, field)| field));
                    let clock = rest.find(|&opcode| opcode == "hmvc").and_then(|_| rest.next());
                    return Ok(LaterFields {
                        clock: clock.filter(|it| is_number(it)).unwrap_or(later.clock),
                        ..later
                    });
                }
                _ => return Err(Syntax::Field(excerpt(field)).into()),
            }
        }
        Ok(later)
    }

    /// Rights that cannot be used are passed over. One that could be, in a game that had it, is refused.
    fn add_to(&self, mut position: Position) -> Result<Position> {
        let (board, rules) = (position.board(), position.rules);
        if rules.move_limit.is_some() && !self.clock.is_empty() {
            position.clock = self.clock.parse().unwrap_or(u8::MAX);
        }
        for right in self.castling.bytes() {
            let Some((color, rook)) = position.rook_of_right(right) else { continue };
            let king = position.king(color);
            if rules.castlings.iter().flatten().any(|castling| (castling.king, castling.rook) == (king, rook))
            {
                position.rights |= rook;
            } else if rules.castlings == [None; 4] && (1..board.files() - 1).contains(&board.file_of(king)) {
                return Err(Illegal::Castling(excerpt(self.castling)).into());
            }
        }
        let Some(passed) = board.square_named(self.en_passant) else { return Ok(position) };
        let second_rank = board.rank_set(board.own_rank(!position.turn, 1));
        if !rules.en_passant
            && position.could_have_passed(passed, second_rank)
            && !position.takers_on(passed).is_empty()
        {
            return Err(Illegal::EnPassant(excerpt(self.en_passant)).into());
        }
        Ok(position.with_en_passant(passed))
    }
}
