//! Checking the values of the tables, by one method or the other.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Depth, Inspection, positions};
use crate::observer::Meter;
use crate::store::Pack;
use crate::verify::plain;
use crate::verify::plain::positions::TablePositions;
use crate::verify::prover::Fingerprints;
use crate::verify::report::Report;
use crate::{Configuration, Error, Result, TableInfo};

impl Inspection<'_> {
    /// Checks every copy of each table, and gives the fingerprints of those that a probe would read.
    pub(super) fn check_in_bulk(&self, packs: &[Arc<Pack>], report: &mut Report) -> Result<Fingerprints> {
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
            result.passed.map_or(Ok(()), |passed| self.prover.record(passed))?;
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

    pub(super) fn check_plainly(&self, depth: Depth, report: &mut Report) -> Result<()> {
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
            let table =
                TablePositions { rules: self.selection.collection().rules, configuration, pawn_ranks };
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
}
