//! What the server lets its clients do, and what it tells them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::key::OwnerKey;
use crate::page::Wording;
use crate::{Error, Selection};

/// What the server lets its clients do, and how the program that runs it words its remedies for some folders.
#[derive(Clone, Copy)]
pub(crate) struct Policy {
    /// Only a request with this key is told of folders, and may generate tables.
    pub(crate) key: OwnerKey,
    /// Whether even that one may.
    pub(crate) generates: bool,
    /// How long a client may take to send a request, or to take an answer.
    pub(crate) client_timeout: Duration,
    /// An error with its remedy.
    pub(crate) explain: fn(&Error, &[PathBuf]) -> String,
    /// The command that makes a selection's tables.
    pub(crate) command: fn(&Selection, &[PathBuf]) -> String,
    /// Whether this machine can make them.
    pub(crate) is_feasible: fn(&Selection, &[PathBuf]) -> bool,
}

/// The remedies for the owner, or for visitors.
pub(super) struct Remedies {
    pub(super) policy: Policy,
    pub(super) folders: Vec<PathBuf>,
    pub(super) is_owner: bool,
}

impl Wording for Remedies {
    /// A visitor's text is put together here from parts that hold no path.
    fn explain(&self, error: &Error) -> String {
        const SEE_OWNER: &str = "the address with the owner's key shows how to mend it";
        let folders = &self.folders;
        match error {
            Error::Missing { board, configuration, needed, .. }
                if !(self.policy.is_feasible)(&needed.covering([*configuration]), folders) =>
            {
                let men = configuration.men();
                format!("the {board} table for {configuration}, with {men} men, is too large to make here")
            }
            _ if self.is_owner => (self.policy.explain)(error, folders),
            Error::Missing { needed, .. } => {
                format!("{error} on this server; `{}` makes it", self.command(needed))
            }
            Error::Damaged { path, problem, proper: None } => {
                format!("{}: {problem}; {SEE_OWNER}", file_name(path))
            }
            Error::Damaged { path, .. } => {
                format!("{}: this table file was renamed or moved; {SEE_OWNER}", file_name(path))
            }
            Error::LaterFormat { path, version } => {
                Error::LaterFormat { path: file_name(path).into(), version: *version }.to_string()
            }
            Error::Io { action, path, source } => {
                format!("the server cannot {action} {}: {}", file_name(path), source.kind())
            }
            Error::Syntax(_)
            | Error::Illegal(_)
            | Error::Usage(_)
            | Error::Limit(_)
            | Error::Castling { .. }
            | Error::Memory { .. } => error.to_string(),
            Error::Disk { .. } => "the server's disk is too full".into(),
            _ => "the server's tables do not answer as they should; `minitb verify` there checks them".into(),
        }
    }

    /// A visitor's has no `--dir`.
    fn command(&self, selection: &Selection) -> String {
        (self.policy.command)(selection, if self.is_owner { &self.folders } else { &[] })
    }
}

/// The name of a table's file, which minitb chose. That of a folder is its owner's business.
fn file_name(path: &Path) -> String {
    let name = path.file_name().filter(|_| path.extension().is_some_and(|ending| ending == "mtb"));
    name.map_or("one of its folders or files".into(), |name| name.display().to_string())
}
