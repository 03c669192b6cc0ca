//! Laying out the blocks that moves lead to. The other side is to move there, so their rows become columns.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u32x4};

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
                let labels = self.relabeller.get(&shape.order, parcel, [set, self.men.officers], captured);
                let rows = parcel.supply.order.labels[0].len();
                self.row_starts.resize(rows + 1, 0);
                parcel.find_rows(&mut self.row_starts[..rows]);
                self.row_starts[rows] = parcel.bytes.len() - TAIL;

                let target = &mut array[sets[parcel.set] + kings[king]..];
                let block = Unpacking { bytes: parcel.bytes, starts: &self.row_starts, labels, target };
                let (length, is_wide) = (block.labels.rows.len(), S::u8s::LEN == 64);
                match shape.across {
                    Across::Rows(4) if length > 2 => block.in_tiles::<S, u8x16<S>, 4, 4>(simd, 4),
                    Across::Columns(width) if length <= 4 => block.in_words(simd, width),
                    Across::Columns(width) if is_wide && width % 64 == 0 => {
                        block.in_tiles::<S, u8x64<S>, 16, 64>(simd, width)
                    }
                    Across::Columns(width) if is_wide && width % 32 == 0 && length > 16 => {
                        block.in_tiles::<S, u8x64<S>, 16, 32>(simd, width)
                    }
                    Across::Columns(width) if is_wide && length > 32 => {
                        block.in_tiles::<S, u8x64<S>, 16, 16>(simd, width)
                    }
                    Across::Columns(width) => block.in_tiles::<S, u8x16<S>, 16, 16>(simd, width),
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

    /// Transposes tiles that have `N` rows of the block in so many `VECTORS`, into rows of this width.
    #[inline(always)]
    fn in_tiles<S: Simd, V: SimdInt<S, Element = u8>, const VECTORS: usize, const N: usize>(
        self,
        simd: S,
        width: usize,
    ) {
        let zeros = self.bytes.len().checked_sub(TAIL).expect("an inbox has a tail");
        let (together, length) = (N / VECTORS, V::LEN * VECTORS / N);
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
            for (piece, rows) in self.labels.rows.chunks(length).enumerate() {
                if rows.len() == length && rows.iter().fold(NO_LABEL, |all, row| all & row) == NO_LABEL {
                    continue;
                }
                let mut tile = [V::splat(simd, 0); VECTORS];
                for place in 0..VECTORS {
                    tile[place] = side_by_side(
                        simd,
                        together,
                        #[inline(always)]
                        |line| {
                            &self.bytes[zeros.min(starts[place * together + line] + length * piece)..]
                                [..length]
                        },
                    );
                }
                let tile = transposed(tile, N);
                if width == N && rows.len() == length && follow_each_other(rows) {
                    let target = &mut self.target[rows[0] as usize * N..][..VECTORS * V::LEN];
                    for (target, values) in target.chunks_exact_mut(V::LEN).zip(tile) {
                        V::from_slice(simd, target).max(values).store_slice(target);
                    }
                    continue;
                }
                for (line, &row) in rows.iter().enumerate() {
                    if row != NO_LABEL {
                        let values = &tile[line * N / V::LEN % VECTORS].as_slice()[line * N % V::LEN..];
                        raise::<S, N>(simd, &mut self.target[row as usize * width + band * N..], values);
                    }
                }
            }
        }
    }
}

/// The vector that one, two or four pieces fill.
#[inline(always)]
fn side_by_side<'a, S: Simd, V: SimdInt<S, Element = u8>>(
    simd: S,
    pieces: usize,
    piece: impl Fn(usize) -> &'a [u8],
) -> V {
    let halves = match pieces {
        1 => return V::from_slice(simd, piece(0)),
        2 => [u8x32::from_slice(simd, piece(0)), u8x32::from_slice(simd, piece(1))],
        _ => [
            u8x16::from_slice(simd, piece(0)).combine(u8x16::from_slice(simd, piece(1))),
            u8x16::from_slice(simd, piece(2)).combine(u8x16::from_slice(simd, piece(3))),
        ],
    };
    V::from_slice(simd, halves[0].combine(halves[1]).as_slice())
}

/// Whether these are neighbouring rows, as they are unless the officers change places.
#[inline(always)]
fn follow_each_other(rows: &[u32]) -> bool {
    let strays = (0..).zip(rows).fold(0, |strays, (line, row)| strays | row.wrapping_sub(line) ^ rows[0]);
    strays == 0 && rows[0] != NO_LABEL
}

/// Raises 4, 16, 32 or 64 bytes.
#[inline(always)]
fn raise<S: Simd, const N: usize>(simd: S, target: &mut [u8], values: &[u8]) {
    let (target, values) = (&mut target[..N], &values[..N]);
    match N {
        64 => u8x64::from_slice(simd, target).max(u8x64::from_slice(simd, values)).store_slice(target),
        32 => u8x32::from_slice(simd, target).max(u8x32::from_slice(simd, values)).store_slice(target),
        16 => u8x16::from_slice(simd, target).max(u8x16::from_slice(simd, values)).store_slice(target),
        _ => {
            let load = |bytes: &[u8]| -> u8x16<S> {
                u32x4::load_array(simd, [bytemuck::pod_read_unaligned(bytes), 0, 0, 0]).bitcast()
            };
            let raised = load(target).max(load(values));
            target.copy_from_slice(&raised.as_slice()[..N]);
        }
    }
}

/// Turns so many rows into as many columns. Each perfect shuffle rotates the bits of a byte's place by one.
#[inline(always)]
fn transposed<S: Simd, V: SimdInt<S, Element = u8>, const N: usize>(mut tile: [V; N], rows: usize) -> [V; N] {
    for _ in 0..rows.ilog2() {
        let before = tile;
        for line in 0..N / 2 {
            tile[2 * line] = before[line].zip_low(before[line + N / 2]);
            tile[2 * line + 1] = before[line].zip_high(before[line + N / 2]);
        }
    }
    tile
}
