//! Draws that are stored as wins and losses, each of which follows from its moves. No fingerprint is shipped for these
//! boards, so only the proof can tell.

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::{generated, images, positions};
use crate::error::Failure;
use crate::store::{forge, forge_bytes, pack_of};
use crate::{
    Configuration, Error, Generator, Metric, Pieces, Position, Role, Selection, Standing, Stats, Tablebase,
    Value, Verifier,
};

/// Some drawn positions of an ending with either side to move, each once, and the moves between them.
struct DrawnPositions {
    folder: TempDir,
    selection: Selection,
    all: Vec<Position>,
    children: Vec<Vec<usize>>,
    /// Whether each is stalemate, or has a move to any other draw.
    can_leave: Vec<bool>,
}

impl DrawnPositions {
    fn new(board: &str, name: &str, is_wanted: impl Fn(&Position) -> bool) -> DrawnPositions {
        let (board, table): (_, Configuration) = (board.parse().unwrap(), name.parse().unwrap());
        let mut tables = vec![table, table.twin()];
        tables.dedup();
        let selection = Selection { metric: Metric::Wdl, ..Selection::named(board, tables.clone()) };
        let folder = generated(&selection);
        let tablebase = Tablebase::open(&folder).only(Metric::Wdl);
        let is_drawn = |position: &Position| tablebase.value(position).unwrap() == Value::Draw;
        let key = |position: &Position| {
            let place = |pack: &std::sync::Arc<crate::store::Pack>| {
                let addresses = images(position).into_iter().map(|image| pack.address(&image).unwrap());
                Ok(addresses.map(|address| (address.page, address.within)).min())
            };
            (position.configuration(), tablebase.with_pack(board, position.configuration(), place).unwrap())
        };
        let all = tables.into_iter().flat_map(|table| positions(board, table));
        let all = Vec::from_iter(all.filter(|position| is_wanted(position) && is_drawn(position)));
        let numbers = FxHashMap::from_iter(all.iter().map(key).zip(0..));
        let moves = |position: &Position| {
            let after = position.legal_moves(Pieces::ALL).map(|played| position.after(played).unwrap());
            let drawn =
                Vec::from_iter(after.filter(is_drawn).map(|child| numbers.get(&key(&child)).copied()));
            (Vec::from_iter(drawn.iter().copied().flatten()), drawn.is_empty() || drawn.contains(&None))
        };
        let (children, can_leave) = all.iter().map(moves).unzip();
        DrawnPositions { folder, selection, all, children, can_leave }
    }

    /// The value that the moves of each give it.
    fn by_moves(&self, values: &[Value]) -> Vec<Value> {
        let value = |(children, &can_leave): (&Vec<usize>, &bool)| match children {
            _ if children.iter().any(|&child| values[child] == Value::Loss(1)) => Value::Win(1),
            _ if !can_leave && children.iter().all(|&child| values[child] == Value::Win(1)) => Value::Loss(1),
            _ => Value::Draw,
        };
        self.children.iter().zip(&self.can_leave).map(value).collect()
    }

    /// What some first values come to, once each follows from its moves.
    fn settled(&self, first: impl Fn(usize) -> Value) -> Vec<Value> {
        let mut values = Vec::from_iter((0..self.all.len()).map(first));
        while let Some(next) = Some(self.by_moves(&values)).filter(|next| *next != values) {
            values = next;
        }
        values
    }

    /// A false loss whose only way out leads to a win by a move back, up to symmetry; and all that follows from those.
    fn circle_of_two(&self) -> Option<Vec<Value>> {
        let pair = (0..self.all.len()).filter(|&lost| !self.can_leave[lost]).find_map(|lost| {
            let (children, won) = (&self.children[lost], self.children[lost][0]);
            (won != lost && children.iter().all(|&child| child == won) && self.children[won].contains(&lost))
                .then_some([lost, won])
        })?;
        Some(self.settled(|at| {
            pair.iter().position(|&it| it == at).map_or(Value::Draw, |it| [Value::Loss(1), Value::Win(1)][it])
        }))
    }

    /// The side with more men wins wherever it can make play go on for ever.
    fn all_circles(&self) -> Vec<Value> {
        self.settled(|at| {
            if self.all[at].configuration() == self.selection.named[0] {
                Value::Win(1)
            } else {
                Value::Loss(1)
            }
        })
    }

