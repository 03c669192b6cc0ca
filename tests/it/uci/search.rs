//! Scores and moves where tables are missing.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use minitb::{Position, Value};
use tempfile::TempDir;

use super::{ask, ask_within, dialogue, scores};
use crate::common::{command, files, generated, scratch, tables};
use crate::search::solve::reference;

/// Far more time than a search takes that ends by itself.
const AMPLE: &str = "movetime 600000";
const GARDNER: &str = "fen rnbqk/ppppp/5/PPPPP/RNBQK w";
const PROMOTION: &str = "position fen 4/k1P1/2K1/4 w";

/// All that the pawn needs, except what follows its best move, c4=R.
fn without_the_rook() -> TempDir {
    let folder = generated(&["--men", "3"]);
    let lone_king = files(folder.path()).into_iter().find(|path| path.to_str().unwrap().contains("KvKX."));
    fs::remove_file(lone_king.unwrap()).unwrap();
    folder
}

#[test]
fn the_search_makes_up_for_a_missing_table() {
    let folder = without_the_rook();
    let after = |commands: &str| dialogue(folder.path(), &format!("{PROMOTION}\n{commands} {AMPLE}"));
    let lines = after("go");
    assert!(lines[0].contains("outside the tables") && lines[0].contains("KvKR"), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "bestmove c3c4r ponder a3a2");
    assert_eq!(scores(&lines), ["mate 2"]);
    assert_eq!(scores(&after("setoption name MultiPV value 4\ngo")), ["mate 2", "mate 6", "mate 7", "cp 0"]);
    assert_eq!(scores(&after("go searchmoves c2d2 c3c4r")), ["mate 2"]);
    assert_eq!(scores(&after("go searchmoves c2d2 c2d1")), ["mate 7"]);
    assert!(!after("go searchmoves c2d2").concat().contains("outside"));
}

#[test]
fn it_finds_silvermans_mate_and_a_draw_in_which_play_never_ends() {
    let empty = scratch();
    let silverman = ask_within(empty.path(), "fen rqkr/pppp/PPPP/RQKR w", AMPLE);
    assert_eq!((silverman.score.as_str(), silverman.pv.len()), ("mate 4", 7));
    let blocked = ask_within(empty.path(), "fen k3/p1p1/P1P1/K3 w", AMPLE);
    assert!(blocked.score == "cp 0" && blocked.pv.len() > 1, "{blocked:?}");
}

/// Whether a score that claims anything is true of a value.
fn allows(score: &str, value: Value) -> bool {
    let words: Vec<&str> = score.split(' ').collect();
    let claim = match (words[0], words[1].parse::<i32>().unwrap()) {
        ("cp", 0) => Value::Draw,
        ("cp", _) => return true,
        (_, moves @ 1..) => Value::Win(2 * moves as u16 - 1),
        (_, moves) => Value::Loss(2 * -moves as u16),
    };
    match words.get(2) {
        Some(&"lowerbound") => value >= claim,
        Some(_) => value <= claim,
        None => value == claim,
    }
}

#[test]
fn whenever_it_is_cut_short_its_claims_are_true_and_its_line_is_legal() {
    let mut claims = 0;
    for (nodes, (position, value)) in
        [1, 1000, 10_000].iter().cycle().zip(reference("3x3-9", 6).iter().step_by(50))
    {
        let answer = ask_within(tables(), &format!("fen {position}"), &format!("nodes {nodes} {AMPLE}"));
        let play =
            |position: Position, text: &String| position.after(position.parse_move(text).unwrap()).unwrap();
        let end = answer.pv.iter().fold(*position, play);
        assert!(allows(&answer.score, *value), "{position}: {value:?}, {answer:?}");
        assert!(answer.pv.len() > 1 || end.is_checkmate() || end.is_stalemate(), "{position}: {answer:?}");
        claims += usize::from(answer.score.starts_with("mate"));
    }
    assert!(claims > 10);
}

#[test]
fn a_guess_has_a_score_that_claims_no_result() {
    let commands = format!(
        "setoption name Threads value 2\nsetoption name Hash value 1\nposition {GARDNER}\ngo depth 3"
    );
    let lines = dialogue(scratch().path(), &commands);
    assert!(lines[lines.len() - 2].starts_with("info depth 3 "), "{lines:?}");
    assert!(matches!(&scores(&lines)[..], [score] if score.starts_with("cp ") && !score.starts_with("cp 0")));
}

#[test]
fn with_no_time_at_all_it_still_sees_a_mate_in_one() {
    let commands = "setoption name MultiPV value 9\nposition fen 1k2/4/1K2/3R b\ngo wtime 0 btime -5";
    let scores = scores(&dialogue(scratch().path(), commands));
    assert!(scores.len() == 2 && scores[0] != "mate -1" && scores[1] == "mate -1", "{scores:?}");
}

#[test]
fn it_answers_while_it_thinks_and_moves_when_it_is_told_to() {
    let empty = scratch();
    let mut engine =
        command(empty.path()).arg("uci").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (engine.stdin.take().unwrap(), BufReader::new(engine.stdout.take().unwrap()));
    let mut replies = output.lines().map(Result::unwrap).filter(|line| !line.starts_with("info"));
    let mut exchange = |commands: &str| {
        writeln!(input, "{commands}").unwrap();
        replies.next().unwrap()
    };
    for (limits, release) in
        [("infinite", "stop"), ("ponder wtime 500", "ponderhit"), ("movetime 999999999", "stop")]
    {
        assert_eq!(exchange(&format!("position {GARDNER}\ngo {limits}\nisready")), "readyok");
        assert!(exchange(release).starts_with("bestmove "));
    }
    writeln!(input, "go infinite\nquit").unwrap();
    assert!(engine.wait().unwrap().success());
}

#[test]
fn a_draw_by_the_rules_needs_no_table() {
    let knight = ask(scratch().path(), "fen k4/5/1K3/5/4N w");
    assert!(knight.score == "cp 0" && knight.pv.len() > 2, "{knight:?}");
}
