//! WDL from the tables of another metric.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::engine::{Batch, Workers};
use crate::format::planes::{FullPlanes, PlaneOrder};
use crate::format::{Codec, Stats, TableSet};
use crate::generate::plan::survey::Holdings;
use crate::generate::run::Run;
use crate::store::{Pack, PackWriter, Staged};
use crate::verify::Ledger;
use crate::{Metric, Result, Rules};

/// A task reads so many pages.
const TASK_PAGES: usize = 16;
/// So many pages are encoded before they are written.
const WINDOW_PAGES: usize = 1024;

impl Run<'_> {
    /// The tables of some batches that a run in WDL can take from another metric.
    pub(crate) fn convertible(&self, batches: &[Batch]) -> Result<Holdings> {
        let (mut held, ledger) = (Holdings::default(), self.ledger());
        for tables in batches.iter().filter(|batch| batch.lead.metric == Metric::Wdl).flat_map(Batch::outputs)
        {
            for pack in self.measured(&tables, &ledger)? {
                held.add(pack.contents().tables(), pack.contents().pawn_ranks);
            }
        }
        Ok(held)
    }

    /// The packs with distances that have some of these tables. Those that are shrunk or on a host are left out,
    /// since reading them takes far longer than solving.
    fn measured(&self, tables: &TableSet, ledger: &Ledger) -> Result<Vec<Arc<Pack>>> {
        let rules = Rules { move_limit: None, ..self.selection.collection().rules };
        let (nearby, mut packs) = (self.catalog().nearest(), Vec::new());
        for metric in [Metric::Dtz, Metric::Dtc, Metric::Dtm] {
            packs.extend(nearby.under(rules).of_metric(metric).of_class(tables.board, tables.class())?.packs);
        }
        packs.retain(|pack| {
            pack.contents().overlaps(tables)
                && pack.contents().pawn_ranks == tables.pawn_ranks
                && matches!(pack.codec(), Codec::Fast | Codec::Zstd)
                && !pack.is_hosted()
                && !ledger.has_failed(pack.path())
        });
        Ok(packs)
    }

    /// The pack of some WDL tables for a folder, unless one of them is in no other metric.
    pub(crate) fn convert(&self, tables: &TableSet, folder: &Path) -> Result<Option<Staged>> {
        let (mut stats, mut sources) = (vec![None::<Stats>; tables.tables().count()], Vec::new());
        for pack in self.measured(tables, &self.ledger())? {
            let mut is_needed = false;
            for (table, its) in pack.contents().tables().zip(pack.stats()?) {
                if let Some(own @ None) = tables.place(table).map(|place| &mut stats[place]) {
                    (*own, is_needed) = (Some(its.without_distances()), true);
                }
            }
            sources.extend(is_needed.then_some(pack));
        }
        let Some(stats) = stats.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };

        let (order, mut by_placement) = (PlaneOrder::usual(tables), BTreeMap::<_, Vec<_>>::new());
        for (pack, layout) in sources.iter().map(|pack| (pack, pack.layout())) {
            for placement in 0..layout.numbering.placements() as usize {
                let Some(side) = order.side_of(layout, placement) else { continue };
                let pages = layout.pages_of(placement, &(0..layout.numbering.per_placement() as usize));
                let runs = pages
                    .clone()
                    .step_by(TASK_PAGES)
                    .map(|first| (pack, first..pages.end.min(first + TASK_PAGES)));
                by_placement.entry(side.placement).or_default().extend(runs);
            }
        }
        let (planes, writer) = (FullPlanes::new(&order), PackWriter::of_planes(folder, tables, &order)?);
        let (workers, count) = (
            Workers::<()>::new(self.settings.budget.threads, self.observer),
            order.pages_a_placement() as usize,
        );
        for (placement, runs) in by_placement {
            workers.each(runs.into_iter(), |(), (pack, pages)| planes.add(pack.layout(), &**pack, pages))?;
            for first in (0..count).step_by(WINDOW_PAGES) {
                let encode = |page| writer.encode_planes(placement * count + page, &planes.take(page));
                writer.append(
                    &(first..count.min(first + WINDOW_PAGES)).into_par_iter().map(encode).collect::<Vec<_>>(),
                )?;
            }
        }
        writer.finish(&[], &stats).map(Some)
    }
}
