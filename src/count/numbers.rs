//! Wide whole numbers. 256 bits hold every count: 8x8 has fewer than 64² · 11⁶² placements.

use ethnum::U256;

use crate::{Error, Result};

/// The ways to order things of several kinds, those of one kind being alike.
pub(super) fn arrangements(counts: impl IntoIterator<Item = usize>) -> U256 {
    let (mut ways, mut placed) = (U256::ONE, 0);
    for alike in counts.into_iter().flat_map(|count| 1..=count as u128) {
        placed += 1;
        ways = ways * placed / alike;
    }
    ways
}

/// The ways to choose `some` of at most 64 things.
pub(crate) fn choose(things: usize, some: usize) -> u128 {
    (0..some).fold(1, |ways, chosen| ways * things.saturating_sub(chosen) as u128 / (chosen as u128 + 1))
}

/// A count for callers that keep 128 bits.
pub(crate) fn narrow(count: U256) -> Result<u128> {
    count.try_into().map_err(|_| Error::Limit("a count passes the limit of 128 bits; use fewer men".into()))
}
