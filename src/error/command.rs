//! The error of the command and its front ends, whose own causes are only ever shown.

use super::Error;
pub(crate) use CommandError::{Failed, Library, Refused};

pub(crate) type CommandResult<T> = Result<T, CommandError>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error(transparent)]
    Library(#[from] Error),
    /// The flags, the input or the query are at fault.
    #[error("{0}")]
    Refused(String),
    /// The work was begun, and fell short.
    #[error("{0}")]
    Failed(String),
}

impl CommandError {
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Library(error) if error.is_bad_request() => 2,
            Refused(_) => 2,
            Library(_) | Failed(_) => 1,
        }
    }

    /// The message, for which `explain` adds a remedy to an error of the library.
    pub(crate) fn explain(&self, explain: impl FnOnce(&Error) -> String) -> String {
        if let Library(error) = self { explain(error) } else { self.to_string() }
    }
}

impl Error {
    /// Whether the request is at fault, rather than the tables or the system.
    pub(crate) fn is_bad_request(&self) -> bool {
        use Error::{Disk, Illegal, Limit, Memory, Syntax, Usage};
        matches!(self, Syntax(_) | Illegal(_) | Usage(_) | Limit(_) | Memory { .. } | Disk { .. })
    }
}
