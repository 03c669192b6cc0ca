//! What the decoder knows about a value before it reads it. docs/format.md defines each clue.
//!
//! A value's eight clues are the lanes of one vector. Most of it is a sum: of a part for the mover's
//! label, which is a *row*, one for the other side's, a *column*, and the symbols of six entries.

use std::ops::Range;

use wide::u16x8;

use super::men::Men;
use super::relatives::{CHANGES, RELATIVES, Relative};
use crate::chess::SquareSet;
use crate::format::Layout;
use crate::index::{Block, Label, Labels, Numbering};

/// A page is coded in chunks of this many values, so that a probe decodes only part of one.
pub(crate) const CHUNK: usize = 1024;

/// The most frequent values of a pack have a symbol each, and the last symbol stands for the rest.
pub(super) const SYMBOLS: usize = 32;
pub(super) const ESCAPE: usize = SYMBOLS - 1;

/// Stands for the symbol of an entry that is illegal, or not among the earlier ones of the chunk.
pub(super) const UNSEEN: u16 = SYMBOLS as u16;
const SEEN: u16 = UNSEEN + 1;

/// A margin of unseen symbols as long as a chunk, and then the chunk's own as far as they are known.
pub(super) type Symbols = [u16; 2 * CHUNK];

/// The clues of one value, each as the number of a row of weights: four relatives, two neighbours, the
/// table and the threats.
pub(super) type Clues = [u16; 8];

// Where the rows of each kind of clue begin. Those of the table come first.
const THREATS: u16 = 256;
const NEIGHBOUR: u16 = THREATS + 512;
const RELATIVE: u16 = NEIGHBOUR + 2 * 4 * SEEN;
/// All rows of weights.
pub(super) const ROWS: usize = (RELATIVE + 2 * (CHANGES + 1) * 8 * SEEN) as usize;

// What each clue starts from, and what some conditions add to it.
const FIRST: u16x8 = u16x8::from_array([0, 0, 0, 0, NEIGHBOUR, NEIGHBOUR + 4 * SEEN, 0, THREATS]);
const CHECK: u16x8 = u16x8::from_array([SEEN, SEEN, SEEN, SEEN, SEEN, SEEN, 0, 1]);
const AGREED: u16x8 = u16x8::from_array([0, 0, 0, 0, 2 * SEEN, 2 * SEEN, 0, 0]);
const EXPOSED: u16x8 = u16x8::splat(4 * SEEN);
/// The table's clue is its place mod 256.
const KEPT: u16x8 = u16x8::from_array([!0, !0, !0, !0, !0, !0, 255, !0]);

/// What the labels of a pack mean in any geometry.
pub(super) struct Kinship {
    pub(super) movers: Vec<Kin>,
    others: Vec<Kin>,
}

/// What one label means in any geometry.
pub(super) struct Kin {
    label: Label,
    /// The places of its relatives among its side's labels. In a slot of the opposite side, or where one
    /// is missing, a label stands for itself: an entry's own symbol is still unseen.
    pub(super) relatives: [u32; RELATIVES],
    /// The officer that each relative changes.
    officers: u16x8,
    /// What a check in each relative adds to its clue.
    checks: u16x8,
    clues: u16x8,
}

/// The clues within one geometry.
pub(super) struct GeometryClues<'a> {
    kinship: &'a Kinship,
    mover: Men,
    other: Men,
    columns: Vec<Column>,
}

/// What a label of the other side means in a geometry.
struct Column {
    /// How many columns back each relative is, up to a chunk.
    back: u16x8,
    officers: u16x8,
    clues: u16x8,
    attacks: SquareSet,
    /// 1 if it gives check.
    check: u16,
}

/// A row of values, or the part of one that is in a chunk.
pub(super) struct RowPart<'a> {
    pub(super) mover: &'a Kin,
    pub(super) columns: Range<usize>,
    /// Where in [`Symbols`] its first column is, and that of its relatives' and neighbours' rows.
    pub(super) start: u16,
    pub(super) sources: u16x8,
}

impl Kinship {
    pub(super) fn new(Layout { movers, others, .. }: &Layout) -> Kinship {
        // The sides share the relatives' slots by their numbers of officers.
        let officers = movers.officers() + others.officers();
        let split = (RELATIVES * movers.officers() + officers / 2) / officers.max(1);
        let mover = |place| Kin::new(movers, place, 0, 0..split, others.armies().len());
        let other = |place| Kin::new(others, place, 1, split..RELATIVES, 1);
        Kinship {
            movers: (0..movers.len()).map(mover).collect(),
            others: (0..others.len()).map(other).collect(),
        }
    }
}

