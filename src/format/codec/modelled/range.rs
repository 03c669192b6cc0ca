//! A range coder for frequencies of any total, which spares the model from scaling them.

use std::hint::select_unpredictable;

use super::contexts::CHUNK;
use super::probabilities::Interval;

/// The coder moves on by a word when its range gets this small.
const NARROW: u64 = 1 << 32;

/// The most intervals of a chunk, in which an escape takes two. It has fewer words.
const MOST: usize = 2 * CHUNK;

/// Codes one chunk's intervals.
pub(crate) struct Encoder<'a> {
    /// Each interval, and the size of its steps.
    intervals: &'a mut [(Interval, u64); MOST],
    /// By how much the low end of the range rose at each word. That stays within the range, so nothing
    /// carries until the end.
    rises: &'a mut [u64; MOST],
    coded: usize,
    word: usize,
    range: u64,
}

/// What an [`Encoder`] works in, kept from chunk to chunk.
pub(crate) struct EncoderBuffers(Box<[(Interval, u64); MOST]>, Box<[u64; MOST]>);

impl EncoderBuffers {
    pub(crate) fn new() -> EncoderBuffers {
        EncoderBuffers(Box::new([Default::default(); _]), Box::new([0; _]))
    }
}

impl<'a> Encoder<'a> {
    #[inline(always)]
    pub(crate) fn new(EncoderBuffers(intervals, rises): &'a mut EncoderBuffers) -> Encoder<'a> {
        Encoder { intervals, rises, coded: 0, word: 0, range: u64::MAX }
    }

    /// Codes an interval, without a branch that would hold up the work on the next values.
    #[inline(always)]
    pub(crate) fn put(&mut self, interval: Interval) {
        let step = self.range / u64::from(interval.total);
        self.intervals[self.coded] = (interval, step);
        self.coded += 1;
        self.rises[self.word] += step * u64::from(interval.below);
        let range = step * u64::from(interval.frequency);
        self.word += usize::from(range < NARROW);
        self.range = select_unpredictable(range < NARROW, range << 32, range);
    }

    /// The code, if a [`Decoder`] finds its number within each of the intervals in turn.
    #[inline(always)]
    pub(crate) fn finish(self) -> Option<Vec<u8>> {
        let bytes = shortest(&mut self.rises[..=self.word], self.range);
        is_code_of(&bytes, &self.intervals[..self.coded]).then_some(bytes)
    }
}

/// The roundest number in the last range, which is the shortest, since the decoder supplies zeros past the
/// end. It leaves the rises zero for the next chunk.
fn shortest(rises: &mut [u64], range: u64) -> Vec<u8> {
    let low = rises.iter().fold(0u64, |low, &rise| (low << 32).wrapping_add(rise));
    let mut sum = u128::from(low.wrapping_neg() & ((1 << range.ilog2()) - 1));
    let mut words = vec![[0; 4]; rises.len() + 1];
    for (word, rise) in words[1..].iter_mut().zip(rises).rev() {
        sum += u128::from(std::mem::take(rise));
        (*word, sum) = ((sum as u32).to_be_bytes(), sum >> 32);
    }
    words[0] = (sum as u32).to_be_bytes();
    let mut bytes = words.into_flattened();
    while bytes.pop_if(|&mut byte| byte == 0).is_some() {}
    bytes
}

/// Whether a decoder would take the symbols of these intervals from some bytes.
#[inline(never)]
fn is_code_of(bytes: &[u8], intervals: &[(Interval, u64)]) -> bool {
    let mut decoder = Decoder::new(bytes);
    intervals.iter().all(|(interval, step)| decoder.confirm(interval, *step))
}

/// Any bytes decode to something, so it is for checksums to tell whether they are the right ones.
pub(crate) struct Decoder<'a> {
    bytes: &'a [u8],
    /// How far the coded number is above the low end of the range.
    excess: u64,
    range: u64,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Decoder<'a> {
        let mut decoder = Decoder { bytes, excess: 0, range: u64::MAX };
        decoder.read_word();
        decoder.read_word();
        decoder
    }

    /// The place of the next symbol among some frequencies.
    #[inline(always)]
    pub(crate) fn take<const N: usize>(&mut self, frequencies: &[u32; N]) -> usize {
        let (step, mut symbol) = (self.range / u64::from(frequencies.iter().sum::<u32>()), 0);
        loop {
            self.range = step * u64::from(frequencies[symbol]);
            if self.excess < self.range || symbol + 1 == N {
                break;
            }
            (self.excess, symbol) = (self.excess - self.range, symbol + 1);
        }
        self.widen();
        symbol
    }

    /// Whether [`Decoder::take`] would take the symbol with this interval, which it then passes. Checking
    /// a step that is given is far faster than dividing for it.
    #[inline(always)]
    fn confirm(&mut self, &Interval { below, frequency, total }: &Interval, step: u64) -> bool {
        let rest = step.checked_mul(total.into()).and_then(|all| self.range.checked_sub(all));
        let excess = self.excess.checked_sub(step.wrapping_mul(below.into()));
        let (Some(rest), Some(excess)) = (rest, excess) else { return false };
        (self.excess, self.range) = (excess, step.wrapping_mul(frequency.into()));
        let is_within = rest < total.into() && self.excess < self.range;
        self.widen();
        is_within
    }

    #[inline(always)]
    fn widen(&mut self) {
        if self.range < NARROW {
            self.range <<= 32;
            self.read_word();
        }
    }

    #[inline(always)]
    fn read_word(&mut self) {
        let (word, rest) = match self.bytes.split_first_chunk() {
            Some((&word, rest)) => (word, rest),
            None => (std::array::from_fn(|at| *self.bytes.get(at).unwrap_or(&0)), [].as_slice()),
        };
        (self.excess, self.bytes) = (self.excess << 32 | u64::from(u32::from_be_bytes(word)), rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Some frequencies, and the place of one.
    type Choice = ([u32; 4], usize);

    fn drawn(random: &mut fastrand::Rng, length: usize) -> Vec<Choice> {
        (0..length).map(|_| ([(); 4].map(|()| 1 << random.u32(..21)), random.usize(..4))).collect()
    }

    fn coded(symbols: &[Choice], buffers: &mut EncoderBuffers) -> Vec<u8> {
        let mut encoder = Encoder::new(buffers);
        symbols.iter().for_each(|(frequencies, symbol)| encoder.put(Interval::of(frequencies, *symbol)));
        encoder.finish().unwrap()
    }

    /// Whether some bytes decode to some symbols, and not just because the last takes all that is left.
    fn gives(bytes: &[u8], symbols: &[Choice]) -> bool {
        let mut decoder = Decoder::new(bytes);
        symbols.iter().all(|(frequencies, symbol)| {
            let total = u64::from(frequencies.iter().sum::<u32>());
            decoder.excess < decoder.range / total * total && decoder.take(frequencies) == *symbol
        })
    }

    #[test]
    fn symbols_come_back_whatever_their_frequencies() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut buffers = EncoderBuffers::new();
        for length in 0..400 {
            let symbols = drawn(&mut random, length);
            assert!(gives(&coded(&symbols, &mut buffers), &symbols));
        }
    }

    #[test]
    fn the_check_passes_just_the_bytes_that_decode_to_the_symbols() {
        let (mut random, mut buffers) = (fastrand::Rng::with_seed(2), EncoderBuffers::new());
        let mut verdicts = [0, 0];
        for length in 1..40 {
            let symbols = drawn(&mut random, length);
            let bytes = [coded(&symbols, &mut buffers), vec![0; 2]].concat();
            for bit in 0..8 * bytes.len() {
                let mut changed = bytes.clone();
                changed[bit / 8] ^= 1 << (bit % 8);
                let passes = is_code_of(&changed, &buffers.0[..length]);
                assert_eq!(passes, gives(&changed, &symbols));
                verdicts[usize::from(passes)] += 1;
            }
            buffers.0[length - 1].1 -= 1;
            assert!(!is_code_of(&bytes, &buffers.0[..length]), "a wrong step passes");
        }
        assert!(verdicts[0] > 0 && verdicts[1] > 0);
    }
}
