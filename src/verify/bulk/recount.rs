//! Counting the values of groups by table, for the statistics and the fingerprints.

use super::batch::KingSquares;
use super::group::shape::GroupShape;
use super::group::{FixedMen, ReferenceGroup, STALEMATE, stored_byte};
use super::reference::keys::{man_key, officer_key, weight_of};
use super::reference::labels::type_bits;
use super::reference::sets::{count_below, image_of, members};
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
}

/// What one thread has counted.
pub(super) struct Recount<'a> {
    shape: &'a GroupShape<'a>,
    buckets: Vec<Bucket>,
    /// For each column, where its buckets begin among those of a row.
    columns: Vec<usize>,
    /// By the square of the mover's king, for the latest pawns and kings.
    frames: [FrameTerms; 64],
    latest: Option<([u64; 2], KingSquares)>,
    /// For each symmetry and each column, the factor of the waiting officers in a key.
    column_keys: Vec<u64>,
}

impl<'a> Recount<'a> {
    pub(super) fn new(shape: &'a GroupShape) -> Recount<'a> {
        let order = &shape.order;
        Recount {
            shape,
            buckets: vec![Bucket::default(); order.tables.tables().count() * BUCKETS],
            columns: order.labels[1].armies.iter().map(|army| army * BUCKETS).collect(),
            frames: [FrameTerms::default(); 64],
            latest: None,
            column_keys: vec![0; order.symmetries * order.labels[1].len()],
        }
    }

    pub(super) fn bytes(shape: &GroupShape) -> usize {
        let columns = shape.order.labels[1].len() * (1 + shape.order.symmetries);
        shape.order.tables.tables().count() * BUCKETS * size_of::<Bucket>() + columns * size_of::<u64>()
    }

    /// Counts the legal positions of a group.
    pub(super) fn count(&mut self, group: &ReferenceGroup) {
        let men = &group.men;
        if self.latest.replace((men.pawns, men.kings)) != Some((men.pawns, men.kings)) {
            members(men.kings.movers).for_each(|king| self.frames[king] = self.terms(men, king));
        }
        let symmetries =
            members(men.king_squares()).fold(0, |all, king| all | 1 << self.frames[king].symmetry);
        members(symmetries).for_each(|symmetry| self.find_column_keys(men.officers, symmetry));
        vectorised!(Processor::chosen(), |_| self.count_entries(group));
        members(men.king_squares()).for_each(|king| self.count_symmetric(group, king));
    }

    fn terms(&self, men: &FixedMen, king: usize) -> FrameTerms {
        let (order, kings) = (&self.shape.order, [king, men.kings.waiting]);
        let (all, symmetry) = (&order.board.images, order.lowest(kings).0);
        let mut key = 1u64;
        for side in 0..2 {
            let pawns = members(men.pawns[side]).map(|square| (square, Role::Pawn));
            for (square, role) in pawns.chain([(kings[side], Role::King)]) {
                key = key.wrapping_mul(man_key(all[symmetry][square], side, role));
            }
        }
        let keeps_kings =
            |&symmetry: &usize| kings.iter().all(|&king| usize::from(all[symmetry][king]) == king);
        FrameTerms { symmetry, key, mirror: (1..order.symmetries).find(keeps_kings) }
    }

    fn find_column_keys(&mut self, officers: u64, symmetry: usize) {
        let (labels, images) = (&self.shape.order.labels[1], &self.shape.order.board.images[symmetry]);
        let keys = &mut self.column_keys[symmetry * labels.len()..][..labels.len()];
        let Some(first) = members(officers).next() else { return keys.fill(1) };
        // Labels rise, so neighbours mostly differ in their first officer alone.
        let mut rest = (u32::MAX, 0);
        for (key, &label) in keys.iter_mut().zip(&labels.list) {
            if rest.0 != label >> 2 {
                rest = (label >> 2, officers_key(1, officers ^ 1 << first, label >> 2, images));
            }
            *key = rest.1.wrapping_mul(officer_key(images[first], 1, type_bits(label, 0)));
        }
    }

    #[inline(always)]
    fn count_entries(&mut self, group: &ReferenceGroup) {
        let GroupShape { ref order, ref sets, row_step, column_step, .. } = *self.shape;
        let (labels, width, values) = (&order.labels[0], self.columns.len(), &*group.values);
        for (&set, legal) in group.sets.iter().zip(group.legal.chunks_exact(labels.len())) {
            for (row, &kings) in legal.iter().enumerate().filter(|&(_, &kings)| kings != 0) {
                let buckets = &mut self.buckets[labels.armies[row] * order.tables.others.len() * BUCKETS..];
                for king in members(kings) {
                    let FrameTerms { symmetry, key, mirror } = self.frames[king];
                    let images = &order.board.images[symmetry];
                    let row_key = key.wrapping_mul(officers_key(0, sets[0][set], labels.list[row], images));
                    let (halves, mut at) =
                        (2 - u64::from(mirror.is_some()), group.index.of(set, king) + row * row_step);
                    for (&start, &key) in self.columns.iter().zip(&self.column_keys[symmetry * width..]) {
                        let bucket = &mut buckets[start + usize::from(values[at])];
                        bucket.halves += halves;
                        bucket.keys = bucket.keys.wrapping_add(key.wrapping_mul(row_key));
                        at += column_step;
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
                    buckets[self.columns[column] + usize::from(values[column * column_step])].halves += 1;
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
                sum = sum.wrapping_add(bucket.keys.wrapping_mul(weight_of(metric.kept(value))));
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
