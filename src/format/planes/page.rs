//! The bands of one page.

use std::ops::Range;

use super::band::{BitPlace, LANES};
use crate::format::{Pages, code};
use crate::{Metric, Result, Value};

/// Anything that pages of planes can be read from.
pub(crate) trait PlanePages: Pages {
    /// Gives `take` the number and the coded bytes of each of some pages. It returns `None` for bytes that make no
    /// sense.
    fn read_coded(&self, pages: Range<usize>, take: &mut dyn FnMut(usize, &[u8]) -> Option<()>)
    -> Result<()>;
}

/// A band that has rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PageBand {
    /// Counts from the first of its page.
    pub(crate) number: u32,
    /// Its first byte.
    pub(crate) start: usize,
    pub(crate) rows: u64,
}

/// The bands of a page in rising order, and their runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlanePage {
    pub(crate) bands: Vec<PageBand>,
    pub(crate) bytes: Vec<u8>,
}

impl PlanePage {
    pub(crate) fn clear(&mut self) {
        self.bands.clear();
        self.bytes.clear();
    }

    /// The band with a number, which may have no rows.
    #[inline]
    pub(crate) fn band(&self, number: usize) -> PageBand {
        let place = self.bands.binary_search_by_key(&number, |band| band.number as usize);
        place.map_or(PageBand::default(), |place| self.bands[place])
    }

    /// The [bytes](code) of a row of one of those, in the eight lanes from a multiple of eight on.
    #[inline(always)]
    pub(crate) fn eight_bytes(&self, band: PageBand, row: usize, lane: usize) -> [u8; 8] {
        if band.rows >> row & 1 == 0 {
            return [code::ILLEGAL; 8];
        }
        let [high, low] =
            BitPlace::new(band.start, band.rows, row, lane).bytes(&self.bytes).map(bits_as_bytes);
        let each = |lanes: u64, value| lanes * u64::from(code::byte(Metric::Wdl, value));
        (each(low & !high, Value::Win(1)) | each(high & !low, Value::Draw) | each(high & low, Value::Loss(1)))
            .to_le_bytes()
    }

    /// The byte of one position, given the numbers of its band, row and lane as the digits of one.
    pub(crate) fn byte(&self, within: usize) -> u8 {
        let (band, row, lane) = (within / LANES / LANES, within / LANES % LANES, within % LANES);
        self.eight_bytes(self.band(band), row, lane / 8 * 8)[lane % 8]
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.bands) + self.bytes.capacity()
    }
}

/// Each bit as a byte that is 0 or 1.
#[inline(always)]
fn bits_as_bytes(bits: u8) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let own_bits = (u64::from(bits) * ONES) & 0x8040_2010_0804_0201;
    ((own_bits + 0x7f * ONES) >> 7) & ONES
}
