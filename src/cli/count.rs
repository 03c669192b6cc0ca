//! `minitb count`

use std::time::Duration;

use ethnum::U256;

use super::args::{Select, Threads};
use super::output::{self, Cell, Format};
use crate::count::{self, Configurations, Estimate, Positions, SideLimits};
use crate::index::Scheme;
use crate::{Configuration, Error, Result, Selection};

/// What an open-ended count of checkmates or stalemates may take of one core.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to count
    #[arg(value_enum)]
    what: What,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    side_limits: SideLimits,
    /// How positions are numbered (index only) [default: reduced]
    #[arg(long, value_enum)]
    scheme: Option<Scheme>,
    /// What a row stands for
    #[arg(long, value_enum, default_value_t)]
    by: By,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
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
enum By {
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
type Row = (Cell, Vec<U256>);

pub(super) fn run(args: Args) -> Result<()> {
    let selection = args.select.selection()?;
    args.threads.install()?;
    if matches!(args.by, By::Pawns | By::Side) && args.what != What::Configurations {
        return Err(Error::Usage(
            "only configurations are counted by pawns or by side; set a limit with --pawns or --per-side"
                .into(),
        ));
    }
    let SideLimits { per_type, pawns_per_side } = args.side_limits;
    if args.what != What::Index && (args.scheme.is_some() || per_type.or(pawns_per_side).is_some()) {
        return Err(Error::Usage(
            "--scheme, --per-type and --pawns-per-side go only with `count index`".into(),
        ));
    }
    let board = selection.board;
    match args.what {
        What::Configurations => configurations(&args, &selection),
        What::Legal => positions(&args, selection, Positions::Legal, "legal"),
        What::Checkmates => positions(&args, selection, Positions::Checkmates, "checkmates"),
        What::Stalemates => positions(&args, selection, Positions::Stalemates, "stalemates"),
        What::Index => index(&args, &selection),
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
            let rows = Estimate::ALL.into_iter().map(row).collect::<Result<Vec<_>>>()?;
            output::table(args.format, &["method", "estimate", "divisor"], &rows)
        }
    }
}

fn configurations(args: &Args, selection: &Selection) -> Result<()> {
    let (all, most) = (Configurations::of(selection), selection.most_men());
    let limits: Vec<usize> = if args.by == By::Side { (1..most).rev().collect() } else { vec![most] };
    let by_men = |men| {
        let within = |&limit| all.count(|shape| shape.men == men && shape.per_side <= limit).into();
        (Cell::count(men as u64), limits.iter().map(within).collect())
    };
    let by_pawns = |pawns| (Cell::count(pawns as u64), vec![all.count(|shape| shape.pawns == pawns).into()]);
    let mut rows: Vec<Row> = match args.by {
        By::Men | By::Side => (2..=most).map(by_men).collect(),
        By::Pawns => (0..=most - 2).map(by_pawns).collect(),
        By::Table => {
            count::listed(selection)?.into_iter().map(|table| (Cell::text(table), vec![U256::ONE])).collect()
        }
    };
    rows.retain(|(_, counts)| counts[0] > 0);
    let titles: Vec<String> = match args.by {
        By::Side => limits.iter().map(|limit| format!("M={limit}")).collect(),
        _ => vec!["configurations".into()],
    };
    print(args, &titles.iter().map(String::as_str).collect::<Vec<_>>(), rows, |_| None)
}

fn positions(args: &Args, mut selection: Selection, positions: Positions, title: &str) -> Result<()> {
    if selection.men.is_none() && selection.named.is_empty() {
        let men = positions.reach(&selection, args.by == By::Table, DEFAULT_TIME);
        if men < selection.most_men() {
            output::warn(format_args!("counting through {men} men; --men goes further, and takes longer"));
            selection.men = Some(men);
        }
    }
    let rows = if args.by == By::Table {
        let tables = count::listed(&selection)?;
        let counts = positions.by_table(selection.board, selection.pawn_ranks, &tables, true)?;
        tables.into_iter().zip(counts).map(|(table, count)| (Cell::text(table), vec![count])).collect()
    } else {
        let (counts, all) = (positions.by_men(&selection, true)?, Configurations::of(&selection));
        let selected =
            counts.into_iter().enumerate().filter(|&(men, _)| all.count(|shape| shape.men == men) > 0);
        selected.map(|(men, count)| (Cell::count(men as u64), vec![count])).collect()
    };
    print(args, &[title], rows, |_| None)
}

fn index(args: &Args, selection: &Selection) -> Result<()> {
    let scheme = args.scheme.unwrap_or_default();
    let (names, sizes): (Vec<Configuration>, Vec<u128>) =
        count::index_sizes(scheme, selection, args.side_limits)?.into_iter().unzip();
    let legal = count::legal_in_indexes(scheme, selection, &names)?;
    let all: Vec<_> = names.into_iter().zip(sizes.into_iter().zip(legal)).collect();
    let row = |group: &[(Configuration, (u128, u128))]| {
        let name = group[0].0;
        let size = group.iter().map(|&(_, (size, _))| U256::new(size)).sum();
        let legal = group.iter().map(|&(_, (_, legal))| U256::new(legal)).sum();
        let label = if args.by == By::Men { Cell::count(name.men() as u64) } else { Cell::text(name) };
        (label, vec![size, U256::new(group.len() as u128), legal])
    };
    let rows = all.chunk_by(|a, b| args.by == By::Men && a.0.men() == b.0.men()).map(row).collect();
    let indexes = if scheme == Scheme::HeinzWirth { "combinations" } else { "configurations" };
    let efficiency = |counts: &[U256]| Some(Cell::Real(counts[2].as_f64() / counts[0].as_f64(), 4));
    print(args, &["index", indexes, "legal", "efficiency"], rows, efficiency)
}

/// Prints the rows, for people with their total. `derived` makes a last cell from a row's counts.
fn print(
    args: &Args,
    titles: &[&str],
    mut rows: Vec<Row>,
    derived: impl Fn(&[U256]) -> Option<Cell>,
) -> Result<()> {
    if args.format == Format::Text && rows.len() > 1 {
        let total = |column: usize| rows.iter().map(|(_, counts)| counts[column]).sum();
        rows.push((Cell::text("all"), (0..rows[0].1.len()).map(total).collect()));
    }
    let label = match args.by {
        By::Men | By::Side => "men",
        By::Table => "configuration",
        By::Pawns => "pawns",
    };
    let cells = |(label, counts): Row| {
        let numbers = counts.iter().map(|&count| wide(count, args.format));
        std::iter::once(label).chain(numbers).chain(derived(&counts)).collect()
    };
    output::table(args.format, &[&[label], titles].concat(), &rows.into_iter().map(cells).collect::<Vec<_>>())
}

/// Past 128 bits a count is text, which in JSON is a string of digits.
fn wide(count: U256, format: Format) -> Cell {
    fn grouped(count: U256) -> String {
        match u128::try_from(count) {
            Ok(count) => output::grouped(count),
            Err(_) => format!("{},{:03}", grouped(count / 1000), (count % 1000).as_u16()),
        }
    }
    match u128::try_from(count) {
        Ok(count) => Cell::Count(count),
        Err(_) if format == Format::Text => Cell::Text(grouped(count)),
        Err(_) => Cell::text(count),
    }
}
