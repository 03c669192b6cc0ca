//! Which tables a game has, and the rights that none of them holds.

use std::collections::HashMap;

use minitb::{Game, Pieces, Position, Tablebase, Value};

use crate::common::{files, generated, minitb, name, rows};

/// Asserts that each position near the start has the value of its best move, and tells how many have rights.
fn assert_consistent(tablebase: &Tablebase, start: Position, plies: u32) -> usize {
    let (mut open, mut values) = (vec![(start, plies)], HashMap::new());
    while let Some((position, left)) = open.pop() {
        let value = tablebase.value(&position).unwrap();
        if values.insert(position, value).is_none() && left > 0 {
            let children = position.legal_moves(Pieces::ALL).map(|played| position.after(played).unwrap());
            let best = children.clone().map(|after| tablebase.value(&after).unwrap().for_parent()).max();
            assert!(best.is_none_or(|best| best == value), "{position}");
            open.extend(children.map(|after| (after, left - 1)));
        }
    }
    values.keys().filter(|position| position.to_string().split(' ').count() > 2).count()
}

#[test]
fn the_double_step_wins_in_chess_and_the_games_share_their_pawnless_tables() {
    let folder = generated(&["--board", "8x8", "KPvK"]);
    let of_chess = files(folder.path());
    minitb(folder.path(), &["generate", "--game", "mini8x8", "KPvK"]).ok();
    let added = Vec::from_iter(files(folder.path()).into_iter().filter(|file| !of_chess.contains(file)));
    assert!(added.len() == 2 && added.iter().all(|file| name(file).contains('P')), "{added:?}");
    let result = |game| {
        let words = ["probe", "8/8/8/8/8/7K/P2k4/8 w", "--game", game, "--format", "tsv"];
        rows(&minitb(folder.path(), &words).ok())[0][1].to_owned()
    };
    assert_eq!(["chess", "mini8x8"].map(result), ["win", "draw"]);
}

#[test]
fn a_right_to_take_en_passant_is_one_move_of_search() {
    let (folder, game) =
        (generated(&["--game=silverman-4x5", "KPvKP"]), Game::named("silverman-4x5").unwrap());
    let (tablebase, start) = (Tablebase::open(&folder), game.position("3k/p3/4/1P2/3K w").unwrap());
    assert!(assert_consistent(&tablebase, start, 3) > 0);
    let [with, without] = ["b3", "-"].map(|right| {
        tablebase.value(&game.position(&format!("4/pP2/3k/4/3K b - {right}")).unwrap()).unwrap()
    });
    assert_eq!([with, without], [Value::Win(19), Value::Draw]);
}

#[test]
fn a_right_to_castle_is_worked_out_from_the_tables() {
    let (folder, game) = (generated(&["--game=gardner-1969", "KRvKR"]), Game::named("gardner-1969").unwrap());
    let tablebase = Tablebase::open(&folder);
    assert!(assert_consistent(&tablebase, game.position("r3k/5/5/5/R3K b Qq").unwrap(), 3) > 0);
    let values = ["Q", "-"].map(|right| {
        let fens = ["3k1/5", "2k2/5", "5/3k1", "5/1k3"].map(|top| format!("{top}/5/5/R3K w {right}"));
        fens.map(|fen| tablebase.value(&game.position(&fen).unwrap()).unwrap())
    });
    assert!(
        values[0].iter().zip(&values[1]).all(|(with, without)| with >= without && *without > Value::Draw)
    );
}

#[test]
fn a_large_position_with_that_right_is_unknown_and_not_wrong() {
    let game = ["--game=microchess", "--pieces=RP"];
    let folder = generated(&[&game[..], &["KRPvKP"]].concat());
    let probe = |fen| minitb(folder.path(), &[&["probe", "--format=tsv", fen], &game[..]].concat());
    probe("k3/p3/4/3P/R2K b - -").ok();
    assert_eq!(rows(&probe("k3/p3/4/3P/R2K b Q -").fails(1, "castl"))[0][1], "unknown");
    // No table would help.
    assert!(!probe("k2r/p3/4/3P/R2K b Q -").stderr.contains("minitb generate"));
}
