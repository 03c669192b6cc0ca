//! What the decoder knows about a value before it reads it.
//! docs/internals/formats.md defines each context.
//!
//! A value's eight contexts are the lanes of one vector. Most of it is a sum: of a part for the mover's
//! label, which is a *row*, one for the other side's, a *column*, and the symbols of six entries.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u16x8;

use super::attacks::SideAttacks;
use super::neighbours::{CHANGES, TYPE_NEIGHBOURS, TypeNeighbour};
use crate::chess::SquareSet;
use crate::format::Layout;
use crate::index::{Block, Label, Labels, Numbering};

/// A page is coded in chunks of this many values, so that a probe decodes only part of one.
pub(crate) const CHUNK: usize = 1024;

/// The most frequent values of a pack have a symbol each, and the last symbol stands for the rest.
pub(crate) const SYMBOLS: usize = 32;
pub(crate) const ESCAPE: usize = SYMBOLS - 1;

/// Stands for the symbol of an entry that is illegal, or not among the earlier ones of the chunk.
pub(crate) const UNKNOWN: u16 = SYMBOLS as u16;
/// The symbols, and the unknown one.
pub(crate) const STATES: u16 = UNKNOWN + 1;

/// A margin of unknown symbols as long as a chunk, and then the chunk's own as far as they are known.
pub(super) type Symbols = [u16; 2 * CHUNK];

/// The contexts of one value, each as the number of a row of weights: four type neighbours, two square
/// neighbours, the table and the threats.
pub(crate) type Contexts = [u16; 8];
pub(crate) const SQUARES: Range<usize> = 4..6;
pub(crate) const TABLE_PLACE: usize = 6;
pub(crate) const THREATS_PLACE: usize = 7;

// Where the rows of each kind of context begin. Those of the table come first.
pub(crate) const THREATS: u16 = 256;
pub(crate) const SQUARE_NEIGHBOUR: u16 = THREATS + 512;
const TYPE_NEIGHBOUR: u16 = SQUARE_NEIGHBOUR + 2 * 4 * STATES;
/// All rows of weights.
pub(crate) const ROWS: usize = (TYPE_NEIGHBOUR + 2 * (CHANGES + 1) * 8 * STATES) as usize;

// What each context starts from, and what some conditions add to it.
const FIRST: Contexts = [0, 0, 0, 0, SQUARE_NEIGHBOUR, SQUARE_NEIGHBOUR + 4 * STATES, 0, THREATS];
const CHECK: Contexts = [STATES, STATES, STATES, STATES, STATES, STATES, 0, 1];
const AGREED: Contexts = [0, 0, 0, 0, 2 * STATES, 2 * STATES, 0, 0];
const EXPOSED: u16 = 4 * STATES;
/// The table's context is its place mod 256.
const KEPT: Contexts = [!0, !0, !0, !0, !0, !0, 255, !0];

/// What the labels of a pack mean in any geometry.
pub(crate) struct PackLabels {
    /// The type neighbours before this slot are by the mover's label.
    pub(crate) split: usize,
    pub(crate) movers: Vec<LabelContexts>,
    pub(crate) others: Vec<LabelContexts>,
}

/// What one label means in any geometry.
pub(crate) struct LabelContexts {
    label: Label,
    /// The places of its type neighbours among its side's labels. In a slot of the opposite side, or where one
    /// is missing, a label stands for itself: an entry's own symbol is still unknown.
    pub(crate) neighbours: [u32; TYPE_NEIGHBOURS],
    /// The officer that each type neighbour changes.
    pub(crate) officers: Contexts,
    /// What a check in each type neighbour adds to its context.
    checks: Contexts,
    pub(crate) contexts: Contexts,
}

/// The contexts within one geometry.
pub(super) struct GeometryContexts<'a> {
    labels: &'a PackLabels,
    mover: SideAttacks,
    other: SideAttacks,
    columns: Vec<Column>,
}

/// What a label of the other side means in a geometry.
struct Column {
    /// How many columns back each type neighbour is, up to a chunk.
    back: Contexts,
    officers: Contexts,
    contexts: Contexts,
    attacks: SquareSet,
    /// 1 if it gives check.
    check: u16,
}

/// A row of values, or the part of one that is in a chunk.
pub(super) struct RowPart<'a> {
    pub(super) mover: &'a LabelContexts,
    pub(super) columns: Range<usize>,
    /// Where in [`Symbols`] its first column is, and that of the row of each neighbour.
    pub(super) start: u16,
    pub(super) sources: Contexts,
}

impl PackLabels {
    pub(crate) fn new(Layout { movers, others, .. }: &Layout) -> PackLabels {
        // The sides share the type neighbours' slots by their numbers of officers.
        let officers = movers.officers() + others.officers();
        let split = (TYPE_NEIGHBOURS * movers.officers() + officers / 2) / officers.max(1);
        let mover = |place| LabelContexts::new(movers, place, 0, 0..split, others.armies().len());
        let other = |place| LabelContexts::new(others, place, 1, split..TYPE_NEIGHBOURS, 1);
        PackLabels {
            split,
            movers: (0..movers.len()).map(mover).collect(),
            others: (0..others.len()).map(other).collect(),
        }
    }
}

