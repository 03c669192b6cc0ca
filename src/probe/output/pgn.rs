//! Positions and their lines of play as PGN and EPD.

use crate::chess::Judgement;
use crate::text::wrapped;
use crate::{Color, Evaluation, Move, Position, Value};

/// The longest line that PGN's export format allows.
pub(crate) const PGN_WIDTH: usize = 79;

/// Each move of a line in SAN.
fn sans(start: &Position, line: &[Move]) -> Vec<String> {
    let step = |position: &mut Position, &played: &Move| {
        Some(std::mem::replace(position, position.play(played)).san(played))
    };
    line.iter().scan(*start, step).collect()
}

/// The number in front of a move, by its ply from White's first.
pub(crate) fn move_number(ply: usize) -> String {
    format!("{}{}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}

/// A line with move numbers, such as `1... Ka3 2. Ra4#`.
pub(crate) fn movetext(start: &Position, line: &[Move]) -> String {
    let first_ply = usize::from(start.turn() == Color::Black);
    let numbered = (first_ply..).zip(sans(start, line)).map(|(ply, san)| {
        if ply % 2 == 0 || ply == first_ply { format!("{} {san}", move_number(ply)) } else { san }
    });
    numbered.collect::<Vec<_>>().join(" ")
}

/// A game that starts from a position of this value. It ends with a line break, so that games
/// printed as lines have an empty one between them.
pub(crate) fn pgn(start: &Position, judgement: Judgement, line: &[Move]) -> String {
    let end = line.iter().fold(*start, |position, &played| position.play(played));
    let result = match judgement.known.winner(start.turn()).filter(|_| !end.is_at_limit()) {
        Some(Color::White) => "1-0",
        Some(Color::Black) => "0-1",
        None => "1/2-1/2",
    };
    let tags = [
        ("Event", &*format!("{:?} {judgement}", start.turn())),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "-"),
        ("White", "minitb"),
        ("Black", "minitb"),
        ("Result", result),
        ("Variant", &start.rules().name()),
        ("SetUp", "1"),
        ("FEN", &format!("{start:#}")),
    ];
    let tags: String = tags.iter().map(|(name, text)| format!("[{name} \"{text}\"]\n")).collect();
    let lines = wrapped(&format!("{} {result}", movetext(start, line)), PGN_WIDTH);
    format!("{tags}\n{}\n", lines.join("\n"))
}

/// An EPD record: `dm` for a mate of known length, in moves, then `bm` and `pv` unless they have no moves.
pub(crate) fn epd(position: &Position, known: Evaluation, best: &[Move], line: &[Move]) -> String {
    let mate = known
        .value()
        .filter(|&value| value > Value::Draw)
        .and_then(Value::moves)
        .map(|moves| moves.to_string());
    let mut best: Vec<String> = best.iter().map(|&played| position.san(played)).collect();
    best.sort_unstable();
    let operations = [("dm", Vec::from_iter(mate)), ("bm", best), ("pv", sans(position, line))];
    let written = operations.iter().filter(|(_, operands)| !operands.is_empty());
    let start = format!("{} {}", position.without_rights(), position.rights_text());
    written.fold(start, |record, (opcode, operands)| format!("{record} {opcode} {};", operands.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(fen: &str, moves: &str) -> (Position, Vec<Move>) {
        let start: Position = fen.parse().unwrap();
        let step = |position: &mut Position, text| {
            let played = position.parse_move(text).unwrap();
            *position = position.play(played);
            Some(played)
        };
        (start, moves.split(' ').scan(start, step).collect())
    }

    #[test]
    fn epd_counts_moves_and_is_read_back() {
        let (start, line) = line("4/k1P1/2K1/4 w", "c3c4r a3a2 c4a4");
        let record = epd(&start, Value::Win(3).into(), &line[..1], &line);
        assert_eq!(record, "4/k1P1/2K1/4 w - - dm 2; bm c4=R; pv c4=R Ka2 Ra4#;");
        assert_eq!(record.parse::<Position>().unwrap(), start);
    }

    #[test]
    fn pgn_numbers_a_line_that_black_starts_and_wraps_it() {
        let (start, line) = line("k3/4/4/3K b", &["a4a3 d1d2 a3a4 d2d1"; 10].join(" "));
        let game = pgn(&start, Judgement::of(&start, Value::Draw.into()), &line);
        assert!(game.contains("[FEN \"k3/4/4/3K b - - 0 1\"]\n\n1... Ka3 2. Kd2 Ka4 3. Kd1 "), "{game}");
        assert!(game.ends_with("1/2-1/2\n") && game.lines().all(|line| line.len() <= PGN_WIDTH));
    }
}
