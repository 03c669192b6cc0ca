//! The `knights-tour` command: finds, counts and checks tours.

mod board;
mod check;
mod count;
mod error;
mod find;
mod search;
#[cfg(test)]
mod tests;
mod theory;
mod tour;
mod write;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::board::{Board, MOST_SQUARES, Square};
use crate::error::{Error, Result};
use crate::write::Format;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Find a tour, or say why there is none
    Find {
        /// FILESxRANKS, such as 8x8
        board: Board,
        /// The first square, as c2 or as FILE,RANK counted from 1
        #[arg(long, visible_alias = "from", default_value = "a1")]
        start: Square,
        /// End a knight's move from the start
        #[arg(long)]
        closed: bool,
        /// How to show the tour
        #[arg(long, value_enum, ignore_case = true, default_value = "grid")]
        format: Format,
        /// Another seed breaks ties differently, for another tour
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Count the directed open tours, including those that could be closed
    Count {
        /// FILESxRANKS, such as 5x5
        board: Board,
        /// Count closed tours, whatever their start and direction
        #[arg(long)]
        closed: bool,
    },
    /// Check a tour and name its first bad step
    Check {
        /// A numbered grid or a list of squares; - is standard input
        file: PathBuf,
        /// The board to be toured [default: the smallest that holds the squares]
        #[arg(long)]
        board: Option<Board>,
        /// Require the tour to be closed
        #[arg(long)]
        closed: bool,
    },
}

/// Reads UTF-8 or UTF-16, and no more of it than the largest tour could take.
fn read_text(path: &Path) -> io::Result<String> {
    const MOST_BYTES: u64 = 24 * MOST_SQUARES as u64;
    let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    encoding_rs_io::DecodeReaderBytes::new(source).take(MOST_BYTES).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == MOST_BYTES {
        return Err(io::Error::other("it is larger than any tour that can be checked"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn run(command: Command) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match command {
        Command::Find { board, start, closed, format, seed } => {
            write::write(&mut out, &find::find(board, start, closed, seed)?, format)?;
        }
        Command::Count { board, closed } => writeln!(out, "{}", count::count(board, closed)?)?,
        Command::Check { file, board, closed } => {
            let unreadable = |cause| Error::Input(format!("cannot read {}: {cause}", file.display()));
            writeln!(out, "{}", check::check(&read_text(&file).map_err(unreadable)?, board, closed)?)?;
        }
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    let Err(error) = run(Command::parse()) else { return ExitCode::SUCCESS };
    if matches!(&error, Error::Output(cause) if cause.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "{error}");
    ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
}
