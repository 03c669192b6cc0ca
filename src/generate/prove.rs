//! Proving one pack of a run.

use super::agenda::QueuedJob;
use super::run::Run;
use crate::engine::Round;
use crate::observer::Meter;
use crate::verify::{IsWanted, PassedPack, Prover};
use crate::{Error, Observer, Result};

impl Run<'_> {
    /// Proves the wanted tables of a job's pack, in every folder that has it, unless they are recorded
    /// as checked. It gives what is to be recorded, and the times of the tasks.
    pub(super) fn prove(
        &self,
        prover: &Prover,
        job: &QueuedJob,
        is_wanted: &IsWanted,
        observer: &dyn Observer,
    ) -> Result<(Vec<PassedPack>, Vec<Round>)> {
        let (tables, memory) = (&job.tables, job.memory.try_into().unwrap_or(u64::MAX));
        let mut packs = self.catalog().of_class(tables.board, tables.class())?.packs;
        packs.retain(|pack| pack.contents() == tables);
        if let Some(absent) = tables.tables().find(|&table| packs.is_empty() && is_wanted(table)) {
            return Err(Error::missing(tables.collection(), absent));
        }
        let meter = Meter::new(observer, job.positions.try_into().unwrap_or(u64::MAX), "positions");
        let (mut passed, mut rounds) = (Vec::new(), Vec::new());
        for pack in packs {
            let (result, to_record) = prover.examine(&pack, is_wanted, memory, &meter)?;
            result.problems.into_iter().next().map_or(Ok(()), Err)?;
            passed.extend(to_record);
            rounds.extend(result.rounds);
        }
        Ok((passed, rounds))
    }
}
