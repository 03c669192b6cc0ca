//! Playing through a game and its variations, and writing it back with a note to each move.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::appraiser::{Appraiser, Assessment};
use super::movetext::Movetext;
use super::reader::PgnGame;
use super::setup::Setup;
use super::token::{Token, TokenKind};
use crate::probe::move_number;
use crate::text::counted;
use crate::{Error, Evaluation, Move, Observer, Pieces, Position, Result, Tablebase, Value};

/// What the annotator's own comments begin with, so that a second run can replace them.
const OWN_COMMENT: &str = "{tb: ";
/// The marks that may follow a move, in the order of their glyphs from `$1`.
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// Something that a person should hear of a game.
pub(crate) enum Flaw {
    /// It has no position to start from, so it is only copied.
    Start(Error),
    /// Its text is faulty, and what follows the fault is only copied.
    Text(String),
    /// Its rules may not be ours.
    Remark(String),
}

/// A game with its notes.
#[derive(Default)]
pub(crate) struct Annotated {
    pub(crate) text: Vec<u8>,
    pub(crate) flaws: Vec<Flaw>,
    pub(crate) moves: u64,
    pub(crate) slips: u64,
    /// How many of the moves have no value.
    pub(crate) unknown: u64,
}

pub(crate) struct Annotator<'a> {
    open: &'a dyn Fn(Option<Pieces>) -> Tablebase,
    /// For each search.
    time: Duration,
    /// For games whose tags give none.
    start: Option<Position>,
    observer: &'a dyn Observer,
    appraisers: FxHashMap<Option<Pieces>, Appraiser<'a>>,
}

/// Where a line of play stands.
#[derive(Clone, Copy)]
struct Cursor {
    position: Position,
    ply: usize,
}

/// The main line or a variation. It stands nowhere once a move of it could not be played.
#[derive(Clone, Copy, Default)]
struct Branch {
    now: Option<Cursor>,
    /// Where a variation would start.
    before: Option<Cursor>,
}

/// One game on its way through.
struct Playthrough<'a, 'b> {
    appraiser: &'a mut Appraiser<'b>,
    branch: Branch,
    /// Those that the open variations have left.
    outer: Vec<Branch>,
    out: Movetext,
    done: Annotated,
}

impl<'a> Annotator<'a> {
    /// `open` gives the tables for the piece types that a game's tags call for, if they do.
    pub(crate) fn new(
        open: &'a dyn Fn(Option<Pieces>) -> Tablebase,
        time: Duration,
        start: Option<Position>,
        observer: &'a dyn Observer,
    ) -> Annotator<'a> {
        Annotator { open, time, start, observer, appraisers: FxHashMap::default() }
    }

    /// Fails only if a table cannot be read.
    pub(crate) fn annotate(&mut self, game: &PgnGame) -> Result<Annotated> {
        let setup = match Setup::of(game, self.start) {
            _ if !game.is_game() => return Ok(copied(game, None)),
            Ok(setup) => setup,
            Err(error) => return Ok(copied(game, Some(error))),
        };
        let new = || Appraiser::new((self.open)(setup.pieces), self.time, self.observer);
        let appraiser = self.appraisers.entry(setup.pieces).or_insert_with(new);
        if let Err(error) = appraiser.admit(&setup.start) {
            return Ok(copied(game, Some(error)));
        }
        let branch = Branch { now: Some(Cursor { position: setup.start, ply: setup.ply }), before: None };
        let done =
            Annotated { flaws: Vec::from_iter(setup.remark.map(Flaw::Remark)), ..Annotated::default() };
        let mut playthrough =
            Playthrough { appraiser, branch, outer: Vec::new(), out: Movetext::default(), done };
        let mut rest = game.tokens.as_slice();
        while let Some(token) = rest.split_off_first() {
            playthrough.step(token, &mut rest)?;
        }
        Ok(playthrough.finish(game))
    }
}

fn copied(game: &PgnGame, error: Option<Error>) -> Annotated {
    let mut out = Movetext::default();
    game.tokens.iter().for_each(|token| out.copy(token));
    Annotated { text: out.finish(), flaws: Vec::from_iter(error.map(Flaw::Start)), ..Annotated::default() }
}

fn is_own_comment(token: &Token) -> bool {
    token.text.starts_with(OWN_COMMENT.as_bytes())
}

