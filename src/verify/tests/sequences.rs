//! Whatever is done to some folders, a table that is called proved is right, and a check here has met it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;

use super::{generated, positions, vouch_for_all};
use crate::format::Codec;
use crate::store::forge;
use crate::{
    Configuration, Depth, Fingerprint, Generator, Metric, Observer, Pieces, Position, Selection, Shrink,
    Tablebase, Value, Verifier,
};

/// Cancels after being asked so many times.
struct Countdown(AtomicIsize);

impl Observer for Countdown {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_sub(1, Relaxed) <= 0
    }
}

/// Three folders, and what an onlooker knows of the checks that were made of them.
struct World<'a> {
    root: TempDir,
    random: Rng,
    selection: &'a Selection,
    truth: &'a FxHashMap<Configuration, Vec<(Position, Value)>>,
    /// The tables that a full check here has been given.
    met: FxHashSet<Configuration>,
    /// The bytes of the files that have failed a comparison, and that no full check has been given since.
    failed: FxHashSet<Vec<u8>>,
    steps: Vec<String>,
}

impl World<'_> {
    fn place(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Some of the folders, in any order.
    fn list(&mut self) -> Vec<PathBuf> {
        let mut list = ["a", "b", "c"].map(|name| self.place(name)).to_vec();
        self.random.shuffle(&mut list);
        list.truncate(self.random.usize(1..=3));
        list
    }

    fn table(&mut self) -> Configuration {
        self.random.choice(Vec::from_iter(self.selection.configurations())).unwrap()
    }

    fn file(&self, tablebase: &Tablebase, table: Configuration) -> Option<(PathBuf, Codec)> {
        tablebase
            .with_pack(self.selection.board, table, |pack| Ok((pack.path().to_owned(), pack.codec())))
            .ok()
    }

    fn step(&mut self) {
        let (list, state, table, kind) =
            (self.list(), self.place("state"), self.table(), self.random.u8(..12));
        let (tablebase, home) = (Tablebase::open_all(&list, Pieces::ALL), &list[0]);
        let is_stopped = self.random.u8(..4) == 0;
        let countdown = Countdown(if is_stopped { self.random.isize(0..200) } else { isize::MAX }.into());
        let part = Selection::named(self.selection.board, [table]);
        let selection = if self.random.u8(..4) == 0 { &part } else { self.selection };
        let generator = Generator::new(&tablebase, selection).state(&state).observer(&countdown);
        let verifier = Verifier::new(&tablebase, selection).state(&state).observer(&countdown);
        self.steps.push(format!("{kind} on {list:?} and {table}, stopped: {is_stopped}"));
        if (1..=4).contains(&kind) {
            let (mut next, mut given) = (Vec::from_iter(selection.configurations()), FxHashSet::default());
            while let Some(table) = next.pop() {
                // Only `generate` goes on to the tables that a selection rests on.
                if given.insert(table) && kind == 1 {
                    next.extend(table.successors(Pieces::ALL));
                }
            }
            self.met.extend(given);
            self.failed.clear();
        }
        match kind {
            0 => _ = generator.run(),
            1 => _ = generator.verify().run(),
            2 => _ = verifier.resume().run(),
            3 | 4 => {
                let everything = Selection { named: Vec::new(), ..selection.clone() };
                let verifier = Verifier::new(&tablebase, &everything).state(&state).observer(&countdown);
                self.met.extend(self.selection.configurations());
                if let Some(report) = verifier.run().ok().filter(|report| report.is_ok()) {
                    assert!(report.is_proved(), "{:#?}", self.steps);
                }
            }
            5 => _ = generator.shrink(Shrink::Quick).shrink_existing(),
            6 => copy(list.last().unwrap(), home),
            7 | 8 => {
                let (position, right) = *self
                    .random
                    .choice(&self.truth[&table])
                    .unwrap_or(&self.truth[&"KvK".parse().unwrap()][0]);
                let own = self.file(&Tablebase::open(home), position.configuration());
                if own.is_some_and(|(_, codec)| codec != Codec::Derived) {
                    let wrong = if right == Value::Draw { Value::Win(7) } else { Value::Draw };
                    forge(home, Metric::Dtm, &[(position, if kind == 7 { wrong } else { right })], None);
                }
            }
            9 => vouch_for_all(home, selection.board, &self.place("their state")),
            10 => _ = verifier.depth(Depth::Sample { size: 50, seed: 0 }).run(),
            _ => {
                let other = [(table, Fingerprint::default()), (table, Fingerprint::from_sum(1))];
                let report =
                    Verifier::new(&tablebase, &part).state(&state).depth(Depth::Quick).expect(&other).run();
                if report.is_ok_and(|report| format!("{:?}", report.problems()).contains("differs from")) {
                    self.failed.extend(self.file(&tablebase, table).map(|(file, _)| fs::read(file).unwrap()));
                }
            }
        }
    }

    /// Checks each table that some list of the folders calls proved, and counts them.
    fn audit(&mut self) -> usize {
        let (list, state) = (self.list(), self.place("state"));
        let (tablebase, all) = (
            Tablebase::open_all(&list, Pieces::ALL),
            Selection { named: Vec::new(), ..self.selection.clone() },
        );
        let manifest = Verifier::new(&tablebase, &all).state(&state).manifest().unwrap_or_default();
        let proved = manifest.iter().filter(|entry| entry.is_proved).map(|entry| entry.configuration);
        let check = |&table: &Configuration| {
            let is_right = self.truth[&table]
                .iter()
                .all(|(position, value)| tablebase.value(position).ok() == Some(*value));
            let has_failed =
                self.failed.contains(&fs::read(self.file(&tablebase, table).unwrap().0).unwrap());
            assert!(
                is_right && self.met.contains(&table) && !has_failed,
                "{table} in {list:?} after {:#?}",
                self.steps
            );
        };
        proved.inspect(check).count()
    }
}

/// Copies a folder's tables and records over another's.
fn copy(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).into_iter().flatten().flatten().filter(|_| from != to) {
        let target = to.join(entry.file_name());
        fs::create_dir_all(to).unwrap();
        if entry.path().is_dir() {
            copy(&entry.path(), &target)
        } else {
            _ = fs::copy(entry.path(), target).unwrap()
        }
    }
}

#[test]
fn no_sequence_of_steps_has_a_wrong_or_unchecked_table_called_proved() {
    let board = "3x3".parse().unwrap();
    let sound = generated(&Selection::named(board, ["KPvK".parse().unwrap(), "KRvKN".parse().unwrap()]));
    let tablebase = Tablebase::open(&sound);
    let tables = Vec::from_iter(tablebase.tables(board).unwrap().iter().map(|table| table.configuration));
    let values = |table| {
        Vec::from_iter(positions(board, table).into_iter().map(|at| (at, tablebase.value(&at).unwrap())))
    };
    let (truth, selection) =
        (&tables.iter().map(|&table| (table, values(table))).collect(), &Selection::named(board, tables));
    let mut proved = 0;
    for seed in 0..30 {
        let (root, random) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
        let (met, failed, steps) = Default::default();
        let mut world = World { root, random, selection, truth, met, failed, steps };
        copy(sound.path(), &world.place("a"));
        for _ in 0..20 {
            world.step();
            proved += world.audit() + world.audit();
        }
    }
    assert!(proved > 1000, "only {proved} tables were ever proved");
}
