//! `minitb sample`, against every placement of the men.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use minitb::{Position, Role, Tablebase, Value};

use super::find::{every_position, least_image};
use crate::common::{generated, minitb, scratch, tables};

const DRAWS_EACH: usize = 100;

fn sample(folder: &Path, flags: &str) -> String {
    minitb(folder, &Vec::from_iter(["sample"].into_iter().chain(flags.split(' ')))).ok()
}

/// How many standard deviations the chi-squared statistic of some draws lies from its mean.
fn deviations<'a>(population: &[&str], draws: impl Iterator<Item = &'a str>) -> f64 {
    let mut counts: BTreeMap<&str, f64> = population.iter().map(|&fen| (fen, 0.0)).collect();
    draws.for_each(|fen| *counts.get_mut(fen).unwrap_or_else(|| panic!("{fen} is not wanted")) += 1.0);
    let (mean, freedom) = (counts.values().sum::<f64>() / counts.len() as f64, counts.len() as f64 - 1.0);
    let statistic: f64 = counts.values().map(|count| (count - mean).powi(2) / mean).sum();
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

fn has_pawn_at_home(position: &Position) -> bool {
    let fen = position.to_string();
    fen.split('/').next().unwrap().contains('p') || fen.rsplit('/').next().unwrap().contains('P')
}

#[test]
fn passes_a_chi_squared_test_against_full_enumeration() {
    let tablebase = Tablebase::open(tables());
    let is = |position: &Position, name: &str| position.configuration().to_string() == name;
    let is_critical = |position: &Position| {
        let moves = tablebase.analyse(position).unwrap().moves;
        BTreeSet::from_iter(moves.iter().map(|ranked| ranked.value().unwrap().cmp(&Value::Draw))).len() > 1
    };
    let is_dead = |it: &Position| ["KvK", "KBvK", "KvKB", "KNvK", "KvKN"].iter().any(|name| is(it, name));
    type Condition<'a> = &'a dyn Fn(&Position, Value) -> bool;
    let samples: [(&str, Condition); 13] = [
        ("--men 3", &|_, _| true),
        ("KvK", &|it, _| is(it, "KvK")),
        ("KRvK KvKP", &|it, _| is(it, "KRvK") || is(it, "KvKP")),
        ("--men 3 --pawn-ranks middle", &|it, _| !has_pawn_at_home(it)),
        ("--men 3 --result win", &|_, value| value > Value::Draw),
        ("--men 3 --result draw --pawn-ranks middle", &|it, value| {
            value == Value::Draw && !has_pawn_at_home(it)
        }),
        ("--men 3 --playable", &|it, _| !it.is_checkmate() && !it.is_stalemate() && !is_dead(it)),
        ("--men 3 --critical", &|it, _| is_critical(it)),
        ("--men 3 --critical --mate 2", &|it, value| value == Value::Win(3) && is_critical(it)),
        ("--men 3 --critical --result draw --pawn-ranks middle", &|it, value| {
            value == Value::Draw && is_critical(it) && !has_pawn_at_home(it)
        }),
        // These are rare in some tables, which are then read, and common in others.
        ("--men 3 --mate 2", &|_, value| value == Value::Win(3)),
        ("--men 3 --plies 0", &|_, value| value == Value::Loss(0)),
        ("--men 3 --plies 4 --pawn-ranks middle", &|it, value| {
            value == Value::Loss(4) && !has_pawn_at_home(it)
        }),
    ];
    for side in [3, 4] {
        let all = every_position(side, 3);
        for (flags, condition) in samples {
            let is_wanted = |fen: &&str| {
                let position = fen.parse().unwrap();
                condition(&position, tablebase.value(&position).unwrap())
            };
            let wanted: Vec<&str> = all.iter().map(String::as_str).filter(is_wanted).collect();
            let count = (DRAWS_EACH * wanted.len()).max(3000);
            let drawn = sample(tables(), &format!("--board {side}x{side} --seed 1 --count {count} {flags}"));
            let off = deviations(&wanted, drawn.lines());
            assert!(drawn.lines().count() == count && off.abs() < 4.0, "{side}x{side} {flags}: {off}");
        }
    }
}

#[test]
fn that_test_notices_when_symmetric_positions_come_half_as_often() {
    let all = every_position(3, 2);
    let drawn = sample(tables(), "--board 3x3 KvK --seed 1 --count 3000");
    let is_symmetric = |fen: &str| {
        let position: Position = fen.parse().unwrap();
        let at = |file, rank| position.piece_at(position.board().square(file, rank).unwrap());
        (0..3).all(|rank| at(0, rank) == at(2, rank))
    };
    let biased = drawn.lines().enumerate().filter(|&(place, fen)| place % 2 == 0 || !is_symmetric(fen));
    assert!(deviations(&Vec::from_iter(all.iter().map(String::as_str)), biased.map(|(_, fen)| fen)) > 4.0);
}

#[test]
fn splits_share_out_the_positions_whatever_the_seed_and_each_is_uniform() {
    let (all, mut split_of) = (every_position(4, 3), BTreeMap::new());
    for (seed, (split, share)) in [("0..70", 0.7), ("70-90", 0.2), ("90%..100%", 0.1)].into_iter().enumerate()
    {
        let count = (30.0 * share * all.len() as f64) as usize;
        let drawn = sample(tables(), &format!("--men 3 --split {split} --seed {seed} --count {count}"));
        let members = Vec::from_iter(BTreeSet::from_iter(drawn.lines()));
        assert!((members.len() as f64 / all.len() as f64 - share).abs() < 0.03, "{split}: {}", members.len());
        assert!(deviations(&members, drawn.lines()).abs() < 4.0, "{split}");
        assert!(members.iter().all(|&fen| split_of.insert(fen.to_owned(), split).is_none()), "{split}");
    }
    assert!(split_of.keys().eq(&all));

    // Neither other options, nor an image, nor the side to move takes a position into another split.
    for fen in sample(tables(), "--men 3 --split 90..100 --result win --mirror --seed 9 --count 2000").lines()
    {
        let turns = [" w", " b"].map(|turn| format!("{}{turn}", &fen[..fen.len() - 2]).parse());
        assert!(
            turns.iter().flatten().all(|position| split_of[&least_image(position)] == "90%..100%"),
            "{fen}"
        );
    }
    // Users' data sets rest on which positions these are.
    let kings = split_of
        .iter()
        .filter(|&(fen, &split)| split != "0..70" && fen.parse::<Position>().unwrap().men() == 2);
    assert_eq!(
        Vec::from_iter(kings.map(|(fen, _)| fen)),
        [
            "1K2/3k/4/4 w",
            "1K2/4/2k1/4 w",
            "1K2/4/4/2k1 w",
            "1K2/4/4/3k w",
            "1K2/4/k3/4 w",
            "1k2/4/2K1/4 w",
            "1k2/4/4/3K w",
            "3K/4/4/3k w",
            "3K/4/4/k3 w"
        ]
    );
}

#[test]
fn a_book_has_full_fens_for_either_side_to_move() {
    let draw = |format| sample(tables(), &format!("--mirror --seed 1 --count 50 --format {format}"));
    let book = draw("full-fen");
    assert_eq!(book, draw("fen").replace('\n', " - - 0 1\n"));
    assert!(book.contains(" w ") && book.contains(" b "));
}

#[test]
fn mirror_gives_every_image_and_colour_of_the_same_draws() {
    let (plain, mirrored) =
        ["", " --mirror"].map(|more| sample(tables(), &format!("KvK --seed 2 --count 9000{more}"))).into();
    let images: Vec<Position> = mirrored.lines().map(|fen| fen.parse().unwrap()).collect();
    assert!(images.iter().map(least_image).eq(plain.lines()));
    // Two kings stand apart on 4x4 in 156 ways.
    assert_eq!(std::collections::HashSet::<&Position>::from_iter(&images).len(), 2 * 156);
}

#[test]
fn a_seed_gives_the_same_whatever_the_threads_and_the_form_of_the_tables() {
    let shrunk = generated(&["--board", "3x3", "--men", "4", "--shrink"]);
    for flags in ["--pawns 1", "--result loss", "--mate 5", "--critical --split 20..70"] {
        let line = |more| format!("--board 3x3 --men 4 --count 500 {flags} {more}");
        let usual = sample(tables(), &line("--seed 5 --threads 1"));
        assert_eq!(sample(shrunk.path(), &line("--seed 5 --threads 3")), usual);
        assert_ne!(sample(tables(), &line("--seed 6")), usual);
    }
    let run = minitb(tables(), &["sample", "--count", "20"]);
    let seed = run.stderr.split(' ').skip_while(|&word| word != "--seed").nth(1).unwrap();
    assert_eq!(sample(tables(), &format!("--count 20 --men 4 --seed {seed}")), run.stdout);
}

#[test]
fn without_a_value_it_needs_no_tables() {
    let drawn = sample(scratch().path(), "--men 11 --pieces QRP --count 200 --seed 1");
    let positions: Vec<Position> = drawn.lines().map(|fen| fen.parse().unwrap()).collect();
    assert!(positions.iter().filter(|position| position.men() == 11).count() > 100);
    assert!(
        positions
            .iter()
            .all(|position| position.men() <= 11 && position.configuration().white.count(Role::Knight) == 0)
    );
}

#[test]
fn says_why_it_cannot_draw() {
    let refusal = |flags: &str| {
        minitb(tables(), &Vec::from_iter("sample --count 5".split(' ').chain(flags.split(' '))))
    };
    refusal("KvK --result win").fails(2, "no position of the selection is a win;");
    refusal("--mate 90").fails(2, "is a win in 179 plies");
    // The longest wins of this table all have the pawn on its first rank.
    refusal("KPvK --plies 23 --pawn-ranks middle").fails(2, "no position of the selection");
    refusal("KvK KNvK --playable").fails(2, "has a game to play");
    refusal("--plies 0 --playable").fails(2, "in 0 plies and has a game to play");
    refusal("KvK KBvK --critical").fails(2, "has moves with different results");
    refusal("--result loss --critical").fails(2, "is a loss and has moves with different results");
    refusal("--board 3x3 KvK --split 0..1").fails(2, "lies in the split 0..1");
    for split in ["90..10", "5..5", "0..101", "0.9", "train"] {
        refusal(&format!("--split {split}")).fails(2, "such as 0..90");
    }
    refusal("--men 5 --critical").fails(1, "minitb generate");
    refusal("--board 3x3 KQQQQQQQvK").fails(2, "no legal position");
    refusal("--men 5 --result win").fails(1, "minitb generate");
    refusal("--mate 2 --metric dtz").fails(2, "choose DTM");
    minitb(scratch().path(), &["sample", "--count", "5"]).fails(1, "minitb generate");
    assert_eq!(sample(tables(), "--count 0 --seed 1"), "");
}
