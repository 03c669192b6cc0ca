//! Adding packs to a catalog's *home* folder, which is its first, and removing them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::staging::{Staged, retry_while_in_use};
use crate::chess::Collection;
use crate::format::TableSet;
use crate::index::Class;
use crate::store::Catalog;
use crate::{Board, Error, Observer, Result};

impl Catalog {
    /// The folder that new packs go to.
    pub(crate) fn home(&self) -> &Path {
        self.folders().first().map_or(Path::new("."), PathBuf::as_path)
    }

    /// Whether a pack's path lies in the home folder: below its collection's folder and its level's. One that is kept
    /// for another game is only ever read.
    pub(crate) fn is_home(&self, pack: &Path) -> bool {
        let is_own = |(tables, class): (Collection, Class)| {
            tables.pieces == self.pieces()
                && tables.words(class) == self.collection(tables.board).words(class)
        };
        pack.ancestors().nth(3) == Some(self.home()) && Collection::of_file(pack).is_none_or(is_own)
    }

    /// Where new packs of this many men go.
    pub(crate) fn home_level(&self, board: Board, men: usize) -> PathBuf {
        self.home().join(self.collection(board).level(men))
    }

    /// Gives a finished file its name. Windows does not replace a file that is open.
    pub(crate) fn publish(&self, file: Staged) -> Result<()> {
        self.source().close(file.destination());
        file.publish()
    }

    /// Closes every file, so that none is in the way of a run that replaces it.
    pub(crate) fn close_files(&self) {
        self.folders().iter().for_each(|folder| self.source().close(folder));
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
        let now = self.open(path.to_owned()).and_then(|pack| pack.check());
        if !matches!(now, Err(Error::Damaged { proper: None, .. })) {
            return Ok(());
        }
        self.set_aside(path, observer)
    }

    /// The same for a file that is known to be damaged.
    pub(crate) fn set_aside(&self, path: &Path, observer: &dyn Observer) -> Result<()> {
        if self.is_home(path) {
            self.remove(path)?;
            observer.notice(&format!("removed {}, which is damaged", path.display()));
        } else {
            self.pass_over(path);
            observer.notice(&format!("{} is damaged, and is passed over", path.display()));
        }
        Ok(())
    }

    pub(super) fn remove(&self, path: &Path) -> Result<()> {
        self.source().close(path);
        match retry_while_in_use(|| fs::remove_file(path)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path)(cause)),
            _ => Ok(()),
        }
    }
}
