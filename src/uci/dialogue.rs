//! The dialogue with a GUI.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Instant;

use super::go::Go;
use super::gui::{Gui, command, first_word};
use super::move_search::MoveSearch;
use super::options::{SpinOptions, missing_folders, name_and_value, read_folders, read_games};
use super::score::UciScore;
use crate::chess::Replay;
use crate::error::Illegal;
use crate::error::command::{CommandError, CommandResult, Refused};
use crate::generate::TemporaryTables;
use crate::search::player::History;
use crate::store::SEPARATOR;
use crate::text::excerpt;
use crate::{Analysis, Error, Game, Games, Tablebase, Value};

const NO_MOVE: &str = "(none)";
/// Match runners send these options to every engine.
const IGNORED: [&str; 4] = ["ponder", "clear hash", "uci_chess960", "uci_analysemode"];

/// Gives an error about these folders with its remedy.
type Explain = fn(&Error, &[PathBuf]) -> String;

pub(crate) struct Dialogue {
    gui: Gui,
    tablebase: Tablebase,
    /// Kept from move to move.
    distances: TemporaryTables,
    explain: Explain,
    games: Games,
    /// Whether the game that it starts in is the only one that is offered.
    offers_one: bool,
    game: Game,
    /// `None` after a `position` that was refused, so that no move is given for the one before it.
    history: Option<History>,
    options: SpinOptions,
    /// The `bestmove` that must wait for `stop` or `ponderhit`.
    held: Option<String>,
}

impl Dialogue {
    pub(crate) fn new(
        gui: Gui,
        tablebase: Tablebase,
        explain: Explain,
        games: Games,
        game: Game,
        offers_one: bool,
    ) -> Dialogue {
        let (history, options) = (Some(History::new(game.start())), SpinOptions::DEFAULT);
        let distances = TemporaryTables::for_games(tablebase.pieces());
        Dialogue { gui, tablebase, distances, explain, games, offers_one, game, history, options, held: None }
    }

    /// Replies to each line, until one says to quit. Only a failure to read or to write is an error.
    pub(crate) fn run(mut self) -> CommandResult<()> {
        while let Some(line) = self.gui.take()? {
            let reply = match command(&line) {
                None => Err(Refused(format!("unknown command `{}`", excerpt(&line)))),
                Some(("quit", _)) => break,
                Some(("uci", _)) => Ok(self.identification()),
                Some(("isready", _)) => Ok(vec!["readyok".into()]),
                Some(("setoption", arguments)) => self.set_option(arguments),
                Some(("position", arguments)) => self.set_position(arguments).map(|()| Vec::new()),
                Some(("go", arguments)) => Ok(self.go(Go(arguments))?),
                Some(("stop" | "ponderhit", _)) => Ok(Vec::from_iter(self.held.take())),
                Some(_) => Ok(Vec::new()),
            };
            self.gui.say(reply.unwrap_or_else(|error| vec![self.error_line(&error)]))?;
        }
        Ok(())
    }

    fn identification(&self) -> Vec<String> {
        let playable = self.games.all().filter(|(_, game)| game.is_ok()).map(|(name, _)| name);
        let mut offered = Vec::from_iter(playable.filter(|_| !self.offers_one));
        offered.extend((!offered.contains(&self.game.name())).then(|| self.game.name()));
        offered.sort_unstable();
        let variants: String = offered.iter().map(|name| format!(" var {name}")).collect();
        let folders = Vec::from_iter(self.tablebase.folders().iter().map(|folder| folder.to_string_lossy()));
        let head = [
            format!("id name minitb {}", env!("CARGO_PKG_VERSION")),
            "id author the minitb developers".into(),
            format!("option name UCI_Variant type combo default {}{variants}", self.game),
            "option name VariantPath type string default <empty>".into(),
            format!("option name TablePath type string default {}", folders.join(SEPARATOR)),
        ];
        let tail = ["option name Ponder type check default false".into(), "uciok".into()];
        head.into_iter().chain(SpinOptions::declarations()).chain(tail).collect()
    }

    fn set_option(&mut self, arguments: &str) -> CommandResult<Vec<String>> {
        let (name, value) = name_and_value(arguments);
        match name.to_ascii_lowercase().as_str() {
            "uci_variant" => {
                self.game = self.games.get(value).inspect_err(|_| self.history = None)?;
                self.set_position("startpos")?;
                Ok(vec![info_string(description(&self.game))])
            }
            "variantpath" => {
                self.games = read_games(value)?;
                Ok(Vec::new())
            }
            "tablepath" => {
                self.tablebase = Tablebase::open_all(read_folders(value)?, self.tablebase.pieces());
                Ok(missing_folders(self.tablebase.folders()).map(info_string).collect())
            }
            known if IGNORED.contains(&known) => Ok(Vec::new()),
            _ => self.options.set(&name, value).map(|()| Vec::new()),
        }
    }

