//! `minitb find`, against a plain scan: every placement of the men, looked up one at a time.

use std::collections::{BTreeMap, BTreeSet};

use minitb::{Analysis, Color, Position, Role, Tablebase, Value};

use crate::common::{generated, minitb, scratch, tables};

/// The first FEN among the images of a position, with White to move. It works on the text alone.
pub fn least_image(position: &Position) -> String {
    let board = position.board();
    let letter =
        |file, rank| position.piece_at(board.square(file, rank).unwrap()).map_or('1', |piece| piece.letter());
    let mut rows: Vec<Vec<char>> = (0..board.ranks())
        .rev()
        .map(|rank| (0..board.files()).map(|file| letter(file, rank)).collect())
        .collect();
    if position.turn() == Color::Black {
        rows.reverse();
        let letters = rows.iter_mut().flatten().filter(|letter| letter.is_alphabetic());
        letters.for_each(|letter| *letter = char::from(*letter as u8 ^ b'a' ^ b'A'));
    }
    let mirrored = rows.iter().map(|row| row.iter().rev().copied().collect()).collect();
    let mut images: Vec<Vec<Vec<char>>> = vec![rows, mirrored];
    if position.configuration().pawns() == 0 {
        images.extend(images.clone().into_iter().map(|rows| rows.into_iter().rev().collect()));
        let turned =
            |rows: Vec<Vec<char>>| (0..rows.len()).map(|x| rows.iter().map(|row| row[x]).collect()).collect();
        images.extend(images.clone().into_iter().filter(|_| board.files() == board.ranks()).map(turned));
    }
    let fen = |rows: &Vec<Vec<char>>| rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
    images.iter().map(|rows| fen(rows).parse::<Position>().unwrap().to_string()).min().unwrap()
}

/// One image of every legal position on a square board, with White to move.
pub fn every_position(side: usize, men: usize) -> BTreeSet<String> {
    let place = |boards: &[Vec<u8>], letters: &[u8]| -> BTreeSet<Vec<u8>> {
        let with = |board: &Vec<u8>, at: usize, letter| [&board[..at], &[letter], &board[at + 1..]].concat();
        let free = boards
            .iter()
            .flat_map(|board| (0..board.len()).filter(|&at| board[at] == b'1').map(move |at| (board, at)));
        free.flat_map(|(board, at)| letters.iter().map(move |&letter| with(board, at, letter))).collect()
    };
    let mut level = vec![vec![b'1'; side * side]];
    let mut all = BTreeSet::new();
    for letters in ["K", "k"].into_iter().chain(["QRBNPqrbnp"; 8]).take(men) {
        level = place(&level, letters.as_bytes()).into_iter().collect();
        let fens = level.iter().map(|board| board.chunks(side).collect::<Vec<_>>().join(&b'/'));
        let legal = fens.filter_map(|fen| String::from_utf8(fen).unwrap().parse().ok());
        all.extend(legal.map(|position| least_image(&position)));
    }
    all
}

fn wins(value: Option<Value>) -> bool {
    matches!(value, Some(Value::Win(_)))
}

fn is_unique(analysis: &Analysis) -> bool {
    analysis.moves.len() > 1 && analysis.moves[0].value() != analysis.moves[1].value()
}

fn needs_underpromotion(analysis: &Analysis) -> bool {
    let mut winning = analysis.moves.iter().filter(|ranked| wins(ranked.value()));
    wins(analysis.value)
        && winning.all(|ranked| ranked.played.promotion().is_some_and(|role| role != Role::Queen))
}

fn is_zugzwang(tablebase: &Tablebase, analysis: &Analysis) -> bool {
    let Ok(passed) = analysis.position.to_string().replace(" w", " b").parse() else { return false };
    matches!(
        (analysis.value.unwrap(), tablebase.analyse(&passed).unwrap().value.unwrap()),
        (Value::Loss(_), Value::Loss(_) | Value::Draw) | (Value::Draw, Value::Loss(_))
    )
}

