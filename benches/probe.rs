//! The time of a warm probe through the library, for the fast and the smallest form of 4x4 tables.
//!
//! `cargo bench --bench probe` makes both forms through 6 men in a temporary folder, and
//! `cargo bench --bench probe -- MEN FAST SMALLEST` takes two folders that exist.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use minitb::{Position, Tablebase, Value};

/// A round opens the folder afresh and stays short, so that few probes find their values decoded.
const ROUNDS: usize = 20;
const UNTIMED: usize = 400;
const TIMED: usize = 200;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let men = args.first().map_or(6, |men| men.parse().expect("the first argument is a number of men"));
    let scratch = tempfile::tempdir().expect("there is a temporary folder");
    let (fast, smallest) = match args.as_slice() {
        [_, fast, smallest] => (fast.into(), smallest.into()),
        _ => (scratch.path().join("fast"), scratch.path().join("smallest")),
    };
    if args.len() < 3 {
        generate(&fast, men, &[]);
        generate(&smallest, men, &["--shrink"]);
    }

    let mut random = Rng::with_seed(1);
    let positions: Vec<Position> = std::iter::repeat_with(|| draw(&mut random, men))
        .flatten()
        .take(ROUNDS * (UNTIMED + TIMED))
        .collect();
    println!("Warm probes of {} random legal 4x4 positions with {men} men, in µs:\n", ROUNDS * TIMED);
    println!("form      median    mean  9 in 10");
    let answers = [("fast", &fast), ("smallest", &smallest)].map(|(form, folder)| {
        // The first pass brings the files into the system's cache.
        probe(folder, &positions);
        let (values, mut times): (Vec<Value>, Vec<Duration>) = probe(folder, &positions).into_iter().unzip();
        times.sort_unstable();
        let mean = times.iter().sum::<Duration>() / times.len() as u32;
        let [median, mean, most] =
            [times[times.len() / 2], mean, times[times.len() * 9 / 10]].map(|time| time.as_secs_f64() * 1e6);
        println!("{form:<8}{median:>8.1}{mean:>8.1}{most:>9.1}");
        values
    });
    assert!(answers[0] == answers[1], "the two forms disagree");
}

fn generate(folder: &Path, men: usize, flags: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minitb"));
    command.args(["generate", "--men", &men.to_string()]).args(flags).arg("--dir").arg(folder);
    assert!(
        command.stdout(Stdio::null()).status().is_ok_and(|status| status.success()),
        "{command:?} failed"
    );
}

/// Any placement of the men, each as likely as another; `None` if it is illegal.
fn draw(random: &mut Rng, men: usize) -> Option<Position> {
    let mut squares = [b'1'; 16];
    squares[..2].copy_from_slice(b"Kk");
    squares[2..men].fill_with(|| b"QRBNPqrbnp"[random.usize(..10)]);
    random.shuffle(&mut squares);
    let ranks = squares.chunks(4).map(|rank| {
        let rank = String::from_utf8_lossy(rank);
        rank.replace("1111", "4").replace("111", "3").replace("11", "2")
    });
    format!("{} w", ranks.collect::<Vec<_>>().join("/")).parse().ok()
}

fn probe(folder: &Path, positions: &[Position]) -> Vec<(Value, Duration)> {
    let round = |positions: &[Position]| {
        let tablebase = Tablebase::open(folder);
        let timed = |position| {
            let start = Instant::now();
            (tablebase.value(position).expect("the folder has the position"), start.elapsed())
        };
        positions.iter().map(timed).collect::<Vec<_>>().split_off(UNTIMED)
    };
    positions.chunks(UNTIMED + TIMED).flat_map(round).collect()
}
