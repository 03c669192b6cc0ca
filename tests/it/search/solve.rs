//! The search: its answers against another solver's, and the command.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use minitb::{Conclusion, Error, Position, Searcher, Tablebase, Value, Wdl};
use serde_json::json;

use crate::common::{Damage, Run, command, data, file_of, generated, minitb, rows, scratch, tables};

/// Far more than any of the searches takes that must end.
pub const AMPLE: Duration = Duration::from_secs(600);

/// The reference's positions with at least this many men, and their values.
pub fn reference(name: &str, men: usize) -> Vec<(Position, Value)> {
    let read = |row: &Vec<&str>| {
        let value = match row[1] {
            "win" => Value::Win(row[2].parse().unwrap()),
            "loss" => Value::Loss(row[2].parse().unwrap()),
            _ => Value::Draw,
        };
        (row[0].parse::<Position>().unwrap(), value)
    };
    let all = data(&format!("reference/{name}.positions.tsv"));
    rows(&all).iter().map(read).filter(|(position, _)| position.men() >= men).collect()
}

/// Asserts that all that a search says is true, and tells whether it has a result.
#[track_caller]
fn is_right(position: &Position, value: Value, conclusion: &Conclusion) -> bool {
    let Some(known) = conclusion.evaluation else { return false };
    assert_eq!(known.result, Wdl::from(value), "{position}");
    assert!(known.distance.map(|distance| distance.plies) >= value.plies(), "{position}");
    assert!(known.value().is_none_or(|exact| exact == value), "{position}");
    let end = conclusion.line.iter().fold(*position, |position, &played| position.after(played).unwrap());
    assert!(!end.is_checkmate() || Some(conclusion.line.len() as u16) == value.plies(), "{position}");
    true
}

#[test]
fn with_time_enough_every_value_is_the_references_and_has_a_sound_certificate() {
    let (empty, positions) = (scratch(), reference("3x3-9", 6));
    for (folder, threads, first) in [(tables(), 1, 0), (empty.path(), 2, 40)] {
        let tablebase = Tablebase::open(folder);
        let searcher = Searcher::new(&tablebase).time(AMPLE).threads(threads);
        for (position, value) in positions.iter().skip(first).step_by(80) {
            let (conclusion, certificate) = searcher.certify(position).unwrap();
            assert!(is_right(position, *value, &conclusion));
            assert_eq!(conclusion.evaluation, Some((*value).into()), "{position}");
            let certificate = certificate.unwrap();
            assert_eq!(certificate.claim().distance.map(|distance| distance.plies), value.plies());
            certificate.check(&tablebase, &()).unwrap();
        }
    }
}

#[test]
fn in_too_little_time_and_memory_it_says_less_but_nothing_wrong() {
    let (tablebase, mut positions) = (Tablebase::open(tables()), reference("3x4-6", 6));
    let mut sample: Vec<_> = positions.iter().copied().step_by(10).collect();
    positions.sort_by_key(|(_, value)| std::cmp::Reverse(value.plies()));
    sample.extend(&positions[..20]);
    let searcher = Searcher::new(&tablebase).time(Duration::from_millis(40)).threads(2).memory(5 << 20);
    let settled = sample
        .iter()
        .filter(|(position, value)| is_right(position, *value, &searcher.solve(position).unwrap()));
    assert!(settled.count() > 0);
}

#[test]
fn draws_in_which_play_never_ends_are_proved_without_tables() {
    let empty = scratch();
    let tablebase = Tablebase::open(&empty);
    // Blocked pawns, knights that cannot force mate, and a rook against a rook.
    for fen in ["k3/p1p1/P1P1/K3 w", "k3/4/4/KNN1 b", "2kr/4/4/RK2 w"] {
        let position = fen.parse().unwrap();
        assert_eq!(
            rows(&solve(empty.path(), &[fen, "--format=tsv", "--time=10m"]).ok()),
            [[fen, "draw", "", "yes"]]
        );
        let (_, certificate) = Searcher::new(&tablebase).time(AMPLE).certify(&position).unwrap();
        assert_eq!(certificate.unwrap().check(&tablebase, &()).unwrap(), []);
    }
}

#[test]
fn an_observer_cancels_it() {
    let (tablebase, cancelled) = (Tablebase::open(tables()), AtomicBool::new(true));
    let gardner = "rnbqk/ppppp/5/PPPPP/RNBQK w".parse().unwrap();
    assert!(matches!(
        Searcher::new(&tablebase).time(AMPLE).observer(&cancelled).solve(&gardner),
        Err(Error::Stopped)
    ));
}

pub fn solve(folder: &Path, args: &[&str]) -> Run {
    Run::of(command(folder).arg("solve").args(args), b"")
}

