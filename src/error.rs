//! Everything that can go wrong, each with its cause and remedy.

use std::io;
use std::path::{Path, PathBuf};

use crate::chess::{Board, Configuration, Pieces};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request could not be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Text that does not spell a board, configuration, position or move.
    #[error("{0}")]
    Syntax(String),

    /// A well-formed position or move that the rules forbid.
    #[error("{0}")]
    Illegal(String),

    /// Options that make no sense, alone or together.
    #[error("{0}")]
    Usage(String),

    /// A request past a stated limit, or past the machine's memory or disk.
    #[error("{0}")]
    Limit(String),

    /// A table that is in none of the folders.
    #[error(
        "no {board} table for {configuration}; make it with `{}`",
        generate_command(*board, *configuration, *pieces)
    )]
    #[non_exhaustive]
    Missing {
        /// The table's board.
        board: Board,
        /// The table's material.
        configuration: Configuration,
        /// The piece types of the table's game.
        pieces: Pieces,
    },

    /// A file that cannot be trusted or read.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, and the remedy.
        problem: String,
    },

    /// A sound file that a later release has written.
    #[error("{}: this table file has format version {version}, which is later than this minitb reads; upgrade minitb", path.display())]
    #[non_exhaustive]
    LaterFormat {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },

    /// The system refused to read or write.
    #[error("cannot {action} {}: {source}{}", path.display(), remedy(source))]
    #[non_exhaustive]
    Io {
        /// What was being done, as a verb.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },

    /// A check that ran and did not pass.
    #[error("{0}")]
    Failed(String),

    /// A run that was told to stop before it had finished.
    #[error("stopped; run the same command again to go on")]
    Stopped,
}

impl Error {
    /// For `map_err`: wraps a system error with what was being done, and to what.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { action, path: path.to_owned(), source }
    }

    /// Whether a file was not there, as when another run has just replaced it with a larger one.
    pub(crate) fn is_not_found(&self) -> bool {
        matches!(self, Error::Io { source, .. } if source.kind() == io::ErrorKind::NotFound)
    }

    pub(crate) fn missing(board: Board, configuration: Configuration, pieces: Pieces) -> Error {
        Error::Missing { board, configuration, pieces }
    }
}

fn generate_command(board: Board, configuration: Configuration, pieces: Pieces) -> String {
    let game = if pieces == Pieces::ALL { String::new() } else { format!(" --pieces {pieces}") };
    format!("minitb generate --board {board}{game} {configuration}")
}

fn remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "; free some disk space and run the same command again"
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "; change its permissions or choose another place"
        }
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::IsADirectory => {
            "; check the path"
        }
        _ => "",
    }
}
