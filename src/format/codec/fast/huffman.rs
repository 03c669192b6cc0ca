//! A canonical Huffman code for the misses of one chunk.
//!
//! A word cannot be found until the one before it is read. So the misses are dealt to *streams*
//! whose lengths are stored, and the processor works on all streams at once.

use std::hint::black_box;
use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

/// The most bits of a code word.
const LONGEST: usize = 11;
/// This many words fit the 57 bits that one load gives at any position.
const BURST: usize = 5;
/// Each has a register while the misses are read.
const STREAMS: usize = 7;
/// Misses are dealt this many at a time. Those left over go to the end of the last stream.
const DEAL: usize = STREAMS * BURST;
/// The bytes for the lengths of all streams but the last. No chunk has a stream of 2^16 bits.
const STREAM_LENGTHS: usize = 2 * (STREAMS - 1);

#[inline(always)]
pub(super) fn write(simd: impl Simd, misses: &[u8], out: &mut Vec<u8>) {
    if misses.is_empty() {
        return;
    }
    let (start, (deals, left_over)) = (out.len(), misses.as_chunks::<DEAL>());
    // The code takes at most 300 bytes, and the writer stores 8 at a time.
    out.resize(start + STREAM_LENGTHS + 308 + (misses.len() * LONGEST).div_ceil(8), 0);
    let (stream_lengths, bytes) =
        out[start..].split_at_mut(if deals.is_empty() { 0 } else { STREAM_LENGTHS });
    let mut writer = BitWriter { bytes, position: 0, recent: 0 };

    let mut ranking = [0; 256];
    let ranking = rank(simd, misses, &mut ranking);
    let (mut words, mut lengths) = ([0; 256], [0; 256]);
    let (mut word, mut last_length) = (0, 0);
    for (&key, &length) in ranking.iter().zip(&word_lengths(ranking, misses.len())).rev() {
        let (value, length) = (usize::from(key as u8), u32::from(length));
        // A zero for each bit that the word is longer than the last, a one, and the value.
        writer.push(0x100 | value as u64, length - last_length + 9);
        word <<= length - last_length;
        (words[value], lengths[value]) = (word, length);
        (word, last_length) = (word + 1, length);
    }

    for stream in 0..STREAMS {
        let before = writer.position;
        for deal in deals {
            let burst = (0..BURST).map(|i| usize::from(deal[i * STREAMS + stream]));
            let (bits, length) = burst.fold((0, 0), |(bits, length), value| {
                (bits << lengths[value] | words[value], length + lengths[value])
            });
            writer.push(bits, length);
        }
        if let Some(length) = stream_lengths.as_chunks_mut().0.get_mut(stream) {
            *length = ((writer.position - before) as u16).to_le_bytes();
        }
    }
    for &value in left_over {
        writer.push(words[usize::from(value)], lengths[usize::from(value)]);
    }
    let end = start + stream_lengths.len() + writer.position.div_ceil(8);
    out.truncate(end);
}

/// `256 × count + value` for each value that occurs, in rising order.
#[inline(always)]
fn rank<'a>(simd: impl Simd, misses: &[u8], keys: &'a mut [u32; 256]) -> &'a [u32] {
    // With one tally, each count of a frequent value would wait for the last.
    let mut tallies = [[0u16; 256]; 4];
    let (fours, rest) = misses.as_chunks::<4>();
    for four in fours {
        for (tally, &value) in tallies.iter_mut().zip(four) {
            tally[usize::from(value)] += 1;
        }
    }
    rest.iter().for_each(|&value| tallies[0][usize::from(value)] += 1);

    let mut found = 0;
    for first in (0..256).step_by(32) {
        let mut counts = u16x32::splat(simd, 0);
        for tally in &tallies {
            counts += u16x32::from_slice(simd, &tally[first..first + 32]);
        }
        let mut occurring = counts.simd_ne(0).to_bitmask();
        while occurring != 0 {
            let lane = occurring.trailing_zeros() as usize % 32;
            keys[found % 256] = u32::from(counts[lane]) << 8 | (first + lane) as u32;
            (found, occurring) = (found + 1, occurring & (occurring - 1));
        }
    }
    keys[..found].sort_unstable();
    &keys[..found]
}

/// The length of each ranked value's word, so the longest first. Rare values are taken for more
/// frequent than they are, until no word is too long.
fn word_lengths(ranking: &[u32], total: usize) -> [u8; 512] {
    let leaves = ranking.len();
    let mut least = (total as u32 >> (LONGEST - 1)).max(1);
    loop {
        // Leaves and inner nodes each come in rising order, so the lightest is the next of either.
        // An unused node between them keeps the weight that ends the leaves.
        let (mut weights, mut parents) = ([u32::MAX; 512], [0u16; 512]);
        weights.iter_mut().zip(ranking).for_each(|(weight, key)| *weight = least.max(key >> 8));
        let (mut leaf, mut inner) = (0, leaves + 1);
        for node in leaves + 1..2 * leaves {
            let mut sum = 0;
            for _ in 0..2 {
                let is_leaf = weights[leaf] <= weights[inner];
                let child = std::hint::select_unpredictable(is_leaf, leaf, inner);
                (leaf, inner) = (leaf + usize::from(is_leaf), inner + usize::from(!is_leaf));
                sum += weights[child];
                parents[child] = node as u16;
            }
            weights[node] = sum;
        }
        let mut depths = [0u8; 512];
        for node in (0..2 * leaves - 1).rev().filter(|&node| parents[node] > 0) {
            depths[node] = depths[usize::from(parents[node])] + 1;
        }
        if usize::from(depths[0]) <= LONGEST {
            return depths;
        }
        least *= 2;
    }
}

