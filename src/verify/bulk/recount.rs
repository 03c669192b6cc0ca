//! Counting the values of groups by table, for the statistics and the fingerprints.

use super::batch::KingSquares;
use super::group::{FixedMen, ReferenceGroup, STALEMATE, rows_with, stored_byte};
use super::reference::keys::{man_key, officer_key, weight_of};
use super::reference::labels::type_bits;
use super::reference::sets::{count_below, image_of, members};
use super::shape::GroupShape;
use crate::format::code;
use crate::processor::{Processor, vectorised};
use crate::verify::findings::Findings;
use crate::{Evaluation, Fingerprint, Metric, Role};

/// The longest mate that a table may hold, in plies. A move into a longer one might have the byte of a draw.
const LONGEST_MATE: u16 = 252;

/// The sums over the entries of one table that have one value.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Bucket {
    /// A position counts two. With its kings on an axis it has two entries, which count one each.
    halves: u64,
    keys: u64,
}

/// A table's buckets, by byte. The odd length keeps those of different tables apart in the cache.
const BUCKETS: usize = 256 + 4;

/// How the positions with the same kings and pawns are counted.
#[derive(Clone, Copy, Default)]
struct FrameTerms {
    /// What takes them to where their keys are defined.
    symmetry: usize,
    /// The factor of the kings and the pawns in those.
    key: u64,
    /// The symmetry on whose axis the kings stand.
    mirror: Option<usize>,
    /// What each entry adds to [`Bucket::halves`].
    halves: u64,
}

/// How a column is counted.
#[derive(Clone, Copy)]
struct ColumnTerms {
    /// Where its table's buckets begin among those of a row.
    start: usize,
    /// The factor of the waiting officers in a key.
    key: u64,
}

/// What one thread has counted.
pub(super) struct Recount<'a> {
    shape: &'a GroupShape<'a>,
    buckets: Vec<Bucket>,
    columns: Vec<ColumnTerms>,
    /// By the square of the mover's king, for the latest pawns and kings.
    frames: [FrameTerms; 64],
    latest: Option<([u64; 2], KingSquares)>,
}

