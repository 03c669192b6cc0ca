//! The words of PGN, as people and programs write them.

use std::borrow::Cow;

use crate::Role;

/// One word, with its text as it stood.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a [u8],
    /// Whether no space comes before it.
    pub(super) is_glued: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// `[Name "value"]`. One that is never closed ends with its line.
    Tag,
    /// `12.` or `12...`
    Number,
    /// A move with its marks, or any other word that has a letter or a digit.
    Move,
    /// `--` or `Z0`: the side passes.
    Null,
    /// `$4`, `!?`, `+-` or `N`
    Glyph,
    /// In braces. One that is never closed ends with the text.
    Comment,
    /// From `;` or `%` to the end of the line.
    LineComment,
    Open,
    Close,
    Result,
}

/// How far a tag may go on in later lines, in bytes: far past the 255 that PGN allows.
pub(super) const LONGEST_TAG: usize = 4096;
const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];
/// A novelty, a diagram and an editor's remark.
const LETTER_GLYPHS: [&str; 5] = ["N", "TN", "D", "[D]", "RR"];
const DASHES: &str = "-–—−";

/// The words of some text.
#[derive(Clone)]
pub(super) struct Tokens<'a>(pub(super) &'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let spaces = space_length(self.0);
        let text = &self.0[spaces..];
        let (kind, length) = match text.first()? {
            b'{' => (TokenKind::Comment, find(text, b"}").map_or(text.len(), |at| at + 1)),
            b';' | b'%' => (TokenKind::LineComment, line_length(text)),
            b'(' => (TokenKind::Open, 1),
            b')' => (TokenKind::Close, 1),
            _ => tag_length(text).map_or_else(|| word(text), |length| (TokenKind::Tag, length)),
        };
        self.0 = &text[length..];
        Some(Token { kind, text: &text[..length], is_glued: spaces == 0 })
    }
}

impl Token<'_> {
    pub(super) fn as_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.text)
    }

    /// The value of a tag, if it has this name.
    pub(super) fn value_of(&self, name: &str) -> Option<String> {
        let text = (self.kind == TokenKind::Tag).then(|| self.as_text())?;
        let is_padding = |letter: char| letter.is_whitespace() || "\"“”".contains(letter);
        let (own, value) = text[1..].trim_end_matches(']').trim().split_once(is_padding)?;
        own.eq_ignore_ascii_case(name).then(|| value.trim_matches(is_padding).to_owned())
    }
}

/// The place of the first of some bytes.
pub(super) fn find(text: &[u8], any: &[u8]) -> Option<usize> {
    text.iter().position(|byte| any.contains(byte))
}

fn line_length(text: &[u8]) -> usize {
    find(text, b"\n").unwrap_or(text.len())
}

/// The first character and its length. PGN is in Latin-1 by its standard, and in UTF-8 by custom.
fn first_letter(text: &[u8]) -> Option<(char, usize)> {
    let letter = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next();
    Some(letter.map_or((char::from(text[0]), 1), |letter| (letter, letter.len_utf8())))
}

/// The length of the first character if it is of some kind, and otherwise 0.
fn one(text: &[u8], is_of_kind: impl Fn(char) -> bool) -> usize {
    first_letter(text).filter(|&(letter, _)| is_of_kind(letter)).map_or(0, |(_, length)| length)
}

/// The length of the characters of some kind that a text starts with.
fn run(text: &[u8], is_of_kind: impl Fn(char) -> bool) -> usize {
    let mut length = 0;
    while let more @ 1.. = one(&text[length..], &is_of_kind) {
        length += more;
    }
    length
}

/// Text pasted from a page has other spaces too, and files that were joined have byte order marks.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(super) fn space_length(text: &[u8]) -> usize {
    run(text, is_space)
}

fn is_in_word(letter: char) -> bool {
    !is_space(letter) && !"{;()[$".contains(letter)
}

/// Punctuation and the Informant's signs, but nothing that could stand for a piece in some language or font.
fn is_sign(letter: char) -> bool {
    let is_symbol = ('\u{2010}'..='\u{2aff}').contains(&letter) && Role::from_figurine(letter).is_none();
    (letter.is_ascii_punctuation() || is_symbol || "±Δ".contains(letter))
        && is_in_word(letter)
        && !"*.…".contains(letter)
}

/// The length of the tag that some text starts with. Its value ends at the first quote that is not escaped.
/// Few programs escape anything, so if no bracket follows there it ends at the first quote that one follows.
pub(super) fn tag_length(text: &[u8]) -> Option<usize> {
    let name = text.strip_prefix(b"[")?.trim_ascii_start();
    name.first().filter(|first| first.is_ascii_alphabetic())?;
    let rest = &name[run(name, |letter| letter.is_ascii_alphanumeric() || letter == '_')..];
    let value = rest.trim_ascii_start();
    let start = text.len() - value.len();
    if !value.starts_with(b"\"") {
        let end = start + find(value, b"[]\n")?;
        return (text[end] == b']' && end > start).then_some(end + 1);
    }
    let (mut first_end, mut is_escaped, mut is_regular, mut is_later_line) = (None, false, true, false);
    for (at, &byte) in text.iter().enumerate().skip(start + 1) {
        if byte == b'"' {
            let end =
                text[at + 1..].trim_ascii_start().strip_prefix(b"]").map(|rest| text.len() - rest.len());
            if is_regular && !is_escaped && end.is_some() {
                return end;
            }
            (first_end, is_regular) = (first_end.or(end), is_regular && is_escaped);
        }
        is_escaped = byte == b'\\' && !is_escaped;
        is_later_line |= byte == b'\n';
        let is_past = is_later_line && (byte == b'[' || at >= LONGEST_TAG || text[at..].starts_with(b"\n\n"));
        if is_past || first_end.is_some() && (is_later_line || !is_regular) {
            break;
        }
    }
    first_end.or_else(|| Some(text[..line_length(text)].trim_ascii_end().len()))
}

