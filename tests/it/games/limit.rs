//! The limit on moves: in DTZ, in verdicts and in play.

use std::path::Path;

use minitb::{Category, Game, Metric, Position, Sampler, Selection, Tablebase};
use tempfile::TempDir;

use crate::common::{Run, command, generated, minitb, read, rows, scratch};

/// So short a limit that many wins of 4x4 are cursed, some only by what a capture or a promotion leads to.
const GAME: &str = "mini4x4-limit3";

fn tables(metrics: &[&str]) -> TempDir {
    let folder = scratch();
    for metric in metrics {
        minitb(folder.path(), &["generate", "--game", GAME, "--men=4", "--metric", metric, "--verify"]).ok();
    }
    folder
}

fn sample(folder: &Path, count: u64) -> Vec<Position> {
    let selection = Selection::through(read("4x4"), 4).under(Game::named(GAME).unwrap().rules());
    Sampler::new(&Tablebase::open(folder), &selection).seed(1).playable().collect(count).unwrap()
}

fn at(position: &Position, clock: u16) -> Position {
    position.rules().position(&format!("{position} - - {clock} 1")).unwrap()
}

#[test]
fn the_clock_decides_the_category_and_the_line() {
    let (folder, mut selection) = (scratch(), Selection::named(read("8x8"), [read("KRvK")]));
    let start = read("8/8/8/4k3/8/8/8/R3K3 w");
    let categories = || [0, 95].map(|clock| Tablebase::open(&folder).category(&at(&start, clock)).unwrap());
    minitb::generate(&selection, &folder).unwrap();
    assert_eq!(categories(), [Category::Win, Category::MaybeWin]);
    selection.metric = Metric::Dtz;
    minitb::generate(&selection, &folder).unwrap();
    assert_eq!(categories(), [Category::Win, Category::CursedWin]);
    assert_eq!(Tablebase::open(&folder).best_line(&at(&start, 95)).unwrap().len(), 5);
}

#[test]
fn every_category_is_that_of_the_best_move_and_of_the_end_of_the_line() {
    let (folder, mut cursed) = (tables(&["dtm", "dtz"]), 0);
    let tablebase = Tablebase::open(&folder);
    for (position, clock) in sample(folder.path(), 1500).iter().zip((0..6).cycle()) {
        let position = at(position, clock);
        let (category, analysis) =
            (tablebase.category(&position).unwrap(), tablebase.analyse(&position).unwrap());
        let of_moves = Vec::from_iter(analysis.moves.iter().map(|ranked| ranked.category().unwrap()));
        assert_eq!((Some(&category), category), (of_moves.iter().max(), of_moves[0]), "{position:#}");
        let line = tablebase.best_line(&position).unwrap();
        let end = line.into_iter().fold(position, |at, played| at.after(played).unwrap());
        assert_eq!(end.is_checkmate(), [Category::Win, Category::Loss].contains(&category), "{position:#}");
        cursed += usize::from(category == Category::CursedWin);
    }
    assert!(cursed > 50, "{cursed}");
}

#[test]
fn a_mate_that_does_not_fit_is_played_by_dtz_solved_on_demand() {
    let (both, dtm) = (tables(&["dtm", "dtz"]), tables(&["dtm"]));
    let (truth, player) = (Tablebase::open(&both), Tablebase::open(&dtm));
    let mut open = sample(both.path(), 1500);
    open.retain(|own| {
        [&player, &truth].map(|it| it.category(own).unwrap()) == [Category::MaybeWin, Category::Win]
    });
    let loses_fastest = |position: &&Position| {
        let fastest = player.analyse(position).unwrap().moves[0].after;
        truth.category(&fastest).unwrap() != Category::Loss
    };
    let traps = Vec::from_iter(open.iter().filter(loses_fastest).take(3));
    assert!(!traps.is_empty());
    for position in traps {
        let commands = format!("position fen {position:#}\ngo movetime 600000\n");
        let reply = Run::of(command(dtm.path()).args(["uci", "--game", GAME]), commands.as_bytes()).ok();
        let played = position.parse_move(reply.lines().last().unwrap().split(' ').nth(1).unwrap()).unwrap();
        assert_eq!(truth.category(&position.after(played).unwrap()).unwrap(), Category::Loss, "{reply}");
    }
}

#[test]
fn every_output_tells_that_the_limit_draws() {
    let folder = generated(&["--board=8x8", "--metric=dtz", "KRvK"]);
    let probe = |format| {
        minitb(
            folder.path(),
            &["probe", "8/8/8/4k3/8/8/8/R3K3 w - - 95 1", "--best-moves", "--format", format],
        )
        .ok()
    };
    assert_eq!(rows(&probe("tsv"))[0][..2], ["8/8/8/4k3/8/8/8/R3K3 w - - 95 1", "cursed-win"]);
    assert!(probe("json").contains(r#""category":"cursed-win""#));
    assert!(probe("pgn").contains(r#"[Result "1/2-1/2"]"#));
    for format in ["text", "svg"] {
        assert!(probe(format).contains("limit"), "{format}");
    }
}
