//! What this machine has to give: memory, threads and file descriptors.

use std::sync::LazyLock;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::Result;
use crate::error::Limit;

/// The memory that a piece of work may take: what was asked for, or else three quarters of the
/// machine's. That does not depend on what is free just now, so the same run makes the same files.
pub(crate) fn memory_budget(asked: Option<u64>) -> Result<u64> {
    memory_budget_on(cores(), asked)
}

/// The same, for work on this many threads.
pub(crate) fn memory_budget_on(threads: usize, asked: Option<u64>) -> Result<u64> {
    let most = most_memory(threads);
    let limit = || if is_process_limited() { Limit::ProcessMemory } else { Limit::MachineMemory };
    match asked {
        Some(asked) if asked > most => Err(limit()(asked.into(), most.into()).into()),
        asked => Ok(asked.unwrap_or(most / 4 * 3)),
    }
}

/// The largest budget that work on this many threads can be given.
pub(crate) fn most_memory(threads: usize) -> u64 {
    process_limit(threads).unwrap_or(u64::MAX).min(memory())
}

/// Whether the process's own limits, rather than the machine, bound its memory.
pub(crate) fn is_process_limited() -> bool {
    process_limit(cores()).is_some_and(|limit| limit < memory())
}

/// How many threads can run at once.
pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// How many files the process may have open.
#[cfg(unix)]
pub(crate) fn descriptors() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

/// Windows has no limit that a run could reach.
#[cfg(not(unix))]
pub(crate) fn descriptors() -> usize {
    usize::MAX
}

/// A clock that runs only while this thread has a core.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Elsewhere the time on the wall stands in for it.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn thread_time() -> Duration {
    static START: LazyLock<std::time::Instant> = LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

/// The addresses that glibc reserves for each heap, of which it starts one for each thread.
const HEAP: u64 = 64 << 20;

/// What `ulimit -v` and `ulimit -d` leave for work on this many threads. Past them an allocation
/// aborts the process.
pub(crate) fn process_limit(threads: usize) -> Option<u64> {
    const PROGRAM: u64 = 24 << 20;
    const STACK: u64 = 2 << 20;

    let ([addresses, data], stacks) = (ulimits(), STACK * threads as u64);
    let addresses = addresses.map(|limit| limit.saturating_sub(PROGRAM + stacks));
    let beside_heaps = addresses.map(|free| free - (HEAP * threads as u64).min(free / 2));
    beside_heaps.into_iter().chain(data.map(|limit| limit.saturating_sub(stacks))).min()
}

/// Under `ulimit -v`, how many heaps the process can afford: the first, which reserves nothing, and
/// a quarter of its addresses for the others.
#[cfg(feature = "cli")]
pub(crate) fn most_heaps() -> Option<u64> {
    ulimits()[0].map(|addresses| 1 + addresses / 4 / HEAP)
}

/// The limits on the process's addresses and on its data.
#[cfg(target_os = "linux")]
fn ulimits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current)
}

/// Other systems have no such limits, or count in them what a program cannot foresee.
#[cfg(not(target_os = "linux"))]
fn ulimits() -> [Option<u64>; 2] {
    [None; 2]
}

/// The machine's memory, or its cgroup's limit.
#[cfg(any(unix, windows))]
fn memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let limits = [system.total_memory()].into_iter().chain(linux_limits());
    // A system that does not tell gets the benefit of the doubt.
    limits.filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

/// What a browser gives a page without fuss.
#[cfg(not(any(unix, windows)))]
fn memory() -> u64 {
    512 << 20
}

/// The memory that the kernel has, which it tells without /proc too, and the limit of each cgroup from
/// the process's own up to the root. A container has its limit at the root, and a batch job further down.
#[cfg(target_os = "linux")]
fn linux_limits() -> Vec<u64> {
    use std::path::Path;

    let kernel = rustix::system::sysinfo();
    let mut limits = vec![(kernel.totalram as u64).saturating_mul(kernel.mem_unit.into())];
    let lines = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    // The line of version 2 names no controller.
    for (controller, file) in [("", "memory.max"), ("memory", "memory.limit_in_bytes")] {
        let own = lines.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == controller).then_some(group)
        });
        limits.extend(Path::new(own.unwrap_or_default()).ancestors().filter_map(|group| {
            let path = Path::new("/sys/fs/cgroup").join(controller).join(group).join(file);
            std::fs::read_to_string(path).ok()?.trim().parse::<u64>().ok()
        }));
    }
    limits
}

#[cfg(not(target_os = "linux"))]
fn linux_limits() -> Vec<u64> {
    Vec::new()
}

/// The threads that some work runs on: a pool of its own, or else rayon's current one.
pub(crate) struct Threads(Option<ThreadPool>);

impl Threads {
    const MOST: usize = 1024;
    pub(crate) const CURRENT: Threads = Threads(None);

    pub(crate) fn start(asked: Option<usize>) -> Result<Threads> {
        // A browser has only the caller's.
        let Some(count) = asked.filter(|_| cfg!(any(unix, windows))) else { return Ok(Threads::CURRENT) };
        let pool = ThreadPoolBuilder::new().num_threads(Threads::count(asked)?).build();
        let refused = |cause| Limit::ThreadPool(count, std::io::Error::other(cause));
        Ok(Threads(Some(pool.map_err(refused)?)))
    }

    /// How many threads [`Threads::start`] gives.
    pub(crate) fn count(asked: Option<usize>) -> Result<usize> {
        match asked {
            None => Ok(rayon::current_num_threads()),
            Some(count @ 1..=Threads::MOST) => Ok(count),
            Some(count) => Err(Limit::Threads { asked: count, most: Threads::MOST }.into()),
        }
    }

    /// Runs `work` so that its parallel iterators use these threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Runs `work` on the calling thread, and what it spawns on these.
    pub(crate) fn scope<'scope, T>(&self, work: impl FnOnce(&Scope<'scope>) -> T) -> T {
        match &self.0 {
            Some(pool) => pool.in_place_scope(work),
            None => rayon::in_place_scope(work),
        }
    }
}

/// The two options that builders of long work share, for one with the fields `threads` and `observer`.
macro_rules! threads_and_observer {
    ($a:lifetime) => {
        /// Works on this many threads of its own.
        pub fn threads(self, threads: usize) -> Self {
            Self { threads: Some(threads), ..self }
        }

        /// Reports progress to an observer, which can cancel.
        pub fn observer(self, observer: &$a dyn $crate::Observer) -> Self {
            Self { observer, ..self }
        }
    };
}
pub(crate) use threads_and_observer;

/// Calls `take_part` this often: once on this thread, and otherwise on any that has nothing else to do.
///
/// A thread that waits in a parallel iterator may take up a whole other job, and leave this work
/// standing until that is done. Here none waits but this one, which takes up nothing.
pub(crate) fn with_idle_threads<T: Send>(threads: usize, take_part: impl Fn() -> T + Sync) -> Vec<T> {
    let (results, helping) = (Mutex::new(Vec::new()), RwLock::new(()));
    let take_part = || {
        let _helping = helping.read();
        let result = take_part();
        results.lock().push(result);
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| take_part()));
        take_part();
        drop(helping.write());
    });
    results.into_inner()
}
