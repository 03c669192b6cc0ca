//! For tests: wrong values under valid checksums.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::{Admission, Pack, PackReader, PackWriter};
use crate::format::planes::{BitPlace, LANES, PlanePage};
use crate::format::{Address, Codec, Pages, code};
use crate::generate::shrink::rewrite::recoded;
use crate::{Board, Configuration, Metric, Position, Selection, Stats, Tablebase, Value, Wdl};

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
    if pack.codec() != Codec::Planes {
        return forge_bytes(folder, &pack, values, stats);
    }
    let addresses =
        Vec::from_iter(values.iter().map(|(position, value)| (pack.address(position).unwrap(), value)));
    forge_planes(folder, &pack, stats, |number, page| {
        for (Address { within, .. }, value) in addresses.iter().filter(|(address, _)| address.page == number)
        {
            let (row, lane) = (within / LANES % LANES, within % LANES);
            let band = page.band(within / LANES / LANES);
            let bits = [!matches!(value, Value::Win(_)), **value != Value::Draw];
            BitPlace::new(band.start, band.rows, row, lane).set(&mut page.bytes, bits);
        }
    });
}

/// Rewrites a pack of planes, with what `change` makes of each page and its number.
pub(crate) fn forge_planes(
    folder: &Path,
    pack: &Pack,
    stats: Option<&[Stats]>,
    change: impl Fn(usize, &mut PlanePage),
) {
    let writer = PackWriter::of_planes(folder, pack.contents(), pack.plane_order()).unwrap();
    for number in 0..pack.plane_order().pages() as usize {
        let mut page = PlanePage::default();
        pack.add_planes(number..number + 1, &mut page, |_, _| {}).unwrap();
        page.bytes.extend([0; 2 * LANES]);
        change(number, &mut page);
        writer.append(&[writer.encode_planes(number, &page)]).unwrap();
    }
    writer.finish(&[], stats.unwrap_or(&pack.stats().unwrap())).unwrap().publish().unwrap();
}

/// Like [`forge`], but it writes a byte for each position, as the first release with WDL did.
pub(crate) fn forge_bytes(folder: &Path, pack: &Pack, values: &[(Position, Value)], stats: Option<&[Stats]>) {
    let (layout, old_stats, metric) = (pack.layout(), pack.stats().unwrap(), pack.contents().metric);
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
    writer.copy_long(pack).unwrap();
    writer.finish(&[], stats.unwrap_or(&old_stats)).unwrap().publish().unwrap();
}

/// Rewrites a pack of DTC or DTZ with the value that `change` gives each entry, and with the statistics of those.
pub(crate) fn revalue(folder: &Path, pack: &Pack, change: impl Fn(&Position, Value) -> Value) {
    let (layout, tables, reader) = (pack.layout(), pack.contents(), PackReader::new(pack, Admission::Always));
    let writer = PackWriter::new(folder, tables, layout, Codec::Fast).unwrap();
    let (mut stats, mut long) =
        (vec![Stats::default(); tables.tables().count()], vec![Vec::new(); layout.pages()]);
    for (page, long) in long.iter_mut().enumerate() {
        let mut bytes = Vec::new();
        for entry in layout.entries(pack.contents().rules, pack, page, |_| true).unwrap() {
            let value = change(&entry.position, reader.value_of(entry.address, entry.byte).unwrap());
            bytes.push(code::byte(tables.metric, value));
            long.extend(
                value
                    .plies()
                    .filter(|&plies| plies >= code::LONG)
                    .map(|plies| (layout.slot(entry.address), plies)),
            );
            let stats = &mut stats[tables.place(entry.position.configuration()).unwrap()];
            stats.add(tables.metric, value, entry.counts.into());
            stats.add_stalemates((entry.counts && entry.position.is_stalemate()).into());
        }
        writer.append(&[writer.encode(page, &bytes)]).unwrap();
    }
    for (page, long) in long.into_iter().enumerate().filter(|(_, long)| !long.is_empty()) {
        writer.append_long(page, &long.into_iter().collect()).unwrap();
    }
    writer.finish(&[], &stats).unwrap().publish().unwrap();
}

/// A 4x4 ending with either side to move, in which every distance but checkmate is [`Stretched::PLIES`] too long.
/// Its long distances are those of four plies or more, and each still follows from its moves.
pub(crate) struct Stretched {
    pub(crate) folder: TempDir,
    pub(crate) selection: Selection,
}

impl Stretched {
    pub(crate) const PLIES: u16 = code::LONG - 4;
    /// With kings on an axis, with twins in one pack and in two, and with pawns whose steps count or end the count.
    pub(crate) const ENDINGS: [(Metric, &str); 6] = [
        (Metric::Dtz, "KRvK"),
        (Metric::Dtz, "KRvKN"),
        (Metric::Dtc, "KPvKP"),
        (Metric::Dtc, "KRvKP"),
        (Metric::Dtc, "KPPvKR"),
        (Metric::Dtz, "KPvK"),
    ];

    pub(crate) fn new(metric: Metric, name: &str) -> Stretched {
        let table: Configuration = name.parse().unwrap();
        let selection = Selection { metric, ..Selection::named(Board::default(), [table, table.twin()]) };
        let ending = Stretched { folder: tempfile::tempdir().unwrap(), selection };
        crate::generate(&ending.selection, &ending.folder).unwrap();
        for pack in ending.packs() {
            revalue(ending.folder.path(), &pack, |_, value| match value.plies() {
                Some(plies @ 1..) => Wdl::from(value).after(plies + Stretched::PLIES),
                _ => value,
            });
        }
        ending
    }

    /// With nothing cached.
    pub(crate) fn tablebase(&self) -> Tablebase {
        Tablebase::open(&self.folder).only(self.selection.metric)
    }

    /// The pack of the ending, and then that of its twin if that is another.
    pub(crate) fn packs(&self) -> Vec<Arc<Pack>> {
        let (tablebase, table) = (self.tablebase(), self.selection.named[0]);
        let pack = |table| tablebase.with_pack(self.selection.board, table, |pack| Ok(pack.clone())).unwrap();
        let mut packs = vec![pack(table), pack(table.twin())];
        packs.dedup_by_key(|pack| pack.path().to_owned());
        packs
    }
}

/// Rewrites the file that holds a position under a model, even if that makes it no smaller.
pub(crate) fn recode(folder: &Path, position: &Position) {
    recode_pack(folder, &pack_of(folder, Metric::Dtm, position));
}

/// The same for any pack.
pub(crate) fn recode_pack(folder: &Path, pack: &Pack) {
    recoded(pack, folder, || Ok(()), |_| ()).unwrap().publish().unwrap();
    assert_eq!(pack.reopened().unwrap().codec(), Codec::Modelled);
}

/// The file that holds a position.
pub(crate) fn pack_of(folder: &Path, metric: Metric, position: &Position) -> Arc<Pack> {
    Tablebase::open(folder)
        .only(metric)
        .with_pack(position.board(), position.configuration(), |pack| Ok(pack.clone()))
        .unwrap()
}
