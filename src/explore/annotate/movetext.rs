//! Laying the words of a game out in lines.

use super::token::{Token, TokenKind};
use crate::probe::PGN_WIDTH;

#[derive(Default)]
pub(super) struct Movetext {
    text: Vec<u8>,
    /// Where the last line begins.
    line_start: usize,
    /// Variations that are opened together with the next word.
    opening: usize,
    is_after_tags: bool,
}

impl Movetext {
    /// Adds a word as it stood.
    pub(super) fn copy(&mut self, token: &Token) {
        match token.kind {
            TokenKind::Tag => {
                self.whole_line(token.text);
                self.is_after_tags = true;
            }
            TokenKind::LineComment if token.text.starts_with(b"%") => self.whole_line(token.text),
            TokenKind::LineComment => {
                self.word(token.text);
                self.end_line();
            }
            // One that is never closed would swallow the games that follow.
            TokenKind::Comment if !token.text.ends_with(b"}") => {
                self.word(&[token.text.trim_ascii_end(), b"}"].concat())
            }
            TokenKind::Open => self.opening += 1,
            TokenKind::Close if self.opening == 0 && (1..PGN_WIDTH).contains(&self.column()) => {
                self.text.push(b')')
            }
            TokenKind::Move | TokenKind::Glyph | TokenKind::Number
                if token.is_glued && self.opening == 0 && self.column() > 0 =>
            {
                self.text.extend(token.text)
            }
            _ => self.word(token.text),
        }
    }

    /// Adds some text that is to stay in one piece.
    pub(super) fn word(&mut self, word: &[u8]) {
        if std::mem::take(&mut self.is_after_tags) {
            self.break_line();
        }
        let opening = std::mem::take(&mut self.opening);
        match self.column() {
            0 => {}
            column if column + 1 + opening + word.len() > PGN_WIDTH => self.break_line(),
            _ => self.text.push(b' '),
        }
        self.text.extend(std::iter::repeat_n(&b'(', opening).chain(word));
        if let Some(last_line) = word.iter().rev().position(|&byte| byte == b'\n') {
            self.line_start = self.text.len() - last_line;
        }
    }

    /// Takes the whole lines once there are many, so that a long game is not held in memory.
    pub(super) fn take_if_long(&mut self) -> Option<Vec<u8>> {
        (self.line_start > 64 << 10)
            .then(|| self.text.drain(..std::mem::take(&mut self.line_start)).collect())
    }

    /// The rest of the text, with an empty line at its end.
    pub(super) fn finish(mut self) -> Vec<u8> {
        if self.opening > 0 {
            self.word(b"");
        }
        self.end_line();
        self.break_line();
        self.text
    }

    fn column(&self) -> usize {
        self.text.len() - self.line_start
    }

    fn whole_line(&mut self, line: &[u8]) {
        self.end_line();
        self.text.extend(line);
        self.break_line();
    }

    pub(super) fn end_line(&mut self) {
        if self.column() > 0 {
            self.break_line();
        }
    }

    fn break_line(&mut self) {
        self.text.push(b'\n');
        self.line_start = self.text.len();
    }
}