impl<'a> Recount<'a> {
    pub(super) fn new(shape: &'a GroupShape) -> Recount<'a> {
        let order = &shape.order;
        Recount {
            shape,
            buckets: vec![Bucket::default(); order.tables.tables().count() * BUCKETS],
            columns: order.labels[1]
                .armies
                .iter()
                .map(|&army| ColumnTerms { start: army * BUCKETS, key: 1 })
                .collect(),
            frames: [FrameTerms::default(); 64],
            latest: None,
        }
    }

    pub(super) fn bytes(shape: &GroupShape) -> usize {
        let (tables, columns) = (shape.order.tables.tables().count(), shape.order.labels[1].len());
        tables * size_of::<[Bucket; BUCKETS]>() + columns * size_of::<ColumnTerms>()
    }

    /// Counts the legal positions of a group.
    pub(super) fn count(&mut self, group: &ReferenceGroup) {
        let men = &group.men;
        if self.latest.replace((men.pawns, men.kings)) != Some((men.pawns, men.kings)) {
            members(men.kings.movers).for_each(|king| self.frames[king] = self.terms(men, king));
        }
        let mut by_symmetry = [0; 8];
        members(men.king_squares()).for_each(|king| by_symmetry[self.frames[king].symmetry] |= 1 << king);
        for (symmetry, kings) in by_symmetry.into_iter().enumerate().filter(|&(_, kings)| kings != 0) {
            self.find_column_keys(men.officers, symmetry);
            vectorised!(Processor::chosen(), |_| self.count_entries(group, symmetry, kings));
        }
        members(men.king_squares()).for_each(|king| self.count_symmetric(group, king));
    }

    fn terms(&self, men: &FixedMen, king: usize) -> FrameTerms {
        let (order, kings) = (&self.shape.order, [king, men.kings.waiting]);
        let (all, symmetry) = (&order.board.images, order.lowest(kings).0);
        let mut key = 1u64;
        for (side, king) in kings.into_iter().enumerate() {
            let pawns = members(men.pawns[side]).map(|square| (square, Role::Pawn));
            for (square, role) in pawns.chain([(king, Role::King)]) {
                key = key.wrapping_mul(man_key(all[symmetry][square], side, role));
            }
        }
        let keeps_kings =
            |&symmetry: &usize| kings.iter().all(|&king| usize::from(all[symmetry][king]) == king);
        let mirror = (1..order.symmetries).find(keeps_kings);
        FrameTerms { symmetry, key, mirror, halves: if mirror.is_some() { 1 } else { 2 } }
    }

    fn find_column_keys(&mut self, officers: u64, symmetry: usize) {
        let (labels, images) = (&self.shape.order.labels[1], &self.shape.order.board.images[symmetry]);
        let Some(first) = members(officers).next() else { return };
        // Labels rise, so neighbours mostly differ in their first officer alone.
        let mut rest = (u32::MAX, 0);
        for (column, &label) in self.columns.iter_mut().zip(&labels.list) {
            if rest.0 != label >> 2 {
                rest = (label >> 2, officers_key(1, officers ^ 1 << first, label >> 2, images));
            }
            column.key = rest.1.wrapping_mul(officer_key(images[first], 1, type_bits(label, 0)));
        }
    }

    /// Counts the entries with the mover's king on some squares, whose keys are all defined under one symmetry.
    #[inline(always)]
    fn count_entries(&mut self, group: &ReferenceGroup, symmetry: usize, kings: u64) {
        let GroupShape { ref order, ref sets, row_step, column_step, .. } = *self.shape;
        let (labels, images, values) = (&order.labels[0], &order.board.images[symmetry], &*group.values);
        let (columns, buckets_a_row) = (&self.columns[..], order.tables.others.len() * BUCKETS);
        for (place, &set) in group.sets.iter().enumerate() {
            for (some, legal) in group.legal[place * labels.len()..][..labels.len()].chunks(64).enumerate() {
                for row in members(rows_with(legal, kings)) {
                    let (kings, row) = (legal[row] & kings, 64 * some + row);
                    let buckets = &mut self.buckets[labels.armies[row] * buckets_a_row..][..buckets_a_row];
                    let of_officers = officers_key(0, sets[0][set], labels.list[row], images);
                    for king in members(kings) {
                        let FrameTerms { key, halves, .. } = self.frames[king];
                        let (key, at) =
                            (key.wrapping_mul(of_officers), group.index.of(set, king) + row * row_step);
                        let mut add = |column: &ColumnTerms, value: u8| {
                            let bucket = &mut buckets[column.start + usize::from(value)];
                            bucket.halves += halves;
                            bucket.keys = bucket.keys.wrapping_add(key.wrapping_mul(column.key));
                        };
                        if column_step == 1 && columns.len() % 4 == 0 {
                            let values = &values[at..at + columns.len()].as_chunks::<4>().0;
                            for (columns, values) in columns.as_chunks::<4>().0.iter().zip(*values) {
                                (0..4).for_each(|lane| add(&columns[lane], values[lane]));
                            }
                        } else {
                            for (place, column) in columns.iter().enumerate() {
                                add(column, values[at + place * column_step]);
                            }
                        }
                    }
                }
            }
        }
    }

    /// A position that is its own mirror image has only one entry, which needs the other half.
    fn count_symmetric(&mut self, group: &ReferenceGroup, king: usize) {
        let (GroupShape { order, sets, row_step, column_step, .. }, men) = (self.shape, &group.men);
        let Some(images) = self.frames[king].mirror.map(|mirror| &order.board.images[mirror]) else { return };
        let is_kept = |set: u64| image_of(set, images) == set;
        if ![men.pawns[0], men.pawns[1], men.officers].into_iter().all(is_kept) {
            return;
        }
        let symmetric = |side: usize, set: u64| {
            let labels = &order.labels[side].list;
            (0..labels.len()).filter(move |&place| {
                let type_on = |square: usize| type_bits(labels[place], count_below(set, square));
                members(set).all(|square| type_on(square) == type_on(images[square].into()))
            })
        };
        let columns: Vec<usize> = symmetric(1, men.officers).collect();
        let all = group.sets.iter().zip(group.legal.chunks_exact(order.labels[0].len()));
        for (&set, legal) in all.filter(|&(&set, _)| is_kept(sets[0][set])) {
            for row in symmetric(0, sets[0][set]).filter(|&row| legal[row] >> king & 1 != 0) {
                let buckets =
                    &mut self.buckets[order.labels[0].armies[row] * order.tables.others.len() * BUCKETS..];
                let values = &group.values[group.index.of(set, king) + row * row_step..];
                for &column in &columns {
                    buckets[self.columns[column].start + usize::from(values[column * column_step])].halves +=
                        1;
                }
            }
        }
    }

    pub(super) fn merge(mut self, other: Recount) -> Recount<'a> {
        for (ours, theirs) in self.buckets.iter_mut().zip(other.buckets) {
            *ours = Bucket { halves: ours.halves + theirs.halves, keys: ours.keys.wrapping_add(theirs.keys) };
        }
        self
    }

    /// What was counted of each table.
    pub(super) fn finish(self) -> Vec<Findings> {
        let metric = self.shape.order.tables.metric;
        let findings = |buckets: &[Bucket]| {
            let (mut findings, mut sum) = (Findings::default(), 0u64);
            for (byte, bucket) in (0..=u8::MAX).zip(buckets).filter(|(_, bucket)| bucket.halves > 0) {
                let value = code::value(metric, stored_byte(byte));
                findings.stats.add(metric, value, bucket.halves / 2);
                sum = sum.wrapping_add(bucket.keys.wrapping_mul(weight_of(value)));
                if metric == Metric::Dtm && value.plies() > Some(LONGEST_MATE) {
                    findings.too_long.get_or_insert(Evaluation::of(metric, value));
                    findings.wrong = 1;
                }
            }
            findings.stats.add_stalemates(buckets[usize::from(STALEMATE)].halves / 2);
            Findings { fingerprint: Some(Fingerprint::from_sum(sum)), ..findings }
        };
        self.buckets.chunks(BUCKETS).map(findings).collect()
    }
}

/// The factor of one side's officers in a key.
#[inline(always)]
fn officers_key(side: usize, set: u64, label: u32, images: &[u8; 64]) -> u64 {
    let mut key = 1u64;
    for (officer, square) in members(set).enumerate() {
        key = key.wrapping_mul(officer_key(images[square], side, type_bits(label, officer)));
    }
    key
}
