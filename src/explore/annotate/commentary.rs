//! The marks, glyphs and comments that follow a move, and which of them an earlier run wrote.

use super::movetext::Movetext;
use super::note::{OldNote, old_notes};
use super::reader::PgnGame;
use super::token::{Token, TokenKind, Tokens, space_length};

/// The marks that may follow a move, in the order of their glyphs from `$1`.
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// What follows one move.
pub(super) struct Commentary<'a> {
    /// The `!` and `?` at the move itself.
    suffix: Vec<u8>,
    tokens: Tokens<'a>,
    /// Whether it has a note that is ours by its words alone.
    has_certain_note: bool,
    /// Otherwise a short note that shares its comment may be ours: in which token, and at which byte.
    short_note: Option<(usize, usize)>,
    /// How many of each mark are ours, and how many the author's.
    our_marks: [usize; 6],
    their_marks: [usize; 6],
}

/// The signs that a game has been annotated before, which gave each of its moves a note.
#[derive(Default)]
pub(super) struct EarlierNotes {
    moves: usize,
    /// How many of them have something like a note.
    noted: usize,
    is_any_certain: bool,
}

impl EarlierNotes {
    pub(super) fn of(game: &PgnGame) -> EarlierNotes {
        let (mut rest, mut earlier) = (game.tokens(), EarlierNotes::default());
        while let Some(played) = rest.find(|token| token.kind == TokenKind::Move) {
            let commentary = Commentary::take(&played, &mut rest, |_| true);
            earlier.moves += 1;
            earlier.noted += usize::from(commentary.has_certain_note || commentary.short_note.is_some());
            earlier.is_any_certain |= commentary.has_certain_note;
        }
        earlier
    }

    /// Whether a short note among other words is ours. In doubt it is the author's, and stays.
    pub(super) fn include(&self, is_up_to_date: bool) -> bool {
        match self.is_any_certain {
            true => 2 * self.noted > self.moves,
            false => self.noted == self.moves && (is_up_to_date || self.moves > 3),
        }
    }
}

impl<'a> Commentary<'a> {
    /// Takes that of a move from the `rest` of its game. `is_ours` judges a short note that shares its
    /// comment, if the move has no other.
    pub(super) fn take(
        played: &Token,
        rest: &mut Tokens<'a>,
        is_ours: impl Fn(&[u8]) -> bool,
    ) -> Commentary<'a> {
        let (all, mut ahead) = (rest.0, rest.clone());
        while ahead.next().is_some_and(|token| is_commentary(&token)) {
            *rest = ahead.clone();
        }
        let tokens = Tokens(&all[..all.len() - rest.0.len()]);
        let suffix: Vec<u8> = played.text.iter().copied().filter(|byte| b"!?".contains(byte)).collect();
        let comments = tokens.clone().map(|token| inside(&token));

        let (mut has_certain_note, mut our_marks, mut is_shared) = (false, [0; 6], [false; 6]);
        for note in comments.clone().flat_map(|text| our_notes(text, None)) {
            has_certain_note = true;
            if let Some(mark) = mark_of(note.mark.as_bytes()) {
                our_marks[mark] += 1;
                is_shared[mark] |= note.is_already_marked;
            }
        }
        let mut firsts = comments
            .enumerate()
            .filter_map(|(place, text)| Some((place, text, old_notes(text).next()?.span)));
        let short_note = (!has_certain_note).then(|| firsts.next()).flatten();
        let short_note = short_note
            .and_then(|(place, text, span)| is_ours(&text[span.clone()]).then_some((place, span.start)));

        let mut their_marks = [0_usize; 6];
        let glyphs = tokens.clone().map(|token| token.text).chain([&suffix[..]]);
        glyphs.filter_map(mark_of).for_each(|mark| their_marks[mark] += 1);
        for mark in 0..MARKS.len() {
            our_marks[mark] = their_marks[mark].saturating_sub(is_shared[mark].into()).min(our_marks[mark]);
            their_marks[mark] -= our_marks[mark];
        }
        Commentary { suffix, tokens, has_certain_note, short_note, our_marks, their_marks }
    }

    /// Whether the author has given the move this mark.
    pub(super) fn has_mark(&self, mark: &str) -> bool {
        mark_of(mark.as_bytes()).is_some_and(|mark| self.their_marks[mark] > 0)
    }

    /// Writes the author's part, with a new note before the first comment. The author's marks become
    /// glyphs, so that the one at the move is the annotator's.
    pub(super) fn write(&self, note: &str, out: &mut Movetext) {
        let (mut note, mut our_marks) = (Some(format!("{{{note}}}")), self.our_marks);
        let mut write_glyph = |text: &[u8], out: &mut Movetext| match mark_of(text) {
            Some(mark) if our_marks[mark] > 0 => our_marks[mark] -= 1,
            Some(mark) => out.word(format!("${}", mark + 1).as_bytes()),
            None if text.is_empty() => {}
            None => out.word(text),
        };
        write_glyph(&self.suffix, out);
        for (place, token) in self.tokens.clone().enumerate() {
            if token.kind == TokenKind::Glyph {
                write_glyph(token.text, out);
                continue;
            } else if token.kind == TokenKind::Number {
                continue;
            }
            note.take().inspect(|note| out.word(note.as_bytes()));
            let (text, mut start) = (inside(&token), 0);
            let mut write_part = |part: &[u8]| {
                if !is_blank(part) {
                    out.word(&[b"{", part.trim_ascii(), b"}"].concat());
                }
            };
            let short_note = self.short_note.filter(|&(token, _)| token == place).map(|(_, at)| at);
            for old in our_notes(text, short_note) {
                write_part(&text[start..old.span.start]);
                start = old.span.end;
            }
            if start > 0 { write_part(&text[start..]) } else { out.copy(&token) }
        }
        note.inspect(|note| out.word(note.as_bytes()));
    }
}

/// The notes in a comment that are ours: all if it has nothing else, and otherwise those that are not
/// short or begin at the given byte.
fn our_notes(text: &[u8], short_note: Option<usize>) -> impl Iterator<Item = OldNote> {
    let end = old_notes(text)
        .try_fold(0, |end, note| is_blank(&text[end..note.span.start]).then_some(note.span.end));
    let has_only_notes = end.is_some_and(|end| is_blank(&text[end..]));
    old_notes(text)
        .filter(move |note| has_only_notes || !note.is_short || short_note == Some(note.span.start))
}

/// The next move's number may stand among it, and is written again with that move.
fn is_commentary(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Glyph | TokenKind::Comment | TokenKind::LineComment)
        || token.kind == TokenKind::Number && !token.text.iter().all(u8::is_ascii_digit)
}

/// What is between the braces of a comment; nothing for other tokens.
fn inside<'a>(token: &Token<'a>) -> &'a [u8] {
    token.text.strip_prefix(b"{").map_or(b"", |text| text.strip_suffix(b"}").unwrap_or(text))
}

fn is_blank(text: &[u8]) -> bool {
    space_length(text) == text.len()
}

/// Which of the marks a glyph is, in either spelling.
fn mark_of(glyph: &[u8]) -> Option<usize> {
    match glyph {
        &[b'$', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'1')),
        _ => MARKS.iter().position(|mark| mark.as_bytes() == glyph),
    }
}
