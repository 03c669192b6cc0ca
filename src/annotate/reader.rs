//! Splitting the lines of a PGN file into games.

use super::token::{Token, TokenKind, tag_length};
use crate::text::bytes;
use crate::{Error, Result};

/// The words of one game, or of some text between games.
#[derive(Default)]
pub(crate) struct PgnGame {
    pub(super) tokens: Vec<Token>,
    /// The number of its first line.
    pub(crate) line: u64,
    /// Whether it ends within a comment.
    pub(super) has_open_comment: bool,
    has_tags: bool,
    has_moves: bool,
    /// Whether an empty line has come after its tags.
    is_past_tags: bool,
    /// How many variations are open.
    depth: usize,
    bytes: usize,
}

impl PgnGame {
    /// The most bytes of a game, and so of a line.
    pub(crate) const LONGEST: usize = 4 << 20;

    pub(super) fn tag(&self, name: &str) -> Option<String> {
        self.tokens.iter().find_map(|token| token.value_of(name))
    }

    /// Whether it is more than a title or a remark: it has a tag, or a move with a number.
    pub(crate) fn is_game(&self) -> bool {
        let is_first_move = |pair: &[Token]| {
            pair[0].text.contains(&b'.')
                && (pair[0].kind, pair[1].kind) == (TokenKind::Number, TokenKind::Move)
        };
        let starts_with_square =
            |token: &Token| token.text.windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
        self.has_tags
            || self.tokens.windows(2).any(is_first_move)
            || self.tokens.first().is_some_and(starts_with_square)
    }

    /// Whether a tag here must be the next game's.
    fn is_over_at(&self, tag: &Token) -> bool {
        let is_repeated = |name| tag.value_of(name).is_some() && self.tag(name).is_some();
        self.has_moves || self.is_past_tags && ["Event", "FEN"].into_iter().any(is_repeated)
    }
}

/// Takes lines, and gives each game once it is whole.
#[derive(Default)]
pub(crate) struct GameReader {
    game: PgnGame,
    lines: u64,
}

impl GameReader {
    /// Reads one more line, and gives the games that end in it.
    pub(crate) fn read(&mut self, mut line: &[u8]) -> Result<Vec<PgnGame>> {
        let mut ended = Vec::new();
        self.lines += 1;
        self.game.bytes += line.len();
        if self.game.bytes > PgnGame::LONGEST {
            let most = bytes(PgnGame::LONGEST as u128);
            return Err(Error::Limit(format!(
                "line {}: a game is over {most} long; is this PGN?",
                self.lines
            )));
        }
        self.game.is_past_tags |= self.game.has_tags && line.trim_ascii().is_empty();
        if self.game.has_open_comment && !self.continue_comment(&mut line) {
            ended.extend(self.finish());
        }
        while let Some(token) = Token::take(&mut line) {
            if token.kind == TokenKind::Tag && self.game.is_over_at(&token) {
                ended.extend(self.finish());
            }
            if self.add(token) {
                ended.extend(self.finish());
            }
        }
        Ok(ended)
    }

    /// What has been read since the last game, if anything.
    pub(crate) fn finish(&mut self) -> Option<PgnGame> {
        Some(std::mem::take(&mut self.game)).filter(|game| !game.tokens.is_empty())
    }

    /// Takes the part of a line that belongs to the open comment. If the line is a tag, the closing brace
    /// was forgotten: it takes nothing and gives `false`, so that the later games are not lost.
    fn continue_comment(&mut self, line: &mut &[u8]) -> bool {
        if tag_length(line.trim_ascii()) == Some(line.trim_ascii().len()) && line.contains(&b'"') {
            return false;
        }
        let end = line.iter().position(|&byte| byte == b'}');
        let part = line.split_off(..end.map_or(line.len(), |end| end + 1)).unwrap_or_default();
        self.game.has_open_comment = end.is_none();
        self.game
            .tokens
            .last_mut()
            .into_iter()
            .for_each(|comment| comment.text.extend([b"\n", part].concat()));
        true
    }

    /// Tells whether the token ends the game.
    fn add(&mut self, token: Token) -> bool {
        let (game, kind) = (&mut self.game, token.kind);
        if game.tokens.is_empty() {
            game.line = self.lines;
        }
        match kind {
            TokenKind::Tag => game.has_tags = true,
            TokenKind::Move | TokenKind::Number => game.has_moves = true,
            TokenKind::Comment => game.has_open_comment = !token.text.ends_with(b"}"),
            TokenKind::Open => game.depth += 1,
            TokenKind::Close => game.depth = game.depth.saturating_sub(1),
            _ => {}
        }
        game.tokens.push(token);
        kind == TokenKind::Result && game.depth == 0
    }
}
