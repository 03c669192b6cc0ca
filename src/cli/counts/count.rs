//! `minitb count`

use std::time::Duration;

use crate::cli::args::{Cores, Select};
use crate::cli::console::Console;
use crate::cli::output::{self, Cell, Format};
use crate::count::{self, Configurations, Estimate, SideLimits};
use crate::error::command::{CommandResult, Refused};
use crate::index::Scheme;
use crate::{Configuration, Count, Counter, Positions, Selection};

/// What an open-ended count of checkmates or stalemates may take of one core.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(mut_arg("metric", |metric| metric.hide(true)))]
pub(crate) struct CountArgs {
    /// What to count
    #[arg(value_enum)]
    what: What,
    #[command(flatten)]
    select: Select,
    /// Through this many men of one type a side (index only)
    #[arg(long, value_name = "N")]
    per_type: Option<usize>,
    /// Through this many pawns a side (index only)
    #[arg(long, value_name = "N")]
    pawns_per_side: Option<usize>,
    /// How positions are numbered (index only) [default: reduced]
    #[arg(long, value_enum)]
    scheme: Option<Scheme>,
    /// What a row stands for
    #[arg(long, value_enum, default_value_t)]
    by: CountBy,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    threads: Cores,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum What {
    /// The materials of both sides, with White to move
    Configurations,
    /// Unique legal positions
    Legal,
    /// Unique checkmates; without --men, as far as takes under a minute
    Checkmates,
    /// Unique stalemates; without --men, as far as takes under a minute
    Stalemates,
    /// Index entries, and the share of them that unique legal positions fill
    Index,
    /// Placements of both kings that differ by more than a symmetry
    KingPairs,
    /// The board's legal positions as guessed from those of 3x4, in three ways
    Estimates,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum CountBy {
    /// A number of men
    #[default]
    Men,
    /// A configuration
    Table,
    /// A number of pawns (configurations only)
    Pawns,
    /// A number of men, with a column for each limit M on the men of a side (configurations only)
    Side,
}

/// A row's label and its counts.
type Row = (Cell, Vec<Count>);

pub(crate) fn run(args: &CountArgs) -> CommandResult<()> {
    let selection = args.select.selection()?;
    args.threads.install()?;
    if matches!(args.by, CountBy::Pawns | CountBy::Side) && args.what != What::Configurations {
        return Err(Refused(
            "only configurations are counted by pawns or by side; set a limit with --pawns or --per-side"
                .into(),
        ));
    }
    if args.what != What::Index && (args.scheme.is_some() || args.per_type.or(args.pawns_per_side).is_some())
    {
        return Err(Refused("--scheme, --per-type and --pawns-per-side go only with `count index`".into()));
    }
    let board = selection.board;
    match args.what {
        What::Configurations => configurations(args, &selection),
        What::Legal => positions(args, selection, Positions::Legal, "legal"),
        What::Checkmates => positions(args, selection, Positions::Checkmates, "checkmates"),
        What::Stalemates => positions(args, selection, Positions::Stalemates, "stalemates"),
        What::Index => index(args, &selection),
        What::KingPairs => {
            let row =
                |name, pawns| vec![Cell::text(name), Cell::count(count::king_pairs(board, pawns) as u64)];
            output::table(
                args.format,
                &["material", "king_pairs"],
                &[row("pawnless", false), row("with pawns", true)],
            )
        }
        What::Estimates => {
            let row = |way: Estimate| {
                Ok(vec![Cell::text(way.name()), Cell::Real(way.of(board)?, 0), Cell::Real(way.divisor()?, 3)])
            };
            let rows = Estimate::ALL.into_iter().map(row).collect::<CommandResult<Vec<_>>>()?;
            output::table(args.format, &["method", "estimate", "divisor"], &rows)
        }
    }
}

fn configurations(args: &CountArgs, selection: &Selection) -> CommandResult<()> {
    let (all, most) = (Configurations::of(selection), selection.most_men());
    let limits: Vec<usize> = if args.by == CountBy::Side { (1..most).rev().collect() } else { vec![most] };
    let by_men = |men| {
        let within = |&limit| all.count(|extent| extent.men == men && extent.per_side <= limit).into();
        (Cell::count(men as u64), limits.iter().map(within).collect())
    };
    let by_pawns =
        |pawns| (Cell::count(pawns as u64), vec![all.count(|extent| extent.pawns == pawns).into()]);
    let mut rows: Vec<Row> = match args.by {
        CountBy::Men | CountBy::Side => (2..=most).map(by_men).collect(),
        CountBy::Pawns => (0..=most - 2).map(by_pawns).collect(),
        CountBy::Table => {
            count::listed(selection)?.into_iter().map(|table| (Cell::text(table), vec![1.into()])).collect()
        }
    };
    rows.retain(|(_, counts)| counts[0] > 0.into());
    let titles: Vec<String> = match args.by {
        CountBy::Side => limits.iter().map(|limit| format!("M={limit}")).collect(),
        _ => vec!["configurations".into()],
    };
    print(args, &titles.iter().map(String::as_str).collect::<Vec<_>>(), rows, |_| None)
}

fn positions(
    args: &CountArgs,
    mut selection: Selection,
    positions: Positions,
    title: &str,
) -> CommandResult<()> {
    if selection.men.is_none() && selection.named.is_empty() {
        let men = positions.reach(&selection, args.by == CountBy::Table, DEFAULT_TIME);
        if men < selection.most_men() {
            output::warn(format_args!("counting through {men} men; --men goes further, and takes longer"));
            selection.men = Some(men);
        }
    }
    let console = Console::new();
    let counter = Counter::new(&selection).observer(&console);
    let of_table = |(table, count)| (Cell::text(table), vec![count]);
    let of_men = |(men, count)| (Cell::count(men as u64), vec![count]);
    let rows = match args.by {
        CountBy::Table => counter.by_table(positions)?.into_iter().map(of_table).collect(),
        _ => counter.by_men(positions)?.into_iter().map(of_men).collect(),
    };
    print(args, &[title], rows, |_| None)
}

fn index(args: &CountArgs, selection: &Selection) -> CommandResult<()> {
    let scheme = args.scheme.unwrap_or_default();
    let limits = SideLimits { per_type: args.per_type, pawns_per_side: args.pawns_per_side };
    let (names, sizes): (Vec<_>, Vec<_>) = count::index_sizes(scheme, selection, limits)?.into_iter().unzip();
    let legal = count::legal_in_indexes(scheme, selection, &names)?;
    let all: Vec<_> = names.into_iter().zip(sizes.into_iter().zip(legal)).collect();
    let row = |group: &[(Configuration, (u128, u128))]| {
        let name = group[0].0;
        let size = group.iter().map(|&(_, (size, _))| Count::from(size)).sum();
        let legal = group.iter().map(|&(_, (_, legal))| Count::from(legal)).sum();
        let label = if args.by == CountBy::Men { Cell::count(name.men() as u64) } else { Cell::text(name) };
        (label, vec![size, Count::from(group.len() as u128), legal])
    };
    let rows = all.chunk_by(|a, b| args.by == CountBy::Men && a.0.men() == b.0.men()).map(row).collect();
    let indexes = if scheme == Scheme::HeinzWirth { "combinations" } else { "configurations" };
    let efficiency = |counts: &[Count]| Some(Cell::Real(counts[2].0.as_f64() / counts[0].0.as_f64(), 4));
    print(args, &["index", indexes, "legal", "efficiency"], rows, efficiency)
}

/// Prints the rows, for people with their total. `derived` makes a last cell from a row's counts.
fn print(
    args: &CountArgs,
    titles: &[&str],
    mut rows: Vec<Row>,
    derived: impl Fn(&[Count]) -> Option<Cell>,
) -> CommandResult<()> {
    if args.format == Format::Text && rows.len() > 1 {
        let total = |column: usize| rows.iter().map(|(_, counts)| counts[column]).sum();
        rows.push((Cell::text("all"), (0..rows[0].1.len()).map(total).collect()));
    }
    let label = match args.by {
        CountBy::Men | CountBy::Side => "men",
        CountBy::Table => "configuration",
        CountBy::Pawns => "pawns",
    };
    let cells = |(label, counts): Row| {
        let numbers = counts.iter().map(|&count| Cell::Count(count));
        std::iter::once(label).chain(numbers).chain(derived(&counts)).collect()
    };
    output::table(args.format, &[&[label], titles].concat(), &rows.into_iter().map(cells).collect::<Vec<_>>())
}
