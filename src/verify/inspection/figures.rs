//! Checks the figures that tables carry against those found in other ways.

use std::time::Duration;

use super::{Depth, Inspection, names, positions};
use crate::chess::Collection;
use crate::count::Positions;
use crate::error::Failure;
use crate::probe::lacking_sources;
use crate::verify::published::Verdict;
use crate::verify::published::coverage::Coverage;
use crate::verify::report::Report;
use crate::{Count, Error, PawnRanks, Result, Rules, Selection, Stats, TableInfo};

/// What counting checkmates without tables, and then stalemates, may take of one core. A full check
/// counts them itself, so it spends only a share of its own time, by the position, on a third count.
const COUNTING_TIME: Duration = Duration::from_secs(5);
const COUNTING_NANOSECONDS: u64 = 2;
const LEAST_COUNTING_TIME: Duration = Duration::from_millis(100);

impl Inspection<'_> {
    /// Looks for gaps, and compares the tables' figures with those that are counted without them.
    pub(super) fn check_figures(
        &self,
        tables: &[TableInfo],
        depth: Depth,
        report: &mut Report,
    ) -> Result<()> {
        let all @ Collection { board, rules, .. } = self.selection.collection();
        let mut known = names(tables);
        let needed = tables.iter().flat_map(|table| table.configuration.successors(all.promotions()));
        let mut outside = needed.filter(|&table| known.insert(table));
        if self.selects_everything() {
            report.problems.extend(outside.map(|table| Error::missing(all, table)));
        } else {
            let lacking = lacking_sources(self.tablebase, board, tables)?;
            report.problems.extend(lacking.into_iter().map(|table| Error::missing(all, table)));
            if depth != Depth::Quick && outside.next().is_some() {
                report
                    .notes
                    .push("moves lead to tables that are not selected, and those were taken as right".into());
            }
        }

        let share = Duration::from_nanos(positions(tables.iter()).saturating_mul(COUNTING_NANOSECONDS));
        let time = if depth == Depth::Full {
            share.clamp(LEAST_COUNTING_TIME, COUNTING_TIME)
        } else {
            COUNTING_TIME
        };
        compare_counts(rules, tables, time, report)
    }

    pub(super) fn compare_with_published(&self, tables: &[TableInfo], report: &mut Report) {
        for (scope, row) in Coverage::new(self.selection.collection(), tables).comparisons() {
            if row.verdict == Verdict::Differs {
                let name = row.figure.name;
                let right = row.figure.right.map_or(row.figure.value.to_owned(), |right| right.to_string());
                report.fail(
                    names(tables).into_iter().filter(|&table| scope.has(table)),
                    Failure::Published { name, scope: row.figure.scope, ours: row.ours, right: right.into() },
                );
            }
            report.comparisons.push(row);
        }
    }
}

/// Reports each figure of a table that differs from the one counted without tables. Counting the
/// checkmates, and then the stalemates, may take about `time` of one core.
pub(crate) fn compare_counts(
    rules: Rules,
    tables: &[TableInfo],
    time: Duration,
    report: &mut Report,
) -> Result<()> {
    let kinds = [
        (Positions::Legal, "legal positions", Stats::legal as fn(&Stats) -> u64),
        (Positions::Checkmates, "checkmates", Stats::checkmates),
        (Positions::Stalemates, "stalemates", Stats::stalemates),
    ];
    let most_men = tables.iter().map(|table| table.configuration.men()).max().unwrap_or(2);
    for (positions, words, recorded) in kinds {
        let men = positions.reach(&Selection::through(rules.board, most_men), true, time);
        if men < most_men {
            report.notes.push(format!("{words} were counted without tables only through {men} men"));
        }
        for ranks in [PawnRanks::All, PawnRanks::Middle] {
            let group =
                tables.iter().filter(|table| table.pawn_ranks == ranks && table.configuration.men() <= men);
            let names: Vec<_> = group.clone().map(|table| table.configuration).collect();
            if names.is_empty() {
                continue;
            }
            let counts = match positions.by_table(rules, ranks, &names, &()) {
                Err(Error::Limit(cause)) => {
                    report.notes.push(format!("{words} were not counted without tables: {cause}"));
                    continue;
                }
                counts => counts?,
            };
            for (table, count) in group.zip(counts) {
                let (name, recorded) = (table.configuration, recorded(&table.stats));
                if count != u128::from(recorded) {
                    report.fail([name], Failure::Count(name, words, recorded, Count(count)));
                }
            }
        }
    }
    Ok(())
}
