//! Comparing the values that a geometry must have with the stored ones, and counting them by table.

use std::collections::BTreeMap;

use super::maximum::STEP;
use super::reference::board::ReferenceBoard;
use super::reference::labels::{each_of, type_of};
use super::reference::order::{ReferenceGeometry, ReferenceOrder, turn};
use super::successors::STALEMATE;
use crate::chess::SquareSet;
use crate::error::WrongValue;
use crate::format::code::{self, DRAW};
use crate::format::{Fingerprint, PositionKeys};
use crate::index::subsets::{below, ones};
use crate::verify::findings::Findings;
use crate::{Color, Evaluation, Position, Role, Value};

/// The sums over the lanes of one table that have one value.
#[derive(Clone, Copy, Default)]
struct Bucket {
    /// A position counts two. With its kings on an axis it has two lanes, which count one each.
    halves: u64,
    keys: u64,
}

/// A table's buckets, by byte. The odd length keeps those of different tables apart in the cache.
const BUCKETS: usize = 256 + 4;

/// How many values of a table are wrong, and the first few by their places in its file.
#[derive(Default)]
struct WrongValues {
    count: u64,
    first: BTreeMap<[usize; 4], WrongValue>,
}

impl WrongValues {
    fn add(&mut self, place: [usize; 4], example: impl FnOnce() -> WrongValue) {
        if self.first.len() < Findings::MOST_EXAMPLES
            || self.first.last_key_value().is_some_and(|(last, _)| place < *last)
        {
            self.first.insert(place, example());
        }
        if self.first.len() > Findings::MOST_EXAMPLES {
            self.first.pop_last();
        }
    }
}

/// What one thread has found.
pub(super) struct Recount<'a> {
    order: &'a ReferenceOrder<'a>,
    buckets: Vec<Bucket>,
    /// For each column, where its buckets begin among those of a row.
    columns: Vec<usize>,
    /// For each lane of a row, all ones unless it is padding.
    is_column: Vec<u8>,
    /// The byte that is stored for a checkmate.
    checkmated: u8,
    keys: PositionKeys,
    /// By table.
    wrong: BTreeMap<usize, WrongValues>,
}

impl<'a> Recount<'a> {
    pub(super) fn new(order: &'a ReferenceOrder) -> Recount<'a> {
        let buckets = vec![Bucket::default(); order.tables.tables().count() * BUCKETS];
        let columns = order.labels[1].armies.iter().map(|army| army * BUCKETS).collect();
        let mut is_column = vec![u8::MAX; order.labels[1].len()];
        is_column.resize(is_column.len().next_multiple_of(STEP), 0);
        let metric = order.tables.metric;
        let checkmated = code::byte(metric, metric.kept(Value::Loss(0)));
        Recount {
            order,
            buckets,
            columns,
            is_column,
            checkmated,
            keys: PositionKeys::default(),
            wrong: BTreeMap::new(),
        }
    }

    pub(super) fn bytes(tables: usize) -> usize {
        tables * BUCKETS * size_of::<Bucket>()
    }

    /// Notes each lane of the legal rows in which two matrices differ.
    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        geometry: &ReferenceGeometry,
        legal: &[u64],
        expected: &[u8],
        stored: &[u8],
    ) {
        let (stride, mut differences) = (self.is_column.len(), [0; STEP]);
        let checkmated = self.checkmated;
        let byte = |expected| byte(expected).min(checkmated);
        each_of(legal, |row| {
            let (expected, _) = expected[row * stride..][..stride].as_chunks::<STEP>();
            let (stored, _) = stored[row * stride..][..stride].as_chunks::<STEP>();
            for ((expected, stored), is_column) in
                expected.iter().zip(stored).zip(self.is_column.as_chunks::<STEP>().0)
            {
                (0..STEP).for_each(|lane| {
                    differences[lane] |= (byte(expected[lane]) ^ stored[lane]) & is_column[lane]
                });
            }
        });
        if differences == [0; STEP] {
            return;
        }
        each_of(legal, |row| {
            for column in 0..self.columns.len() {
                let (expected, stored) =
                    (byte(expected[row * stride + column]), stored[row * stride + column]);
                if expected != stored {
                    self.note_wrong(geometry, [row, column], expected, stored);
                }
            }
        });
    }

    #[cold]
    fn note_wrong(&mut self, geometry: &ReferenceGeometry, places: [usize; 2], expected: u8, stored: u8) {
        let order = self.order;
        let table =
            order.labels[0].armies[places[0]] * order.tables.others.len() + order.labels[1].armies[places[1]];
        let place = [order.placement(geometry.frame.pawns), geometry.offset, places[0], places[1]];
        let example = || {
            let read = |byte| Evaluation::of(order.tables.metric, code::value(order.tables.metric, byte));
            let stored = (stored != 0).then(|| read(stored));
            WrongValue { position: position(order, geometry, places), stored, right: read(expected) }
        };
        let wrong = self.wrong.entry(table).or_default();
        wrong.count += 1;
        wrong.add(place, example);
    }

