//! The part of a pack that its model is fitted to.

use rayon::prelude::*;

use crate::Result;
use crate::format::Layout;
use crate::format::codec::modelled::contexts::CHUNK;

/// A sixteenth of a pack is sampled, within these bounds on the number of values.
const SAMPLED: [u64; 2] = [500_000, 3_000_000];

/// Some chunks of a pack in random order.
pub(super) struct Sample(pub(super) Vec<SampledChunk>);

/// A chunk of a sample.
pub(super) struct SampledChunk {
    pub(super) page: usize,
    /// Its place in the page.
    pub(super) start: usize,
    pub(super) values: Vec<u8>,
}

impl Sample {
    /// Draws from a pack of about this many values, whose pages `read` gives.
    pub(super) fn draw(
        layout: &Layout,
        values: u64,
        read: impl Fn(usize) -> Result<Vec<u8>> + Sync,
    ) -> Result<Sample> {
        let wanted = (values / 16).clamp(SAMPLED[0], SAMPLED[1]);
        let of_page = |page: usize| -> Result<_> {
            // The chunks are chosen first, so that most pages of a large pack need not be read.
            let mut random = fastrand::Rng::with_seed(page as u64);
            let starts = (0..layout.page_entries()).step_by(CHUNK);
            let starts: Vec<usize> = starts.filter(|_| random.u64(..=values) <= wanted).collect();
            let all = if starts.is_empty() { Vec::new() } else { read(page)? };
            let chunk_at = |start: usize| {
                Some(SampledChunk { page, start, values: all.get(start..)?.chunks(CHUNK).next()?.to_vec() })
            };
            Ok(starts.into_iter().filter_map(chunk_at).collect::<Vec<_>>())
        };
        let mut chunks =
            (0..layout.pages()).into_par_iter().map(of_page).try_reduce(Vec::new, |mut all, more| {
                all.extend(more);
                Ok(all)
            })?;
        fastrand::Rng::with_seed(0).shuffle(&mut chunks);
        Ok(Sample(chunks))
    }
}
