//! Probing through a source that is not the file system, and distances that are too long for a byte.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::{agrees_without, scan};
use crate::index::Class;
use crate::store::{Stretched, TableSource, recode_pack, revalue, tamper_in};
use crate::{
    Error, Evaluation, Finder, Generator, Metric, Pieces, Position, Prober, Sampler, Selection, Tablebase,
    Value,
};

#[derive(Default)]
struct InMemory {
    files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// The most ranges that one read has asked for.
    most_ranges: AtomicUsize,
}

impl TableSource for InMemory {
    fn has_folder(&self, folder: &Path) -> bool {
        self.list(folder, &|_| true).is_ok()
    }

    fn list(&self, folder: &Path, _: &dyn Fn(Class) -> bool) -> io::Result<Vec<String>> {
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

/// The positions of an ending whose distances are so many plies or more, by their FEN.
fn at_least(plies: u16, tablebase: &Tablebase, selection: &Selection) -> BTreeMap<String, (Position, Value)> {
    let found = Mutex::new(BTreeMap::new());
    let note = |position: &Position, value| {
        found.lock().insert(position.to_string(), (*position, value));
        Ok(())
    };
    scan(tablebase, selection.board, &selection.named, |_, value| value.plies() >= Some(plies), note)
        .unwrap();
    found.into_inner()
}

#[test]
fn every_reader_gives_long_distances_in_every_form() {
    for &(metric, name) in &Stretched::ENDINGS[..4] {
        let (ending, real) = (Stretched::new(metric, name), tempfile::tempdir().unwrap());
        let (selection, folder) = (&ending.selection, ending.folder.path());
        crate::generate(selection, &real).unwrap();
        let mut right = at_least(5, &Tablebase::open(&real).only(metric), selection);
        for (_, value) in right.values_mut() {
            *value = crate::Wdl::from(*value).after(value.plies().unwrap() + Stretched::PLIES);
        }
        let (positions, values): (Vec<_>, Vec<_>) = right.values().copied().unzip();
        let longest = values.iter().filter(|&&value| value > Value::Draw).min().copied().unwrap();

        let check = || {
            let tablebase = ending.tablebase();
            assert!(at_least(5 + Stretched::PLIES, &tablebase, selection) == right, "{metric} {name}");
            let probes = Prober::new(&tablebase).run(&positions).unwrap();
            for (place, (position, &value)) in positions.iter().zip(&values).enumerate() {
                assert_eq!(tablebase.value(position).unwrap(), value);
                assert_eq!(probes.evaluate(place).unwrap(), Evaluation::of(metric, value));
            }
            assert_eq!(Finder::new(&tablebase, selection).longest().collect().unwrap()[0].value, longest);
            let drawn =
                Sampler::new(&tablebase, selection).plies(longest.plies().unwrap()).collect(3).unwrap();
            assert!(
                drawn.iter().all(|position| tablebase.value(position).unwrap().plies() == longest.plies())
            );
        };
        check();
        ending.packs().iter().for_each(|pack| recode_pack(folder, pack));
        check();
        Generator::new(&Tablebase::open(folder), selection).state(folder).shrink_existing().unwrap();
        check();
    }
}

#[test]
fn a_long_byte_without_its_distance_is_damage() {
    let (ending, mate_in_one) = (Stretched::new(Metric::Dtz, "KRvK"), "k3/4/1K2/3R w".parse().unwrap());
    tamper_in(ending.folder.path(), Metric::Dtz, &mate_in_one, Value::Win(200));
    let tablebase = ending.tablebase();
    assert!(tablebase.value(&mate_in_one).unwrap_err().to_string().contains("a long distance is missing"));
    let positions = [mate_in_one];
    assert!(matches!(
        Prober::new(&tablebase).run(&positions).unwrap().evaluate(0),
        Err(Error::Damaged { .. })
    ));
}

#[test]
fn a_copy_with_other_long_distances_is_no_spare() {
    let [ours, theirs] = [(); 2].map(|()| Stretched::new(Metric::Dtz, "KRvK"));
    let agrees = || agrees_without(&ours.tablebase(), &theirs.packs()[0], &[]);
    assert!(agrees());
    revalue(theirs.folder.path(), &theirs.packs()[0], |_, value| {
        if value == Value::Win(127) { Value::Win(129) } else { value }
    });
    assert!(!agrees());
}
