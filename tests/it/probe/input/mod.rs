//! Positions as people type, paste and save them.

mod csv;

use minitb::Position;

use crate::common::{Run, command, generated, minitb, rows, scratch, tables};

fn probe_file(bytes: &[u8]) -> Run {
    Run::of(command(tables()).args(["probe", "--file", "-", "--format", "tsv"]), bytes)
}

fn probe(text: &str) -> String {
    minitb(tables(), &["probe", text]).ok()
}

#[test]
fn every_spelling_gives_the_same_answer() {
    for (placement, turn, mover) in [("k3/4/1K2/3R", "w", "White"), ("3r/1k2/4/K3", "b", "Black")] {
        let clean = probe(&format!("{placement} {turn}"));
        assert!(clean.contains(&format!("{mover} to move wins in 1 ply (mates in 1 move).")), "{clean}");
        let spellings = [
            "P T - - 0 1",
            "P_T_-_-_0_1",
            "P\tT\t-\t-",
            "  P   T  ",
            "\"P T\"",
            "'P T - - 12 40'",
            "“P\u{a0}T”",
            "P U",
            "P T\r\n",
            "\u{feff}P T",
            "P T - - bm Rd4#; dm 1; id \"a/b KQkq e3\";",
            "P T - - acd 5; ce 32766;",
            "[FEN \"P T - - 0 1\"]",
            "P T # a comment",
        ];
        for spelling in spellings {
            let text = spelling.replace('T', turn).replace('U', &turn.to_uppercase()).replace('P', placement);
            assert_eq!(probe(&text), clean, "{text:?}");
        }
        assert_eq!(minitb(tables(), &["probe", placement, turn, "-", "-", "0", "1"]).ok(), clean);
    }
}

