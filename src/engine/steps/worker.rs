//! What one thread keeps between its tasks.

use super::seed::push::SeedScratch;
use super::visit::{DenseScratch, GatherScratch, SparseScratch};
use super::write::page::WriteScratch;
use super::write::sheaves::SheafScratch;
use crate::engine::layout::LabelMaps;
use crate::engine::runtime::{Arena, Counters};

/// Scratch space for each step, and the thread's counts.
#[derive(Default)]
pub(crate) struct Worker {
    pub(super) maps: LabelMaps,
    pub(super) seed: SeedScratch,
    pub(super) gather: GatherScratch,
    pub(super) buffer: Arena,
    pub(super) dense: DenseScratch,
    pub(super) sparse: SparseScratch,
    pub(super) write: WriteScratch,
    pub(super) sheaf: SheafScratch,
    /// By the colour to move.
    pub(crate) counters: [Counters; 2],
}
