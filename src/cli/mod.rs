//! The command line: one file a command, which parses, calls and prints.

mod args;
mod choices;
mod console;
mod counts;
mod folders;
mod game_flags;
mod games;
mod lines;
mod output;
mod positions;
mod remedy;
#[cfg(feature = "server")]
mod serve;
mod tables;
mod transfer;
mod trust;
mod uci;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::Error;
use crate::error::command::{CommandResult, Library};
use crate::machine::most_heaps;
use crate::verify::Ledger;
use counts::{count, index, reproduce};
use positions::{annotate, find, fit, openings, probe, sample, solve};
use tables::{generate, manifest, plan, shrink, state, stats, verify};
use transfer::{fetch, prune, publish};

/// Exact distance-to-mate tablebases for minichess
#[derive(Parser)]
#[command(name = "minitb", version)]
enum Command {
    /// Solve configurations and write their tables
    Generate(generate::GenerateArgs),
    /// Tell the time, memory and disk that a run would take, and its jobs
    Plan(plan::PlanArgs),
    /// Rewrite tables in their smallest form
    Shrink(shrink::ShrinkArgs),
    /// Look positions up
    Probe(probe::ProbeArgs),
    /// Prove the result of positions that are in no table, by search
    Solve(solve::SolveArgs),
    /// Show the figures of the tables
    Stats(stats::StatsArgs),
    /// Check the tables by a second, independent method
    Verify(verify::VerifyArgs),
    /// List each table's fingerprint, and whether it is proved
    Manifest(manifest::ManifestArgs),
    /// Make a folder of tables fit for any static host
    Publish(publish::PublishArgs),
    /// Copy tables, and all that they need, from a published folder
    Fetch(fetch::FetchArgs),
    /// Remove tables that no others need
    Prune(prune::PruneArgs),
    /// Show the folder that holds this installation's key and the failures that it has seen
    State,
    /// List the games, with their boards and rules
    Games(games::GamesArgs),
    /// Count configurations, positions, checkmates or index entries, without tables
    Count(count::CountArgs),
    /// Show a position's number, or the position with a number
    Index(index::IndexArgs),
    /// Compare every published figure with ours
    Reproduce(reproduce::ReproduceArgs),
    /// Search the tables for rare positions
    Find(find::FindArgs),
    /// Draw positions at random, each as likely as another
    Sample(sample::SampleArgs),
    /// Write games back with the value of each move, and every slip marked
    Annotate(annotate::AnnotateArgs),
    /// Rank candidate starting positions
    Openings(openings::OpeningsArgs),
    /// Serve a board for the browser and the lichess tablebase API
    #[cfg(feature = "server")]
    Serve(serve::ServeArgs),
    /// Play perfectly, as a UCI engine
    Uci(uci::UciArgs),
    /// Fit the network that guides the search
    #[command(hide = true)]
    Fit(fit::FitArgs),
}

impl Command {
    /// The remedies that only some commands have the flags for.
    fn alternative(&self, error: &Error, folders: &[PathBuf]) -> Option<String> {
        use Command::{Fetch, Find, Generate, Manifest, Openings, Sample, Shrink, Solve, Stats, Verify};
        match (self, error) {
            (Generate(args), &Error::Memory { needed, .. }) => Some(args.work.way_to_fit(needed)),
            (Generate(args), Error::Disk { .. }) if !args.work.discard => Some(
                "free some or select less, add a disk with another --dir, or keep only the figures of the last level with --discard".into(),
            ),
            (Generate(_) | Fetch(_), Error::Disk { .. }) => Some("free some or select less, or add a disk with another --dir".into()),
            (Solve(_), Error::Memory { needed, .. }) => {
                Some(format!("give it --memory {}MiB", needed.div_ceil(1 << 20)))
            }
            (Find(_), Error::Memory { .. }) => Some("add --limit or more conditions".into()),
            (Sample(_), Error::Memory { .. }) => Some("draw fewer at a time, with several seeds".into()),
            (Openings(args), Error::Memory { .. }) => {
                Some(if args.exact { "leave out --exact" } else { "select fewer men" }.into())
            }
            (
                Find(_) | Manifest(_) | Openings(_) | Sample(_) | Stats(_) | Verify(_),
                Error::Missing { is_partial: true, .. },
            ) => Some("or leave those positions out with --pawn-ranks middle".into()),
            (
                Find(_) | Manifest(_) | Openings(_) | Sample(_) | Shrink(_) | Stats(_) | Verify(_),
                Error::Missing { needed: selection, .. } | Error::NoTables { selection, .. },
            ) => remedy::other_boards(selection, folders),
            _ => None,
        }
    }

