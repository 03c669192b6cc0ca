//! A bit for each row of each block, which threads can set together.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::grid::padded;

/// Relaxed order is enough: no thread reads a bit that another changes in the same sweep.
pub(super) struct Marks {
    words: Vec<AtomicU64>,
    per_block: usize,
    /// The bits of one band, at the low end.
    band: u64,
}

impl Marks {
    pub(super) fn new(blocks: usize, rows: usize) -> Marks {
        let per_block = padded(rows);
        let words = (0..(blocks * per_block).div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Marks { words, per_block, band: u64::MAX >> (64 - per_block.min(64)) }
    }

    /// Sets every bit, or clears every bit.
    pub(super) fn fill(&mut self, set: bool) {
        self.words.iter_mut().for_each(|word| *word.get_mut() = if set { u64::MAX } else { 0 });
    }

    #[inline(always)]
    fn locate(&self, block: usize, band: usize) -> (&AtomicU64, usize) {
        let bit = block * self.per_block;
        (&self.words[bit / 64 + band], bit % 64)
    }

    #[inline(always)]
    pub(super) fn get(&self, block: usize, band: usize) -> u64 {
        let (word, shift) = self.locate(block, band);
        word.load(Relaxed) >> shift & self.band
    }

    /// Looking first spares most of the atomic writes, which are slow.
    #[inline(always)]
    pub(super) fn set(&self, block: usize, band: usize, rows: u64) {
        let (word, shift) = self.locate(block, band);
        if !word.load(Relaxed) >> shift & rows != 0 {
            word.fetch_or(rows << shift, Relaxed);
        }
    }

    /// Clears all rows of a band but these.
    #[inline(always)]
    pub(super) fn keep(&self, block: usize, band: usize, rows: u64) {
        let (word, shift) = self.locate(block, band);
        let cleared = !rows & self.band;
        if word.load(Relaxed) >> shift & cleared != 0 {
            word.fetch_and(!(cleared << shift), Relaxed);
        }
    }

    /// The first of these blocks with a row that is marked both here and in `also`.
    #[inline(always)]
    pub(super) fn first_with(&self, also: &Marks, blocks: Range<usize>) -> Option<usize> {
        let (start, end) = (blocks.start * self.per_block, blocks.end * self.per_block);
        let mut wanted = u64::MAX << (start % 64);
        for word in start / 64..end.div_ceil(64) {
            let marked = self.words[word].load(Relaxed) & wanted;
            let both = if marked == 0 { 0 } else { marked & also.words[word].load(Relaxed) };
            if both != 0 {
                let bit = 64 * word + both.trailing_zeros() as usize;
                return (bit < end).then(|| if self.per_block == 1 { bit } else { bit / self.per_block });
            }
            wanted = u64::MAX;
        }
        None
    }
}
