//! Probing through a source that is not the file system.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::scan;
use crate::{Error, Pieces, Prober, Selection, TableSource, Tablebase};

#[derive(Default)]
struct InMemory {
    files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// The most ranges that one read has asked for.
    most_ranges: AtomicUsize,
}

impl TableSource for InMemory {
    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let name = |file: &PathBuf| Some(file.strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned());
        let mut names = Vec::from_iter(self.files.lock().keys().filter_map(name));
        names.dedup();
        if names.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(names) }
    }

    fn length_and_start(&self, file: &Path, count: usize) -> io::Result<(u64, Vec<u8>)> {
        let bytes = &self.files.lock()[file];
        Ok((bytes.len() as u64, bytes[..count.min(bytes.len())].to_vec()))
    }

    fn read(&self, file: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<Vec<u8>>> {
        self.most_ranges.fetch_max(ranges.len(), Relaxed);
        let bytes = &self.files.lock()[file];
        let parts = ranges.iter().map(|range| bytes.get(range.start as usize..range.end as usize));
        parts.map(|part| Ok(part.ok_or(ErrorKind::UnexpectedEof)?.to_vec())).collect()
    }
}

#[test]
fn tables_in_memory_answer_as_their_files_do() {
    let (folder, selection) = (tempfile::tempdir().unwrap(), Selection::through("4x4".parse().unwrap(), 3));
    crate::generate(&selection, &folder).unwrap();
    let (local, source, board) = (Tablebase::open(&folder), Arc::new(InMemory::default()), selection.board);
    for pack in (2..=3).flat_map(|men| local.catalog().of_men(board, men, |_| true).unwrap().packs) {
        let path = Path::new("memory").join(pack.contents().path());
        source.files.lock().insert(path, std::fs::read(pack.path()).unwrap());
    }
    let (tables, all) = (["KPvK", "KvKP"].map(|name| name.parse().unwrap()), Mutex::new(Vec::new()));
    let note = |position: &_, value| {
        all.lock().push((*position, value));
        Ok(())
    };
    scan(&local, board, &tables, |_, _| true, note).unwrap();
    let (positions, values): (Vec<_>, Vec<_>) = all.into_inner().into_iter().unzip();

    let open = || Tablebase::on_source(source.clone(), &["memory".into()], Pieces::ALL);
    let (tablebase, later) = (open(), open());
    let probes = Prober::new(&tablebase).moves().threads(1).run(&positions).unwrap();
    assert!(source.most_ranges.load(Relaxed) > 1, "a batch reads several pages at once");
    for (place, (position, &value)) in positions.iter().zip(&values).enumerate() {
        assert_eq!(tablebase.value(position).unwrap(), value);
        assert_eq!(probes.analyse(place).unwrap().value, Some(value));
    }
    assert_eq!(tablebase.tables(board).unwrap().len(), local.tables(board).unwrap().len());

    // One probe leaves the file's header in memory, but not yet the page.
    later.value(&positions[0]).unwrap();
    source.files.lock().values_mut().for_each(|bytes| bytes.truncate(120));
    assert!(matches!(later.value(&positions[0]), Err(Error::Damaged { .. })));
}
