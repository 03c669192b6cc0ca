//! Arbitrary and mutated input.

use fastrand::Rng;

use crate::common::{Run, limited, scratch, tables};

const SOUND: [&str; 12] = [
    "uci",
    "setoption name UCI_Variant value chess",
    "setoption name UCI_Variant value mini3x4",
    "setoption name MultiPV value 500",
    "setoption name TablePath value none:\"nowhere\"",
    "position startpos moves e2e4 a7a6 e4e5 d7d5 e5d6",
    "position fen r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1 moves e1g1 e8c8",
    "position fen 4/k1P1/2K1/4 w - - 0 1 moves c3c4r a3a2",
    "position fen k2r/4/4/1KR1 w moves Rc2 Rd3 Rc1 Rd4",
    "go searchmoves c3c4q c2d3 wtime 10 btime 10",
    "go ponder infinite depth 99999999999999999999",
    "ponderhit",
];

fn line(rng: &mut Rng) -> Vec<u8> {
    let sound = |rng: &mut Rng| rng.choice(SOUND).unwrap().as_bytes();
    if rng.u8(..10) == 0 {
        return (0..rng.usize(..200)).map(|_| rng.u8(..)).collect();
    }
    let mut line = sound(rng).to_vec();
    for _ in 0..rng.usize(..4) {
        let start = rng.usize(..=line.len());
        let stretch = start..line.len().min(start + rng.usize(..4));
        let donor = sound(rng);
        let patch = match rng.u8(..6) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => rng.char(..).to_string().into_bytes(),
            3 => donor[rng.usize(..donor.len())..].to_vec(),
            4 => line[stretch.clone()].repeat(rng.usize(..3000)),
            _ => vec![rng.choice(*b"12345678abcdefghKQRPkqrp/- ").unwrap()],
        };
        line.splice(stretch, patch);
    }
    line
}

#[test]
fn any_line_gets_a_reply_or_an_error_in_little_memory() {
    const LINES: usize = 3000;
    let mut rng = Rng::with_seed(1);
    let input: Vec<u8> = (0..LINES)
        .flat_map(|_| [line(&mut rng), b"\nstop\ngo movetime 0\nisready\n".into()].concat())
        .collect();
    let place = scratch();
    let output = Run::of(limited(tables(), "-v 200000").arg("uci").current_dir(&place), &input).ok();
    let replies: Vec<&str> = output.split_terminator("readyok\n").collect();
    assert_eq!(replies.len(), LINES);
    for reply in replies {
        let is_uci = |line: &str| {
            ["id ", "option ", "uciok", "info ", "bestmove "].iter().any(|word| line.starts_with(word))
        };
        assert!(reply.lines().all(is_uci) && reply.len() < 50_000, "{reply}");
        let mut last = reply.lines().rev();
        assert!(last.next().unwrap().starts_with("bestmove "), "{reply}");
        assert!(
            last.next().is_some_and(|info| info.contains(" score ") || info.contains("error:")),
            "{reply}"
        );
    }
}

#[test]
fn a_line_without_end_is_refused() {
    Run::of(limited(tables(), "-v 200000").arg("uci"), &vec![b'a'; 4 << 20]).fails(2, "bytes long");
}
