//! Blocks that are sent whole.
//!
//! A *parcel* has the number of its route, that of its set of the mover's officers, the set of its rows, and those
//! rows. Unwanted rows and columns are left out.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

use super::super::batch::{ADDRESS_BYTES, Itinerary, ReferenceRoute, by_side};
use super::super::reference::blocks::FrameBlocks;
use super::super::reference::labels::{LabelWord, WORD_LABELS};
use super::super::reference::sets::{count_below, image_of, members, number_of};
use super::super::shape::MARGIN;
use super::super::supply::Supply;
use super::super::transition::{CapturedOfficer, Transition};
use super::{GroupInbox, prefetch_past, result_only};

/// So many zeros end an inbox, so that a vector can be read from any of its bytes.
pub(in crate::verify::bulk) const TAIL: usize = MARGIN;

/// So many lines of the cache are fetched for an inbox's next parcel, at most.
const LINES_AHEAD: usize = 8;

/// Takes some blocks along the route with this number, to the inboxes of its groups.
#[inline(always)]
pub(super) fn send(
    simd: impl Simd,
    itinerary: &Itinerary,
    number: usize,
    blocks: &FrameBlocks,
    values: &[u8],
    inboxes: &mut [GroupInbox],
) {
    let route = &itinerary.routes[number];
    let (supply, &transition) = itinerary.ends(route);
    let (board, symmetry, king) = (supply.order.board, usize::from(route.symmetry), 1 << route.king);
    let is_reached = itinerary.filter(route);
    let (origins, words) = (&board.origins[symmetry], supply.wanted[0].len());
    for (place, block) in blocks.list.iter().enumerate() {
        let (rows, bytes) =
            (&blocks.rows[place * words..][..words], (&values[block.start..], block.end - block.start));
        let is_wanted = || rows.iter().zip(&supply.wanted[0]).any(|(rows, wanted)| rows & wanted != 0);
        if !is_reached(block) || !supply.wants_all_rows && !is_wanted() {
            continue;
        }
        let [movers, waiting] = by_side(transition.mover(), block.officers);
        let (movers, waiting) = (image_of(movers, origins), image_of(waiting, origins));
        let mut captured = match transition.captured {
            CapturedOfficer::Nowhere => 0,
            CapturedOfficer::UnderKing => king,
            CapturedOfficer::UnderOfficer if movers == 0 => continue,
            CapturedOfficer::UnderOfficer => movers,
            CapturedOfficer::On(square) => 1 << square,
        };
        let address = (number as u64) << 32 | number_of(movers ^ transition.promoted()) as u64;
        loop {
            let group = number_of(waiting | captured & captured.wrapping_neg());
            if itinerary.batch.part.has(group) {
                let inbox = &mut inboxes[group].parcels;
                inbox.extend_from_slice(&address.to_le_bytes());
                let start = append(simd, inbox, supply, rows, bytes);
                for line in 0..(inbox.len() - start).div_ceil(64).min(LINES_AHEAD) {
                    prefetch_past(inbox, 64 * (line + 1));
                }
                if transition.ends_distance {
                    for byte in &mut inbox[start..] {
                        *byte = result_only(*byte, transition.limit);
                    }
                }
            }
            captured &= captured.wrapping_sub(1);
            if captured == 0 {
                break;
            }
        }
    }
}

/// Adds the set of a block's wanted rows and then those, and gives where they begin. The block is the first so
/// many of some bytes.
#[inline(always)]
fn append(
    simd: impl Simd,
    inbox: &mut Vec<u8>,
    supply: &Supply,
    rows: &[LabelWord],
    (bytes, length): (&[u8], usize),
) -> usize {
    for (word, rows) in rows.iter().enumerate() {
        inbox.extend_from_slice(&(rows & supply.wanted[0][word]).to_le_bytes());
    }
    let (start, width) = (inbox.len(), supply.order.labels[1].len());
    if supply.wants_all_rows && supply.columns.len() == width {
        inbox.extend_from_slice(&bytes[..length]);
        return start;
    }
    let mut first = 0;
    for (&rows, wanted) in rows.iter().zip(&supply.wanted[0]) {
        for bit in members((rows & wanted).into()) {
            let row = &bytes[(first + count_below(rows.into(), bit)) * width..];
            for (word, &columns) in supply.wanted[1].iter().enumerate() {
                append_columns(simd, inbox, &row[word * WORD_LABELS..], columns);
            }
        }
        first += rows.count_ones() as usize;
    }
    start
}

