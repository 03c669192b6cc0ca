//! Numbering the sets of one size in colexicographic order, which is the order of their bit
//! patterns as numbers.

use crate::chess::{Square, SquareSet};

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

/// The same for a set within so many places, or else all of those if they are few. A loop over them is then never
/// mispredicted, which saves more than the further steps take.
#[inline(always)]
pub(crate) fn worth_trying(set: u64, places: usize) -> impl Iterator<Item = usize> {
    ones(if places <= 6 { (1 << places) - 1 } else { set })
}

/// How many elements of a set lie below `place`.
#[inline(always)]
pub(crate) fn below(set: u64, place: usize) -> usize {
    (set & ((1 << place) - 1)).count_ones() as usize
}

/// The number of a set among those of its size.
#[inline(always)]
pub(crate) fn rank(set: u64) -> u64 {
    // The size seldom changes, so this is foreseen. On a large board the branch below is not.
    if set.count_ones() <= 2 {
        let (lowest, rest) = (u64::from(set.trailing_zeros() % 64), set & set.wrapping_sub(1));
        let second = u64::from(rest.trailing_zeros() % 64);
        return lowest + second * second.wrapping_sub(1) / 2;
    }
    let low = set as u16;
    match FURTHER_RANKS[low.count_ones() as usize].get(usize::try_from(set >> 16).unwrap_or(usize::MAX)) {
        Some(&more) => u64::from(SMALL_RANKS[usize::from(low)]) + u64::from(more),
        None => ones(set).zip(1..).map(|(place, k)| BINOMIALS[place][k]).sum(),
    }
}

/// How many of the sets that come before one do not have an element.
pub(crate) fn rank_without(set: u64, element: usize) -> u64 {
    // Those that first differ at one of its places have all its higher elements.
    let sharing = ones(set).zip(1..).filter(|&(place, _)| place >= element || set >> element & 1 == 0);
    sharing.map(|(place, k)| BINOMIALS[place - usize::from(element < place)][k]).sum()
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

/// A set and all later ones of its size, without end.
#[inline(always)]
pub(crate) fn onwards(set: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(set), |&set| Some(next(set)))
}

/// Every way to choose `k` of `n` things, in order.
pub(crate) fn all(n: usize, k: usize) -> impl Iterator<Item = u64> {
    onwards(unrank(0, k)).take(choose(n, k) as usize)
}

/// The squares of a set in rising order, to pick many subsets from.
pub(crate) struct ListedSquares([Square; 64]);

impl ListedSquares {
    /// Becomes the list of another set. That is faster than making a new one.
    #[inline(always)]
    pub(crate) fn fill(&mut self, set: SquareSet) {
        set.iter().enumerate().for_each(|(place, square)| self.0[place % 64] = square);
    }

    /// The squares at some places.
    #[inline(always)]
    pub(crate) fn select(&self, places: u64) -> SquareSet {
        ones(places).fold(SquareSet::EMPTY, |set, place| set | self.at(place))
    }

    #[inline(always)]
    pub(crate) fn at(&self, place: usize) -> Square {
        self.0[place % 64]
    }
}

impl SquareSet {
    /// The places of its squares among some that include them.
    #[inline(always)]
    pub(crate) fn places_among(self, squares: SquareSet) -> u64 {
        self.iter().fold(0, |places, square| places | 1 << squares.below(square))
    }

    /// The set's number among those of its size that lie within some squares.
    #[inline(always)]
    pub(crate) fn rank_among(self, squares: SquareSet) -> u64 {
        rank((self & squares).places_among(squares))
    }

    /// The squares at some places of this set, which are counted from its lowest square.
    #[inline]
    pub(crate) fn select(self, places: u64) -> SquareSet {
        self.listed().select(places)
    }

    #[inline(always)]
    pub(crate) fn listed(self) -> ListedSquares {
        let mut squares = ListedSquares([Square(0); 64]);
        squares.fill(self);
        squares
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
    fn a_rank_without_an_element_counts_the_earlier_sets_that_lack_it() {
        for (n, k) in [(5, 0), (5, 1), (5, 5), (9, 4)] {
            for (set, element) in all(n, k).flat_map(|set| (0..n).map(move |element| (set, element))) {
                let earlier = all(n, k).filter(|&other| other < set && other >> element & 1 == 0);
                assert_eq!(rank_without(set, element), earlier.count() as u64);
            }
        }
    }

    #[test]
    fn places_and_selecting_are_inverses() {
        let [some, all] = [0b1000_0100, 0b1011_0100].map(SquareSet::from_bits);
        assert_eq!(some.places_among(all), 0b1001);
        assert_eq!(all.select(0b1001), some);
    }
}
