//! The names of games, and files in the format of variants.ini.

use minitb::{Game, Games, Rules};

use crate::common::{Run, command, read, scratch};

fn defined(text: &str) -> minitb::Result<Game> {
    Games::with_file(text)?.get("mine")
}

fn annotate(pgn: &str) -> Run {
    Run::of(command(scratch().path()).args(["annotate", "--time=0s", "-"]), pgn.as_bytes())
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
fn only_8x8_has_other_rules_than_kryukovs_by_default() {
    assert_eq!(Rules::of(read("8x8")), Game::named("chess").unwrap().rules());
    assert_eq!(Rules::of(read("8x7")), Game::named("mini8x7").unwrap().rules());
}

#[test]
fn a_file_may_be_typed_loosely() {
    let clean = defined("[mine:gardner]\npromotionPieceTypes = q").unwrap();
    assert_eq!(clean.rules().to_string(), "mini5x5-toQ-limit50");
    let loose =
        "\u{feff}My games\r\n\r\n [ mine : Gardner ] # queens\r\n\r\n\tPROMOTIONPIECETYPES=\"Q\" ; only\r\n";
    assert_eq!(defined(loose).unwrap(), clean);
}

#[test]
fn what_is_not_implemented_is_refused_by_its_key() {
    for line in [
        "pieceDrops = true",
        "knight = h",
        "nFoldRule = 2",
        "nMoveRule = 500",
        "promotionPieceTypes = k",
        "promotionRegionWhite = *4 *5",
        "promotionPieceTypesWhite = q",
        "maxRank = 10",
        "startFen = 5/5/5/5/5 w",
    ] {
        let refusal = defined(&format!("[mine:gardner]\n{line}")).unwrap_err().to_string();
        assert!(refusal.contains(line.split(' ').next().unwrap()), "{line}: {refusal}");
    }
}

#[test]
fn a_game_that_is_refused_leaves_the_others_of_its_file() {
    assert!(defined("[drops:gardner]\npieceDrops = true\n[mine:gardner]").is_ok());
    assert!(defined("[drops:gardner]\npieceDrops = true\n[mine:drops]").is_err());
}

#[test]
fn input_that_fits_only_the_namesake_is_told_so() {
    annotate("[Variant \"gardner\"]\n\n1. b3 cxb3 2. c4 *\n").fails(2, "gardner-1969");
    let refusal = Game::named("gardner").unwrap().position("r3k/5/5/5/R3K w Qq").unwrap_err();
    assert!(refusal.to_string().contains("gardner-1969"), "{refusal}");
}

#[test]
fn a_game_without_tags_is_chess() {
    let text = annotate("1. e4 a6 2. e5 d5 3. exd6 e5 4. Nf3 Nc6 5. Bc4 b5 6. O-O *\n").ok();
    assert!(text.contains("3. exd6 {tb: unknown}") && text.contains("6. O-O {tb: unknown}"), "{text}");
}
