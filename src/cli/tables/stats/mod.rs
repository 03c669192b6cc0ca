//! `minitb stats`

mod histogram;

use std::collections::BTreeMap;

use crate::cli::args::TableFlags;
use crate::cli::output::{self, Cell, Format, FormatOrOther, format_or};
use crate::cli::{remedy, trust};
use crate::error::command::CommandResult;
use crate::probe::{lacking_sources, narrow_stats};
use crate::store::Inventory;
use crate::verify::Standings;
use crate::{Configuration, Error, Selection, Standing, Stats, TableInfo, Tablebase, Wdl};

const MOST_FAULTS_SHOWN: usize = 20;

/// Reads one figure from the statistics of some tables.
type StatsColumn = fn(&Stats) -> u64;

const FIGURES: [(&str, StatsColumn); 9] = [
    ("legal", Stats::legal),
    ("checkmates", Stats::checkmates),
    ("stalemates", Stats::stalemates),
    ("wins", Stats::wins),
    ("draws", Stats::draws),
    ("losses", Stats::losses),
    ("longest_win", |stats| stats.longest_win().into()),
    ("longest_loss", |stats| stats.longest_loss().into()),
    ("ply_sum", Stats::ply_sum),
];

#[derive(clap::Args)]
pub(crate) struct StatsArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// What a row stands for [default: men, or table if any are named]
    #[arg(long, value_enum)]
    by: Option<By>,
    /// Count the positions of each result and distance: in all, or in each group of --by
    #[arg(long)]
    histogram: bool,
    /// How to print the rows
    #[arg(long, default_value = "text", value_parser = format_or("svg", "A picture of the histogram"))]
    format: FormatOrOther,
}

/// What a row stands for.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum By {
    /// A row for each number of men
    Men,
    /// A row for each configuration
    Table,
}

pub(crate) fn run(args: &StatsArgs) -> CommandResult<()> {
    let (selection, tablebase) = args.tables.open_checking_ranks()?;
    let Inventory { mut tables, mut faults, discarded } = trust::selected(&tablebase, &selection)?;
    let names: Vec<Configuration> = tables.iter().map(|table| table.configuration).collect();
    note_lacking(&tablebase, &selection, &tables)?;
    narrow_stats(&tablebase, selection.board, &mut tables, selection.pawn_ranks)
        .map_err(|error| error.needing(|| selection.covering(names.clone())))?;
    let gaps = output::note_gaps(&selection, &tables, "figures");

    let mut standings = Standings::default();
    let shown = match args.format {
        Some(format) if !args.histogram => {
            if format != Format::Tsv {
                standings = trust::standings(&tablebase, selection.board, names.clone())?;
                let selected = Vec::from_iter(names.iter().map(|table| standings[table]));
                trust::note_doubts(&selected, &selection, &tablebase);
            }
            show(args.by, format, &selection, &tables, &gaps, &standings)
        }
        _ if tables.is_empty() => Ok(()),
        format => histogram::show(&selection, &tables, args.by, format),
    };
    trust::note_discarded(&Vec::from_iter(discarded.into_keys()), &standings);
    // A closed pipe must not hide a bad file, so `shown` counts only if there is none.
    let Some(last) = faults.pop() else { return shown };
    output::note("these figures are incomplete: they leave out what could not be read");
    for fault in faults.iter().take(MOST_FAULTS_SHOWN) {
        output::warn(format_args!("error: {}", remedy::explain(fault, tablebase.folders())));
    }
    Err(last.into())
}

/// Names the missing tables without which some shrunk ones give no values.
fn note_lacking(tablebase: &Tablebase, selection: &Selection, tables: &[TableInfo]) -> CommandResult<()> {
    let lacking = lacking_sources(tablebase, selection.board, tables)?;
    let Some(&first) = lacking.first() else { return Ok(()) };
    let names = Vec::from_iter(lacking.iter().take(MOST_FAULTS_SHOWN).map(ToString::to_string)).join(", ");
    let more = if lacking.len() > MOST_FAULTS_SHOWN { " and more" } else { "" };
    let error = Error::missing(selection.collection(), first).needing(|| selection.covering(lacking));
    let remedy = remedy::explain(&error, tablebase.folders());
    output::note(format_args!("some shrunk tables cannot answer without {names}{more}: there is {remedy}"));
    Ok(())
}

