//! Splitting the lines of a PGN file into games.

use super::token::{LONGEST_TAG, Token, TokenKind, Tokens, find, space_length, tag_length};
use crate::error::command::{CommandError, CommandResult, Refused};
use crate::text::bytes;

/// The tags that a game has only once.
const SINGLE_TAGS: [&str; 2] = ["Event", "FEN"];

/// One game, or some text between games.
#[derive(Default)]
pub(crate) struct PgnGame {
    pub(super) text: Vec<u8>,
    /// The number of its first line.
    pub(crate) line: u64,
    /// Whether it is more than a title or a remark: it has a tag, begins with a move or has one with a number.
    pub(crate) is_game: bool,
    /// Whether it ends within a comment.
    pub(super) has_open_comment: bool,
    /// The most variations that are open at one time.
    pub(super) nesting: usize,
}

impl PgnGame {
    /// The most bytes of a game, and so of a line.
    pub(crate) const LONGEST: usize = 4 << 20;

    pub(super) fn tokens(&self) -> Tokens<'_> {
        Tokens(&self.text)
    }

    pub(super) fn tag(&self, name: &str) -> Option<String> {
        self.tokens().take_while(|token| token.kind != TokenKind::Move).find_map(|token| token.value_of(name))
    }
}

/// What has been read of a game, as far as it tells where the game ends.
#[derive(Default)]
struct GameOutline {
    game: PgnGame,
    words: usize,
    has_moves: bool,
    is_after_number: bool,
    has_single_tag: [bool; 2],
    /// Whether an empty line has come after a tag.
    is_past_tags: bool,
    /// How many variations are open.
    depth: usize,
}

impl GameOutline {
    /// Adds a token, unless it must be the next game's.
    fn add(&mut self, token: &Token) -> bool {
        match token.kind {
            TokenKind::Tag => {
                let single = SINGLE_TAGS.iter().position(|name| token.value_of(name).is_some());
                let is_repeated =
                    single.is_some_and(|at| std::mem::replace(&mut self.has_single_tag[at], true));
                if self.has_moves || self.is_past_tags && is_repeated {
                    return false;
                }
                self.game.is_game = true;
            }
            TokenKind::Move | TokenKind::Null => {
                let has_square =
                    || token.text.windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
                self.game.is_game |= self.is_after_number || self.words == 0 && has_square();
            }
            TokenKind::Comment => self.game.has_open_comment = !token.text.ends_with(b"}"),
            TokenKind::Open => self.depth += 1,
            TokenKind::Close => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.has_moves |= matches!(token.kind, TokenKind::Move | TokenKind::Null | TokenKind::Number);
        self.is_after_number = token.kind == TokenKind::Number && token.text.contains(&b'.');
        self.game.nesting = self.game.nesting.max(self.depth);
        self.words += 1;
        true
    }
}

/// Gives each game of a file as soon as it is whole.
pub(crate) struct GameReader<F> {
    /// Gives a line with its line break, or `None` at the end.
    next_line: F,
    /// Whole lines, in which the next game begins at `start`. Other places are counted from there.
    buffer: Vec<u8>,
    start: usize,
    /// How many lines have ended before it.
    lines: u64,
}

impl<F: FnMut() -> CommandResult<Option<Vec<u8>>>> GameReader<F> {
    pub(crate) fn new(next_line: F) -> GameReader<F> {
        GameReader { next_line, buffer: Vec::new(), start: 0, lines: 0 }
    }

    /// The next game; `None` at the end of the file.
    pub(crate) fn next(&mut self) -> CommandResult<Option<PgnGame>> {
        let (mut outline, mut end, mut at, mut line_breaks) = (GameOutline::default(), 0, 0, 0);
        loop {
            let spaces = space_length(&self.text()[at..]);
            line_breaks += count_lines(&self.text()[at..at + spaces]);
            match outline.words {
                0 => _ = self.take(spaces),
                _ => at += spaces,
            }
            if at > PgnGame::LONGEST {
                return Err(self.too_long());
            } else if at == self.text().len() {
                match self.read_line()? {
                    true => continue,
                    false => break,
                }
            }
            outline.is_past_tags |= outline.game.is_game && line_breaks > 1;
            line_breaks = 0;
            let reach = self.read_token(at)?;
            let Some(token) = Tokens(&self.text()[at..reach]).next().filter(|token| outline.add(token))
            else {
                break;
            };
            at += token.text.len();
            end = at;
            let has_result = token.kind == TokenKind::Result && outline.depth == 0 && outline.game.is_game;
            if (has_result || outline.game.has_open_comment) && at <= PgnGame::LONGEST {
                break;
            }
        }
        let line = self.lines + 1;
        Ok((end > 0).then(|| PgnGame { text: self.take(end).to_vec(), line, ..outline.game }))
    }

    fn text(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    fn take(&mut self, length: usize) -> &[u8] {
        let taken = &self.buffer[self.start..][..length];
        self.lines += count_lines(taken);
        self.start += length;
        taken
    }

    /// Adds a line to the text; `false` at the end of the file.
    fn read_line(&mut self) -> CommandResult<bool> {
        let Some(line) = (self.next_line)()? else { return Ok(false) };
        if line.len() > PgnGame::LONGEST + 1 {
            return Err(self.too_long());
        }
        if self.start > self.buffer.len() / 2 {
            self.buffer.drain(..std::mem::take(&mut self.start));
        }
        self.buffer.extend(line);
        Ok(true)
    }

    /// Reads the lines that the token at some place may need, and gives a place that it does not go past.
    fn read_token(&mut self, at: usize) -> CommandResult<usize> {
        match self.text()[at] {
            b'{' => return self.read_comment(at),
            b'[' if !self.text().ends_with(b"\"]\n") => {
                while self.text().len() < at + LONGEST_TAG && self.read_line()? {}
            }
            _ => {}
        }
        Ok(self.text().len())
    }

    /// A comment ends at its closing brace, whatever is in it. But if a tag begins one of its lines, and
    /// another comment or the end of the file comes before that brace, the brace was forgotten. The comment
    /// then ends before the tag, so that the later games are still read.
    fn read_comment(&mut self, start: usize) -> CommandResult<usize> {
        let (mut at, mut first_tag) = (start + 1, None);
        while at <= PgnGame::LONGEST && (at < self.text().len() || self.read_line()?) {
            let text = self.text();
            if text[at - 1] == b'\n' && first_tag.is_none() {
                let line = &text[at..][..find(&text[at..], b"\n").unwrap_or(0)];
                let line = &line[space_length(line)..];
                first_tag = tag_length(line).filter(|&end| line[..end].ends_with(b"\"]")).map(|_| at);
            }
            at += find(&text[at..], b"{}\n").map_or(text.len() - at, |length| length + 1);
            match text[at - 1] {
                b'}' => return Ok(at),
                b'{' if first_tag.is_some() => break,
                _ => {}
            }
        }
        Ok(first_tag.unwrap_or(at))
    }

    fn too_long(&self) -> CommandError {
        let (line, most) = (self.lines + 1, bytes(PgnGame::LONGEST as u128));
        Refused(format!("line {line}: a game is over {most} long, so the rest is not read; is this PGN?"))
    }
}

fn count_lines(text: &[u8]) -> u64 {
    text.iter().filter(|&&byte| byte == b'\n').count() as u64
}
