//! Legal moves and their notation.

use minitb::{Error, Pieces, Position};

use crate::common::{data, rows};

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn perft(position: &Position, depth: u32) -> u64 {
    let moves = position.legal_moves(Pieces::ALL);
    match depth {
        1 => moves.count() as u64,
        _ => moves.map(|played| perft(&position.after(played).unwrap(), depth - 1)).sum(),
    }
}

#[test]
fn lines_of_play_are_as_many_as_another_program_finds() {
    for row in rows(&data("perft.tsv")) {
        assert_eq!(perft(&position(row[0]), row[1].parse().unwrap()).to_string(), row[2], "{row:?}");
    }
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
        assert_eq!(perft(&position(fen), depth), leaves, "{fen}");
    }
}

#[test]
fn every_move_and_position_is_read_back_from_its_text() {
    let mut random = fastrand::Rng::with_seed(1);
    for row in rows(&data("perft.tsv")) {
        let mut position = position(row[0]);
        for _ in 0..12 {
            assert_eq!(format!("{position:#}").parse::<Position>().unwrap(), position);
            let moves: Vec<_> = position.legal_moves(Pieces::ALL).collect();
            for &played in &moves {
                assert_eq!(position.parse_move(&position.san(played)).unwrap(), played, "{position}");
                assert_eq!(position.parse_move(&position.uci(played)).unwrap(), played, "{position}");
            }
            let Some(played) = random.choice(moves) else { break };
            position = position.after(played).unwrap();
        }
    }
}

#[test]
fn a_game_without_a_type_has_no_promotion_to_it() {
    let position = position("4/k1P1/2K1/4 w");
    let promotions = position.legal_moves("RNP".parse().unwrap()).filter(|played| played.is_conversion());
    assert_eq!(promotions.map(|played| position.san(played)).collect::<Vec<_>>(), ["c4=R", "c4=N+"]);
}

#[test]
fn figurines_and_older_signs_are_read() {
    let start = position("3r/k1P1/2K1/4 w");
    let spellings =
        [("♔b1", "Kb1"), ("♚c2–b1", "Kb1"), ("c4(R)", "c4=R"), ("♙c4/♖", "c4=R"), ("c:d4♕", "cxd4=Q")];
    for (text, san) in spellings {
        assert_eq!(start.parse_move(text).unwrap(), start.parse_move(san).unwrap(), "{text}");
    }
}

#[test]
fn bad_moves_are_refused_with_their_cause() {
    let start = position("4/k1P1/2K1/4 w");
    assert!(
        matches!(start.parse_move("c3c4"), Err(Error::Syntax(cause)) if cause.to_string().contains("c4=Q, c4=R"))
    );
    assert!(matches!(start.parse_move("Kb2"), Err(Error::Illegal(_))));
    for text in ["", "K", "Zc4", "c3c4x9", "é4", "c9"] {
        assert!(matches!(start.parse_move(text), Err(Error::Syntax(_))), "{text}");
    }
    let foreign = position("k3/4/1K2/3R w").parse_move("Rd4#").unwrap();
    assert!(matches!(start.after(foreign), Err(Error::Illegal(_))));
}
