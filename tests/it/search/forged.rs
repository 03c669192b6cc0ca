//! Certificates that are written here from the description of the format, and that cheat in one way each.

use minitb::{Certificate, Color, Pieces, Position, Role, Tablebase};

use crate::common::scratch;

/// The positions after each move, in the order of the format.
fn successors(position: &Position) -> Vec<Position> {
    let squares = |position: &Position, has: &dyn Fn(minitb::Piece) -> bool| {
        let all = position.board().squares().enumerate();
        all.map(|(bit, square)| u64::from(position.piece_at(square).is_some_and(has)) << bit).sum::<u64>()
    };
    let mut next =
        Vec::from_iter(position.legal_moves(Pieces::ALL).map(|played| position.after(played).unwrap()));
    next.sort_by_key(|after| {
        let roles = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
        let colours = [Color::White, Color::Black].map(|color| squares(after, &|man| man.color == color));
        (colours, roles.map(|role| squares(after, &|man| man.role == role)))
    });
    next
}

/// Checks one of White's wins in which Black never has a choice. A step is a move, `.` for the end of the line, or a
/// node's bound, with `+` if it is spelled out.
fn check(fen: &str, plies: u16, steps: &str, more_entries: usize) -> Result<(), String> {
    let (mut position, mut body, mut counts) =
        (fen.parse::<Position>().unwrap(), Vec::new(), [more_entries, 0]);
    for step in steps.split(' ') {
        if let Ok(bound) = step.trim_end_matches('+').parse::<u8>() {
            body.push(1 + 2 * bound + u8::from(step.ends_with('+')));
            counts[1] += usize::from(step.ends_with('+'));
            assert!(!step.ends_with('+') || successors(&position).len() <= 1, "{position}");
            position = successors(&position).pop().unwrap_or(position);
        } else if let Ok(played) = position.parse_move(step) {
            let after = position.after(played).unwrap();
            body.push(1 + successors(&position).iter().position(|&other| other == after).unwrap() as u8);
            (position, counts[0]) = (after, counts[0] + 1);
        } else {
            assert_eq!(step, ".");
            body.push(0);
        }
    }
    let [entries, nodes] = counts;
    let head =
        format!("minitb certificate 2\nrules mini4x4\nposition {fen}\npieces KQRBNP\nresult win {plies}\n");
    let text = [format!("{head}entries {entries}\nnodes {nodes}\n\n").as_bytes(), &body].concat();
    let certificate = Certificate::read(&zstd::encode_all(&text[..], 1).unwrap()[..]).unwrap();
    certificate.check(&Tablebase::open(scratch()), &()).map(drop).map_err(|error| error.to_string())
}

#[test]
fn only_the_honest_one_passes() {
    const PAWN: &str = "4/k1P1/2K1/4 w";
    assert_eq!(check(PAWN, 3, "c3c4r 2+ c4a4 .", 0), Ok(()));
    for (fen, plies, steps, cause) in [
        (PAWN, 1, "c3c4r 2+ c4a4 .", "does not mate within 1 ply"),
        (PAWN, 3, "c3c4r 1+ c4a4 .", "does not mate within 3 plies"),
        (PAWN, 3, "c3c4r .", "has no move in"),
        (PAWN, 3, "c3c4r 2", "does not spell out"),
        (PAWN, 3, "c3c4r 2+ c4a4", "damaged"),
        (PAWN, 3, "c3c4r 2+ c4a4 . .", "not of the size"),
        (PAWN, 3, "c3c4q .", "ends too badly"),
        (PAWN, 3, "c3c4q 2+", "not legal"),
    ] {
        let refusal = check(fen, plies, steps, 0).unwrap_err();
        assert!(refusal.contains(cause), "{steps}: {refusal}");
    }
    assert!(check(PAWN, 3, "c3c4r 2+ c4a4 .", 1).unwrap_err().contains("not of the size"));
}

#[test]
fn a_circle_cannot_keep_its_bounds_falling() {
    // Black's king has only a3 and a4.
    const START: &str = "k3/4/4/KR2 w";
    for (steps, cause) in
        [("b1b2 40+ b2b1 38+ b1b2 36", "mates too late"), ("b1b2 40+ b2b1 38+ b1b2 40", "does not mate")]
    {
        let refusal = check(START, 41, steps, 0).unwrap_err();
        assert!(refusal.contains(cause), "{steps}: {refusal}");
    }
}
