//! The words of PGN, as people and programs write them.

/// One word, with its text as it stood.
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) text: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// `[Name "value"]`
    Tag,
    /// `12.` or `12...`
    Number,
    /// Any other word that has a letter or a digit, and `--`.
    Move,
    /// `$4`, `!?` or `+-`
    Glyph,
    /// In braces. It lacks the closing one if it goes on in the next line.
    Comment,
    /// From `;` to the end of the line, or a whole line that starts with `%`.
    LineComment,
    Open,
    Close,
    Result,
}

/// Far past the 255 that PGN allows. Without a bound, each bracket would have the whole line searched.
const LONGEST_TAG: usize = 4096;
const RESULTS: [&str; 7] = ["1-0", "0-1", "1/2-1/2", "½-½", "1–0", "0–1", "*"];

impl Token {
    /// Takes the first from what is left of a line.
    pub(super) fn take(line: &mut &[u8]) -> Option<Token> {
        *line = skip_spaces(line);
        let through = |end: u8| line.iter().position(|&byte| byte == end).map_or(line.len(), |at| at + 1);
        let (kind, length) = match line.first()? {
            b'{' => (TokenKind::Comment, through(b'}')),
            b';' | b'%' => (TokenKind::LineComment, line.len()),
            b'(' => (TokenKind::Open, 1),
            b')' => (TokenKind::Close, 1),
            _ => tag_length(line).map_or_else(|| word(line), |length| (TokenKind::Tag, length)),
        };
        Some(Token { kind, text: line.split_off(..length)?.to_vec() })
    }

    pub(super) fn as_text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.text)
    }

    /// The value of a tag, if it has this name.
    pub(super) fn value_of(&self, name: &str) -> Option<String> {
        let text = (self.kind == TokenKind::Tag).then(|| self.as_text())?;
        let (own, value) = text.strip_prefix('[')?.strip_suffix(']')?.trim().split_once([' ', '\t', '"'])?;
        let value = value.trim_matches([' ', '\t', '"', '“', '”']);
        own.eq_ignore_ascii_case(name).then(|| value.to_owned())
    }
}

/// Text pasted from a page has other spaces too, and files that were joined have byte order marks.
fn space_length(text: &[u8]) -> usize {
    let others = ["\u{a0}", "\u{feff}", "\u{1a}"].map(str::as_bytes);
    let other = || others.into_iter().find(|space| text.starts_with(space)).map_or(0, <[u8]>::len);
    if text.first().is_some_and(u8::is_ascii_whitespace) { 1 } else { other() }
}

fn skip_spaces(mut text: &[u8]) -> &[u8] {
    while let length @ 1.. = space_length(text) {
        text = &text[length..];
    }
    text
}

/// The length of the tag that some text starts with. Few programs escape the quotes within a value, so
/// it ends at the first quote with a bracket behind it.
pub(super) fn tag_length(text: &[u8]) -> Option<usize> {
    text.strip_prefix(b"[")?.trim_ascii_start().first().filter(|first| first.is_ascii_alphabetic())?;
    let mut ends = (1..=text.len().min(LONGEST_TAG)).filter(|&end| text[end - 1] == b']').peekable();
    let first = ends.peek().copied();
    ends.find(|&end| text[..end - 1].trim_ascii_end().ends_with(b"\"")).or(first)
}

/// The kind and the length of the word that some text starts with.
fn word(text: &[u8]) -> (TokenKind, usize) {
    let is_end = |&at: &usize| b"{;()[$".contains(&text[at]) || space_length(&text[at..]) > 0;
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let dots = text[digits..].iter().take_while(|&&byte| byte == b'.').count();
    let ellipsis = if text[digits + dots..].starts_with("…".as_bytes()) { "…".len() } else { 0 };
    if dots + ellipsis > 0 {
        return (TokenKind::Number, digits + dots + ellipsis);
    }
    let word = &text[..(1..text.len()).find(is_end).unwrap_or(text.len())];
    let kind = match word {
        _ if RESULTS.iter().any(|result| result.as_bytes() == word) => TokenKind::Result,
        _ if digits == word.len() => TokenKind::Number,
        [b'$', ..] => TokenKind::Glyph,
        _ if word == b"--" || word.iter().any(u8::is_ascii_alphanumeric) => TokenKind::Move,
        _ => TokenKind::Glyph,
    };
    (kind, word.len())
}
