//! All packs of a folder on this machine, whatever their game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::chess::Collection;
use crate::store::source::local::LocalFiles;
use crate::store::source::{TableSource, or_nothing};

/// The files that are named like packs, by their levels, which are such as `4x4/5-men`.
pub(crate) fn packs_in(folder: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let names = |folder: &Path| or_nothing(LocalFiles::new(1).list(folder, &|_| true), folder);
    let mut levels = BTreeMap::new();
    for tables in names(folder)?.iter().filter_map(|name| Collection::in_name(name)) {
        for men in 2..=tables.board.area() {
            let level = folder.join(tables.level(men));
            let mut packs = Vec::from_iter(names(&level)?.iter().map(|name| level.join(name)));
            packs.retain(|file| Collection::of_file(file).is_some_and(|(_, class)| class.men() == men));
            packs.sort_unstable();
            if !packs.is_empty() {
                levels.insert(format!("{}/{men}-men", tables.folder().display()), packs);
            }
        }
    }
    Ok(levels)
}
