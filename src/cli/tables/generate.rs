//! `minitb generate`

use std::path::PathBuf;
use std::time::Duration;

use super::log::Log;
use super::work::Work;
use crate::cli::args::duration;
use crate::cli::console::Console;
use crate::cli::output::{self, Cell, Format};
use crate::cli::trust;
use crate::error::command::{CommandResult, Failed, Library};
use crate::text::grouped;
use crate::verify::published::{Comparison, Scope, Verdict};
use crate::verify::{Coverage, Ledger, Standings};
use crate::{Error, Metric, Selection, Stats, TableInfo, Tablebase};

#[derive(clap::Args)]
pub(crate) struct GenerateArgs {
    #[command(flatten)]
    pub(crate) work: Work,
    /// Stop cleanly after this long, such as 8h; it then exits with 1, and the same command goes on from there
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// Do just one job of `minitb plan`, whose subtables must be there; with --verify prove it
    /// instead, and with --shrink shrink it
    #[arg(long, value_name = "ARMIES", conflicts_with_all = ["named", "men", "pawns", "per_side", "possible", "discard", "share"])]
    job: Option<String>,
    /// Add progress, jobs and notices to this file, as a JSON object a line
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

pub(crate) fn run(args: &GenerateArgs) -> CommandResult<()> {
    let selection = args.work.selection()?;
    let (tablebase, console) = (args.work.folders.open_for(&selection), Console::stopping(args.time)?);
    let generator = args.work.generator(&tablebase, &selection)?.observer(&console);
    let open = |path: &PathBuf| Log::open(path, &selection, &console);
    let log = args.log.as_ref().map(open).transpose()?;
    let generator = log.iter().fold(generator, |generator, log| generator.observer(log).journal(log));
    let outcome = match &args.job {
        Some(name) => generator.run_job(name).map_err(Library),
        None => generator.run().map_err(Library).and_then(|tables| {
            summarise(&tablebase, &selection, &tables)?;
            if args.work.discard {
                let gone = trust::selected(&tablebase, &selection)?.discarded.into_keys();
                trust::note_discarded(&Vec::from_iter(gone), &Standings::default());
            }
            if args.work.verify || args.work.discard {
                tell_of_proof(&tablebase, &selection, &tables)
            } else {
                Ok(())
            }
        }),
    };
    log.iter().for_each(|log| log.end(&outcome));
    match outcome {
        Err(Library(Error::Stopped)) if !console.is_signalled() => {
            Err(Failed("the time is up before the end; run the same command again to go on".into()))
        }
        outcome => outcome,
    }
}

fn tell_of_proof(tablebase: &Tablebase, selection: &Selection, tables: &[TableInfo]) -> CommandResult<()> {
    let names = tables.iter().map(|table| table.configuration);
    let all = trust::standings(tablebase, selection.board, names.clone())?;
    match trust::shortfall(&Vec::from_iter(names.map(|table| all[&table])), selection, tablebase) {
        Some(shortfall) => {
            output::line(format_args!("\nThese tables have passed their check, but {shortfall}"))
        }
        None => output::line("\nEvery position of these tables is proved."),
    }
}

/// Prints the tables' counts beside the published ones, and fails if any differs.
fn summarise(tablebase: &Tablebase, selection: &Selection, tables: &[TableInfo]) -> CommandResult<()> {
    let board = selection.board;
    let comparisons = Coverage::new(selection.collection(), tables).comparisons();
    let scope_of = |&TableInfo { configuration, .. }: &TableInfo| match selection.named.is_empty() {
        true => Scope::Men(configuration.men()),
        false => Scope::Table(configuration),
    };
    let mut scopes: Vec<Scope> = tables.iter().map(scope_of).collect();
    scopes.dedup();
    scopes.extend(selection.named.is_empty().then_some(Scope::All));

    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    let mut suspects = Vec::new();
    for scope in scopes {
        let group: Vec<&TableInfo> = tables.iter().filter(|table| scope.has(table.configuration)).collect();
        let stats: Stats = group.iter().map(|table| &table.stats).sum();
        let compared: Vec<Comparison> =
            comparisons.iter().filter(|(of, _)| *of == scope).map(|&(_, row)| row).collect();
        let name = match scope {
            Scope::All => "all".into(),
            Scope::Men(men) => men.to_string(),
            Scope::Table(table) => table.to_string(),
        };
        let beside = |figure: &str| match compared.iter().find(|row| row.figure.name == figure) {
            Some(row) if row.verdict == Verdict::Erratum => Cell::text("erratum"),
            Some(row) => Cell::count_or_text(row.figure.value),
            None => Cell::Empty,
        };
        rows.push(vec![
            Cell::text(&name),
            Cell::count(group.len() as u64),
            Cell::count(stats.legal()),
            beside("legal"),
            Cell::count(stats.checkmates()),
            beside("checkmates"),
            if selection.metric == Metric::Wdl {
                Cell::Empty
            } else {
                Cell::count(stats.longest_win().div_ceil(2))
            },
            beside("longest mate in moves"),
            Cell::count(group.iter().map(|table| table.bytes).sum::<u64>()),
        ]);
        if compared.iter().any(|row| row.verdict == Verdict::Differs) {
            suspects.push(Vec::from_iter(group.iter().map(|table| table.configuration)));
        }
        let is_shown =
            |row: &&Comparison| ["legal", "checkmates", "longest mate in moves"].contains(&row.figure.name);
        let noted = compared.iter().filter(|row| row.verdict != Verdict::Agrees || !is_shown(row));
        let subject = if let Scope::Men(men) = scope { format!("{men} men") } else { name };
        notes.extend(noted.map(|Comparison { figure, ours, verdict }| {
            let published = figure.value.parse::<u128>().map_or(figure.value.into(), grouped);
            format!(
                "{subject}, {}: ours {}, published {published} ({}): {verdict}",
                figure.name,
                grouped(ours),
                figure.source
            )
        }));
    }

    Ledger::open(tablebase.folders(), None).blame(tablebase, board, &suspects)?;

    let first = if selection.named.is_empty() { "men" } else { "table" };
    let header = [
        first,
        "tables",
        "legal",
        "published",
        "checkmates",
        "published",
        if selection.metric == Metric::Dtm { "longest mate (moves)" } else { "longest win (moves)" },
        "published",
        "bytes",
    ];
    output::line(format_args!("Unique {board} positions with White to move:\n"))?;
    output::table(Format::Text, &header, &rows)?;
    if !notes.is_empty() {
        output::line(format_args!("\n{}", notes.join("\n")))?;
    }
    match suspects.len() {
        0 => Ok(()),
        _ => Err(Failed("the tables differ from a published figure; verify them before you use them".into())),
    }
}
