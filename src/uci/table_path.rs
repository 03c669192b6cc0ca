//! The value of the option `TablePath`.

use std::path::PathBuf;

use crate::error::command::{CommandResult, Refused};
use crate::text::excerpt;

/// Every folder is searched for each table that is missing.
const MOST_FOLDERS: usize = 64;

/// Reads a folder, or a list of them as in PATH, of which at least one must exist.
pub(super) fn read_folders(value: &str) -> CommandResult<Vec<PathBuf>> {
    let whole = PathBuf::from(bare(value));
    if whole.is_dir() {
        return Ok(vec![whole]);
    }
    let parts = std::env::split_paths(value).map(|part| PathBuf::from(bare(&part.to_string_lossy())));
    let list: Vec<PathBuf> =
        parts.filter(|part| !part.as_os_str().is_empty()).take(MOST_FOLDERS + 1).collect();
    if list.len() > MOST_FOLDERS {
        Err(Refused(format!("TablePath takes {MOST_FOLDERS} folders at most; the old one stays")))
    } else if list.iter().any(|folder| folder.is_dir()) {
        Ok(list)
    } else {
        Err(Refused(format!("TablePath `{}` names no folder; the old one stays", excerpt(value))))
    }
}

/// A warning for each of these folders that does not exist.
pub(super) fn absences(folders: &[PathBuf]) -> impl Iterator<Item = String> {
    let absent = folders.iter().filter(|folder| !folder.is_dir());
    absent.map(|folder| format!("warning: there is no folder `{}`", folder.display()))
}

/// A name without the spaces and quotes that people put round it.
fn bare(name: &str) -> &str {
    name.trim_matches(|letter: char| letter.is_whitespace() || letter == '"' || letter == '\'')
}
