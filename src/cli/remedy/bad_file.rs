//! How to mend a file that is damaged or in the wrong place.

use std::path::{Path, PathBuf};

use super::shell::{generate_command, quoted};
use crate::store::{LocalFiles, lost_tables};

/// For a damaged file.
pub(super) fn rebuild(file: &Path, folders: &[PathBuf]) -> String {
    match rebuild_command(file, folders) {
        Some(command) => format!("rebuild it with `{command}`"),
        None => "no table has such a name in such a place, so remove it".into(),
    }
}

/// For a sound file that belongs somewhere else.
pub(super) fn put_back(file: &Path, proper: &Path, folders: &[PathBuf]) -> String {
    if cfg!(windows) {
        return "move it there, or out of the folder if that place is taken".into();
    }
    if let Some([from, to]) = misnamed_folder(file, proper) {
        return format!("rename its folder with `mv {} {}`", quoted(from), quoted(to));
    }
    let (what, moving) = match proper.parent() {
        Some(level) if !proper.exists() => {
            ("move it there", format!("mkdir -p {} && mv {} {}", quoted(level), quoted(file), quoted(proper)))
        }
        _ => {
            let mut names = (1..).map(|number| file.with_added_extension(format!("spare{number}")));
            let spare = names.find(|name| !name.exists()).unwrap_or_default();
            ("that place is taken, so set it aside", format!("mv {} {}", quoted(file), quoted(&spare)))
        }
    };
    match rebuild_command(file, folders).filter(|_| is_named_as_a_table(file)) {
        Some(command) => format!("{what} and rebuild the file of this name with `{moving} && {command}`"),
        None => format!("{what} with `{moving}`"),
    }
}

/// `generate` writes only to the first folder, and only what no folder has. So the file's own folder
/// goes first, and those with a copy are left out; unless it is read-only, when a copy will have to do.
fn rebuild_command(file: &Path, folders: &[PathBuf]) -> Option<String> {
    let (selection, own) = (lost_tables(&LocalFiles::new(1), file)?.selection(), file.ancestors().nth(3)?);
    if file.parent()?.metadata().is_ok_and(|level| level.permissions().readonly()) {
        return Some(generate_command(&selection, folders));
    }
    let place = file.strip_prefix(own).ok()?;
    let others = folders.iter().filter(|&folder| folder != own && !folder.join(place).exists()).cloned();
    Some(generate_command(&selection, &Vec::from_iter([own.to_owned()].into_iter().chain(others))))
}

/// The subfolder of a game and the free name that it should have, if all of it seems to be another
/// game's. Every game has one file of two men, so that tells whose it is.
fn misnamed_folder<'a>(file: &'a Path, proper: &'a Path) -> Option<[&'a Path; 2]> {
    let (from, to) = (file.ancestors().nth(2)?, proper.ancestors().nth(2)?);
    let files: Vec<PathBuf> =
        from.join("2-men").read_dir().ok()?.flatten().map(|entry| entry.path()).collect();
    (!to.exists() && !files.is_empty() && !files.iter().any(|kings| is_named_as_a_table(kings)))
        .then_some([from, to])
}

/// Whether a file's name and place are those of some tables, whatever it holds.
fn is_named_as_a_table(file: &Path) -> bool {
    lost_tables(&LocalFiles::new(1), file).is_some_and(|lost| file.ends_with(lost.path()))
}
