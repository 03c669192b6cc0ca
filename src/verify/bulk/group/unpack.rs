//! Laying out the blocks that moves lead to. The other side is to move there, so their rows become columns.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u32x4, u32x16};

use super::super::delivery::Mail;
use super::super::delivery::parcels::TAIL;
use super::super::shape::{Across, GroupShape};
use super::super::transition::{CapturedOfficer, Purpose};
use super::ReferenceGroup;
use super::relabel::{NO_LABEL, Relabelling};

/// A block, and where its values go.
struct Unpacking<'a> {
    /// Ends with zeros.
    bytes: &'a [u8],
    /// Where each of its labels' rows begins, and last where the zeros do.
    starts: &'a [usize],
    labels: Relabelling<'a>,
    /// An array from the block's geometry on.
    target: &'a mut [u8],
}

impl ReferenceGroup {
    /// Raises the positions in one array to the values that were sent for it. Several may have values for one
    /// position, since a pawn has several moves.
    #[inline(always)]
    pub(super) fn unpack<S: Simd>(&mut self, simd: S, shape: &GroupShape, mail: Mail, purpose: Purpose) {
        let (array, sets) = match purpose {
            Purpose::Reached => (&mut *self.reached, &self.index.reached),
            _ => (&mut *self.values, &self.index.values),
        };
        let (sets, kings) = (&sets[..], &self.index.kings);
        mail.each_entry(
            purpose,
            #[inline(always)]
            |entry| {
                let value = &mut array[sets[entry.set()] + kings[entry.king()] + entry.offset()];
                *value = entry.value().max(*value);
            },
        );
        mail.each_parcel(
            purpose,
            #[inline(always)]
            |parcel| {
                let (set, king) = (shape.sets[0][parcel.set], usize::from(parcel.route.king % 64));
                let captured = match parcel.transition.captured {
                    CapturedOfficer::On(square) => 1 << square,
                    _ => self.men.officers & (set | 1 << king),
                };
                let labels =
                    self.relabeller.get(&shape.order.labels, parcel, [set, self.men.officers], captured);
                let rows = parcel.supply.order.labels[0].len();
                self.row_starts.resize(rows + 1, 0);
                parcel.find_rows(&mut self.row_starts[..rows]);
                self.row_starts[rows] = parcel.bytes.len() - TAIL;

                let target = &mut array[sets[parcel.set] + kings[king]..];
                let block = Unpacking { bytes: parcel.bytes, starts: &self.row_starts, labels, target };
                match shape.across {
                    Across::Rows(4) if block.labels.rows.len() > 2 => block.in_tiles::<S, 4>(simd, 4),
                    Across::Columns(width) if block.labels.rows.len() <= 4 => block.in_words(simd, width),
                    Across::Columns(width) => block.in_tiles::<S, 16>(simd, width),
                    _ => block.one_by_one(shape),
                }
            },
        );
    }
}

