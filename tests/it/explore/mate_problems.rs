//! `find --sound`, `--quiet-key` and `probe --tree`, against a plain search that reads no table.

use std::collections::{BTreeSet, HashMap};

use minitb::{Move, Pieces, Position};

use super::find::every_position;
use crate::common::{minitb, scratch, tables};

/// Tries every move, and remembers whether a position has a mate within so many moves.
#[derive(Default)]
struct Plain(HashMap<(Position, u16), bool>);

fn children(position: &Position) -> Vec<(Move, Position)> {
    position.legal_moves(Pieces::ALL).map(|played| (played, position.after(played).unwrap())).collect()
}

impl Plain {
    fn keys(&mut self, position: &Position, moves: u16) -> Vec<(Move, Position)> {
        let mut is_lost = |after: &Position| {
            !after.is_stalemate() && children(after).iter().all(|(_, next)| self.mates(next, moves - 1))
        };
        children(position).into_iter().filter(|(_, after)| is_lost(after)).collect()
    }

    fn mates(&mut self, position: &Position, moves: u16) -> bool {
        if let Some(&known) = self.0.get(&(*position, moves)) {
            return known;
        }
        let mates = moves > 0 && !self.keys(position, moves).is_empty();
        self.0.insert((*position, moves), mates);
        mates
    }

    fn takes(&mut self, position: &Position, moves: u16) -> bool {
        self.mates(position, moves) && !self.mates(position, moves - 1)
    }

    fn is_sound(&mut self, position: &Position, moves: u16) -> bool {
        let [(_, after)] = self.keys(position, moves)[..] else { return false };
        children(&after)
            .iter()
            .all(|(_, next)| !self.takes(next, moves - 1) || self.is_sound(next, moves - 1))
    }
}

#[test]
fn agrees_with_a_plain_search() {
    let mut with_duals = 0;
    for (side, men) in [(3, 4), (4, 3)] {
        let (all, mut plain) = (every_position(side, men), Plain::default());
        for moves in 1..=4 {
            let (mut sound, mut quiet) = (BTreeSet::new(), BTreeSet::new());
            for (fen, position) in all.iter().map(|fen| (fen.clone(), fen.parse().unwrap())) {
                if plain.takes(&position, moves) {
                    let (keys, is_sound) = (plain.keys(&position, moves), plain.is_sound(&position, moves));
                    with_duals += usize::from(keys.len() == 1 && !is_sound);
                    sound.extend(is_sound.then(|| fen.clone()));
                    quiet.extend(
                        keys.iter().all(|(key, after)| !key.is_capture() && !after.is_check()).then_some(fen),
                    );
                }
            }
            assert!(!sound.is_empty() && quiet.is_empty() == (moves == 1));
            let both = &sound & &quiet;
            for (flags, wanted) in [("--sound", sound), ("--quiet-key", quiet), ("--sound --quiet-key", both)]
            {
                let line = format!("find --board {side}x{side} --men {men} --mate {moves} {flags}");
                let found = minitb(tables(), &Vec::from_iter(line.split(' '))).ok();
                assert_eq!(BTreeSet::from_iter(found.lines().map(String::from)), wanted, "{line}");
            }
        }
    }
    assert!(with_duals > 100, "{with_duals}");
}

#[test]
fn the_longest_sound_mate_is_the_longest_of_the_sound_ones() {
    let find = |more: &[&str]| {
        minitb(tables(), &[&["find", "KRvK", "--sound", "--format", "epd"], more].concat()).ok()
    };
    let (all, longest) = (find(&[]), find(&["--longest"]));
    assert!(!longest.is_empty() && all.starts_with(&longest) && !longest.contains("dm 7;"), "{longest}");
    minitb(tables(), &["find", "--sound", "--metric", "dtz"]).fails(2, "choose DTM");
}

/// Plays through the lines of a tree at one depth, which must have every defence and end in mate.
fn follow(position: &Position, depth: usize, lines: &mut &[&str]) {
    let mut defences = BTreeSet::new();
    while let Some(line) = lines.first().and_then(|line| line.strip_prefix(&"    ".repeat(depth))) {
        lines.split_off_first();
        let words: Vec<&str> = line.split([' ', ',']).filter(|word| !word.ends_with('.')).collect();
        let play =
            |position: Position, san: &&str| position.after(position.parse_move(san).unwrap()).unwrap();
        defences.insert(words[0].to_owned());
        if !line.ends_with("as above") {
            follow(&words[..2].iter().fold(*position, play), depth + 1, lines);
        }
    }
    assert_eq!(defences, children(position).iter().map(|&(played, _)| position.san(played)).collect());
    assert!(!position.is_stalemate());
}

#[test]
fn a_tree_answers_every_defence() {
    let tree = |fen| minitb(tables(), &["probe", "--tree", fen]).ok();
    let problem = tree("4/k1P1/2K1/4 w");
    assert!(
        problem.contains("It is sound") && problem.ends_with("\n\n1. c4=R!\n    1... Ka2 2. Ra4#\n"),
        "{problem}"
    );
    assert!(tree("4/2k1/K1p1/4 b").ends_with("\n\n1... c1=R!\n    2. Ka3 Ra1#\n"));
    assert!(tree("3k/4/4/KP2 w").contains("It is not sound") && tree("3k/4/4/K3 w").contains("no solution"));
    for fen in ["4/1k2/4/K2R b", "3k/4/4/KP2 b", "k3/4/1K2/2NB b", "4/1K2/4/k2r w"] {
        let text = tree(fen);
        let lines: Vec<&str> = text.rsplit("\n\n").next().unwrap().lines().collect();
        let mut rest = lines.as_slice();
        follow(&fen.parse().unwrap(), 0, &mut rest);
        assert!(rest.is_empty() && lines.len() > 1, "{text}");
    }
    assert_eq!(
        minitb(scratch().path(), &["probe", "--tree", "3k/4/4/KP2 w"]).fails(1, "minitb generate"),
        ""
    );
}
