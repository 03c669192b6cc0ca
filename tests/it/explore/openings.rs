//! `minitb openings`, against its measures worked out exactly.

use std::collections::{HashMap, HashSet};

use minitb::{Pieces, Position, Tablebase, Value};

use super::find::least_image;
use crate::common::{minitb, rows, tables};

fn openings(flags: &str) -> String {
    let line = format!("openings --board 3x4 --men 4 --top 2 --shortlist 50 {flags}");
    minitb(tables(), &line.split(' ').collect::<Vec<_>>()).ok()
}

fn reachable(start: Position) -> usize {
    let (mut seen, mut waiting) = (HashSet::from([start]), vec![start]);
    while let Some(position) = waiting.pop() {
        let next = position.legal_moves(Pieces::ALL).map(|played| position.after(played).unwrap());
        waiting.extend(next.filter(|&after| seen.insert(after)));
    }
    seen.iter().map(least_image).collect::<HashSet<_>>().len()
}

/// White's and Black's chances, choices and mistakes, from the chance of every position at every ply.
fn exact_play(start: Position) -> [f64; 4] {
    let tablebase = Tablebase::open(tables());
    let (mut losses, mut choices, mut mistakes) = ([0.0; 2], [0.0_f64; 2], 0.0);
    // The chance of each position if nobody slips, and if slips end games.
    let mut chances = HashMap::from([(start, (1.0, 1.0))]);
    let mut known = HashMap::new();
    for ply in 0..30 {
        for (position, (flawless, undecided)) in std::mem::take(&mut chances) {
            let moves = known.entry(position).or_insert_with(|| tablebase.analyse(&position).unwrap().moves);
            let drawing: Vec<_> = moves.iter().filter(|ranked| ranked.value() == Some(Value::Draw)).collect();
            if position.men() == 2 || drawing.is_empty() {
                continue;
            }
            let (ways, early) = (drawing.len() as f64, f64::from(ply < 6));
            let losing = 1.0 - ways / moves.len() as f64;
            losses[ply % 2] += undecided * losing / 5.0;
            choices[ply % 2] += early * flawless * ways / 3.0;
            mistakes += early * flawless * losing / 6.0;
            for ranked in drawing {
                let next = chances.entry(ranked.after).or_insert((0.0, 0.0));
                *next = (next.0 + flawless / ways, next.1 + undecided * (1.0 - losing / 5.0) / ways);
            }
        }
    }
    [losses[1], losses[0], choices[0].min(choices[1]), mistakes]
}

#[test]
fn the_measures_are_what_they_claim_to_be() {
    let tsv = openings("--format tsv");
    assert!(tsv.starts_with("fen\tscore\treach\twhite\tblack\tbalance\tchoices\tmistakes\treached\n"));
    assert_eq!(openings("--exact --format tsv --threads 1"), tsv);
    let tablebase = Tablebase::open(tables());
    let all: u64 =
        tablebase.tables("3x4".parse().unwrap()).unwrap().iter().map(|table| table.stats.legal()).sum();
    let mut scores = Vec::new();
    for row in rows(&tsv) {
        let start: Position = row[0].parse().unwrap();
        assert_eq!(start.configuration(), start.configuration().twin());
        assert_eq!(tablebase.value(&start).unwrap(), Value::Draw);
        let figures: Vec<f64> = row[1..].iter().map(|cell| cell.parse().unwrap()).collect();
        let [score, reach, white, black, balance, choices, mistakes, reached] = figures[..] else { panic!() };
        assert_eq!(reached as usize, reachable(start));
        assert!((reach - reached / all as f64).abs() < 1e-4, "{row:?}");
        let product = 100.0 * reach.sqrt() * balance * (white + black) * choices * mistakes;
        let exact = exact_play(start).into_iter().chain([product]);
        for (shown, exact) in [white, black, choices, mistakes, score].into_iter().zip(exact) {
            assert!((shown / exact - 1.0).abs() < 0.1, "{row:?}: {shown} is not near {exact}");
        }
        scores.push(score);
    }
    assert!(scores.len() == 2 && scores.is_sorted_by(|left, right| left >= right));
}

#[test]
fn symmetric_starts_look_the_same_to_both_sides() {
    for row in rows(&openings("--symmetric --format tsv")) {
        let passed: Position = row[0].replace(" w", " b").parse().unwrap();
        assert_eq!(least_image(&passed), row[0]);
    }
}

#[test]
fn defines_its_measures_and_its_limits() {
    let text = openings("--seed 7");
    let header = text.lines().next().unwrap().split_whitespace();
    assert!(
        header.skip(1).all(|measure| text.contains(&format!("\n  {measure} "))) && text.contains("estimates")
    );
    minitb(tables(), &["openings", "--men", "3"]).fails(1, "select more men");
    minitb(tables(), &["openings", "--board", "5x5"]).fails(2, "16 squares");
}

#[test]
fn a_book_has_the_ranked_positions_as_full_fens() {
    let book =
        Vec::from_iter(rows(&openings("--format tsv")).iter().map(|row| format!("{} - - 0 1\n", row[0])));
    assert_eq!((book.len(), book.concat()), (2, openings("--format full-fen")));
}
