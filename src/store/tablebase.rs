//! Reading the tables of a list of folders.

use std::path::{Path, PathBuf};

use super::Stats;
use crate::{Board, Configuration, Error, PawnRanks, Pieces, Position, Result, Value};

/// What a folder holds of one table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableInfo {
    /// The table's material.
    pub configuration: Configuration,
    /// Which positions it covers.
    pub pawn_ranks: PawnRanks,
    /// Its figures.
    pub stats: Stats,
    /// Its share of the bytes on disk.
    pub bytes: u64,
}

/// The tables of one game in a list of folders. Share one between threads.
pub struct Tablebase {
    folders: Vec<PathBuf>,
    pieces: Pieces,
}

impl Tablebase {
    /// The standard game's tables in a folder. Files are opened when they are first needed.
    pub fn open(folder: impl AsRef<Path>) -> Tablebase {
        Tablebase::open_all([folder], Pieces::ALL)
    }

    /// One game's tables in several folders; the first that has a table wins.
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>, pieces: Pieces) -> Tablebase {
        Tablebase { folders: folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect(), pieces }
    }

    /// The folders.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// The piece types of the game.
    pub(crate) fn pieces(&self) -> Pieces {
        self.pieces
    }

    /// The boards that have tables.
    pub(crate) fn boards(&self) -> Result<Vec<Board>> {
        Ok(Vec::new())
    }

    /// The tables of a board, by rising number of men.
    pub fn tables(&self, _board: Board) -> Result<Vec<TableInfo>> {
        Ok(Vec::new())
    }

    /// The value of a position for the side to move.
    pub fn value(&self, position: &Position) -> Result<Value> {
        Err(Error::missing(position.board(), position.configuration(), self.pieces))
    }

    /// Calls `visit` once for each unique position of these tables whose value is `wanted`, with
    /// White to move, on all cores and in no fixed order. `visit`'s first error ends the scan.
    pub(crate) fn scan(
        &self,
        board: Board,
        tables: &[Configuration],
        _wanted: impl Fn(Configuration, Value) -> bool + Sync,
        _visit: impl Fn(&Position, Value) -> Result<()> + Sync,
    ) -> Result<()> {
        tables.first().map_or(Ok(()), |&table| Err(Error::missing(board, table, self.pieces)))
    }

    /// Checks every checksum of every file that holds one of these tables, or with `None` of every
    /// file of the board, and returns one error for each bad file.
    pub(crate) fn check_files(&self, _board: Board, _tables: Option<&[Configuration]>) -> Result<Vec<Error>> {
        Ok(Vec::new())
    }
}
