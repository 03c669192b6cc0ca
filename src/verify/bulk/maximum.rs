//! The best move in every lane of a matrix, in loops that the compiler turns into vectors.
//!
//! A byte is a position's value as the side that has moved there sees it, and zero if that move was
//! illegal. So the best move has the greatest.

use smallvec::SmallVec;

use super::reference::labels::each_of;
use super::relabel::{Relabelling, UNABLE};
use crate::Metric;
use crate::format::code::{CHECKMATED, DRAW};

/// Rows are padded to a multiple of this. What the padding holds means nothing.
pub(super) const STEP: usize = 16;
/// Rows that are a multiple of this are taken so many bytes at a time.
const LONG_STEP: usize = 64;
/// The zeros that follow the matrices of a page.
pub(super) const TAIL: usize = LONG_STEP;

/// A move, as the matrix that it leads to and the places of our rows and columns there.
pub(super) struct Landing<'a> {
    /// The rest of the matrix's page, from its start on.
    pub(super) bytes: &'a [u8],
    pub(super) relabelling: Relabelling,
}

/// The moves of a geometry.
#[derive(Default)]
pub(super) struct Landings<'a> {
    pub(super) keeping_columns: SmallVec<[Landing<'a>; 48]>,
    pub(super) moving_columns: SmallVec<[Landing<'a>; 24]>,
}

impl Landings<'_> {
    /// Sets the legal rows of a matrix to their values. The relabellings have their `offsets` for the rows and for so
    /// many `columns`, and `ended` is a row of the values without a move.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        (offsets, columns): (&[u32], usize),
        metric: Metric,
        legal: &[u64],
        ended: &[u8],
        values: &mut [u8],
    ) {
        let moves = ([&self.keeping_columns[..], &self.moving_columns[..]], offsets, columns, metric);
        match ended.len() {
            STEP => each_of(
                legal,
                #[inline(always)]
                |row| evaluate_row::<STEP>(moves, row, &ended[..STEP], &mut values[row * STEP..][..STEP]),
            ),
            stride if stride % LONG_STEP == 0 => each_of(
                legal,
                #[inline(always)]
                |row| evaluate_row::<LONG_STEP>(moves, row, ended, &mut values[row * stride..][..stride]),
            ),
            stride => each_of(
                legal,
                #[inline(always)]
                |row| evaluate_row::<STEP>(moves, row, ended, &mut values[row * stride..][..stride]),
            ),
        }
    }
}

#[inline(always)]
fn evaluate_row<const N: usize>(
    ([keeping_columns, moving_columns], offsets, columns, metric): ([&[Landing]; 2], &[u32], usize, Metric),
    row: usize,
    ended: &[u8],
    values: &mut [u8],
) {
    let row_after = |relabelling: &Relabelling| offsets[relabelling.rows as usize + row];
    for (start, lanes) in (0..).step_by(N).zip(values.as_chunks_mut::<N>().0) {
        let mut best = [0; N];
        for Landing { bytes, relabelling } in keeping_columns {
            // A row that cannot make the move reads the zeros at the page's end.
            let last = bytes.len().checked_sub(N).expect("a page has a tail");
            let at = last.min(row_after(relabelling) as usize + start);
            let after = &bytes[at..at + N];
            best.iter_mut().zip(after).for_each(|(best, &after)| *best = after.max(*best));
        }
        *lanes = best;
    }
    for Landing { bytes, relabelling } in
        moving_columns.iter().filter(|landing| row_after(&landing.relabelling) != UNABLE)
    {
        let after = &bytes[row_after(relabelling) as usize..];
        let columns = &offsets[relabelling.columns as usize..][..columns];
        match relabelling.abreast {
            16 => raise::<16>(values, columns, after),
            4 => raise::<4>(values, columns, after),
            _ if columns.len().is_multiple_of(STEP) => raise_each(values, columns, after),
            _ => raise::<1>(values, columns, after),
        }
    }
    let for_a_win = u8::from(metric != Metric::Dtm);
    for (lanes, ended) in values.as_chunks_mut::<N>().0.iter_mut().zip(ended.as_chunks::<N>().0) {
        let (best, ended) = (*lanes, *ended);
        *lanes = std::array::from_fn(|lane| own_value(best[lane], ended[lane], for_a_win));
    }
}

/// Raises each lane of a row to what its column has become, `N` neighbours at a time.
#[inline(always)]
fn raise<const N: usize>(values: &mut [u8], columns: &[u32], after: &[u8]) {
    for (lanes, columns) in values.as_chunks_mut::<N>().0.iter_mut().zip(columns.as_chunks::<N>().0) {
        let (best, after) = (*lanes, &after[columns[0] as usize..][..N]);
        *lanes = std::array::from_fn(|lane| best[lane].max(after[lane]));
    }
}

/// The same for columns that each go their own way.
#[inline(always)]
fn raise_each(values: &mut [u8], columns: &[u32], after: &[u8]) {
    for (lanes, columns) in values.as_chunks_mut::<STEP>().0.iter_mut().zip(columns.as_chunks::<STEP>().0) {
        let mut gathered = [0; STEP];
        (0..STEP).for_each(|lane| gathered[lane] = after[columns[lane] as usize]);
        let best = *lanes;
        *lanes = std::array::from_fn(|lane| best[lane].max(gathered[lane]));
    }
}

/// A position's byte, given the best one after a move.
#[inline(always)]
fn own_value(best: u8, ended: u8, for_a_win: u8) -> u8 {
    // If the opponent mates in n moves (byte n), we are mated after n (255 - n). If he is mated after n
    // (255 - n), we mate in n + 1, and by the same sum a draw stays one. The other metrics count
    // plies, and a win in n + 1 of those has the byte n + 2.
    let value = (CHECKMATED - best) + u8::from(best >= DRAW) + if best > DRAW { for_a_win } else { 0 };
    if best == 0 { ended } else { value }
}
