//! Numbering the materials by which a count is kept while men are added one at a time.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::piece_set::PieceSet;
use crate::chess::{Army, Color, Configuration, Piece};
use crate::error::Limit;
use crate::{Error, Result};

/// The most configurations that are counted apart at once. All of 4x4 fits.
pub(super) const MOST_MATERIALS: usize = 4_000_000;
const NONE: u32 = u32::MAX;

/// A number for each wanted material and for each part of one, by rising number of men.
///
/// A list of counts in this order is a polynomial with a variable for each kind of man, and
/// adding a man multiplies it by his variable.
pub(super) struct MaterialIndex {
    materials: Vec<Configuration>,
    places: FxHashMap<Configuration, u32>,
    /// For each material, where one more man of each kind leads.
    next: Vec<[u32; PieceSet::KINDS]>,
    /// Where the materials with each number of men besides the kings begin.
    starts: [usize; 66],
    tells_only_men: bool,
}

impl MaterialIndex {
    /// `count_as` lets several kinds of men share a variable.
    pub(super) fn new(
        wanted: impl IntoIterator<Item = Configuration>,
        count_as: impl Fn(Piece) -> Piece,
    ) -> Result<MaterialIndex> {
        let materials = with_parts(wanted.into_iter().collect())?;
        let places: FxHashMap<_, _> = materials.iter().copied().zip(0..).collect();
        let counted: [Piece; PieceSet::KINDS] = std::array::from_fn(|kind| count_as(PieceSet::piece(kind)));
        let step = |material, piece| places.get(&with(material, piece)).copied().unwrap_or(NONE);
        let next = materials.iter().map(|&material| counted.map(|piece| step(material, piece))).collect();
        let starts =
            std::array::from_fn(|men| materials.partition_point(|material| material.men() < men + 2));
        let tells_only_men = counted.iter().all(|&piece| piece == counted[0]);
        Ok(MaterialIndex { materials, places, next, starts, tells_only_men })
    }

    pub(super) fn len(&self) -> usize {
        self.materials.len()
    }

    pub(super) fn materials(&self) -> &[Configuration] {
        &self.materials
    }

    pub(super) fn place(&self, material: Configuration) -> Option<usize> {
        self.places.get(&material).map(|&place| place as usize)
    }

    /// The places of the materials with this many men besides the kings.
    pub(super) fn level(&self, men: usize) -> Range<usize> {
        self.starts[men]..self.starts[men + 1]
    }

    /// Whether all men are counted alike, so that a material's place is its number of men.
    pub(super) fn tells_only_men(&self) -> bool {
        self.tells_only_men
    }

    /// The men that occur in any material.
    pub(super) fn pieces(&self) -> PieceSet {
        let used = (0..PieceSet::KINDS).filter(|&kind| self.next[0][kind] != NONE).map(PieceSet::piece);
        used.fold(PieceSet::NONE, |set, piece| set | PieceSet::of(piece.color, piece.role))
    }

    /// The material that one more man of a kind leads to, or two more if he has a mirror image.
    pub(super) fn step(&self, place: usize, kind: usize, paired: bool) -> Option<usize> {
        let once = |place: usize| Some(self.next[place][kind]).filter(|&next| next != NONE);
        let next = once(place)? as usize;
        if paired { once(next).map(|next| next as usize) } else { Some(next) }
    }
}

/// The error for a request with more than [`MOST_MATERIALS`].
pub(super) fn too_many() -> Error {
    Limit::Configurations(MOST_MATERIALS).into()
}

fn with(Configuration { white, black }: Configuration, piece: Piece) -> Configuration {
    match piece.color {
        Color::White => Configuration { white: white.with(piece.role), black },
        Color::Black => Configuration { white, black: black.with(piece.role) },
    }
}

/// Adds all that is left when men are taken away, down to the bare kings, and sorts by men.
fn with_parts(mut known: FxHashSet<Configuration>) -> Result<Vec<Configuration>> {
    known.insert(Configuration { white: Army::KING, black: Army::KING });
    let mut open: Vec<Configuration> = known.iter().copied().collect();
    while let Some(Configuration { white, black }) = open.pop() {
        let of_white = white.after_capture().map(|white| Configuration { white, black });
        let parts = of_white.chain(black.after_capture().map(|black| Configuration { white, black }));
        open.extend(parts.filter(|&part| known.insert(part)));
        if known.len() > MOST_MATERIALS {
            return Err(too_many());
        }
    }
    let mut materials: Vec<_> = known.into_iter().collect();
    materials.sort_by_cached_key(|&material| (material.men(), material));
    Ok(materials)
}
