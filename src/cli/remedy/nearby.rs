//! What the folders hold instead of the tables that were asked for, and where those may be.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::Selection;
use crate::chess::Collection;
use crate::cli::folders::DEFAULT_FOLDER;
use crate::format::table_set::in_name;

/// A folder that was named by mistake may be huge.
const MOST_ENTRIES: usize = 500;
/// How many typing mistakes a folder's name may have.
const MOST_TYPOS: usize = 2;

/// The collections that have a subfolder in any of these folders.
pub(super) fn collections(folders: &[PathBuf]) -> Vec<Collection> {
    let paths = folders.iter().flat_map(|folder| entries(folder));
    let names: BTreeSet<String> = paths.map(|path| name(&path)).collect();
    names.iter().filter_map(|name| Collection::in_name(name)).collect()
}

/// The advice to choose another board, if the folders have a selection's game and metric only on others.
pub(crate) fn other_boards(selection: &Selection, folders: &[PathBuf]) -> Option<String> {
    let (there, wanted) = (collections(folders), selection.collection());
    let alike = there.iter().filter(|other| (other.pieces, other.metric) == (wanted.pieces, wanted.metric));
    let boards: Vec<String> = alike.map(|other| other.board.to_string()).collect();
    (!boards.is_empty() && !there.iter().any(|other| other.folder() == wanted.folder()))
        .then(|| format!("or choose one of {} with --board", boards.join(", ")))
}

/// The most men of any table of a selection's collection.
pub(super) fn most_men(selection: &Selection, folders: &[PathBuf]) -> Option<usize> {
    let has_level = |men| {
        let mut files = folders
            .iter()
            .flat_map(|folder| entries(&folder.join(selection.collection().level(men))).collect::<Vec<_>>());
        files.any(|file| in_name(&name(&file)).is_some())
    };
    (2..=selection.board.area()).rfind(|&men| has_level(men))
}

/// The folder of tables that this one is a part of, as `tables/4x4` is of `tables`.
pub(super) fn enclosing(folder: &Path) -> Option<PathBuf> {
    let above = |path: &Path| {
        let is_game =
            |game: &&Path| Collection::in_name(&name(game)).is_some() && game.join("2-men").is_dir();
        Some(openable(path.ancestors().take(3).find(is_game)?.parent()?).to_owned())
    };
    above(folder).or_else(|| above(&folder.canonicalize().ok()?))
}

/// A folder with a selection's game that may have been meant: one inside this one, one with nearly
/// its name, or the default.
pub(super) fn likely(folder: &Path, selection: &Selection) -> Option<PathBuf> {
    let typed = name(folder).to_lowercase();
    let is_alike = |other: &PathBuf| strsim::osa_distance(&name(other).to_lowercase(), &typed) <= MOST_TYPOS;
    let beside = folder.parent().filter(|_| !folder.exists()).into_iter().flat_map(entries).filter(is_alike);
    let mut candidates = entries(folder).chain(beside).chain([DEFAULT_FOLDER.into()]);
    candidates.find(|other| other.join(selection.collection().folder()).is_dir())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let all = openable(folder).read_dir().into_iter().flatten().flatten();
    all.take(MOST_ENTRIES).map(|entry| folder.join(entry.file_name()))
}

/// The parent of a bare name is empty, which the system does not take for the current folder.
fn openable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
