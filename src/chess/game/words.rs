//! Rules as words, for the names of files, for certificates, and for games without a name.

use std::fmt;
use std::str::FromStr;

use super::rules::{Castling, Rules};
use crate::chess::{Board, Pieces};
use crate::error::Syntax;
use crate::text::excerpt;
use crate::{Error, Result};

impl Rules {
    /// A word for each difference from Kryukov's rules.
    pub(crate) fn words(self) -> Vec<String> {
        let (board, mut words) = (self.board, Vec::new());
        words.extend((self.pieces != Pieces::ALL).then(|| self.pieces.to_string()));
        if self.promotions != self.pieces & Pieces::OFFICERS {
            words.push(format!(
                "to{}",
                String::from_iter(self.promotions.officers().map(|role| role.letter()))
            ));
        }
        if self.double_step != 0 {
            let ranks = ('1'..='8').enumerate().filter(|&(rank, _)| self.double_step >> rank & 1 != 0);
            words.push(format!("step{}", String::from_iter(ranks.map(|(_, digit)| digit))));
        }
        words.extend(self.en_passant.then(|| "ep".into()));
        for Castling { king, target, rook } in self.castlings.into_iter().flatten() {
            words.push([king, target, rook].map(|square| board.name_of(square)).concat());
        }
        words.extend(self.move_limit.map(|moves| format!("limit{moves}")));
        words
    }

    /// The inverse of [`Rules::words`], in either letter case.
    pub(crate) fn from_words<'a>(board: Board, words: impl IntoIterator<Item = &'a str>) -> Option<Rules> {
        let mut rules = Rules::plain(board);
        for word in words.into_iter().map(str::to_ascii_lowercase) {
            if let Some(letters) = word.strip_prefix("to") {
                rules.promotions = letters.parse().ok()?;
            } else if let Some(ranks) = word.strip_prefix("step") {
                let rank = |digit| ('1'..='8').position(|each| each == digit);
                rules.double_step = ranks.chars().try_fold(0, |all, digit| Some(all | 1 << rank(digit)?))?;
            } else if word == "ep" {
                rules.en_passant = true;
            } else if let Some(moves) = word.strip_prefix("limit") {
                rules.move_limit = Some(moves.parse().ok().filter(|&moves| moves > 0)?);
            } else if let Some(castling) = read_castling(board, &word) {
                let is_black = board.rank_of(castling.king) > 0;
                rules.castlings[2 * usize::from(is_black) + usize::from(castling.rook < castling.king)] =
                    Some(castling);
            } else {
                rules.pieces = word.parse().ok()?;
            }
        }
        rules.checked().ok()
    }
}

fn read_castling(board: Board, word: &str) -> Option<Castling> {
    let [king, target, rook] = [0..2, 2..4, 4..word.len()].map(|name| board.square_named(word.get(name)?));
    Some(Castling { king: king?, target: target?, rook: rook? })
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&[vec![format!("mini{}", self.board)], self.words()].concat().join("-"))
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rules> {
        let mut words = text.trim().split('-');
        let board =
            words.next().and_then(|name| name.to_ascii_lowercase().strip_prefix("mini")?.parse().ok());
        board
            .and_then(|board| Rules::from_words(board, words))
            .ok_or_else(|| Syntax::Rules(excerpt(text)).into())
    }
}
