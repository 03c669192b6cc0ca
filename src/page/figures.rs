//! The page's statistics.

use std::cmp::Reverse;
use std::slice;

use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::site::Site;
use super::small_set::{has_all, small_set};
use crate::chess::Collection;
use crate::error::command::CommandResult;
use crate::probe::incompleteness;
use crate::text::counted;
use crate::{Board, Metric, Selection, Stats, TableInfo, Value};

/// The most configurations in one answer; 3x4 has 184,756.
const MOST_ROWS: usize = 50;
/// The most damaged files that are named.
const MOST_FAULTS: usize = 20;

#[derive(Deserialize)]
pub(super) struct Brevity {
    /// Whether to look only at the tables of the small set. The figures of all may be far away.
    #[serde(default)]
    brief: bool,
}

#[derive(Deserialize)]
pub(super) struct Sorting {
    #[serde(default)]
    sort: Sort,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sort {
    #[default]
    Men,
    Longest,
    Positions,
}

#[derive(Serialize)]
struct Figures {
    name: String,
    men: usize,
    legal: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    longest_win: u16,
    longest_loss: u16,
    /// By rising distance. WDL has none.
    histogram: Vec<Bar>,
    /// Why the figures cover less than their name says.
    incomplete: Option<String>,
}

/// The positions that are won, or lost, at one distance.
#[derive(Serialize)]
struct Bar {
    plies: u16,
    wins: bool,
    positions: u64,
}

impl Figures {
    fn new(name: String, metric: Metric, tables: &[TableInfo], incomplete: Option<String>) -> Figures {
        let stats: Stats = tables.iter().map(|table| &table.stats).sum();
        let bars = stats.by_value().filter(|_| metric != Metric::Wdl).filter_map(|(value, positions)| {
            Some(Bar { plies: value.plies()?, wins: value > Value::Draw, positions })
        });
        Figures {
            name,
            men: tables.last().map_or(0, |table| table.configuration.men()),
            legal: stats.legal(),
            wins: stats.wins(),
            draws: stats.draws(),
            losses: stats.losses(),
            longest_win: stats.longest_win(),
            longest_loss: stats.longest_loss(),
            histogram: bars.collect(),
            incomplete,
        }
    }

    fn of_level(game: &Selection, level: &[TableInfo]) -> Figures {
        let name = format!("{} men", level[0].configuration.men());
        Figures::new(name, game.metric, level, incompleteness(game, level))
    }

    fn of_table(game: &Selection, table: &TableInfo) -> Figures {
        let alone = Selection { named: vec![table.configuration], ..game.clone() };
        let tables = slice::from_ref(table);
        Figures::new(table.configuration.to_string(), game.metric, tables, incompleteness(&alone, tables))
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    /// That of the figures: the one asked for if it has tables, or else the first that has.
    metric: &'static str,
    /// Those that have tables.
    metrics: Vec<&'static str>,
    total: Figures,
    by_men: Vec<Figures>,
    /// A sentence for each damaged file, which the figures leave out.
    faults: Vec<String>,
    pieces: String,
    /// The name of the game, and then those of the board's other games.
    games: Vec<String>,
    /// The name and the start of each known game, on any board.
    starts: Vec<[String; 2]>,
    command: String,
    small_set_men: usize,
    has_small_set: bool,
    is_owner: bool,
    /// Whether the server generates tables for its owner.
    generates: bool,
}

#[derive(Serialize)]
pub(super) struct Listing {
    matches: usize,
    rows: Vec<Figures>,
}

pub(super) fn boards(site: &Site) -> CommandResult<Vec<String>> {
    Ok(site.tablebase.boards()?.iter().map(Board::to_string).collect())
}

pub(super) fn summary(site: &Site, filter: Filter, Brevity { brief }: Brevity) -> CommandResult<Summary> {
    let all = filter.selection(site)?;
    let Collection { board, metric: asked, rules, .. } = all.collection();
    let offered = small_set(rules, site.tablebase.pieces());
    let men = if brief { offered.most_men() } else { board.area() };
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    for &metric in site.tablebase.metrics() {
        let inventory = site.tablebase.only(metric).under(rules).inventory(board, men)?;
        faults.extend(
            inventory.faults.iter().take(MOST_FAULTS - faults.len()).map(|fault| site.wording.explain(fault)),
        );
        found.extend((!inventory.tables.is_empty()).then_some((metric, inventory)));
    }
    let metrics = found.iter().map(|(metric, _)| metric.name()).collect();
    let has_small_set = found
        .iter()
        .any(|(metric, inventory)| *metric == offered.metric && has_all(&offered, &inventory.tables));
    let (metric, inventory) =
        found.into_iter().min_by_key(|&(metric, _)| metric != asked).unwrap_or_default();
    let (game, tables) = (Selection { metric, ..all }, filter.apply(inventory.tables)?);
    let levels = tables.chunk_by(|left, right| left.configuration.men() == right.configuration.men());
    let by_men: Vec<Figures> = levels.map(|level| Figures::of_level(&game, level)).collect();
    Ok(Summary {
        metric: metric.name(),
        metrics,
        total: Figures::new(String::new(), metric, &tables, why_incomplete(&by_men, inventory.faults.len())),
        by_men,
        faults,
        pieces: game.types().to_string(),
        games: site.games.names(rules, &filter.game),
        starts: site.games.starts(site.tablebase.pieces()),
        command: site.wording.command(&offered),
        small_set_men: offered.most_men(),
        has_small_set,
        is_owner: site.is_owner,
        generates: site.generates,
    })
}

/// Why the sum of some levels is less than everything through the highest of them, if it is.
fn why_incomplete(levels: &[Figures], damaged: usize) -> Option<String> {
    if damaged > 0 {
        return Some(format!("without {}", counted(damaged as u64, "damaged file", "damaged files")));
    }
    (2..).zip(levels).find_map(|(men, level)| match &level.incomplete {
        _ if level.men != men => Some(format!("no tables of {men} men")),
        reason => reason.as_ref().map(|reason| format!("the {men}-men figures have {reason}")),
    })
}

pub(super) fn tables(site: &Site, filter: Filter, Sorting { sort }: Sorting) -> CommandResult<Listing> {
    let game = filter.selection(site)?;
    let mut tables = filter.apply(
        site.tablebase.of_collection(game.collection()).inventory(game.board, game.board.area())?.tables,
    )?;
    let exact = filter.exact();
    tables.sort_by_cached_key(|table| {
        let size = match sort {
            Sort::Men => 0,
            Sort::Longest => u64::from(table.stats.longest_win()),
            Sort::Positions => table.stats.legal(),
        };
        Reverse((exact == Some(table.configuration), size))
    });
    let rows = tables.iter().take(MOST_ROWS).map(|table| Figures::of_table(&game, table));
    Ok(Listing { matches: tables.len(), rows: rows.collect() })
}
