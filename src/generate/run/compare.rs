//! Comparing the tables of a run with counts that need no tables, and with the shipped fingerprints.

use std::cmp::Reverse;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Run;
use crate::engine::Batch;
use crate::error::Failure;
use crate::observer::Meter;
use crate::probe::packs_with;
use crate::store::Inventory;
use crate::verify::published::shipped::{LevelFingerprint, shipped};
use crate::verify::{Coverage, Ledger, Prover, Report, compare_counts};
use crate::{Fingerprint, Result, Standing, TableInfo};

/// Tables that have no record and were not just solved are read for their fingerprints if they have
/// no more positions than this, or than the run has solved, which takes it little longer.
const ALWAYS_READ: u64 = 20_000_000;

/// Some tables that a run has solved.
pub(super) struct SolvedTables {
    pub(super) batch: Batch,
    pub(super) positions: u128,
    /// That of all of them together, if it was taken.
    pub(super) fingerprint: Option<Fingerprint>,
}

impl Run<'_> {
    /// If the run verifies, fails unless each table has as many positions as are counted without tables.
    pub(super) fn compare_legal_counts(&self, ledger: &Ledger, tables: &[TableInfo]) -> Result<()> {
        let mut report = Report::default();
        if self.settings.verifies {
            compare_counts(self.selection.collection().rules, tables, Duration::ZERO, &mut report)?;
        }
        let recorded = ledger.blame(&self.tablebase, self.selection.board, &report.suspects);
        report.problems.into_iter().next().map_or(recorded, Err)
    }

    /// If the run verifies, fails if a table rests on one that has failed and that the run has not checked.
    pub(super) fn refuse_failed(&self, ledger: &Ledger, tables: &[TableInfo]) -> Result<()> {
        let names = tables.iter().map(|table| table.configuration).filter(|_| self.settings.verifies);
        let standings = ledger.standings(&self.tablebase, self.selection.board, names.clone())?;
        names
            .into_iter()
            .find(|table| standings[table] == Standing::Failed)
            .map_or(Ok(()), |table| Err(Failure::Earlier(table).into()))
    }

    /// Fails if a level that is there in full differs from its shipped fingerprint.
    pub(super) fn compare_with_shipped(
        &self,
        ledger: &Ledger,
        Inventory { tables, discarded, .. }: &Inventory,
        solved: &[SolvedTables],
    ) -> Result<()> {
        // Of two jobs with a table in common only one can count, and the other tables are read.
        let mut solved = Vec::from_iter(solved);
        solved.sort_by_key(|some| Reverse(some.positions));
        let (board, prover) =
            (self.selection.board, Prover::new(&self.tablebase, ledger, true, self.observer));
        let all = self.selection.collection();
        // A share comes back in each round, and would read the same levels every time.
        let own = solved.iter().filter(|_| self.share.is_none()).map(|some| some.positions);
        let affordable = own.sum::<u128>().max(ALWAYS_READ.into());
        let (mut agreeing, mut passed_over) = (Vec::new(), Vec::new());
        for men in Coverage::new(all, tables).whole_levels() {
            let members = tables.iter().map(|table| table.configuration).filter(|table| table.men() == men);
            let mut rest: FxHashSet<_> = members.clone().collect();
            let gone = discarded.iter().filter(|(table, _)| rest.remove(table));
            let mut ours: Fingerprint = gone.map(|(_, table)| table.fingerprint).sum();
            for some in solved.iter().filter(|some| some.batch.lead.class().men() == men) {
                if let Some(fingerprint) = some.fingerprint
                    && some.batch.tables_written().all(|table| rest.contains(&table))
                {
                    some.batch.tables_written().for_each(|table| _ = rest.remove(&table));
                    ours += fingerprint;
                }
            }
            let packs = packs_with(&self.tablebase, board, &rest)?;
            let is_shipped = shipped(all, men).is_some();
            if prover.reading_cost(&packs)? > if is_shipped { affordable } else { 0 } {
                passed_over.extend(is_shipped.then(|| men.to_string()));
                continue;
            }
            let memory = self.settings.budget.for_jobs() as u64;
            let meter = Meter::new(self.observer, rest.len() as u64, "tables");
            ours += prover.fingerprints(&packs, rest, memory, &meter)?.into_values().sum();
            if let Some(problem) = LevelFingerprint::new(all, men, ours).problem() {
                return ledger.blame(&self.tablebase, board, &[members.collect()]).and(Err(problem.into()));
            }
            if is_shipped {
                agreeing.push(men.to_string());
            } else {
                self.observer.notice(&format!(
                    "the fingerprint of {men} men is {ours}; none is shipped to compare it with"
                ));
            }
        }
        for (levels, outcome) in [
            (agreeing, "agree with the shipped ones"),
            (passed_over, "were not compared; verifying does that"),
        ] {
            if !levels.is_empty() {
                self.observer.notice(&format!("the fingerprints of {} men {outcome}", levels.join(", ")));
            }
        }
        Ok(())
    }
}
