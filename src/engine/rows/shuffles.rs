//! Any fixed rearrangement of bytes, as shuffles of whole vectors.

use crate::engine::kernel::{Kernel, LANES, window_or_zeros};

/// Where a byte goes, and where it comes from.
pub(super) type Transport = (u32, u32);

/// For each vector of a result, the shuffles that fill it.
pub(super) struct Shuffles<K: Kernel> {
    /// The offset of each vector that gets any bytes, and where its pulls end.
    vectors: Vec<(u32, u32)>,
    /// The offset of each pull's source.
    sources: Vec<u32>,
    shuffles: Vec<K::Shuffle>,
}

fn vectors_of(&(to, from): &Transport) -> (u32, u32) {
    (to & !(LANES as u32 - 1), from & !(LANES as u32 - 1))
}

impl<K: Kernel> Shuffles<K> {
    /// Sorts some transports for [`Shuffles::new`], and tells about how many cycles they take.
    pub(super) fn cost(transports: &mut [Transport]) -> usize {
        transports.sort_unstable_by_key(vectors_of);
        K::CYCLES_A_PULL * transports.chunk_by(|a, b| vectors_of(a) == vectors_of(b)).count()
            + 3 * transports.chunk_by(|a, b| vectors_of(a).0 == vectors_of(b).0).count()
    }

    pub(super) fn new(transports: &[Transport]) -> Shuffles<K> {
        let mut all = Shuffles { vectors: Vec::new(), sources: Vec::new(), shuffles: Vec::new() };
        for transports in transports.chunk_by(|a, b| vectors_of(a) == vectors_of(b)) {
            let ((to, from), mut picks) = (vectors_of(&transports[0]), [None; LANES]);
            transports.iter().for_each(|byte| picks[(byte.0 - to) as usize] = Some((byte.1 - from) as u8));
            all.sources.push(from);
            all.shuffles.push(K::shuffle(&picks));
            all.vectors.pop_if(|last| last.0 == to);
            all.vectors.push((to, all.sources.len() as u32));
        }
        all
    }

    /// Calls `put` with the offset and the lanes of each vector of the result, in rising order. The
    /// source is `bytes` from `start` on, and must have a vector to spare.
    #[inline(always)]
    pub(super) fn apply(&self, k: K, bytes: &[u8], start: usize, mut put: impl FnMut(usize, K::Vector)) {
        let mut first = 0;
        for &(to, end) in &self.vectors {
            let (mut vector, pulls) = (k.splat(0), first..end as usize);
            for (&from, shuffle) in self.sources[pulls.clone()].iter().zip(&self.shuffles[pulls]) {
                vector = k.pull(vector, window_or_zeros(bytes, start + from as usize), shuffle);
            }
            put(to as usize, vector);
            first = end as usize;
        }
    }
}
