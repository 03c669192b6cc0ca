//! The tables that a sample comes from, each with its number of wanted positions.

use fastrand::Rng;

use crate::count::{legal_by_table, listed};
use crate::explore::tables::check_extent;
use crate::index::Reduced;
use crate::text::counted;
use crate::{
    Configuration, Error, Metric, Observer, PawnRanks, Result, Selection, TableInfo, Tablebase, Value, Wdl,
};

/// An entry of an index is tried at most this often, on average, for one that is a legal position.
const MOST_TRIES: u128 = 100_000;

/// Which values are wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ValueFilter {
    pub(super) result: Option<Wdl>,
    pub(super) plies: Option<u16>,
}

impl ValueFilter {
    pub(super) fn admits_all(self) -> bool {
        self == ValueFilter::default()
    }

    pub(super) fn admits(self, value: Value) -> bool {
        self.result.is_none_or(|result| result == value.into())
            && self.plies.is_none_or(|plies| value.plies() == Some(plies))
    }

    /// The error for a selection that has no position with such a value.
    fn lack(self) -> Error {
        let result = self.result.map_or("win or loss", Wdl::name);
        let plies =
            self.plies.map_or(String::new(), |plies| format!(" in {}", counted(plies, "ply", "plies")));
        Error::Usage(match self.admits_all() {
            true => "the selection has no legal position; widen it".into(),
            false => format!(
                "no position of the selection is a {result}{plies}; widen it, or ask for another value"
            ),
        })
    }
}

/// One table's part of a population.
pub(super) struct Stratum {
    pub(super) table: Configuration,
    /// Those that its counts are of.
    pub(super) pawn_ranks: PawnRanks,
    pub(super) legal: u128,
    pub(super) wanted: u128,
}

/// The tables that have wanted positions.
pub(super) struct Population {
    pub(super) strata: Vec<Stratum>,
    /// For each, the wanted positions up to its end.
    ends: Vec<u128>,
}

impl Population {
    /// Fails unless a position can be drawn.
    pub(super) fn of(
        tablebase: &Tablebase,
        selection: &Selection,
        filter: ValueFilter,
        observer: &dyn Observer,
    ) -> Result<Population> {
        let there = || {
            let tables = tablebase.selected(selection)?;
            check_extent("sample", selection, &tables, observer).map(|()| tables)
        };
        let mut strata = match filter {
            _ if filter.admits_all() && (selection.men.is_some() || !selection.named.is_empty()) => {
                counted_strata(selection, listed(selection)?)?
            }
            _ if filter.admits_all() => {
                counted_strata(selection, there()?.iter().map(|table| table.configuration).collect())?
            }
            ValueFilter { plies: Some(_), .. } if selection.metric == Metric::Wdl => {
                return Err(Error::Usage("WDL has no distances; choose another metric".into()));
            }
            _ => there()?.iter().map(|table| stored_stratum(table, filter)).collect(),
        };
        strata.retain(|stratum| stratum.wanted > 0);
        strata.sort_unstable_by_key(|stratum| stratum.table);
        if !has_selected_ranks(tablebase, selection, filter, &strata)? {
            return Err(filter.lack());
        }
        let add = |sum: &mut u128, stratum: &Stratum| {
            Some(sum.checked_add(stratum.wanted).inspect(|&end| *sum = end))
        };
        let ends: Option<Vec<u128>> = strata.iter().scan(0, add).collect();
        Ok(Population { ends: ends.ok_or_else(too_crowded)?, strata })
    }

    /// The place of the stratum of a random wanted position.
    pub(super) fn pick(&self, random: &mut Rng) -> usize {
        let number = random.u128(..self.ends[self.ends.len() - 1]);
        self.ends.partition_point(|&end| end <= number)
    }
}

impl Stratum {
    /// Its index, unless the legal entries of that are too rare to be hit.
    pub(super) fn index(&self, selection: &Selection) -> Result<Reduced> {
        let index = Reduced::new(selection.board, self.table, self.pawn_ranks)?;
        if index.size() / self.legal > MOST_TRIES { Err(too_crowded()) } else { Ok(index) }
    }
}

fn too_crowded() -> Error {
    Error::Limit("the selection has too many men to draw from; select fewer".into())
}

/// For when every position is wanted, which takes no table.
fn counted_strata(selection: &Selection, tables: Vec<Configuration>) -> Result<Vec<Stratum>> {
    let Selection { board, pawn_ranks, .. } = *selection;
    let counts = legal_by_table(board, pawn_ranks, &tables)?;
    Ok(tables
        .into_iter()
        .zip(counts)
        .map(|(table, legal)| Stratum { table, pawn_ranks, legal, wanted: legal })
        .collect())
}

fn stored_stratum(table: &TableInfo, filter: ValueFilter) -> Stratum {
    let wanted = table.stats.by_value().filter(|&(value, _)| filter.admits(value));
    Stratum {
        table: table.configuration,
        pawn_ranks: table.pawn_ranks,
        legal: table.stats.legal().into(),
        wanted: wanted.map(|(_, positions)| u128::from(positions)).sum(),
    }
}

/// Whether a wanted position has its pawns on the selected ranks. The figures of a table with more ranks do
/// not tell, so it is read up to the first that has.
fn has_selected_ranks(
    tablebase: &Tablebase,
    selection: &Selection,
    filter: ValueFilter,
    strata: &[Stratum],
) -> Result<bool> {
    if strata.iter().any(|stratum| stratum.pawn_ranks == selection.pawn_ranks || stratum.table.pawns() == 0) {
        return Ok(true);
    }
    let tables: Vec<Configuration> = strata.iter().map(|stratum| stratum.table).collect();
    let stop_at_first =
        |position: &_, _| if selection.pawn_ranks.has(position) { Err(Error::Stopped) } else { Ok(()) };
    match tablebase.scan(selection.board, &tables, |_, value| filter.admits(value), stop_at_first) {
        Err(Error::Stopped) => Ok(true),
        outcome => outcome.map(|()| false),
    }
}
