//! How much memory a run may use, and refusing what cannot fit.

use crate::engine::{Batch, Footprint};
use crate::format::TableSet;
use crate::generate::plan::survey::Holdings;
use crate::index::Labels;
use crate::{Army, Error, Result};

/// What the process takes before it solves anything, and for each thread.
const RESERVE: u128 = 12 << 20;
const RESERVE_A_THREAD: u128 = 2 << 20;

/// The most memory that a run may take.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) total: u128,
    pub(crate) threads: usize,
}

impl Budget {
    pub(crate) fn new(total: u64, threads: usize) -> Budget {
        Budget { total: total.into(), threads }
    }

    /// What the process takes beside its jobs.
    pub(crate) fn reserve(self) -> u128 {
        RESERVE + RESERVE_A_THREAD * self.threads as u128
    }

    /// What is left for the jobs.
    pub(crate) fn for_jobs(self) -> u128 {
        self.total.saturating_sub(self.reserve())
    }

    /// The least that a batch can be solved in, which is on one thread.
    pub(crate) fn least(footprint: &Footprint) -> u128 {
        footprint.memory(1)
    }

    /// How many threads should share a batch, whose buffers may take half of the room, and how many can.
    pub(crate) fn workers(self, footprint: &Footprint) -> [usize; 2] {
        let (room, each) = (self.for_jobs(), footprint.memory_a_thread());
        let wanted = (room / 2 / each).clamp(1, footprint.threads(self.threads));
        [wanted, wanted.min(1 + room.saturating_sub(Budget::least(footprint)) / each)]
            .map(|count| count as usize)
    }

    /// Refuses batches whose largest table is missing and does not fit even alone.
    pub(crate) fn refuse_too_large(self, batches: &[Batch], held: &Holdings) -> Result<()> {
        let largest =
            |armies: &[Army]| Vec::from_iter(armies.iter().copied().max_by_key(|&army| Labels::count(army)));
        let singles = batches.iter().map(|Batch { lead }| Batch {
            lead: TableSet { movers: largest(&lead.movers), others: largest(&lead.others), ..*lead },
        });
        let singles = singles.filter(|single| !held.has_all(single)).map(|single| {
            (
                Budget::least(&Footprint::smallest(Footprint::choices(&single.lead, &single.numbering()))),
                single,
            )
        });
        match singles.max_by_key(|&(least, _)| least) {
            Some((least, single)) if least > self.for_jobs() => Err(self.refusal(&single, least)),
            _ => Ok(()),
        }
    }

    pub(crate) fn refusal(self, batch: &Batch, least: u128) -> Error {
        let work = format!("{} {batch}", batch.lead.board);
        Error::Memory { work, needed: least.saturating_add(self.reserve()), budget: self.total }
    }
}
