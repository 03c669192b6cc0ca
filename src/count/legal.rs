//! Legal positions, counted along the rays of the king that is not to move.
//!
//! A position is legal unless the first man on one of the black king's rays, or a man a knight's
//! move away, attacks him. Rays do not interact, so each is a factor of one polynomial.
//!
//! Burnside's lemma turns arrangements into unique positions: their number is the mean, over the
//! symmetries, of the arrangements that each leaves unchanged. Only a reflection can leave both
//! kings in place, and it makes the other squares come in pairs.

use ethnum::U256;
use rayon::prelude::*;

use super::material_index::MaterialIndex;
use super::piece_set::PieceSet;
use crate::Result;
use crate::chess::{
    Army, Attacks, Board, Color, Configuration, PawnRanks, Role, Square, SquareSet, Symmetry,
};
use crate::index::Labels;
use crate::observer::{Meter, Observer};

/// A count of the legal positions of a board.
#[derive(Clone, Copy)]
pub(super) struct LegalCount<'a> {
    pub(super) board: Board,
    pub(super) pawn_ranks: PawnRanks,
    /// Dozens of men told apart on a large board take minutes.
    pub(super) observer: &'a dyn Observer,
}

/// Ways to fill some squares, for each material: without the white king, and with him.
type Ways = [Vec<U256>; 2];