    /// The length of the longest circle of false values that one walk finds, which has no position twice.
    fn longest_circle(&self, values: &[Value]) -> usize {
        let (mut places, mut longest) = (vec![None; values.len()], 0);
        for start in (0..values.len()).filter(|&at| values[at] != Value::Draw) {
            let mut path = vec![start];
            while let Some(&last) = path.last() {
                places[last].get_or_insert(path.len() - 1);
                let children = self.children[last].iter().filter(|&&child| values[child] != Value::Draw);
                let on_path = |&child: &usize| places[child].filter(|&place| path.get(place) == Some(&child));
                longest = children
                    .clone()
                    .filter_map(on_path)
                    .fold(longest, |most, place| most.max(path.len() - place));
                match children.clone().find(|&&child| places[child].is_none()) {
                    Some(&child) => path.push(child),
                    None => _ = path.pop(),
                }
            }
        }
        longest
    }

    /// Stores some values, with the statistics that go with them.
    fn store(&self, values: &[Value]) {
        for &table in &self.selection.named {
            let own = self
                .all
                .iter()
                .zip(values)
                .filter(|(it, value)| it.configuration() == table && **value != Value::Draw);
            let pack = pack_of(self.folder.path(), Metric::Wdl, own.clone().next().unwrap().0);
            let ([true_stats], mut stats) =
                (<[Stats; 1]>::try_from(pack.stats().unwrap()).unwrap(), Stats::default());
            stats.add(Metric::Wdl, Value::Win(1), true_stats.wins());
            stats.add(Metric::Wdl, Value::Draw, true_stats.draws() - own.clone().count() as u64);
            stats.add(Metric::Wdl, Value::Loss(1), true_stats.losses() - true_stats.checkmates());
            stats.add(Metric::Wdl, Value::Loss(0), true_stats.checkmates());
            stats.add_stalemates(true_stats.stalemates());
            own.clone().for_each(|(_, &value)| stats.add(Metric::Wdl, value, 1));
            let entries = own
                .flat_map(|(position, &value)| images(position).into_iter().map(move |image| (image, value)));
            forge(self.folder.path(), Metric::Wdl, &Vec::from_iter(entries), Some(&[stats]));
        }
    }

    /// Asserts that the proof finds nothing wrong with some values but that their wins never end: as planes, as bytes,
    /// and shrunk. They have a `circle` of so many positions.
    fn assert_refuted(&self, values: &[Value], circle: usize) {
        let (folder, wins) =
            (self.folder.path(), values.iter().filter(|&&value| value == Value::Win(1)).count());
        let assert_fails = || {
            let (tablebase, state) = (Tablebase::open(folder), tempfile::tempdir().unwrap());
            let verifier = Verifier::new(&tablebase, &self.selection).state(state.path());
            let report = verifier.run().unwrap();
            let endless = report.problems().iter().map(|problem| match problem {
                Error::Failed(Failure::Endless { count, .. }) => *count as usize,
                other => panic!("{other}"),
            });
            // A false win by a pawn move rests on another slice. With the kings on an axis, a position has two entries.
            assert!((circle / 2..=2 * wins).contains(&endless.sum()), "{wins} wins: {:?}", report.problems());
            assert!(verifier.manifest().unwrap().iter().all(|entry| entry.standing == Standing::Failed));
        };
        self.store(values);
        assert_fails();
        for table in &self.selection.named {
            let position = self.all.iter().find(|position| position.configuration() == *table).unwrap();
            forge_bytes(folder, &pack_of(folder, Metric::Wdl, position), &[], None);
        }
        assert_fails();
        let (tablebase, state) = (Tablebase::open(folder), tempfile::tempdir().unwrap());
        Generator::new(&tablebase, &self.selection).state(state.path()).shrink_existing().unwrap();
        assert_fails();
    }
}

#[test]
fn a_circle_of_two_positions_fails_the_proof() {
    for (board, name) in [("4x5", "KNNvK"), ("4x3", "KPPvKPP")] {
        let drawn = DrawnPositions::new(board, name, |_| true);
        drawn.assert_refuted(&drawn.circle_of_two().unwrap(), 2);
    }
}

#[test]
fn a_circle_of_a_thousand_positions_fails_the_proof() {
    // No move leads to a pawn on its first rank, so no other position is affected.
    let has_not_moved = |position: &Position| {
        let (board, pawns) = (position.board(), position.by_role(Role::Pawn));
        pawns.iter().all(|pawn| [0, board.ranks() - 1].contains(&(pawn.index() / board.files())))
    };
    for (board, name) in [("5x6", "KBvK"), ("8x8", "KPvK")] {
        let drawn = DrawnPositions::new(board, name, has_not_moved);
        let values = drawn.all_circles();
        assert!(drawn.longest_circle(&values) >= 1000, "{name}: {}", drawn.longest_circle(&values));
        drawn.assert_refuted(&values, 1000);
    }
}