#[test]
fn agrees_with_a_plain_scan() {
    let tablebase = Tablebase::open(tables());
    type Condition<'a> = &'a dyn Fn(&Analysis) -> bool;
    let searches: [(&str, Condition); 14] = [
        ("--mate 2", &|it| it.value == Some(Value::Win(3))),
        ("--mate 3 --unique", &|it| it.value == Some(Value::Win(5)) && is_unique(it)),
        ("--unique", &is_unique),
        ("--underpromotion", &needs_underpromotion),
        ("--zugzwang", &|it| is_zugzwang(&tablebase, it)),
        ("--stalemate", &|it| it.position.is_stalemate()),
        ("--result draw --pawns 0", &|it| {
            it.value == Some(Value::Draw) && it.position.configuration().pawns() == 0
        }),
        ("--result loss", &|it| matches!(it.value, Some(Value::Loss(_)))),
        ("--longest", &|it| wins(it.value)),
        ("--longest --unique", &|it| wins(it.value) && is_unique(it)),
        ("--longest --underpromotion", &needs_underpromotion),
        ("--longest --per-table", &|it| wins(it.value)),
        ("--longest --per-table --unique", &|it| wins(it.value) && is_unique(it)),
        ("--longest --per-table --underpromotion", &needs_underpromotion),
    ];
    for (side, men) in [(3, 4), (4, 3)] {
        let analyse = |fen: &String| tablebase.analyse(&fen.parse().unwrap()).unwrap();
        let all: Vec<Analysis> = every_position(side, men).iter().map(analyse).collect();
        for (flags, condition) in searches {
            let mut wanted: Vec<&Analysis> = all.iter().filter(|it| condition(it)).collect();
            let group = |it: &Analysis| flags.contains("--per-table").then(|| it.position.configuration());
            let mut longest = BTreeMap::new();
            for it in &wanted {
                let least = longest.entry(group(it)).or_insert(it.value);
                *least = it.value.min(*least);
            }
            wanted.retain(|it| !flags.contains("--longest") || it.value == longest[&group(it)]);
            let wanted: Vec<String> = wanted.iter().map(|it| it.position.to_string()).collect();
            let line = format!("find --board {side}x{side} --men {men} {flags}");
            let found = minitb(tables(), &line.split(' ').collect::<Vec<_>>()).ok();
            let mut found: Vec<&str> = found.lines().collect();
            found.sort_unstable();
            assert!(!found.is_empty() && found == wanted, "{line}: {} and {}", found.len(), wanted.len());
        }
    }
}

#[test]
fn finds_the_published_longest_mates_of_3x3() {
    let names = ["KBNNPvKQBP", "KNPPPvKRNN"];
    let folder = generated(&[&["--board", "3x3"], &names[..]].concat());
    let found = minitb(folder.path(), &["find", "--board", "3x3", "--longest", "--format", "epd"]).ok();
    assert!(
        found.contains("KpN/bPk/BqN w - - dm 16;") && found.contains("KrN/Pnn/PPk w - - dm 16;"),
        "{found}"
    );
}

#[test]
fn the_order_is_fixed_and_a_limit_cuts_it_short() {
    let find = |more: &[&str]| minitb(tables(), &[&["find", "--mate", "5"], more].concat()).ok();
    let all = find(&["--threads", "1"]);
    assert_eq!(find(&["--threads", "3"]), all);
    assert_eq!(
        find(&["--limit", "70"]).lines().collect::<Vec<_>>(),
        all.lines().take(70).collect::<Vec<_>>()
    );
}

#[test]
fn several_names_can_each_give_their_own_longest() {
    for ranks in ["all", "middle"] {
        let find = |more: &[&str]| {
            minitb(tables(), &[&["find", "--longest", "--pawn-ranks", ranks], more].concat()).ok()
        };
        let names = ["KQvK", "KRvK", "KNvK", "KPvK", "KBNvK"];
        assert_eq!(find(&[&names[..], &["--per-table"]].concat()), names.map(|name| find(&[name])).concat());
    }
    minitb(tables(), &["find", "--per-table", "--unique"]).fails(2, "--longest");
}

#[test]
fn writes_full_fen_epd_and_pgn() {
    let find = |format| minitb(tables(), &["find", "KPvK", "--mate", "2", "--format", format]).ok();
    assert_eq!(find("full-fen"), find("fen").replace(" w\n", " w - - 0 1\n"));
    assert!(find("epd").contains("4/1P1k/1K2/4 w - - dm 2; bm b4=R; pv b4=R Kd2 Rd4#;\n"));
    assert!(find("pgn").contains("[FEN \"4/1P1k/1K2/4 w - - 0 1\"]\n\n1. b4=R Kd2 2. Rd4# 1-0\n"));
}

#[test]
fn says_what_is_missing() {
    minitb(tables(), &["find"]).fails(2, "--longest");
    minitb(tables(), &["find", "--mate", "2", "--stalemate"]).fails(2, "cannot be used with");
    minitb(tables(), &["find", "--longest", "--men", "5"]).fails(1, "minitb generate");
    minitb(scratch().path(), &["find", "--longest"]).fails(1, "minitb generate");
    assert_eq!(minitb(tables(), &["find", "--mate", "500"]).fails(0, "Found 0 positions"), "");
}

#[test]
fn with_wdl_tables_each_game_ends_in_mate() {
    let folder = generated(&["KRvK", "--metric", "wdl"]);
    let flags = "find KRvK --metric wdl --result win --format pgn --limit 20 --threads 2";
    let games = minitb(folder.path(), &Vec::from_iter(flags.split(' '))).ok();
    assert_eq!(games.replace('\n', " ").matches("# 1-0").count(), 20, "{games}");
}
