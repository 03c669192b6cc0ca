//! The `tic-tac-chec` command: solves the game, probes positions and plays.

mod army;
mod census;
mod error;
mod game;
mod index;
mod notation;
mod output;
mod play;
mod rules;
mod solve;
mod table;
#[cfg(test)]
mod tests;
mod value;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use indicatif::{HumanBytes, HumanCount};

use crate::census::Census;
use crate::error::{Error, Result};
use crate::game::{Colour, Game};
use crate::index::Index;
use crate::output::{line, warn};
use crate::rules::{Pieces, Rules};
use crate::table::Table;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    /// The table file
    #[arg(long, global = true, env = "TIC_TAC_CHEC_FILE", default_value = "tables/tic-tac-chec.ttc")]
    file: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Solve every position and write the table
    Solve {
        /// Each player's pieces; three of them make a reduced game on 3x3
        #[arg(long, default_value = "RBNP")]
        pieces: Pieces,
        /// Threads to use [default: all cores]
        #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
        threads: Option<u16>,
    },
    /// Show a position's value, every move ranked, and the fastest win
    Probe(Start),
    /// Play against the table, or watch it play itself
    Play {
        #[command(flatten)]
        start: Start,
        /// The side that you take
        #[arg(long, value_enum, ignore_case = true, default_value = "white")]
        side: Side,
    },
}

#[derive(clap::Args)]
struct Start {
    /// A position such as 'r3/1P~2/2n1/B3 b moving' [default: the empty board]
    position: Vec<String>,
    /// Moves to make first, such as 'R@a1 N@b2'
    #[arg(long)]
    moves: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    None,
}

impl Start {
    fn game(&self, rules: &Rules) -> Result<Game> {
        let start = if self.position.is_empty() {
            Game::START
        } else {
            notation::parse(rules, &self.position.join(" "))?
        };
        let words =
            self.moves.iter().flat_map(|moves| moves.split(|it: char| it.is_whitespace() || it == ','));
        words
            .filter(|word| !word.is_empty())
            .try_fold(start, |game, word| Ok(game.play(rules, notation::parse_move(rules, game, word)?)))
    }
}

/// Refuses a solve that cannot fit. Each entry takes a byte, and the frontier a little more.
fn check_memory(entries: u64) -> Result<()> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // The system does not tell, and `cgroup_limits` would panic.
    if system.total_memory() == 0 {
        return Ok(());
    }
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let (needed, present) = (entries * 9 / 4, system.total_memory().min(limit));
    if (1..needed).contains(&present) {
        let (needed, present) = (HumanBytes(needed), HumanBytes(present));
        return Err(Error::Limit(format!("solving needs {needed} of memory, and there is only {present}")));
    }
    Ok(())
}

fn solve(path: &Path, pieces: Pieces, threads: Option<u16>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build_global();
    pool.map_err(|cause| Error::Limit(format!("cannot start threads: {cause}; try fewer --threads")))?;
    let index = Index::new(Rules::new(pieces));
    let entries = (0..index.blocks()).map(|number| index.block(number).len() as u64).sum();
    check_memory(entries)?;
    table::check_writable(path)?;

    warn(format_args!("Solving {} entries", HumanCount(entries)));
    let started = Instant::now();
    let solution = solve::solve(&index, |plies, decided| {
        let (seconds, decided) = (started.elapsed().as_secs_f64(), HumanCount(decided as u64).to_string());
        warn(format_args!("{seconds:6.1} s  ply {plies:2}: {decided:>11} positions decided"));
    })?;
    let size = table::write(path, &index, &solution)?;
    warn(format_args!("Wrote {} to {}", HumanBytes(size), path.display()));

    let row = |phase: &str, cells: [String; 5]| {
        line(format_args!("{phase:7}{}", cells.map(|cell| format!("{cell:>15}")).concat()))
    };
    row("phase", ["positions", "wins", "losses", "draws", "longest win"].map(String::from))?;
    for (phase, census) in
        [("placing", Census::placing(&index, &solution)), ("moving", Census::moving(&index, &solution))]
    {
        let [positions, wins, losses, draws] = [census.positions, census.wins, census.losses, census.draws()]
            .map(|it| HumanCount(it).to_string());
        row(phase, [positions, wins, losses, draws, format!("{} plies", census.longest_win)])?;
    }
    if let Some(game) = census::longest_win(&index, &solution) {
        line(format_args!("A longest win: {}", notation::text(&index.rules, game)))?;
    }
    line(format_args!("From the empty board, White {}.", Table::open(path)?.value(Game::START)?))
}

fn probe(table: &Table, game: Game) -> Result<()> {
    let (value, best) = (table.value(game)?, play::best_line(table, game)?);
    line(format_args!("{}\n\n{} {value}.", notation::diagram(table.rules(), game), game.turn))?;
    play::list_moves(table, game)?;
    if best.is_empty() { Ok(()) } else { line(format_args!("Best line: {}", best.join(" "))) }
}

fn run(Cli { file, command }: Cli) -> Result<()> {
    match command {
        Command::Solve { pieces, threads } => solve(&file, pieces, threads),
        Command::Probe(start) => {
            let table = Table::open(&file)?;
            probe(&table, start.game(table.rules())?)
        }
        Command::Play { start, side } => {
            let table = Table::open(&file)?;
            let person = match side {
                Side::White => Some(Colour::White),
                Side::Black => Some(Colour::Black),
                Side::None => None,
            };
            play::play(&table, start.game(table.rules())?, person)
        }
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Io(.., cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            warn(format_args!("error: {error}"));
            error.status().into()
        }
    }
}
