//! Positions as text: FEN, EPD and Kryukov's 3x3 notation, read as people paste them.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use crate::chess::{Attacks, Board, Color, Piece, Position, PositionBuilder, Role, Square};
use crate::error::{Illegal, Limit, Syntax};
use crate::text::excerpt;
use crate::{Error, Result};

impl PositionBuilder {
    /// The longest text that is read, in bytes: room for an EPD with a long line of play.
    pub(crate) const LONGEST_TEXT: usize = 16_384;

    pub(crate) fn from_fen(text: &str) -> Result<PositionBuilder> {
        if text.len() > PositionBuilder::LONGEST_TEXT {
            return Err(Limit::PositionText(PositionBuilder::LONGEST_TEXT).into());
        }
        let uncommented = text.split('#').next().unwrap_or_default();
        let mut fields = uncommented
            .split(is_separator)
            .filter(|field| !field.is_empty())
            .skip_while(|field| ["fen", "fen:", "[fen"].iter().any(|tag| field.eq_ignore_ascii_case(tag)))
            .take_while(|&field| field != "]");
        let placement = fields.next().ok_or(Syntax::EmptyPosition)?;
        let builder = if placement.contains('/') {
            let mut builder = read_ranks(placement.trim_end_matches('/').split('/'))?;
            if let Some(turn) = fields.next() {
                builder.turn(read_turn(turn)?);
            }
            builder
        } else {
            read_kryukov(placement)?
        };
        check_later_fields(&builder, fields)?;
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
    if let Some(&(text, length)) = rows.iter().find(|&&(_, length)| length != files) {
        return Err(Syntax::RankLengths(excerpt(top), files, excerpt(text), length).into());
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
            _ => return Err(Syntax::Letter(letter, excerpt(text)).into()),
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
    text.split_at_checked(1)
        .filter(|_| text.len() == 10)
        .and_then(read)
        .ok_or_else(|| Syntax::Position(excerpt(text)).into())
}

fn read_turn(field: &str) -> Result<Color> {
    let is = |names: [&str; 2]| names.iter().any(|name| field.eq_ignore_ascii_case(name));
    match field {
        _ if is(["w", "white"]) => Ok(Color::White),
        _ if is(["b", "black"]) => Ok(Color::Black),
        _ => Err(Syntax::Turn(excerpt(field)).into()),
    }
}

/// Passes over dashes, move counters and rights that cannot be used, up to the first EPD operation.
fn check_later_fields<'a>(men: &PositionBuilder, fields: impl Iterator<Item = &'a str>) -> Result<()> {
    for (place, field) in fields.enumerate() {
        let only = |letters: &str| field.chars().all(|letter| letters.contains(letter));
        if only("-–—") || only("0123456789") {
            continue;
        }
        let shown = excerpt(field);
        let is_opcode = field.len() > 1
            && field.starts_with(|first: char| first.is_ascii_alphabetic())
            && field.chars().all(|letter| letter.is_ascii_alphanumeric());
        let is_castling = place == 0 && only("KQkqABCDEFGHabcdefgh-") && !["acd", "ce"].contains(&field);
        let is_square = place < 2 && matches!(field.as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
        match (is_castling || is_square).then(|| men.build()) {
            Some(Ok(position)) if is_castling && field.bytes().any(|right| position.could_castle(right)) => {
                return Err(Illegal::Castling(shown).into());
            }
            Some(Ok(position)) if is_square && position.could_take_en_passant(field) => {
                return Err(Illegal::EnPassant(shown).into());
            }
            Some(_) => {}
            None if field == "moves" => return Err(Syntax::MovesAfterFen.into()),
            None if is_opcode => break,
            None => return Err(Syntax::Field(shown).into()),
        }
    }
    Ok(())
}

impl Position {
    /// Whether the king and the rook of a castling right stand where they could have begun, as in Chess960.
    fn could_castle(&self, right: u8) -> bool {
        let board = self.board();
        let (color, rank) =
            if right.is_ascii_uppercase() { (Color::White, 0) } else { (Color::Black, board.ranks() - 1) };
        let (king, file) = (self.king(color), board.file_of(self.king(color)));
        let rooks = self.by_piece(color, Role::Rook) & board.rank_set(rank);
        let is_meant = |rook: usize| match right.to_ascii_lowercase() {
            b'k' => rook > file,
            b'q' => rook < file,
            letter => usize::from(letter) == usize::from(b'a') + rook,
        };
        board.rank_of(king) == rank
            && (1..board.files() - 1).contains(&file)
            && rooks.iter().any(|rook| is_meant(board.file_of(rook)))
    }

    /// Whether a pawn could just have passed over the square of this name, and be taken there legally.
    fn could_take_en_passant(&self, name: &str) -> bool {
        let (board, is_white) = (self.board(), self.turn() == Color::White);
        let (seen, rank) = (if is_white { *self } else { self.with_colours_swapped() }, board.ranks() - 3);
        let is_named = |&file: &usize| {
            let square = board.square(file, if is_white { rank } else { 2 });
            square.is_some_and(|square| board.name_of(square).eq_ignore_ascii_case(name))
        };
        let Some(target) = (0..board.files()).find(is_named).and_then(|file| board.square(file, rank)) else {
            return false;
        };
        let (origin, victim) = (board.ahead(Color::White, target), board.ahead(Color::Black, target));
        let pawns = |color| seen.by_piece(color, Role::Pawn);
        let is_legal = |taker: Square| {
            let occupied = seen.occupied() ^ taker ^ victim | target;
            seen.attackers(Attacks::of(board), Color::Black, seen.king(Color::White), occupied)
                .is_subset(victim)
        };
        pawns(Color::Black).intersects(victim)
            && !seen.occupied().intersects(origin | target)
            && (seen.attackers_of(target, Color::White) & pawns(Color::White)).iter().any(is_legal)
    }

    /// The placement and the side to move. It fits without allocation, since millions are written.
    pub(crate) fn fen_bytes(&self) -> SmallVec<[u8; 96]> {
        let (board, mut letters, mut fen) = (self.board(), [b'1'; 64], SmallVec::new());
        for (color, role) in Color::BOTH.into_iter().flat_map(|color| Role::ALL.map(|role| (color, role))) {
            let men = self.by_piece(color, role).iter();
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
