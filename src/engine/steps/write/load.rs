//! The inverse of writing: putting a side of a slice back from its pack.

use parking_lot::Mutex;

use super::locate::BlockLocator;
use crate::Result;
use crate::chess::Symmetry;
use crate::engine::layout::{LabelMaps, Stage};
use crate::engine::runtime::Workers;
use crate::engine::steps::Worker;
use crate::format::code::ILLEGAL;
use crate::store::Pack;

/// Fills a side's values from a pack of just its tables, whose sides differ in shape.
pub(crate) fn load<S: Copy + Sync>(
    stage: Stage<S>,
    workers: &Workers<Worker>,
    pack: &Pack,
    values: &mut [u8],
) -> Result<()> {
    values.fill(ILLEGAL);
    let groups = Vec::from_iter(stage.side.split(values).map(Mutex::new));
    let (layout, all) = (pack.layout(), 0..pack.layout().numbering.per_placement() as usize);
    let placements = stage.slice.placements.iter().zip([Symmetry::IDENTITY, Symmetry::MIRROR_FILES]);
    let pages =
        placements.flat_map(|(&at, symmetry)| layout.pages_of(at, &all).map(move |page| (page, symmetry)));
    workers.each(pages, |worker, page| load_page(stage, pack, page, &groups, &mut worker.maps))
}

/// The symmetry turns the page's board into the slice's.
fn load_page<S: Copy>(
    stage: Stage<S>,
    pack: &Pack,
    (page, symmetry): (usize, Symmetry),
    groups: &[Mutex<&mut [u8]>],
    maps: &mut LabelMaps,
) -> Result<()> {
    let (side, layout, locator) = (stage.side, pack.layout(), BlockLocator::new(stage, symmetry, maps));
    layout.read(pack, page, |block, movers, rows| {
        let [mover, waiter] = block.lineups(layout.numbering.turn);
        let home = locator.home(waiter);
        for image in home.symmetries().filter(|_| !movers.is_empty()) {
            let place = locator.locate_in(home, image, [mover, waiter], maps);
            let first = side.waiter.first_column(stage.engine.turner.square(place.symmetry, waiter.king));
            let slots = maps.places(place.maps[0], layout.movers.len());
            let columns = maps.places(place.maps[1], layout.others.len());
            let mut group = groups[home.group as usize].lock();
            for (&label, row) in movers.iter().zip(rows.chunks(columns.len())) {
                let slot = slots[label as usize] as usize;
                let own =
                    &mut group[side.band_of(place.found, slot / 64).row(slot) * side.waiter.stride + first..];
                columns.iter().zip(row).for_each(|(&column, &byte)| own[column as usize] = byte);
            }
        }
    })
}