impl LabelContexts {
    /// The label at a place of a side, on which the next army is `tables` tables further on.
    fn new(labels: &Labels, place: usize, side: u16, slots: Range<usize>, tables: usize) -> LabelContexts {
        let found = TypeNeighbour::all_of(labels, place, slots.clone());
        let (mut officers, mut checks, mut contexts) = ([0; 8], [0; 8], [0; 8]);
        for (slot, neighbour) in found.into_iter().enumerate() {
            let change = neighbour.map_or(CHANGES, |neighbour| neighbour.change);
            if slots.contains(&slot) {
                contexts[slot] = TYPE_NEIGHBOUR + ((CHANGES + 1) * side + change) * 8 * STATES;
            }
            officers[slot] = neighbour.map_or(0, |neighbour| neighbour.officer);
            checks[slot] = 2 * STATES * u16::from(neighbour.is_some() || !slots.contains(&slot));
        }
        contexts[TABLE_PLACE] = (usize::from(labels.owners()[place]) * tables % 256) as u16;
        LabelContexts {
            label: labels.all()[place],
            neighbours: found.map(|neighbour| neighbour.map_or(place, |neighbour| neighbour.place) as u32),
            officers,
            checks,
            contexts,
        }
    }
}

impl<'a> GeometryContexts<'a> {
    pub(super) fn new(labels: &'a PackLabels) -> GeometryContexts<'a> {
        let column = |(place, own): (u32, &LabelContexts)| {
            let [a, b, c, d] = own.neighbours.map(|neighbour| (place - neighbour).min(CHUNK as u32) as u16);
            let back = [a, b, c, d, 0, 0, 0, 0];
            Column { back, officers: own.officers, contexts: [0; _], attacks: SquareSet::EMPTY, check: 0 }
        };
        let columns = (0..).zip(&labels.others).map(column).collect();
        GeometryContexts { labels, mover: SideAttacks::default(), other: SideAttacks::default(), columns }
    }

    /// Turns to another geometry.
    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, simd: S, numbering: &Numbering, block: &Block) {
        self.mover.set(numbering, block, numbering.turn);
        self.other.set(numbering, block, !numbering.turn);
        let (mover, other, columns) = (&self.mover, &self.other, &mut self.columns[..]);
        for (place, own) in self.labels.others.iter().enumerate() {
            let attacks = other.attacks(own.label);
            let check = u16::from(attacks.intersects(mover.king));
            (columns[place].attacks, columns[place].check) = (attacks, check);
            let its = |slot: usize| columns[own.neighbours[slot] as usize].check;
            let flights = [0, 0, 0, 0, 0, 0, 0, 2 * count_to_three(mover.flights & !attacks)];
            let checks = lanes(simd, own.checks) * lanes(simd, [its(0), its(1), its(2), its(3), 0, 0, 0, 0]);
            let fixed = lanes(simd, FIRST) + lanes(simd, own.contexts);
            columns[place].contexts = *(fixed + lanes(simd, CHECK) * check + checks + lanes(simd, flights));
        }
    }

    /// Calls `code` with the contexts of each value of a row, and notes the symbol that it answers with.
    #[inline(always)]
    pub(super) fn code_row<S: Simd>(
        &self,
        simd: S,
        row: RowPart,
        symbols: &mut Symbols,
        code: &mut impl FnMut(Contexts) -> usize,
    ) {
        let GeometryContexts { mover, other, columns, .. } = self;
        let (mut start, mut sources) = (row.start, lanes(simd, row.sources));
        let (zero, agreement) = (u16x8::splat(simd, 0), lanes(simd, AGREED));
        let attacks = mover.attacks(row.mover.label);
        let (targets, unguarded) = (attacks & other.men, mover.men & !attacks);
        let threats = 8 * count_to_three(other.flights & !attacks) + 32 * count_to_three(targets);
        let exposed = other.officers_in(attacks);
        // No column agrees with one before the row. With one before the chunk all do, both being unknown.
        let mut agreed = if row.columns.start == 0 { zero } else { agreement };
        for column in &columns[row.columns] {
            let threats = threats
                + 128 * u16::from(!targets.is_subset(column.attacks))
                + 256 * u16::from(unguarded.intersects(column.attacks));
            let places = ((sources - lanes(simd, column.back)) & (2 * CHUNK as u16 - 1)).to_array();
            let at = |context: usize| symbols[usize::from(places[context])];
            let seen = lanes(simd, [at(0), at(1), at(2), at(3), at(4), at(5), 0, threats]);
            let exposed = (lanes(simd, column.officers) & exposed).simd_eq(0).select(zero, zero + EXPOSED);
            let own = lanes(simd, row.mover.contexts) + lanes(simd, column.contexts);
            let contexts = (own + exposed + agreed + seen) & lanes(simd, KEPT);

            let symbol = code(contexts.to_array()) as u16;
            symbols[usize::from(start) % (2 * CHUNK)] = symbol;
            agreed = seen.simd_eq(symbol).select(agreement, zero);
            (start, sources) = (start + 1, sources + 1);
        }
    }
}

/// The contexts of two square neighbours whose symbols are unknown.
#[inline(always)]
pub(crate) fn far_squares(check: bool, agreed: bool) -> [u16; 2] {
    [0, 4]
        .map(|first| SQUARE_NEIGHBOUR + STATES * (first + u16::from(check) + 2 * u16::from(agreed)) + UNKNOWN)
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, contexts: Contexts) -> u16x8<S> {
    u16x8::load_array(simd, contexts)
}

#[inline(always)]
fn count_to_three(set: SquareSet) -> u16 {
    set.bits().count_ones().min(3) as u16
}
