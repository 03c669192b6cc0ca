//! Counting the rows of a pack by table and value, and taking their fingerprint.

use crate::engine::runtime::Counters;
use crate::format::{Layout, PositionKeys, code};
use crate::index::{Block, Labels, Share};
use crate::{Color, Fingerprint, Metric};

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
        let weights = takes_fingerprint.then(|| {
            std::array::from_fn(|byte| Fingerprint::weight(metric.kept(code::value(metric, byte as u8))))
        });
        let rows = (0..layout.movers.len())
            .map(|mover| Counters::row([&layout.movers, &layout.others], mover) as u32)
            .collect();
        Counting { layout, rows, columns, weights }
    }

    /// Counts the rows of one geometry.
    #[inline(always)]
    pub(super) fn count(&self, block: &Block, rows: &[u8], counters: &mut Counters) {
        if rows.is_empty() {
            return;
        }
        let share = self.layout.numbering.share(block);
        match share {
            Share::All => self.count_rows(block, rows, counters),
            Share::ByLabels => self.count_symmetric(block, share, rows, counters),
            Share::None => {}
        }
        if let Some(weights) = &self.weights {
            self.set_keys(block, counters);
            let sum = self.weigh_rows(block, rows, weights, &counters.keys);
            counters.fingerprint += Fingerprint::from_sum(sum);
        }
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
    fn count_rows(&self, block: &Block, mut rows: &[u8], counters: &mut Counters) {
        let (all, (fours, rest)) = (counters.of(self.labels()), self.columns.as_chunks::<4>());
        self.layout.non_checking.for_each(
            block.checks,
            #[inline(always)]
            |mover| {
                let (of_mover, row) = (&mut all[self.rows[mover] as usize..], &rows[..self.columns.len()]);
                let mut count = |column: u32, byte: u8| of_mover[column as usize + usize::from(byte)] += 1;
                for (columns, bytes) in fours.iter().zip(row.as_chunks::<4>().0) {
                    (0..4).for_each(|lane| count(columns[lane], bytes[lane]));
                }
                rest.iter().zip(row.as_chunks::<4>().1).for_each(|(&column, &byte)| count(column, byte));
                rows = &rows[row.len()..];
            },
        );
    }

    /// The sum of each position's key times the weight of its value.
    #[inline(always)]
    fn weigh_rows(&self, block: &Block, mut rows: &[u8], weights: &[u64; 256], keys: &PositionKeys) -> u64 {
        let ([row_keys, column_keys], mut total) = (&keys.by_side, 0u64);
        let (fours, rest) = column_keys.as_chunks::<4>();
        self.layout.non_checking.for_each(
            block.checks,
            #[inline(always)]
            |mover| {
                let (row, mut sum) = (&rows[..column_keys.len()], 0u64);
                let mut add =
                    |key: u64, byte: u8| sum = sum.wrapping_add(key.wrapping_mul(weights[usize::from(byte)]));
                for (keys, bytes) in fours.iter().zip(row.as_chunks::<4>().0) {
                    (0..4).for_each(|lane| add(keys[lane], bytes[lane]));
                    // Gathering the weights into vectors would be slower.
                    std::hint::black_box(());
                }
                rest.iter().zip(row.as_chunks::<4>().1).for_each(|(&key, &byte)| add(key, byte));
                (total, rows) = (total.wrapping_add(sum.wrapping_mul(row_keys[mover])), &rows[row.len()..]);
            },
        );
        total
    }

    #[cold]
    fn count_symmetric(&self, block: &Block, share: Share, rows: &[u8], counters: &mut Counters) {
        let (layout, mut rows) = (self.layout, rows.chunks(self.columns.len()));
        layout.non_checking.for_each(block.checks, |mover| {
            for (other, &byte) in rows.next().into_iter().flatten().enumerate() {
                let labels = [layout.movers.all()[mover], layout.others.all()[other]];
                counters.of(self.labels())
                    [(self.rows[mover] + self.columns[other]) as usize + usize::from(byte)] +=
                    u64::from(layout.numbering.counts(share, block, labels));
            }
        });
    }
}
