//! Which of the tables that a selection asks for are there.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::count::Configurations;
use crate::format::Codec;
use crate::index::Class;
use crate::store::{Inventory, Pack};
use crate::text::grouped;
use crate::{Board, Configuration, Error, PawnRanks, Result, Selection, TableInfo, Tablebase};

/// Why some tables of one number of men are less than all that a selection has of it, if they are.
pub(crate) fn incompleteness(selection: &Selection, level: &[TableInfo]) -> Option<String> {
    let men = level.first()?.configuration.men();
    let wanted = Configurations::of(&Selection { men: Some(men), ..selection.clone() })
        .count(|extent| extent.men == men);
    if (level.len() as u128) < wanted {
        return Some(format!("{} of {} tables", grouped(level.len()), grouped(wanted)));
    }
    let lacks_ranks = selection.pawn_ranks == PawnRanks::All && level.iter().any(TableInfo::is_partial);
    lacks_ranks.then(|| "no pawns on their first rank".into())
}

/// Refuses tables that leave out pawn ranks which a selection has.
pub(crate) fn refuse_partial(selection: &Selection, tables: &[TableInfo]) -> Result<()> {
    let mut partial = tables.iter().filter(|table| table.is_partial()).map(|table| table.configuration);
    let all = partial.clone();
    match partial.next().filter(|_| selection.pawn_ranks == PawnRanks::All) {
        Some(table) => {
            Err(Error::lacking(selection.collection(), table, true).needing(|| selection.covering(all)))
        }
        None => Ok(()),
    }
}

/// The selected tables, by rising number of men. Names or a number of men ask for tables, and
/// one that is missing is an error; other limits only filter what is there. Finding none is an
/// error too.
pub(crate) fn selected_tables(tablebase: &Tablebase, selection: &Selection) -> Result<Vec<TableInfo>> {
    readable_tables(tablebase, selection)?.whole()
}

/// Like [`selected_tables`], but a bad file does not hide the others.
pub(crate) fn readable_tables(tablebase: &Tablebase, selection: &Selection) -> Result<Inventory> {
    let is_selected = |table| selection.contains(table);
    tablebase
        .catalog()
        .inventory(selection.board, selection.most_men(), is_selected)?
        .meeting(tablebase, selection)
}

impl Inventory {
    /// Fails if these tables of a selection are none, or fewer than it asks for.
    pub(crate) fn meeting(mut self, tablebase: &Tablebase, selection: &Selection) -> Result<Inventory> {
        let Inventory { tables, faults, .. } = &mut self;
        if !faults.is_empty() {
            return if tables.is_empty() { Err(faults.swap_remove(0)) } else { Ok(self) };
        }
        if tables.is_empty() && selection.named.is_empty() {
            return Err(Error::NoTables {
                selection: Box::new(selection.clone()),
                folders: tablebase.folders().to_vec(),
            });
        }
        if selection.men.is_some() || !selection.named.is_empty() {
            let there: FxHashSet<Configuration> = tables.iter().map(|table| table.configuration).collect();
            if let Some(absent) = selection.configurations().find(|wanted| !there.contains(wanted)) {
                return Err(Error::missing(selection.collection(), absent).needing(|| selection.clone()));
            }
        }
        Ok(self)
    }
}

/// The tables that are missing, and from which the values of some derived ones among these would come.
pub(crate) fn lacking_sources(
    tablebase: &Tablebase,
    board: Board,
    tables: &[TableInfo],
) -> Result<Vec<Configuration>> {
    let mut rest: FxHashSet<Configuration> = tables.iter().map(|table| table.configuration).collect();
    let mut lacking = FxHashSet::default();
    for pack in packs_with(tablebase, board, &rest)? {
        let served = pack.contents().tables().filter(|table| rest.remove(table));
        let derived = served.filter(|_| pack.codec() == Codec::Derived);
        lacking.extend(derived.flat_map(|table| table.successors(tablebase.collection(board).promotions())));
    }
    for pack in packs_with(tablebase, board, &lacking)? {
        pack.contents().tables().for_each(|table| _ = lacking.remove(&table));
    }
    let mut lacking = Vec::from_iter(lacking);
    lacking.sort_unstable_by_key(|&table| (table.men(), table));
    Ok(lacking)
}

/// The packs that have one of some tables, by rising number of men. Among those of a class, the one
/// that a probe would read comes first.
pub(crate) fn packs_with(
    tablebase: &Tablebase,
    board: Board,
    tables: &FxHashSet<Configuration>,
) -> Result<Vec<Arc<Pack>>> {
    let classes: FxHashSet<Class> = tables.iter().copied().map(Class::of).collect();
    let mut packs = Vec::new();
    for men in (2..=board.area()).filter(|&men| classes.iter().any(|class| class.men() == men)) {
        let mut level = tablebase.catalog().of_men(board, men, |class| classes.contains(&class))?.packs;
        level.retain(|pack| pack.contents().tables().any(|table| tables.contains(&table)));
        // Twins follow each other, and each class those that its promotions lead to.
        level.sort_by_key(|pack| (pack.contents().class().pawns(), pack.contents().class().lead()));
        packs.extend(level);
    }
    Ok(packs)
}
