//! `minitb uci`. Games against another engine are played by scripts/match_fairy.py.

mod clients;
#[cfg(target_os = "linux")]
mod noise;
mod player;
mod search;
mod unranked;

use std::fs;
use std::path::Path;

use crate::common::{Run, command, files, generated, minitb, scratch, tables};

fn dialogue(folder: &Path, commands: &str) -> Vec<String> {
    Run::of(command(folder).arg("uci"), commands.as_bytes()).ok().lines().map(String::from).collect()
}

/// The last score of each line of play, with its bound.
fn scores(lines: &[String]) -> Vec<String> {
    let last_round = lines.iter().rposition(|line| line.contains(" multipv 1 ")).unwrap();
    let infos = lines[last_round..].iter().filter(|line| line.starts_with("info depth"));
    infos.map(|line| Answer::read(line).score).collect()
}

/// A line of play.
#[derive(Debug)]
struct Answer {
    score: String,
    pv: Vec<String>,
}

impl Answer {
    fn read(info: &str) -> Answer {
        let (_, rest) = info.split_once(" score ").unwrap_or_else(|| panic!("no score in `{info}`"));
        let (score, pv) = rest.split_once(" pv ").unwrap_or((rest, ""));
        Answer { score: score.into(), pv: pv.split_whitespace().map(String::from).collect() }
    }
}

/// The best line of a position, which must begin with the best move.
fn ask(folder: &Path, position: &str) -> Answer {
    ask_within(folder, position, "")
}

fn ask_within(folder: &Path, position: &str, limits: &str) -> Answer {
    let lines = dialogue(folder, &format!("position {position}\ngo {limits}"));
    let answer = Answer::read(&lines[lines.len() - 2]);
    assert_eq!(
        lines[lines.len() - 1].split(' ').nth(1),
        Some(answer.pv.first().map_or("(none)", String::as_str))
    );
    answer
}

#[test]
fn introduces_itself_with_the_variants_that_it_ships() {
    let lines = dialogue(tables(), "\u{feff}uci\r\n\r\nwell then isready\rquit\r\nisready\r\n");
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
    let variants = lines.iter().find(|line| line.starts_with("option name UCI_Variant")).unwrap();
    let definitions = minitb(tables(), &["uci", "--variants"]).ok();
    let names: Vec<&str> = variants.split(" var ").skip(1).collect();
    assert_eq!(names.iter().filter(|name| name.starts_with("mini")).count(), 36);
    let undefined = names.into_iter().filter(|name| !definitions.contains(&format!("[{name}:")));
    assert_eq!(Vec::from_iter(undefined), ["chess", "gardner", "losalamos"], "Fairy-Stockfish has these");
}

#[test]
fn scores_count_moves_for_the_side_to_move() {
    let after =
        |moves| dialogue(tables(), &format!("position fen 4/k1P1/2K1/4 w - - 0 1 moves {moves}\ngo wtime 9"));
    assert_eq!(
        after(""),
        ["info depth 3 multipv 1 score mate 2 pv c3c4r a3a2 c4a4", "bestmove c3c4r ponder a3a2"]
    );
    assert_eq!(
        after("c3c4r"),
        ["info depth 2 multipv 1 score mate -1 pv a3a2 c4a4", "bestmove a3a2 ponder c4a4"]
    );
    assert_eq!(after("c3c4r a3a2 c4a4"), ["info depth 0 score mate 0", "bestmove (none)"]);
    assert_eq!(after("c3c4q"), ["info depth 0 score cp 0", "bestmove (none)"]);
}

#[test]
fn gives_several_lines_and_keeps_to_the_moves_asked_for() {
    let commands =
        "setoption name multipv value 3\nposition fen 4/k1P1/2K1/4 w\ngo searchmoves c3c4q c3c4r depth 9";
    let lines = dialogue(tables(), commands);
    assert_eq!(lines[1..], ["info depth 1 multipv 2 score cp 0 pv c3c4q", "bestmove c3c4r ponder a3a2"]);
}

#[test]
fn skips_what_is_illegal_among_the_moves_asked_for() {
    let go = |moves| dialogue(tables(), &format!("position fen 4/k1P1/2K1/4 w\ngo searchmoves {moves}"));
    let lines = go("a1a2 junk c2d3 0000 depth 1");
    assert!(lines[0].ends_with("not legal: a1a2 junk 0000"), "{lines:?}");
    assert_eq!(lines[2], "bestmove c2d3 ponder a3b2");
    assert_eq!(go("a1a2")[2], "bestmove c3c4r ponder a3a2");
}

#[test]
fn holds_its_move_back_until_told() {
    for (go, release) in [("infinite", "stop"), ("ponder", "ponderhit")] {
        let lines =
            dialogue(tables(), &format!("position fen k3/4/1K2/3R w\ngo {go}\nisready\n{release}\nstop"));
        assert_eq!(lines[1..], ["readyok", "bestmove d1d4"]);
    }
}

#[test]
fn takes_its_variant_and_its_tables_from_options() {
    let empty = scratch();
    let play = "setoption name UCI_Variant value mini3x3\nposition startpos\ngo";
    let lost = dialogue(empty.path(), play);
    assert!(lost[1].contains("the position is outside the tables") && lost[1].contains("KPPvK"), "{lost:?}");
    let found =
        dialogue(empty.path(), &format!("setoption name TablePath value {}\n{play}", tables().display()));
    assert!(found[1].starts_with("info depth") && !found[1].contains("bound"), "{found:?}");
}

#[test]
#[cfg(unix)]
fn trims_a_list_of_folders_and_names_those_that_are_not_there() {
    let (empty, folder) = (scratch(), tables().display());
    for list in [format!("none: {folder}"), format!("\"{folder}\" :: 'none' :")] {
        let commands = format!("setoption name TablePath value {list}\nposition fen 3k/4/4/KP2 w\ngo");
        let lines = dialogue(empty.path(), &commands);
        assert_eq!(lines[0], "info string warning: there is no folder `none`");
        assert_eq!(Answer::read(&lines[1]).score, "mate 9");
    }
}

#[test]
fn never_moves_in_a_position_that_it_refused() {
    for (position, cause) in [
        ("fen k3/4/4/R2K w", "not to move"),
        ("fen k3/4/1K2/3R w moves d1a4", "not a legal move"),
        ("", "startpos"),
    ] {
        let lines = dialogue(tables(), &format!("position fen k3/4/1K2/3R w\nposition {position}\ngo"));
        assert!(lines[0].starts_with("info string error") && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines.last().unwrap(), "bestmove (none)");
    }
}

#[test]
fn names_bad_options_and_damaged_tables_and_goes_on() {
    let folder = generated(&["KRvK"]);
    files(folder.path()).iter().for_each(|path| fs::write(path, "damaged").unwrap());
    for (commands, cause) in [
        ("setoption name MultiPV value 0", "1 to 500"),
        ("setoption name Hash value lots", "whole number"),
        ("setoption name Skill Level value 3", "`Skill Level`"),
        ("setoption name UCI_Variant value shogi", "`minitb games`"),
        ("setoption name TablePath value no such folder", "names no folder"),
        ("position fen k3/4/1K2/3R w\ngo", folder.path().to_str().unwrap()),
    ] {
        let lines = dialogue(folder.path(), &format!("{commands}\nisready"));
        assert!(lines[0].contains(cause) && lines.last().unwrap() == "readyok", "{lines:?}");
    }
}
