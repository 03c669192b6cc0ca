//! `minitb shrink`

use crate::cli::args::{Cores, TableFlags};
use crate::cli::console::Console;
use crate::cli::output::{self, Cell, Format};
use crate::error::command::CommandResult;
use crate::probe::selected_tables;
use crate::verify::Coverage;
use crate::verify::published::{self, Scope};
use crate::{Generator, Metric, Selection, Shrink, TableInfo};

#[derive(clap::Args)]
pub(crate) struct ShrinkArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    #[command(flatten)]
    threads: Cores,
    /// Only drop the values that a search of one move gives back, which takes no time
    #[arg(long)]
    quick: bool,
}

pub(crate) fn run(args: &ShrinkArgs) -> CommandResult<()> {
    let (selection, tablebase) = args.tables.open()?;
    let console = Console::stopping(None)?;
    let generator = Generator::new(&tablebase, &selection).threads(args.threads.count()?).observer(&console);
    let before = selected_tables(&tablebase, &selection)?;
    generator.shrink(if args.quick { Shrink::Quick } else { Shrink::Full }).shrink_existing()?;
    report(&selection, &before, &selected_tables(&tablebase, &selection)?)
}

/// Prints the sizes by men, beside the published ones.
fn report(selection: &Selection, before: &[TableInfo], after: &[TableInfo]) -> CommandResult<()> {
    let board = selection.board;
    let coverage = Coverage::new(selection.collection(), after);
    let row = |name: Cell, scope: Scope| {
        let is_within = |table: &&TableInfo| scope.has(table.configuration);
        let bytes =
            |tables: &[TableInfo]| tables.iter().filter(is_within).map(|table| table.bytes).sum::<u64>();
        let tables: Vec<&TableInfo> = after.iter().filter(is_within).collect();
        let legal: u64 = tables.iter().map(|table| table.stats.legal()).sum();
        // Of a size before and after shrinking, the later row is the one after.
        let published = published::of_board(board)
            .filter(|(of, figure)| *of == scope && figure.name == "bytes")
            .last()
            .filter(|_| selection.metric == Metric::Dtm && coverage.totals(scope).is_some())
            .and_then(|(_, figure)| figure.value.parse::<f64>().ok());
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
    output::line(format_args!("Sizes of the {} tables:\n", selection.collection()))?;
    let header = ["men", "tables", "legal", "bytes before", "bytes now", "published", "bits a position"];
    output::table(Format::Text, &header, &rows)?;
    output::line(
        "\nKeep the folder whole: some shrunk tables take their values from those that their moves lead to.",
    )
}
