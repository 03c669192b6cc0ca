//! Telling the source what several packs are about to read, so that it can ask their hosts for all of it at once.

use std::sync::Arc;

use super::Pack;
use crate::Result;
use crate::store::cache::Part;
use crate::store::source::Stretch;

/// The figures of so many packs are asked for together.
const MOST_PACKS: usize = 512;

impl Pack {
    /// For some pages, each with its pack. All packs are of one catalog.
    pub(crate) fn read_pages_ahead(mut pages: Vec<(Arc<Pack>, usize)>) {
        pages.retain(|(pack, page)| pack.is_hosted() && !pack.cache().has_page(pack.signature(), *page));
        let Some(source) = pages.first().map(|(pack, _)| &pack.storage.source) else { return };
        let mut first = Vec::<Stretch>::new();
        for (pack, page) in &pages {
            first.push((&pack.path, pack.entries(*page..page + 1)));
            let lacks_model = pack.cache().get(pack.signature(), Part::Model).is_none();
            first.extend(lacks_model.then(|| (pack.path(), pack.header.model.range.clone())));
        }
        source.read_ahead(&first);
        let places =
            pages.iter().map(|(pack, page)| Ok((pack.path(), pack.places(&[*page])?.swap_remove(0).1)));
        source.read_ahead(&places.collect::<Result<Vec<_>>>().unwrap_or_default());
    }

    /// For the figures of some packs.
    pub(in crate::store) fn read_stats_ahead(packs: &[Arc<Pack>]) {
        for some in packs.chunks(MOST_PACKS) {
            let sections = some.iter().map(|pack| (pack.path(), pack.header.stats.range.clone()));
            some[0].storage.source.read_ahead(&Vec::from_iter(sections));
        }
    }
}
