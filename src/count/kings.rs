//! King pairs, and the weights that make a sum over them a count of unique positions.

use std::collections::BTreeMap;

use crate::chess::{Board, Square, Symmetry};
use crate::index::KingPairs;

/// A white and a black king, and which arrangements of the other men to count around them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub(super) white_king: Square,
    pub(super) black_king: Square,
    /// Only the arrangements that this leaves unchanged.
    pub(super) symmetry: Symmetry,
    pub(super) with_pawns: bool,
    /// In parts of [`divisor`].
    pub(super) weight: i64,
}

impl Case {
    pub(super) fn is_reflected(&self) -> bool {
        self.symmetry != Symmetry::IDENTITY
    }
}

/// The number of king pairs that differ by more than a symmetry.
pub(crate) fn king_pairs(board: Board, with_pawns: bool) -> usize {
    KingPairs::of(board, with_pawns).all().len()
}

/// What the weighted sum over [`cases`] is to be divided by.
pub(super) fn divisor(board: Board) -> i64 {
    board.symmetries(false).len() as i64
}

/// The cases of Burnside's lemma, with those that are images of each other merged.
pub(super) fn cases(board: Board, with_pawns: bool) -> Vec<Case> {
    // All positions by the symmetries of those with pawns, less the pawnless ones by the same,
    // plus the pawnless ones by their own: (pawns on the board, pawns' symmetries, weight).
    let half = divisor(board) / 2;
    let sums = [(true, true, half), (false, true, -half), (false, false, 1)];
    let mut weights = BTreeMap::new();
    for &(with_pawns, mirror_only, weight) in &sums[if with_pawns { 0 } else { 2 }..] {
        for pair in board.squares().flat_map(|white| board.squares().map(move |black| [white, black])) {
            let listed = KingPairs::of(board, with_pawns);
            let Some(turning) = listed.turning(pair) else { continue };
            for symmetry in keeping(board, mirror_only, pair) {
                let term =
                    (with_pawns, listed.all()[usize::from(turning.pair)], symmetry != Symmetry::IDENTITY);
                *weights.entry(term).or_insert(0) += weight;
            }
        }
    }
    let case =
        |((with_pawns, [white_king, black_king], reflected), weight): ((bool, [Square; 2], bool), i64)| {
            let symmetry = keeping(board, with_pawns, [white_king, black_king]).nth(reflected.into())?;
            (weight != 0).then_some(Case { white_king, black_king, symmetry, with_pawns, weight })
        };
    weights.into_iter().filter_map(case).collect()
}

/// The symmetries that leave both kings in place: the identity, and at most one reflection.
fn keeping(board: Board, with_pawns: bool, pair: [Square; 2]) -> impl Iterator<Item = Symmetry> {
    board.symmetries(with_pawns).filter(move |&symmetry| pair.map(|king| board.image(symmetry, king)) == pair)
}