/// The kind and the length of the word that some text starts with.
fn word(text: &[u8]) -> (TokenKind, usize) {
    if let Some(known) = known_word(text) {
        return known;
    }
    // A move ends where a result or a sign begins. With anything else behind it, it is no move.
    let is_whole = |&end: &usize| match known_word(&text[end..]) {
        Some((TokenKind::Number, length)) => text[end..][..length].ends_with(b"."),
        Some(_) => true,
        None => one(&text[end..], |next| is_in_word(next) && !is_sign(next)) == 0,
    };
    match (move_length(text).filter(is_whole), run(text, is_sign)) {
        (Some(length), _) => (TokenKind::Move, length),
        (None, signs @ 1..) => (TokenKind::Glyph, signs),
        (None, 0) => {
            let first = one(text, |_| true);
            let word = &text[..first + run(&text[first..], is_in_word)];
            (
                if word.iter().any(u8::is_ascii_alphanumeric) { TokenKind::Move } else { TokenKind::Glyph },
                word.len(),
            )
        }
    }
}

/// A result, a number, a null move, or a glyph that is not made of signs.
fn known_word(text: &[u8]) -> Option<(TokenKind, usize)> {
    let digits = |text| run(text, |letter| letter.is_ascii_digit());
    let ends_word = |&length: &usize| one(&text[length..], char::is_alphanumeric) == 0;
    let listed = |words: &[&str]| {
        let mut found = words.iter().filter(|word| text.starts_with(word.as_bytes()));
        found.find_map(|word| Some(word.len()).filter(|end| *word == "--" || ends_word(end)))
    };
    let (number, marks) = (digits(text), |from| run(&text[from..], |letter| "!?".contains(letter)));
    let dots = run(&text[number..], |letter| ".…".contains(letter));
    if let Some(length) = result_length(text).filter(ends_word) {
        Some((TokenKind::Result, length))
    } else if let Some(length) =
        listed(&NULL_MOVES).filter(|&end| one(&text[end..], |next| "+-".contains(next)) == 0)
    {
        Some((TokenKind::Null, length + marks(length)))
    } else if dots > 0 || number > 0 && one(&text[number..], is_in_word) == 0 {
        Some((TokenKind::Number, number + dots))
    } else if let Some(rest) = text.strip_prefix(b"$") {
        Some((TokenKind::Glyph, 1 + digits(rest)))
    } else {
        listed(&LETTER_GLYPHS)
            .filter(|_| move_length(text).is_none())
            .map(|length| (TokenKind::Glyph, length))
    }
}

/// Of `*`, `1-0`, `0-1` or a draw, with any dash and with the halves written in any way.
fn result_length(text: &[u8]) -> Option<usize> {
    // In half points.
    let score = |text: &[u8]| {
        let scores = [("1/2", 1), ("0.5", 1), ("1", 2), ("0", 0)];
        let written = scores.into_iter().find(|(score, _)| text.starts_with(score.as_bytes()));
        written.map(|(score, halves)| (score.len(), halves)).or(match one(text, |letter| letter == '½') {
            0 => None,
            length => Some((length, 1)),
        })
    };
    if text.starts_with(b"*") {
        return Some(1);
    }
    let (first, white) = score(text)?;
    let gap = |at: usize| at + usize::from(text.get(at) == Some(&b' '));
    let dash = one(&text[gap(first)..], |letter| letter == ':' || DASHES.contains(letter));
    let second = gap(gap(first) + dash);
    match score(&text[second..]) {
        Some((length, black)) if dash > 0 && white + black == 2 => Some(second + length),
        _ => (white == 1 && !text.starts_with(b"0")).then_some(first),
    }
}

/// Of what has the shape of a move: up to its last square, then a promotion, a check and marks.
fn move_length(text: &[u8]) -> Option<usize> {
    let is_figurine = |letter| Role::from_figurine(letter).is_some();
    let mut end = one(text, |letter| "KQRBNP".contains(letter) || is_figurine(letter));
    let is_pawn = end == 0 || one(text, |letter| "P♙♟".contains(letter)) > 0;
    end += one(&text[end..], |letter| matches!(letter, '\u{fe0e}' | '\u{fe0f}'));
    let (mut at, mut last_square) = (end, None);
    // The longest has five characters, as in `c3xd4`.
    for _ in 0..5 {
        at += one(&text[at..], |letter| matches!(letter, 'a'..='h' | '1'..='8') || "x×:-–".contains(letter));
        if matches!(text[..at], [.., b'a'..=b'h', b'1'..=b'8']) {
            last_square = Some(at);
        }
    }
    end = last_square?;
    let opening = one(&text[end..], |letter| "=/(".contains(letter));
    let role = one(&text[end + opening..], |letter| "QRBNqrbn".contains(letter) || is_figurine(letter));
    let is_bracketed = text[end..].starts_with(b"(");
    if is_pawn && role > 0 && (!is_bracketed || text[end + opening + role..].starts_with(b")")) {
        end += opening + role + usize::from(is_bracketed);
    }
    end += run(&text[end..], |letter| "+#!?".contains(letter));
    // The plus of `+-`, `+/-` or `+=` is no check.
    let is_verdict = one(&text[end..], |next| "/=".contains(next) || DASHES.contains(next)) > 0;
    Some(end - usize::from(is_verdict && text[end - 1] == b'+'))
}
