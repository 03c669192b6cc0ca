//! What a move does to the labels, worked out once for each way to reorder the officers.

use rustc_hash::FxHashMap;

use super::memo::Memo;
use super::reference::board::Movement;
use super::reference::order::ReferenceOrder;
use crate::index::subsets::rank;

/// In place of an officer's number: a pawn that has just been promoted.
pub(super) const PROMOTED: u8 = 15;
/// In place of a row's offset: its officers cannot make the move. It lies past any matrix.
pub(super) const UNABLE: u32 = 1 << 31;

/// All that the labels see of a move. Officers are numbered in square order before it, the mover's first.
#[derive(Clone, Copy)]
pub(super) struct Reordering {
    /// Their numbers in square order after the move, four bits each, the last at the low end.
    pub(super) after: u64,
    /// The officer that moves, and how, unless it is the king or a pawn.
    pub(super) officer: Option<(u8, Movement)>,
    /// The two bits of the type that a pawn is promoted to, if one is.
    pub(super) promoted: u8,
}

impl Reordering {
    #[inline(always)]
    fn key(self) -> u64 {
        let officer = self.officer.map_or(0, |(number, movement)| 4 * number + 1 + movement as u8);
        self.after << 8 | u64::from(4 * officer + self.promoted)
    }
}

/// Where the lanes of a geometry are in the matrix after a move. That matrix too has a row for each
/// label of the side that has moved.
#[derive(Clone, Copy, Default)]
pub(super) struct Relabelling {
    /// The colouring of the geometry after the move.
    pub(super) colouring: u32,
    /// Where the offsets of the rows begin in [`Relabeller::offsets`], and those of the columns.
    pub(super) rows: u32,
    pub(super) columns: u32,
    /// So many columns at a time stay side by side: 16, 4 or 1.
    pub(super) abreast: u8,
    /// Whether every column stays where it is.
    pub(super) keeps_columns: bool,
}

/// One thread's relabellings.
#[derive(Default)]
pub(super) struct Relabeller {
    /// By the tables that the move leads to, and the reordering.
    known: Memo<Relabelling>,
    /// The same for each side's part.
    sides: [FxHashMap<(usize, u64), u32>; 2],
    pub(super) offsets: Vec<u32>,
}

impl Relabeller {
    /// Roughly the memory in use. Growing lists and tables hold up to twice what they need.
    pub(super) fn bytes(&self) -> usize {
        8 * self.offsets.len() + 128 * self.known.len()
    }

    /// The relabelling of a move between two sets of tables, which `id` tells from any other two.
    #[inline(always)]
    pub(super) fn get(
        &mut self,
        id: usize,
        from: &ReferenceOrder,
        to: &ReferenceOrder,
        reordering: Reordering,
    ) -> Relabelling {
        match self.known.get((id, reordering.key())) {
            Some(known) => known,
            None => self.work_out(id, from, to, reordering),
        }
    }

    #[cold]
    fn work_out(
        &mut self,
        id: usize,
        from: &ReferenceOrder,
        to: &ReferenceOrder,
        reordering: Reordering,
    ) -> Relabelling {
        // Each side's officers by their old places among its own, and the places of the new White's.
        let (mut parts, mut white) = ([0, 0], 0);
        for (at, shift) in (0..to.officers[0] + to.officers[1]).rev().enumerate() {
            let number = (reordering.after >> (4 * shift) & 15) as usize;
            let side = usize::from(number != usize::from(PROMOTED) && number >= from.officers[0]);
            parts[side] = parts[side] << 4 | (number - side * from.officers[0]) as u64;
            white |= u64::from(1 - side == to.white) << at;
        }
        let rows = self.side(id, from, to, 0, Reordering { after: parts[0], ..reordering });
        let columns = self.side(id, from, to, 1, Reordering { after: parts[1], officer: None, promoted: 0 });
        let offsets = &self.offsets[columns as usize..][..from.labels[1].len()];
        let keeps_columns = (0..).zip(offsets).all(|(column, &offset)| column == offset);
        let follow = |some: &[u32]| (some[0]..).zip(some).all(|(next, &offset)| next == offset);
        let abreast =
            [16, 4].into_iter().find(|&n| offsets.len().is_multiple_of(n) && offsets.chunks(n).all(follow));
        let abreast = abreast.unwrap_or(1) as u8;
        let relabelling =
            Relabelling { colouring: rank(white) as u32, rows, columns, abreast, keeps_columns };
        self.known.insert((id, reordering.key()), relabelling);
        relabelling
    }

    /// Lists the offset after the move for each label of one side, and gives where that list begins.
    fn side(
        &mut self,
        id: usize,
        from: &ReferenceOrder,
        to: &ReferenceOrder,
        side: usize,
        part: Reordering,
    ) -> u32 {
        let offset = |&label: &u32| {
            if part.officer.is_some_and(|(officer, movement)| !movement.suits(label, officer.into())) {
                return UNABLE;
            }
            let places = (0..to.officers[1 - side]).map(|shift| (part.after >> (4 * shift) & 15) as u8);
            let bits =
                |place: u8| if place == PROMOTED { part.promoted.into() } else { label >> (2 * place) & 3 };
            let after = places.fold(0, |after, place| after << 2 | bits(place));
            let place =
                to.labels[1 - side].place(after).expect("the tables have every army that a move leaves");
            (place * if side == 0 { to.labels[0].len() } else { 1 }) as u32
        };
        *self.sides[side].entry((id, part.key())).or_insert_with(|| {
            let start = self.offsets.len();
            self.offsets.extend(from.labels[side].list.iter().map(offset));
            start as u32
        })
    }
}
