//! Everything that can go wrong, each with its cause. A front end adds remedies in its own terms.

mod bad_game;
#[cfg(feature = "page")]
pub(crate) mod command;
mod failure;
mod illegal;
mod limit;
mod syntax;
mod usage;

use std::io;
use std::path::{Path, PathBuf};

use crate::chess::{Board, Collection, Configuration, Metric, Pieces, Position, Selection};
use crate::text::bytes;
pub use bad_game::BadGame;
pub use failure::{Failure, StrategyFault, WrongValue};
pub use illegal::Illegal;
pub use limit::Limit;
pub use syntax::Syntax;
pub use usage::Usage;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request could not be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Text that does not spell a board, configuration, position or move.
    #[error(transparent)]
    Syntax(#[from] Syntax),

    /// A well-formed position or move that the rules forbid.
    #[error(transparent)]
    Illegal(#[from] Illegal),

    /// Options that make no sense, alone or together.
    #[error(transparent)]
    Usage(#[from] Usage),

    /// A request past a stated limit, or past what the machine has.
    #[error(transparent)]
    Limit(#[from] Limit),

    /// Work that does not fit the memory budget, and was refused before it began.
    #[error("{work} needs {} of memory, but the budget is {}", bytes(*needed), bytes(*budget))]
    #[non_exhaustive]
    Memory {
        /// What does not fit.
        work: String,
        /// The least budget that it fits, in bytes.
        needed: u128,
        /// The budget, in bytes.
        budget: u128,
    },

    /// Tables that are not expected to fit on the disk, and were refused before they were begun.
    #[error("the tables need about {} of disk space, but {} {} free", bytes(*needed), having(folder, others), bytes(*free))]
    #[non_exhaustive]
    Disk {
        /// Where they were to go.
        folder: PathBuf,
        /// Where they were to go once that was full.
        others: Vec<PathBuf>,
        /// Their estimated size, in bytes.
        needed: u128,
        /// The room that there is, in bytes.
        free: u128,
    },

    /// A selection of which the folders have no table at all.
    #[error("no tables for {} in {}", selection.collection(), list(folders))]
    #[non_exhaustive]
    NoTables {
        /// What was asked for.
        selection: Box<Selection>,
        /// The folders that were searched.
        folders: Vec<PathBuf>,
    },

    /// A table that is in none of the folders, or not with the pawn ranks that are needed.
    #[error("{}", lack(Collection { board: *board, metric: *metric, ..needed.collection() }, *configuration, *is_partial))]
    #[non_exhaustive]
    Missing {
        /// The table's board.
        board: Board,
        /// The table's material.
        configuration: Configuration,
        /// The piece types of the table's game.
        pieces: Pieces,
        /// The table's metric.
        metric: Metric,
        /// Whether the table is there, but only with pawns on the middle ranks.
        is_partial: bool,
        /// What to generate so that the request lacks no other table either.
        needed: Box<Selection>,
    },

    /// A position whose value no table has, because a side may still castle, and that is too large to work out.
    #[error("no table has castling rights, and {position} has too many men to work out from the tables")]
    #[non_exhaustive]
    Castling {
        /// The position.
        position: Box<Position>,
    },

    /// A file that cannot be trusted or read.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
        /// Where it belongs, if all that is wrong is its name or place. Such a file is never removed.
        proper: Option<PathBuf>,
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
    #[error(transparent)]
    Failed(#[from] Failure),

    /// Work that its [`Observer`](crate::Observer) cancelled before it had finished.
    #[error("stopped before the end")]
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

    /// The error for a file that is damaged in this way.
    pub(crate) fn damaged(path: &Path, how: &str) -> Error {
        Error::Damaged {
            path: path.to_owned(),
            problem: format!("this table file is damaged: {how}"),
            proper: None,
        }
    }

    /// The error for a file that should lie at this place below its folder of tables.
    pub(crate) fn misplaced(path: &Path, place: &Path) -> Error {
        let proper = path.ancestors().nth(3).unwrap_or(Path::new("")).join(place);
        let problem = format!("this table file was renamed or moved: it belongs at {}", proper.display());
        Error::Damaged { path: path.to_owned(), problem, proper: Some(proper) }
    }

    /// The error for a file that is no longer the one that was opened.
    pub(crate) fn replaced(path: &Path) -> Error {
        Error::io("read", path)(io::Error::new(io::ErrorKind::NotFound, "another run has just replaced it"))
    }

    /// The error for a position whose value does not follow from those of its moves.
    pub(crate) fn contradiction(position: &Position) -> Error {
        Failure::Contradiction(Box::new(*position)).into()
    }

    /// The file at fault, if there is one.
    pub(crate) fn file(&self) -> Option<&Path> {
        match self {
            Error::Damaged { path, .. } | Error::LaterFormat { path, .. } | Error::Io { path, .. } => {
                Some(path)
            }
            _ => None,
        }
    }

    pub(crate) fn missing(tables: Collection, configuration: Configuration) -> Error {
        Error::lacking(tables, configuration, false)
    }

    /// The error for a table that is not there, or that `is_partial`: it has no pawns on their first rank.
    pub(crate) fn lacking(tables: Collection, configuration: Configuration, is_partial: bool) -> Error {
        let Collection { board, pieces, metric, .. } = tables;
        let needed = Box::new(Selection::of(tables).covering([configuration]));
        Error::Missing { board, configuration, pieces, metric, is_partial, needed }
    }

    /// Whether all that is wrong is that no table has a position.
    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Error::Missing { .. } | Error::Castling { .. })
    }

    /// If a table is missing, notes all that the request needs, since others may be missing too.
    pub(crate) fn needing(mut self, all: impl FnOnce() -> Selection) -> Error {
        if let Error::Missing { needed, .. } = &mut self {
            **needed = all();
        }
        self
    }
}

fn lack(tables: Collection, table: Configuration, is_partial: bool) -> String {
    match is_partial {
        true => format!("the {tables} table for {table} lacks the positions with a pawn on its first rank"),
        false => format!("no {tables} table for {table}"),
    }
}

fn having(folder: &Path, others: &[PathBuf]) -> String {
    match others {
        [] => format!("{} has", folder.display()),
        _ => format!("{} and {} have", folder.display(), list(others)),
    }
}

/// Some folders, for a message.
pub(crate) fn list(folders: &[PathBuf]) -> String {
    folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "; free some disk space and try again"
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "; change its permissions or choose another place"
        }
        io::ErrorKind::NotFound if error.raw_os_error().is_none() => "; try again",
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::IsADirectory => {
            "; check the path"
        }
        _ => "",
    }
}