    /// Gives how the command ended, and the folders of tables that an error's remedy should name.
    fn run(&self) -> (CommandResult<()>, Vec<PathBuf>) {
        match self {
            Command::Generate(args) => (generate::run(args), args.work.folders.list()),
            Command::Plan(args) => (plan::run(args), args.work.folders.list()),
            Command::Shrink(args) => (shrink::run(args), args.tables.folders.list()),
            Command::Probe(args) => (probe::run(args), args.folders.list()),
            Command::Solve(args) => (solve::run(args), args.folders.list()),
            Command::Stats(args) => (stats::run(args), args.tables.folders.list()),
            Command::Verify(args) => (verify::run(args), args.tables.folders.list()),
            Command::Manifest(args) => (manifest::run(args), args.tables.folders.list()),
            Command::Publish(args) => (publish::run(args), args.folders.list()),
            Command::Fetch(args) => (fetch::run(args), args.folders.list()),
            Command::Prune(args) => (prune::run(args), args.folders.list()),
            Command::State => (state::run(), Vec::new()),
            Command::Games(args) => (games::run(args), Vec::new()),
            Command::Count(args) => (count::run(args), Vec::new()),
            Command::Index(args) => (index::run(args), Vec::new()),
            Command::Reproduce(args) => (reproduce::run(args), args.folders.list()),
            Command::Find(args) => (find::run(args), args.tables.folders.list()),
            Command::Sample(args) => (sample::run(args), args.tables.folders.list()),
            Command::Annotate(args) => (annotate::run(args), args.folders.list()),
            Command::Openings(args) => (openings::run(args), args.tables.folders.list()),
            #[cfg(feature = "server")]
            Command::Serve(args) => (serve::run(args), args.folders.list()),
            Command::Fit(args) => (fit::run(args), args.folders.list()),
            Command::Uci(args) => (uci::run(args), args.folders.list()),
        }
    }
}

/// Under `ulimit -v` glibc's heaps would take the addresses that the work needs. It reads their
/// number from the environment as the process starts, so the process starts again.
fn limit_heaps() {
    const VARIABLE: &str = "MALLOC_ARENA_MAX";
    if let (Some(heaps), None, Ok(program)) =
        (most_heaps(), std::env::var_os(VARIABLE), std::env::current_exe())
    {
        let mut again = std::process::Command::new(program);
        again.args(std::env::args_os().skip(1)).env(VARIABLE, heaps.to_string());
        // It returns only if it fails, and then the work may still fit.
        #[cfg(unix)]
        let _ = std::os::unix::process::CommandExt::exec(&mut again);
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    limit_heaps();
    run_and_report(&Command::parse())
}

/// Runs `uci` with the process's arguments.
pub fn uci_main() -> ExitCode {
    run_and_report(&Command::Uci(uci::Standalone::parse().args))
}

/// Runs a command, and reports how it ended.
fn run_and_report(command: &Command) -> ExitCode {
    let (outcome, folders) = command.run();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Library(Error::Io { source, .. })) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            if let Library(damage @ Error::Damaged { .. }) = &error {
                // The damage matters more to the user than a failure to record it.
                let _ = Ledger::open(&[], None).note_damage(damage);
            }
            let explained = error.explain(|error| {
                let alternative = command.alternative(error, &folders).map(|other| format!("; {other}"));
                remedy::explain(error, &folders) + &alternative.unwrap_or_default()
            });
            output::warn(format_args!("error: {explained}"));
            ExitCode::from(error.exit_code())
        }
    }
}
