//! Reading ranges of packs in *blocks*, which are cached.
//!
//! A probe wants a few small blocks, and a scan all of a file. So blocks come in two sizes, and a large one is
//! asked for once its small ones have cost about as much, or after the large one before it.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

use super::client::{WebRequest, other_file};
use super::host::Host;

const SMALL: u64 = 8 << 10;
const LARGE: u64 = 1 << 20;
/// So many small blocks of a large one are asked for before all of it is.
const MOST_SMALL: u32 = 24;
const MEMORY: u64 = 64 << 20;

type BlockBytes = Arc<[u8]>;

/// One version of a pack on a host.
#[derive(Clone)]
pub(super) struct HostedFile {
    pub(super) url: String,
    pub(super) length: u64,
    /// Made of its address and its hash, so that no host can speak for another's file.
    pub(super) id: u128,
}

/// A block of the file with some id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BlockKey {
    pub(super) file: u128,
    pub(super) start: u64,
    pub(super) end: u64,
}

/// Where blocks outlast the process. `()` keeps none.
pub(super) trait BlockStore: Send + Sync {
    fn get(&self, _key: BlockKey) -> Option<Vec<u8>> {
        None
    }

    fn put(&self, _key: BlockKey, _bytes: &[u8]) {}

    /// Drops all blocks of a file.
    fn forget(&self, _file: u128) {}
}

impl BlockStore for () {}

#[derive(Clone)]
struct ByLength;

impl Weighter<BlockKey, BlockBytes> for ByLength {
    fn weight(&self, _: &BlockKey, bytes: &BlockBytes) -> u64 {
        bytes.len() as u64 + 100
    }
}

/// The blocks that have been read.
pub(super) struct BlockCache {
    memory: Cache<BlockKey, BlockBytes, ByLength, FxBuildHasher>,
    store: Box<dyn BlockStore>,
    /// For some large blocks, how many of their small ones have come.
    demand: Cache<BlockKey, u32>,
}

impl HostedFile {
    fn block(&self, size: u64, at: u64) -> BlockKey {
        let start = at / size * size;
        BlockKey { file: self.id, start, end: self.length.min(start + size) }
    }

    fn request(&self, range: Range<u64>) -> WebRequest {
        WebRequest { url: self.url.clone(), range: Some(range), length: self.length }
    }
}

impl BlockCache {
    pub(super) fn new(store: Box<dyn BlockStore>) -> BlockCache {
        let mut options = OptionsBuilder::new();
        options.shards(4).weight_capacity(MEMORY).estimated_items_capacity((MEMORY / SMALL) as usize);
        let options = options.build().expect("both capacities are set");
        let memory = Cache::with_options(options, ByLength, FxBuildHasher, DefaultLifecycle::default());
        BlockCache { memory, store, demand: Cache::new(4096) }
    }

    /// The bytes of some ranges, which lie within their files. All small blocks come in one round trip.
    pub(super) fn read(&self, host: &Host, wanted: &[(&HostedFile, Range<u64>)]) -> io::Result<Vec<Vec<u8>>> {
        let (mut held, mut missing) = (BTreeMap::new(), BTreeMap::new());
        let mut plans = vec![Vec::new(); wanted.len()];
        for ((file, range), plan) in wanted.iter().zip(&mut plans) {
            let mut at = range.start;
            while at < range.end {
                let [small, large] = [SMALL, LARGE].map(|size| file.block(size, at));
                let (key, bytes) = match self.cached([small, large]) {
                    Some((key, bytes)) => (key, Some(bytes)),
                    None if self.is_in_demand(file, large, range) => {
                        (large, Some(self.large(host, file, large)?))
                    }
                    None => (small, None),
                };
                match bytes {
                    Some(bytes) => _ = held.insert(key, bytes),
                    None => _ = missing.insert(key, *file),
                }
                plan.push((key, at - key.start..range.end.min(key.end) - key.start));
                at = key.end;
            }
        }
        held.extend(self.small(host, &Vec::from_iter(missing))?);
        let part = |(key, part): &(BlockKey, Range<u64>)| &held[key][part.start as usize..part.end as usize];
        Ok(plans.iter().map(|plan| Vec::from_iter(plan.iter().map(part)).concat()).collect())
    }

