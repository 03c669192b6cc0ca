//! Taking blocks to the groups that need them.
//!
//! | File | Job |
//! |---|---|
//! | [`parcels`] | Sending a block as it is, for its group to sort out |
//! | [`entries`] | Sending each value of a small block with its place in the group, which takes fewer steps |

pub(super) mod entries;
pub(super) mod parcels;

use std::ops::Range;

use super::batch::Itinerary;
use super::reference::blocks::FrameBlocks;
use super::transition::Purpose;
use crate::format::code::{CHECKMATED, DRAW};
use crate::processor::{Processor, vectorised};
use entries::GroupEntry;
use parcels::{Parcel, TAIL};

/// What one thread has sent to one group for one [`Purpose`].
#[derive(Default)]
struct GroupInbox {
    parcels: Vec<u8>,
    entries: Vec<GroupEntry>,
}

/// The inboxes that one thread fills, so that it needs no lock: by waiting king, [`Purpose`] and group.
#[derive(Default)]
pub(super) struct Inboxes {
    all: Vec<GroupInbox>,
    /// The groups of each waiting king.
    groups: usize,
}

impl Inboxes {
    /// What each group takes beside its values.
    pub(super) const GROUP_BYTES: usize = Purpose::COUNT * (size_of::<GroupInbox>() + 2 * TAIL);

    /// Empties them for another batch. Their memory is kept, unless it has grown beyond `most_bytes`.
    pub(super) fn open(&mut self, kings: usize, groups: usize, most_bytes: usize) {
        let mut bytes = 0;
        for GroupInbox { parcels, entries } in &mut self.all {
            bytes += parcels.capacity() + entries.capacity() * size_of::<GroupEntry>();
            parcels.clear();
            entries.clear();
        }
        if bytes > most_bytes {
            self.all.clear();
        }
        self.all.resize_with(self.all.len().max(kings * groups * Purpose::COUNT), GroupInbox::default);
        self.groups = groups;
    }

    /// Makes them ready to be read.
    pub(super) fn close(&mut self) {
        for inbox in self.all.iter_mut().filter(|inbox| !inbox.parcels.is_empty()) {
            inbox.parcels.extend([0; TAIL]);
        }
    }

    /// The place of the first group's.
    #[inline(always)]
    fn start(&self, slot: usize, purpose: Purpose) -> usize {
        (slot * Purpose::COUNT + purpose as usize) * self.groups
    }

    /// Takes some blocks along some routes from their frame.
    pub(super) fn deliver(
        &mut self,
        itinerary: &Itinerary,
        routes: Range<usize>,
        blocks: &FrameBlocks,
        values: &[u8],
    ) {
        for number in routes {
            let route = &itinerary.routes[number];
            let transition = itinerary.ends(route).1;
            let start = self.start(route.slot.into(), transition.purpose);
            let inboxes = &mut self.all[start..start + self.groups];
            if itinerary.supplies.go_as_entries(transition) {
                vectorised!(Processor::chosen(), |_| entries::send(
                    itinerary, route, blocks, values, inboxes
                ));
            } else {
                vectorised!(Processor::chosen(), |simd| parcels::send(
                    simd, itinerary, number, blocks, values, inboxes
                ));
            }
        }
    }
}

/// Has the processor fetch the memory so many bytes past the end of a list. There are too many inboxes for it to
/// foresee that, and a write that must wait holds up all later ones.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn prefetch_past<T>(list: &[T], bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has this instruction, and it never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(list.as_ptr_range().end.cast::<i8>().wrapping_add(bytes));
    }
}

/// How a move that ends the distance sees a position: as won or lost in no plies, or in those of the limit if it needs
/// more.
#[inline(always)]
fn result_only(byte: u8, limit: u8) -> u8 {
    let plies = if byte < DRAW { byte.saturating_sub(1) } else { CHECKMATED - byte };
    let left = if plies > limit { limit } else { 0 };
    match byte {
        0 | DRAW => byte,
        ..DRAW => 1 + left,
        _ => CHECKMATED - left,
    }
}

/// What all threads have delivered to one group.
#[derive(Clone, Copy)]
pub(super) struct Mail<'a> {
    pub(super) itinerary: &'a Itinerary<'a>,
    pub(super) inboxes: &'a [Inboxes],
    /// The place of the group's waiting king in the batch, and the number of its set of waiting officers.
    pub(super) slot: usize,
    pub(super) group: usize,
}

impl Mail<'_> {
    #[inline(always)]
    pub(super) fn each_parcel(&self, purpose: Purpose, mut visit: impl FnMut(&Parcel)) {
        for inboxes in self.inboxes {
            let mut rest = &inboxes.all[inboxes.start(self.slot, purpose) + self.group].parcels[..];
            while let Some(parcel) = Parcel::take(&mut rest, self.itinerary) {
                visit(&parcel);
            }
        }
    }

    #[inline(always)]
    pub(super) fn each_entry(&self, purpose: Purpose, mut visit: impl FnMut(GroupEntry)) {
        for inboxes in self.inboxes {
            for &entry in &inboxes.all[inboxes.start(self.slot, purpose) + self.group].entries {
                visit(entry);
            }
        }
    }
}