impl Unpacking<'_> {
    /// Where the row of a label begins, or else the zeros.
    #[inline(always)]
    fn start(&self, label: u32) -> usize {
        self.starts[(label as usize).min(self.starts.len() - 1)]
    }

    #[inline(always)]
    fn one_by_one(self, shape: &GroupShape) {
        if let &[row] = self.labels.rows {
            let Some(target) = (row != NO_LABEL).then_some(row as usize * shape.row_step) else { return };
            for (column, &label) in self.labels.columns.iter().enumerate() {
                let (at, value) = (target + column * shape.column_step, self.bytes[self.start(label)]);
                self.target[at] = self.target[at].max(value);
            }
            return;
        }
        for (column, &label) in self.labels.columns.iter().enumerate() {
            let values = &self.bytes[self.start(label)..];
            // Only the zeros have nothing after them.
            for (along, &row) in if values.len() > TAIL { self.labels.rows } else { &[] }.iter().enumerate() {
                if row != NO_LABEL {
                    let at = row as usize * shape.row_step + column * shape.column_step;
                    self.target[at] = self.target[at].max(values[along]);
                }
            }
        }
    }

    /// Transposes 16 rows of the block at a time, which have at most four bytes, into rows of this width.
    #[inline(always)]
    fn in_words<S: Simd>(self, simd: S, width: usize) {
        for (band, columns) in self.labels.columns.chunks(16).enumerate() {
            let mut words = [[0; 4]; 16];
            for (word, &label) in words.iter_mut().zip(columns) {
                let start = self.start(label);
                word.copy_from_slice(&self.bytes[start..start + 4]);
            }
            let (low, high) = u8x64::from_slice(simd, words.as_flattened()).split();
            let ((even, more_even), (odd, more_odd)) =
                (low.unzip_low(high).split(), low.unzip_high(high).split());
            let lines = [
                even.unzip_low(more_even),
                odd.unzip_low(more_odd),
                even.unzip_high(more_even),
                odd.unzip_high(more_odd),
            ];
            for (line, &row) in lines.iter().zip(self.labels.rows).filter(|&(_, &row)| row != NO_LABEL) {
                raise::<S, 16>(simd, &mut self.target[row as usize * width + 16 * band..], line.as_slice());
            }
        }
    }

    /// Transposes tiles of `N` rows of the block and 16 of its columns, into rows of this width.
    #[inline(always)]
    fn in_tiles<S: Simd, const N: usize>(self, simd: S, width: usize) {
        let zeros = self.bytes.len().checked_sub(TAIL).expect("an inbox has a tail");
        for (band, columns) in self.labels.columns.chunks(N).enumerate() {
            let (mut starts, mut first) = ([zeros; N], zeros);
            for (line, &label) in columns.iter().enumerate() {
                let start = self.start(label);
                starts[line % N] = start;
                first = first.min(start);
            }
            if first == zeros {
                continue;
            }
            for (piece, rows) in self.labels.rows.chunks(16).enumerate() {
                if rows.first_chunk() == Some(&[NO_LABEL; 16]) {
                    continue;
                }
                let mut tile = [u8x16::splat(simd, 0); N];
                for line in 0..N {
                    let at = zeros.min(starts[line] + 16 * piece);
                    tile[line] = u8x16::from_slice(simd, &self.bytes[at..at + 16]);
                }
                let tile = transposed(tile);
                let lines = tile.as_flattened().as_chunks::<N>().0;
                if follow_each_other(simd, rows) {
                    let target = &mut self.target[rows[0] as usize * width + band * N..][..15 * width + N];
                    // Narrow rows then lie side by side.
                    for (line, values) in tile.iter().enumerate() {
                        let at = line * if N == 16 { width } else { 16 };
                        raise::<S, 16>(simd, &mut target[at..], values);
                    }
                    continue;
                }
                for (line, &row) in rows.iter().enumerate() {
                    if row != NO_LABEL {
                        let at = row as usize * width + band * N;
                        raise::<S, N>(simd, &mut self.target[at..at + N], &lines[line % 16]);
                    }
                }
            }
        }
    }
}

/// Whether these are 16 neighbouring rows, as they are unless the officers change places.
#[inline(always)]
fn follow_each_other<S: Simd>(simd: S, rows: &[u32]) -> bool {
    rows.len() == 16
        && rows[0] != NO_LABEL
        && u32x16::from_slice(simd, rows)
            .simd_eq(u32x16::from_fn(simd, |line| line as u32) + rows[0])
            .all_true()
}

/// Raises 4 or 16 bytes.
#[inline(always)]
fn raise<S: Simd, const N: usize>(simd: S, target: &mut [u8], values: &[u8]) {
    let load = |bytes: &[u8]| match N {
        16 => u8x16::from_slice(simd, &bytes[..16]),
        _ => u32x4::load_array(simd, [bytemuck::pod_read_unaligned(&bytes[..4]), 0, 0, 0]).bitcast(),
    };
    let raised = load(target).max(load(values));
    target[..N].copy_from_slice(&raised.as_slice()[..N]);
}

/// Turns `N` rows of 16 bytes into 16 rows of `N`. Each perfect shuffle rotates the bits of a byte's place by one.
#[inline(always)]
fn transposed<S: Simd, const N: usize>(mut tile: [u8x16<S>; N]) -> [[u8; 16]; N] {
    for _ in 0..N.ilog2() {
        let before = tile;
        for line in 0..N / 2 {
            tile[2 * line] = before[line].zip_low(before[line + N / 2]);
            tile[2 * line + 1] = before[line].zip_high(before[line + N / 2]);
        }
    }
    let mut bytes = [[0; 16]; N];
    for line in 0..N {
        bytes[line] = tile[line].into();
    }
    bytes
}
