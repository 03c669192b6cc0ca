//! Writing FEN.

use std::fmt;

use smallvec::SmallVec;

use crate::chess::{Color, Piece, Position, Role};

impl Position {
    /// The third and the fourth field of its FEN.
    pub(crate) fn rights_text(&self) -> String {
        let castlings = self.rules.castlings.into_iter().zip(['K', 'Q', 'k', 'q']);
        let letters = castlings.filter_map(|(castling, letter)| {
            let rook = castling.map(|castling| castling.rook).filter(|&rook| self.rights.contains(rook))?;
            // A letter means the outermost rook, and any other is named by its file.
            let [file, _] = self.board().letters_of(rook);
            let file = if letter.is_ascii_uppercase() { file.to_ascii_uppercase() } else { file };
            Some(if self.rook_of_right(letter as u8).is_some_and(|(_, meant)| meant == rook) {
                letter
            } else {
                file
            })
        });
        let castling = Some(String::from_iter(letters)).filter(|letters| !letters.is_empty());
        let en_passant = self.en_passant_square().map(|square| self.board().name_of(square));
        [castling, en_passant].map(|field| field.unwrap_or("-".into())).join(" ")
    }

    /// Its shortest FEN that loses nothing: with all six fields only if the clock runs.
    pub fn exact_fen(&self) -> String {
        if self.clock > 0 { format!("{self:#}") } else { self.to_string() }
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
        if f.alternate() || !self.rights.is_empty() {
            fen.extend_from_slice(format!(" {}", self.rights_text()).as_bytes());
        }
        if f.alternate() {
            fen.extend_from_slice(format!(" {} 1", self.clock).as_bytes());
        }
        f.pad(&String::from_utf8_lossy(&fen))
    }
}
