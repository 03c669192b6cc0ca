//! Playing through a game and its variations, and writing it back with a note to each move.

use std::cell::OnceCell;
use std::time::Duration;

use super::commentary::{Commentary, EarlierNotes};
use super::evaluator::{MoveEvaluator, is_beyond_tables};
use super::movetext::Movetext;
use super::note;
use super::reader::PgnGame;
use super::setup::{GameDefaults, Setup};
use super::token::{Token, TokenKind, Tokens};
use crate::chess::Replay;
use crate::error::command::{CommandResult, Refused};
use crate::probe::move_number;
use crate::text::{excerpt, grouped};
use crate::{Observer, Result, Tablebase};

/// How many variations may be open at one time.
const DEEPEST_NESTING: usize = 1000;
/// How many flaws of one game are named.
const MOST_FLAWS: usize = 100;

/// What has been annotated so far.
#[derive(Default)]
pub(crate) struct GameTotals {
    pub(crate) games: u64,
    pub(crate) faulty_games: u64,
    pub(crate) moves: u64,
    pub(crate) slips: u64,
    /// How many of the moves have no value, though tables might have given one.
    pub(crate) unknown: u64,
}

pub(crate) struct Annotator<'a> {
    defaults: GameDefaults<'a>,
    evaluator: MoveEvaluator<'a>,
}

/// Where a line of play stands.
#[derive(Clone, Copy)]
struct Cursor {
    replay: Replay,
    ply: usize,
}

/// The main line or a variation. It stands nowhere once a move of it could not be played.
#[derive(Clone, Copy, Default)]
struct Branch {
    now: Option<Cursor>,
    /// Where a variation would start.
    before: Option<Cursor>,
}

impl Branch {
    /// After a move from `cursor`, which has led to `replay` if it could be played.
    fn after(cursor: Cursor, replay: Option<Replay>) -> Branch {
        Branch { now: replay.map(|replay| Cursor { replay, ply: cursor.ply + 1 }), before: Some(cursor) }
    }
}

/// Plays through one game, and writes it back.
struct GameWriter<'a, 'b> {
    game: &'a PgnGame,
    earlier_notes: OnceCell<EarlierNotes>,
    evaluator: &'a mut MoveEvaluator<'b>,
    branch: Branch,
    /// Those that the open variations have left.
    outer: Vec<Branch>,
    out: Movetext,
    totals: &'a mut GameTotals,
    /// Any remark on the game's rules, and then the flaws of its text.
    messages: Vec<String>,
}

impl<'a> Annotator<'a> {
    /// `time` is for each search.
    pub(crate) fn new(
        tablebase: Tablebase,
        time: Duration,
        defaults: GameDefaults<'a>,
        observer: &'a dyn Observer,
    ) -> Annotator<'a> {
        Annotator { defaults, evaluator: MoveEvaluator::new(tablebase, time, observer) }
    }

    /// Writes a game with its notes, and gives what a person should hear of it. What follows a flaw is only
    /// copied. Fails only if a table cannot be read, or the text not written.
    pub(crate) fn annotate(
        &mut self,
        game: &PgnGame,
        totals: &mut GameTotals,
        write: impl Fn(&[u8]) -> Result<()>,
    ) -> Result<Vec<String>> {
        totals.games += u64::from(game.is_game);
        let setup = match game.is_game.then(|| self.prepare(game)) {
            Some(Ok(setup)) => setup,
            refusal => {
                // A comment that is never closed would swallow the games that follow.
                let end: &[u8] = if game.has_open_comment { b"}\n\n" } else { b"\n\n" };
                write(&[game.text.trim_ascii_end(), end].concat())?;
                totals.faulty_games += u64::from(game.is_game);
                return Ok(Vec::from_iter(refusal.and_then(Result::err).map(|error| error.to_string())));
            }
        };
        let mut writer = GameWriter {
            game,
            earlier_notes: OnceCell::new(),
            evaluator: &mut self.evaluator,
            branch: Branch { now: Some(Cursor { replay: setup.start, ply: setup.ply }), before: None },
            outer: Vec::new(),
            out: Movetext::default(),
            totals,
            messages: Vec::from_iter(setup.remark.map(|remark| format!("note: {remark}"))),
        };
        let remarks = writer.messages.len();
        let mut rest = game.tokens();
        while let Some(token) = rest.next() {
            writer.step(&token, &mut rest)?;
            writer.out.take_if_long().map_or(Ok(()), |lines| write(&lines))?;
        }
        if game.has_open_comment {
            writer.flaw("a comment is never closed, and is taken to end with the game; add its `}`");
        } else if !writer.outer.is_empty() {
            writer.flaw("a variation is never closed; add its `)`");
        }
        write(&writer.out.finish())?;
        writer.totals.faulty_games += u64::from(writer.messages.len() > remarks);
        Ok(writer.messages)
    }

    fn prepare(&self, game: &PgnGame) -> CommandResult<Setup> {
        if game.nesting > DEEPEST_NESTING {
            let most = grouped(DEEPEST_NESTING);
            return Err(Refused(format!(
                "its variations are nested more than {most} deep; is a `)` missing?"
            )));
        }
        // Such a tag may have hidden the start.
        let cause = |error| game.tokens().find_map(|token| unclosed_tag(&token)).map_or(error, Refused);
        let setup = Setup::of(game, &self.defaults).map_err(cause)?;
        self.evaluator.tablebase.admit(&setup.start.position)?;
        Ok(setup)
    }
}

