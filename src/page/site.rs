//! What all answers of the page go by.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::games::ServedGames;
use crate::error::command::{CommandResult, Refused};
use crate::machine::Threads;
use crate::search::player::DistanceSource;
use crate::{Error, Result, Selection, Tablebase};

const SEARCH_CACHE: u64 = 64 << 20;

/// What one kind of reader is told to do.
pub(crate) trait Wording: Send + Sync {
    /// An error with its remedy.
    fn explain(&self, error: &Error) -> String;

    /// The command that makes a selection's tables; empty if that would be of no use.
    fn command(&self, selection: &Selection) -> String;
}

/// Some tables, as one kind of reader sees them.
pub(crate) struct Site {
    pub(crate) tablebase: Tablebase,
    pub(crate) games: Arc<ServedGames>,
    pub(crate) distances: Arc<dyn DistanceSource + Send>,
    pub(crate) wording: Box<dyn Wording>,
    /// Whether the reader has started the server.
    pub(crate) is_owner: bool,
    /// Whether the server generates tables for that one.
    pub(crate) generates: bool,
}

impl Site {
    /// The tables for a search. It has a cache of its own, and so pushes nothing out of that of the probes.
    pub(super) fn search_tables(&self) -> Tablebase {
        self.tablebase.with_cache(SEARCH_CACHE)
    }

    /// The threads for a search. The other half of the cores is left to probes.
    pub(super) fn search_threads() -> Result<usize> {
        Ok(Threads::count(None)?.div_ceil(2))
    }
}

/// Reads some of the fields of a query.
pub(super) fn query<T: DeserializeOwned>(fields: &str) -> CommandResult<T> {
    serde_urlencoded::from_str(fields).map_err(|cause| Refused(format!("cannot read the query: {cause}")))
}
