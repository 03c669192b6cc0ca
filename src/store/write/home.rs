//! Adding packs to a catalog's *home* folders, which are its first on this machine, and removing them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::disks::Disks;
use super::scratch::ScratchFolder;
use super::staging::{MACHINE, Staged, remove_orphans, retry_while_in_use};
use crate::chess::Collection;
use crate::error::Usage;
use crate::format::TableSet;
use crate::index::Class;
use crate::store::{Catalog, is_address};
use crate::{Board, Error, Observer, Result};

impl Catalog {
    /// The folders that new packs go to. There are none if it has only addresses.
    pub(crate) fn homes(&self) -> impl Iterator<Item = &Path> + Clone {
        let local = self.folders().iter().map(PathBuf::as_path).filter(|folder| !is_address(folder));
        local.chain(self.folders().is_empty().then_some(Path::new("."))).take(self.home_count)
    }

    /// Those, for work that must have one.
    pub(crate) fn disks(&self) -> Result<Disks> {
        self.homes().next().map(|_| Disks::new(self.homes())).ok_or(Usage::OnlyAddresses.into())
    }

    /// Whether a pack's path lies in a home folder: below its collection's folder and its level's. One that is kept
    /// for another game is only ever read.
    pub(crate) fn is_home(&self, pack: &Path) -> bool {
        let is_own = |(tables, class): (Collection, Class)| {
            tables.pieces == self.pieces()
                && tables.words(class) == self.collection(tables.board).words(class)
        };
        self.homes().any(|home| home == folder_of_pack(pack)) && Collection::of_file(pack).is_none_or(is_own)
    }

    /// Removes what dead runs have left among the packs of this many men.
    pub(crate) fn remove_orphans(&self, board: Board, men: usize, observer: &dyn Observer) {
        for home in self.homes() {
            remove_orphans(&home.join(self.collection(board).level(men)), observer);
            ScratchFolder::remove_orphans(home, &scratch_prefix());
        }
    }

    /// A folder inside a home, for tables that go with the run.
    pub(crate) fn scratch_in(home: &Path) -> Result<ScratchFolder> {
        let scratch = fs::create_dir_all(home).and_then(|()| ScratchFolder::new(home, &scratch_prefix()));
        scratch.map_err(Error::io("write in", home))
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

    /// Removes the packs in the home folders that a new file has made needless.
    pub(crate) fn remove_covered_by(
        &self,
        file: &Path,
        new: &TableSet,
        observer: &dyn Observer,
    ) -> Result<()> {
        for pack in self.of_class(new.board, new.class())?.packs {
            if self.is_home(pack.path()) && pack.contents() != new && new.covers(pack.contents()) {
                self.remove(pack.path())?;
                let (old, new) = (pack.path().display(), file.display());
                observer.notice(&format!("removed {old}, since {new} has all its positions"));
            }
        }
        Ok(())
    }

    /// Removes a damaged file from a home folder, or from now on passes over one in another.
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

    pub(crate) fn remove(&self, path: &Path) -> Result<()> {
        self.source().close(path);
        match retry_while_in_use(|| fs::remove_file(path)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path)(cause)),
            _ => Ok(()),
        }
    }
}

/// On a network's disk a lock may show only on the machine that holds it, so each looks only at its own.
fn scratch_prefix() -> String {
    format!(".unpacked-{}-", *MACHINE)
}

/// The folder of tables that a pack's path lies in.
pub(crate) fn folder_of_pack(pack: &Path) -> &Path {
    pack.ancestors().nth(3).unwrap_or(pack)
}