impl GameWriter<'_, '_> {
    fn step(&mut self, token: &Token, rest: &mut Tokens) -> Result<()> {
        match (token.kind, self.branch.now) {
            (TokenKind::Move, Some(cursor)) => return self.play(cursor, token, rest),
            (TokenKind::Null, Some(cursor)) => {
                let mut after = cursor.replay;
                self.copy_move(cursor, token, after.pass().map(|()| after));
                return Ok(());
            }
            // The move brings its own number.
            (TokenKind::Number, Some(_)) if is_move_number(token, rest) => return Ok(()),
            (TokenKind::Move | TokenKind::Null, None) => self.branch.before = None,
            (TokenKind::Tag, _) => unclosed_tag(token).into_iter().for_each(|flaw| self.flaw(flaw)),
            (TokenKind::Open, _) => {
                // Before a line's first move, a variation is another way to begin it.
                let start = self.branch.before.or(self.branch.now);
                self.outer.push(std::mem::replace(&mut self.branch, Branch { now: start, before: None }));
            }
            (TokenKind::Close, _) => match self.outer.pop() {
                Some(outer) => self.branch = outer,
                None => self.flaw("a `)` closes no variation"),
            },
            _ => {}
        }
        self.out.copy(&Token { is_glued: token.is_glued && self.branch.now.is_none(), ..*token });
        Ok(())
    }

    /// Takes the glyphs and comments of the move from the `rest`.
    fn play(&mut self, cursor: Cursor, token: &Token, rest: &mut Tokens) -> Result<()> {
        let (Cursor { replay: Replay { position, .. }, ply }, mut after) = (cursor, cursor.replay);
        let read = after
            .play(&token.as_text())
            .and_then(|played| self.evaluator.tablebase.admit(&after.position).map(|()| played));
        let played = match read {
            Ok(played) => played,
            Err(error) => {
                self.copy_move(cursor, token, Err(error));
                return Ok(());
            }
        };
        self.branch = Branch::after(cursor, Some(after));
        let assessment = self.evaluator.assess(&position, played)?;
        self.totals.moves += 1;
        self.totals.slips += u64::from(assessment.slip.is_some());
        self.totals.unknown += u64::from(assessment.judgement.is_none() && !is_beyond_tables(&position));

        let new_note = |is_marked| note::write(&position, played, &assessment, is_marked);
        let commentary = Commentary::take(token, rest, |old| {
            let earlier = self.earlier_notes.get_or_init(|| EarlierNotes::of(self.game));
            earlier.include(old == new_note(false).as_bytes())
        });
        let mark = assessment.slip.as_ref().map_or("", |slip| note::mark(slip.changes_result));
        self.out.end_line();
        self.out.word(format!("{} {}{mark}", move_number(ply), position.san(played)).as_bytes());
        commentary.write(&new_note(commentary.has_mark(mark)), &mut self.out);
        Ok(())
    }

    /// Writes a move that gets no note, and goes on from the position after it if there is one.
    fn copy_move(&mut self, cursor: Cursor, token: &Token, after: Result<Replay>) {
        let Cursor { replay: Replay { position, .. }, ply } = cursor;
        if let Err(error) = &after {
            let within = if self.outer.is_empty() { "" } else { " of a variation" };
            self.flaw(format!("{:?}'s move {}{within}: {error}", position.turn(), ply / 2 + 1));
        }
        self.branch = Branch::after(cursor, after.ok());
        self.out.end_line();
        self.out.word(&[move_number(ply).as_bytes(), b" ", token.text].concat());
    }

    fn flaw(&mut self, text: impl Into<String>) {
        match self.messages.len() {
            ..MOST_FLAWS => self.messages.push(text.into()),
            MOST_FLAWS => self.messages.push("it has more faults, which are not listed".into()),
            _ => {}
        }
    }
}

fn unclosed_tag(token: &Token) -> Option<String> {
    (token.kind == TokenKind::Tag && !token.text.ends_with(b"]"))
        .then(|| format!("the tag `{}` is never closed; end it with `\"]`", excerpt(&token.as_text())))
}

/// Digits without a dot number a move only if one follows.
fn is_move_number(number: &Token, rest: &Tokens) -> bool {
    let is_move =
        |next: Token| matches!(next.kind, TokenKind::Move | TokenKind::Null) || next.text.starts_with(b".");
    !number.text.iter().all(u8::is_ascii_digit) || rest.clone().next().is_some_and(is_move)
}
