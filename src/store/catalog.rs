//! Finding the packs in a list of folders.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::TableCache;
use super::found::Found;
use super::pack::{Pack, Storage};
use super::source::{TableSource, is_address, or_nothing};
use super::summary::{DiscardedTable, PackSummary};
use super::table_info::TableInfo;
use crate::chess::Collection;
use crate::format::table_set::{EXTENSION, in_name};
use crate::format::{Codec, TableSet};
use crate::index::Class;
use crate::{Board, Configuration, Error, Metric, PawnRanks, Pieces, Result, Rules};

/// How often a look at the folders is repeated because another run changes them.
pub(crate) const MOST_ATTEMPTS: usize = 8;

/// The packs of one game and metric. It remembers only which files to pass over, so it always tells
/// what is there now.
#[derive(Clone)]
pub(crate) struct Catalog {
    pub(super) shared: Arc<SharedFolders>,
    pieces: Pieces,
    metric: Metric,
    /// Those of the game on their board. Any other board has its usual ones.
    rules: Option<Rules>,
    /// How many of the folders on this machine may be changed, from the first on.
    pub(crate) home_count: usize,
    /// Whether it leaves the addresses out.
    is_nearby: bool,
}

/// What the catalogs of all games and metrics have in common.
pub(super) struct SharedFolders {
    list: Vec<PathBuf>,
    addresses: usize,
    storage: Arc<Storage>,
    passed_over: Mutex<Vec<PathBuf>>,
    /// The tables that keep within the limit of some rules, with all that they lead to.
    pub(super) short: Mutex<FxHashSet<(Rules, PawnRanks, Configuration)>>,
}

/// What some folders hold of one board, as far as it can be read.
#[derive(Default)]
pub(crate) struct Inventory {
    /// By rising number of men.
    pub(crate) tables: Vec<TableInfo>,
    /// An error for each file whose tables are left out.
    pub(crate) faults: Vec<Error>,
    /// Those of the tables that have only a summary. A catalog lists none.
    pub(crate) discarded: FxHashMap<Configuration, DiscardedTable>,
}

/// A summary that cannot be read, with the class in its name.
type BadSummary = (Class, Error);

impl Inventory {
    /// The same, with each discarded table in its place among the others.
    pub(crate) fn listing_discarded(mut self) -> Inventory {
        self.tables.retain(|table| !self.discarded.contains_key(&table.configuration));
        self.tables.extend(self.discarded.values().map(|table| table.info.clone()));
        self.tables.sort_by_key(|&TableInfo { configuration: table, .. }| {
            (table.men(), Reverse((table.white.men(), table.white, table.black)))
        });
        self
    }

    /// The tables, unless some are left out.
    pub(crate) fn whole(self) -> Result<Vec<TableInfo>> {
        self.faults.into_iter().next().map_or(Ok(self.tables), Err)
    }
}

impl Catalog {
    /// That of DTM. Its packs, and those of all that are made of it, keep this many bytes decoded between them.
    pub(crate) fn new(
        source: Arc<dyn TableSource>,
        folders: &[PathBuf],
        pieces: Pieces,
        cache: u64,
    ) -> Catalog {
        let (storage, (passed_over, short)) =
            (Storage { source, cache: TableCache::new(cache) }.into(), Default::default());
        let addresses = folders.iter().filter(|folder| is_address(folder)).count();
        let shared = SharedFolders { list: folders.to_vec(), addresses, storage, passed_over, short }.into();
        Catalog { shared, pieces, metric: Metric::Dtm, rules: None, home_count: 1, is_nearby: false }
    }

    pub(crate) fn source(&self) -> &dyn TableSource {
        &*self.shared.storage.source
    }

    /// A new one for the same folders, with a cache of its own.
    pub(crate) fn with_cache(&self, cache: u64) -> Catalog {
        let new = Catalog::new(self.shared.storage.source.clone(), self.folders(), self.pieces, cache);
        Catalog { shared: new.shared, ..*self }
    }

    /// That of the same game with no folder at all.
    #[cfg(feature = "page")]
    pub(crate) fn emptied(&self) -> Catalog {
        Catalog::new(self.shared.storage.source.clone(), &[], self.pieces, 0)
    }

    /// The same with one more folder, which is only read.
    pub(crate) fn with_folder(&self, folder: &Path) -> Catalog {
        let SharedFolders { list, addresses, storage, passed_over, .. } = &*self.shared;
        let (list, passed_over) =
            ([&list[..], &[folder.to_owned()]].concat(), passed_over.lock().clone().into());
        let shared = SharedFolders {
            list,
            addresses: *addresses,
            storage: storage.clone(),
            passed_over,
            short: Mutex::default(),
        };
        Catalog { shared: shared.into(), ..*self }
    }

