//! Games as data: their moves, their tables, and the limit on moves.

use std::fs;

use minitb::{Category, Game, Games, Metric, Pieces, Position, Selection, Tablebase};

use crate::common::{files, generated, minitb, read, rows, scratch};

fn perft(position: &Position, depth: u32) -> u64 {
    let below = |played| if depth == 1 { 1 } else { perft(&position.after(played).unwrap(), depth - 1) };
    position.legal_moves(Pieces::ALL).map(below).sum()
}

/// The positions and figures are those of the Chess Programming Wiki, "Perft Results".
#[test]
fn chess_has_its_perft_figures() {
    for (fen, depth, leaves) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 4, 197_281),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 3, 97_862),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 3, 62_379),
    ] {
        assert_eq!(perft(&read(fen), depth), leaves, "{fen}");
    }
}

#[test]
fn every_built_in_game_can_be_played_and_its_rules_named() {
    for (name, game) in Games::built_in().all() {
        let rules = game.unwrap().rules();
        for spelt in [name.to_uppercase(), rules.name(), rules.to_string()] {
            assert_eq!(Game::named(&spelt).unwrap().rules(), rules, "{spelt}");
        }
    }
}

#[test]
fn a_key_that_is_not_implemented_is_refused_by_name() {
    let (folder, tables) = (scratch(), scratch());
    let file = folder.path().join("variants.ini");
    fs::write(&file, "[drops:gardner]\npieceDrops = true\n").unwrap();
    minitb(tables.path(), &["solve", "--variant-file", file.to_str().unwrap()]).fails(2, "pieceDrops");
}

#[test]
fn moves_that_fit_only_the_namesake_are_told_so() {
    let folder = scratch();
    let file = folder.path().join("game.pgn");
    fs::write(&file, "[Variant \"gardner\"]\n\n1. b3 cxb3 2. c4 *\n").unwrap();
    minitb(folder.path(), &["annotate", "--time", "0s", file.to_str().unwrap()]).fails(2, "gardner-1969");
}

#[test]
fn the_double_step_wins_in_chess_and_the_games_share_their_pawnless_tables() {
    let folder = generated(&["--board", "8x8", "KPvK"]);
    let of_chess = files(folder.path());
    minitb(folder.path(), &["generate", "--game", "mini8x8", "KPvK"]).ok();
    let mut added = files(folder.path()).into_iter().filter(|file| !of_chess.contains(file));
    assert!(added.all(|file| file.file_name().unwrap().to_string_lossy().contains('P')));
    let result = |game| {
        let tsv =
            minitb(folder.path(), &["probe", "8/8/8/8/8/7K/P2k4/8 w", "--game", game, "--format", "tsv"])
                .ok();
        rows(&tsv)[0][1].to_owned()
    };
    assert_eq!(["chess", "mini8x8"].map(result), ["win", "draw"]);
}

#[test]
fn the_clock_decides_the_category_and_the_line() {
    let (folder, mut selection) = (scratch(), Selection::named(read("8x8"), [read("KRvK")]));
    let at = |clock| read::<Position>(&format!("8/8/8/4k3/8/8/8/R3K3 w - - {clock} 1"));
    let categories = || [0, 95].map(|clock| Tablebase::open(&folder).category(&at(clock)).unwrap());
    minitb::generate(&selection, &folder).unwrap();
    assert_eq!(categories(), [Category::Win, Category::MaybeWin]);
    selection.metric = Metric::Dtz;
    minitb::generate(&selection, &folder).unwrap();
    assert_eq!(categories(), [Category::Win, Category::CursedWin]);
    assert_eq!(Tablebase::open(&folder).best_line(&at(95)).unwrap().len(), 5);
}

#[test]
fn a_right_to_castle_is_worked_out_from_the_tables() {
    let folder = generated(&["--board", "8x8", "KRvK"]);
    let tablebase = Tablebase::open(&folder);
    let analysis = tablebase.analyse(&read("8/8/8/8/8/8/6k1/4K2R b K -")).unwrap();
    assert_eq!(analysis.value, analysis.moves[0].value());
    let [with, without] =
        ["K", "-"].map(|right| tablebase.value(&read(&format!("8/8/8/8/8/8/1k6/4K2R w {right} -"))).unwrap());
    assert!(with >= without);
}
