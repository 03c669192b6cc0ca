//! Putting the columns of a row in another order.

use fearless_simd::Simd;

use super::width::{Bytes, LINE, load, store};

/// What one vector of a new row takes from one of the old.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    /// For each lane, the one that it takes. One past the vector gives zero.
    picks: [u8; LINE],
    to: usize,
    from: usize,
}

impl Shuffle {
    /// Adds those that make a row, given the old column of each new one.
    pub(crate) fn add_all(columns: &[u32], all: &mut Vec<Shuffle>) {
        for (to, columns) in (0..).step_by(LINE).zip(columns.chunks(LINE)) {
            let first = all.len();
            for (lane, &column) in columns.iter().enumerate() {
                let from = column as usize / LINE * LINE;
                let place =
                    all[first..].iter().position(|shuffle| shuffle.from == from).unwrap_or_else(|| {
                        all.push(Shuffle { picks: [u8::MAX; LINE], to, from });
                        all.len() - 1 - first
                    });
                all[first + place].picks[lane] = (column as usize % LINE) as u8;
            }
        }
    }

    /// The vector that it makes of a row. Under 64 columns one shuffle makes the whole row.
    #[inline(always)]
    pub(crate) fn of<S: Simd, V: Bytes<S>, const N: usize>(&self, simd: S, row: &[u8]) -> V {
        let old = load::<S, V, N>(simd, &row[if N < LINE { 0 } else { self.from }..].as_chunks().0[0]);
        if N == 1 { old } else { old.swizzle_dyn_precise(V::from_slice(simd, &self.picks[..V::LEN])) }
    }
}

/// Raises a row to another that is shuffled. Both must have whole vectors.
#[inline(always)]
pub(crate) fn raise_shuffled<S: Simd, V: Bytes<S>, const N: usize>(
    simd: S,
    best: &mut [u8],
    row: &[u8],
    shuffles: &[Shuffle],
) {
    for shuffle in if N < LINE { &shuffles[..1] } else { shuffles } {
        let best = &mut best[if N < LINE { 0 } else { shuffle.to }..].as_chunks_mut::<N>().0[0];
        store(best, load::<S, V, N>(simd, best).max(shuffle.of::<S, V, N>(simd, row)));
    }
}