#[test]
fn every_form_of_a_file_gives_the_same_rows() {
    let clean = "k3/4/1K2/3R w\n3r/1k2/4/K3 b\n";
    let expected = "fen\tresult\tplies\nk3/4/1K2/3R w\twin\t1\n3r/1k2/4/K3 b\twin\t1\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let files = [
        clean.into(),
        clean.trim_end().into(),
        clean.replace('\n', "\r").into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        b"# caf\xe9\n\nfen\nk3/4/1K2/3R w\n \t\n  # two\n3r/1k2/4/K3\tb\n\n".into(),
        "\"note\",\"FEN\"\n\"a, b\",\"k3/4/1K2/3R w\"\n,\n2,3r/1k2/4/K3 b\n".into(),
        "sep=;\nposition;fen\n1;k3/4/1K2/3R w\n2;3r/1k2/4/K3 b\n".into(),
        "Positions of 12/24/2026\n\"by size, then name\",,\n\nnote,fen\n1,k3/4/1K2/3R w\n2,3r/1k2/4/K3 b\n"
            .into(),
        "id, note, fen\n1, \"a, b\", k3/4/1K2/3R w\n2,  \"c\nd\" , \"3r/1k2/4/K3 b\"\n".into(),
        format!("```\n{clean}```\n").into(),
        expected.into(),
    ];
    for file in files {
        assert_eq!(probe_file(&file).ok(), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_missing_side_is_white_and_the_output_says_so() {
    let text = probe("k3/4/1K2/3R");
    assert!(text.contains("White to move is assumed") && text.contains("White to move wins in 1 ply"));
    assert!(!probe("k3/4/1K2/3R w").contains("assumed"));
    assert!(probe_file(b"k3/4/1K2/3R").stderr.contains("line 1: no side to move was given"));
}

#[test]
fn kryukovs_notation_is_read() {
    let read = |text: &str| text.parse::<Position>().unwrap().to_string();
    assert_eq!(read("wKpNbPkBqN"), "KpN/bPk/BqN w");
    assert_eq!(read("bk--.r...K"), "k2/1r1/2K b");
    let text = minitb(scratch().path(), &["probe", "wKpNbPkBqN", "--generate"]).ok();
    assert!(text.contains("White to move wins in 31 plies (mates in 16 moves)."), "{text}");
}

#[test]
fn legal_positions_need_not_be_reachable() {
    assert!(probe("3k/4/4/KP2 w").contains("White to move wins in 17 plies"));
    let text = probe("3k/1n2/2n1/K3 w");
    assert!(text.contains("White to move draws.") && !text.contains("unknown"), "{text}");
}

#[test]
fn each_bad_position_is_refused_with_its_own_cause() {
    let cases = [
        ("k3/4/4/R2K w", "the side not to move (Black) is in check from a1"),
        ("P2k/4/4/K3 w", "White's pawn on a4 is on its last rank"),
        ("3k/4/4/K1p1 w", "Black's pawn on c1 is on its last rank"),
        ("k4/4/4/K3 w", "the ranks differ in length"),
        ("4/4/4/K3 w", "Black has no king"),
        ("k3/4/4/K2K w", "White has 2 kings"),
        ("4/4/k3/K3 w", "the kings are touching"),
        ("k2R/4/4/K2r w", "both kings are in check, White's from d1 and Black's from d4"),
        ("k2R/4/4/K2r b", "both kings are in check, White's from d1 and Black's from d4"),
        ("k2R/4/4/K2r", "both kings are in check"),
        ("k3/4/4/1K1R w KQ - 0 1", "no castling"),
        ("4k/5/5/1pP2/5/K4 w - b4", "no en passant"),
        ("k3/4/1K2/3X w", "unknown letter `X`"),
        ("k3/4/1K2/3♖ w", "unknown letter `♖`"),
        ("k3/4/1K2/3R x", "not a side to move"),
        ("k3/4/1K2/3R w - - 0 1 moves d1d2", "takes no `moves`"),
        ("k3/4/1K2/3R w k3/4/4/3K b", "neither a field"),
        ("k1/1K w", "3x3 to 8x8"),
        ("k8/9/8K w", "3x3 to 8x8"),
        ("wKpNbPké!", "not a position"),
        ("", "empty"),
    ];
    for (text, cause) in cases {
        assert_eq!(minitb(tables(), &["probe", text]).fails(2, cause), "");
    }
}

#[test]
fn rights_that_cannot_be_used_are_ignored() {
    let cases = [
        ("8/8/8/3k4/P7/8/8/4K3 b", "- a3 0 1"),
        // The capture would uncover the king; the square is the mover's own; the pawn cannot have come by it.
        ("8/8/8/8/k2Pp2R/8/8/4K3 b", "- d3"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w", "- d3"),
        ("8/3k4/8/3pP3/8/8/8/4K3 w", "- d6"),
        ("k3/4/1K2/3R w", "KQkq h6 0 1"),
        ("k2/3/1KR w", "Q a1"),
        ("4k3/8/8/8/8/8/8/R3K3 w", "Kkq -"),
        ("4k3/8/8/8/8/8/8/R3K3 w", "Ha -"),
        ("4k3/8/8/8/8/8/8/K6R w", "K -"),
    ];
    for (fen, rights) in cases {
        assert_eq!(format!("{fen} {rights}").parse::<Position>().unwrap().to_string(), fen);
    }
    assert_eq!(probe("k3/4/1K2/3R w KQkq b3 0 1"), probe("k3/4/1K2/3R w"));
}

#[test]
fn bad_lines_are_numbered_and_the_rest_go_on() {
    let huge = "k3/".repeat(3_500_000);
    let file = format!("# first\r\n{huge}\r\nk3/4/4/R2K w\r\nk4/5/5/5/3RK b\r\nk3/4/1K2/3R w\r\n");
    let run = probe_file(file.as_bytes());
    let causes =
        ["line 2: the text is too long", "line 3: illegal position", "line 4: no 5x5 table for KvKR"];
    assert!(causes.iter().all(|cause| run.stderr.contains(cause)), "{run:?}");
    assert!(run.stdout.len() + run.stderr.len() < 1000);
    let stdout = run.fails(1, "3 of 4 lines not answered");
    let results: Vec<_> = rows(&stdout).iter().map(|row| (row[1], row[2])).collect();
    assert_eq!(results, [("error", ""), ("error", ""), ("unknown", ""), ("win", "1")]);
    probe_file(b"nonsense").fails(2, "line 1");
    minitb(tables(), &["probe", "--file", "no such file"]).fails(2, "cannot read no such file");
}

#[test]
fn configurations_and_boards_are_accepted_as_typed() {
    let stats = |args: &[&str]| minitb(tables(), &[&["stats", "--format", "tsv"], args].concat()).ok();
    let clean = stats(&["KRvKB"]);
    assert_eq!(rows(&clean)[0][0], "KRvKB");
    for args in [["krkb", "--board=4X4"], ["kr-kb", "--board=4×4"], ["KRKB", "--board=4x4"]] {
        assert_eq!(stats(&args), clean);
    }
    assert_eq!(rows(&stats(&["KBRvK"]))[0][0], "KRBvK");
}

#[test]
fn a_position_with_a_type_that_the_game_lacks_is_refused() {
    let folder = generated(&["--men", "3", "--pieces", "QP"]);
    minitb(folder.path(), &["probe", "--pieces", "QP", "k3/4/1K2/3R w"]).fails(2, "game KQP lacks");
    let text = minitb(folder.path(), &["probe", "--pieces", "QP", "4/k1P1/2K1/4 w"]).ok();
    assert!(text.contains("c4=Q") && !text.contains("c4=R") && !text.contains("to move wins in 3 plies"));
}
