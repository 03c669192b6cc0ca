//! Finding the packs in a list of folders.

use std::cmp::Reverse;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::cache::TableCache;
use super::folder::{Files, Staged, patiently};
use super::found::Found;
use super::pack::{Pack, Storage};
use super::table_info::TableInfo;
use crate::chess::Collection;
use crate::format::table_set::class_in_name;
use crate::format::{Codec, TableSet};
use crate::index::Class;
use crate::{Board, Configuration, Error, Metric, Observer, Pieces, Result};

/// How often a look at the folders is repeated because another run changes them.
pub(super) const LOOKS: usize = 8;

/// The packs of one game and metric. It remembers only what it is told to discard, so it always tells what is there now.
pub(crate) struct Catalog {
    folders: Vec<PathBuf>,
    pieces: Pieces,
    metric: Metric,
    storage: Arc<Storage>,
    passed_over: Mutex<Vec<PathBuf>>,
}

/// What some folders hold of one board, as far as it can be read.
#[derive(Default)]
pub(crate) struct Inventory {
    /// By rising number of men.
    pub(crate) tables: Vec<TableInfo>,
    /// An error for each file whose tables are left out.
    pub(crate) faults: Vec<Error>,
}

impl Inventory {
    /// The tables, unless some are left out.
    pub(crate) fn whole(self) -> Result<Vec<TableInfo>> {
        self.faults.into_iter().next().map_or(Ok(self.tables), Err)
    }
}