/// The positions of one result whose distance is longer than a limit on moves.
fn past(limit: u16, result: Wdl, stats: &Stats) -> Cell {
    let late =
        stats.by_value().filter(|&(value, _)| Wdl::from(value) == result && value.plies() > Some(limit));
    Cell::count(late.map(|(_, positions)| positions).sum::<u64>())
}

/// The tables of each row.
fn groups(tables: &[TableInfo], by: By) -> impl Iterator<Item = &[TableInfo]> {
    tables.chunk_by(move |a, b| by == By::Men && a.configuration.men() == b.configuration.men())
}

fn show(
    by: Option<By>,
    format: Format,
    selection: &Selection,
    tables: &[TableInfo],
    gaps: &BTreeMap<usize, String>,
    standings: &Standings,
) -> CommandResult<()> {
    let by = by.unwrap_or(if selection.named.is_empty() { By::Men } else { By::Table });
    // The columns of TSV are fixed, so that it can be compared with other programs' figures.
    let with_size = format != Format::Tsv;
    let mut header = if by == By::Men { vec!["men"] } else { vec!["configuration", "men"] };
    header.extend(FIGURES.map(|(name, _)| name));
    let limit = selection.collection().rules.measured_in(selection.metric).limit().filter(|_| with_size);
    header.extend(limit.into_iter().flat_map(|_| ["cursed_wins", "blessed_losses"]));
    header.extend((with_size && by == By::Men).then_some("tables"));
    header.extend(with_size.then_some("bytes"));
    let count = |kind, tables: &[TableInfo]| {
        tables.iter().filter(|table| standings.get(&table.configuration) == Some(&kind)).count()
    };
    let mut kinds =
        vec![("proved", Standing::Proved), ("claimed", Standing::Claimed), ("failed", Standing::Failed)];
    kinds.retain(|&(_, kind)| with_size && (kind == Standing::Proved || count(kind, tables) > 0));
    header.extend(kinds.iter().map(|&(name, _)| name));
    let with_gaps = with_size && by == By::Men && !gaps.is_empty();
    header.extend(with_gaps.then_some("incomplete"));
    let row = |mut cells: Vec<Cell>, group: &[TableInfo]| {
        let sum: Stats = group.iter().map(|table| &table.stats).sum();
        cells.extend(FIGURES.map(|(_, figure)| Cell::count(figure(&sum))));
        cells.extend(
            limit.into_iter().flat_map(|limit| [Wdl::Win, Wdl::Loss].map(|result| past(limit, result, &sum))),
        );
        cells.extend((with_size && by == By::Men).then(|| Cell::count(group.len() as u64)));
        cells.extend(with_size.then(|| Cell::count(group.iter().map(|table| table.bytes).sum::<u64>())));
        cells.extend(kinds.iter().map(|&(_, kind)| match by {
            By::Men => Cell::count(count(kind, group) as u64),
            By::Table => Cell::yes_or_no(count(kind, group) == group.len()),
        }));
        cells
    };
    let mut rows = Vec::new();
    for group in groups(tables, by) {
        let configuration = group[0].configuration;
        let mut label = Vec::from_iter((by == By::Table).then(|| Cell::text(configuration)));
        label.push(Cell::count(configuration.men() as u64));
        let gap = gaps.get(&configuration.men()).map_or(Cell::Empty, Cell::text);
        rows.push(row(label, group).into_iter().chain(with_gaps.then_some(gap)).collect());
    }
    if format != Format::Text {
        return output::table(format, &header, &rows);
    }
    if rows.len() > 1 {
        let mut label = vec![Cell::text("all")];
        label.extend((by == By::Table).then_some(Cell::Empty));
        rows.push(row(label, tables).into_iter().chain(with_gaps.then(|| Cell::text("yes"))).collect());
    }
    output::table(format, &header, &rows)?;
    output::line(format_args!(
        "\nUnique {} positions with White to move. The longest win and loss are in plies{}.{}",
        selection.board,
        selection.metric.unusual().map_or(String::new(), |metric| format!(" of {metric}")),
        if by == By::Men { " `proved` counts tables." } else { "" }
    ))
}
