//! The figures that need no tables.

use std::collections::hash_map::Entry;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::outcome::OurFigure::{self, Exact, Incomparable, Text};
use super::outcome::unknown;
use super::time_budget::TimeBudget;
use crate::count::{self, Configurations, Estimate, Positions, SideLimits, narrow};
use crate::error::command::CommandResult;
use crate::index::Scheme;
use crate::verify::published::{Figure, Scope};
use crate::{Board, Configuration, PawnRanks, Pieces, Position, Searcher, Selection, Tablebase, Value};

/// Indexes with their sizes.
type Sizes = Vec<(Configuration, u128)>;

/// Keeps what several figures share.
#[derive(Default)]
pub(super) struct CountCache {
    configurations: FxHashMap<Board, Configurations>,
    levels: FxHashMap<(Positions, Board, usize), u128>,
    lists: FxHashMap<(Board, String), Sizes>,
}

impl CountCache {
    /// `None` if the figure needs tables.
    pub(super) fn compute(
        &mut self,
        figure: &Figure<'_>,
        budget: &mut TimeBudget,
    ) -> CommandResult<Option<OurFigure>> {
        let board = figure.board;
        let men = limit(figure, "men=");
        let estimate = || {
            Estimate::ALL.into_iter().find(|way| way.name() == figure.scope).ok_or_else(|| unknown(figure))
        };
        let total = |sizes: &Sizes| at(men, sizes).sum::<u128>();
        Ok(Some(match figure.name {
            "king pairs" => Exact(count::king_pairs(board, figure.scope == "with pawns") as u128),
            "configurations" => {
                let whole = || Configurations::of(&Selection::through(board, board.area()));
                let per_side = limit(figure, "per-side=").unwrap_or(usize::MAX);
                let all = self.configurations.entry(board).or_insert_with(whole);
                Exact(
                    all.count(|extent| {
                        men.is_none_or(|men| extent.men == men) && extent.per_side <= per_side
                    }),
                )
            }
            "legal" => self.positions(Positions::Legal, figure, budget)?,
            "checkmates" => self.positions(Positions::Checkmates, figure, budget)?,
            "stalemates" => self.positions(Positions::Stalemates, figure, budget)?,
            "estimate" => rounded(estimate()?.of(board)?, figure),
            "estimate divisor" => rounded(estimate()?.divisor()?, figure),
            "combinations" => Exact(at(men, self.list(board, list_name(figure))?).count() as u128),
            "Heinz/Wirth index" => Exact(total(self.list(board, list_name(figure))?)),
            "Heinz/Wirth saving in percent" => {
                let before = total(self.list(board, "listed")?) as f64;
                rounded(100.0 * (1.0 - total(self.list(board, list_name(figure))?) as f64 / before), figure)
            }
            "index" => {
                let selection = Selection { board, men, ..Selection::default() };
                let sizes = count::index_sizes(Scheme::Reduced, &selection, SideLimits::default())?;
                Incomparable(total(&sizes))
            }
            "mate in moves" => return short_mate(&figure.scope.parse()?),
            _ => return Ok(None),
        }))
    }

    fn positions(
        &mut self,
        positions: Positions,
        figure: &Figure<'_>,
        budget: &mut TimeBudget,
    ) -> CommandResult<OurFigure> {
        let board = figure.board;
        let levels = match figure.plain_scope().ok_or_else(|| unknown(figure))? {
            Scope::All => 2..=board.area(),
            Scope::Men(men) => men..=men,
            Scope::Table(table) => {
                let cost = positions.cost(board, table.men(), false);
                if cost > budget.affordable() {
                    return Ok(budget.too_long(cost));
                }
                let counts = budget.time(cost, || {
                    positions.by_table(crate::Rules::plain(board), PawnRanks::All, &[table], &())
                })?;
                return Ok(Exact(narrow(counts[0])?));
            }
        };
        let cost = |men| positions.cost(board, men, false);
        let open = levels.clone().filter(|&men| !self.levels.contains_key(&(positions, board, men)));
        let whole_cost = open.map(cost).sum();
        if whole_cost > budget.affordable() {
            return Ok(budget.too_long(whole_cost));
        }
        let mut sum = 0;
        for men in levels {
            sum += *match self.levels.entry((positions, board, men)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(narrow(budget.time(cost(men), || positions.with_men(board, men))?)?)
                }
            };
        }
        Ok(Exact(sum))
    }

    /// One of Kominek's lists of material, or a single combination.
    fn list(&mut self, board: Board, name: &str) -> CommandResult<&Sizes> {
        let new = match self.lists.entry((board, name.into())) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(new) => new,
        };
        let (pieces, pawn_ranks) = ("QRBP".parse()?, PawnRanks::Middle);
        let mut selection =
            Selection { board, pieces, pawn_ranks, per_side: Some(8), ..Selection::default() };
        let mut limits = SideLimits { per_type: Some(5), pawns_per_side: Some(4) };
        match name {
            "listed" => {}
            "with knights" => selection.pieces = "QRBNP".parse()?,
            "possible" => selection.possible = Some("KQRBPPPP".parse()?),
            "unpruned" => (selection.per_side, limits.per_type) = (Some(9), None),
            _ => selection.named = vec![name.parse()?],
        }
        Ok(new.insert(count::index_sizes(Scheme::HeinzWirth, &selection, limits)?))
    }
}

/// The moves to mate, if a search finds them at once. A longer mate is left to the tables, since
/// whether the search gets that far would depend on the machine.
fn short_mate(position: &Position) -> CommandResult<Option<OurFigure>> {
    const MOST_MOVES: u16 = 4;
    let no_tables = Tablebase::open_all(Vec::<&str>::new(), Pieces::ALL);
    let conclusion = Searcher::new(&no_tables).time(Duration::from_millis(50)).solve(position)?;
    let win = conclusion.evaluation.and_then(|known| known.value()).filter(|&value| value > Value::Draw);
    let moves = win.and_then(Value::moves).filter(|&moves| moves <= MOST_MOVES);
    Ok(moves.map(|moves| Exact(moves.into())))
}

/// The number after a word of the scope, such as `men=`.
fn limit(figure: &Figure<'_>, word: &str) -> Option<usize> {
    figure.scope.split(' ').find_map(|part| part.strip_prefix(word)?.parse().ok())
}

/// The scope without its number of men.
fn list_name<'a>(figure: &Figure<'a>) -> &'a str {
    let after_men = figure.scope.strip_prefix("men=").and_then(|rest| rest.split_once(' '));
    after_men.map_or(figure.scope, |(_, name)| name)
}

/// The sizes of the indexes with this many men, or of all.
fn at(men: Option<usize>, sizes: &Sizes) -> impl Iterator<Item = u128> {
    sizes.iter().filter(move |(name, _)| men.is_none_or(|men| name.men() == men)).map(|&(_, size)| size)
}

/// Our number with as many decimal places as the published one has.
fn rounded(ours: f64, figure: &Figure<'_>) -> OurFigure {
    let decimals = figure.value.split_once('.').map_or("", |(_, decimals)| decimals);
    let places = decimals.bytes().take_while(u8::is_ascii_digit).count();
    Text(if decimals.contains('e') { format!("{ours:.places$e}") } else { format!("{ours:.places$}") })
}
