//! Folders and addresses as one source.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::address::is_address;
use super::local::LocalFiles;
use super::web::Hosts;
use super::{Stretch, TableSource};
use crate::index::Class;

struct Mixed {
    local: LocalFiles,
    hosts: Hosts,
}

/// The source of some folders and addresses, which keeps at most so many files open.
pub(crate) fn source_of(folders: &[PathBuf], open_files: usize) -> Arc<dyn TableSource> {
    let local = LocalFiles::new(open_files);
    match folders.iter().any(|folder| is_address(folder)) {
        true => Arc::new(Mixed { local, hosts: Hosts::open(folders) }),
        false => Arc::new(local),
    }
}

impl Mixed {
    fn of(&self, path: &Path) -> &dyn TableSource {
        if is_address(path) { &self.hosts } else { &self.local }
    }
}

impl TableSource for Mixed {
    fn list(&self, level: &Path, wanted: &dyn Fn(Class) -> bool) -> io::Result<Vec<String>> {
        self.of(level).list(level, wanted)
    }

    fn length_and_start(&self, file: &Path, count: usize) -> io::Result<(u64, Vec<u8>)> {
        self.of(file).length_and_start(file, count)
    }

    fn read(&self, file: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<Vec<u8>>> {
        self.of(file).read(file, ranges)
    }

    fn has_folder(&self, folder: &Path) -> bool {
        self.of(folder).has_folder(folder)
    }

    fn has_packs(&self, level: &Path) -> io::Result<bool> {
        self.of(level).has_packs(level)
    }

    fn list_ahead(&self, classes: &[(PathBuf, Class)]) {
        self.hosts.list_ahead(classes);
    }

    fn read_ahead(&self, stretches: &[Stretch]) {
        self.hosts.read_ahead(stretches);
    }

    fn distrust(&self, file: &Path) {
        self.of(file).distrust(file);
    }

    fn close(&self, path: &Path) {
        self.local.close(path);
    }
}