    /// That of any other collection in the same folders.
    #[cfg(feature = "cli")]
    pub(crate) fn of_collection(&self, Collection { pieces, metric, rules, .. }: Collection) -> Catalog {
        Catalog { pieces, metric, rules: Some(rules), ..self.clone() }
    }

    /// That of another metric.
    pub(crate) fn of_metric(&self, metric: Metric) -> Catalog {
        Catalog { metric, ..self.clone() }
    }

    /// That of the game with these rules.
    pub(crate) fn under(&self, rules: Rules) -> Catalog {
        Catalog { rules: Some(rules), ..self.clone() }
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.shared.list
    }

    pub(crate) fn has_addresses(&self) -> bool {
        self.shared.addresses > 0
    }

    /// That of the folders on this machine, if it has those and addresses too.
    pub(crate) fn nearby(&self) -> Option<Catalog> {
        (1..self.folders().len())
            .contains(&self.shared.addresses)
            .then(|| Catalog { is_nearby: true, ..self.clone() })
    }

    /// That one, or else itself.
    pub(crate) fn nearest(&self) -> Catalog {
        self.nearby().unwrap_or_else(|| self.clone())
    }

    pub(crate) fn pieces(&self) -> Pieces {
        self.pieces
    }

    pub(crate) fn collection(&self, board: Board) -> Collection {
        let rules = self.rules.filter(|rules| rules.board == board).unwrap_or_else(|| Rules::of(board));
        Collection { board, pieces: self.pieces, metric: self.metric, rules }
    }

    /// That, and for a game that lacks some types the one that leaves those out, which has the same tables.
    fn collections(&self, board: Board) -> impl Iterator<Item = Collection> + Clone {
        let own = self.collection(board);
        [own]
            .into_iter()
            .chain((own.types() != own.pieces).then(|| Collection { pieces: own.types(), ..own }))
    }

    /// Whether any folder has a place for a board's packs.
    pub(crate) fn has(&self, board: Board) -> bool {
        let has = |tables: Collection| {
            self.folders().iter().any(|folder| self.source().has_folder(&folder.join(tables.folder())))
        };
        self.collections(board).any(has)
    }

    /// The most men that any file of a board has, in any of its games; 0 if it has no file.
    pub(crate) fn most_men(&self, board: Board) -> Result<usize> {
        if !self.has(board) {
            return Ok(0);
        }
        for men in (2..=board.area()).rev() {
            for (_, level) in self.levels(board, men) {
                if or_nothing(self.source().has_packs(&level), &level)? {
                    return Ok(men);
                }
            }
        }
        Ok(0)
    }

    /// The most men, up to a limit, whose level seems whole. It has the most lopsided class, which few other tables need.
    pub(crate) fn whole_men(&self, board: Board, most: usize) -> Result<usize> {
        for men in (2..=most).rev() {
            let is_lopsided = |class: Class| class.mover.officers == men - 2;
            if !self.files(board, men, &is_lopsided, |_, name| Some(in_name(name)?.0))?.is_empty() {
                return Ok(men);
            }
        }
        Ok(0)
    }

    /// Tells the source that some classes are about to be looked for.
    pub(crate) fn list_ahead(&self, board: Board, classes: &[Class]) {
        let places = |&class: &Class| self.levels(board, class.men()).map(move |(_, level)| (level, class));
        if !classes.is_empty() {
            self.source().list_ahead(&Vec::from_iter(classes.iter().flat_map(places)));
        }
    }

    pub(crate) fn of_class(&self, board: Board, class: Class) -> Result<Found> {
        self.of_men(board, class.men(), |found| found == class)
    }

    /// The packs of this many men whose class is wanted.
    pub(crate) fn of_men(&self, board: Board, men: usize, wanted: impl Fn(Class) -> bool) -> Result<Found> {
        let look = || {
            let mut found = Found::default();
            for (_, path) in self.files(board, men, &wanted, class_of_own)? {
                match self.open(path) {
                    Ok(pack) => found.packs.push(Arc::new(pack)),
                    Err(fault) => found.faults.push(fault),
                }
            }
            Ok(found)
        };
        let mut found = until_stable(look, |found| &found.faults)?;
        found.faults.retain(|fault| !fault.is_not_found());
        found.packs.extend(self.holding_under_limit(board, men, &wanted)?);
        found.packs.sort_by_key(|pack| {
            let (TableSet { pawn_ranks, metric, .. }, codec) = (pack.contents(), pack.codec());
            let slowness =
                [pack.is_hosted(), codec == Codec::Derived, !codec.is_fast(), !codec.is_solvers(*metric)];
            (Reverse(*pawn_ranks), slowness)
        });
        Ok(found)
    }

