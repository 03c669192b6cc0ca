//! The rule that says which tables are proved. Nothing else decides that.

use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::{Ledger, PastCheck};
use crate::probe::{agrees_without, packs_with};
use crate::store::Pack;
use crate::{Board, Configuration, Metric, Result, TableInfo, Tablebase};

/// How far a table can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standing {
    /// It has failed a check here and not passed a full one since, or a proved table has contradicted it, or
    /// the same goes for a table that it rests on.
    Failed,
    /// No record says that it has been checked as it is now.
    Unchecked,
    /// A record that came with its folder says that it has been checked. That is someone else's word.
    Claimed,
    /// Its values follow from those one move later, but not all of those are proved. A WDL table also stays
    /// here until it agrees with a proved table of another metric, since its wins may lead round in a circle.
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

/// The standing of some tables and of all that they rest on, in the files from which a probe would read them.
pub(crate) type Standings = FxHashMap<Configuration, Standing>;

impl Ledger {
    /// The standings of some tables of a tablebase's first metric.
    pub(crate) fn standings(
        &self,
        tablebase: &Tablebase,
        board: Board,
        tables: impl IntoIterator<Item = Configuration>,
    ) -> Result<Standings> {
        let successors = |table: &Configuration| Vec::from_iter(table.successors(tablebase.pieces()));
        let (mut all, mut next) = (FxHashSet::default(), Vec::from_iter(tables));
        while let Some(table) = next.pop() {
            if all.insert(table) {
                next.extend(successors(&table).into_iter().filter(|table| !all.contains(table)));
            }
        }
        let packs = packs_with(tablebase, board, &all)?;
        let of_files = self.standings_of_files(&packs);
        let of_pack = |pack: &Arc<Pack>| match of_files[pack.path()] {
            Standing::Unchecked if self.is_claimed(pack) => Standing::Claimed,
            standing => standing,
        };

        let mut standings: Standings = all.iter().map(|&table| (table, Standing::Unchecked)).collect();
        let damaged = Vec::from_iter(of_files.keys().filter(|file| self.is_damaged(file)).cloned());
        let mut unserved = all;
        // A damaged copy gives way to a later one, unless a probe could get another value from it.
        let (spares, others): (Vec<_>, Vec<_>) = packs.iter().partition(|pack| {
            damaged.iter().any(|file| file == pack.path()) && agrees_without(tablebase, pack, &damaged)
        });
        for pack in others.into_iter().chain(spares) {
            let standing = of_pack(pack);
            standings.extend(
                pack.contents()
                    .tables()
                    .filter(|table| unserved.remove(table))
                    .map(|table| (table, standing)),
            );
        }
        if tablebase.metric() == Metric::Wdl {
            let passed = |table| standings.get(&table) == Some(&Standing::Proved);
            let men = standings.keys().map(|table| table.men()).max().unwrap_or(0);
            let tables = tablebase.catalog().inventory(board, men, passed)?.tables;
            let draws = self.compare_draws(tablebase, board, &tables)?;
            for (table, standing) in &mut standings {
                *standing = match draws.get(table).filter(|draws| draws.is_proved) {
                    Some(draws) if draws.ours == draws.theirs => *standing,
                    Some(_) => Standing::Failed,
                    None => Standing::Consistent.min(*standing),
                };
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
            let packs = serving(tablebase, board, group.iter().copied().collect())?;
            if group.len() == 1 || !packs.iter().any(|pack| self.has_failed(pack.path())) {
                packs.iter().try_for_each(|pack| self.fail(&self.see(&pack.reopened()?)?))?;
            }
        }
        Ok(())
    }

    /// The standing of some packs, by their records and by those of the files that they were checked against.
    fn standings_of_files(&self, packs: &[Arc<Pack>]) -> FxHashMap<PathBuf, Standing> {
        let (mut standings, mut supports) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        let mut next = Vec::from_iter(packs.iter().map(|pack| pack.path().to_owned()));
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

    /// Sets each of some WDL tables beside the most trusted table of another metric that has not failed. Results that
    /// follow from the moves can be wrong only where draws pass for wins and losses, because each leads to the next in
    /// a circle. So it is enough to count the draws. A file that contradicts a proved table is recorded as wrong.
    pub(crate) fn compare_draws(
        &self,
        tablebase: &Tablebase,
        board: Board,
        tables: &[TableInfo],
    ) -> Result<FxHashMap<Configuration, Draws>> {
        let ours: FxHashMap<_, _> = tables.iter().map(|table| (table.configuration, table)).collect();
        let (men, mut found) =
            (ours.keys().map(|table| table.men()).max().unwrap_or(0), FxHashMap::default());
        for metric in [Metric::Dtm, Metric::Dtc, Metric::Dtz] {
            let other = tablebase.only(metric);
            let is_open = |table| {
                ours.contains_key(&table) && !found.get(&table).is_some_and(|draws: &Draws| draws.is_proved)
            };
            let mut theirs = other.catalog().inventory(board, men, is_open)?.tables;
            theirs.retain(|table| table.pawn_ranks == ours[&table.configuration].pawn_ranks);
            let standings = self.standings(&other, board, theirs.iter().map(|table| table.configuration))?;
            for TableInfo { configuration: table, stats, .. } in theirs {
                let is_proved = standings[&table] == Standing::Proved;
                if is_proved || standings[&table] != Standing::Failed && !found.contains_key(&table) {
                    found.insert(
                        table,
                        Draws { ours: ours[&table].stats.draws(), theirs: stats.draws(), metric, is_proved },
                    );
                }
            }
        }
        let refuted = found.iter().filter(|(_, draws)| draws.is_proved && draws.ours != draws.theirs);
        for pack in serving(tablebase, board, refuted.map(|(&table, _)| table).collect())? {
            self.refute(&self.see(&pack.reopened()?)?)?;
        }
        Ok(found)
    }
}

/// The draws of a WDL table, and those of the same table in another metric.
pub(crate) struct Draws {
    pub(crate) ours: u64,
    pub(crate) theirs: u64,
    pub(crate) metric: Metric,
    /// Whether the other table is.
    is_proved: bool,
}

/// The packs from which a probe would read some tables.
fn serving(
    tablebase: &Tablebase,
    board: Board,
    mut tables: FxHashSet<Configuration>,
) -> Result<Vec<Arc<Pack>>> {
    let mut packs = packs_with(tablebase, board, &tables)?;
    packs.retain(|pack| pack.contents().tables().filter(|table| tables.remove(table)).count() > 0);
    Ok(packs)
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
