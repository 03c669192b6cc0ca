//! Sets as bit masks. Those of one size are numbered in the order of their masks.

/// No table has more men.
pub(crate) const MOST_MEN: usize = 16;

/// Pascal's triangle, by the size of the set and then the number of things to choose from.
static BINOMIALS: [[u64; 65]; MOST_MEN + 1] = {
    let (mut rows, mut size) = ([[0; 65]; MOST_MEN + 1], 1);
    rows[0] = [1; 65];
    while size <= MOST_MEN {
        let mut things = 1;
        while things <= 64 {
            rows[size][things] = rows[size][things - 1] + rows[size - 1][things - 1];
            things += 1;
        }
        size += 1;
    }
    rows
};

/// The number of sets of a size.
pub(crate) fn binomial(things: usize, size: usize) -> usize {
    BINOMIALS[size][things] as usize
}

/// The members of a set, from the lowest up.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (set != 0).then_some(set.trailing_zeros() as usize % 64)?;
            set &= set - 1;
            Some(lowest)
        },
    )
}

/// How many members of a set are lower than something.
#[inline(always)]
pub(crate) fn count_below(set: u64, member: usize) -> usize {
    (set & ((1 << member) - 1)).count_ones() as usize
}

/// The number of a set among those of its size.
#[inline(always)]
pub(crate) fn number_of(set: u64) -> usize {
    let mut number = 0;
    for (place, member) in members(set).enumerate() {
        number += number_term(place, member);
    }
    number
}

/// What a member adds to that, if so many are lower.
#[inline(always)]
pub(crate) fn number_term(lower: usize, member: usize) -> usize {
    BINOMIALS[lower % MOST_MEN + 1][member] as usize
}

/// The inverse of [`number_of`].
pub(crate) fn numbered(mut number: usize, size: usize) -> u64 {
    (1..=size).rev().fold(0, |set, size| {
        let highest = BINOMIALS[size].partition_point(|&sets| sets <= number as u64) - 1;
        number -= binomial(highest, size);
        set | 1 << highest
    })
}

/// The set with the next number, if there is one: the top of the lowest run of members goes up one place, and
/// the rest of that run to the bottom.
#[inline(always)]
pub(crate) fn following(set: u64) -> u64 {
    let raised = set.wrapping_add(set & set.wrapping_neg());
    raised | (set & !raised).wrapping_shr(set.trailing_zeros()) >> 1
}

/// Every subset of a size, in rising order.
pub(crate) fn subsets_of(all: u64, size: usize) -> impl Iterator<Item = u64> {
    let places = std::iter::successors(Some((1 << size) - 1), |&places| Some(following(places)));
    let members: Vec<usize> = members(all).collect();
    let places = places.take(binomial(members.len(), size));
    places.map(move |places| image_of(places, &members))
}

/// The number of a subset among those of its size.
pub(crate) fn number_among(subset: u64, all: u64) -> usize {
    number_of(members(subset).fold(0, |places, member| places | 1 << count_below(all, member)))
}

/// Where a map takes a set.
#[inline(always)]
pub(crate) fn image_of<T: Copy + Into<usize>>(set: u64, map: &[T]) -> u64 {
    let mut image = 0;
    for member in members(set) {
        image |= 1 << map[member].into();
    }
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_numbered_in_the_order_of_their_masks() {
        for size in 0..=10 {
            let masks = (0..1u64 << 10).filter(|mask| mask.count_ones() as usize == size);
            assert!(masks.clone().eq(subsets_of((1 << 10) - 1, size)));
            assert!(masks.enumerate().all(|(at, set)| number_of(set) == at && numbered(at, size) == set));
        }
        assert_eq!(subsets_of(u64::MAX, 3).last(), Some(7 << 61));
        assert_eq!(numbered(binomial(64, 3) - 1, 3), 7 << 61);
    }
}