    pub(super) fn forget(&self, file: &HostedFile) {
        self.memory.retain(|key, _| key.file != file.id);
        self.store.forget(file.id);
    }

    /// Either of two blocks.
    fn cached(&self, keys: [BlockKey; 2]) -> Option<(BlockKey, BlockBytes)> {
        let stored = |key| {
            let bytes = BlockBytes::from(self.store.get(key)?);
            self.memory.insert(key, bytes.clone());
            Some((key, bytes))
        };
        let in_memory = keys.into_iter().find_map(|key| Some((key, self.memory.get(&key)?)));
        in_memory.or_else(|| keys.into_iter().find_map(stored))
    }

    fn is_in_demand(&self, file: &HostedFile, large: BlockKey, range: &Range<u64>) -> bool {
        let asked = ((range.end - range.start) / SMALL).try_into().unwrap_or(u32::MAX);
        self.demand.get(&large).unwrap_or(0).saturating_add(asked) >= MOST_SMALL
            || large.start > 0 && self.memory.contains_key(&file.block(LARGE, large.start - 1))
    }

    /// Asks for a large block, unless another thread is doing so.
    fn large(&self, host: &Host, file: &HostedFile, key: BlockKey) -> io::Result<BlockBytes> {
        self.memory.get_or_insert_with(&key, || {
            let answer = host.get_all(&[file.request(key.start..key.end)]).swap_remove(0)?;
            Ok(self.keep(file, &[key], &answer)?.swap_remove(0))
        })
    }

    /// Asks for some small blocks, which are in their order. Neighbours share a request.
    fn small(
        &self,
        host: &Host,
        blocks: &[(BlockKey, &HostedFile)],
    ) -> io::Result<Vec<(BlockKey, BlockBytes)>> {
        let runs = blocks.chunk_by(|(one, _), (next, _)| one.file == next.file && one.end == next.start);
        let requests = runs.clone().map(|run| run[0].1.request(run[0].0.start..run[run.len() - 1].0.end));
        let mut all = Vec::new();
        for (run, answer) in runs.zip(host.get_all(&Vec::from_iter(requests))) {
            let (file, keys) = (run[0].1, Vec::from_iter(run.iter().map(|&(key, _)| key)));
            for (&key, bytes) in keys.iter().zip(self.keep(file, &keys, &answer?)?) {
                let large = file.block(LARGE, key.start);
                self.demand.insert(large, self.demand.get(&large).unwrap_or(0) + 1);
                self.memory.insert(key, bytes.clone());
                all.push((key, bytes));
            }
        }
        Ok(all)
    }

    /// Cuts the answer for a run of blocks into them, and stores it. If it is the whole file, all of that is kept.
    fn keep(&self, file: &HostedFile, keys: &[BlockKey], answer: &[u8]) -> io::Result<Vec<BlockBytes>> {
        let (start, end) = (keys[0].start, keys[keys.len() - 1].end);
        let part =
            |key: BlockKey, start: u64| &answer[(key.start - start) as usize..(key.end - start) as usize];
        if answer.len() as u64 == end - start {
            keys.iter().for_each(|&key| self.store.put(key, part(key, start)));
            return Ok(keys.iter().map(|&key| part(key, start).into()).collect());
        } else if answer.len() as u64 != file.length {
            return Err(other_file());
        }
        for key in (0..file.length).step_by(LARGE as usize).map(|at| file.block(LARGE, at)) {
            self.store.put(key, part(key, 0));
            self.memory.insert(key, part(key, 0).into());
        }
        Ok(keys.iter().map(|&key| part(key, 0).into()).collect())
    }
}
