//! A range decoder for frequencies of any total, which spares the model from scaling them.

/// The coder moves on by a word when its range gets this small.
pub(crate) const NARROW: u64 = 1 << 32;

/// Any bytes decode to something, so it is for checksums to tell whether they are the right ones.
pub(crate) struct Decoder<'a> {
    words: CodeWords<'a>,
    /// How far the coded number is above the low end of the range.
    excess: u64,
    range: u64,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Decoder<'a> {
        let mut words = CodeWords(bytes);
        Decoder { excess: words.take() << 32 | words.take(), words, range: u64::MAX }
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
        if self.range < NARROW {
            (self.range, self.excess) = (self.range << 32, self.excess << 32 | self.words.take());
        }
        symbol
    }
}

/// The words of a code, with zeros past its end.
pub(crate) struct CodeWords<'a>(pub(crate) &'a [u8]);

impl CodeWords<'_> {
    #[inline(always)]
    pub(crate) fn take(&mut self) -> u64 {
        let (word, rest) = match self.0.split_first_chunk() {
            Some((&word, rest)) => (word, rest),
            None => (std::array::from_fn(|at| *self.0.get(at).unwrap_or(&0)), [].as_slice()),
        };
        self.0 = rest;
        u64::from(u32::from_be_bytes(word))
    }
}
