//! How much memory and disk a run may use, and refusing what cannot fit.

use std::path::Path;

use bytesize::ByteSize;
use sysinfo::{MemoryRefreshKind, System};

use super::survey::Survey;
use crate::index::Labels;
use crate::solve::{Batch, Size};
use crate::store::Contents;
use crate::{Army, Error, Result};

/// What the process takes before it solves anything, and for each thread.
const RESERVE: u128 = 12 << 20;
const RESERVE_A_THREAD: u128 = 2 << 20;

/// A number of bytes, for people.
pub(crate) fn bytes(count: u128) -> String {
    u64::try_from(count).map_or_else(|_| "more than 16 EiB".into(), |count| ByteSize(count).to_string())
}

/// The most memory that a run may take.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    total: u128,
    threads: usize,
}

impl Budget {
    /// The default is three quarters of the machine's memory, or of its cgroup's limit. It does not
    /// depend on what is free just now, so that the same command always makes the same files.
    pub(crate) fn new(asked: Option<u64>) -> Result<Budget> {
        let machine = machine_memory();
        if let Some(asked) = asked.filter(|&asked| asked > machine) {
            let (asked, machine) = (bytes(asked.into()), bytes(machine.into()));
            return Err(Error::Limit(format!(
                "--memory is {asked}, but this machine has only {machine}; lower it"
            )));
        }
        Ok(Budget::of(asked.unwrap_or(machine / 4 * 3).into(), rayon::current_num_threads()))
    }

    /// A budget for any machine.
    pub(crate) fn of(total: u128, threads: usize) -> Budget {
        Budget { total, threads }
    }

    pub(crate) fn total(self) -> u128 {
        self.total
    }

    pub(super) fn threads(self) -> usize {
        self.threads
    }

    /// What the process takes beside its jobs.
    pub(crate) fn reserve(self) -> u128 {
        RESERVE + RESERVE_A_THREAD * self.threads as u128
    }

    /// What is left for the jobs.
    pub(super) fn for_jobs(self) -> u128 {
        self.total.saturating_sub(self.reserve())
    }

    /// The least that a batch can be solved in.
    pub(super) fn least(self, size: &Size) -> u128 {
        size.memory(self.threads).saturating_add(size.cache(self.threads)[0])
    }

    /// Refuses batches with a missing table that does not fit even alone.
    pub(super) fn refuse_too_large(self, batches: &[Batch], survey: &Survey) -> Result<()> {
        let largest =
            |armies: &[Army]| Vec::from_iter(armies.iter().copied().max_by_key(|&army| Labels::count(army)));
        let singles = batches.iter().filter(|batch| !survey.has_all(batch)).map(|Batch { lead }| {
            let single = Batch {
                lead: Contents { movers: largest(&lead.movers), others: largest(&lead.others), ..*lead },
            };
            (self.least(&Size::of(&single.lead, &single.numbering())), single)
        });
        match singles.max_by_key(|&(least, _)| least) {
            Some((least, single)) if least > self.for_jobs() => Err(self.refusal(&single, least)),
            _ => Ok(()),
        }
    }

    pub(super) fn refusal(self, batch: &Batch, least: u128) -> Error {
        Error::Limit(format!(
            "{} {batch} needs {} of memory, but the budget is {}; raise --memory, lower --threads or select less",
            batch.lead.board,
            bytes(least.saturating_add(self.reserve())),
            bytes(self.total),
        ))
    }
}

fn machine_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let limits = [
        Some(system.total_memory()),
        system.cgroup_limits().map(|limits| limits.total_memory),
        own_cgroup_limit(),
    ];
    // A system that does not tell gets the benefit of the doubt.
    limits.into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

/// `sysinfo` reads the root cgroup, which is a container's. A service or a batch job has its limit
/// further down.
fn own_cgroup_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().flat_map(|line| {
        let (root, file, group) = match line.split_once(":memory:/") {
            Some((_, group)) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", Some(group)),
            None => ("/sys/fs/cgroup", "memory.max", line.strip_prefix("0::/")),
        };
        let ancestors = group.into_iter().flat_map(|group| Path::new(group).ancestors());
        ancestors
            .filter_map(move |group| std::fs::read_to_string(Path::new(root).join(group).join(file)).ok())
    });
    limits.filter_map(|limit| limit.trim().parse().ok()).min()
}

/// Refuses a run whose files are expected to need more than the disk has.
pub(super) fn refuse_full_disk(folder: &Path, needed: u128) -> Result<()> {
    let free =
        folder.ancestors().chain([Path::new(".")]).find_map(|folder| fs4::available_space(folder).ok());
    match free.map(u128::from) {
        Some(free) if free < needed => Err(Error::Limit(format!(
            "the tables need about {} of disk space, but {} has {} free; free some, add --shrink or select less",
            bytes(needed),
            folder.display(),
            bytes(free),
        ))),
        _ => Ok(()),
    }
}
