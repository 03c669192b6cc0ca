//! What came of checking one table.

use crate::error::{Failure, WrongValue};
use crate::{Configuration, Error, Evaluation, Fingerprint, Metric, Position, Stats, Value};

/// What came of checking some or all of a table's positions.
#[derive(Default)]
pub(crate) struct Findings {
    /// The positions that were checked, by the value that their moves give.
    pub(super) stats: Stats,
    /// That of the whole table, if it was worked out.
    pub(super) fingerprint: Option<Fingerprint>,
    pub(super) wrong: u64,
    /// The first positions with wrong values.
    pub(super) examples: Vec<WrongValue>,
    /// A value that is due, but longer than a table can hold.
    pub(super) too_long: Option<Evaluation>,
    /// In WDL, how many of its wins never end, and one of those.
    pub(super) endless: Option<(u64, Position)>,
    /// What cut the check short.
    pub(super) error: Option<Error>,
}

impl Findings {
    /// A wrong value may upset those of a dozen positions that lead to it, in the same table.
    pub(super) const MOST_EXAMPLES: usize = 32;

    /// Notes a position if its stored value is not the one that its moves give.
    pub(super) fn compare(&mut self, metric: Metric, position: &Position, stored: Value, right: Value) {
        if stored != metric.kept(right) {
            self.wrong += 1;
            if self.examples.len() < Findings::MOST_EXAMPLES {
                let [stored, right] = [stored, right].map(|value| Evaluation::of(metric, value));
                self.examples.push(WrongValue { position: *position, stored: Some(stored), right });
            }
        }
    }

    /// What is wrong with a table, if anything. `recorded` is given if all its positions were checked.
    pub(super) fn problem(mut self, table: Configuration, recorded: Option<&Stats>) -> Option<Error> {
        if let Some(value) = self.too_long {
            return Some(Failure::TooLong(table, value).into());
        } else if self.examples.is_empty() {
            let endless = self.endless.map(|(count, position)| {
                Failure::Endless { table, count, example: Box::new(position) }.into()
            });
            return self
                .error
                .or(endless)
                .or_else(|| Some(difference(table, recorded?, &self.stats)?.into()));
        } else if self.wrong > Findings::MOST_EXAMPLES as u64 {
            self.examples.truncate(1);
        }
        Some(Failure::Values { table, count: self.wrong, examples: self.examples }.into())
    }

    pub(super) fn merge(mut self, other: Findings) -> Findings {
        self.stats += &other.stats;
        Findings {
            stats: self.stats,
            fingerprint: None,
            wrong: self.wrong + other.wrong,
            examples: self.examples.into_iter().chain(other.examples).take(Findings::MOST_EXAMPLES).collect(),
            too_long: self.too_long.or(other.too_long),
            endless: [self.endless, other.endless]
                .into_iter()
                .flatten()
                .reduce(|(count, first), (more, _)| (count + more, first)),
            error: self.error.or(other.error),
        }
    }
}

/// How the figures that a table records differ from those recounted, if they do.
fn difference(table: Configuration, recorded: &Stats, recounted: &Stats) -> Option<Failure> {
    let named = |stats: &Stats| {
        [
            ("legal positions", stats.legal()),
            ("stalemates", stats.stalemates()),
            ("draws", stats.draws()),
            ("wins", stats.wins()),
        ]
    };
    let at = |stats: &Stats, plies: usize| stats.histogram().get(plies).copied().unwrap_or(0);
    let totals = named(recorded).into_iter().zip(named(recounted)).filter(|(a, b)| a != b);
    let totals = totals.map(|((name, a), (_, b))| Failure::Recount(table, name, a, b));
    let by_plies = (0..recorded.histogram().len().max(recounted.histogram().len())).filter_map(|plies| {
        let (a, b) = (at(recorded, plies), at(recounted, plies));
        (a != b).then_some(Failure::Histogram(table, plies, a, b))
    });
    let wins = recorded.by_value().ne(recounted.by_value()).then_some(Failure::WinDistances(table));
    totals.chain(by_plies).chain(wins).next()
}
