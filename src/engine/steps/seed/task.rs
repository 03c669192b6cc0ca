//! What a thread is given to seed, and what it works with.

use std::ops::Range;

use super::start::Starts;
use crate::engine::kernel::Kernel;
use crate::engine::moves::{CacheUsage, CellExits, Subtables};
use crate::engine::shared::{Source, Stage};
use crate::index::Frame;

/// Some blocks of one frame that are still to do.
pub(super) struct SeedTask {
    /// The frame's place in the slice.
    pub(super) frame: usize,
    /// By their numbers in the frame.
    pub(super) blocks: Range<usize>,
}

/// What every thread works with.
pub(super) struct Seeding<'a, K: Kernel> {
    pub(super) stage: Stage<'a, K>,
    pub(super) from: Source<'a>,
    pub(super) subtables: &'a Subtables<'a>,
    pub(super) usage: &'a CacheUsage,
    pub(super) starts: Starts<'a, K>,
}

impl<'a, K: Kernel> Seeding<'a, K> {
    /// The means to list the departures of a frame with officers on some squares.
    #[inline(always)]
    pub(super) fn cell_exits(&self, frame: Frame, occupied: u64) -> CellExits<'a, K> {
        let (engine, men) = (self.stage.engine, occupied | frame.occupied().bits());
        CellExits { kernel: engine.kernel, from: self.from, pieces: engine.pieces, occupied, men }
    }
}