impl Kin {
    /// The label at a place of a side, on which the next army is `tables` tables further on.
    fn new(labels: &Labels, place: usize, side: u16, slots: Range<usize>, tables: usize) -> Kin {
        let found = Relative::all_of(labels, place, slots.clone());
        let (mut officers, mut checks, mut clues) = ([0; 8], [0; 8], [0; 8]);
        for (slot, relative) in found.into_iter().enumerate() {
            let change = relative.map_or(CHANGES, |relative| relative.change);
            if slots.contains(&slot) {
                clues[slot] = RELATIVE + ((CHANGES + 1) * side + change) * 8 * SEEN;
            }
            officers[slot] = relative.map_or(0, |relative| relative.officer);
            checks[slot] = 2 * SEEN * u16::from(relative.is_some() || !slots.contains(&slot));
        }
        clues[6] = (usize::from(labels.owners()[place]) * tables % 256) as u16;
        Kin {
            label: labels.all()[place],
            relatives: found.map(|relative| relative.map_or(place, |relative| relative.place) as u32),
            officers: officers.into(),
            checks: checks.into(),
            clues: clues.into(),
        }
    }
}

impl<'a> GeometryClues<'a> {
    pub(super) fn new(kinship: &'a Kinship) -> GeometryClues<'a> {
        let column = |(place, kin): (u32, &Kin)| {
            let [a, b, c, d] = kin.relatives.map(|relative| (place - relative).min(CHUNK as u32) as u16);
            let back = [a, b, c, d, 0, 0, 0, 0].into();
            Column { back, officers: kin.officers, clues: u16x8::ZERO, attacks: SquareSet::EMPTY, check: 0 }
        };
        let columns = (0..).zip(&kinship.others).map(column).collect();
        GeometryClues { kinship, mover: Men::default(), other: Men::default(), columns }
    }

    /// Turns to another geometry.
    #[inline(always)]
    pub(super) fn set(&mut self, numbering: &Numbering, block: &Block) {
        self.mover.set(numbering, block, numbering.turn);
        self.other.set(numbering, block, !numbering.turn);
        let (mover, other, columns) = (&self.mover, &self.other, &mut self.columns[..]);
        for (place, kin) in self.kinship.others.iter().enumerate() {
            let attacks = other.attacks(kin.label);
            let check = u16::from(attacks.intersects(mover.king));
            (columns[place].attacks, columns[place].check) = (attacks, check);
            let its = |slot: usize| columns[kin.relatives[slot] as usize].check;
            let flights = u16x8::from_array([0, 0, 0, 0, 0, 0, 0, 2 * few(mover.flights & !attacks)]);
            let checks = kin.checks * u16x8::from_array([its(0), its(1), its(2), its(3), 0, 0, 0, 0]);
            columns[place].clues = FIRST + kin.clues + CHECK * u16x8::splat(check) + checks + flights;
        }
    }

    /// Calls `code` with the clues of each value of a row, and notes the symbol that it answers with.
    #[inline(always)]
    pub(super) fn code_row(
        &self,
        row: RowPart,
        symbols: &mut Symbols,
        code: &mut impl FnMut(Clues) -> usize,
    ) {
        let GeometryClues { mover, other, columns, .. } = self;
        let RowPart { mut start, mut sources, .. } = row;
        let attacks = mover.attacks(row.mover.label);
        let (targets, unguarded) = (attacks & other.men, mover.men & !attacks);
        let threats = 8 * few(other.flights & !attacks) + 32 * few(targets);
        let exposed = u16x8::splat(other.officers_in(attacks));
        // No column agrees with one before the row. With one before the chunk all do, both being unseen.
        let mut agreed = if row.columns.start == 0 { u16x8::ZERO } else { AGREED };
        for column in &columns[row.columns] {
            let threats = threats
                + 128 * u16::from(!targets.is_subset(column.attacks))
                + 256 * u16::from(unguarded.intersects(column.attacks));
            let places = ((sources - column.back) & u16x8::splat(2 * CHUNK as u16 - 1)).to_array();
            let at = |clue: usize| symbols[usize::from(places[clue])];
            let seen = u16x8::from_array([at(0), at(1), at(2), at(3), at(4), at(5), 0, threats]);
            let exposed = !(column.officers & exposed).simd_eq(u16x8::ZERO) & EXPOSED;
            let clues = (row.mover.clues + column.clues + exposed + agreed + seen) & KEPT;

            let symbol = code(clues.to_array()) as u16;
            symbols[usize::from(start) % (2 * CHUNK)] = symbol;
            agreed = seen.simd_eq(u16x8::splat(symbol)) & AGREED;
            (start, sources) = (start + 1, sources + u16x8::ONE);
        }
    }
}

/// The size of a set, up to three.
#[inline(always)]
fn few(set: SquareSet) -> u16 {
    let set = set.bits();
    set.count_ones().min(3) as u16
}
