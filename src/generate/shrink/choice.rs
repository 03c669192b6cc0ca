//! Rewriting one pack in a smaller form.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::rewrite::{derived, modelled};
use crate::error::Failure;
use crate::format::{Codec, TableSet};
use crate::generate::run::Run;
use crate::index::Class;
use crate::store::{Found, Pack, Staged, folder_of_pack};
use crate::verify::{Ledger, SeenPack};
use crate::{Configuration, Result};

impl Run<'_> {
    /// The smaller form of a home folder's pack of these tables, if it is there and has one, and the pack if
    /// it has passed a check. `report` is told the part that is done.
    pub(crate) fn shrink(
        &self,
        ledger: &Ledger,
        tables: &TableSet,
        report: impl FnMut(f64),
    ) -> Result<Option<(Staged, Option<SeenPack>)>> {
        let (catalog, class) = (self.catalog(), tables.class());
        let mut packs = catalog.of_class(tables.board, class)?.packs.into_iter();
        let pack = packs.find(|pack| pack.contents() == tables && catalog.is_home(pack.path()));
        let Some((pack, shrink)) = pack.zip(self.settings.shrink) else { return Ok(None) };
        // A failure is known by the file's bytes, so another form would hide it.
        if ledger.has_failed(pack.path()) {
            return Err(Failure::Unshrinkable(pack.path().to_owned()).into());
        }
        let are_sound =
            |sources: Vec<Arc<Pack>>| !sources.iter().any(|source| ledger.has_failed(source.path()));
        let shrunk = ledger.see_passed(&pack).and_then(|seen| {
            let file = if pack.codec() != Codec::Derived && self.sources(&pack)?.is_some_and(are_sound) {
                Some(derived(&pack, folder_of_pack(pack.path()))?)
            } else if shrink.recodes(pack.codec()) {
                modelled(&pack, folder_of_pack(pack.path()), || self.go_on(), report)?
            } else {
                None
            };
            Ok(file.map(|file| (file, seen)))
        });
        // Another run may have replaced the pack.
        shrunk.or_else(|fault| if fault.is_not_found() { Ok(None) } else { Err(fault) })
    }

    /// Fails if the values of some packs would be dropped on the strength of a damaged one.
    pub(crate) fn check_sources(&self, packs: &[Arc<Pack>]) -> Result<()> {
        let mut sources = Found::default();
        for pack in packs.iter().filter(|pack| pack.codec() != Codec::Derived) {
            sources.packs.extend(self.sources(pack)?.into_iter().flatten());
        }
        sources
            .checked(|pack| self.go_on().and_then(|()| pack.check()))
            .sound(self.catalog().source())
            .map(drop)
    }

    /// The packs that the values of one can be derived from, if they can. They must be in the same
    /// folder, which may be used without the others.
    fn sources(&self, own: &Pack) -> Result<Option<Vec<Arc<Pack>>>> {
        let tables = own.contents();
        if !Codec::derives_tables(tables) {
            return Ok(None);
        }
        let mut missing: FxHashSet<Configuration> =
            tables.tables().flat_map(|table| table.successors(tables.promotions())).collect();
        let mut sources = Vec::new();
        for class in BTreeSet::from_iter(missing.iter().copied().map(Class::of)) {
            for pack in self.catalog().of_class(tables.board, class)?.packs {
                let before = missing.len();
                if self.catalog().is_home(pack.path())
                    && folder_of_pack(pack.path()) == folder_of_pack(own.path())
                    && pack.codec() != Codec::Derived
                    && pack.contents().pawn_ranks >= tables.pawn_ranks
                {
                    pack.contents().tables().for_each(|table| _ = missing.remove(&table));
                }
                sources.extend((missing.len() < before).then_some(pack));
            }
        }
        Ok(missing.is_empty().then_some(sources))
    }
}