#[test]
fn silvermans_game_is_a_mate_in_4_in_every_format() {
    let answer =
        |format| solve(tables(), &["--game", "Silverman 4x4", "--time=10m", "--format", format]).ok();
    assert_eq!(answer("tsv"), "fen\tresult\tplies\texact\nrqkr/pppp/PPPP/RQKR w\twin\t7\tyes\n");
    let text = answer("text");
    assert!(
        text.contains("White to move wins in 7 plies (mates in 4 moves).") && text.contains("Best line: 1. "),
        "{text}"
    );
    let object: serde_json::Value = serde_json::from_str(&answer("json")).unwrap();
    assert_eq!(
        [&object["result"], &object["plies"], &object["exact"]].map(ToString::to_string),
        ["\"win\"", "7", "true"]
    );
    assert_eq!(object["line"].as_array().unwrap().len(), 7);
}

#[test]
fn probe_searches_only_if_it_is_asked_to() {
    let probe = |fen, flags: &[&str]| Run::of(command(tables()).args(["probe", fen]).args(flags), b"");
    let searched = |fen, format| probe(fen, &["--search", "--time=10m", "--format", format]).ok();
    let (silverman, lost) = ("rqkr/pppp/PPPP/RQKR w", "rqkr/pPpp/1PPP/RQKR b");
    assert!(probe(silverman, &["--format=tsv"]).fails(1, "table").ends_with("unknown\t\n"));
    assert_eq!(searched(silverman, "tsv"), format!("fen\tresult\tplies\n{silverman}\twin\t7\n"));
    assert!(searched(silverman, "text").contains("moves).\nThat is proved by search.\n"));
    assert!(searched(silverman, "pgn").contains("# 1-0"));
    for (fen, dtm, after) in [(silverman, 7, -6), (lost, -6, 5)] {
        let object: serde_json::Value = serde_json::from_str(&searched(fen, "json")).unwrap();
        assert_eq!(
            json!([object["dtm"], object["moves"][0]["dtm"], object["searched"]]),
            json!([dtm, after, true])
        );
    }
    assert_eq!(searched("k3/4/1K2/3R w", "json"), probe("k3/4/1K2/3R w", &["--format=json"]).ok());
    let gardner = probe("rnbqk/ppppp/5/PPPPP/RNBQK w", &["--search", "--time=10ms", "--format=tsv"]);
    assert!(gardner.fails(1, "give it more --time").ends_with("unknown\t\n"));
}

#[test]
fn a_result_from_the_tables_is_not_credited_to_the_search_for_its_moves() {
    let folder = generated(&["KRvKR"]);
    std::fs::remove_dir_all(folder.path().join("4x4/3-men")).unwrap();
    let text = minitb(folder.path(), &["probe", "1k1r/4/K3/3R w", "--search", "--time=10m"]).ok();
    assert!(text.contains("wins in 11 plies") && text.contains("Best line: 1. Rxd4+"), "{text}");
    assert!(!text.contains("proved by search"), "{text}");
}

#[test]
fn a_file_goes_on_past_what_is_bad_or_stays_unknown() {
    let lines = "fen\nrnbqk/ppppp/5/PPPPP/RNBQK w\nkK2/4/4/4 w\nk2R/4/1K2/4 b\n";
    let run = Run::of(command(tables()).args(["solve", "--file", "-", "--time", "50ms"]), lines.as_bytes());
    let tsv = run.fails(1, "line 2: no result was proved in 50ms; give it more --time");
    let expected = [["unknown", "", "no"], ["error", "", ""], ["loss", "0", "yes"]];
    assert_eq!(rows(&tsv).iter().map(|row| &row[1..]).collect::<Vec<_>>(), expected);
}

#[test]
fn bad_requests_are_refused_and_a_damaged_table_gives_no_answer() {
    solve(tables(), &["--game", "shogi"]).fails(2, "`minitb games` lists them");
    solve(tables(), &["--game", "gardner", "--pieces", "QRP"]).fails(2, "has a type that the game");
    solve(tables(), &["--game", "silverman-4x4", "--memory", "1MiB", "--threads=1"])
        .fails(2, "give it --memory 25MiB");
    solve(tables(), &["--game", "silverman-4x4", "--memory", "25MiB", "--threads=1", "--time=10m"]).ok();
    minitb(tables(), &["solve"]).fails(2, "give a position");

    let folder = generated(&["--men", "3"]);
    Damage::Pages.apply(&file_of(folder.path(), "KXvK"));
    assert_eq!(solve(folder.path(), &["k3/4/4/1R1K w"]).fails(1, "this table file is damaged"), "");
}

#[cfg(target_os = "linux")]
#[test]
fn it_stays_within_its_memory() {
    let peak = crate::common::peak_with_exit(
        tables(),
        "solve --game=gardner --time=3s --memory=32MiB --threads=2",
        1,
    );
    assert!(peak <= 32, "{peak} MiB");
}
