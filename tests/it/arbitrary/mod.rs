//! Arbitrary and mutated input gets an answer or an error, and never a panic, a hang or a crash.
//!
//! The checks take plain bytes, so that a fuzzer can drive them too.

mod forged;
mod text;

use fastrand::Rng;

use crate::common::{Run, command, rows, scratch, tables};

const POSITIONS: [&str; 5] = [
    "4/k1P1/2K1/4 w - - 0 1",
    "[FEN \"3r/1k2/4/K3 b\"]",
    "wKpNbPkBqN",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - bm e3; id \"é\";",
    "Q1Q2/5/Q4/3K1/1k3_w",
];

/// One of some samples after a few random edits, or now and then any bytes at all.
fn mutated(samples: &[&str], random: &mut Rng) -> Vec<u8> {
    let sample = |random: &mut Rng| random.choice(samples).unwrap().as_bytes();
    let mut bytes = if random.u8(..16) == 0 { any(random, 40) } else { sample(random).to_vec() };
    for _ in 0..random.u8(..4) {
        let (start, other) = (random.usize(..=bytes.len()), sample(random));
        let (end, from) = (bytes.len().min(start + random.usize(..3)), random.usize(..other.len()));
        let new = match random.u8(..8) {
            0 => any(random, 3),
            1 => other[from..].repeat(random.usize(..4)),
            _ => other[from..=from].to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

fn any(random: &mut Rng, most: usize) -> Vec<u8> {
    (0..random.usize(..=most)).map(|_| random.u8(..)).collect()
}

/// Runs a check, which tells whether it accepted its input, and makes sure that both happen often.
fn try_many(count: usize, input: impl Fn(&mut Rng) -> Vec<u8>, check: impl Fn(&[u8]) -> bool) {
    let mut random = Rng::with_seed(1);
    let accepted = (0..count).filter(|_| check(&input(&mut random))).count();
    assert!((count / 20..count - count / 20).contains(&accepted), "{accepted} of {count} were accepted");
}

#[test]
fn positions() {
    try_many(5000, |random| mutated(&POSITIONS, random), text::position);
}

#[test]
fn moves() {
    try_many(
        10_000,
        |random| mutated(&["c3c4r", "c4=Q+", "Kd3", "Qa5b4", "exd6", "Nf3!?"], random),
        text::played,
    );
}

#[test]
fn names() {
    try_many(
        10_000,
        |random| mutated(&["KRvKB", "kqp-kn", "KPP vs K", "KQRBPPPP", "4x4", "3×8", "QRP"], random),
        text::name,
    );
}

#[test]
fn files_of_positions() {
    let samples = [
        &POSITIONS[..],
        &["note,fen", "fen;\"a\nb\"", "\"x\"\"y\r\nz\",k3/4/1K2/3R w", "# \"", "\"", "\u{feff}"],
    ]
    .concat();
    let mut random = Rng::with_seed(1);
    for _ in 0..20 {
        let file = (0..100).map(|_| mutated(&samples, &mut random)).collect::<Vec<_>>().join(&b'\n');
        let run = Run::of(command(tables()).args(["probe", "--file", "-"]), &file);
        let (rows, lines) = (rows(&run.stdout), file.split(|byte| b"\r\n".contains(byte)).count());
        assert!(matches!(run.code, Some(0..=2)) && (1..=lines).contains(&rows.len()), "{run:?}");
        assert!(rows.iter().all(|row| row.len() == 3) && !run.stdout.contains('"'), "{run:?}");
    }
}

#[test]
fn games() {
    let samples = [
        "[FEN \"4/k1P1/2K1/4 w - - 0 1\"]\n\n1. c4=R! {é} (1. Kd3 $2 Kb4 (1... Ka4)) Ka2 ; x\n2. Ra4# 1-0",
        "[Event \"a\"]\n[Variant \"mini4x4\"]\n[FEN \"3r/1k2/4/K3 b - - 0 65535\"]\n1… d4d1 {tb: draws} *",
    ];
    let mut random = Rng::with_seed(1);
    let file = (0..1000).map(|_| mutated(&samples, &mut random)).collect::<Vec<_>>().join(&b'\n');
    let folder = scratch();
    std::fs::write(folder.path().join("games"), file).unwrap();
    let output = command(tables())
        .args(["annotate", "--time", "0s"])
        .arg(folder.path().join("games"))
        .output()
        .unwrap();
    let notes = String::from_utf8_lossy(&output.stdout).matches("{tb: wins").count();
    assert!(output.status.code() == Some(2) && notes > 1000, "{:?}, {notes} notes", output.status);
}

#[test]
fn table_files_under_valid_checksums() {
    let forger = forged::Forger::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/release").as_ref());
    try_many(1500, |random| any(random, 14), |bytes| forger.read(bytes));
}
