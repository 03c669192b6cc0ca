//! The annotator's note to a move: writing it, and finding it again among the author's words.

use std::ops::Range;

use super::evaluator::Assessment;
use super::token::{find, space_length};
use crate::chess::Judgement;
use crate::text::counted;
use crate::{Category, Metric, Move, Position, Value};

const PREFIX: &str = "tb:";
/// Other programs keep a mark only once, so the note tells when it is also the author's.
const ALREADY_MARKED: &str = "; already marked";

/// The mark for a slip.
pub(super) fn mark(changes_result: bool) -> &'static str {
    if changes_result { "??" } else { "?!" }
}

/// The note to a move, without braces.
pub(super) fn write(position: &Position, played: Move, assessment: &Assessment, is_marked: bool) -> String {
    let evaluation = match assessment.judgement {
        _ if position.play(played).is_stalemate() => "draws by stalemate".into(),
        judgement => judgement.map_or("unknown".into(), words),
    };
    let better = assessment.slip.as_ref().map(|slip| {
        let marked = if is_marked { ALREADY_MARKED } else { "" };
        format!("; better is {}, which {}{marked}", position.san(slip.better), words(slip.better_judgement))
    });
    format!("{PREFIX} {evaluation}{}", better.unwrap_or_default())
}

/// What a move does, in few words.
fn words(Judgement { known, category }: Judgement) -> String {
    let unless = if category.is_open() { Category::UNLESS_LIMIT } else { "" };
    match known.value() {
        _ if category.is_drawn_by_limit() => format!("draws {}", Category::BY_LIMIT),
        Some(Value::Win(plies)) => format!("wins in {}{unless}", counted(plies, "ply", "plies")),
        Some(Value::Loss(plies)) => format!("loses in {}{unless}", counted(plies, "ply", "plies")),
        _ => format!("{known}{unless}"),
    }
}

/// Words in a comment that [`write`] could have written, however they are spaced now.
pub(super) struct OldNote {
    pub(super) span: Range<usize>,
    /// Whether it has a single word, as in `tb: draws`. A sentence of the author's may begin so.
    pub(super) is_short: bool,
    /// The mark that was written with it, if any, and whether the author had given the same.
    pub(super) mark: &'static str,
    pub(super) is_already_marked: bool,
}

/// The notes in a comment, from left to right.
pub(super) fn old_notes(comment: &[u8]) -> impl Iterator<Item = OldNote> {
    let starts = (0..comment.len()).filter(|&at| comment[at..].starts_with(PREFIX.as_bytes()));
    starts.filter(|&at| at == 0 || !comment[at - 1].is_ascii_alphanumeric()).filter_map(|start| {
        let mut rest = Phrases(&comment[start + PREFIX.len()..]);
        let (result, is_short) = rest.evaluation()?;
        let end = |rest: Phrases| comment.len() - rest.0.len();
        let plain = OldNote { span: start..end(rest), is_short, mark: "", is_already_marked: false };
        let has_better = rest.take("; better is") && rest.take_move() && rest.take(", which");
        let Some((better, _)) = has_better.then(|| rest.evaluation()).flatten() else { return Some(plain) };
        let is_already_marked = rest.take(ALREADY_MARKED);
        Some(OldNote {
            span: start..end(rest),
            is_short: false,
            mark: mark(better != result),
            is_already_marked,
        })
    })
}

/// The rest of a comment. Each method takes something from its start if that is there, and says whether it was.
#[derive(Clone, Copy)]
struct Phrases<'a>(&'a [u8]);

impl Phrases<'_> {
    /// `#` stands for a number.
    fn take(&mut self, phrase: &str) -> bool {
        let rest = phrase.split(' ').try_fold(self.0, |rest, word| {
            let rest = &rest[space_length(rest)..];
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            if word == "#" {
                (digits > 0).then(|| &rest[digits..])
            } else {
                rest.strip_prefix(word.as_bytes())
            }
        });
        let ends_word = |rest: &&[u8]| !rest.first().is_some_and(u8::is_ascii_alphanumeric);
        rest.filter(ends_word).map(|rest| self.0 = rest).is_some()
    }

    fn take_move(&mut self) -> bool {
        let rest = &self.0[space_length(self.0)..];
        find(&rest[..rest.len().min("Qa1xb2=Q+ ".len())], b",: \n").map(|end| self.0 = &rest[end..]).is_some()
    }

    /// Gives the result's verb, and whether it stands alone.
    fn evaluation(&mut self) -> Option<(&'static str, bool)> {
        let verb = ["wins", "loses", "draws", "unknown"].into_iter().find(|verb| self.take(verb))?;
        let mut take_plies =
            |start: &str| ["ply", "plies"].iter().any(|unit| self.take(&format!("{start} # {unit}")));
        let goes_on = match verb {
            "unknown" => false,
            "draws" => self.take("by stalemate") || self.take(Category::BY_LIMIT),
            _ => {
                let ends = Metric::ALL.into_iter().map(Metric::end);
                let mut distances =
                    ends.flat_map(|end| ["", " at most"].map(|bound| format!(", with {end} in{bound}")));
                let has_distance = take_plies("in") || distances.any(|start| take_plies(&start));
                self.take(Category::UNLESS_LIMIT) || has_distance
            }
        };
        Some((verb, !goes_on))
    }
}
