//! Checking the tables of one pack in full, and recording that.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bulk::{FindPacks, Pass, PassGoal, PassResult, prove_results};
use super::findings::Findings;
use super::long::LongPass;
use super::plain;
use super::plain::positions::TablePositions;
use super::trust::{Ledger, SeenPack};
use crate::format::TableSet;
use crate::heap::release_freed;
use crate::observer::{Meter, go_on};
use crate::store::Pack;
use crate::text::bytes;
use crate::{Army, Configuration, Error, Fingerprint, Metric, Observer, Position, Result, Stats, Tablebase};

/// The bulk method reads a file in its own way. So that a probe is known to read it alike, this many
/// of its positions also go through the plain method, and one more for every so many that it has.
const LEAST_SAMPLE: u64 = 3;
const POSITIONS_A_SAMPLE: u64 = 8 << 20;
/// About how many times as long a shrunk table takes to read.
const SHRUNK_COST: u128 = 20;

/// A pack is read again whenever another run has replaced it or a file that its moves lead to, as `shrink` does
/// once to each.
const READINGS: usize = 256;

/// Tells which tables are meant.
pub(crate) type IsWanted<'a> = dyn Fn(Configuration) -> bool + Sync + 'a;

pub(crate) type Fingerprints = FxHashMap<Configuration, Fingerprint>;

/// What came of one pack.
#[derive(Default)]
pub(crate) struct PackResult {
    /// Of the tables that have passed.
    pub(crate) fingerprints: Vec<(Configuration, Fingerprint)>,
    pub(crate) problems: Vec<Error>,
    /// Whether it was taken from a record instead of checked.
    pub(crate) is_resumed: bool,
    pub(crate) passed: Option<PassedPack>,
}

/// A pack whose tables have all passed, which is still to be recorded.
pub(crate) struct PassedPack {
    pack: SeenPack,
    /// The packs that its moves lead to.
    read: Vec<SeenPack>,
    fingerprints: Vec<(Configuration, Fingerprint)>,
}

/// The means to check packs in bulk.
pub(crate) struct Prover<'a> {
    tablebase: &'a Tablebase,
    pub(crate) ledger: &'a Ledger,
    /// Whether a pack that has passed here is passed over.
    resumes: bool,
    observer: &'a dyn Observer,
    /// Whether the observer has been told of too small a budget, and of records that will not last.
    has_told: [AtomicBool; 2],
}

