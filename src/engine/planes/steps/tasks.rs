//! Sharing the tiles of a side among threads.

use super::buffer::BandBuffer;
use super::count::Counts;
use super::gather::Gatherer;
use super::sparse::{Decided, SparseLists};
use super::write::fingerprint::BandFingerprints;
use crate::Result;
use crate::engine::planes::layout::{PlaneSide, Rectangles, Tile};
use crate::engine::runtime::Workers;
use crate::format::planes::PlanePage;

/// A task has about this many bytes, with a tile counting as so many more.
const TASK_BYTES: usize = 128 << 10;
const BYTES_A_TILE: usize = 256;

/// What one thread keeps between its tasks.
#[derive(Default)]
pub(crate) struct PlaneWorker {
    /// The waiter's men in the current tile, and the mover's in the current band.
    pub(super) tile: Tile,
    pub(super) band: Tile,
    pub(super) rectangles: Rectangles,
    pub(super) gatherer: Gatherer,
    pub(super) buffer: BandBuffer,
    pub(super) decided: Vec<Decided>,
    pub(super) sparse: SparseLists,
    /// The one that is being written.
    pub(super) page: PlanePage,
    pub(super) fingerprints: BandFingerprints,
    /// By the colour to move.
    pub(crate) counts: [Counts; 2],
}

/// Calls `work` with the number and the bytes of each tile that has any.
pub(super) fn each_tile<W: Default + Send>(
    workers: &Workers<W>,
    side: &PlaneSide,
    mut bytes: &mut [u8],
    work: impl Fn(&mut W, usize, &mut [u8]) -> Result<()> + Sync,
) -> Result<()> {
    let (starts, mut tasks, mut first) = (&side.starts, Vec::new(), 0);
    for end in 1..=side.tiles() {
        if end == side.tiles() || starts[end] - starts[first] + BYTES_A_TILE * (end - first) >= TASK_BYTES {
            let own = bytes.split_off_mut(..starts[end] - starts[first]).expect("the side has its tiles");
            tasks.push((std::mem::replace(&mut first, end)..end, own));
        }
    }
    workers.each(tasks.into_iter(), |worker, (tiles, mut bytes)| {
        tiles.filter(|&tile| starts[tile] < starts[tile + 1]).try_for_each(|tile| {
            work(
                worker,
                tile,
                bytes.split_off_mut(..starts[tile + 1] - starts[tile]).expect("the task has its tiles"),
            )
        })
    })
}
