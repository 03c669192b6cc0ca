//! `solve --proof` and `verify --proof`: a certificate passes only if it is sound. Those that are made here are of the
//! first version, which lists its moves.

use std::collections::HashMap;
use std::fs;

use minitb::{Certificate, Error, Pieces, Position, Sampler, Selection, Tablebase, Value};

use super::solve::solve;
use crate::common::{minitb, scratch, tables};

/// A win, a loss and a draw, each of which needs some moves of its own without tables.
const POSITIONS: [&str; 3] = ["k3/4/1P2/3K w", "1k2/4/4/R2K b", "1k2/4/1P2/1K2 b"];

/// The lines of a certificate that plays the tables' moves, and names no table.
fn lines(fen: &str) -> Vec<String> {
    let (tablebase, start) = (Tablebase::open(tables()), fen.parse::<Position>().unwrap());
    let result = match tablebase.value(&start).unwrap() {
        Value::Win(plies) => format!("result win {plies}"),
        Value::Loss(plies) => format!("result loss {plies}"),
        Value::Draw => "result draw".into(),
    };
    let mut lines =
        vec!["minitb certificate 1".into(), format!("position {fen}"), "pieces KQRBNP".into(), result];
    // Only White has men, so he wins or Black draws.
    let (side, mut unread) = (if lines[3] == "result draw" { " b" } else { " w" }, vec![start]);
    while let Some(position) = unread.pop() {
        let (moves, text) = (tablebase.analyse(&position).unwrap().moves, position.to_string());
        if !text.contains(['Q', 'R', 'P']) || moves.is_empty() {
            continue;
        } else if !text.ends_with(side) {
            unread.extend(moves.iter().map(|ranked| ranked.after));
        } else if !lines.iter().any(|line| line.starts_with(&format!("move {text}"))) {
            lines.push(format!("move {text} {}", position.uci(moves[0].played)));
            unread.push(moves[0].after);
        }
    }
    lines
}

fn check(lines: &[String]) -> minitb::Result<usize> {
    let file = zstd::encode_all(lines.join("\n").as_bytes(), 1).unwrap();
    Ok(Certificate::read(&file[..])?.check(&Tablebase::open(tables()), &())?.len())
}

/// Why a certificate with one line replaced is refused.
#[track_caller]
fn refusal(lines: &[String], place: usize, new: &[&str]) -> String {
    let mut changed = lines.to_vec();
    changed.splice(place..=place, new.iter().map(ToString::to_string));
    match check(&changed) {
        Err(Error::Failed(cause)) => cause.to_string(),
        outcome => panic!("{new:?} for `{}` gives {outcome:?}", lines[place]),
    }
}

#[test]
fn without_any_one_entry_or_with_one_move_that_gives_up_the_result_it_is_refused() {
    let tablebase = Tablebase::open(tables());
    for fen in POSITIONS {
        let (lines, mut blunders) = (lines(fen), 0);
        let is_draw = tablebase.value(&fen.parse().unwrap()).unwrap() == Value::Draw;
        assert_eq!(check(&lines).unwrap(), 0);
        for (place, entry) in
            lines.iter().enumerate().filter_map(|(place, line)| Some((place, line.strip_prefix("move ")?)))
        {
            assert!(refusal(&lines, place, &[]).contains("has no move in"));
            let position: Position = entry.rsplit_once(' ').unwrap().0.parse().unwrap();
            for ranked in tablebase.analyse(&position).unwrap().moves {
                if ranked.value() < Some(Value::Draw) || !is_draw && ranked.value() == Some(Value::Draw) {
                    let changed = format!("move {position} {}", position.uci(ranked.played));
                    assert!(refusal(&lines, place, &[&changed]).contains("unsound"));
                    blunders += 1;
                }
            }
        }
        assert!(blunders > 0, "{fen}");
    }
}

#[test]
fn a_claim_that_is_too_good_is_refused() {
    let tablebase = Tablebase::open(tables());
    for fen in POSITIONS {
        let (lines, value) = (lines(fen), tablebase.value(&fen.parse().unwrap()).unwrap());
        let claims = match value {
            Value::Win(plies) => [format!("win {}", plies - 2), "draw".into(), "loss 90".into()],
            Value::Loss(plies) => [format!("loss {}", plies - 2), "draw".into(), "win 91".into()],
            Value::Draw => ["win 65535", "loss 65534", "win 1"].map(String::from),
        };
        for claim in claims {
            assert!(refusal(&lines, 3, &[&format!("result {claim}")]).contains("unsound"));
            // Nor does it help to point to the position's table.
            let table = format!("table {}", fen.parse::<Position>().unwrap().configuration());
            assert!(refusal(&lines, 3, &[&format!("result {claim}"), &table]).contains("ends too badly"));
        }
    }
}

#[test]
fn going_round_in_a_circle_is_no_win() {
    // Black's king has only the a-file, and White's goes to and fro.
    for result in ["result win 99", "result win 65535"] {
        let head = ["minitb certificate 1", "position k3/4/4/1R1K w", "pieces KQRBNP", result];
        let mut lines = head.map(String::from).to_vec();
        for rank in ["k3/4/4", "4/k3/4", "4/4/k3"] {
            lines.push(format!("move {rank}/1R1K w d1c1"));
            lines.push(format!("move {rank}/1RK1 w c1d1"));
        }
        let outcome = check(&lines);
        assert!(
            matches!(&outcome, Err(Error::Failed(cause)) if cause.to_string().contains("in a circle")),
            "{outcome:?}"
        );
    }
}

