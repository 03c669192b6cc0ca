//! Whole games: winning from any metric, and the rule of repetition. scripts/check_wins.py plays more, on a clock.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use minitb::{Move, Pieces, Position, Tablebase, Value, Wdl};

use super::{Answer, ask, ask_within};
use crate::common::{command, file_of, generated, minitb, scratch, snapshot, tables};

/// No clock ends a move, so the machine's speed changes nothing.
const AMPLE: &str = "depth 3 movetime 600000";

/// An engine that lasts for many moves.
struct Engine {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Engine {
    fn start(mut command: Command) -> Engine {
        let mut process = command.arg("uci").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Engine { replies: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    fn ask(&mut self, game: &Game, limits: &str) -> Answer {
        writeln!(self.process.stdin.as_ref().unwrap(), "position {}\ngo {limits}", game.words).unwrap();
        let replies = self.replies.by_ref().map(Result::unwrap);
        Answer::read(&replies.take_while(|line| !line.starts_with("bestmove")).last().unwrap())
    }

    /// Plays a won game against the longest defence, and gives its plies.
    fn mate(&mut self, dtm: &Tablebase, start: &Position, limits: &str) -> u16 {
        let (mut game, mut plies) = (Game::new(*start), 0);
        while !game.position.is_checkmate() {
            let played = match plies % 2 {
                0 => game.position.parse_move(&self.ask(&game, limits).pv[0]).unwrap(),
                _ => dtm.analyse(&game.position).unwrap().moves[0].played,
            };
            game.play(played);
            plies += 1;
            assert!(game.seen[&game.position] < 3, "repeats: {}", game.words);
            assert_eq!(
                Wdl::from(dtm.value(&game.position).unwrap()) == Wdl::Loss,
                plies % 2 == 1,
                "{}",
                game.words
            );
        }
        plies
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}

struct Game {
    /// What follows `position`.
    words: String,
    position: Position,
    seen: HashMap<Position, u32>,
}

impl Game {
    fn new(position: Position) -> Game {
        Game { words: format!("fen {position} moves"), position, seen: HashMap::from([(position, 1)]) }
    }

    fn play(&mut self, played: Move) {
        self.words += &format!(" {}", self.position.uci(played));
        self.position = self.position.after(played).unwrap();
        *self.seen.entry(self.position).or_default() += 1;
    }
}

/// The longest wins of the shared 4x4 tables, and some at random.
fn wins() -> Vec<Position> {
    let listed = |words: &str| minitb(tables(), &Vec::from_iter(words.split(' '))).ok();
    let longest = listed("find --board 4x4 --men 4 --longest --limit 3");
    let sampled = listed("sample --board 4x4 --men 4 --result win --count 12 --seed 1");
    longest.lines().chain(sampled.lines()).map(|fen| fen.parse().unwrap()).collect()
}

#[test]
fn mates_from_each_metric_alone_and_from_results_as_fast_as_can_be() {
    let (dtm, wins) = (Tablebase::open(tables()), wins());
    for metric in ["wdl", "dtc", "dtz"] {
        let folder = generated(&["--men", "4", "--metric", metric]);
        let mut engine = Engine::start(command(folder.path()));
        for start in &wins {
            let plies = engine.mate(&dtm, start, AMPLE);
            assert!(metric != "wdl" || Ok(Value::Win(plies)) == dtm.value(start).map_err(drop), "{start}");
        }
    }
}

#[test]
fn mates_from_results_with_five_men_and_on_the_chessboard() {
    for (fen, board, table) in
        [("1Kn1/3R/3b/2k1 w", "4x4", "KRvKBN"), ("8/8/8/4k3/8/8/8/KQ6 w", "8x8", "KQvK")]
    {
        let [dtm, wdl] =
            ["dtm", "wdl"].map(|metric| generated(&["--board", board, table, "--metric", metric]));
        Engine::start(command(wdl.path())).mate(&Tablebase::open(&dtm), &fen.parse().unwrap(), AMPLE);
    }
}

#[test]
fn mates_from_a_mixture_of_metrics() {
    let (dtm, wins) = (Tablebase::open(tables()), wins());
    for (few, more) in [("dtm", "wdl"), ("wdl", "dtm"), ("wdl", "dtc"), ("dtz", "dtc")] {
        let folder = generated(&["--men", "4", "--metric", more]);
        fs::remove_dir_all(file_of(folder.path(), "KPvK").parent().unwrap()).unwrap();
        minitb(folder.path(), &["generate", "--men", "3", "--metric", few]).ok();
        let mut engine = Engine::start(command(folder.path()));
        wins.iter().for_each(|start| _ = engine.mate(&dtm, start, AMPLE));
    }
    // Here each side to move has a metric of its own.
    let folder = generated(&["KPvKP", "KRvKP", "--metric", "dtz"]);
    fs::remove_file(file_of(folder.path(), "KvKP")).unwrap();
    minitb(folder.path(), &["generate", "KPvK", "--metric", "dtc"]).ok();
    Engine::start(command(folder.path())).mate(&dtm, &"3k/4/4/KP2 w".parse().unwrap(), AMPLE);
}

/// The engine, with this folder for its temporary files.
fn with_temporary(folder: &Path, temporary: &Path) -> Engine {
    let mut command = command(folder);
    command.env("TMPDIR", temporary).env("TMP", temporary);
    Engine::start(command)
}

#[test]
fn mates_from_results_where_it_can_solve_nothing() {
    let (dtm, folder) = (Tablebase::open(tables()), generated(&["--men", "4", "--metric", "wdl"]));
    let mut engine = with_temporary(folder.path(), &folder.path().join("absent"));
    let start = "3k/4/4/KP2 w".parse().unwrap();
    assert_eq!(engine.ask(&Game::new(start), AMPLE).score, "cp 20000");
    wins().iter().chain([&start]).for_each(|start| _ = engine.mate(&dtm, start, AMPLE));
}

#[test]
fn solved_distances_leave_no_file_and_those_of_a_killed_engine_go_with_the_next() {
    let (folder, temporary) = (generated(&["KRvK", "--metric", "wdl"]), scratch());
    let (before, game) = (snapshot(folder.path()), Game::new("k3/4/4/1R1K w".parse().unwrap()));
    let folders = || fs::read_dir(&temporary).unwrap().count();
    let solved = || {
        let mut engine = with_temporary(folder.path(), temporary.path());
        assert_eq!(engine.ask(&game, AMPLE).score, "mate 4");
        engine
    };
    let (mut killed, living) = (solved(), solved());
    killed.process.kill().unwrap();
    drop(killed);
    assert_eq!(folders(), 2);
    drop(solved());
    assert_eq!(folders(), 1);
    drop(living);
    assert!(folders() == 0 && snapshot(folder.path()) == before);
}

#[test]
fn never_makes_a_third_occurrence_when_it_can_win() {
    let game = "fen k3/4/1K2/3R b - - 0 1 moves a4b4 b2c2 b4a4 c2b2 a4b4 b2c2 b4a4";
    assert_eq!(ask(tables(), game).pv[0], "c2c3");
}

/// The value of each position that can follow a game, if those that have stood twice are draws.
fn with_repetitions(game: &Game) -> HashMap<Position, Value> {
    let after = |position: &Position| {
        Vec::from_iter(position.legal_moves(Pieces::ALL).map(|played| position.after(played).unwrap()))
    };
    let (mut unread, mut open) = (after(&game.position), HashMap::new());
    while let Some(position) = unread.pop() {
        if game.seen.get(&position) < Some(&2) && !open.contains_key(&position) {
            unread.extend(open.entry(position).or_insert(after(&position)).iter());
        }
    }
    let mut values = HashMap::new();
    loop {
        let value = |(&position, children): (&Position, &Vec<Position>)| {
            let best =
                children.iter().map(|child| values.get(child).unwrap_or(&Value::Draw).for_parent()).max();
            (position, best.unwrap_or(if position.is_check() { Value::Loss(0) } else { Value::Draw }))
        };
        let next: HashMap<Position, Value> = open.iter().map(value).collect();
        if next == values {
            return values;
        }
        values = next;
    }
}

/// A game without captures that goes to and fro, mostly along the best moves so that those come to be barred.
fn shuffled(dtm: &Tablebase, start: Position, random: &mut fastrand::Rng) -> Game {
    let mut game = Game::new(start);
    for _ in 0..random.usize(6..24) {
        let moves = dtm.analyse(&game.position).unwrap().moves.into_iter().filter(|ranked| {
            ranked.value() != Some(Value::Draw)
                && !ranked.after.is_checkmate()
                && game.seen.get(&ranked.after) < Some(&2)
        });
        let luck = |ranked: &minitb::RankedMove| {
            (game.seen.contains_key(&ranked.after) && random.u8(..4) > 0, random.u8(..3))
        };
        let Some(chosen) = moves.rev().max_by_key(luck) else { break };
        game.play(chosen.played);
    }
    game
}

#[test]
fn its_move_and_its_score_are_the_best_that_repetitions_leave_to_either_side() {
    let (dtm, wdl) = (Tablebase::open(tables()), generated(&["--board", "3x4", "KRvK", "--metric", "wdl"]));
    let mut engines = [tables(), wdl.path()].map(|folder| Engine::start(command(folder)));
    let (mut searching, mut random) =
        (Engine::start(command(&wdl.path().join("absent"))), fastrand::Rng::with_seed(1));
    let mut changes = HashSet::new();
    for fen in ["k2/3/3/1RK w", "2k/3/K2/R2 b", "3/k2/2R/2K b"].iter().cycle().take(150) {
        let game = shuffled(&dtm, fen.parse().unwrap(), &mut random);
        let (values, position) = (with_repetitions(&game), game.position);
        let worth =
            |played| values.get(&position.after(played).unwrap()).unwrap_or(&Value::Draw).for_parent();
        let best = position.legal_moves(Pieces::ALL).map(worth).max().unwrap();
        let plain = dtm.value(&position).unwrap();
        changes.extend((best != plain).then(|| (Wdl::from(plain), Wdl::from(best))));
        for engine in &mut engines {
            let Answer { score, pv } = engine.ask(&game, AMPLE);
            assert_eq!(worth(position.parse_move(&pv[0]).unwrap()), best, "{}", game.words);
            if let Some(moves) = best.moves() {
                assert_eq!(score.replace('-', ""), format!("mate {moves}"), "{}", game.words);
            }
        }
        if best > Value::Draw {
            let pv = searching.ask(&game, "movetime 600000").pv;
            assert!(worth(position.parse_move(&pv[0]).unwrap()) > Value::Draw, "{}", game.words);
        }
    }
    // Some wins have become slower, and some losses longer or draws.
    for change in [(Wdl::Win, Wdl::Win), (Wdl::Loss, Wdl::Loss), (Wdl::Loss, Wdl::Draw)] {
        assert!(changes.contains(&change), "{change:?}");
    }
}

#[test]
fn a_loser_takes_a_repetition_whatever_the_tables() {
    let game = "fen k3/4/1K2/3R b moves a4b4 b2c2 b4a4 c2b2 a4b4 b2c2 b4a4 c2c1 a4a3 c1c2";
    let (wdl, empty) = (generated(&["KRvK", "--metric", "wdl"]), scratch());
    for folder in [tables(), wdl.path(), empty.path()] {
        let Answer { score, pv } = ask_within(folder, game, AMPLE);
        assert!(score.starts_with("cp 0") && pv == ["a3a4"], "{score} {pv:?}");
    }
}

#[test]
fn among_equal_moves_it_leaves_the_most_ways_to_go_wrong() {
    assert_ne!(ask(tables(), "fen 3k/4/p3/2K1 w moves c1b2").pv[0], "a2a1b");
    let (dtm, mut engine, mut choices) = (Tablebase::open(tables()), Engine::start(command(tables())), 0);
    for result in ["draw", "loss"] {
        let words = ["sample", "--board=4x4", "--men=4", "--count=100", "--seed=1", "--result", result];
        for fen in minitb(tables(), &words).ok().lines() {
            let analysis = dtm.analyse(&fen.parse().unwrap()).unwrap();
            let mistakes = |after: &Position| {
                let replies = dtm.analyse(after).unwrap();
                let result = replies.value.map(Wdl::from);
                replies.moves.iter().filter(|reply| reply.value().map(Wdl::from) < result).count()
            };
            let counts: HashMap<String, usize> = analysis
                .best_moves()
                .map(|best| (analysis.position.uci(best.played), mistakes(&best.after)))
                .collect();
            if counts.values().min() != counts.values().max() {
                let played = &engine.ask(&Game::new(analysis.position), AMPLE).pv[0];
                assert_eq!(counts.get(played), counts.values().max(), "{fen}");
                choices += 1;
            }
        }
    }
    assert!(choices > 30, "{choices}");
}
