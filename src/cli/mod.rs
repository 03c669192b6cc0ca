//! The command line: one file a command, which parses, calls and prints.

mod args;
mod count;
mod find;
mod generate;
mod index;
mod openings;
mod output;
mod plan;
mod probe;
mod reproduce;
mod serve;
mod shrink;
mod stats;
mod uci;
mod verify;
mod work;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::{Error, Result};

/// Exact distance-to-mate tablebases for minichess
#[derive(Parser)]
#[command(name = "minitb", version)]
enum Command {
    /// Solve configurations and write their tables
    Generate(generate::Args),
    /// List the jobs of a run, with their time, memory and disk
    Plan(plan::Args),
    /// Rewrite tables in their smallest form
    Shrink(shrink::Args),
    /// Look positions up
    Probe(probe::Args),
    /// Show the figures of the tables
    Stats(stats::Args),
    /// Check the tables by a second, independent method
    Verify(verify::Args),
    /// Count configurations, positions, checkmates or index entries, without tables
    Count(count::Args),
    /// Show a position's number, or the position with a number
    Index(index::Args),
    /// Compare every published figure with ours
    Reproduce(reproduce::Args),
    /// Search the tables for rare positions
    Find(find::Args),
    /// Rank candidate starting positions
    Openings(openings::Args),
    /// Serve a board for the browser and the lichess tablebase API
    Serve(serve::Args),
    /// Play perfectly, as a UCI engine
    Uci(uci::Args),
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Command::Generate(args) => generate::run(args),
            Command::Plan(args) => plan::run(args),
            Command::Shrink(args) => shrink::run(args),
            Command::Probe(args) => probe::run(args),
            Command::Stats(args) => stats::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Count(args) => count::run(args),
            Command::Index(args) => index::run(args),
            Command::Reproduce(args) => reproduce::run(args),
            Command::Find(args) => find::run(args),
            Command::Openings(args) => openings::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Uci(args) => uci::run(args),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    match Command::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            output::warn(format_args!("error: {error}"));
            let bad_input =
                matches!(error, Error::Syntax(_) | Error::Illegal(_) | Error::Usage(_) | Error::Limit(_));
            ExitCode::from(if bad_input { 2 } else { 1 })
        }
    }
}
