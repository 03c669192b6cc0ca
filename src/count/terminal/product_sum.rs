//! Adds up products by material.

use rustc_hash::FxHashMap;

use super::occupancy::Occupancy;
use super::product::{Product, SLOTS};
use crate::count::material_index::MaterialIndex;
use crate::count::piece_set::PieceSet;

/// Bounds the memory of a thread to about 100 MB.
const MOST_PENDING: usize = 1_500_000;

/// A product without its squares: sorted factors, then empty ones.
type Term = [Factor; SLOTS];

/// What one man may be, and whether he has a mirror image. Large factors sort last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Factor(u16);

impl Factor {
    const PAIRED: u16 = 1 << PieceSet::KINDS;

    fn new(pieces: PieceSet, paired: bool) -> Factor {
        Factor(
            pieces.bits() | (Factor::PAIRED * u16::from(paired)) | (2 * Factor::PAIRED * pieces.len() as u16),
        )
    }

    fn pieces(self) -> PieceSet {
        PieceSet::from_bits(self.0 % Factor::PAIRED)
    }

    fn is_paired(self) -> bool {
        self.0 & Factor::PAIRED != 0
    }
}

/// The sum of products with one number of men.
pub(super) struct ProductSum<'a> {
    index: &'a MaterialIndex,
    men: usize,
    /// For each material. Those with fewer men are scratch space.
    sums: Vec<i128>,
    /// Many products are alike but for their squares, and are multiplied out only once.
    pending: FxHashMap<Term, i64>,
}

impl ProductSum<'_> {
    pub(super) fn new(index: &MaterialIndex, men: usize) -> ProductSum<'_> {
        ProductSum { index, men, sums: vec![0; index.level(men).end], pending: FxHashMap::default() }
    }

    pub(super) fn add(&mut self, occupancy: &Occupancy, product: &Product, weight: i64) {
        if self.index.tells_only_men() {
            self.sums[self.men] += i128::from(product.size()) * i128::from(weight);
            return;
        }
        let mut term = Term::default();
        let factors = &mut term[..occupancy.len()];
        for (slot, factor) in factors.iter_mut().enumerate() {
            *factor = Factor::new(product[slot], occupancy.is_paired(slot));
        }
        // Large factors are the dearest and the most common, so they go where terms share them.
        factors.sort_unstable_by(|a, b| b.cmp(a));
        *self.pending.entry(term).or_default() += weight;
        if self.pending.len() >= MOST_PENDING {
            self.flush();
        }
    }

    /// The sums of the materials with this sum's number of men.
    pub(super) fn finish(mut self) -> Vec<i128> {
        self.flush();
        self.sums.split_off(self.index.level(self.men).start)
    }

    fn flush(&mut self) {
        let mut terms: Vec<(Term, i64)> = self.pending.drain().filter(|&(_, weight)| weight != 0).collect();
        terms.sort_unstable();
        self.multiply_out(&terms, 0, self.men);
    }

    /// Horner's rule: terms that agree up to `depth` are added up before they meet those factors.
    fn multiply_out(&mut self, terms: &[(Term, i64)], depth: usize, men: usize) {
        if men == 0 {
            self.sums[0] += terms.iter().map(|&(_, weight)| i128::from(weight)).sum::<i128>();
            return;
        }
        for alike in terms.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
            let factor = alike[0].0[depth];
            let rest = men - 1 - usize::from(factor.is_paired());
            self.multiply_out(alike, depth + 1, rest);
            for place in self.index.level(rest) {
                let ways = std::mem::take(&mut self.sums[place]);
                if ways != 0 {
                    let steps = factor.pieces().kinds();
                    for next in steps.filter_map(|kind| self.index.step(place, kind, factor.is_paired())) {
                        self.sums[next] += ways;
                    }
                }
            }
        }
    }
}
