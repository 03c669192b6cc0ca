//! `minitb generate`

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::output::{self, Cell, Format, grouped};
use super::work::{self, Work};
use crate::generate::{Budget, Run};
use crate::solve::Batch;
use crate::verify::published::{self, Comparison, Scope, Verdict};
use crate::{Error, PawnRanks, Pieces, Result, Selection, Stats, TableInfo};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    work: Work,
    /// Stop cleanly after this long, such as 8h; the same command goes on from there
    #[arg(long, value_name = "TIME", value_parser = work::duration)]
    time: Option<Duration>,
    /// Do just one job of `minitb plan`, whose subtables must be there
    #[arg(long, value_name = "ARMIES", conflicts_with_all = ["named", "men", "pawns", "per_side", "possible", "shrink"])]
    job: Option<String>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.work.threads.install()?;
    let selection = args.work.selection()?;
    let run = Run { budget: Budget::new(args.work.memory)?, ..args.work.run(&selection)? };
    work::stop_on_signals(&run.stop)?;
    let time_is_up = args.time.map(|time| work::stop_after(time, &run.stop));
    let outcome = match &args.job {
        Some(armies) => run.generate_only(&Batch::parse(armies, &selection)?),
        None => run.generate().and_then(|()| summarise(&selection, &run.tables()?)),
    };
    match outcome {
        Err(Error::Stopped) if time_is_up.is_some_and(|is_up| is_up.load(Ordering::SeqCst)) => {
            output::warn("the time is up; run the same command again to go on");
            Ok(())
        }
        outcome => outcome,
    }
}

/// Prints the tables' counts beside the published ones, and fails if any differs.
fn summarise(selection: &Selection, tables: &[TableInfo]) -> Result<()> {
    let (board, everything) = (selection.board, Selection { board: selection.board, ..Selection::default() });
    let mut groups: BTreeMap<(usize, String), Vec<&TableInfo>> = BTreeMap::new();
    for table in tables {
        let name = if selection.named.is_empty() {
            table.configuration.men().to_string()
        } else {
            table.configuration.to_string()
        };
        groups.entry((table.configuration.men(), name)).or_default().push(table);
    }
    let mut groups: Vec<(String, Option<Scope>, Vec<&TableInfo>)> = groups
        .into_iter()
        .map(|((men, name), group)| match selection.named.is_empty() {
            true => (name, (group.len() == everything.with_men(men).len()).then_some(Scope::Men(men)), group),
            false => (name, Some(Scope::Table(group[0].configuration)), group),
        })
        .collect();
    if selection.named.is_empty() {
        let is_whole = groups.iter().filter(|(_, scope, _)| scope.is_some()).count() == board.area() - 1;
        groups.push(("all".into(), is_whole.then_some(Scope::All), tables.iter().collect()));
    }

    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    let mut differences = 0;
    for (name, scope, group) in groups {
        let stats: Stats = group.iter().map(|table| &table.stats).sum();
        let is_standard =
            selection.pieces == Pieces::ALL && group.iter().all(|table| table.pawn_ranks == PawnRanks::All);
        let compared = scope
            .filter(|_| is_standard)
            .map_or(Vec::new(), |scope| published::compare(board, scope, &stats));
        let beside = |figure: &str| {
            compared.iter().find(|row| row.figure.name == figure).map_or(Cell::Empty, published_cell)
        };
        rows.push(vec![
            Cell::text(&name),
            Cell::count(group.len() as u64),
            Cell::count(stats.legal()),
            beside("legal"),
            Cell::count(stats.checkmates()),
            beside("checkmates"),
            Cell::count(stats.longest_win().div_ceil(2)),
            beside("longest mate in moves"),
            Cell::count(group.iter().map(|table| table.bytes).sum::<u64>()),
        ]);
        differences += compared.iter().filter(|row| row.verdict == Verdict::Differs).count();
        let is_shown =
            |row: &&Comparison| ["legal", "checkmates", "longest mate in moves"].contains(&row.figure.name);
        let noted = compared.iter().filter(|row| row.verdict != Verdict::Agrees || !is_shown(row));
        let subject = if let Some(Scope::Men(men)) = scope { format!("{men} men") } else { name };
        notes.extend(noted.map(|Comparison { figure, ours, verdict }| {
            let published = figure.value.parse::<u128>().map_or(figure.value.into(), grouped);
            format!(
                "{subject}, {}: ours {}, published {published} ({}): {verdict}",
                figure.name,
                grouped(*ours),
                figure.source
            )
        }));
    }

    let first = if selection.named.is_empty() { "men" } else { "table" };
    let header = [
        first,
        "tables",
        "legal",
        "published",
        "checkmates",
        "published",
        "longest mate (moves)",
        "published",
        "bytes",
    ];
    output::line(format_args!("Unique {board} positions with White to move:\n"))?;
    output::table(Format::Text, &header, &rows)?;
    if !notes.is_empty() {
        output::line(format_args!("\n{}", notes.join("\n")))?;
    }
    match differences {
        0 => Ok(()),
        _ => Err(Error::Failed(
            "the tables differ from a published figure; run `minitb verify` before you use them".into(),
        )),
    }
}

fn published_cell(comparison: &Comparison) -> Cell {
    match (comparison.verdict, comparison.figure.value.parse::<u128>()) {
        (Verdict::Erratum, _) => Cell::text("erratum"),
        (_, Ok(value)) => Cell::count(value),
        (_, Err(_)) => Cell::text(comparison.figure.value),
    }
}
