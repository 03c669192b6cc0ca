//! For tests: a wrong value under valid checksums.

use std::path::Path;
use std::sync::Arc;

use super::format::{Codec, Pages, code};
use super::pack::Pack;
use super::tablebase::Tablebase;
use super::writer::PackWriter;
use crate::{Metric, Position, Value};

/// Rewrites the file that holds a position so that it gives `value`. The statistics stay.
pub(crate) fn tamper(folder: &Path, position: &Position, value: Value) {
    tamper_in(folder, Metric::Dtm, position, value);
}

/// The same in any metric.
pub(crate) fn tamper_in(folder: &Path, metric: Metric, position: &Position, value: Value) {
    let pack = holder(folder, metric, position);
    let address = pack.layout().address(position).unwrap();
    let place = pack.layout().starts(address.page, address.geometry)[address.geometry] + address.within;
    let writer = PackWriter::new(folder, pack.contents(), pack.layout(), Codec::Fast).unwrap();
    for page in 0..pack.layout().pages() {
        let mut values = pack.decode(page).unwrap();
        if page == address.page {
            values[place] = code::byte(metric, value);
        }
        writer.append(&[writer.encode(page, &values)]).unwrap();
    }
    writer.finish(&[], &pack.stats().unwrap()).unwrap().publish().unwrap();
}

/// Rewrites the file that holds a position under a model, even if that makes it no smaller.
pub(crate) fn recode(folder: &Path, position: &Position) {
    holder(folder, Metric::Dtm, position).recoded(folder, || Ok(()), |_| ()).unwrap().publish().unwrap();
    assert_eq!(holder(folder, Metric::Dtm, position).codec(), Codec::Modelled);
}

fn holder(folder: &Path, metric: Metric, position: &Position) -> Arc<Pack> {
    Tablebase::open(folder)
        .only(metric)
        .with_pack(position.board(), position.configuration(), |pack| Ok(pack.clone()))
        .unwrap()
}
