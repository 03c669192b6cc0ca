//! Wrong values under valid checksums.

use std::time::Duration;

use fastrand::Rng;

use super::{generated, images, positions, problems, random_positions};
use crate::engine::sabotage::Sabotage;
use crate::format::{Codec, Pages};
use crate::probe::selected_tables;
use crate::store::{Pack, PackWriter, recode, tamper};
use crate::verify::published::Verdict;
use crate::verify::{Coverage, Report, compare_counts};
use crate::{Board, Color, Depth, Metric, Pieces, Position, Selection, Tablebase, Value, Verifier};

#[test]
fn one_wrong_value_under_valid_checksums_is_caught_at_its_position() {
    let selection = Selection::through(Board::default(), 3);
    let folder = generated(&selection);
    let cases = [
        ("k3/4/1K2/3R w", Value::Win(3)),   // too slow
        ("3k/4/4/KP2 w", Value::Win(15)),   // too fast
        ("4/k1P1/2K1/4 w", Value::Draw),    // a win missed
        ("k3/4/4/1N1K w", Value::Win(5)),   // a win made up
        ("k2R/4/1K2/4 b", Value::Draw),     // checkmate as stalemate
        ("2Q1/k3/2K1/4 b", Value::Loss(0)), // stalemate as checkmate
        ("k3/4/4/3K w", Value::Loss(2)),    // bare kings
    ];
    for (fen, wrong) in cases {
        let position: Position = fen.parse().unwrap();
        let right = Tablebase::open(&folder).value(&position).unwrap();
        tamper(folder.path(), &position, wrong);
        assert_eq!(problems(&folder, &selection, Depth::Quick), [""; 0]);
        let table = Selection::named(selection.board, [position.configuration()]);
        for depth in [Depth::Full, Depth::Plain, Depth::Sample { size: 10_000, seed: 0 }] {
            let found = problems(&folder, &table, depth);
            let expected = format!("says that White {wrong}, but by the moves White {right}");
            assert!(found.len() == 1 && found[0].contains(&expected), "{found:?}");
        }
        tamper(folder.path(), &position, right);
    }
    assert_eq!(problems(&folder, &selection, Depth::Full), [""; 0]);
}

#[test]
fn no_stored_value_of_a_table_escapes() {
    // Here kings stand on every kind of axis, where a position is stored as several images.
    let (board, configuration) = (Board::new(3, 3).unwrap(), "KvKR".parse().unwrap());
    let selection = Selection::named(board, [configuration]);
    let folder = generated(&selection);
    for position in random_positions(board, configuration, Rng::with_seed(1)).take(60) {
        let right = Tablebase::open(&folder).value(&position).unwrap();
        tamper(folder.path(), &position, Value::Loss(40));
        assert_eq!(problems(&folder, &selection, Depth::Full).len(), 1, "{position}");
        tamper(folder.path(), &position, right);
    }
}

#[test]
fn a_sample_finds_a_wrong_value_with_some_seeds_and_the_same_each_time() {
    let selection = Selection::named(Board::default(), ["KRvK".parse().unwrap()]);
    let folder = generated(&selection);
    tamper(folder.path(), &"k3/4/1K2/3R w".parse().unwrap(), Value::Draw);
    let caught = |seed| !problems(&folder, &selection, Depth::Sample { size: 100, seed }).is_empty();
    let outcomes: Vec<bool> = (0..16).map(caught).collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
    assert_eq!(outcomes, (0..16).map(caught).collect::<Vec<_>>());
}

#[test]
fn wrong_statistics_are_caught_by_each_check_that_can_see_them() {
    let selection = Selection::through(Board::default(), 3);
    let folder = generated(&selection);
    let tablebase = Tablebase::open(&folder);
    let mut tables = selected_tables(&tablebase, &selection).unwrap();
    let place = tables.iter().position(|table| table.configuration.to_string() == "KvKR").unwrap();
    tables[place].stats.add(Metric::Dtm, Value::Loss(0), 1);

    let mut report = Report::default();
    compare_counts(selection.collection().rules, &tables, Duration::MAX, &mut report).unwrap();
    assert!(
        report.problems.len() == 2 && report.problems[1].to_string().contains("checkmates"),
        "{:?}",
        report.problems
    );

    let published = Coverage::new(selection.collection(), &tables).comparisons();
    assert!(published.iter().any(|(_, row)| row.verdict == Verdict::Differs && row.ours == 20));

    let recode = |pack: &std::sync::Arc<Pack>| {
        let writer = PackWriter::new(folder.path(), pack.contents(), pack.layout(), Codec::Fast)?;
        for page in 0..pack.layout().pages() {
            writer.append(&[writer.encode(page, &pack.decode(page)?)])?;
        }
        // One position is moved to another distance, which only a recount can see.
        let mut stats = pack.stats()?;
        let mut moved = crate::Stats::default();
        let own = &mut stats[pack.contents().place(tables[place].configuration).unwrap()];
        (0..).zip(own.histogram()).for_each(|(plies, &count)| {
            moved.add(Metric::Dtm, Value::Loss(if plies == 2 { 4 } else { plies }), count)
        });
        moved.add(Metric::Dtm, Value::Draw, own.draws());
        moved.add_stalemates(own.stalemates());
        *own = moved;
        writer.finish(&[], &stats)?.publish()
    };
    tablebase.with_pack(selection.board, tables[place].configuration, recode).unwrap();
    assert_eq!(problems(&folder, &selection, Depth::Quick), [""; 0]);
    for depth in [Depth::Full, Depth::Plain] {
        let found = problems(&folder, &selection, depth);
        assert!(
            found.len() == 1 && found[0].starts_with("KvKR records 0 positions at a distance of 2 plies"),
            "{found:?}"
        );
    }
}

