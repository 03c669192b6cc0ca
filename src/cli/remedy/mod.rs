//! What to do about the library's errors, in the terms of the command.
//!
//! A command in backquotes works as it stands. Servers and files of positions ask for a remedy again
//! and again, so nothing here reads a table or plans a run.

mod bad_file;
mod missing;
mod nearby;
mod shell;

use std::path::PathBuf;

use crate::Error;
use crate::error::Failure;
use crate::format::listing::REPUBLISH;
use crate::store::{PackSummary, is_address};
pub(super) use missing::{is_feasible, needed_by};
pub(super) use nearby::other_boards;
pub(super) use shell::{generate_command, verify_command};

/// An error of a command that works on these folders, with its remedy.
pub(super) fn explain(error: &Error, folders: &[PathBuf]) -> String {
    match error {
        Error::Missing { configuration, needed, .. } => {
            format!("{error} {}", missing::table(*configuration, needed, folders))
        }
        Error::NoTables { selection, .. } => format!("{error}{}", missing::all(selection, folders)),
        Error::Damaged { path, .. } if is_address(path) => format!("{error}; {REPUBLISH}"),
        Error::Failed(Failure::Waiting { needed, .. }) => format!(
            "{error}; once those are done and published, run `{}` with the address of each, and then this command again",
            shell::fetch_command(needed, folders)
        ),
        Error::Damaged { path, .. } if path.extension().is_some_and(|end| end == PackSummary::EXTENSION) => {
            format!("{error}; remove it, or repeat the run that discarded them, which solves them again")
        }
        Error::Damaged { path, proper: None, .. } => format!("{error}; {}", bad_file::rebuild(path, folders)),
        Error::Damaged { path, proper: Some(proper), .. } => {
            format!("{error}; {}", bad_file::put_back(path, proper, folders))
        }
        Error::Castling { .. } => format!("{error}; `solve` or `probe --search` may prove it"),
        Error::Stopped => "stopped; run the same command again to go on".into(),
        _ => error.to_string(),
    }
}