/// Adds the entries of a best strategy, whose lines meet again at many depths, and gives its longest line.
fn add_strategy(
    tablebase: &Tablebase,
    position: Position,
    entries: &mut HashMap<Position, (String, u16)>,
) -> u16 {
    if let Some(&(_, plies)) = entries.get(&position) {
        return plies;
    }
    let (value, moves) = (tablebase.value(&position).ok(), tablebase.analyse(&position).unwrap().moves);
    let chosen = moves.iter().rfind(|ranked| ranked.value() == value).unwrap();
    let replies = chosen.after.legal_moves(Pieces::ALL).map(|reply| chosen.after.after(reply).unwrap());
    let plies = replies.map(|next| add_strategy(tablebase, next, entries) + 2).max().unwrap_or(1);
    entries.insert(position, (format!("move {position} {}", position.uci(chosen.played)), plies));
    plies
}

#[test]
fn the_bound_is_held_to_the_longest_line() {
    let (tablebase, selection) = (Tablebase::open(tables()), Selection::through("4x4".parse().unwrap(), 4));
    let positions = Sampler::new(&tablebase, &selection).collect(600).unwrap();
    let is_long = |position: &&Position| matches!(tablebase.value(position), Ok(Value::Win(9..)));
    assert!(positions.iter().filter(is_long).count() > 20);
    for position in positions.iter().filter(is_long) {
        let mut entries = HashMap::new();
        let plies = add_strategy(&tablebase, *position, &mut entries);
        for bound in [plies - 2, plies, 65535] {
            let head =
                format!("minitb certificate 1\nposition {position}\npieces KQRBNP\nresult win {bound}");
            let text = entries.values().fold(head, |text, (entry, _)| text + "\n" + entry);
            let certificate = Certificate::read(&zstd::encode_all(text.as_bytes(), 1).unwrap()[..]).unwrap();
            assert_eq!(certificate.check(&tablebase, &()).is_ok(), bound >= plies, "{position} in {bound}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn more_lines_than_fit_in_memory_are_refused_before_they_are_parsed() {
    let rules = minitb::Game::named("mini8x8").unwrap().rules();
    let (folder, selection) = (scratch(), Selection::through(rules.board(), 4).under(rules));
    let positions = Sampler::new(&Tablebase::open(&folder), &selection).collect(12_000).unwrap();
    let entry = |at: &Position| Some(format!("move {at} {}\n", at.uci(at.legal_moves(Pieces::ALL).next()?)));
    let entries: String =
        std::collections::BTreeSet::from_iter(positions.iter().filter_map(entry)).into_iter().collect();
    let head = "minitb certificate 1\nposition k7/8/8/8/8/8/8/1R1K4 w\npieces KQRBNP\nresult win 9\n";
    let (path, last) = (folder.path().join("it.proof"), 5 + entries.lines().count());
    for (more, code, cause) in
        [(1, 1, format!("line {last}: `x`")), (200_000, 2, "there is memory for".into())]
    {
        let text = [head, &entries, &"x\n".repeat(more)].concat();
        fs::write(&path, zstd::encode_all(text.as_bytes(), 1).unwrap()).unwrap();
        let mut limited = crate::common::limited(folder.path(), "-v 150000");
        crate::common::Run::of(limited.args(["verify", "--proof"]).arg(&path), b"").fails(code, &cause);
    }
}

#[test]
fn a_promotion_that_the_game_lacks_and_lines_that_make_no_sense_are_refused() {
    let lines = lines("4/k1P1/2K1/4 w");
    assert_eq!(lines[2], format!("pieces {}", Pieces::ALL));
    let file = zstd::encode_all(lines.join("\n").replace("KQRBNP", "KQP").as_bytes(), 1).unwrap();
    let queens_only = Tablebase::open_all([tables()], "QP".parse().unwrap());
    let outcome = Certificate::read(&file[..]).unwrap().check(&queens_only, &());
    assert!(matches!(outcome, Err(Error::Failed(cause)) if cause.to_string().contains("not legal")));

    let (entry, long) = (&*lines[4], "move ".repeat(100));
    for (place, new) in [
        (0, &["minitb certificate 3"][..]),
        (0, &["minitb certificate 2"]),
        (0, &["minitb certificate 2", "rules mini5x5"]),
        (1, &[]),
        (3, &["result win 4"]),
        (4, &[entry, entry]),
        (4, &[&long]),
    ] {
        assert!(refusal(&lines, place, new).contains("no certificate, or a damaged one"));
    }
}

#[test]
fn the_command_names_the_tables_and_says_what_to_do_about_a_missing_one_or_a_damaged_file() {
    let (folder, fen) = (scratch(), "k3/1r2/3N/1R1K w");
    let path = folder.path().join("it.proof");
    let (solving, checking) = (
        [fen, "--time=10m", "--proof", path.to_str().unwrap()],
        ["verify", "--proof", path.to_str().unwrap()],
    );
    solve(tables(), &solving).ok();
    let said = minitb(tables(), &checking).ok();
    assert!(
        said.starts_with("Not proved yet") && said.contains(fen) && said.contains("not proved here: K"),
        "{said}"
    );
    minitb(folder.path(), &checking).fails(1, "minitb generate");

    let whole = fs::read(&path).unwrap();
    solve(tables(), &["--game=gardner", "--time=10ms", "--proof", path.to_str().unwrap()])
        .fails(1, "no certificate is written");
    assert_eq!(fs::read(&path).unwrap(), whole);
    for bytes in [&whole[..whole.len() - 1], b"", b"minitb certificate 1"] {
        fs::write(&path, bytes).unwrap();
        minitb(tables(), &checking).fails(1, "no certificate, or a damaged one");
    }
    let nowhere = folder.path().join("absent/it.proof");
    solve(tables(), &["--game=gardner", "--time=10m", "--proof", nowhere.to_str().unwrap()])
        .fails(1, "cannot write");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
