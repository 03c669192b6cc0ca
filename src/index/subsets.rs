//! Numbering the sets of one size in colexicographic order, which is the order of their bit
//! patterns as numbers.

use crate::chess::SquareSet;

static BINOMIALS: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n <= 64 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The number of every set of at most 16 elements, so that small boards need one look-up.
static SMALL_RANKS: [u16; 1 << 16] = {
    let mut table = [0; 1 << 16];
    let mut set = 1usize;
    while set < 1 << 16 {
        let top = set.ilog2() as usize;
        table[set] = table[set ^ 1 << top] + BINOMIALS[top][set.count_ones() as usize] as u16;
        set += 1;
    }
    table
};

/// What the nine elements after those add, by how many of the first 16 there are. That is enough for 5x5.
static FURTHER_RANKS: [[u32; 1 << 9]; 17] = {
    let (mut table, mut item) = ([[0; 1 << 9]; 17], 0usize);
    while item < 17 << 9 {
        let (before, set) = (item >> 9, item % (1 << 9));
        if let Some(top) = set.checked_ilog2() {
            let more = BINOMIALS[16 + top as usize][before + set.count_ones() as usize];
            table[before][set] = table[before][set ^ 1 << top] + more as u32;
        }
        item += 1;
    }
    table
};

/// The number of ways to choose `k` of `n` things.
pub(crate) fn choose(n: usize, k: usize) -> u64 {
    BINOMIALS[n].get(k).copied().unwrap_or(0)
}

/// The places of the set bits, in rising order.
#[inline(always)]
pub(crate) fn ones(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// How many elements of a set lie below `place`.
#[inline(always)]
pub(crate) fn below(set: u64, place: usize) -> usize {
    (set & ((1 << place) - 1)).count_ones() as usize
}

/// The number of a set among those of its size.
#[inline(always)]
pub(crate) fn rank(set: u64) -> u64 {
    let low = set as u16;
    match FURTHER_RANKS[low.count_ones() as usize].get(usize::try_from(set >> 16).unwrap_or(usize::MAX)) {
        Some(&more) => u64::from(SMALL_RANKS[usize::from(low)]) + u64::from(more),
        None => ones(set).zip(1..).map(|(place, k)| BINOMIALS[place][k]).sum(),
    }
}

/// The set of `size` elements with this number.
pub(crate) fn unrank(mut rank: u64, size: usize) -> u64 {
    (1..=size).rev().fold(0, |set, k| {
        let place = (k..=64).take_while(|&n| BINOMIALS[n][k] <= rank).last().unwrap_or(k - 1);
        rank -= BINOMIALS[place][k];
        set | 1 << place
    })
}

/// The next set of the same size.
pub(crate) fn next(set: u64) -> u64 {
    let carried = set.wrapping_add(set & set.wrapping_neg());
    carried | (set ^ carried).checked_shr(2 + set.trailing_zeros()).unwrap_or(0)
}

/// Every way to choose `k` of `n` things, in order.
pub(crate) fn all(n: usize, k: usize) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(unrank(0, k)), |&set| Some(next(set))).take(choose(n, k) as usize)
}

/// Renumbers a subset of `among` so that only the elements of `among` count.
#[inline(always)]
pub(crate) fn extract(set: u64, among: u64) -> u64 {
    ones(set).fold(0, |packed, place| packed | 1 << below(among, place))
}

/// The inverse of [`extract`].
#[inline(always)]
pub(crate) fn deposit(mut packed: u64, mut among: u64) -> u64 {
    let mut set = 0;
    while packed != 0 {
        set |= among & among.wrapping_neg() & (packed & 1).wrapping_neg();
        among &= among.wrapping_sub(1);
        packed >>= 1;
    }
    set
}

/// A way to do [`extract`] and [`deposit`]. That of `()` works on any processor.
pub(crate) trait BitOps: Copy {
    /// Whether each takes one instruction, and not a loop.
    const ARE_INSTRUCTIONS: bool = false;

    #[inline(always)]
    fn extract(self, set: u64, among: u64) -> u64 {
        extract(set, among)
    }

    #[inline(always)]
    fn deposit(self, packed: u64, among: u64) -> u64 {
        deposit(packed, among)
    }
}

impl BitOps for () {}

impl SquareSet {
    /// The set's number among those of its size that lie within some squares.
    #[inline]
    pub(crate) fn rank_among(self, squares: SquareSet) -> u64 {
        rank(extract((self & squares).bits(), squares.bits()))
    }

    /// The squares at some places of this set, which are counted from its lowest square.
    #[inline]
    pub(crate) fn select(self, places: u64) -> SquareSet {
        SquareSet::from_bits(deposit(places, self.bits()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_follow_the_order_of_the_sets() {
        for (n, k) in [(0, 0), (5, 0), (5, 5), (16, 8), (20, 3), (25, 22), (27, 3), (62, 2)] {
            for (number, set) in (0..).zip(all(n, k)) {
                assert_eq!((rank(set), unrank(number, k)), (number, set));
                assert!(set >> n == 0 && set.count_ones() as usize == k);
            }
        }
    }

    #[test]
    fn extract_and_deposit_are_inverses() {
        assert_eq!(extract(0b1000_0100, 0b1011_0100), 0b1001);
        assert_eq!(deposit(0b1001, 0b1011_0100), 0b1000_0100);
    }
}
