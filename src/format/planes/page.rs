//! The bands of one page.

use std::ops::Range;

use super::band::{BitPlace, LANES, value_of};
use crate::format::code;
use crate::{Error, Metric, Result};

/// Anything that pages of planes can be read from.
pub(crate) trait PlanePages: Sync {
    /// Gives `take` the number and the coded bytes of each of some pages. It returns `None` for bytes that make no
    /// sense.
    fn read_coded(&self, pages: Range<usize>, take: &mut dyn FnMut(usize, &[u8]) -> Option<()>)
    -> Result<()>;

    /// The error for a file whose pages do not fit its tables.
    fn misshapen(&self) -> Error;
}

/// A band that has rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// The band with a number, if it has a row.
    #[inline]
    pub(crate) fn band_with(&self, number: usize, row: usize) -> Option<PageBand> {
        let place = self.bands.binary_search_by_key(&number, |band| band.number as usize).ok()?;
        Some(self.bands[place]).filter(|band| band.rows >> row & 1 != 0)
    }

    /// The [byte](code) of a position in one of those.
    #[inline]
    pub(crate) fn byte_in(&self, band: PageBand, row: usize, lane: usize) -> u8 {
        let value = value_of(BitPlace::new(band.start, band.rows, row, lane).get(&self.bytes));
        value.map_or(code::ILLEGAL, |value| code::byte(Metric::Wdl, value))
    }

    /// The same, given the numbers of its band, row and lane as the digits of one.
    pub(crate) fn byte(&self, within: usize) -> u8 {
        let (band, row, lane) = (within / LANES / LANES, within / LANES % LANES, within % LANES);
        self.band_with(band, row).map_or(code::ILLEGAL, |band| self.byte_in(band, row, lane))
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.bands) + self.bytes.capacity()
    }
}
