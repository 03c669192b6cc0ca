//! Counting the rows of a pack by table and value, and taking their fingerprint.

use std::ops::Range;

use super::page::PageRows;
use crate::engine::runtime::Counters;
use crate::format::{Layout, PositionKeys, code};
use crate::index::{Block, Labels, Share};
use crate::{Color, Fingerprint, Metric};

/// Some rows: the place of each one's label, and their values.
type Rows<'a> = (&'a [u32], &'a [u8]);

/// What it takes to count the rows of one pack.
pub(super) struct Counting<'a> {
    layout: &'a Layout,
    /// For each label of the mover and of the other side, its part of the place of its table's counters.
    rows: Vec<u32>,
    columns: Vec<u32>,
    /// The weight of each byte in a fingerprint, if one is wanted.
    weights: Option<[u64; 256]>,
}

impl<'a> Counting<'a> {
    pub(super) fn new(layout: &'a Layout, metric: Metric, takes_fingerprint: bool) -> Counting<'a> {
        let columns =
            (0..layout.others.len()).map(|other| Counters::column(&layout.others, other) as u32).collect();
        let weights = takes_fingerprint
            .then(|| std::array::from_fn(|byte| Fingerprint::weight(code::value(metric, byte as u8))));
        let rows = (0..layout.movers.len())
            .map(|mover| Counters::row([&layout.movers, &layout.others], mover) as u32)
            .collect();
        Counting { layout, rows, columns, weights }
    }

    /// Whether it matters which blocks a page has: for a fingerprint, or where kings stand on an axis.
    pub(super) fn needs_blocks(&self, page: usize) -> bool {
        let (numbering, offsets) = (&self.layout.numbering, self.layout.span(page).1);
        let per_frame = numbering.per_frame() as usize;
        let pairs = &numbering.kings.all()[offsets.start / per_frame..offsets.end.div_ceil(per_frame)];
        self.weights.is_some() || pairs.iter().any(|&kings| numbering.kings.axis(kings).is_some())
    }

    /// Counts the rows of a page.
    #[inline(always)]
    pub(super) fn count(&self, page: &PageRows, counters: &mut Counters) {
        let width = self.columns.len();
        let rows = |rows: Range<usize>| {
            (&page.movers[rows.clone()], &page.values[rows.start * width..rows.end * width])
        };
        // The rows from `uncounted` on all count whole, and are taken in one loop.
        let (mut start, mut uncounted) = (0, 0);
        for (block, &end) in page.blocks.iter().zip(&page.ends) {
            let share = self.layout.numbering.share(block);
            if share != Share::All {
                self.count_rows(rows(uncounted..start), counters);
                uncounted = end;
            }
            if share == Share::ByLabels {
                self.count_symmetric(block, rows(start..end), counters);
            }
            if let Some(weights) = &self.weights
                && start < end
            {
                self.set_keys(block, counters);
                let sum = weigh_rows(rows(start..end), weights, &counters.keys);
                counters.fingerprint += Fingerprint::from_sum(sum);
            }
            start = end;
        }
        self.count_rows(rows(uncounted..page.length), counters);
    }

    #[inline(always)]
    fn labels(&self) -> [&Labels; 2] {
        [&self.layout.movers, &self.layout.others]
    }

    #[inline(always)]
    fn set_keys(&self, block: &Block, counters: &mut Counters) {
        let (Layout { numbering, movers, others, .. }, frame) = (self.layout, block.frame);
        let [own, other] = [numbering.turn as usize, !numbering.turn as usize];
        let (kings, pawns) = (
            [frame.kings[own].index(), frame.kings[other].index()],
            [own, other].map(|side| frame.pawns[side].bits()),
        );
        let officers = [block.movers, block.occupied - block.movers].map(|officers| officers.bits());
        let labels = [movers.all(), others.all()];
        counters.keys.set(numbering.board, numbering.turn == Color::White, kings, pawns, officers, labels);
    }

    #[inline(always)]
    fn count_rows(&self, (movers, mut values): Rows, counters: &mut Counters) {
        let (all, (fours, rest)) = (counters.of(self.labels()), self.columns.as_chunks::<4>());
        for &mover in movers {
            let (of_mover, row) =
                (&mut all[self.rows[mover as usize] as usize..], &values[..self.columns.len()]);
            let mut count = |column: u32, byte: u8| of_mover[column as usize + usize::from(byte)] += 1;
            for (columns, bytes) in fours.iter().zip(row.as_chunks::<4>().0) {
                (0..4).for_each(|lane| count(columns[lane], bytes[lane]));
            }
            for (&column, &byte) in rest.iter().zip(row.as_chunks::<4>().1) {
                count(column, byte);
            }
            values = &values[row.len()..];
        }
    }

    #[cold]
    fn count_symmetric(&self, block: &Block, (movers, values): Rows, counters: &mut Counters) {
        let layout = self.layout;
        for (mover, row) in movers.iter().map(|&mover| mover as usize).zip(values.chunks(self.columns.len()))
        {
            for (other, &byte) in row.iter().enumerate() {
                let labels = [layout.movers.all()[mover], layout.others.all()[other]];
                counters.of(self.labels())
                    [(self.rows[mover] + self.columns[other]) as usize + usize::from(byte)] +=
                    u64::from(layout.numbering.counts(Share::ByLabels, block, labels));
            }
        }
    }
}

/// The sum of each position's key times the weight of its value.
#[inline(always)]
fn weigh_rows((movers, mut values): Rows, weights: &[u64; 256], keys: &PositionKeys) -> u64 {
    let ([row_keys, column_keys], mut total) = (&keys.by_side, 0u64);
    let (fours, rest) = column_keys.as_chunks::<4>();
    for &mover in movers {
        let (row, mut sum) = (&values[..column_keys.len()], 0u64);
        let mut add =
            |key: u64, byte: u8| sum = sum.wrapping_add(key.wrapping_mul(weights[usize::from(byte)]));
        for (keys, bytes) in fours.iter().zip(row.as_chunks::<4>().0) {
            (0..4).for_each(|lane| add(keys[lane], bytes[lane]));
            // Gathering the weights into vectors would be slower.
            std::hint::black_box(());
        }
        for (&key, &byte) in rest.iter().zip(row.as_chunks::<4>().1) {
            add(key, byte);
        }
        (total, values) =
            (total.wrapping_add(sum.wrapping_mul(row_keys[mover as usize])), &values[row.len()..]);
    }
    total
}