    fn set_position(&mut self, arguments: &str) -> CommandResult<()> {
        self.history = None;
        let (start, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
        let usage = "write `position startpos` or `position fen FEN`, then any `moves`";
        let fen = match first_word(start) {
            ("startpos", "") => None,
            ("fen", fen) => Some(fen),
            _ => return Err(Refused(usage.into())),
        };
        let mut replay = match Replay::new(&self.game, fen) {
            // Some GUIs cannot choose a variant.
            Err(Error::Illegal(Illegal::OtherBoard(board, _))) => Replay::new(&Game::of(board), fen),
            replay => replay,
        }?;
        let mut history = History::new(replay.position);
        for text in moves.split_whitespace() {
            replay.play(text)?;
            history.push(replay.position);
        }
        self.history = Some(history);
        Ok(())
    }

    fn go(&mut self, go: Go) -> CommandResult<Vec<String>> {
        self.gui.say(self.held.take())?;
        let mut reply = Vec::new();
        let (best, waits) = self.decide(go).unwrap_or_else(|error| {
            reply.push(self.error_line(&error));
            (NO_MOVE.into(), go.waits())
        });
        self.held = Some(format!("bestmove {best}"));
        reply.extend(self.held.take_if(|_| !waits));
        Ok(reply)
    }

    /// Says the `info` lines of a search. Gives what follows `bestmove`, and whether that must wait.
    fn decide(&self, go: Go) -> CommandResult<(String, bool)> {
        let (began, tablebase, lines) = (Instant::now(), &self.tablebase, self.options.multi_pv);
        let history = self.history.as_ref().ok_or_else(|| Refused("the last position was refused".into()))?;
        let position = history.position();
        let mut analysis = tablebase.analyse(&position)?;
        let notes =
            [keep_only(&mut analysis, go), self.missing_table(&analysis), self.game.remark(&position)];
        self.gui.say(notes.into_iter().flatten().map(info_string))?;

        let moves = Vec::from_iter(analysis.moves.iter().map(|ranked| ranked.played));
        let search = MoveSearch::new(&self.gui, go, history, &moves, began);
        let found = search.run(self.options.searcher(tablebase), &self.distances, lines)?;
        let Some(best) = found.first() else {
            let score = UciScore::Exact(analysis.value.unwrap_or(Value::Draw));
            self.gui.say([format!("info depth 0 score {score}")])?;
            return Ok((NO_MOVE.into(), search.waits()));
        };
        self.gui.say(search.infos(&found))?;
        let words = Vec::from_iter(best.line.iter().take(2).map(|&played| position.uci(played)));
        Ok((words.join(" ponder "), search.waits()))
    }

    /// Says which table would be needed to know everything.
    fn missing_table(&self, analysis: &Analysis) -> Option<String> {
        let unknown = analysis.moves.iter().find(|ranked| ranked.known_after.is_none());
        let (subject, missing) = match self.tablebase.evaluate(&analysis.position) {
            Err(missing) => ("the position is", missing),
            Ok(_) => ("some moves lead", self.tablebase.evaluate(&unknown?.after).err()?),
        };
        let missing = missing.needing(|| self.tablebase.selection_of(&analysis.position));
        Some(format!("{subject} outside the tables: {}", (self.explain)(&missing, self.tablebase.folders())))
    }

    fn error_line(&self, error: &CommandError) -> String {
        let text = error.explain(|error| (self.explain)(error, self.tablebase.folders()));
        info_string(format_args!("error: {text}"))
    }
}

/// What XBoard's adapter sets up its board by, in Fairy-Stockfish's words.
fn description(game: &Game) -> String {
    let (files, ranks) = (game.board().files(), game.board().ranks());
    format!("variant {game} files {files} ranks {ranks} pocket 0 template fairy startpos {:#}", game.start())
}

/// Narrows an analysis to those of the listed moves that are legal, if any is, and tells of the rest.
fn keep_only(analysis: &mut Analysis, go: Go) -> Option<String> {
    let (mut kept, mut skipped) = (Vec::new(), Vec::new());
    for text in go.only() {
        let played = analysis.position.parse_move(text).ok();
        match analysis.moves.iter().find(|ranked| Some(ranked.played) == played) {
            Some(ranked) => kept.push(ranked.played),
            None => skipped.push(text),
        }
    }
    analysis.moves.retain(|ranked| kept.is_empty() || kept.contains(&ranked.played));
    (!skipped.is_empty())
        .then(|| format!("searchmoves skips what is not legal: {}", excerpt(&skipped.join(" "))))
}

/// Text as one line that a GUI shows.
fn info_string(text: impl Display) -> String {
    format!("info string {text}").replace(char::is_control, " ")
}
