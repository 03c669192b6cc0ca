//! The one cache of what has been decoded from the files, under one budget.

use std::sync::{Arc, OnceLock};

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

use crate::format::LongDistances;
use crate::format::codec::modelled::model::Model;
use crate::format::planes::PlanePage;

/// Tells a file from any other with other values or pages, so that nothing cached is ever stale.
pub(crate) type Signature = [u32; 3];

/// What is cached of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Model,
    Page(usize),
    /// The long distances of a page.
    Long(usize),
}

/// A decoded [`Part`].
#[derive(Clone)]
pub(crate) enum Decoded {
    Model(Arc<Model>),
    /// A page that has been probed once. Most never are again, so they are not worth keeping yet.
    Probed,
    Page(Arc<CachedPage>),
    Long(Arc<LongDistances>),
    Planes(Arc<PlanePage>),
}

/// A page whose chunks are decoded as they are asked for.
pub(crate) struct CachedPage {
    /// Where the values of each geometry begin, and then where they end.
    pub(crate) starts: Vec<usize>,
    pub(crate) chunks: Vec<OnceLock<Vec<u8>>>,
}

/// When a page is put into the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Admission {
    Always,
    /// For reads that go through more than it holds. They would only push out pages that they need
    /// again, and the gaps that those leave in the heap would add up.
    WhileThereIsRoom,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<(Signature, Part), Decoded> for ByBytes {
    fn weight(&self, _: &(Signature, Part), decoded: &Decoded) -> u64 {
        let bytes = match decoded {
            Decoded::Model(_) => Model::MEMORY,
            Decoded::Probed => 0,
            Decoded::Long(distances) => distances.memory(),
            Decoded::Planes(page) => page.memory(),
            Decoded::Page(page) => {
                page.starts[page.starts.len() - 1] + size_of_val(&*page.starts) + size_of_val(&*page.chunks)
            }
        };
        (bytes + TableCache::OVERHEAD) as u64
    }
}

/// Pages and models, for all threads.
pub(crate) struct TableCache(Cache<(Signature, Part), Decoded, ByBytes, FxBuildHasher>);

impl TableCache {
    pub(crate) const DEFAULT_BYTES: u64 = 256 << 20;
    /// Each shard has a lock and an even share of the budget, which must hold a model or a large page.
    const SHARD_BYTES: u64 = 8 << 20;
    /// About what an entry takes beside its values.
    const OVERHEAD: usize = 192;

    /// A cache of about this many bytes, and at least one shard's.
    pub(crate) fn new(bytes: u64) -> TableCache {
        let shards = 1 << (bytes / TableCache::SHARD_BYTES).clamp(1, 64).ilog2();
        let mut options = OptionsBuilder::new();
        options.shards(shards).weight_capacity(bytes.max(TableCache::SHARD_BYTES));
        let options =
            options.estimated_items_capacity(1024 * shards).build().expect("both capacities are set");
        TableCache(Cache::with_options(options, ByBytes, FxBuildHasher, DefaultLifecycle::default()))
    }

    /// How a read of pages with up to this many bytes in all should use it.
    pub(crate) fn admission(&self, bytes: u64) -> Admission {
        if bytes <= self.0.capacity() { Admission::Always } else { Admission::WhileThereIsRoom }
    }

    pub(crate) fn admits(&self, admission: Admission) -> bool {
        // The shards fill unevenly, and a full one drops pages.
        admission == Admission::Always || self.0.weight() < self.0.capacity() / 8 * 7
    }

    pub(crate) fn get(&self, file: Signature, part: Part) -> Option<Decoded> {
        self.0.get(&(file, part))
    }

    /// Whether a page is here. Asking does not count as a use of it.
    pub(crate) fn has_page(&self, file: Signature, number: usize) -> bool {
        matches!(self.0.peek(&(file, Part::Page(number))), Some(Decoded::Page(_) | Decoded::Planes(_)))
    }

    pub(crate) fn put(&self, file: Signature, part: Part, decoded: Decoded) {
        self.0.insert((file, part), decoded);
    }
}
