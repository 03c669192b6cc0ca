//! The rule that says which tables are proved. Nothing else decides that.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::{Ledger, PastCheck, SeenPack};
use crate::format::TableSet;
use crate::probe::{agrees_without, packs_with};
use crate::{Board, Configuration, PawnRanks, Result, Tablebase};

/// How far a table can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standing {
    /// It has failed a check here and not passed a full one since, or the same goes for a table that it rests on.
    Failed,
    /// No record says that it has been checked as it is now.
    Unchecked,
    /// A record that came with its folder says that it has been checked. That is someone else's word.
    Claimed,
    /// Its values follow from those one move later, but not all of those are proved.
    Consistent,
    /// This installation has checked it and all that it rests on, and nothing has failed since.
    Proved,
}

impl Standing {
    /// That of something which rests on something of another standing.
    fn resting_on(self, support: Standing) -> Standing {
        match support {
            Standing::Proved => self,
            Standing::Failed => support,
            _ => self.min(Standing::Consistent),
        }
    }
}

/// The standing of some tables and of all that they rest on, in the files from which a probe would read them,
/// or else in their summaries.
pub(crate) type Standings = FxHashMap<Configuration, Standing>;

impl Ledger {
    /// The standings of some tables of a tablebase's first metric.
    pub(crate) fn standings(
        &self,
        tablebase: &Tablebase,
        board: Board,
        tables: impl IntoIterator<Item = Configuration>,
    ) -> Result<Standings> {
        let successors = |table: &Configuration| {
            Vec::from_iter(table.successors(tablebase.collection(board).promotions()))
        };
        let (mut all, mut next) = (FxHashSet::default(), Vec::from_iter(tables));
        while let Some(table) = next.pop() {
            if all.insert(table) {
                next.extend(successors(&table).into_iter().filter(|table| !all.contains(table)));
            }
        }
        let packs = packs_with(tablebase, board, &all)?;
        let summaries = self.summaries_with(tablebase, board, &all)?;
        let gone = summaries.iter().map(|summary| summary.pack.clone());
        let of_files =
            self.standings_of_files(packs.iter().map(|pack| pack.path().into()).chain(gone).collect());
        let of_pack = |pack: &Path, bytes| match of_files[pack] {
            Standing::Unchecked if self.is_claimed(pack, bytes) => Standing::Claimed,
            standing => standing,
        };

        let mut standings: Standings = all.iter().map(|&table| (table, Standing::Unchecked)).collect();
        let damaged = Vec::from_iter(of_files.keys().filter(|file| self.is_damaged(file)).cloned());
        let mut served: FxHashMap<Configuration, PawnRanks> = FxHashMap::default();
        // A damaged copy gives way to a later one, unless a probe could get another value from it.
        let (spares, others): (Vec<_>, Vec<_>) = packs.iter().partition(|pack| {
            damaged.iter().any(|file| file == pack.path()) && agrees_without(tablebase, pack, &damaged)
        });
        for pack in others.into_iter().chain(spares) {
            let standing = of_pack(pack.path(), pack.bytes());
            for table in pack.contents().tables().filter(|table| all.contains(table)) {
                served.entry(table).or_insert_with(|| {
                    standings.insert(table, standing);
                    pack.contents().pawn_ranks
                });
            }
        }
        for summary in &summaries {
            let (standing, ranks) = (of_pack(&summary.pack, summary.bytes()), summary.contents.pawn_ranks);
            for table in summary.contents.tables().filter(|table| all.contains(table)) {
                if served.get(&table) < Some(&ranks) {
                    // A pack with fewer pawn ranks still answers probes, so both count.
                    let probed = served.insert(table, ranks).map(|_| standings[&table]);
                    standings.insert(table, probed.map_or(standing, |probed| probed.min(standing)));
                }
            }
        }
        settle(&mut standings, successors);
        Ok(standings)
    }

    /// Records the failure of each of some groups of tables. Where a figure of a whole group is wrong, that
    /// is put down to those of its tables that have failed by themselves, or else to all.
    pub(crate) fn blame(
        &self,
        tablebase: &Tablebase,
        board: Board,
        groups: &[Vec<Configuration>],
    ) -> Result<()> {
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|group| group.len());
        for group in groups {
            let packs = self.serving(tablebase, board, group.iter().copied().collect())?;
            if group.len() == 1 || !packs.iter().any(|pack| self.has_failed(pack.path())) {
                packs.iter().try_for_each(|pack| self.fail(pack))?;
            }
        }
        Ok(())
    }

    /// The packs from which a probe would read some tables, and the summaries of what those lack.
    fn serving(
        &self,
        tablebase: &Tablebase,
        board: Board,
        tables: FxHashSet<Configuration>,
    ) -> Result<Vec<SeenPack>> {
        let (mut served, mut seen) = (FxHashMap::default(), Vec::new());
        let mut serves = |contents: &TableSet| {
            let is_new = |table: &Configuration| {
                let adds = tables.contains(table) && served.get(table) < Some(&contents.pawn_ranks);
                served.extend(adds.then_some((*table, contents.pawn_ranks)));
                adds
            };
            contents.tables().filter(is_new).count() > 0
        };
        for pack in packs_with(tablebase, board, &tables)?.iter().filter(|pack| serves(pack.contents())) {
            seen.push(self.see(&pack.reopened()?)?);
        }
        for summary in
            self.summaries_with(tablebase, board, &tables)?.iter().filter(|some| serves(&some.contents))
        {
            seen.push(self.see_discarded(summary)?);
        }
        Ok(seen)
    }

    /// The standing of some packs, by their records and by those of the files that they were checked against.
    fn standings_of_files(&self, mut next: Vec<PathBuf>) -> FxHashMap<PathBuf, Standing> {
        let (mut standings, mut supports) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        while let Some(file) = next.pop() {
            standings.entry(file).or_insert_with_key(|file| match self.check_of(file) {
                Some(PastCheck { supports: read, .. }) => {
                    next.extend_from_slice(&read);
                    supports.insert(file.clone(), read);
                    Standing::Proved
                }
                None if self.has_failed(file) || self.is_damaged(file) => Standing::Failed,
                None => Standing::Unchecked,
            });
        }
        settle(&mut standings, |file| supports.get(file).cloned().unwrap_or_default());
        standings
    }
}

/// Lowers each standing by those that it rests on. Twins rest on each other, and are proved together.
fn settle<T: Clone + Eq + Hash>(standings: &mut FxHashMap<T, Standing>, supports: impl Fn(&T) -> Vec<T>) {
    loop {
        let lowered = |(item, &own): (&T, &Standing)| {
            let due = supports(item).iter().fold(own, |own, support| own.resting_on(standings[support]));
            (due != own).then(|| (item.clone(), due))
        };
        let changes = Vec::from_iter(standings.iter().filter_map(lowered));
        if changes.is_empty() {
            return;
        }
        standings.extend(changes);
    }
}
