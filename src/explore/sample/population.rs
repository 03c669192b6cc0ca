//! The tables that a sample comes from, each with its number of wanted positions.

use fastrand::Rng;

use super::Sampler;
use super::filter::{SampleFilter, is_critical};
use crate::count::{legal_by_table, listed};
use crate::error::{Limit, Usage};
use crate::explore::tables::check_extent;
use crate::index::{Index, Reduced};
use crate::observer::go_on;
use crate::probe::{Probe, scan, selected_tables};
use crate::{Configuration, Error, Metric, Observer, PawnRanks, Result, Selection, TableInfo, Tablebase};

/// An entry of an index is tried at most this often, on average, for one that is a legal position.
const MOST_TRIES: u128 = 100_000;

/// One table's part of a population.
pub(super) struct Stratum {
    pub(super) table: Configuration,
    /// Those that its counts are of.
    pub(super) pawn_ranks: PawnRanks,
    pub(super) legal: u128,
    pub(super) wanted: u128,
}

/// The wanted positions of a selection, by table.
pub(super) struct Population<'a> {
    pub(super) tablebase: &'a Tablebase,
    pub(super) selection: &'a Selection,
    pub(super) filter: &'a SampleFilter,
    pub(super) observer: &'a dyn Observer,
    pub(super) strata: Vec<Stratum>,
    /// For each, the wanted positions up to its end.
    ends: Vec<u128>,
}

impl<'a> Population<'a> {
    /// Fails unless a position has a wanted value.
    pub(super) fn of(sampler: &'a Sampler, tablebase: &'a Tablebase) -> Result<Population<'a>> {
        let Sampler { selection, ref filter, observer, .. } = *sampler;
        let stored = || {
            let tables = selected_tables(tablebase, selection)?;
            check_extent("sample", selection, &tables, observer).map(|()| tables)
        };
        let mut strata = match filter {
            _ if !filter.needs_tables() && (selection.men.is_some() || !selection.named.is_empty()) => {
                counted_strata(selection, listed(selection)?)?
            }
            _ if !filter.needs_tables() => {
                counted_strata(selection, stored()?.iter().map(|table| table.configuration).collect())?
            }
            SampleFilter { plies: Some(_), .. } if selection.metric == Metric::Wdl => {
                return Err(Usage::NoDistances.into());
            }
            _ => stored()?.iter().map(|table| stored_stratum(table, filter)).collect(),
        };
        strata.retain(|stratum| stratum.wanted > 0);
        strata.sort_unstable_by_key(|stratum| stratum.table);
        if strata.is_empty() {
            return Err(filter.no_match());
        }
        let mut ends = vec![strata[0].wanted];
        for stratum in &strata[1..] {
            ends.push(ends[ends.len() - 1].checked_add(stratum.wanted).ok_or(Limit::SampledMen)?);
        }
        Ok(Population { tablebase, selection, filter, observer, strata, ends })
    }

    /// Fails unless a position meets every condition. The tables' figures do not tell, so this goes through
    /// the positions up to the first that does.
    pub(super) fn refuse_empty(&self) -> Result<()> {
        let Population { tablebase, selection, filter, observer, .. } = *self;
        let stop_if_kept = |position: &_| {
            let is_kept = filter.passes(selection, position)
                && (!filter.critical || is_critical(Probe::new(tablebase, position))?);
            if is_kept { Err(Error::Stopped) } else { go_on(observer) }
        };
        let outcome = if filter.needs_tables() {
            let tables = Vec::from_iter(self.strata.iter().map(|stratum| stratum.table));
            let admits = |_, value| filter.admits(value);
            scan(tablebase, selection.board, &tables, admits, |position, _| stop_if_kept(position))
        } else {
            self.strata.iter().try_for_each(|stratum| {
                let index = stratum.index(selection)?;
                let mut all = (0..index.size()).filter_map(|number| index.unique_position(number));
                all.try_for_each(|position| stop_if_kept(&position))
            })
        };
        match outcome {
            Err(Error::Stopped) => go_on(observer),
            outcome => outcome.and_then(|()| Err(filter.no_match())),
        }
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
        if index.size() / self.legal > MOST_TRIES { Err(Limit::SampledMen.into()) } else { Ok(index) }
    }
}

/// For when every position is wanted, which takes no table.
fn counted_strata(selection: &Selection, tables: Vec<Configuration>) -> Result<Vec<Stratum>> {
    let Selection { board, pawn_ranks, .. } = *selection;
    let counts = legal_by_table(board, pawn_ranks, &tables)?;
    let stratum = |(table, legal)| Stratum { table, pawn_ranks, legal, wanted: legal };
    Ok(tables.into_iter().zip(counts).map(stratum).collect())
}

fn stored_stratum(table: &TableInfo, filter: &SampleFilter) -> Stratum {
    let wanted = table.stats.by_value().filter(|&(value, _)| filter.admits(value));
    Stratum {
        table: table.configuration,
        pawn_ranks: table.pawn_ranks,
        legal: table.stats.legal().into(),
        wanted: wanted.map(|(_, positions)| u128::from(positions)).sum(),
    }
}
