//! Counting the rows of a pack by table and value, and taking their fingerprint.

use crate::engine::runtime::Counters;
use crate::format::{Layout, code};
use crate::index::subsets::BitOps;
use crate::index::{Block, Share};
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
        let columns = (0..layout.others.len()).map(|other| Counters::column(layout, other) as u32).collect();
        let weights = takes_fingerprint.then(|| {
            std::array::from_fn(|byte| Fingerprint::weight(metric.kept(code::value(metric, byte as u8))))
        });
        let rows = (0..layout.movers.len()).map(|mover| Counters::row(layout, mover) as u32).collect();
        Counting { layout, rows, columns, weights }
    }

    /// Counts the rows of one geometry.
    #[inline(always)]
    pub(super) fn count(&self, bits: impl BitOps, block: &Block, rows: &[u8], counters: &mut Counters) {
        if rows.is_empty() {
            return;
        }
        let share = self.layout.numbering.share(block);
        if self.weights.is_some() {
            self.set_keys(bits, block, counters);
        }
        // The usual rows are spelled out, since a loop of a known length is unrolled.
        match (self.columns.len(), share == Share::All) {
            (1, true) => self.add_rows(block, rows, 1, true, counters),
            (4, true) => self.add_rows(block, rows, 4, true, counters),
            (16, true) => self.add_rows(block, rows, 16, true, counters),
            (64, true) => self.add_rows(block, rows, 64, true, counters),
            (width, true) => self.add_rows(block, rows, width, true, counters),
            (width, false) => self.add_rows(block, rows, width, false, counters),
        }
        if share == Share::ByLabels {
            self.count_symmetric(block, share, rows, counters);
        }
    }

    #[inline(always)]
    fn set_keys(&self, bits: impl BitOps, block: &Block, counters: &mut Counters) {
        let (Layout { numbering, movers, others, .. }, frame) = (self.layout, block.frame);
        let [own, other] = [numbering.turn as usize, !numbering.turn as usize];
        let (kings, pawns) = (
            [frame.kings[own].index(), frame.kings[other].index()],
            [own, other].map(|side| frame.pawns[side].bits()),
        );
        let officers =
            bits.deposit(numbering.officers_of(numbering.turn, block.colouring), block.occupied.bits());
        let (officers, labels) = ([officers, block.occupied.bits() ^ officers], [movers.all(), others.all()]);
        counters.keys.set(numbering.board, numbering.turn == Color::White, kings, pawns, officers, labels);
    }

    /// Adds rows to the fingerprint, and to the counters if it `counts`.
    #[inline(always)]
    fn add_rows(&self, block: &Block, mut rows: &[u8], width: usize, counts: bool, counters: &mut Counters) {
        let (columns, Counters { counts: all, keys, .. }, mut total) =
            (&self.columns[..width], &mut *counters, 0u64);
        let weights = self.weights.as_ref();
        self.layout.non_checking.for_each(
            block.checks,
            #[inline(always)]
            |mover| {
                let (row, of_mover) = (&rows[..width], &mut all[self.rows[mover] as usize..]);
                rows = &rows[width..];
                let mut count = |column: usize, byte: u8| {
                    if counts {
                        of_mover[columns[column] as usize + usize::from(byte)] += 1;
                    }
                };
                let Some(weights) = weights else {
                    return (0..width).for_each(|column| count(column, row[column]));
                };
                let (column_keys, mut sum) = (&keys.by_side[1][..width], 0u64);
                for (column, (&byte, key)) in row.iter().zip(column_keys).enumerate() {
                    count(column, byte);
                    sum = sum.wrapping_add(key.wrapping_mul(weights[usize::from(byte)]));
                }
                total = total.wrapping_add(sum.wrapping_mul(keys.by_side[0][mover]));
            },
        );
        counters.fingerprint += Fingerprint::from_sum(total);
    }

    #[cold]
    fn count_symmetric(&self, block: &Block, share: Share, rows: &[u8], counters: &mut Counters) {
        let (layout, mut rows) = (self.layout, rows.chunks(self.columns.len()));
        layout.non_checking.for_each(block.checks, |mover| {
            for (other, &byte) in rows.next().into_iter().flatten().enumerate() {
                let labels = [layout.movers.all()[mover], layout.others.all()[other]];
                counters.counts[(self.rows[mover] + self.columns[other]) as usize + usize::from(byte)] +=
                    u64::from(layout.numbering.counts(share, block, labels));
            }
        });
    }
}