impl LegalCount<'_> {
    /// The unique legal positions of each of these configurations.
    pub(super) fn by_table(self, tables: &[Configuration]) -> Result<Vec<U256>> {
        // Black's officers only shield, so queens stand in for all of them and get their types afterwards.
        let merged = |table: Configuration| {
            let black = Army::KING.with_count(Role::Queen, table.black.officers());
            Configuration { black: black.with_count(Role::Pawn, table.black.pawns()), ..table }
        };
        let index = MaterialIndex::new(tables.iter().copied().map(merged), |piece| piece)?;
        let placements = self.unchanged_by(Symmetry::IDENTITY, &index, index.pieces())?;
        let mut sums: Vec<U256> = tables
            .par_iter()
            .map(|&table| {
                let types = Labels::count(table.black);
                index.place(merged(table)).map_or(U256::ZERO, |place| placements[place] * types)
            })
            .collect();

        for with_pawns in [false, true] {
            let reflections: Vec<Symmetry> = self.reflections(with_pawns).collect();
            let concerned =
                |table: &Configuration| (table.pawns() > 0) == with_pawns && self.may_be_symmetric(*table);
            if reflections.is_empty() {
                continue;
            }
            let index = MaterialIndex::new(tables.iter().copied().filter(concerned), |piece| piece)?;
            for reflection in reflections {
                let symmetric = self.unchanged_by(reflection, &index, index.pieces())?;
                for (sum, &table) in sums.iter_mut().zip(tables).filter(|(_, table)| concerned(table)) {
                    *sum += index.place(table).map_or(U256::ZERO, |place| symmetric[place]);
                }
            }
        }
        let images = |table: &Configuration| self.board.symmetries(table.pawns() > 0).len() as u128;
        Ok(sums.into_iter().zip(tables).map(|(sum, table)| sum / images(table)).collect())
    }

    /// The unique legal positions for each place of a material index, which need not tell pawns apart.
    pub(super) fn by_material(self, index: &MaterialIndex, men: PieceSet) -> Result<Vec<U256>> {
        let unique = |men: PieceSet, with_pawns: bool| -> Result<Vec<U256>> {
            let mut symmetries = std::iter::once(Symmetry::IDENTITY).chain(self.reflections(with_pawns));
            let sums = symmetries.try_fold(Vec::new(), |sums, symmetry| {
                self.unchanged_by(symmetry, index, men).map(|more| sum(sums, more))
            })?;
            Ok(sums.into_iter().map(|sum| sum / self.board.symmetries(with_pawns).len() as u128).collect())
        };
        // The first sum counts the pawnless positions with too few symmetries; the others mend that.
        let officers = men - PieceSet::PAWNS;
        let terms = unique(men, true)?.into_iter().zip(unique(officers, true)?).zip(unique(officers, false)?);
        Ok(terms.map(|((all, miscounted), pawnless)| all - miscounted + pawnless).collect())
    }

    /// The symmetries besides the identity that leave at least two squares in place.
    fn reflections(self, with_pawns: bool) -> impl Iterator<Item = Symmetry> {
        self.board.symmetries(with_pawns).skip(1).filter(move |&symmetry| self.axis(symmetry).count() > 1)
    }

    fn axis(self, symmetry: Symmetry) -> impl Iterator<Item = Square> {
        self.board.squares().filter(move |&square| self.board.image(symmetry, square) == square)
    }

    /// A man without a partner of his kind has to stand on the axis, beside both kings.
    fn may_be_symmetric(self, table: Configuration) -> bool {
        let single = |army: Army| Role::ALL.into_iter().filter(|&role| army.count(role) % 2 == 1).count();
        single(table.white) + single(table.black) <= self.board.files().max(self.board.ranks())
    }

    /// The legal arrangements that a symmetry leaves unchanged, for each material.
    fn unchanged_by(self, symmetry: Symmetry, index: &MaterialIndex, men: PieceSet) -> Result<Vec<U256>> {
        // Mirroring the files changes no count, so half of the black king's squares do for all.
        let mirror = self.board.symmetries(true).last().filter(|_| symmetry == Symmetry::IDENTITY);
        let image = |king| mirror.map_or(king, |mirror| self.board.image(mirror, king));
        let kings: Vec<Square> = self.axis(symmetry).filter(|&king| king <= image(king)).collect();
        let meter = Meter::new(self.observer, kings.len() as u64, "king squares");
        let count = |king: Square| {
            meter.go_on()?;
            let ways = self.around(king, symmetry, index, men);
            meter.advance(1);
            Ok(if image(king) == king { ways } else { ways.into_iter().map(|ways| ways * 2).collect() })
        };
        kings.into_par_iter().map(count).try_reduce(Vec::new, |left, right| Ok(sum(left, right)))
    }

    /// The same with the black king on one square.
    fn around(self, king: Square, symmetry: Symmetry, index: &MaterialIndex, men: PieceSet) -> Vec<U256> {
        let attacks = Attacks::of(self.board);
        let nothing = || [vec![U256::ZERO; index.len()], vec![U256::ZERO; index.len()]];
        // Whether the ray has been empty so far, or a man who gives no check shields the king from the rest.
        let (mut open, mut shielded): (Ways, Ways) = (nothing(), nothing());
        open[0][0] = U256::ONE;
        let mut filled = 0;

        for ray in self.rays(king) {
            for square in ray {
                let image = self.board.image(symmetry, square);
                if image < square {
                    continue;
                }
                let paired = image != square;
                let checks =
                    |role| attacks.of_man(Color::White, role, square, SquareSet::EMPTY).contains(king);
                let any = men.on(self.board, self.pawn_ranks, square);
                let non_checking = any - PieceSet::matching(Color::White, checks);
                // From the most men down, so that nothing is read after this square has added to it.
                for place in (0..index.level(filled).end).rev() {
                    for has_king in [1, 0] {
                        let sources = [
                            (shielded[has_king][place], any, true),
                            (open[has_king][place], non_checking, !checks(Role::King)),
                        ];
                        for (ways, men, king_fits) in sources.into_iter().filter(|source| source.0 != 0) {
                            for next in men.kinds().filter_map(|kind| index.step(place, kind, paired)) {
                                shielded[has_king][next] += ways;
                            }
                            if king_fits && !paired && has_king == 0 {
                                shielded[1][place] += ways;
                            }
                        }
                    }
                }
                filled += 1 + usize::from(paired);
            }
            let reached = index.level(filled).end;
            for (open, shielded) in open.iter_mut().zip(&mut shielded) {
                open.iter_mut().zip(&mut shielded[..reached]).for_each(|(a, b)| *a += std::mem::take(b));
            }
        }
        let [_, with_king] = open;
        with_king
    }

    /// The king's rays, nearest square first, and each other square as a ray of its own.
    fn rays(self, king: Square) -> Vec<Vec<Square>> {
        let steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];
        let ray = |step| std::iter::successors(Some(king), move |&at| self.board.offset(at, step)).skip(1);
        let on_rays =
            Attacks::of(self.board).of_man(Color::White, Role::Queen, king, SquareSet::EMPTY) | king;
        let others = self.board.squares().filter(|&square| !on_rays.contains(square));
        steps.into_iter().map(|step| ray(step).collect()).chain(others.map(|square| vec![square])).collect()
    }
}

/// Adds two lists, of which one may be empty.
fn sum(mut left: Vec<U256>, right: Vec<U256>) -> Vec<U256> {
    left.resize(left.len().max(right.len()), U256::ZERO);
    left.iter_mut().zip(right).for_each(|(sum, more)| *sum += more);
    left
}
