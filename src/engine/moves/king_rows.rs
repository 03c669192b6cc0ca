//! With king lanes: which row of the child each row of a block reads, compiled once for each way in which
//! a quiet move reorders the officers.

use rustc_hash::FxHashMap;

use super::list::QuietMove;
use super::permutation::Transfer;
use crate::Color;
use crate::engine::kernel::Kernel;
use crate::engine::shared::Engine;

/// A handle has the number of its mask or shuffle in this many bits, and above them that of its rows.
/// An 8x8 board has 411 masks.
const LANE_BITS: u32 = 9;
/// The most orders of the officers that the other bits tell apart, with room left for the slides.
pub(crate) const MOST_KING_ORDERS: u128 = 1 << (QuietMove::HANDLE_BITS - LANE_BITS - 1);

/// The rows that one thread has compiled for a batch.
#[derive(Default)]
pub(super) struct KingRows {
    /// For each move, the offset in the child for every row; past any array if it cannot make the move.
    offsets: Vec<usize>,
    known: FxHashMap<[Transfer; 2], u32>,
}

impl KingRows {
    /// Roughly the memory in use.
    pub(super) fn bytes(&self) -> usize {
        8 * self.offsets.capacity() + 64 * self.known.len()
    }

    /// What follows a handle in blocks of this many rows: to the offset for each row, and the number of its
    /// mask or shuffle.
    #[inline(always)]
    pub(super) fn follower<'a>(&'a self, rows: usize) -> impl Fn(usize) -> (&'a [usize], usize) {
        let offsets = self.offsets.as_slice();
        #[inline(always)]
        move |handle| (&offsets[(handle >> LANE_BITS) * rows..][..rows], handle % (1 << LANE_BITS))
    }

    /// The handle of a move, but for the number of its mask or shuffle, given each colour's part in it.
    #[inline(always)]
    pub(super) fn handle<K: Kernel>(&mut self, engine: &Engine<K>, parts: [Transfer; 2]) -> u32 {
        match self.known.get(&parts) {
            Some(&handle) => handle,
            None => self.compile(engine, parts),
        }
    }

    #[cold]
    fn compile<K: Kernel>(&mut self, engine: &Engine<K>, parts: [Transfer; 2]) -> u32 {
        let [white, black] = Color::BOTH.map(|side| {
            let (labels, part) = (&engine.lanes.labels[side as usize], parts[side as usize]);
            let place_after = |&label| labels.find(part.apply(label, labels.officers())?);
            Vec::from_iter(labels.all().iter().map(place_after))
        });
        let handle = ((self.offsets.len() / engine.dimensions.rows) as u32) << LANE_BITS;
        for white in white {
            let row = |&place: &Option<usize>| Some(white? * black.len() + place?);
            let offset = |place| row(place).map_or(usize::MAX / 2, |row| row * engine.dimensions.width);
            self.offsets.extend(black.iter().map(offset));
        }
        self.known.insert(parts, handle);
        handle
    }
}
