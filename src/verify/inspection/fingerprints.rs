//! Reading the fingerprints of the tables, and comparing them with those of a manifest and the shipped ones.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Inspection, names};
use crate::error::Failure;
use crate::observer::Meter;
use crate::probe::packs_with;
use crate::store::{Inventory, Pack};
use crate::text::grouped;
use crate::verify::manifest::ManifestEntry;
use crate::verify::prover::Fingerprints;
use crate::verify::published::coverage::Coverage;
use crate::verify::published::shipped::LevelFingerprint;
use crate::verify::report::Report;
use crate::verify::trust::Standing;
use crate::{Configuration, Error, Fingerprint, Result, TableInfo};

impl Inspection<'_> {
    pub(crate) fn manifest(&self) -> Result<Vec<ManifestEntry>> {
        let Inventory { tables, faults, discarded } =
            self.prover.ledger.selected(self.tablebase, self.selection)?;
        faults.into_iter().next().map_or(Ok(()), Err)?;
        let (board, mut stored) = (self.selection.board, names(&tables));
        stored.retain(|table| !discarded.contains_key(table));
        let mut found = self.read_fingerprints(&packs_with(self.tablebase, board, &stored)?, stored)?;
        found.extend(discarded.into_iter().map(|(name, table)| (name, table.fingerprint)));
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

    pub(super) fn read_fingerprints(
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
        self.prover.fingerprints(packs, wanted, memory, &meter)
    }

    /// Compares the fingerprints that were found with a manifest's, and with the shipped ones.
    pub(super) fn compare_fingerprints(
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
        for men in Coverage::new(all, tables).whole_levels() {
            let members = there.iter().copied().filter(|table| table.men() == men);
            let Some(ours) = members.clone().map(|table| found.get(&table).copied()).sum() else { continue };
            let level = LevelFingerprint::new(all, men, ours);
            if let Some(problem) = level.problem() {
                report.fail(members, problem);
            }
            report.levels.push(level);
        }
    }
}