impl<'a> Prover<'a> {
    pub(crate) fn new(
        tablebase: &'a Tablebase,
        ledger: &'a Ledger,
        resumes: bool,
        observer: &'a dyn Observer,
    ) -> Prover<'a> {
        Prover { tablebase, ledger, resumes, observer, has_told: Default::default() }
    }

    /// The fingerprints of a pack's tables, if it need not be checked again.
    fn recorded(&self, pack: &Pack) -> Option<Vec<(Configuration, Fingerprint)>> {
        self.resumes.then(|| self.ledger.check_of(pack.path())).flatten().map(|check| check.fingerprints)
    }

    /// Checks the wanted tables of a pack within some bytes of memory. If those are all, the result has what
    /// [`Prover::record`] takes, which waits for the disk. The meter counts their positions.
    pub(crate) fn check(
        &self,
        pack: &Arc<Pack>,
        is_wanted: &IsWanted,
        memory: u64,
        meter: &Meter,
    ) -> Result<PackResult> {
        let counted = AtomicU64::new(0);
        let reach = |done: u64| meter.advance(done.saturating_sub(counted.fetch_max(done, Relaxed)));
        let outcome = reopen_if_replaced(pack, |pack| self.check_once(pack, is_wanted, memory, &reach));
        outcome.or_else(|error| self.ledger.note_damage(&error).and(Err(error)))
    }

    /// `reach` is told how many of the positions are done.
    fn check_once(
        &self,
        pack: &Arc<Pack>,
        is_wanted: &IsWanted,
        memory: u64,
        reach: &(dyn Fn(u64) + Sync),
    ) -> Result<PackResult> {
        let recorded: BTreeMap<Configuration, Stats> = pack.contents().tables().zip(pack.stats()?).collect();
        let positions =
            |tables: &TableSet| tables.tables().map(|table| recorded[&table].legal()).sum::<u64>();
        let parts = rectangles(pack.contents(), is_wanted);
        if let Some(mut fingerprints) = self.recorded(pack) {
            reach(parts.iter().map(positions).sum());
            fingerprints.retain(|&(table, _)| is_wanted(table));
            return Ok(PackResult { fingerprints, is_resumed: true, ..PackResult::default() });
        }

        let (is_whole, mut read, mut result) =
            (parts == [pack.contents().clone()], Vec::new(), PackResult::default());
        // Only a form that was seen before the reading can be recorded.
        let (seen, mut done) = (self.ledger.see(pack)?, 0);
        for tables in &parts {
            let (before, all) = (done, positions(tables));
            done += all;
            let report = |part: f64| {
                reach(before + (part * all as f64) as u64);
                go_on(self.observer)
            };
            let mut find = |wanted: &TableSet| {
                let packs = self.tablebase.catalog().holders(wanted, |_| true)?;
                for pack in packs.iter().filter(|_| is_whole) {
                    read.push(self.ledger.see(pack)?);
                }
                Ok(packs)
            };
            // The plain method reads these, so they are part of what the check rests on.
            tables.after_en_passant().map(|taken| find(&taken)).transpose()?;
            let found = self.pass(pack, tables, PassGoal::Check, memory, &report, &mut find)?;
            let findings = self.findings(pack, tables, PassGoal::Check, found, memory)?;
            report(1.0)?;
            for (table, findings) in tables.tables().zip(findings) {
                let fingerprint = findings.fingerprint;
                match findings.problem(table, Some(&recorded[&table])) {
                    Some(problem) => result.problems.push(problem),
                    None => result.fingerprints.extend(fingerprint.map(|fingerprint| (table, fingerprint))),
                }
            }
        }
        if result.problems.is_empty() {
            match self.sample(pack.contents(), &result.fingerprints, &recorded) {
                Some(wrong @ Error::Failed(_)) => result.problems.push(wrong),
                unread => unread.map_or(Ok(()), Err)?,
            }
        }
        read.iter().chain([&seen]).try_for_each(SeenPack::confirm)?;
        if !result.problems.is_empty() {
            result.problems.extend(self.ledger.fail(&seen).err());
        } else if is_whole {
            result.passed = Some(PassedPack { pack: seen, read, fingerprints: result.fingerprints.clone() });
        }
        Ok(result)
    }

    /// The fingerprints of some tables, as a probe would read them. Those without a record are worked out from
    /// their values. The meter counts tables.
    pub(crate) fn fingerprints(
        &self,
        packs: &[Arc<Pack>],
        mut wanted: FxHashSet<Configuration>,
        memory: u64,
        meter: &Meter,
    ) -> Result<Fingerprints> {
        let (mut all, mut damage) = (FxHashMap::default(), None);
        for pack in packs {
            let read = || self.read(pack, &|table| wanted.contains(&table), memory);
            let mut found = match self.recorded(pack).map_or_else(read, Ok) {
                // A later copy may serve.
                Err(error @ Error::Damaged { .. }) => {
                    self.ledger.note_damage(&error)?;
                    damage.get_or_insert(error);
                    continue;
                }
                found => found?,
            };
            found.retain(|(table, _)| wanted.remove(table));
            meter.advance(found.len() as u64);
            all.extend(found);
        }
        damage.filter(|_| !wanted.is_empty()).map_or(Ok(all), Err)
    }

    /// The fingerprints of the wanted tables of a pack, from its values as they are.
    fn read(
        &self,
        pack: &Arc<Pack>,
        is_wanted: &IsWanted,
        memory: u64,
    ) -> Result<Vec<(Configuration, Fingerprint)>> {
        let mut fingerprints = Vec::new();
        for tables in &rectangles(pack.contents(), is_wanted) {
            let report = |_| go_on(self.observer);
            let findings = reopen_if_replaced(pack, |pack| {
                let mut find = |wanted: &TableSet| self.tablebase.catalog().holders(wanted, |_| true);
                let found = self.pass(pack, tables, PassGoal::Read, memory, &report, &mut find)?;
                self.findings(pack, tables, PassGoal::Read, found, memory)
            })?;
            let findings = tables.tables().zip(findings);
            fingerprints
                .extend(findings.filter_map(|(table, findings)| Some((table, findings.fingerprint?))));
        }
        Ok(fingerprints)
    }

    /// What reading the packs that have no record would take, in positions of the fast form.
    pub(crate) fn reading_cost(&self, packs: &[Arc<Pack>]) -> Result<u128> {
        let cost = |pack: &Arc<Pack>| {
            let positions: u128 = pack.stats()?.iter().map(|stats| u128::from(stats.legal())).sum();
            Ok(positions * if pack.codec().is_fast() { 1 } else { SHRUNK_COST })
        };
        packs.par_iter().filter(|pack| self.recorded(pack).is_none()).map(cost).sum()
    }

    /// Goes through some tables of a pack. Results without distances take more than a look at each position's moves.
    fn pass(
        &self,
        pack: &Arc<Pack>,
        tables: &TableSet,
        goal: PassGoal,
        memory: u64,
        report: &(dyn Fn(f64) -> Result<()> + Sync),
        find: &mut FindPacks,
    ) -> Result<PassResult> {
        let double_steps = &|position: &Position| plain::best_double_step(self.tablebase, position);
        let pass = Pass { pack, tables, goal, memory, report, double_steps };
        if tables.metric == Metric::Wdl { prove_results(&pass, find) } else { pass.run(find) }
    }

    /// Completes what a pass over some tables has found, with their long distances.
    fn findings(
        &self,
        pack: &Pack,
        tables: &TableSet,
        goal: PassGoal,
        mut found: PassResult,
        memory: u64,
    ) -> Result<Vec<Findings>> {
        if found.least_memory > memory && !self.has_told[0].swap(true, Relaxed) {
            let least = bytes(found.least_memory.into());
            self.observer.notice(&format!(
                "note: the memory budget is too small for some tables, which take {least} for their check"
            ));
        }
        release_freed();
        let Prover { tablebase, observer, .. } = *self;
        LongPass { tablebase, pack, tables, checks: goal == PassGoal::Check, observer }
            .run(&mut found.findings)?;
        Ok(found.findings)
    }

    /// Checks a few positions of some tables of a pack as a probe reads them.
    fn sample(
        &self,
        pack: &TableSet,
        tables: &[(Configuration, Fingerprint)],
        stats: &BTreeMap<Configuration, Stats>,
    ) -> Option<Error> {
        let tables: Vec<Configuration> =
            tables.iter().map(|&(table, _)| table).filter(|table| stats[table].legal() > 0).collect();
        let size =
            LEAST_SAMPLE + tables.iter().map(|table| stats[table].legal()).sum::<u64>() / POSITIONS_A_SAMPLE;
        let (mut random, meter) = (fastrand::Rng::with_seed(size), Meter::new(&(), 0, "positions"));
        (0..size).find_map(|seed| {
            let configuration = *random.choice(&tables)?;
            let table = TablePositions {
                rules: self.tablebase.collection(pack.board).rules,
                configuration,
                pawn_ranks: pack.pawn_ranks,
            };
            plain::check_sample(self.tablebase, table, 1, seed, &meter).problem(configuration, None)
        })
    }

    pub(crate) fn record(&self, PassedPack { pack, read, fingerprints }: PassedPack) -> Result<()> {
        if !self.has_told[1].swap(true, Relaxed)
            && let Err(cause) = self.ledger.installation().folder()
        {
            self.observer.notice(&format!("note: later runs will not know of this check: {cause}"));
        }
        self.ledger.pass(pack, &read, fingerprints)
    }
}

/// Reads a pack, and starts again with what is there now if a file is replaced meanwhile.
fn reopen_if_replaced<T>(pack: &Arc<Pack>, read: impl Fn(&Arc<Pack>) -> Result<T>) -> Result<T> {
    let mut outcome = read(pack);
    for _ in 1..READINGS {
        if !outcome.as_ref().is_err_and(Error::is_not_found) {
            break;
        }
        outcome = read(&Arc::new(pack.reopened()?));
    }
    outcome
}

/// The wanted tables of a pack, as few rectangles.
fn rectangles(pack: &TableSet, is_wanted: &IsWanted) -> Vec<TableSet> {
    let mut rows: BTreeMap<Vec<Army>, Vec<Army>> = BTreeMap::new();
    for &white in &pack.movers {
        let others = pack.others.iter().copied().filter(|&black| is_wanted(Configuration { white, black }));
        rows.entry(others.collect()).or_default().push(white);
    }
    let rows = rows.into_iter().filter(|(others, _)| !others.is_empty());
    rows.map(|(others, movers)| TableSet { movers, others, ..*pack }).collect()
}