/// Adds a set of the first bytes of a row.
#[inline(always)]
fn append_columns(simd: impl Simd, inbox: &mut Vec<u8>, row: &[u8], columns: LabelWord) {
    let Some(row) = row.first_chunk() else {
        return inbox.extend(members(columns.into()).map(|column| row[column]));
    };
    let kept = u8x32::load_array_ref(simd, row).compress(mask8x32::from_bitmask(simd, columns.into()));
    let end = inbox.len() + columns.count_ones() as usize;
    inbox.extend_from_slice(kept.as_slice());
    inbox.truncate(end);
}

/// A block in an inbox.
pub(in crate::verify::bulk) struct Parcel<'a> {
    pub(in crate::verify::bulk) route: &'a ReferenceRoute,
    pub(in crate::verify::bulk) supply: &'a Supply<'a>,
    pub(in crate::verify::bulk) transition: &'a Transition,
    /// The number of the set of the mover's officers, without one who has just been promoted.
    pub(in crate::verify::bulk) set: usize,
    rows: &'a [[u8; size_of::<LabelWord>()]],
    /// Its rows, and then the rest of the inbox.
    pub(in crate::verify::bulk) bytes: &'a [u8],
}

impl<'a> Parcel<'a> {
    /// Takes the next one from the rest of an inbox.
    #[inline(always)]
    pub(super) fn take(rest: &mut &'a [u8], itinerary: &'a Itinerary) -> Option<Parcel<'a>> {
        let (&address, after) = rest.split_first_chunk::<ADDRESS_BYTES>().filter(|_| rest.len() > TAIL)?;
        let address = u64::from_le_bytes(address);
        let route = &itinerary.routes[(address >> 32) as usize];
        let (supply, transition) = itinerary.ends(route);
        let (rows, bytes) = after.split_at(size_of_val(&*supply.wanted[0]));
        let (rows, mut count) = (rows.as_chunks().0, 0);
        for &word in rows {
            count += LabelWord::from_le_bytes(word).count_ones() as usize;
        }
        *rest = &bytes[count * supply.columns.len()..];
        Some(Parcel { route, supply, transition, set: address as u32 as usize, rows, bytes })
    }

    /// Calls `visit` with the place of each row's label, and where the row begins.
    #[inline(always)]
    pub(in crate::verify::bulk) fn each_row(&self, mut visit: impl FnMut(usize, usize)) {
        let (width, mut start) = (self.supply.columns.len(), 0);
        for (word, &rows) in self.rows.iter().enumerate() {
            for bit in members(LabelWord::from_le_bytes(rows).into()) {
                visit(word * WORD_LABELS + bit, start);
                start += width;
            }
        }
    }

    /// Sets where each label's row begins. A label without one gets the zeros at the end.
    #[inline(always)]
    pub(in crate::verify::bulk) fn find_rows(&self, starts: &mut [usize]) {
        let (width, zeros, mut next) = (self.supply.columns.len(), self.bytes.len() - TAIL, 0);
        for (word, starts) in starts.chunks_mut(WORD_LABELS).enumerate() {
            let mut rows = LabelWord::from_le_bytes(self.rows[word]);
            for start in starts {
                *start = std::hint::select_unpredictable(rows & 1 != 0, next, zeros);
                next += (rows & 1) as usize * width;
                rows >>= 1;
            }
        }
    }
}
