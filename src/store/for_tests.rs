//! For tests: a wrong value under valid checksums.

use std::path::Path;
use std::sync::Arc;

use super::{Pack, PackWriter};
use crate::format::{Codec, Pages, code};
use crate::generate::shrink::rewrite::recoded;
use crate::{Metric, Position, Stats, Tablebase, Value};

/// Rewrites the file that holds a position so that it gives `value`. The statistics stay.
pub(crate) fn tamper(folder: &Path, position: &Position, value: Value) {
    tamper_in(folder, Metric::Dtm, position, value);
}

/// The same in any metric.
pub(crate) fn tamper_in(folder: &Path, metric: Metric, position: &Position, value: Value) {
    forge(folder, metric, &[(*position, value)], None);
}

/// Rewrites a file so that some of its positions have these values, and perhaps its tables other statistics.
pub(crate) fn forge(folder: &Path, metric: Metric, values: &[(Position, Value)], stats: Option<&[Stats]>) {
    let pack = pack_of(folder, metric, &values[0].0);
    let (layout, old_stats) = (pack.layout(), pack.stats().unwrap());
    let writer = PackWriter::new(folder, pack.contents(), layout, Codec::Fast).unwrap();
    for page in 0..layout.pages() {
        let mut bytes = pack.decode(page).unwrap();
        for (position, value) in values {
            let Some(address) = layout.address(position).filter(|address| address.page == page) else {
                continue;
            };
            bytes[layout.starts(page, address.geometry)[address.geometry] + address.within] =
                code::byte(metric, *value);
        }
        writer.append(&[writer.encode(page, &bytes)]).unwrap();
    }
    writer.finish(&[], stats.unwrap_or(&old_stats)).unwrap().publish().unwrap();
}

/// Rewrites the file that holds a position under a model, even if that makes it no smaller.
pub(crate) fn recode(folder: &Path, position: &Position) {
    recoded(&pack_of(folder, Metric::Dtm, position), folder, || Ok(()), |_| ()).unwrap().publish().unwrap();
    assert_eq!(pack_of(folder, Metric::Dtm, position).codec(), Codec::Modelled);
}

fn pack_of(folder: &Path, metric: Metric, position: &Position) -> Arc<Pack> {
    Tablebase::open(folder)
        .only(metric)
        .with_pack(position.board(), position.configuration(), |pack| Ok(pack.clone()))
        .unwrap()
}
