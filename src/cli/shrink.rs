//! `minitb shrink`

use super::args::{Folders, Select, Threads};
use super::output::{self, Cell, Format};
use super::work;
use crate::generate::{Depth, Run};
use crate::verify::published::{self, PUBLISHED, Scope};
use crate::{PawnRanks, Pieces, Result, Selection, TableInfo};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    threads: Threads,
    /// Only drop the values that a search of one move gives back, which takes no time
    #[arg(long)]
    quick: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.threads.install()?;
    let selection = args.select.selection()?;
    let shrinks = Some(if args.quick { Depth::Quick } else { Depth::Full });
    let run = Run { shrinks, shows_progress: true, ..Run::new(&selection, args.folders.list())? };
    work::stop_on_signals(&run.stop)?;
    let tables = || args.folders.open(selection.pieces).selected(&selection);
    let before = tables()?;
    run.shrink()?;
    report(&selection, &before, &tables()?)
}

/// Prints the sizes by men, beside the published ones.
fn report(selection: &Selection, before: &[TableInfo], after: &[TableInfo]) -> Result<()> {
    let (board, everything) = (selection.board, Selection { board: selection.board, ..Selection::default() });
    let row = |name: Cell, scope: Scope| {
        let is_within =
            |table: &&TableInfo| scope == Scope::All || scope == Scope::Men(table.configuration.men());
        let bytes =
            |tables: &[TableInfo]| tables.iter().filter(is_within).map(|table| table.bytes).sum::<u64>();
        let tables: Vec<&TableInfo> = after.iter().filter(is_within).collect();
        let legal: u64 = tables.iter().map(|table| table.stats.legal()).sum();
        let is_whole = || {
            let all = match scope {
                Scope::Men(men) => everything.with_men(men).len(),
                _ => everything.configurations().count(),
            };
            selection.pieces == Pieces::ALL
                && tables.iter().filter(|table| table.pawn_ranks == PawnRanks::All).count() == all
        };
        // Of a size before and after shrinking, the later row is the one after.
        let published = published::figures(PUBLISHED)
            .filter(|figure| {
                figure.name == "bytes" && figure.board == board && figure.plain_scope() == Some(scope)
            })
            .last()
            .filter(|_| is_whole())
            .and_then(|figure| figure.value.parse::<f64>().ok());
        vec![
            name,
            Cell::count(tables.len() as u64),
            Cell::count(legal),
            Cell::count(bytes(before)),
            Cell::count(bytes(after)),
            published.map_or(Cell::Empty, |bytes| Cell::count(bytes as u64)),
            Cell::Real(8.0 * bytes(after) as f64 / legal as f64, 2),
        ]
    };
    let mut levels: Vec<usize> = after.iter().map(|table| table.configuration.men()).collect();
    levels.dedup();
    let mut rows: Vec<_> = levels.into_iter().map(|men| row(Cell::text(men), Scope::Men(men))).collect();
    rows.push(row(Cell::text("all"), Scope::All));
    output::line(format_args!("Sizes of the {board} tables:\n"))?;
    let header = ["men", "tables", "legal", "bytes before", "bytes now", "published", "bits a position"];
    output::table(Format::Text, &header, &rows)
}
