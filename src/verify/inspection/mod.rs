//! The checks of one verification, in their order: files, counts, values and fingerprints.

pub(crate) mod figures;

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{ManifestEntry, fingerprints};
use super::plain;
use super::plain::positions::TablePositions;
use super::prover::Prover;
use super::published::Verdict;
use super::published::coverage::Coverage;
use super::published::shipped::{LevelFingerprint, whole_levels};
use super::report::Report;
use super::trust::Standing;
use crate::chess::Collection;
use crate::error::Failure;
use crate::observer::Meter;
use crate::probe::{check_files, lacking_sources, packs_with, selected_tables};
use crate::store::Pack;
use crate::text::grouped;
use crate::{Configuration, Error, Fingerprint, Metric, Observer, Result, Selection, TableInfo, Tablebase};
use figures::{compare_counts, compare_results};

/// What counting checkmates without tables, and then stalemates, may take of one core. A full check
/// counts them itself, so it spends only a share of its own time, by the position, on a third count.
const COUNTING_TIME: Duration = Duration::from_secs(5);
const COUNTING_NANOSECONDS: u64 = 2;
const LEAST_COUNTING_TIME: Duration = Duration::from_millis(100);
/// What the process takes before it checks anything, and for each table that it lists.
const RESERVE: u64 = 12 << 20;
const RESERVE_A_TABLE: u64 = 1024;

type Fingerprints = FxHashMap<Configuration, Fingerprint>;

/// Which values are checked, besides the checksums and counts that always are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// None.
    Quick,
    /// Some random positions of each table.
    Sample {
        /// How many, unless the table has no more.
        size: u64,
        /// Which; the same seed gives the same positions.
        seed: u64,
    },
    /// All, one position at a time and read as a probe does. It takes many times as long as a full
    /// check, and leaves no record.
    Plain,
    /// All, in bulk, which proves them.
    #[default]
    Full,
}

/// A verification under way.
pub(super) struct Inspection<'a> {
    pub(super) tablebase: &'a Tablebase,
    pub(super) selection: &'a Selection,
    pub(super) prover: Prover<'a>,
    /// The bytes that it may take beside the tablebase's cache.
    pub(super) memory: u64,
    pub(super) observer: &'a dyn Observer,
}