impl Catalog {
    /// One for each metric. Their packs keep this many files open between them, and this many bytes decoded.
    pub(super) fn all(folders: &[PathBuf], pieces: Pieces, open_files: usize, cache: u64) -> [Catalog; 4] {
        let storage = Arc::new(Storage { files: Files::new(open_files), cache: TableCache::new(cache) });
        Metric::ALL.map(|metric| Catalog {
            folders: folders.to_vec(),
            pieces,
            metric,
            storage: storage.clone(),
            passed_over: Mutex::default(),
        })
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// The folder that new packs go to.
    pub(crate) fn home(&self) -> &Path {
        self.folders.first().map_or(Path::new("."), PathBuf::as_path)
    }

    /// Whether a pack's path lies in the home folder: below its collection's folder and its level's.
    pub(crate) fn is_home(&self, pack: &Path) -> bool {
        pack.ancestors().nth(3) == Some(self.home())
    }

    pub(crate) fn pieces(&self) -> Pieces {
        self.pieces
    }

    pub(crate) fn collection(&self, board: Board) -> Collection {
        Collection { board, pieces: self.pieces, metric: self.metric }
    }

    /// Whether any folder has a place for a board's packs.
    pub(crate) fn has(&self, board: Board) -> bool {
        self.folders.iter().any(|folder| folder.join(self.collection(board).folder()).is_dir())
    }

    /// Where new packs of this many men go.
    pub(crate) fn home_level(&self, board: Board, men: usize) -> PathBuf {
        self.home().join(self.collection(board).level(men))
    }

    /// The most men that any file of a board has; 0 if it has no file.
    pub(crate) fn most_men(&self, board: Board) -> Result<usize> {
        if !self.has(board) {
            return Ok(0);
        }
        (2..=board.area())
            .try_fold(0, |most, men| Ok(if self.names(board, men)?.is_empty() { most } else { men }))
    }

    pub(crate) fn of_class(&self, board: Board, class: Class) -> Result<Found> {
        self.of_men(board, class.men(), |found| found == class)
    }

    /// The packs of this many men whose class is wanted.
    pub(crate) fn of_men(&self, board: Board, men: usize, wanted: impl Fn(Class) -> bool) -> Result<Found> {
        let look = || {
            let mut found = Found::default();
            for (_, path) in self.names(board, men)?.into_iter().filter(|&(class, _)| wanted(class)) {
                match Pack::open(&self.storage, path) {
                    Ok(pack) => found.packs.push(Arc::new(pack)),
                    Err(fault) => found.faults.push(fault),
                }
            }
            Ok(found)
        };
        let mut found = settled(look, |found| &found.faults)?;
        found.faults.retain(|fault| !fault.is_not_found());
        found.packs.sort_by_key(|pack| {
            (Reverse(pack.contents().pawn_ranks), pack.codec() == Codec::Derived, !pack.codec().is_fast())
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
            let (tables, mut found) = settled(look, |(_, found)| &found.faults)?;
            found.forgive(&wanted);
            all.tables.extend(tables);
            all.faults.extend(found.faults);
        }
        Ok(all)
    }

    /// Packs that the engine can read and that together have these tables.
    pub(crate) fn suppliers(&self, wanted: &TableSet) -> Result<Vec<Arc<Pack>>> {
        let Found { mut packs, faults } = self.of_class(wanted.board, wanted.class())?;
        let mut missing: Vec<_> = wanted.tables().collect();
        packs.retain(|pack| {
            let before = missing.len();
            if pack.codec().is_fast() && pack.contents().pawn_ranks >= wanted.pawn_ranks {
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

    /// Gives a finished file its name. Windows does not replace a file that is open.
    pub(crate) fn publish(&self, file: Staged) -> Result<()> {
        self.storage.files.forget(file.destination());
        file.publish()
    }

    /// Closes every file, so that none is in the way of a run that replaces it.
    pub(crate) fn close_files(&self) {
        self.storage.files.close();
    }

    /// Removes the packs in the home folder that a new one has made needless.
    pub(crate) fn remove_covered_by(&self, new: &TableSet, observer: &dyn Observer) -> Result<()> {
        for pack in self.of_class(new.board, new.class())?.packs {
            if self.is_home(pack.path()) && pack.contents() != new && new.covers(pack.contents()) {
                self.remove(pack.path())?;
                let (old, new) = (pack.path().display(), self.home().join(new.path()));
                observer.notice(&format!("removed {old}, since {} has all its positions", new.display()));
            }
        }
        Ok(())
    }

    /// Removes a damaged file from the home folder, or from now on passes over one in another.
    pub(crate) fn discard(&self, path: &Path, observer: &dyn Observer) -> Result<()> {
        // Another run may have rebuilt it since it was checked.
        let now = Pack::open(&self.storage, path.to_owned()).and_then(|pack| pack.check());
        if !matches!(now, Err(Error::Damaged { proper: None, .. })) {
            return Ok(());
        }
        if self.is_home(path) {
            self.remove(path)?;
            observer.notice(&format!("removed {}, which is damaged", path.display()));
        } else {
            self.pass_over(path);
            observer.notice(&format!("{} is damaged, and is passed over", path.display()));
        }
        Ok(())
    }

    /// From now on acts as if a file were not there.
    pub(crate) fn pass_over(&self, path: &Path) {
        self.passed_over.lock().push(path.to_owned());
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.storage.files.forget(path);
        match patiently(|| fs::remove_file(path)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path)(cause)),
            _ => Ok(()),
        }
    }

    /// The files that are named like packs, folder by folder.
    fn names(&self, board: Board, men: usize) -> Result<Vec<(Class, PathBuf)>> {
        let mut names = Vec::new();
        for folder in &self.folders {
            let folder = folder.join(self.collection(board).level(men));
            let entries = match fs::read_dir(&folder) {
                Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    continue;
                }
                entries => entries.map_err(Error::io("read", &folder))?,
            };
            let start = names.len();
            for entry in entries {
                let entry = entry.map_err(Error::io("read", &folder))?;
                names.extend(
                    entry.file_name().to_str().and_then(class_in_name).map(|class| (class, entry.path())),
                );
            }
            names[start..].sort_unstable();
        }
        names.retain(|(_, path)| !self.passed_over.lock().contains(path));
        Ok(names)
    }
}

/// Looks until no file goes during the look: one that does has its tables in a new file by then.
fn settled<T>(look: impl Fn() -> Result<T>, faults: fn(&T) -> &[Error]) -> Result<T> {
    for _ in 1..LOOKS {
        let seen = look()?;
        if !faults(&seen).iter().any(Error::is_not_found) {
            return Ok(seen);
        }
    }
    look()
}