struct BitWriter<'a> {
    bytes: &'a mut [u8],
    position: usize,
    /// Ends with the bits written last.
    recent: u64,
}

impl BitWriter<'_> {
    #[inline(always)]
    fn push(&mut self, bits: u64, length: u32) {
        self.recent = self.recent << length | bits;
        let unfinished = self.position as u32 % 8 + length;
        let aligned = self.recent.wrapping_shl(unfinished.wrapping_neg());
        let at = self.position / 8;
        self.bytes[at..at + 8].copy_from_slice(&aligned.to_be_bytes());
        self.position += length as usize;
    }
}

/// The entries that one store fills.
const FILL: usize = 32;

/// For any next [`LONGEST`] bits, the word that they start with: its value times 256, plus its length.
#[repr(align(64))]
struct WordTable([u16; (1 << LONGEST) + FILL]);

/// Repeats a statement for each stream, from the last to the first. Of a loop the compiler may keep the streams in
/// memory, and without the fence, which takes no instruction, it moves them to vectors and back.
macro_rules! for_streams {
    (|$stream:ident| $work:expr) => {
        for_streams!($stream, $work, 6 5 4 3 2 1 0)
    };
    ($stream:ident, $work:expr, $($number:literal)+) => {{$(
        let $stream = $number;
        $work;
        compiler_fence(Ordering::SeqCst);
    )+}};
}

/// What reading works in.
pub(super) struct MissReader {
    table: WordTable,
    source: BitSource,
}

impl MissReader {
    pub(super) fn new() -> Box<MissReader> {
        Box::new(MissReader { table: WordTable([0; _]), source: BitSource([0; _]) })
    }

    /// Fills `misses`, which must take all of the input.
    #[inline(always)]
    pub(super) fn read(&mut self, mut input: &[u8], misses: &mut [u8]) -> Option<()> {
        if misses.is_empty() {
            return input.is_empty().then_some(());
        }
        let (deals, left_over) = misses.as_chunks_mut::<DEAL>();
        let lengths =
            if deals.is_empty() { &[0; STREAM_LENGTHS] } else { input.split_off(..STREAM_LENGTHS)? };
        self.source.0.get_mut(..input.len())?.copy_from_slice(input);
        let mut starts = [self.read_code()?; STREAMS];
        for (stream, &length) in lengths.as_chunks().0.iter().enumerate() {
            starts[stream + 1] = starts[stream] + usize::from(u16::from_le_bytes(length));
        }
        let [ends @ .., mut end] = self.read_deals(starts, deals);
        for burst in left_over.chunks_mut(BURST) {
            let mut bits = self.source.at(end);
            for miss in burst {
                let word = self.table.0[(bits >> (64 - LONGEST)) as usize];
                (*miss, bits, end) =
                    ((word >> 8) as u8, bits.wrapping_shl(word.into()), end + usize::from(word as u8));
            }
        }
        (ends == starts[1..] && end.div_ceil(8) == input.len()).then_some(())
    }

    /// Returns where each stream has ended.
    #[inline(always)]
    fn read_deals(&self, mut positions: [usize; STREAMS], deals: &mut [[u8; DEAL]]) -> [usize; STREAMS] {
        // A shift by a register leaves its source alone, which saves a copy for each word.
        let shift = (black_box(64 - LONGEST) % 64) | (64 - LONGEST);
        // There are no registers left for these.
        black_box(&mut positions);
        let mut bits = [0; STREAMS];
        for deal in deals {
            // The lowest bit is never part of a word, and shows in the end how far the bits have moved.
            for_streams!(|stream| bits[stream] = self.source.at(positions[stream]) | 1);
            for turn in deal.as_chunks_mut::<STREAMS>().0 {
                for_streams!(|stream| {
                    let word = self.table.0[(bits[stream] >> shift) as usize];
                    // The next stream overwrites the length, so the value needs no shift.
                    match usize::checked_sub(stream, 1) {
                        Some(next) => turn[next..next + 2].copy_from_slice(&word.to_le_bytes()),
                        None => turn[0] = (word >> 8) as u8,
                    }
                    bits[stream] = bits[stream].wrapping_shl(word.into());
                });
            }
            for_streams!(|stream| positions[stream] += bits[stream].trailing_zeros() as usize);
        }
        positions
    }

    /// Returns the position after the code.
    #[inline(always)]
    fn read_code(&mut self) -> Option<usize> {
        let (mut filled, mut position, mut length) = (0, 0, 0);
        while filled < 1 << LONGEST {
            let bits = self.source.at(position);
            let longer = bits.leading_zeros() as usize;
            length += longer;
            let end = filled + (1 << LONGEST.checked_sub(length)?);
            let word = (bits >> (55 - longer) << 8) as u16 | length as u16;
            // What a store fills too much, later words overwrite.
            while filled < end {
                self.table.0[filled..filled + FILL].copy_from_slice(&[word; FILL]);
                filled += FILL;
            }
            (filled, position) = (end, position + longer + 9);
        }
        Some(position)
    }
}

/// A copy of the input, in which no position is out of bounds. Any byte past the input is left over
/// from another chunk, and a stream that uses it fails the check of its end.
struct BitSource([u8; (1 << 16) + 8]);

impl BitSource {
    /// At least 57 bits from a position on.
    #[inline(always)]
    fn at(&self, position: usize) -> u64 {
        let byte = usize::from((position / 8) as u16);
        u64::from_be_bytes(self.0[byte..].as_chunks().0[0]) << (position % 8)
    }
}