fn has_kings_on_an_axis(position: &Position) -> bool {
    let kings = |position: &Position| Color::BOTH.map(|color| position.king(color));
    images(position)[1..].iter().any(|image| kings(image) == kings(position))
}

/// The least that two values of a table can differ.
fn are_one_move_apart(left: Value, right: Value) -> bool {
    left.plies().zip(right.plies()).is_some_and(|(left, right)| left.abs_diff(right) == 2)
}

#[test]
fn two_swapped_values_are_caught_and_named_in_every_kind_of_class_and_codec() {
    // Pawns or none, equal shapes, a table that is its own twin, a bare king to move and not to move.
    let tables = ["KRvKN", "KQvKQ", "KRBvK", "KvKRN", "KPvKP", "KRvKP", "KPvKB", "KvKPP", "KNPvK"];
    let (mut random, mut on_axis) = (Rng::with_seed(1), 0);
    for (board, name) in
        ["4x4", "3x3", "5x3", "3x4"].into_iter().flat_map(|board| tables.map(|name| (board, name)))
    {
        let (board, configuration): (Board, _) = (board.parse().unwrap(), name.parse().unwrap());
        let selection = Selection::named(board, [configuration]);
        let folder = generated(&selection);
        let tablebase = Tablebase::open(&folder);
        let valued = |position: Position| (position, tablebase.value(&position).unwrap());
        let drawn: Vec<_> =
            random_positions(board, configuration, random.fork()).take(600).map(valued).collect();

        for (wants_axis, is_modelled, is_close) in
            [(false, false, true), (true, false, false), (true, true, true), (false, true, false)]
        {
            let differs =
                |left, right| if is_close { are_one_move_apart(left, right) } else { left != right };
            let mut firsts =
                drawn.iter().filter(|(position, _)| has_kings_on_an_axis(position) == wants_axis);
            let pair = firsts
                .find_map(|first| Some([first, drawn.iter().find(|second| differs(first.1, second.1))?]));
            // With pawns on an even number of files, the kings have no axis.
            let Some([&(first, first_value), &(second, second_value)]) = pair else {
                assert!(wants_axis, "{board} {name}");
                continue;
            };
            on_axis += usize::from(wants_axis);
            tamper(folder.path(), &first, second_value);
            tamper(folder.path(), &second, first_value);
            if is_modelled {
                recode(folder.path(), &first);
            }
            assert_eq!(problems(&folder, &selection, Depth::Quick), [""; 0]);
            let found = problems(&folder, &selection, Depth::Full).concat();
            for (position, wrong) in [(first, second_value), (second, first_value)] {
                let is_named = |image: &Position| {
                    found.contains(&format!("in {image} the table says that White {wrong},"))
                };
                assert!(images(&position).iter().any(is_named), "{board} {position}: {found}");
            }
            tamper(folder.path(), &first, first_value);
            tamper(folder.path(), &second, second_value);
        }
        assert_eq!(problems(&folder, &selection, Depth::Full), [""; 0]);
    }
    assert!(on_axis >= 50, "{on_axis}");
}

#[test]
fn a_wrong_value_under_a_derived_table_is_caught() {
    let selection = Selection::through(Board::default(), 3);
    let folder = generated(&selection);
    tamper(folder.path(), &"k3/4/1K2/3R w".parse().unwrap(), Value::Draw);
    let tablebase = Tablebase::open(&folder);
    crate::Generator::new(&tablebase, &selection).shrink_existing().unwrap();
    let found = problems(&folder, &selection, Depth::Full);
    assert!(found.iter().any(|problem| problem.starts_with("KRvK has")), "{found:?}");
}