impl Inspection<'_> {
    pub(super) fn run(&self, depth: Depth, expected: &[(Configuration, Fingerprint)]) -> Result<Report> {
        let (board, mut report) = (self.selection.board, Report::default());
        let tables = match selected_tables(self.tablebase, self.selection) {
            // The manifest is to name every table that is missing, and not just the first.
            Err(missing @ Error::Missing { .. }) if !expected.is_empty() => {
                report.problems.push(missing);
                self.tablebase.tables(board).map(|all| {
                    Vec::from_iter(
                        all.into_iter().filter(|table| self.selection.contains(table.configuration)),
                    )
                })
            }
            tables => tables,
        };
        let bad_files = self.bad_files(tables.as_deref().ok(), &mut report)?;
        if !bad_files.is_empty() {
            // Values read from or around a bad file would only repeat the news.
            return Ok(Report { problems: bad_files, ..Report::default() });
        }
        let tables = tables?;
        let packs = packs_with(self.tablebase, board, &names(&tables))?;
        self.check_figures(&tables, depth, &mut report)?;
        // The values may take hours, and the run may be killed in them.
        self.prover.ledger.blame(self.tablebase, board, &report.suspects)?;
        self.compare_with_published(&tables, &mut report);

        report.tables = tables.iter().map(|table| (table.clone(), 0)).collect();
        let checked = match depth {
            Depth::Full => self.check_in_bulk(&packs, &mut report),
            _ => self.check_plainly(depth, &mut report).and_then(|()| {
                let wanted = if depth == Depth::Plain {
                    names(&tables)
                } else {
                    expected.iter().map(|&(table, _)| table).collect()
                };
                self.read_fingerprints(&packs, wanted)
            }),
        };
        match checked {
            Ok(found) => self.compare_fingerprints(&tables, &found, expected, &mut report),
            Err(Error::Stopped) if report.is_ok() => return Err(Error::Stopped),
            Err(Error::Stopped) => report.notes.push("the check was stopped before the end".into()),
            // Another run that keeps changing the files says nothing against them.
            Err(error) if error.is_not_found() && report.is_ok() => return Err(error),
            Err(problem) => report.problems.push(problem),
        }
        self.conclude(&tables, depth, &mut report)?;
        let mut seen = FxHashSet::default();
        report.problems.retain(|problem| seen.insert(problem.to_string()));
        Ok(report)
    }

    pub(super) fn manifest(&self) -> Result<Vec<ManifestEntry>> {
        let (board, tables) = (self.selection.board, selected_tables(self.tablebase, self.selection)?);
        let found =
            self.read_fingerprints(&packs_with(self.tablebase, board, &names(&tables))?, names(&tables))?;
        let standings = self.prover.ledger.standings(self.tablebase, board, names(&tables))?;
        let entry = |&TableInfo { configuration, .. }: &TableInfo| {
            let gone = || Error::missing(self.selection.collection(), configuration);
            let (fingerprint, standing) =
                (*found.get(&configuration).ok_or_else(gone)?, standings[&configuration]);
            Ok(ManifestEntry {
                configuration,
                fingerprint,
                is_proved: standing == Standing::Proved,
                standing,
            })
        };
        tables.iter().map(entry).collect()
    }

    /// Records what has failed, and finds how the tables stand now. A failure that was seen earlier still counts.
    fn conclude(&self, tables: &[TableInfo], depth: Depth, report: &mut Report) -> Result<()> {
        let (board, ledger) = (self.selection.board, self.prover.ledger);
        let noted = report.problems.iter().try_for_each(|problem| ledger.note_damage(problem));
        report.problems.extend(noted.and(ledger.blame(self.tablebase, board, &report.suspects)).err());
        let standings = ledger.standings(self.tablebase, board, names(tables))?;
        report.standings = tables.iter().map(|table| standings[&table.configuration]).collect();
        let failed = report.standings.iter().filter(|&&standing| standing == Standing::Failed).count();
        if failed > 0 && report.is_ok() {
            let news = Failure::EarlierTables(failed as u64);
            match depth {
                Depth::Full => report.fail([], news),
                _ => report.notes.push(news.to_string()),
            }
        }
        Ok(())
    }

    fn selects_everything(&self) -> bool {
        *self.selection == self.selection.unlimited()
    }

    /// Checks every checksum of the files that have these tables, or else of all the board's.
    /// A damaged copy of a sound file is only noted, and then passed over.
    fn bad_files(&self, tables: Option<&[TableInfo]>, report: &mut Report) -> Result<Vec<Error>> {
        let tables = tables.filter(|_| !self.selects_everything()).map(names);
        let [mut faults, spares] =
            check_files(self.tablebase, self.selection.board, tables.as_ref(), self.observer)?;
        faults.extend(
            faults.iter().chain(&spares).try_for_each(|fault| self.prover.ledger.note_damage(fault)).err(),
        );
        for spare in spares {
            spare.file().inspect(|file| self.tablebase.catalog().pass_over(file));
            report.notes.push(format!("{spare}; a sound copy serves, so this one can be removed"));
        }
        Ok(faults)
    }

    /// Looks for gaps, and compares the tables' figures with those that are counted without them.
    fn check_figures(&self, tables: &[TableInfo], depth: Depth, report: &mut Report) -> Result<()> {
        let all @ Collection { board, pieces, metric } = self.selection.collection();
        let mut known = names(tables);
        let needed = tables.iter().flat_map(|table| table.configuration.successors(pieces));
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
        compare_counts(board, tables, time, report)?;
        if metric == Metric::Wdl && depth != Depth::Quick {
            compare_results(self.tablebase, board, tables, report)?;
        }
        Ok(())
    }

    fn compare_with_published(&self, tables: &[TableInfo], report: &mut Report) {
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

    /// Checks every copy of each table, and gives the fingerprints of those that a probe would read.
    fn check_in_bulk(&self, packs: &[Arc<Pack>], report: &mut Report) -> Result<Fingerprints> {
        let places: FxHashMap<Configuration, usize> =
            report.tables().map(|table| table.configuration).zip(0..).collect();
        let held =
            packs.iter().flat_map(|pack| pack.contents().tables()).filter_map(|table| places.get(&table));
        let meter =
            Meter::new(self.observer, positions(held.map(|&place| &report.tables[place].0)), "positions");
        let (memory, mut found) = (self.memory_beside(places.len()), Fingerprints::default());
        self.prover.ledger.tidy(self.selection.collection(), self.observer);
        for pack in packs {
            meter.stage(format!("{} men", pack.contents().class().men()));
            meter.go_on()?;
            let result = match self.prover.check(pack, &|table| places.contains_key(&table), memory, &meter) {
                Err(problem @ (Error::Missing { .. } | Error::Damaged { .. })) => {
                    report.problems.push(problem);
                    continue;
                }
                result => result?,
            };
            report.problems.extend(result.problems);
            for (table, fingerprint) in result.fingerprints {
                found.entry(table).or_insert_with(|| {
                    let (info, checked) = &mut report.tables[places[&table]];
                    *checked = info.stats.legal();
                    report.resumed += if result.is_resumed { *checked } else { 0 };
                    fingerprint
                });
            }
        }
        // A table that has failed is compared as it is stored.
        let failed = places.keys().copied().filter(|table| !found.contains_key(table)).collect();
        drop(meter);
        found.extend(self.read_fingerprints(packs, failed).unwrap_or_default());
        Ok(found)
    }

    fn check_plainly(&self, depth: Depth, report: &mut Report) -> Result<()> {
        let (size, seed) = match depth {
            Depth::Sample { size, seed } => (size, seed),
            Depth::Plain => (u64::MAX, 0),
            _ => return Ok(()),
        };
        let meter = Meter::new(
            self.observer,
            report.tables().map(|table| size.min(table.stats.legal())).sum(),
            "positions",
        );
        let check = |(info, checked): &mut (TableInfo, u64)| {
            let TableInfo { configuration, pawn_ranks, .. } = *info;
            let table = TablePositions { board: self.selection.board, configuration, pawn_ranks };
            let recorded = Some(&info.stats).filter(|stats| stats.legal() <= size);
            let findings = match recorded {
                Some(_) => plain::check_all(self.tablebase, table, &meter),
                None => plain::check_sample(self.tablebase, table, size, seed, &meter),
            };
            *checked = findings.stats.legal();
            findings.problem(configuration, recorded).map(|problem| (configuration, problem))
        };
        for (table, problem) in report.tables.par_iter_mut().filter_map(check).collect::<Vec<_>>() {
            match problem {
                Error::Stopped => {}
                Error::Failed(wrong) => report.fail([table], wrong),
                unread => report.problems.push(unread),
            }
        }
        meter.go_on()
    }

    fn read_fingerprints(
        &self,
        packs: &[Arc<Pack>],
        wanted: FxHashSet<Configuration>,
    ) -> Result<Fingerprints> {
        if wanted.is_empty() {
            return Ok(Fingerprints::default());
        }
        let (meter, memory) =
            (Meter::new(self.observer, wanted.len() as u64, "tables"), self.memory_beside(wanted.len()));
        meter.stage("fingerprints");
        fingerprints(&self.prover, packs, wanted, memory, &meter)
    }

    /// Compares the fingerprints that were found with a manifest's, and with the shipped ones.
    fn compare_fingerprints(
        &self,
        tables: &[TableInfo],
        found: &Fingerprints,
        expected: &[(Configuration, Fingerprint)],
        report: &mut Report,
    ) {
        let (all, there) = (self.selection.collection(), names(tables));
        for &(table, theirs) in expected.iter().filter(|&&(table, _)| self.selection.contains(table)) {
            match found.get(&table) {
                _ if !there.contains(&table) => report.problems.push(Error::missing(all, table)),
                Some(&ours) if ours == theirs => {}
                Some(&ours) => report.fail([table], Failure::Manifest(table, ours, theirs)),
                None => report.fail([], Failure::NotCompared(table)),
            }
        }
        match expected.iter().filter(|&&(table, _)| !self.selection.contains(table)).count() {
            0 => {}
            every if every == expected.len() => report.fail([], Failure::NoneCompared),
            some => report.notes.push(format!(
                "{} of the manifest's tables are not selected, and were not compared",
                grouped(some)
            )),
        }
        for men in whole_levels(&Coverage::new(all, tables), all.board) {
            let members = there.iter().copied().filter(|table| table.men() == men);
            let Some(ours) = members.clone().map(|table| found.get(&table).copied()).sum() else { continue };
            let level = LevelFingerprint::new(all, men, ours);
            if let Some(problem) = level.problem() {
                report.fail(members, problem);
            }
            report.levels.push(level);
        }
    }

    fn memory_beside(&self, tables: usize) -> u64 {
        self.memory.saturating_sub(RESERVE + RESERVE_A_TABLE * tables as u64)
    }
}

fn names(tables: &[TableInfo]) -> FxHashSet<Configuration> {
    tables.iter().map(|table| table.configuration).collect()
}

fn positions<'a>(tables: impl Iterator<Item = &'a TableInfo>) -> u64 {
    tables.map(|table| table.stats.legal()).fold(0, u64::saturating_add)
}
