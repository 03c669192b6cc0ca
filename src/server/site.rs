//! What all requests share.

use std::path::PathBuf;

use super::queues::Queues;
use crate::machine::Threads;
use crate::{Board, Error, Result, Selection, Tablebase};

const CACHE_APART: u64 = 64 << 20;

/// How the program that runs the server words its remedies. Each function is given the folders.
pub(crate) struct Advice {
    /// An error with its remedy.
    pub(crate) explain: fn(&Error, &[PathBuf]) -> String,
    /// The command that makes a selection's tables.
    pub(crate) command: fn(&Selection, &[PathBuf]) -> String,
}

pub(super) struct Site {
    pub(super) tablebase: Tablebase,
    pub(super) advice: Advice,
    /// Whether tables may be generated at all, which requires that only this machine can connect.
    pub(super) generates: bool,
    pub(super) queues: Queues,
}

impl Site {
    /// Every configuration that the game has on a board.
    pub(super) fn game(&self, board: Board) -> Selection {
        Selection { board, pieces: self.tablebase.pieces(), ..Selection::default() }
    }

    /// The tables for a search. It has a cache of its own, and so pushes nothing out of that of the probes.
    pub(super) fn tables_apart(&self) -> Tablebase {
        self.tablebase.with_cache(CACHE_APART)
    }

    /// The threads for a search. The other half of the cores is left to probes.
    pub(super) fn threads_apart() -> Result<usize> {
        Ok(Threads::count(None)?.div_ceil(2))
    }

    pub(super) fn explain(&self, error: &Error) -> String {
        (self.advice.explain)(error, self.tablebase.folders())
    }

    pub(super) fn command(&self, selection: &Selection) -> String {
        (self.advice.command)(selection, self.tablebase.folders())
    }
}
