//! From values to their outline and misses, and back.
//!
//! The *outline* has a *mask* for each strip, with a bit for each miss, and then a *tag* for each
//! strip, which names its distance.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::strips::{STRIP, differences, pack, strip, strip_mut, unpack};

pub(super) const MOST_VALUES: usize = 32 << 10;
const DISTANCES: usize = 8;
const MASK_BYTES: usize = STRIP / 8;
/// A chunk's values come after as many zeros, so that no distance leads out of the window.
const START: usize = MOST_VALUES;

#[repr(align(64))]
struct PaddedChunk([u8; START + MOST_VALUES]);

/// A chunk in both of its forms.
pub(super) struct Prediction {
    window: Box<PaddedChunk>,
    pub(super) outline: Vec<u8>,
    pub(super) misses: Vec<u8>,
}

impl Prediction {
    pub(super) fn new() -> Prediction {
        Prediction {
            window: Box::new(PaddedChunk([0; _])),
            outline: Vec::new(),
            misses: vec![0; MOST_VALUES],
        }
    }

    /// Sets the outline and the misses for 1 to [`MOST_VALUES`] values, and returns the number of misses.
    #[inline(always)]
    pub(super) fn predict(&mut self, simd: impl Simd, values: &[u8], width: usize) -> usize {
        let (window, strips) = (&mut self.window.0, values.len().div_ceil(STRIP));
        let (own, padding) = window[START..][..strips * STRIP].split_at_mut(values.len());
        own.copy_from_slice(values);
        padding.fill(values[values.len() - 1]);
        self.outline.clear();
        self.outline.resize(outline_length(values.len()), 0);
        let (masks, tags) = self.outline.split_at_mut(strips * MASK_BYTES);
        let distances = distances(width, values.len());

        // A loop of its own, so that packing a strip does not wait for the choice.
        for number in 0..strips {
            let at = START + number * STRIP;
            let (mut fewest, mut best) = (u32::MAX, 0);
            for (tag, distance) in (0..).zip(distances) {
                let count =
                    differences(simd, strip(window, at), strip(window, at - distance % START)).count_ones();
                (fewest, best) = select_unpredictable(count < fewest, (count, tag), (fewest, best));
            }
            tags[number / 2] |= best << (number % 2 * 4);
        }

        let mut missed = 0;
        for (number, mask_bytes) in masks.as_chunks_mut().0.iter_mut().enumerate() {
            let at = START + number * STRIP;
            let mask = differences(simd, strip(window, at), strip(window, at - distances[tag(tags, number)]));
            *mask_bytes = mask.to_le_bytes();
            pack(simd, strip(window, at), mask, strip_mut(&mut self.misses, missed));
            missed += mask.count_ones() as usize;
        }
        missed
    }

    /// The number of misses in the outline of `count` values.
    #[inline(always)]
    pub(super) fn count_misses(&self, count: usize) -> usize {
        let masks = &self.outline.as_chunks().0[..count.div_ceil(STRIP)];
        masks.iter().map(|&mask| u64::from_le_bytes(mask).count_ones() as usize).sum()
    }

    /// The values that the outline and the misses stand for.
    #[inline(always)]
    pub(super) fn restore(&mut self, simd: impl Simd, count: usize, width: usize) -> &[u8] {
        let (masks, tags) = self.outline.split_at(count.div_ceil(STRIP) * MASK_BYTES);
        let (window, misses, distances) = (&mut self.window.0, &self.misses[..], distances(width, count));
        let mut missed = 0;
        for (number, &mask) in masks.as_chunks().0.iter().enumerate() {
            let (end, mask) = (START + (number + 1) * STRIP, u64::from_le_bytes(mask));
            unpack(simd, strip(misses, missed), mask, distances[tag(tags, number)], &mut window[..end]);
            missed += mask.count_ones() as usize;
        }
        &window[START..][..count]
    }
}

pub(super) fn outline_length(count: usize) -> usize {
    count.div_ceil(STRIP) * MASK_BYTES + count.div_ceil(2 * STRIP)
}

#[inline(always)]
fn tag(tags: &[u8], strip: usize) -> usize {
    usize::from(tags[strip / 2] >> (strip % 2 * 4)) % DISTANCES
}

/// Labels are numbers in base 4, so a power of 4 changes one of the other side's officers, and that
/// many rows change one of the mover's.
fn distances(width: usize, count: usize) -> [usize; DISTANCES] {
    let row = width.min(MOST_VALUES);
    let (mut chosen, mut found) = ([1; DISTANCES], 1);
    let mut offer = |distance: usize| {
        if found < DISTANCES && (2..count).contains(&distance) {
            (chosen[found], found) = (distance, found + 1);
        }
    };
    // No two of these are equal, unless they are 0.
    offer(row);
    [4, 16, 64, 256, 1024, 4096].into_iter().filter(|&distance| distance < row).for_each(&mut offer);
    [4, 16, 2, 64, 3, 256, 8].into_iter().for_each(|rows| offer(rows * row));
    chosen
}