    /// Counts the lanes of the legal rows of a matrix.
    #[inline(always)]
    pub(super) fn count(&mut self, geometry: &ReferenceGeometry, legal: &[u64], values: &[u8]) {
        let (order, &ReferenceGeometry { frame, officers, .. }) = (self.order, geometry);
        if legal.iter().all(|&word| word == 0) {
            return;
        }
        let labels = order.labels.each_ref().map(|labels| &labels.list[..]);
        let l = labels.map(|l| Vec::from_iter(l.iter().map(|&b| crate::index::Label::from_bits(b))));
        self.keys.set(
            order.tables.board,
            order.white == 0,
            frame.kings,
            frame.pawns,
            officers,
            [&l[0], &l[1]],
        );
        let mirror =
            order.symmetries[1..].iter().find(|images| frame.kings.map(|king| images[king]) == frame.kings);
        let (halves, stride) =
            (if mirror.is_some() { 1 } else { 2 }, self.columns.len().next_multiple_of(STEP));
        let first_bucket = |row: usize| order.labels[0].armies[row] * order.tables.others.len() * BUCKETS;
        each_of(legal, |row| {
            let (buckets, row_key) = (&mut self.buckets[first_bucket(row)..], self.keys.by_side[0][row]);
            for ((&value, &start), &key) in
                values[row * stride..].iter().zip(&self.columns).zip(&self.keys.by_side[1])
            {
                let bucket = &mut buckets[start + usize::from(value)];
                *bucket = Bucket {
                    halves: bucket.halves + halves,
                    keys: bucket.keys.wrapping_add(key.wrapping_mul(row_key)),
                };
            }
        });

        // A position that is its own mirror image has only one lane, which needs the other half.
        let is_kept = |images: &&Vec<usize>| {
            frame.turned(images) == frame && officers.map(|set| turn(set, images)) == officers
        };
        let Some(images) = mirror.filter(is_kept) else { return };
        let is_symmetric = |side: usize, place: usize| {
            let type_on = |square: usize| type_of(labels[side][place], below(officers[side], square));
            ones(officers[side]).all(|square| type_on(square) == type_on(images[square]))
        };
        let columns: Vec<usize> = (0..self.columns.len()).filter(|&column| is_symmetric(1, column)).collect();
        each_of(legal, |row| {
            for &column in if is_symmetric(0, row) { &columns[..] } else { &[] } {
                self.buckets[first_bucket(row)
                    + self.columns[column]
                    + usize::from(values[row * stride + column])]
                .halves += 1;
            }
        });
    }

    pub(super) fn merge(mut self, other: Recount) -> Recount<'a> {
        for (ours, theirs) in self.buckets.iter_mut().zip(other.buckets) {
            *ours = Bucket { halves: ours.halves + theirs.halves, keys: ours.keys.wrapping_add(theirs.keys) };
        }
        for (table, theirs) in other.wrong {
            let ours = self.wrong.entry(table).or_default();
            ours.count += theirs.count;
            theirs.first.into_iter().for_each(|(place, example)| ours.add(place, || example));
        }
        self
    }

    /// What was found of each table.
    pub(super) fn finish(mut self) -> Vec<Findings> {
        let metric = self.order.tables.metric;
        let findings = |(table, buckets): (usize, &[Bucket])| {
            let (mut findings, mut fingerprint) = (Findings::default(), Fingerprint::default());
            for (expected, bucket) in (0..=u8::MAX).zip(buckets).filter(|(_, bucket)| bucket.halves > 0) {
                let value = code::value(metric, byte(expected));
                findings.stats.add(metric, value, bucket.halves / 2);
                fingerprint += Fingerprint::of(bucket.keys, metric.kept(value));
            }
            findings.stats.add_stalemates(buckets[usize::from(STALEMATE)].halves / 2);
            if let Some(WrongValues { count, first }) = self.wrong.remove(&table) {
                (findings.wrong, findings.examples) = (count, first.into_values().collect());
            } else if let Some((value, _)) =
                findings.stats.by_value().find(|(value, _)| value.plies() > Some(code::longest(metric)))
            {
                // A move into such a position might have the byte of a draw.
                findings.too_long = Some(Evaluation::of(metric, value));
                findings.wrong = 1;
            }
            Findings { fingerprint: Some(fingerprint), ..findings }
        };
        self.buckets.chunks(BUCKETS).enumerate().map(findings).collect()
    }
}

/// The byte of an expected value.
#[inline(always)]
fn byte(expected: u8) -> u8 {
    if expected == STALEMATE { DRAW } else { expected }
}

/// The position at a row and a column, with White to move.
fn position(order: &ReferenceOrder, geometry: &ReferenceGeometry, places: [usize; 2]) -> Position {
    let images = &order.board.images[order.white * ReferenceBoard::FLIP];
    let (mut by_color, mut by_role) = ([0; 2], [0; 6]);
    for side in 0..2 {
        let label = order.labels[side].list[places[side]];
        let officers = ones(geometry.officers[side])
            .enumerate()
            .map(|(officer, square)| (square, type_of(label, officer)));
        let pawns = ones(geometry.frame.pawns[side]).map(|square| (square, Role::Pawn));
        for (square, role) in officers.chain(pawns).chain([(geometry.frame.kings[side], Role::King)]) {
            by_color[side] |= 1 << images[square];
            by_role[role as usize] |= 1 << images[square];
        }
    }
    Position::from_legal_sets(
        order.tables.board,
        by_color.map(SquareSet::from_bits),
        by_role.map(SquareSet::from_bits),
        Color::White,
    )
}
