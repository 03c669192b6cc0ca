//! Removing the packs of a selection, unless something that stays needs them.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::chess::Collection;
use crate::error::command::{CommandResult, Refused};
use crate::format::{Codec, TableSet};
use crate::index::Class;
use crate::store::{Catalog, Pack, PackSummary, folder_of_pack, is_address, lost_tables, packs_in};
use crate::verify::Ledger;
use crate::{Configuration, Error, Result, Rules, Selection, Tablebase};

/// A file that is to go.
pub(crate) struct PrunedFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: u64,
    tables: TableSet,
    is_derived: bool,
}

/// The files of a selection that can go, each before those that it needs.
pub(crate) struct Pruning {
    tablebase: Tablebase,
    pub(crate) files: Vec<PrunedFile>,
}

impl Pruning {
    /// Those in the home folders with so many men or more. A name stands for its twin too.
    pub(crate) fn new(
        tablebase: &Tablebase,
        selection: &Selection,
        least_men: usize,
    ) -> CommandResult<Pruning> {
        let catalog = tablebase.catalog().nearest();
        catalog.disks()?;
        let is_selected =
            |table: Configuration| selection.contains(table) || selection.contains(table.twin());
        let mut files = Vec::new();
        for men in least_men.max(2)..=selection.most_men() {
            files.extend(files_of(&catalog, selection, men)?);
        }
        files.retain(|file| {
            catalog.is_home(&file.path)
                && file.tables.tables().any(is_selected)
                && (file.tables.pawn_ranks <= selection.pawn_ranks)
        });
        if let Some((file, other)) =
            files.iter().find_map(|file| Some((file, file.tables.tables().find(|&it| !is_selected(it))?)))
        {
            let names = Vec::from_iter(file.tables.tables().map(|table| table.to_string())).join(" ");
            let path = file.path.display();
            return Err(Refused(format!(
                "{path} has {other} too, and a file goes only whole; select all of {names}"
            )));
        }
        files.sort_by_key(|file| {
            Reverse((file.tables.class().men(), file.tables.class().pawns(), file.is_derived))
        });
        let pruning = Pruning { tablebase: tablebase.share(), files };
        pruning.refuse_if_needed(selection.collection()).map(|()| pruning)
    }

    pub(crate) fn run(&self) -> Result<()> {
        let (catalog, ledger) = (self.tablebase.catalog(), Ledger::open(self.tablebase.folders(), None));
        self.files.iter().try_for_each(|PrunedFile { path, .. }| {
            catalog.remove(&PackSummary::path(path))?;
            catalog.remove_marked(path).map(|()| ledger.forget(path))
        })
    }

    /// Goes through the packs that stay, of any game on the board, since games share the tables that they agree on.
    fn refuse_if_needed(&self, all: Collection) -> CommandResult<()> {
        let going = FxHashSet::from_iter(self.files.iter().map(|file| file.path.as_path()));
        let tables = FxHashSet::from_iter(self.files.iter().flat_map(|file| file.tables.tables()));
        let mut holders = Holders { pruning: self, known: FxHashMap::default() };
        for folder in self.tablebase.folders().iter().filter(|folder| !is_address(folder)) {
            for path in
                packs_in(folder)?.into_values().flatten().filter(|path| !going.contains(path.as_path()))
            {
                let is_alike = |(its, _): (Collection, _)| (its.board, its.metric) == (all.board, all.metric);
                let opened = Collection::of_file(&path)
                    .is_some_and(is_alike)
                    .then(|| self.tablebase.catalog().open(path));
                let Some(Ok(pack)) = opened else { continue };
                let moves = pack.contents().tables().flat_map(|table| {
                    table.successors(pack.contents().promotions()).map(move |next| (table, next))
                });
                for (table, next) in moves.filter(|(_, next)| tables.contains(next)) {
                    let (lost, left): (Vec<_>, Vec<_>) =
                        holders.of(&pack, next)?.partition(|it| going.contains(it));
                    // A derived pack is to answer from its own folder alone.
                    let serves =
                        |other: &&Path| pack.codec() != Codec::Derived || folder_of_pack(other) == folder;
                    if lost.iter().any(serves) && !left.iter().any(serves) {
                        return Err(Refused(format!(
                            "{table} in {} stays, and needs {next}; prune that as well, or select less, as with --least-men",
                            pack.path().display()
                        )));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The packs of the classes that have been asked about, in each game.
struct Holders<'a> {
    pruning: &'a Pruning,
    known: FxHashMap<(PathBuf, Rules, Class), Vec<Arc<Pack>>>,
}

impl Holders<'_> {
    /// The files in which a pack's game has a table with its pawn ranks.
    fn of(&mut self, pack: &Pack, table: Configuration) -> Result<impl Iterator<Item = &Path>> {
        let (all, ranks) = (pack.contents().collection(), pack.contents().pawn_ranks);
        let packs = match self.known.entry((all.folder(), all.rules, Class::of(table))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let catalog = self.pruning.tablebase.catalog().of_collection(all);
                place.insert(catalog.of_class(all.board, Class::of(table))?.packs)
            }
        };
        let has = move |other: &&Arc<Pack>| {
            other.contents().pawn_ranks >= ranks && other.contents().place(table).is_some()
        };
        Ok(packs.iter().filter(has).map(|other| other.path()))
    }
}

/// The packs of so many men, with those that are damaged or discarded.
fn files_of(catalog: &Catalog, selection: &Selection, men: usize) -> Result<Vec<PrunedFile>> {
    let file = |path: &Path, tables: &TableSet, is_derived| {
        let found = path.metadata().or_else(|_| PackSummary::path(path).metadata());
        PrunedFile {
            path: path.to_owned(),
            bytes: found.map_or(0, |it| it.len()),
            tables: tables.clone(),
            is_derived,
        }
    };
    let found = catalog.of_men(selection.board, men, |_| true)?;
    let mut files = Vec::from_iter(
        found.packs.iter().map(|it| file(it.path(), it.contents(), it.codec() == Codec::Derived)),
    );
    for fault in found.faults {
        let Error::Damaged { path, proper: None, .. } = &fault else { return Err(fault) };
        files.extend(lost_tables(catalog.source(), path).map(|tables| file(path, &tables, false)));
    }
    let (summaries, _) = catalog.summaries(selection.board, men, |_| true)?;
    files.extend(summaries.iter().map(|summary| file(&summary.pack, &summary.contents, false)));
    Ok(files)
}
