//! What came of checking one table.

use std::fmt::Display;

use crate::text::counted;
use crate::{Configuration, Error, Evaluation, Fingerprint, Position, Stats};

/// What came of checking some or all of a table's positions.
#[derive(Default)]
pub(crate) struct Findings {
    /// The positions that were checked, by the value that their moves give.
    pub(super) stats: Stats,
    /// That of the whole table, if it was worked out.
    pub(super) fingerprint: Option<Fingerprint>,
    pub(super) wrong: u64,
    /// The first positions with wrong values, in words.
    pub(super) examples: Vec<String>,
    /// What cut the check short.
    pub(super) error: Option<Error>,
}

impl Findings {
    /// A wrong value may upset those of a dozen positions that lead to it, in the same table.
    pub(super) const MOST_EXAMPLES: usize = 32;

    /// A wrong value in words, for a position with White to move.
    pub(super) fn contradiction(position: &Position, stored: &dyn Display, right: Evaluation) -> String {
        format!("in {position} the table says that White {stored}, but by the moves White {right}")
    }

    /// What is wrong with a table, if anything. `recorded` is given if all its positions were checked.
    pub(super) fn problem(self, table: Configuration, recorded: Option<&Stats>) -> Option<Error> {
        let wrong = counted(self.wrong, "value that does", "values that do");
        let shown = if self.wrong <= Findings::MOST_EXAMPLES as u64 {
            &self.examples[..]
        } else {
            &self.examples[..1]
        };
        match shown {
            [] => self
                .error
                .or_else(|| Some(Error::Failed(format!("{table} {}", difference(recorded?, &self.stats)?)))),
            _ => Some(Error::Failed(format!(
                "{table} has {wrong} not follow from the moves: {}",
                shown.join(";\n  ")
            ))),
        }
    }

    pub(super) fn merge(mut self, other: Findings) -> Findings {
        self.stats += &other.stats;
        Findings {
            stats: self.stats,
            fingerprint: None,
            wrong: self.wrong + other.wrong,
            examples: self.examples.into_iter().chain(other.examples).take(Findings::MOST_EXAMPLES).collect(),
            error: self.error.or(other.error),
        }
    }
}

/// How the figures that a table records differ from those recounted, if they do.
fn difference(recorded: &Stats, recounted: &Stats) -> Option<String> {
    let named = |stats: &Stats| {
        [
            ("legal positions", stats.legal()),
            ("stalemates", stats.stalemates()),
            ("draws", stats.draws()),
            ("wins", stats.wins()),
        ]
    };
    let at = |stats: &Stats, plies: usize| stats.histogram().get(plies).copied().unwrap_or(0);
    let totals =
        named(recorded).into_iter().zip(named(recounted)).map(|((name, a), (_, b))| (name.into(), a, b));
    let by_plies = (0..recorded.histogram().len().max(recounted.histogram().len())).map(|plies| {
        (format!("positions at a distance of {plies} plies"), at(recorded, plies), at(recounted, plies))
    });
    match totals.chain(by_plies).find(|(_, a, b): &(String, _, _)| a != b) {
        Some((name, recorded, recounted)) => {
            Some(format!("records {recorded} {name}, but a recount gives {recounted}"))
        }
        None => recorded
            .by_value()
            .ne(recounted.by_value())
            .then(|| "records other distances for its wins than a recount gives".into()),
    }
}
