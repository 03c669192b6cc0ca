//! Positions as text: FEN, EPD and Kryukov's 3x3 notation, read as people paste them.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::{Board, Color, Piece, Position, PositionBuilder, Role, squares};
use crate::text::excerpt;
use crate::{Error, Result};

const EXAMPLE: &str = "k3/4/1K2/3R w";

impl PositionBuilder {
    /// The longest text that is read, in bytes: room for an EPD with a long line of play.
    pub(crate) const LONGEST_TEXT: usize = 16_384;

    pub(crate) fn from_fen(text: &str) -> Result<PositionBuilder> {
        if text.len() > PositionBuilder::LONGEST_TEXT {
            let most = PositionBuilder::LONGEST_TEXT;
            return Err(Error::Limit(format!("the text is too long for a position: over {most} bytes")));
        }
        let uncommented = text.split('#').next().unwrap_or_default();
        let mut fields = uncommented
            .split(is_separator)
            .filter(|field| !field.is_empty())
            .skip_while(|field| ["fen", "fen:", "[fen"].iter().any(|tag| field.eq_ignore_ascii_case(tag)))
            .take_while(|&field| field != "]");
        let Some(placement) = fields.next() else {
            return Err(Error::Syntax(format!("the position is empty; write a FEN such as `{EXAMPLE}`")));
        };
        let builder = if placement.contains('/') {
            let mut builder = read_ranks(placement.trim_end_matches('/').split('/'))?;
            if let Some(turn) = fields.next() {
                builder.turn(read_turn(turn)?);
            }
            builder
        } else {
            read_kryukov(placement)?
        };
        check_later_fields(fields)?;
        Ok(builder)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position> {
        PositionBuilder::from_fen(text)?.build()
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
fn read_ranks<'a>(ranks: impl Iterator<Item = &'a str>) -> Result<PositionBuilder> {
    let (mut men, mut rows) = (SmallVec::<[_; 16]>::new(), SmallVec::<[_; 8]>::new());
    for (row, text) in ranks.enumerate() {
        rows.push((text, read_squares(text, |file, piece| men.push((file, row, piece)))?));
    }
    let (top, files) = rows.first().copied().unwrap_or_default();
    if let Some((text, length)) = rows.iter().find(|&&(_, length)| length != files) {
        return Err(Error::Syntax(format!(
            "the ranks differ in length: `{}` has {files} squares and `{}` has {length}",
            excerpt(top),
            excerpt(text),
        )));
    }
    let board = Board::new(files, rows.len())?;
    let mut builder = PositionBuilder::new(board);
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
            _ => {
                return Err(Error::Syntax(format!(
                    "unknown letter `{}` in `{}`; use KQRBNP for White, kqrbnp for Black and 1 to 8 for \
                     empty squares",
                    letter.escape_debug(),
                    excerpt(text)
                )));
            }
        };
    }
    Ok(length)
}

/// Reads the side to move followed by nine squares, as in `wKpNbPkBqN`.
fn read_kryukov(text: &str) -> Result<PositionBuilder> {
    let read = |(turn, squares): (&str, &str)| {
        let mut builder =
            read_ranks([squares.get(..3)?, squares.get(3..6)?, squares.get(6..)?].into_iter()).ok()?;
        builder.turn(read_turn(turn).ok()?);
        Some(builder)
    };
    text.split_at_checked(1).filter(|_| text.len() == 10).and_then(read).ok_or_else(|| {
        Error::Syntax(format!("`{}` is not a position; write a FEN such as `{EXAMPLE}`", excerpt(text)))
    })
}

fn read_turn(field: &str) -> Result<Color> {
    let is = |names: [&str; 2]| names.iter().any(|name| field.eq_ignore_ascii_case(name));
    match field {
        _ if is(["w", "white"]) => Ok(Color::White),
        _ if is(["b", "black"]) => Ok(Color::Black),
        _ => Err(Error::Syntax(format!("`{}` is not a side to move; write w or b", excerpt(field)))),
    }
}

/// Passes over dashes and move counters, up to the first EPD operation.
fn check_later_fields<'a>(fields: impl Iterator<Item = &'a str>) -> Result<()> {
    for (place, field) in fields.enumerate() {
        let only = |letters: &str| field.chars().all(|letter| letters.contains(letter));
        if only("-–—") || only("0123456789") {
            continue;
        }
        let shown = excerpt(field);
        let is_opcode = field.len() > 1
            && field.starts_with(|first: char| first.is_ascii_alphabetic())
            && field.chars().all(|letter| letter.is_ascii_alphanumeric());
        let refusal = match field.as_bytes() {
            _ if place == 0 && only("KQkqABCDEFGHabcdefgh") && !["acd", "ce"].contains(&field) => {
                Error::Illegal(format!("there is no castling in minichess; write - for the rights `{shown}`"))
            }
            [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'] if place < 2 => Error::Illegal(format!(
                "there is no en passant in minichess; write - for the square `{shown}`"
            )),
            b"moves" => Error::Syntax("a FEN takes no `moves`; give the position after them".into()),
            _ if is_opcode => break,
            _ => Error::Syntax(format!("`{shown}` is neither a field of a FEN nor an EPD operation")),
        };
        return Err(refusal);
    }
    Ok(())
}

impl Piece {
    /// The man's letter in a FEN: a capital for White.
    pub fn letter(self) -> char {
        match self.color {
            Color::White => self.role.letter(),
            Color::Black => self.role.letter().to_ascii_lowercase(),
        }
    }
}

impl Position {
    /// The placement and the side to move. It fits without allocation, since millions are written.
    pub(crate) fn fen_bytes(&self) -> SmallVec<[u8; 96]> {
        let (board, mut letters, mut fen) = (self.board(), [b'1'; 64], SmallVec::new());
        for (color, role) in Color::BOTH.into_iter().flat_map(|color| Role::ALL.map(|role| (color, role))) {
            let men = squares(self.by_color(color) & self.by_role(role));
            men.for_each(|square| letters[square.index()] = Piece { color, role }.letter() as u8);
        }
        for rank in letters[..board.area()].rchunks(board.files()) {
            for &letter in rank {
                match (letter, fen.last_mut()) {
                    (b'1', Some(empty @ b'1'..=b'8')) => *empty += 1,
                    _ => fen.push(letter),
                }
            }
            fen.push(b'/');
        }
        fen.pop();
        fen.extend_from_slice(if self.turn() == Color::White { b" w" } else { b" b" });
        fen
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fen = self.fen_bytes();
        if f.alternate() {
            fen.extend_from_slice(b" - - 0 1");
        }
        f.pad(&String::from_utf8_lossy(&fen))
    }
}
