//! Reading a pack of planes.

use std::ops::Range;
use std::sync::Arc;

use super::Pack;
use crate::format::Page;
use crate::format::codec::planes;
use crate::format::header::{ENTRY, entry_range};
use crate::format::planes::{PlaneOrder, PlanePage, PlanePages};
use crate::processor::Processor;
use crate::store::cache::{Admission, Decoded, Part};
use crate::{Error, Result};

impl Pack {
    /// The order of a pack of planes.
    pub(crate) fn plane_order(&self) -> &PlaneOrder {
        self.plane_order.get_or_init(|| PlaneOrder::new(self.contents(), self.shift()))
    }

    /// A page of planes, through the cache. It is read unless it is among those read `ahead`.
    pub(in crate::store) fn planes(
        &self,
        number: usize,
        ahead: &[Page],
        admission: Admission,
    ) -> Result<Arc<PlanePage>> {
        if let Some(Decoded::Planes(page)) = self.cache().get(self.signature(), Part::Page(number)) {
            return Ok(page);
        }
        let (mut page, order) = (PlanePage::default(), self.plane_order());
        self.with_chunks(number, ahead, |bytes| {
            planes::decompress(Processor::chosen(), bytes, order, &mut page)
        })?;
        let page = Arc::new(page);
        if self.cache().admits(admission) {
            self.cache().put(self.signature(), Part::Page(number), Decoded::Planes(page.clone()));
        }
        Ok(page)
    }

    /// Decodes some pages of planes into one, past the cache. `added` is told the number of each that has bands.
    pub(crate) fn add_planes(
        &self,
        pages: Range<usize>,
        all: &mut PlanePage,
        mut added: impl FnMut(usize, &mut PlanePage),
    ) -> Result<()> {
        self.read_coded(pages, &mut |number, bytes| {
            planes::decompress(Processor::chosen(), bytes, self.plane_order(), all)
                .map(|()| added(number, all))
        })
    }

    /// The values of a page of [`Pack::layout`]. `instead` is asked about each page of planes that cannot be read.
    pub(crate) fn planes_as_bytes(
        &self,
        page: usize,
        instead: fn(Error) -> Result<Arc<PlanePage>>,
    ) -> Result<Vec<u8>> {
        let read = |number| self.planes(number, &[], Admission::Always).or_else(instead);
        self.plane_order().bytes_of(self.layout(), page, &read)
    }
}

impl PlanePages for Pack {
    fn read_coded(
        &self,
        pages: Range<usize>,
        take: &mut dyn FnMut(usize, &[u8]) -> Option<()>,
    ) -> Result<()> {
        let entries = self.read(std::iter::once(self.entries(pages.clone())))?;
        let mut places = Vec::from_iter(pages.zip(entries[0].chunks(ENTRY).map(entry_range)));
        places.retain(|(_, place)| !place.is_empty());
        self.read_pages(&places)?
            .iter()
            .try_for_each(|page| self.decode_with(page, |bytes| take(page.number, bytes)))
    }
}
