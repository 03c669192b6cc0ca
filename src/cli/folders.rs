//! The flag that says where the tables are.

use std::path::PathBuf;

use crate::store::{is_address, split_folders};
use crate::{Pieces, Selection, Tablebase};

pub(super) const DEFAULT_FOLDER: &str = "tables";
pub(super) const FOLDER_VARIABLE: &str = "MINITB_DIR";

#[derive(clap::Args)]
pub(crate) struct Folders {
    /// The folder of the tables, for all boards, or the http(s) address of a published one. Several are all read, and
    /// filled in turn; of a list as in PATH, only the first is written to
    #[arg(long, env = FOLDER_VARIABLE, hide_env_values = true, default_value = DEFAULT_FOLDER, value_name = "DIR")]
    dir: Vec<PathBuf>,
}

impl Folders {
    /// All folders and addresses, with those that may be written to first; never empty.
    pub(super) fn list(&self) -> Vec<PathBuf> {
        self.with_homes().0
    }

    pub(super) fn open(&self, pieces: Pieces) -> Tablebase {
        let (folders, homes) = self.with_homes();
        Tablebase::open_all(folders, pieces).writing_to(homes)
    }

    /// The tables of a selection's game and metric.
    pub(super) fn open_for(&self, selection: &Selection) -> Tablebase {
        self.open(selection.pieces).of_collection(selection.collection())
    }

    /// The list, and how many may be written to.
    fn with_homes(&self) -> (Vec<PathBuf>, usize) {
        let lists = Vec::from_iter(self.dir.iter().map(|value| split_folders(value)));
        let firsts = lists.iter().filter_map(|list| list.first()).filter(|first| !is_address(first));
        let mut all = indexmap::IndexSet::<_>::from_iter(firsts.cloned());
        let homes = all.len();
        all.extend(lists.into_iter().flatten());
        (if all.is_empty() { self.dir.clone() } else { all.into_iter().collect() }, homes)
    }
}
