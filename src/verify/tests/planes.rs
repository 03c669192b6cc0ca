//! Planes that are wrong under valid checksums.

use fastrand::Rng;

use super::{generated, images, positions, problems, random_positions};
use crate::format::planes::PlanePage;
use crate::store::{forge_bytes, forge_planes, pack_of, tamper_in};
use crate::{Board, Depth, Generator, Metric, Pieces, Position, Selection, Tablebase, Value, Verifier};

fn ending(board: &str, name: &str) -> Selection {
    Selection { metric: Metric::Wdl, ..Selection::named(board.parse().unwrap(), [name.parse().unwrap()]) }
}

fn another(value: Value, random: &mut Rng) -> Value {
    let others = [Value::Win(1), Value::Draw, Value::Loss(1)]
        .into_iter()
        .filter(|&other| other != Metric::Wdl.kept(value));
    random.choice(Vec::from_iter(others)).unwrap()
}

#[test]
fn a_wrong_value_is_named_in_every_kind_of_class_with_any_memory() {
    // Pawns or none, equal shapes, its own twin, a bare king to move and not to move, and several tiles in a group.
    let small = ["KRvKN", "KQvKQ", "KRBvK", "KvKRN", "KPvKP", "KRvKP", "KvKPP"];
    let endings = ["3x3", "3x4", "5x4"].into_iter().flat_map(|board| small.map(|name| ending(board, name)));
    let mut random = Rng::with_seed(1);
    for selection in endings.chain(["KQRRBNNvK", "KvKQRRBNN"].map(|name| ending("3x3", name))) {
        let (folder, table) = (generated(&selection), selection.named[0]);
        for (position, memory) in
            random_positions(selection.board, table, random.fork()).zip([1, 1 << 30, 1 << 30])
        {
            let tablebase = Tablebase::open(&folder).only(Metric::Wdl);
            let right = Metric::Wdl.kept(tablebase.value(&position).unwrap());
            tamper_in(folder.path(), Metric::Wdl, &position, another(right, &mut random));
            let verifier = Verifier::new(&tablebase, &selection).state(folder.path()).memory(memory);
            let found = verifier.run().unwrap().problems()[0].to_string();
            let is_named = |image: &Position| found.contains(&format!("in {image} the table says"));
            assert!(images(&position).iter().any(is_named), "{position}: {found}");
            tamper_in(folder.path(), Metric::Wdl, &position, right);
            assert!(verifier.run().unwrap().is_ok(), "{position}");
        }
    }
}

#[test]
fn a_page_with_other_rows_or_lanes_than_the_legal_ones_is_damage() {
    let changes: [fn(&mut PlanePage); 4] = [
        |page| _ = page.bands.pop(),
        |page| page.bands[0].rows = page.bands[0].rows.rotate_left(1),
        |page| page.bands.iter_mut().for_each(|band| band.number += 1),
        |page| page.bytes.fill(u8::MAX),
    ];
    let selection = ending("4x4", "KRPvKN");
    let folder = generated(&selection);
    let position = random_positions(selection.board, selection.named[0], Rng::with_seed(1)).next().unwrap();
    let pack = pack_of(folder.path(), Metric::Wdl, &position);
    let (changed, sound) = (pack.address(&position).unwrap().page, std::fs::read(pack.path()).unwrap());
    for (number, change) in changes.into_iter().enumerate() {
        let pack = pack_of(folder.path(), Metric::Wdl, &position);
        forge_planes(folder.path(), &pack, None, |at, page| {
            if at == changed {
                change(page)
            }
        });
        let found = problems(&folder, &selection, Depth::Full).concat();
        assert!(found.contains("is damaged"), "change {number}: {found}");
        std::fs::write(pack.path(), &sound).unwrap();
    }
}

#[test]
fn a_damaged_copy_is_not_passed_over_while_a_sound_page_of_it_is_wrong() {
    let selection = ending("7x7", "KRvKN");
    let (ours, theirs) = (generated(&selection), generated(&selection));
    let pack = pack_of(theirs.path(), Metric::Wdl, &"k6/7/7/7/7/1n5/K2R3 w".parse().unwrap());
    let is_later = |position: &Position| pack.address(position).unwrap().page > 0;
    let position = random_positions(selection.board, selection.named[0], Rng::with_seed(1))
        .take(99)
        .find(is_later)
        .unwrap();
    let right = Tablebase::open(&ours).only(Metric::Wdl).value(&position).unwrap();
    for (value, is_ok) in [(right, true), (another(right, &mut Rng::with_seed(1)), false)] {
        std::fs::copy(pack_of(ours.path(), Metric::Wdl, &position).path(), pack.path()).unwrap();
        tamper_in(theirs.path(), Metric::Wdl, &position, value);
        let mut bytes = std::fs::read(pack.path()).unwrap();
        // This is in the first page.
        bytes[200] ^= 1;
        std::fs::write(pack.path(), bytes).unwrap();
        let (tablebase, state) =
            (Tablebase::open_all([&theirs, &ours], Pieces::ALL), tempfile::tempdir().unwrap());
        let report = Verifier::new(&tablebase, &selection).state(state.path()).run().unwrap();
        assert_eq!(report.is_ok(), is_ok, "{:?}", report.problems());
    }
}

#[test]
fn extending_tables_in_bytes_leaves_the_new_ones_proved() {
    let old = Selection { metric: Metric::Wdl, ..Selection::through(Board::default(), 5) };
    let (folder, new) = (generated(&Selection { pawns: Some(0), ..old.clone() }), ending("4x4", "KRBvKRN"));
    let tablebase = Tablebase::open(&folder).only(Metric::Wdl);
    for pack in (2..=5).flat_map(|men| tablebase.catalog().of_men(old.board, men, |_| true).unwrap().packs) {
        forge_bytes(folder.path(), &pack, &[], None);
    }
    let tablebase = Tablebase::open(&folder);
    assert!(
        Verifier::new(&tablebase, &Selection { pawns: Some(0), ..old })
            .state(folder.path())
            .run()
            .unwrap()
            .is_proved()
    );
    Generator::new(&tablebase, &new).state(folder.path()).verify().run().unwrap();
    assert!(Verifier::new(&tablebase, &new).state(folder.path()).manifest().unwrap()[0].is_proved);
}

/// It is small enough for an emulated processor.
#[test]
fn a_small_board_is_proved_until_a_result_is_changed() {
    let selection = Selection { metric: Metric::Wdl, ..Selection::through(Board::new(3, 3).unwrap(), 4) };
    let folder = generated(&selection);
    assert_eq!(problems(&folder, &selection, Depth::Full), [""; 0]);
    let position = positions(selection.board, "KRvKB".parse().unwrap())[0];
    let right = Tablebase::open(&folder).only(Metric::Wdl).value(&position).unwrap();
    tamper_in(folder.path(), Metric::Wdl, &position, another(right, &mut Rng::with_seed(1)));
    assert!(problems(&folder, &selection, Depth::Full).concat().contains("not follow from the moves"));
}
