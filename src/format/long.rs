//! The distances in DTC and DTZ that are too long for a byte.
//!
//! Such a value's byte tells only its result. The plies are in a second page, which lists them for one page of
//! values, so a probe reads no more than that.

use super::code::{self, LONG};
use super::layout::{Address, Layout};
use super::page::Pages;
use crate::{Position, Result, Rules};

/// The long distances of one page: the [slot](Layout::slot) of each, in rising order, and its plies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LongDistances(Vec<(u32, u16)>);

impl LongDistances {
    pub(crate) fn get(&self, slot: u32) -> Option<u16> {
        self.0.binary_search_by_key(&slot, |&(slot, _)| slot).ok().map(|place| self.0[place].1)
    }

    /// The bytes that it takes in memory.
    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// For each, in LEB128: the slots that are passed over before it, and its plies beyond [`LONG`].
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, mut next) = (Vec::new(), 0);
        for &(slot, plies) in &self.0 {
            for number in [slot - next, u32::from(plies - LONG)] {
                leb128::write::unsigned(&mut bytes, number.into()).expect("writing to memory succeeds");
            }
            next = slot + 1;
        }
        bytes
    }

    /// The inverse of [`LongDistances::to_bytes`], for a page with so many slots.
    pub(crate) fn from_bytes(mut bytes: &[u8], slots: usize) -> Option<LongDistances> {
        let (mut all, mut next) = (Vec::new(), 0u32);
        while !bytes.is_empty() {
            let mut number = || leb128::read::unsigned(&mut bytes).ok();
            let slot =
                next.checked_add(number()?.try_into().ok()?).filter(|&slot| (slot as usize) < slots)?;
            let plies =
                LONG.checked_add(number()?.try_into().ok()?).filter(|&plies| plies <= code::LONGEST)?;
            all.push((slot, plies));
            next = slot.checked_add(1)?;
        }
        Some(LongDistances(all))
    }
}

impl FromIterator<(u32, u16)> for LongDistances {
    /// The slots must rise, and the plies be long.
    fn from_iter<I: IntoIterator<Item = (u32, u16)>>(all: I) -> LongDistances {
        LongDistances(all.into_iter().collect())
    }
}

/// A value of a page, with what it stands for.
pub(crate) struct StoredEntry {
    /// With White to move.
    pub(crate) position: Position,
    pub(crate) address: Address,
    pub(crate) byte: u8,
    /// Whether the statistics count it. They count one of the two entries of a position with its kings on an axis.
    pub(crate) counts: bool,
}

impl Layout {
    /// Where a value would be in its page if each geometry before its own had every row. Unlike its true place,
    /// that takes no walk through the page.
    pub(crate) fn slot(&self, address: Address) -> u32 {
        (address.geometry * self.movers.len() * self.others.len() + address.within) as u32
    }

    /// The entries of a page whose bytes are wanted, in their order. It is quick if there are none.
    pub(crate) fn entries(
        &self,
        rules: Rules,
        pages: &dyn Pages,
        page: usize,
        is_wanted: impl Fn(u8) -> bool,
    ) -> Result<Vec<StoredEntry>> {
        let (numbering, width, mut found) = (&self.numbering, self.others.len(), Vec::new());
        if !pages.decode(page)?.into_iter().any(&is_wanted) {
            return Ok(found);
        }
        self.read(pages, page, |block, movers, rows| {
            for (within, &byte) in rows.iter().enumerate().filter(|&(_, &byte)| is_wanted(byte)) {
                let labels =
                    [self.movers.all()[movers[within / width] as usize], self.others.all()[within % width]];
                found.push(StoredEntry {
                    position: numbering.position(rules, &numbering.entry(block, labels)),
                    address: Address { page, geometry: block.offset % (1 << self.shift), within },
                    byte,
                    counts: numbering.counts(numbering.share(block), block, labels),
                });
            }
        })?;
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_as_documented() {
        let distances = LongDistances::from_iter([(0, 126), (1, 131), (300, code::LONGEST)]);
        assert_eq!(distances.to_bytes(), [0, 0, 0, 5, 0xaa, 2, 0x81, 0x1f]);
        assert_eq!([1, 2].map(|slot| distances.get(slot)), [Some(131), None]);
        assert_eq!(LongDistances::from_bytes(&distances.to_bytes(), 301), Some(distances));
    }

    #[test]
    fn slots_and_plies_that_no_page_has_are_refused() {
        for bytes in [&[9, 0, 0, 0][..], &[0, 0x82, 0x1f], &[0], &[0xff, 0xff, 0xff, 0xff, 0x7f, 0]] {
            assert_eq!(LongDistances::from_bytes(bytes, 10), None, "{bytes:?}");
        }
    }
}
