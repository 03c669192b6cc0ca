//! Taking blocks to the groups that need them.
//!
//! An inbox is a run of *parcels*. Each has the number of its route, that of its set of the mover's officers, the
//! set of its rows, and those rows.

use std::ops::Range;

use super::batch::{ADDRESS_BYTES, Itinerary, ReferenceRoute, by_side};
use super::reference::labels::{LabelWord, WORD_LABELS};
use super::reference::order::ReferenceBlock;
use super::reference::sets::{image_of, members, number_of};
use super::supply::Supply;
use super::transition::{CapturedOfficer, Purpose, Transition};
use crate::format::code::{CHECKMATED, DRAW};

/// So many zeros end an inbox, so that a vector can be read from any of its bytes.
pub(super) const TAIL: usize = 16;

/// The inboxes that one thread fills, so that it needs no lock: by waiting king, group and [`Purpose`].
#[derive(Default)]
pub(super) struct Inboxes {
    all: Vec<Vec<u8>>,
    /// The groups of each waiting king.
    groups: usize,
}

impl Inboxes {
    /// What each group takes beside its parcels.
    pub(super) const GROUP_BYTES: usize = Purpose::COUNT * (size_of::<Vec<u8>>() + 2 * TAIL);

    /// Empties them for another batch. Their memory is kept, unless it has grown beyond `most_bytes`.
    pub(super) fn open(&mut self, kings: usize, groups: usize, most_bytes: usize) {
        let mut bytes = 0;
        for inbox in &mut self.all {
            inbox.clear();
            bytes += inbox.capacity();
        }
        if bytes > most_bytes {
            self.all.clear();
        }
        self.all.resize_with(self.all.len().max(kings * groups * Purpose::COUNT), Vec::new);
        self.groups = groups;
    }

    /// Makes them ready to be read.
    pub(super) fn close(&mut self) {
        self.all.iter_mut().filter(|inbox| !inbox.is_empty()).for_each(|inbox| inbox.extend([0; TAIL]));
    }

    #[inline(always)]
    fn place(&self, slot: usize, group: usize, purpose: Purpose) -> usize {
        (slot * Purpose::COUNT + purpose as usize) * self.groups + group
    }

    /// Takes a block along some routes from its frame.
    #[inline(always)]
    pub(super) fn deliver(&mut self, itinerary: &Itinerary, routes: Range<usize>, block: ReferenceBlock) {
        for number in routes {
            let route = &itinerary.routes[number];
            let (supply, transition) = itinerary.ends(route);
            let origins = &supply.order.board.origins[usize::from(route.symmetry)];
            let [movers, waiting] = by_side(transition.mover(), block.officers);
            let (movers, waiting) = (image_of(movers, origins), image_of(waiting, origins));
            let king = 1 << route.king;
            if (movers | waiting | king) & transition.vacated | transition.entered & !movers != 0 {
                continue;
            }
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
                if itinerary.batch.has_group(group) {
                    let place = self.place(route.slot.into(), group, transition.purpose);
                    append(&mut self.all[place], address, (supply, transition), block);
                }
                captured &= captured.wrapping_sub(1);
                if captured == 0 {
                    break;
                }
            }
        }
    }
}

/// Adds a parcel with the wanted rows of a block.
#[inline(always)]
fn append(
    inbox: &mut Vec<u8>,
    address: u64,
    (supply, transition): (&Supply, &Transition),
    block: ReferenceBlock,
) {
    inbox.extend_from_slice(&address.to_le_bytes());
    for (rows, wanted) in block.rows.iter().zip(&supply.wanted[0]) {
        inbox.extend_from_slice(&(rows & wanted).to_le_bytes());
    }
    let start = inbox.len();
    if !supply.wants_all_rows {
        let mut bytes = block.bytes.chunks_exact(supply.order.labels[1].len());
        for (&rows, wanted) in block.rows.iter().zip(&supply.wanted[0]) {
            for (_, row) in members(rows.into()).zip(&mut bytes).filter(|(bit, _)| wanted >> bit & 1 != 0) {
                inbox.extend_from_slice(row);
            }
        }
    } else if let Some(few) = block.bytes.first_chunk::<16>().filter(|few| few.len() >= block.length) {
        // A copy of a fixed length needs no call.
        inbox.extend_from_slice(few);
        inbox.truncate(start + block.length);
    } else {
        inbox.extend_from_slice(&block.bytes[..block.length]);
    }
    if transition.ends_distance {
        for byte in &mut inbox[start..] {
            // Such a move sees a win or a loss in no plies.
            *byte = if *byte < DRAW {
                (*byte).min(1)
            } else if *byte > DRAW {
                CHECKMATED
            } else {
                DRAW
            };
        }
    }
}

/// A block in an inbox.
pub(super) struct Parcel<'a> {
    pub(super) route: &'a ReferenceRoute,
    pub(super) supply: &'a Supply<'a>,
    pub(super) transition: &'a Transition,
    /// The number of the set of the mover's officers, without one who has just been promoted.
    pub(super) set: usize,
    rows: &'a [[u8; size_of::<LabelWord>()]],
    /// Its rows, and then the rest of the inbox.
    pub(super) bytes: &'a [u8],
}

impl Parcel<'_> {
    /// Calls `visit` with the place of each row's label, and where the row begins.
    #[inline(always)]
    pub(super) fn each_row(&self, mut visit: impl FnMut(usize, usize)) {
        let (width, mut start) = (self.supply.order.labels[1].len(), 0);
        for (word, &rows) in self.rows.iter().enumerate() {
            for bit in members(LabelWord::from_le_bytes(rows).into()) {
                visit(word * WORD_LABELS + bit, start);
                start += width;
            }
        }
    }

    /// Sets where each label's row begins. A label without one gets the zeros at the end.
    #[inline(always)]
    pub(super) fn find_rows(&self, starts: &mut [usize]) {
        let (width, zeros, mut next) = (self.supply.order.labels[1].len(), self.bytes.len() - TAIL, 0);
        for (starts, &rows) in starts.chunks_mut(WORD_LABELS).zip(self.rows) {
            let mut rows = LabelWord::from_le_bytes(rows);
            for start in starts {
                *start = std::hint::select_unpredictable(rows & 1 != 0, next, zeros);
                next += (rows & 1) as usize * width;
                rows >>= 1;
            }
        }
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
    pub(super) fn each(&self, purpose: Purpose, mut visit: impl FnMut(&Parcel)) {
        for inboxes in self.inboxes {
            let mut rest = &inboxes.all[inboxes.place(self.slot, self.group, purpose)][..];
            while rest.len() > TAIL
                && let Some((&address, after)) = rest.split_first_chunk::<ADDRESS_BYTES>()
            {
                let address = u64::from_le_bytes(address);
                let route = &self.itinerary.routes[(address >> 32) as usize];
                let (supply, transition) = self.itinerary.ends(route);
                let (rows, bytes) = after.split_at(size_of_val(&*supply.wanted[0]));
                let (rows, mut count) = (rows.as_chunks().0, 0);
                for &word in rows {
                    count += LabelWord::from_le_bytes(word).count_ones() as usize;
                }
                visit(&Parcel { route, supply, transition, set: address as u32 as usize, rows, bytes });
                rest = &bytes[count * supply.order.labels[1].len()..];
            }
        }
    }
}