impl Playthrough<'_, '_> {
    fn step(&mut self, token: &Token, rest: &mut &[Token]) -> Result<()> {
        match (token.kind, self.branch.now) {
            (TokenKind::Move, Some(cursor)) => return self.play(cursor, token, rest),
            // The move brings its own number, and a new note.
            (TokenKind::Number, Some(_)) => return Ok(()),
            (TokenKind::Comment, Some(_)) if is_own_comment(token) => return Ok(()),
            (TokenKind::Move, None) => self.branch.before = None,
            (TokenKind::Open, _) => {
                // Before a line's first move, a variation is another way to begin it.
                let start = self.branch.before.or(self.branch.now);
                self.outer.push(std::mem::replace(&mut self.branch, Branch { now: start, before: None }));
            }
            (TokenKind::Close, _) => match self.outer.pop() {
                Some(outer) => self.branch = outer,
                None => self.done.flaws.push(Flaw::Text("a `)` closes no variation".into())),
            },
            _ => {}
        }
        self.out.copy(token);
        Ok(())
    }

    /// Takes the glyphs of the move from the `rest`.
    fn play(&mut self, cursor: Cursor, token: &Token, rest: &mut &[Token]) -> Result<()> {
        let (Cursor { position, ply }, text) = (cursor, token.as_text());
        let read = position
            .parse_move(&text)
            .and_then(|played| self.appraiser.admit(&position.play(played)).map(|()| played));
        self.branch = Branch { now: None, before: Some(cursor) };
        let played = match read {
            Ok(played) => played,
            Err(error) => {
                let within = if self.outer.is_empty() { "" } else { " of a variation" };
                let (number, mover) = (ply / 2 + 1, position.turn());
                self.done.flaws.push(Flaw::Text(format!("{mover:?}'s move {number}{within}: {error}")));
                self.out.end_line();
                self.out.word(&[move_number(ply).as_bytes(), b" ", &token.text].concat());
                return Ok(());
            }
        };
        self.branch.now = Some(Cursor { position: position.play(played), ply: ply + 1 });
        let assessment = self.appraiser.appraise(&position, played)?;
        self.done.moves += 1;
        self.done.slips += u64::from(assessment.slip.is_some());
        self.done.unknown += u64::from(assessment.worth.is_none());

        let mark = assessment.slip.as_ref().map_or("", |slip| if slip.changes_result { "??" } else { "?!" });
        self.out.end_line();
        self.out.word(format!("{} {}{mark}", move_number(ply), position.san(played)).as_bytes());
        // A mark of the author's becomes a glyph, so the one at the move is always the annotator's.
        let glyphs;
        (glyphs, *rest) =
            rest.split_at(rest.iter().take_while(|token| token.kind == TokenKind::Glyph).count());
        let is_noted = rest.first().is_some_and(is_own_comment);
        let theirs = MARKS.iter().position(|&mark| mark == &text[text.trim_end_matches(['!', '?']).len()..]);
        theirs.filter(|_| !is_noted).inspect(|place| self.out.word(format!("${}", place + 1).as_bytes()));
        glyphs.iter().for_each(|glyph| self.out.copy(glyph));
        self.out.word(note(&position, played, &assessment).as_bytes());
        Ok(())
    }

    fn finish(mut self, game: &PgnGame) -> Annotated {
        if game.has_open_comment {
            self.done.flaws.push(Flaw::Text(
                "a comment is never closed, and is taken to end with the game; add its `}`".into(),
            ));
        } else if !self.outer.is_empty() {
            self.done.flaws.push(Flaw::Text("a variation is never closed; add its `)`".into()));
        }
        Annotated { text: self.out.finish(), ..self.done }
    }
}

/// The comment to a move.
fn note(position: &Position, played: Move, assessment: &Assessment) -> String {
    let worth = match assessment.worth {
        _ if position.play(played).is_stalemate() => "draws by stalemate".into(),
        worth => worth.map_or("unknown".into(), words),
    };
    let better = assessment
        .slip
        .as_ref()
        .map(|slip| format!("; better is {}, which {}", position.san(slip.better), words(slip.better_worth)));
    format!("{OWN_COMMENT}{worth}{}}}", better.unwrap_or_default())
}

/// What a move does, in few words.
fn words(worth: Evaluation) -> String {
    match worth.value() {
        Some(Value::Win(plies)) => format!("wins in {}", counted(plies, "ply", "plies")),
        Some(Value::Loss(plies)) => format!("loses in {}", counted(plies, "ply", "plies")),
        _ => worth.to_string(),
    }
}
