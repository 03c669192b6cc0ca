//! Some packs that were looked for, sorted into the sound and the bad.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::iter::{Either, IntoParallelIterator, ParallelIterator};

use super::lost::lost_tables;
use super::pack::Pack;
use super::source::TableSource;
use super::table_info::{TableInfo, tables_of};
use crate::observer::Meter;
use crate::{Configuration, Error, Observer, PawnRanks, Result};

/// What was found under some names of packs.
#[derive(Default)]
pub(crate) struct Found {
    /// The most useful first: those with all pawn ranks, then those on this machine, then the fastest to read.
    pub(crate) packs: Vec<Arc<Pack>>,
    /// An error for each file that could not be read.
    pub(crate) faults: Vec<Error>,
}

impl Found {
    /// Checks the packs on all cores. One that another run has replaced meanwhile is just left out.
    pub(crate) fn checked(mut self, check: impl Fn(&Pack) -> Result<()> + Sync) -> Found {
        let sort = |pack: Arc<Pack>| check(&pack).map_or_else(Either::Right, |()| Either::Left(pack));
        let (packs, faults): (_, Vec<Error>) = self.packs.into_par_iter().partition_map(sort);
        self.faults.extend(faults.into_iter().filter(|fault| !fault.is_not_found()));
        Found { packs, faults: self.faults }
    }

    /// The same with every checksum of those on this machine. A host's pages are checked as they are read.
    pub(crate) fn checked_nearby(self, observer: &dyn Observer) -> Found {
        let nearby = self.packs.iter().filter(|pack| !pack.is_hosted());
        let meter = Meter::new(observer, nearby.map(|pack| pack.bytes()).sum(), "bytes");
        meter.stage("checking what is there");
        let check =
            |pack: &Pack| meter.go_on().and_then(|()| pack.check()).map(|()| meter.advance(pack.bytes()));
        self.checked(|pack| if pack.is_hosted() { Ok(()) } else { check(pack) })
    }

    /// The packs, unless any file is bad.
    #[cfg(feature = "cli")]
    pub(crate) fn whole(self) -> Result<Vec<Arc<Pack>>> {
        self.faults.into_iter().next().map_or(Ok(self.packs), Err)
    }

    /// Fails if a bad file costs a table.
    pub(crate) fn sound(mut self, source: &dyn TableSource) -> Result<Found> {
        self.forget_spares(source, |_| true);
        if self.faults.is_empty() { Ok(self) } else { Err(self.faults.swap_remove(0)) }
    }

    /// Forgets each bad file whose wanted tables are all in sound ones too.
    pub(super) fn forget_spares(&mut self, source: &dyn TableSource, wanted: impl Fn(Configuration) -> bool) {
        let is_spare = |file: &Path| is_covered(source, file, &self.packs, &wanted).unwrap_or(true);
        self.faults.retain(|fault| !fault.file().is_some_and(is_spare));
    }

    /// Takes out each damaged file whose tables are in sound ones too, if it `is_harmless`.
    pub(crate) fn take_spares(
        &mut self,
        source: &dyn TableSource,
        is_harmless: impl Fn(&Path) -> bool,
    ) -> Vec<Error> {
        let is_spare = |fault: &mut Error| match fault {
            Error::Damaged { path, proper: None, .. } => {
                is_covered(source, path, &self.packs, |_| true) == Some(true) && is_harmless(path)
            }
            _ => false,
        };
        self.faults.extract_if(.., is_spare).collect()
    }

    /// The wanted ones of the packs' tables, each once, the strongest mover first. A pack whose
    /// figures cannot be read joins the bad.
    pub(super) fn tables(&mut self, wanted: impl Fn(Configuration) -> bool) -> Vec<TableInfo> {
        let mut tables = BTreeMap::new();
        let mut add = |info: TableInfo| {
            let Configuration { white, black } = info.configuration;
            let place = tables.entry(Reverse((white.men(), white, black)));
            place.and_modify(|first: &mut TableInfo| first.bytes += info.bytes).or_insert(info);
        };
        self.packs.retain(|pack| pack.contents().tables().any(&wanted));
        Pack::read_stats_ahead(&self.packs);
        self.packs.retain(|pack| {
            let all = tables_of(pack).map_err(|fault| self.faults.push(fault));
            all.map(|all| all.into_iter().filter(|info| wanted(info.configuration)).for_each(&mut add))
                .is_ok()
        });
        tables.into_values().collect()
    }
}

/// Whether some packs have all wanted tables of a bad file; `None` if no table can have such a file.
fn is_covered(
    source: &dyn TableSource,
    file: &Path,
    packs: &[Arc<Pack>],
    wanted: impl Fn(Configuration) -> bool,
) -> Option<bool> {
    let is_held = |table, ranks: PawnRanks| {
        let mut all = packs.iter().map(|pack| pack.contents());
        all.any(|contents| contents.pawn_ranks >= ranks && contents.place(table).is_some())
    };
    if packs.iter().any(|pack| pack.path().file_name() == file.file_name()) {
        return Some(true);
    }
    lost_tables(source, file)
        .map(|lost| lost.tables().all(|table| !wanted(table) || is_held(table, lost.pawn_ranks)))
}
