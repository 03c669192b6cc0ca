//! Probing many positions at once, against probing them one by one.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::AtomicBool;

use minitb::{Error, Metric, Position, Prober, Sampler, Selection, Tablebase};

use crate::common::{Damage, Run, command, file_of, generated, minitb, rows, scratch, tables};

fn drawn(board: &str, men: usize, count: u64) -> Vec<Position> {
    let (none, selection) = (Tablebase::open(scratch()), Selection::through(board.parse().unwrap(), men));
    Sampler::new(&none, &selection).mirror().collect(count).unwrap()
}

/// Gives how many of the positions had an answer.
#[track_caller]
fn compare(folder: &Path, positions: &[Position]) -> usize {
    let (single, bulk) = (Tablebase::open(folder), Tablebase::open(folder));
    let values = Prober::new(&bulk).threads(3).run(positions).unwrap();
    let moves = Prober::new(&bulk).moves().run(positions).unwrap();
    for (place, position) in positions.iter().enumerate() {
        assert_eq!(format!("{:?}", values.evaluate(place)), format!("{:?}", single.evaluate(position)));
        assert_eq!(format!("{:?}", moves.analyse(place)), format!("{:?}", single.analyse(position)));
    }
    (0..positions.len()).filter(|&place| values.evaluate(place).is_ok()).count()
}

#[test]
fn every_form_of_the_tables_gives_the_answers_of_single_probes() {
    let positions = [drawn("3x3", 4, 1500), drawn("3x4", 4, 500), drawn("4x4", 5, 100)].concat();
    assert!((2000..2100).contains(&compare(tables(), &positions)));
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/release");
    for folder in ["format-1/fast", "format-1/middle", "format-2/wdl"] {
        assert!(compare(&released.join(folder), &positions) > 1000, "{folder}");
    }
    let mixed = generated(&["--board", "3x3", "--men", "4", "--pawns", "0", "--shrink"]);
    minitb(mixed.path(), &["generate", "--board", "3x3", "--men", "4", "--metric", "dtz", "--shrink"]).ok();
    assert!(compare(mixed.path(), &positions) >= 1500);
}

#[test]
fn a_damaged_file_is_an_error_only_of_the_positions_that_need_it() {
    let positions = drawn("3x3", 4, 300);
    for damage in [Damage::Header, Damage::Pages] {
        let folder = generated(&["--board", "3x3", "--men", "4"]);
        damage.apply(&file_of(folder.path(), "KXvKX"));
        assert!((100..300).contains(&compare(folder.path(), &positions)), "{damage:?}");
    }
}

#[test]
fn what_is_read_needs_the_files_no_more() {
    let folder = generated(&["--board", "3x3", "--men", "4", "--metric", "dtc", "--shrink=quick"]);
    let (tablebase, positions) = (Tablebase::open(&folder), drawn("3x3", 4, 2000));
    let probes = Prober::new(&tablebase).metric(Metric::Dtc).moves().run(&positions).unwrap();
    // Open files stay readable when they are removed, so they are emptied.
    crate::common::files(folder.path()).iter().for_each(|file| std::fs::write(file, "").unwrap());
    assert!((0..positions.len()).all(|place| probes.analyse(place).unwrap().missing.is_empty()));
}

#[test]
fn more_requests_than_are_read_at_a_time_keep_their_places() {
    let (tablebase, few) = (Tablebase::open(tables()), drawn("4x4", 4, 1001));
    // They make about five million requests.
    let positions: Vec<Position> = few.iter().cycle().take(1_000_000).copied().collect();
    let probes = Prober::new(&tablebase).moves().run(&positions).unwrap();
    for (place, position) in positions.iter().enumerate().step_by(499) {
        assert_eq!(format!("{:?}", probes.analyse(place)), format!("{:?}", tablebase.analyse(position)));
    }
    let cancelled = AtomicBool::new(true);
    assert!(matches!(Prober::new(&tablebase).observer(&cancelled).run(&few), Err(Error::Stopped)));
}

#[test]
fn a_file_of_several_rounds_keeps_its_order_and_its_line_numbers() {
    let few = drawn("4x4", 4, 1001);
    let mut lines: Vec<String> = few.iter().cycle().take(270_000).map(Position::to_string).collect();
    let bad = [0, 8191, 8192, 262_143, 262_144, 269_999];
    bad.iter().for_each(|&place| lines[place] = "K3/4/4/4 w".into());
    let run = Run::of(command(tables()).args(["probe", "--file", "-"]), lines.join("\n").as_bytes());
    assert!(bad.iter().all(|place| run.stderr.contains(&format!("line {}: illegal", place + 1))));
    let (tsv, tablebase) = (run.fails(2, "6 of 270000 lines"), Tablebase::open(tables()));
    let results: Vec<String> =
        few.iter().map(|it| tablebase.evaluate(it).unwrap().result.to_string()).collect();
    assert_eq!(rows(&tsv).len(), lines.len());
    for (place, row) in rows(&tsv).iter().enumerate() {
        assert_eq!(
            row[..2],
            [lines[place].as_str(), if bad.contains(&place) { "error" } else { &results[place % 1001] }]
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_file_fits_a_small_limit_on_memory() {
    let lines = "3k/1r2/4/KQ2 w\n".repeat(200_000);
    let mut limited = crate::common::limited(tables(), "-v 90000");
    let tsv = Run::of(limited.args(["probe", "--file", "-", "--best-moves"]), lines.as_bytes()).ok();
    assert_eq!(rows(&tsv).len(), 200_000);
}

#[test]
fn a_program_gets_each_answer_before_it_writes_the_next_line() {
    let mut child = command(tables());
    child.args(["probe", "--file", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = child.spawn().unwrap();
    let (mut stdin, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |text: &str, lines| {
        stdin.write_all(text.as_bytes()).unwrap();
        answers.nth(lines).unwrap().unwrap()
    };
    assert_eq!(ask("nonsense\n", 1), "nonsense\terror\t");
    assert_eq!(ask("k3/4/1K2/3R w\r\n# and half of the next:\n4/k1P1", 0), "k3/4/1K2/3R w\twin\t1");
    assert_eq!(ask("/2K1/4 w\n", 0), "4/k1P1/2K1/4 w\twin\t3");
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn the_best_moves_are_a_column_on_request() {
    let file = b"4/k1P1/2K1/4 w\n3k/4/4/K3 b\nk2R/4/1K2/4 b\nnonsense\n";
    let tsv =
        Run::of(command(tables()).args(["probe", "--file", "-", "--best-moves"]), file).fails(2, "line 4");
    assert!(tsv.starts_with("fen\tresult\tplies\tbest\n"));
    let best: Vec<&str> = rows(&tsv).iter().map(|row| row[3]).collect();
    assert_eq!(best, ["c3c4r", "d4c3 d4d3 d4c4", "", ""]);
}
