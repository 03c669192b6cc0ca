//! Small blocks, sent a value at a time.

use super::super::batch::{Itinerary, ReferenceRoute, by_side};
use super::super::reference::blocks::FrameBlocks;
use super::super::reference::labels::WORD_LABELS;
use super::super::reference::sets::members;
use super::super::turned::UNWANTED;
use super::{GroupInbox, prefetch_past, result_only};

/// A value, and its place in a group.
#[derive(Clone, Copy)]
pub(in crate::verify::bulk) struct GroupEntry(u64);

impl GroupEntry {
    /// The number of the set of the mover's officers.
    #[inline(always)]
    pub(in crate::verify::bulk) fn set(self) -> usize {
        (self.0 >> 32) as usize
    }

    /// What its row and its column add to the start of its geometry.
    #[inline(always)]
    pub(in crate::verify::bulk) fn offset(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    /// The square of the mover's king.
    #[inline(always)]
    pub(in crate::verify::bulk) fn king(self) -> usize {
        (self.0 >> 8) as usize % 64
    }

    #[inline(always)]
    pub(in crate::verify::bulk) fn value(self) -> u8 {
        self.0 as u8
    }
}

/// Takes some blocks along a route on which no officer comes or goes, to the inboxes of its groups.
#[inline(always)]
pub(super) fn send(
    itinerary: &Itinerary,
    route: &ReferenceRoute,
    blocks: &FrameBlocks,
    values: &[u8],
    inboxes: &mut [GroupInbox],
) {
    let supply = itinerary.ends(route).0;
    // These are the sizes of single endings, whose loops are worth unrolling.
    match (supply.wanted[0].len(), supply.order.labels[1].len()) {
        (1, 1) => send_with((1, 1), itinerary, route, (blocks, values), inboxes),
        (1, 2) => send_with((1, 2), itinerary, route, (blocks, values), inboxes),
        sizes => send_with(sizes, itinerary, route, (blocks, values), inboxes),
    }
}

/// The same, given the words of a set of rows and the values of a row.
#[inline(always)]
fn send_with(
    (words, width): (usize, usize),
    itinerary: &Itinerary,
    route: &ReferenceRoute,
    (blocks, values): (&FrameBlocks, &[u8]),
    inboxes: &mut [GroupInbox],
) {
    let transition = itinerary.ends(route).1;
    let (mover, ends_distance, part) = (transition.mover(), transition.ends_distance, itinerary.batch.part);
    let is_reached = itinerary.filter(route);
    let [of_rows, of_columns] = itinerary.turned_sets(route);
    let (row_sets, row_offsets) = (&of_rows.sets[..], &of_rows.offsets[..]);
    let (column_sets, column_offsets) = (&of_columns.sets[..], &of_columns.offsets[..]);
    let (king, all_rows) = (u64::from(route.king) << 8, &blocks.rows[..blocks.list.len() * words]);
    for (number, block) in blocks.list.iter().enumerate() {
        if !is_reached(block) {
            continue;
        }
        let (rows, columns) = (row_sets[block.numbers[0]], column_sets[block.numbers[1]]);
        let [set, group] = by_side(mover, [rows.number, columns.number]);
        if !part.has(group as usize) {
            continue;
        }
        let (inbox, mut start) = (&mut inboxes[group as usize].entries, block.start);
        let (geometry, columns) =
            (u64::from(set) << 32 | king, &column_offsets[columns.offsets as usize..][..width]);
        prefetch_past(inbox, 128);
        for word in 0..words {
            for bit in members(all_rows[number * words + word].into()) {
                let (row, values) = (
                    row_offsets[rows.offsets as usize + word * WORD_LABELS + bit],
                    &values[start..start + width],
                );
                for column in 0..width {
                    let (offset, value) = (row + columns[column], values[column]);
                    if offset < UNWANTED {
                        let value = if ends_distance { result_only(value, transition.limit) } else { value };
                        inbox.push(GroupEntry(geometry | u64::from(offset) << 16 | u64::from(value)));
                    }
                }
                start += width;
            }
        }
    }
}
