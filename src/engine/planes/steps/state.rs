//! What the two bits of a position mean during the rounds.
//!
//! | High | Low | The position is |
//! |---|---|---|
//! | 0 | 0 | won, or illegal: either way, no move should lead there |
//! | 1 | 0 | *open*: nothing is known |
//! | 0 | 1 | *safe*: it is stalemate, or an exit draws |
//! | 1 | 1 | lost |
//!
//! A parent sees a child with its bits *sorted*: the high one says that the move does not lose, and the low one that it
//! wins. The OR of those over all moves is all that the parent needs.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One bit of a position, or of a vector of them.
pub(super) trait StateBits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B> + Not<Output = B>> StateBits
    for B
{
}

/// Of two children as a file has them, the one that is better for their parent.
#[inline(always)]
pub(super) fn better<B: StateBits>([high, low]: [B; 2], other: [B; 2]) -> [B; 2] {
    [high | other[0], low & (high | !other[0]) | other[1] & (other[0] | !high)]
}

/// The state at the start, given the best exit as a file has it, and whether there is checkmate or stalemate.
#[inline(always)]
pub(super) fn first<B: StateBits>(legal: B, [high, low]: [B; 2], [checkmate, stalemate]: [B; 2]) -> [B; 2] {
    [legal & !high & !stalemate, legal & high & !low | checkmate | stalemate]
}

/// Open or safe. In the end those are the draws.
#[inline(always)]
pub(super) fn undecided<B: StateBits>([high, low]: [B; 2]) -> B {
    high ^ low
}

#[inline(always)]
pub(super) fn sorted<B: StateBits>([high, low]: [B; 2]) -> [B; 2] {
    [high | low, high & low]
}

/// The state after a look at all quiet moves.
#[inline(always)]
pub(super) fn settled<B: StateBits>([high, low]: [B; 2], [holds, wins]: [B; 2]) -> [B; 2] {
    let won = (high ^ low) & wins;
    [high & !won, low & !won | high & !holds]
}

/// The last state as a file has it.
#[inline(always)]
pub(super) fn stored<B: StateBits>(legal: B, [high, low]: [B; 2]) -> [B; 2] {
    [high | low, legal & !(high ^ low)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_better_child_has_the_higher_number() {
        let bits = |number: u8| [number / 2 == 1, number % 2 == 1];
        for (first, second) in (0..16).map(|both| (both / 4, both % 4)) {
            assert_eq!(super::better(bits(first), bits(second)), bits(first.max(second)));
        }
    }
}