#[test]
fn the_same_wrong_values_are_named_with_any_memory_and_threads() {
    let (board, configuration) = (Board::new(7, 7).unwrap(), "KRvKN".parse().unwrap());
    let selection = Selection::named(board, [configuration]);
    let folder = generated(&selection);
    for position in random_positions(board, configuration, Rng::with_seed(1)).take(5) {
        tamper(folder.path(), &position, Value::Loss(200));
    }
    let tablebase = Tablebase::open(&folder);
    let found = |memory: u64, threads: usize| {
        let verifier = Verifier::new(&tablebase, &selection).state(folder.path());
        verifier.memory(memory).threads(threads).run().unwrap().problems()[0].to_string()
    };
    let first = found(1 << 30, 1);
    assert_eq!(first.matches("the table says").count(), 5, "{first}");
    for (memory, threads) in [(1, 1), (1, 3), (16 << 20, 2), (1 << 30, 3)] {
        assert_eq!(found(memory, threads), first);
    }
}

#[test]
fn moves_lead_to_the_copy_that_a_probe_reads() {
    let (board, position) = (Board::default(), "k3/4/1K2/3R w".parse().unwrap());
    let named = |names: &[&str]| Selection::named(board, names.iter().map(|name| name.parse().unwrap()));
    for wrong in 0..2 {
        // The first folder has KRvK alone, and the second has it in one pack with KQvK.
        let folders = [generated(&named(&["KRvK"])), generated(&Selection::through(board, 3))];
        tamper(folders[wrong].path(), &position, Value::Loss(0));
        let (tablebase, parents) = (Tablebase::open_all(&folders, Pieces::ALL), named(&["KvKQ", "KvKR"]));
        let report = Verifier::new(&tablebase, &parents).state(folders[0].path()).run().unwrap();
        assert_eq!(report.problems().is_empty(), wrong == 1, "{:?}", report.problems());
    }
}

#[test]
fn a_page_of_the_wrong_length_is_damage() {
    // Here some pages are empty, since a king stands on the pawn.
    let (board, configuration) = (Board::default(), "KRPvKN".parse().unwrap());
    let selection = Selection::named(board, [configuration]);
    let folder = generated(&selection);
    let pack = Tablebase::open(&folder).with_pack(board, configuration, |pack| Ok(pack.clone())).unwrap();
    let (layout, stats) = (pack.layout(), pack.stats().unwrap());
    let pages: Vec<Vec<u8>> = (0..layout.pages()).map(|page| pack.decode(page).unwrap()).collect();
    let [empty, full] =
        [true, false].map(|empty| pages.iter().position(|it| it.is_empty() == empty).unwrap());
    for (changed, length) in [(empty, 1), (full, pages[full].len() - 1), (full, pages[full].len() + 1)] {
        let writer = PackWriter::new(folder.path(), pack.contents(), layout, Codec::Fast).unwrap();
        for (number, mut page) in pages.iter().cloned().enumerate() {
            page.resize(if number == changed { length } else { page.len() }, 128);
            writer.append(&[writer.encode(number, &page)]).unwrap();
        }
        writer.finish(&[], &stats).unwrap().publish().unwrap();
        let found = problems(&folder, &selection, Depth::Full).concat();
        assert!(found.contains("does not have one value for each legal position"), "{length}: {found}");
    }
}

#[test]
fn faults_of_the_engine_are_caught() {
    let faults = [Sabotage::MissingMove, Sabotage::WrongSymmetry];
    for (metric, fault) in
        [Metric::Dtm, Metric::Wdl].into_iter().flat_map(|metric| faults.map(|fault| (metric, fault)))
    {
        let all = Selection { metric, ..Selection::default() };
        // Only where wins are narrow does a fault change a result.
        let ending = if metric == Metric::Wdl { "KBNvK" } else { "KRNvK" };
        let selection = Selection { named: vec![ending.parse().unwrap()], ..all.clone() };
        let folder = fault.run(|| generated(&selection));
        let found = problems(&folder, &all, Depth::Full).concat();
        assert!(found.contains("not follow from the moves: in "), "{fault:?}: {found}");

        let folder = tempfile::tempdir().unwrap();
        let tablebase = Tablebase::open(&folder);
        let outcome =
            fault.run(|| crate::Generator::new(&tablebase, &selection).state(folder.path()).verify().run());
        assert!(
            outcome.is_err_and(|error| error.to_string().contains("not follow from the moves")),
            "{fault:?}"
        );
        let manifest = Verifier::new(&tablebase, &all).state(folder.path()).manifest().unwrap();
        assert!(manifest.iter().all(|entry| !entry.is_proved || entry.configuration.men() < 4), "{fault:?}");
    }
}

/// It is small enough for an emulated processor.
#[test]
fn a_small_board_is_proved_until_a_value_is_changed() {
    let (board, configuration) = (Board::new(3, 3).unwrap(), "KRvKBN".parse().unwrap());
    let selection = Selection::through(board, 5);
    let folder = generated(&selection);
    assert_eq!(problems(&folder, &selection, Depth::Full), [""; 0]);
    tamper(folder.path(), &positions(board, configuration)[0], Value::Win(99));
    assert!(problems(&folder, &selection, Depth::Full).concat().contains("not follow from the moves"));
}