    /// The wanted tables through this many men.
    pub(crate) fn inventory(
        &self,
        board: Board,
        men: usize,
        wanted: impl Fn(Configuration) -> bool,
    ) -> Result<Inventory> {
        let mut all = Inventory::default();
        for men in 2..=men {
            let look = || self.of_men(board, men, |_| true).map(|mut found| (found.tables(&wanted), found));
            let (tables, mut found) = until_stable(look, |(_, found)| &found.faults)?;
            found.forget_spares(self.source(), &wanted);
            all.tables.extend(tables);
            all.faults.extend(found.faults);
        }
        Ok(all)
    }

    /// The summaries of this many men whose class is wanted and whose packs are gone, and those that are bad.
    pub(crate) fn summaries(
        &self,
        board: Board,
        men: usize,
        wanted: impl Fn(Class) -> bool,
    ) -> Result<(Vec<PackSummary>, Vec<BadSummary>)> {
        let class_of = |tables, name: &str| {
            class_of_own(tables, &format!("{}{EXTENSION}", name.strip_suffix(PackSummary::EXTENSION)?))
        };
        let (names, mut summaries, mut faults) =
            (self.files(board, men, &wanted, class_of)?, Vec::new(), Vec::new());
        let packs =
            if names.is_empty() { Vec::new() } else { self.files(board, men, &wanted, class_of_own)? };
        let packs = FxHashSet::from_iter(packs.into_iter().map(|(_, path)| path));
        for (class, path) in names {
            let pack = path.with_extension(EXTENSION);
            if !packs.contains(&pack) {
                match PackSummary::read(self.source(), &pack) {
                    Ok(summary) => summaries.push(summary),
                    Err(gone) if gone.is_not_found() => {}
                    Err(fault) => faults.push((class, fault)),
                }
            }
        }
        Ok((summaries, faults))
    }

    /// Packs whose codec serves and that together have some tables, in the order in which a probe takes them.
    pub(crate) fn holders(
        &self,
        wanted: &TableSet,
        serves: impl Fn(Codec) -> bool,
    ) -> Result<Vec<Arc<Pack>>> {
        let Found { mut packs, faults } = self.of_class(wanted.board, wanted.class())?;
        let mut missing: Vec<_> = wanted.tables().collect();
        packs.retain(|pack| {
            let before = missing.len();
            if serves(pack.codec()) && pack.contents().pawn_ranks >= wanted.pawn_ranks {
                missing.retain(|&table| pack.contents().place(table).is_none());
            }
            missing.len() < before
        });
        match missing.first() {
            None => Ok(packs),
            Some(&table) => {
                Err(faults.into_iter().next().unwrap_or(Error::missing(wanted.collection(), table)))
            }
        }
    }

    /// From now on acts as if a file were not there.
    pub(crate) fn pass_over(&self, path: &Path) {
        self.shared.passed_over.lock().push(path.to_owned());
    }

    pub(crate) fn open(&self, path: PathBuf) -> Result<Pack> {
        Pack::open(&self.shared.storage, path)
    }

    /// The folders that may have its packs of so many men, each with its collection.
    fn levels(&self, board: Board, men: usize) -> impl Iterator<Item = (Collection, PathBuf)> {
        let folders = self.folders().iter().filter(|folder| !(self.is_nearby && is_address(folder)));
        folders
            .flat_map(move |folder| self.collections(board).map(move |it| (it, folder.join(it.level(men)))))
    }

    /// The files in whose names a wanted class is found, folder by folder.
    fn files(
        &self,
        board: Board,
        men: usize,
        wanted: &dyn Fn(Class) -> bool,
        class_of: impl Fn(Collection, &str) -> Option<Class>,
    ) -> Result<Vec<(Class, PathBuf)>> {
        let mut names = Vec::new();
        for (tables, level) in self.levels(board, men) {
            let (listed, start) = (or_nothing(self.source().list(&level, wanted), &level)?, names.len());
            let file =
                |name: &String| Some((class_of(tables, name).filter(|&it| wanted(it))?, level.join(name)));
            names.extend(listed.iter().filter_map(file));
            names[start..].sort_unstable();
        }
        names.retain(|(_, path)| !self.shared.passed_over.lock().contains(path));
        Ok(names)
    }
}

/// The class in the name of a pack, if that has a collection's rules.
fn class_of_own(tables: Collection, name: &str) -> Option<Class> {
    in_name(name).filter(|&(class, words)| words == tables.words(class)).map(|(class, _)| class)
}

/// Looks until no file goes during the look: one that does has its tables in a new file by then.
fn until_stable<T>(look: impl Fn() -> Result<T>, faults: fn(&T) -> &[Error]) -> Result<T> {
    for _ in 1..MOST_ATTEMPTS {
        let seen = look()?;
        if !faults(&seen).iter().any(Error::is_not_found) {
            return Ok(seen);
        }
    }
    look()
}
