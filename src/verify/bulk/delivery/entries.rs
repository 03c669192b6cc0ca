//! Small blocks, sent a value at a time.

use super::super::batch::{Itinerary, ReferenceRoute, by_side};
use super::super::reference::blocks::FrameBlocks;
use super::super::reference::labels::WORD_LABELS;
use super::super::reference::sets::{image_of, members};
use super::super::turned::UNWANTED;
use super::{Inbox, result_only};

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
    inboxes: &mut [Inbox],
) {
    let ((supply, transition), batch) = (itinerary.ends(route), itinerary.batch);
    let (mover, ends_distance) = (transition.mover(), transition.ends_distance);
    let images = &supply.order.board.images[usize::from(route.symmetry)];
    let (vacated, entered) = (image_of(transition.vacated, images), image_of(transition.entered, images));
    let [of_rows, of_columns] = itinerary.turned_sets(route);
    let (words, width) = (supply.wanted[0].len(), supply.order.labels[1].len());
    for (number, block) in blocks.list.iter().enumerate() {
        if (block.officers[0] | block.officers[1]) & vacated | entered & !block.officers[mover] != 0 {
            continue;
        }
        let (rows, columns) = (of_rows.sets[block.numbers[0]], of_columns.sets[block.numbers[1]]);
        let [set, group] = by_side(mover, [rows.number, columns.number]);
        if !batch.has_group(group as usize) {
            continue;
        }
        let (inbox, mut start) = (&mut inboxes[group as usize].entries, block.start);
        let geometry = u64::from(set) << 32 | u64::from(route.king) << 8;
        let columns = &of_columns.offsets[columns.offsets as usize..][..width];
        for word in 0..words {
            for bit in members(blocks.rows[number * words + word].into()) {
                let row = of_rows.offsets[rows.offsets as usize + word * WORD_LABELS + bit];
                for (&column, &value) in columns.iter().zip(&values[start..start + width]) {
                    if row + column < UNWANTED {
                        let value = if ends_distance { result_only(value) } else { value };
                        inbox.push(GroupEntry(geometry | u64::from(row + column) << 16 | u64::from(value)));
                    }
                }
                start += width;
            }
        }
    }
}
