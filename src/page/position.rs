//! All that the page shows of a position. Each move comes with the FEN after it, so that the page
//! needs no rules of its own.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::site::Site;
use crate::chess::Judgement;
use crate::error::command::{CommandResult, Refused};
use crate::search::player::{History, Player};
use crate::{
    Analysis, Category, Color, Diagram, Error, Evaluation, Metric, Move, Position, Result, Searcher,
    Tablebase, Wdl,
};

/// What one search may take, and before that the wait for distances that are being solved.
const SEARCH_TIME: Duration = Duration::from_secs(2);
const SEARCH_BYTES: u64 = 256 << 20;
pub(crate) const DISTANCE_WAIT: Duration = Duration::from_secs(4);
/// The same for a move of a game.
const MOVE_TIME: Duration = Duration::from_millis(500);
const MOVE_DISTANCE_WAIT: Duration = Duration::from_millis(1500);
const MOST_PLIES: usize = 500;

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct FenQuery {
    fen: String,
    game: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct PictureQuery {
    fen: String,
    game: String,
    /// `b` for Black.
    bottom: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct GameQuery {
    fen: String,
    game: String,
    /// In UCI, with commas or spaces between them.
    moves: String,
    /// Makes the player weaker: it has no tables, and looks so many plies ahead.
    depth: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct PositionView {
    fen: String,
    #[serde(flatten)]
    rating: Rating,
    ending: Option<&'static str>,
    check: bool,
    moves: Vec<RatedMove>,
    line: Vec<Step>,
    /// Why a value or the line is not known, and the remedy.
    missing: Option<String>,
    /// Whether the result is proved by search.
    searched: bool,
    /// Whether the result is a table's, and the distance to mate is searched or solved.
    distance_searched: bool,
    /// Whether a search has left the result or its distance open.
    gave_up: bool,
}

#[derive(Serialize)]
struct Rating {
    /// Under the limit on moves, unless that is open.
    result: &'static str,
    /// The category, where the limit makes a draw or may do so.
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
    /// 0 unless it is a win or a loss, and `None` if only that much is certain.
    plies: Option<u16>,
    /// In words, a distance in another metric: `a capture, promotion or mate in 5 plies`.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<String>,
}

#[derive(Serialize)]
struct Step {
    uci: String,
    san: String,
    fen: String,
}

#[derive(Serialize)]
pub(super) struct RatedMove {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    rating: Rating,
    /// Whether it is known to be best.
    best: bool,
}

/// The player's move.
#[derive(Serialize)]
pub(super) struct ChosenMove {
    #[serde(flatten)]
    rated: RatedMove,
    /// Whether it is proved not to lose.
    safe: bool,
}

pub(super) fn report(site: &Site, query: FenQuery) -> CommandResult<PositionView> {
    Ok(PositionView::of_tables(site, &site.tablebase, &site.games.position(&query.fen, &query.game)?)?)
}

/// The same, with what solving the distances or a short search can add.
pub(super) fn search(site: &Site, query: FenQuery) -> CommandResult<PositionView> {
    let position: &Position = &site.games.position(&query.fen, &query.game)?;
    let (mut analysis, began) = (site.tablebase.analyse(position)?, Instant::now());
    let (has_result, has_value) = (analysis.evaluation().is_some(), analysis.value.is_some());
    let solved = (analysis.known.is_some() && !has_value)
        .then(|| site.distances.tables_for(position, Metric::Dtm, &|| began.elapsed() > DISTANCE_WAIT));
    let solved = solved.flatten().and_then(|solved| PositionView::of_tables(site, &solved, position).ok());
    if let Some(view) = solved.filter(|view| view.rating.plies.is_some() && !view.line.is_empty()) {
        return Ok(PositionView { distance_searched: true, ..view });
    } else if has_value {
        return Ok(PositionView::of_tables(site, &site.tablebase, position)?);
    }
    let tablebase = site.search_tables();
    let searcher = Searcher::new(&tablebase).time(SEARCH_TIME).within(Site::search_threads()?, SEARCH_BYTES);
    let conclusion = searcher.solve(position)?;
    conclusion.add_to(&mut analysis);
    let line = match conclusion.line_to_mate() {
        Some(line) => Ok(line.to_vec()),
        None if analysis.value.is_some() => Ok(Vec::new()),
        None => Player::of(searcher).best_line(position, false),
    };
    Ok(PositionView {
        searched: analysis.is_searched && !has_result,
        distance_searched: has_result && analysis.value.is_some(),
        gave_up: analysis.value.is_none(),
        ..PositionView::new(site, &analysis, line)?
    })
}

/// The board as a picture, for the page to save.
pub(super) fn draw(site: &Site, query: PictureQuery) -> CommandResult<String> {
    let bottom = if query.bottom == "b" { Color::Black } else { Color::White };
    Ok(Diagram::new(&site.games.position(&query.fen, &query.game)?).bottom(bottom).to_string())
}

/// The player's move in a game.
pub(super) fn choose(site: &Site, game: GameQuery) -> CommandResult<ChosenMove> {
    let played = Vec::from_iter(game.moves.split([',', ' ']).filter(|text| !text.is_empty()));
    if played.len() > MOST_PLIES {
        return Err(Refused(format!("a game may have {MOST_PLIES} plies; send only the last of them")));
    }
    let mut history = History::new(site.games.position(&game.fen, &game.game)?);
    for text in played {
        let position = history.position();
        history.push(position.play(position.parse_move(text)?));
    }
    let position = history.position();
    let moves = Vec::from_iter(position.legal_moves(site.tablebase.pieces()));
    let no_tables = game.depth.map(|_| site.tablebase.emptied());
    let searcher =
        Searcher::new(no_tables.as_ref().unwrap_or(&site.tablebase)).time(MOVE_TIME).within(1, SEARCH_BYTES);
    let player = match game.depth {
        Some(_) => Player::of(searcher),
        None => Player { searcher, source: &*site.distances, max_wait: MOVE_DISTANCE_WAIT },
    };
    let is_deep_enough = |depth| game.depth.is_some_and(|most| depth >= most);
    let review = |depth, _: &[_]| {
        if is_deep_enough(depth) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let chosen = player.suggest(&history, &moves, 1, review)?.pop();
    let chosen = chosen.ok_or_else(|| Refused(format!("the game is over at {position}")))?;
    let step = Step::new(&position, chosen.line[0]);
    let judged = |known| Judgement { known, category: Category::of_move(&position, chosen.line[0], known) };
    let safe = chosen.known.map_or(chosen.is_safe, |known| known.result != Wdl::Loss);
    Ok(ChosenMove {
        rated: RatedMove { step, rating: Rating::new(chosen.known.map(judged)), best: chosen.is_best },
        safe,
    })
}

impl PositionView {
    /// From some tables alone.
    fn of_tables(site: &Site, tablebase: &Tablebase, position: &Position) -> Result<PositionView> {
        let analysis = tablebase.analyse(position)?;
        let player = Player::of(Searcher::new(tablebase));
        let line = match analysis.known {
            // A table that has only results is not expected to give a line.
            Some(Evaluation { distance: None, .. }) if analysis.value.is_none() => Ok(Vec::new()),
            _ => player.best_line(position, false),
        };
        PositionView::new(site, &analysis, line)
    }

    fn new(site: &Site, analysis: &Analysis, line: Result<Vec<Move>>) -> Result<PositionView> {
        let (tablebase, position) = (&site.tablebase, &analysis.position);
        let (line, broken) = match line {
            Err(error @ (Error::Missing { .. } | Error::Castling { .. } | Error::Damaged { .. })) => {
                (Vec::new(), Some(error))
            }
            line => (line?, None),
        };
        let advance = |position: &mut Position, played| {
            Some(Step::new(&std::mem::replace(position, position.play(played)), played))
        };
        let best = Vec::from_iter(analysis.best_moves().map(|ranked| ranked.played));
        let choices = analysis.moves.iter().map(|ranked| RatedMove {
            step: Step::new(position, ranked.played),
            rating: Rating::new(ranked.judgement()),
            best: best.contains(&ranked.played),
        });
        // The look-up's own error tells a table that is absent from one that lacks the position.
        let unknown = analysis.moves.iter().filter(|ranked| ranked.known_after.is_none());
        let mut wanted = [position].into_iter().chain(unknown.map(|ranked| &ranked.after));
        let missing = wanted.find_map(|position| tablebase.evaluate(position).err());
        Ok(PositionView {
            fen: position.exact_fen(),
            rating: Rating::new(analysis.judgement()),
            ending: ending(position),
            check: position.is_check(),
            moves: choices.collect(),
            line: line.into_iter().scan(*position, advance).collect(),
            missing: missing
                .or(broken)
                .map(|error| site.wording.explain(&error.needing(|| tablebase.selection_of(position)))),
            searched: false,
            distance_searched: false,
            gave_up: false,
        })
    }
}

fn ending(position: &Position) -> Option<&'static str> {
    match position.has_legal_move() {
        false if position.is_check() => Some("checkmate"),
        false => Some("stalemate"),
        true if position.is_at_limit() => Some("move limit"),
        true if position.men() == 2 => Some("bare kings"),
        true => position.has_insufficient_material().then_some("insufficient material"),
    }
}

impl Rating {
    fn new(judgement: Option<Judgement>) -> Rating {
        let level = Rating { result: "unknown", limit: None, plies: Some(0), distance: None };
        let Some(Judgement { known, category }) = judgement else { return level };
        let (result, limit) = (category.result().name(), Some(category.name()));
        if category.is_drawn_by_limit() {
            return Rating { result, limit, ..level };
        }
        let plies = known.value().map(|value| value.plies().unwrap_or(0));
        let other = known.distance.filter(|distance| distance.metric != Metric::Dtm);
        Rating {
            result,
            limit: limit.filter(|_| category.is_open()),
            plies,
            distance: other.map(|distance| distance.to_string()),
        }
    }
}

impl Step {
    fn new(position: &Position, played: Move) -> Step {
        Step { uci: position.uci(played), san: position.san(played), fen: position.play(played).exact_fen() }
    }
}
