//! Fast copies of the shrunk packs that a run must read. They go with the run, and the packs stay as they are.
//!
//! WDL is solved again instead, which is many times faster than decoding it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Batch;
use crate::format::{Codec, Pages, TableSet};
use crate::generate::options::Settings;
use crate::generate::plan::batches::batch_of;
use crate::generate::plan::job::Job;
use crate::generate::plan::jobs::Jobs;
use crate::generate::plan::survey::Holdings;
use crate::generate::run::Run;
use crate::generate::shrink::rewrite::fast;
use crate::observer::Meter;
use crate::store::{Catalog, Pack, ScratchFolder};
use crate::{Error, Metric, PawnRanks, Result};

/// A shrunk pack, and how it gets its values back.
pub(crate) struct Restorable {
    pub(crate) pack: Arc<Pack>,
    /// That of both sides. If the pack is derived, one round of it is done.
    job: Job,
    twin: Option<Arc<Pack>>,
}

/// What the engine reads, with the folder of any copies.
pub(crate) struct RunInputs {
    pub(crate) catalog: Catalog,
    _copies: Option<ScratchFolder>,
}

impl Restorable {
    /// Those among some packs, which also have all that their moves lead to.
    pub(crate) fn among(packs: &[Arc<Pack>], settings: Settings) -> Vec<Restorable> {
        let (mut valued, mut by_path) = (Holdings::default(), FxHashMap::default());
        for pack in packs.iter().filter(|pack| pack.codec() != Codec::Derived) {
            valued.add(pack.contents().tables(), pack.contents().pawn_ranks);
            by_path.entry(pack.contents().path()).or_insert(pack);
        }
        let restorable = |pack: &Arc<Pack>| {
            let job = Job::new(batch_of(pack.contents()), settings.budget, settings.lanes);
            let twin = match pack.codec() {
                Codec::Derived => {
                    let has_all =
                        |exits: &TableSet| exits.tables().all(|table| valued.has(table, exits.pawn_ranks));
                    let can = job.fits
                        && !pack.has_long_distances()
                        && Batch::exits(pack.contents()).iter().all(has_all);
                    Some(Arc::clone(by_path.get(&pack.contents().twin().path()).filter(|_| can)?))
                }
                _ => None,
            };
            Some(Restorable { pack: pack.clone(), job, twin })
        };
        let shrunk =
            packs.iter().filter(|pack| !pack.codec().is_fast() && pack.contents().metric != Metric::Wdl);
        shrunk.filter_map(restorable).collect()
    }

    /// About the size of the copies of some.
    pub(crate) fn disk(all: &[Restorable]) -> u128 {
        all.iter().map(|one| (one.pack.positions() as f64 * one.job.load.bits / 8.0) as u128).sum()
    }

    /// About the nominal core's time for them.
    pub(crate) fn seconds(all: &[Restorable]) -> f64 {
        let seconds =
            |one: &Restorable| one.job.load.seconds_to_restore(one.pack.codec(), one.pack.positions());
        all.iter().map(seconds).sum()
    }
}

impl Run<'_> {
    /// The shrunk packs that some jobs must read. Those that are derived come after the others.
    pub(crate) fn shrunk_inputs(&self, jobs: &Jobs) -> Result<Vec<Restorable>> {
        // Any job stands for its class, as the others read the same classes.
        let mut classes = FxHashSet::default();
        let leads = jobs.to_do().map(|job| &job.batch).filter(|batch| classes.insert(batch.lead.class()));
        let mut batches = Vec::from_iter(leads.flat_map(Batch::inputs).map(|input| batch_of(&input)));
        if self.selection.metric == Metric::Wdl
            || self.open(&batches)?.packs.iter().all(|pack| pack.codec().is_fast())
        {
            return Ok(Vec::new());
        }
        batches.extend(Vec::from_iter(batches.iter().flat_map(Batch::inputs)).iter().map(batch_of));
        let (packs, mut at_hand) = (self.open(&batches)?.packs, Holdings::default());
        jobs.to_do().for_each(|job| at_hand.add_all(&job.batch));
        for contents in packs.iter().filter(|pack| pack.codec().is_fast()).map(|pack| pack.contents()) {
            at_hand.add(contents.tables(), contents.pawn_ranks);
        }
        let mut lacking = FxHashSet::default();
        for input in jobs.to_do().flat_map(|job| job.batch.inputs()) {
            let absent = input.tables().filter(|&table| !at_hand.has(table, input.pawn_ranks));
            lacking.extend(absent.map(|table| (table, input.pawn_ranks)));
        }
        let mut needed = Restorable::among(&packs, self.settings);
        needed.retain(|Restorable { pack, .. }| {
            let (before, TableSet { pawn_ranks, .. }) = (lacking.len(), pack.contents());
            for table in pack.contents().tables() {
                lacking.remove(&(table, *pawn_ranks));
                lacking.remove(&(table, PawnRanks::Middle));
            }
            lacking.len() < before
        });
        needed.sort_by_key(|one| one.twin.is_some());
        Ok(needed)
    }

    /// Makes the copies of some.
    pub(crate) fn restore(&self, all: &[Restorable]) -> Result<RunInputs> {
        if all.is_empty() {
            return Ok(RunInputs { catalog: self.catalog().clone(), _copies: None });
        }
        let restore_in = |home: &Path| {
            let copies = Catalog::scratch_in(home)?;
            let catalog = self.catalog().with_folder(copies.path());
            let meter =
                Meter::new(self.observer, all.iter().map(|one| one.pack.positions()).sum(), "positions");
            meter.stage("unpacking shrunk tables");
            for one @ Restorable { pack, job, twin } in all {
                let file = match twin {
                    Some(twin) => {
                        let copy = catalog.open(copies.path().join(twin.contents().path()));
                        let solver = self.solver(job, (&catalog, copies.path()), &|_| {});
                        solver.derive(pack, copy.as_ref().unwrap_or(twin), self.processor)
                    }
                    None => fast(pack, copies.path(), |page| self.go_on().and_then(|()| pack.decode(page))),
                };
                file?.publish()?;
                meter.advance(one.pack.positions());
            }
            Ok::<_, Error>(RunInputs { catalog, _copies: Some(copies) })
        };
        self.disks.write(Restorable::disk(all), |_| false, restore_in)
    }
}
