//! The packs that a batch writes, and which slices they need.
//!
//! A class with the same shape on both sides is stored with White to move only. Black's values are then
//! those of the twin tables with the board flipped. If these are the batch's own tables, solving one slice
//! also solves its flipped image.

use std::sync::Arc;

use super::layout::{EnPassant, Slice};
use super::long::{WrittenPack, add_long_distances};
use super::runtime::Counters;
use super::task::Solver;
use crate::error::Limit;
use crate::format::{Codec, Layout, Stats, TableSet, code};
use crate::store::{Pack, PackWriter, Staged};
use crate::{Color, Fingerprint, Observer, PawnRanks, Result};

/// A pack in the making.
struct Output {
    tables: TableSet,
    layout: Layout,
    writer: PackWriter,
}

/// Where the values with each side to move go.
pub(super) struct Outputs {
    /// By colour, unless both have the same tables.
    packs: Vec<Output>,
    /// How many of them are kept. One that is not only serves White's pawn moves and long distances.
    kept: usize,
    /// For each pack, a finished one with its positions that have no pawn on a first rank; or else none.
    narrower: Vec<Arc<Pack>>,
}

impl Outputs {
    pub(super) fn new(&Solver { batch, catalog, folder, .. }: &Solver, shift: u8) -> Result<Outputs> {
        let mut all = vec![batch.lead.clone(), batch.lead.twin()];
        all.dedup();
        let (mut packs, mut narrower) = (Vec::new(), Vec::new());
        for tables in all {
            let wanted = TableSet { pawn_ranks: PawnRanks::Middle, ..tables.clone() };
            if tables.class().pawns() > 0 && tables != wanted {
                let mut found = catalog.of_class(tables.board, tables.class())?.packs.into_iter();
                narrower.extend(found.find(|pack| {
                    *pack.contents() == wanted && pack.codec().is_fast() && pack.shift() == shift
                }));
            }
            let layout = Layout::new(&tables, tables.class().turn(), shift);
            let writer = PackWriter::new(folder, &tables, &layout, Codec::Fast)?;
            packs.push(Output { tables, layout, writer });
        }
        if narrower.len() < packs.len() {
            narrower.clear();
        }
        Ok(Outputs { packs, kept: batch.outputs().len(), narrower })
    }

    /// The pack that gets the values with a colour to move.
    pub(super) fn of(&self, turn: Color) -> (&Layout, &PackWriter) {
        let Output { layout, writer, .. } = &self.packs[turn as usize % self.packs.len()];
        (layout, writer)
    }

    /// Whether that pack is kept.
    pub(super) fn keeps(&self, turn: Color) -> bool {
        turn as usize % self.packs.len() < self.kept
    }

    /// By the colour to move, the finished packs that a slice can be copied from.
    pub(super) fn narrower(&self, placement: usize) -> Option<[&Pack; 2]> {
        let numbering = &self.packs[0].layout.numbering;
        let is_held = PawnRanks::Middle.admits(numbering.board, numbering.pawns_of(placement as u128));
        Some([&**self.narrower.first()?, &**self.narrower.last()?]).filter(|_| is_held)
    }

    /// The lower placement of each slice that is needed, in order, and by colour whether its values
    /// are to be written.
    pub(super) fn slices(&self) -> Vec<(usize, [bool; 2])> {
        let Output { layout, tables, .. } = &self.packs[0];
        let order = Slice::order(&layout.numbering, |pawns| layout.has_pawns_on(pawns));
        let black_is_needed =
            self.keeps(Color::Black) || tables.class().pawns() > 0 || code::has_long(tables.metric);
        let plan = |placement: usize| {
            if self.packs.len() == 2 {
                return Some((placement, [true, black_is_needed]));
            }
            let image = Slice::lower(&layout.numbering, Slice::flipped(&layout.numbering, placement));
            (placement <= image).then_some((placement, [true, placement < image]))
        };
        order.into_iter().filter_map(plan).collect()
    }

    /// Completes the packs that are kept, given every thread's counts and the captures en passant by the colour to
    /// move. Also gives what the fingerprint of their bytes gains by their long distances.
    pub(super) fn finish(
        self,
        counters: &[[Counters; 2]],
        en_passant: [EnPassant; 2],
        observer: &dyn Observer,
    ) -> Result<(Vec<Staged>, Fingerprint)> {
        let (count, mut all) = (self.packs.len(), Vec::new());
        for (number, Output { tables, .. }) in self.packs.iter().enumerate() {
            let mut stats = vec![Stats::default(); tables.tables().count()];
            for counters in counters.iter().flat_map(|sides| sides[number..].iter().step_by(count)) {
                counters.add_to(tables.metric, &mut stats);
            }
            if let Some(narrower) = self.narrower.get(number) {
                stats
                    .iter_mut()
                    .zip(narrower.stats()?)
                    .for_each(|(all, some)| all.add_stalemates(some.stalemates()));
            }
            all.push(stats);
        }
        let packs =
            self.packs.iter().zip(en_passant).map(|(Output { tables, layout, writer }, en_passant)| {
                WrittenPack { tables, layout, writer, en_passant }
            });
        let gain = add_long_distances(&Vec::from_iter(packs), &mut all[..self.kept], observer)?;
        self.packs.iter().zip(&all).try_for_each(|(pack, stats)| refuse_overflow(&pack.tables, stats))?;
        let kept = self.packs.into_iter().zip(all).take(self.kept);
        Ok((kept.map(|(pack, stats)| pack.writer.finish(&[], &stats)).collect::<Result<_>>()?, gain))
    }
}

/// In DTM a value past the longest distance would pass for a draw. Distances grow one ply at a time, so if none is
/// just past that length, none was cut off.
fn refuse_overflow(tables: &TableSet, stats: &[Stats]) -> Result<()> {
    let longest = code::longest(tables.metric);
    let is_too_long = |(_, stats): &(_, &Stats)| stats.histogram().len() > usize::from(longest) + 1;
    let Some((table, _)) = tables.tables().zip(stats).find(is_too_long) else { return Ok(()) };

    Err(Limit::Distance { board: tables.board, table, metric: tables.metric, plies: longest }.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Batch;
    use crate::{Metric, Selection, Value};

    #[test]
    fn a_distance_in_plies_is_refused_if_no_file_can_hold_it() {
        let selection = Selection { metric: Metric::Dtc, ..Selection::default() };
        let tables = Batch::parse("KRvK", &selection).unwrap().lead;
        for (value, fits) in [(Value::Win(4095), true), (Value::Win(4096), false), (Value::Loss(4096), false)]
        {
            let mut stats = Stats::default();
            stats.add(Metric::Dtc, value, 1);
            assert_eq!(refuse_overflow(&tables, &[stats]).is_ok(), fits, "{value:?}");
        }
    }
}
