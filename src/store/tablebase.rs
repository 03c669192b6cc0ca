//! Reading the tables of a list of folders.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::loaded::Shelved;
use super::recent::Recent;
use super::{Access, Catalog, Codec, Pack, Stats, code};
use crate::index::Class;
use crate::{Board, Color, Configuration, Error, PawnRanks, Pieces, Position, Result, Role, Value};

const CACHED_CLASSES: NonZeroUsize = NonZeroUsize::new(2048).unwrap();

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

type Packs = Arc<[Arc<Pack>]>;

/// The tables of one game in a list of folders. Share one between threads.
///
/// It notices files that appear, change or go while it is in use.
pub struct Tablebase {
    pub(super) catalog: Catalog,
    classes: Mutex<LruCache<(Board, Class), Packs>>,
    recent: Recent,
    pub(super) shelved: Mutex<Shelved>,
}

impl Tablebase {
    /// The standard game's tables in a folder. Files are opened when they are first needed.
    pub fn open(folder: impl AsRef<Path>) -> Tablebase {
        Tablebase::open_all([folder], Pieces::ALL)
    }

    /// One game's tables in several folders; the first that has a table wins.
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>, pieces: Pieces) -> Tablebase {
        let folders = folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect();
        Tablebase {
            catalog: Catalog::new(folders, pieces, Access::Mapped),
            classes: Mutex::new(LruCache::new(CACHED_CLASSES)),
            recent: Recent::new(),
            shelved: Mutex::default(),
        }
    }

    /// The same tables, read without memory maps.
    ///
    /// Choose this for a program that must outlive someone cutting a file short at the very moment
    /// of a probe: with a map, the system would end the process.
    #[must_use]
    pub fn unmapped(self) -> Tablebase {
        let catalog = Catalog::new(self.folders().to_vec(), self.pieces(), Access::Read);
        self.classes.lock().clear();
        Tablebase { catalog, ..self }
    }

    /// The folders.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        self.catalog.folders()
    }

    /// The piece types of the game.
    pub(crate) fn pieces(&self) -> Pieces {
        self.catalog.pieces()
    }

    /// The boards that have tables.
    pub(crate) fn boards(&self) -> Result<Vec<Board>> {
        Board::all()
            .filter_map(|board| self.catalog.has_board(board).map(|has| has.then_some(board)).transpose())
            .collect()
    }

    /// The tables of a board, by rising number of men.
    ///
    /// # Errors
    /// If any of the board's files cannot be read.
    pub fn tables(&self, board: Board) -> Result<Vec<TableInfo>> {
        let mut tables = Vec::new();
        for men in 2..=board.area() {
            tables.extend(self.catalog.of_men(board, men, |_| true)?.sound()?.tables(|_| true)?);
        }
        Ok(tables)
    }

    /// The value of a position for the side to move.
    ///
    /// # Errors
    /// [`Error::Missing`] if no folder has the position, [`Error::Damaged`] if its file is bad.
    pub fn value(&self, position: &Position) -> Result<Value> {
        let (board, table) = (position.board(), position.configuration());
        self.with_pack(board, table, |pack| {
            let missing = Error::missing(board, table, self.pieces());
            if pack.codec() != Codec::Derived {
                let (page, place) = pack.layout().find(position).ok_or(missing)?;
                return self.recent.byte(pack, page, place).map(code::value);
            }
            let pawns = [Color::White, Color::Black]
                .map(|color| position.by_color(color) & position.by_role(Role::Pawn));
            match pack.layout().has_pawns_on(pawns) {
                true => derive(position, self.pieces(), |next| self.value(next)),
                false => Err(missing),
            }
        })
    }

    /// Runs `read` on the pack that has a table. If that fails, the folder may have changed, so it
    /// looks again and tries once more.
    pub(super) fn with_pack<T>(
        &self,
        board: Board,
        table: Configuration,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Result<T> {
        let key = (board, Class::of(table));
        let holder =
            |packs: &[Arc<Pack>]| packs.iter().find(|pack| pack.contents().place(table).is_some()).cloned();
        let known = self.classes.lock().get(&key).cloned();
        if let Some(Ok(answer)) = known.and_then(|packs| holder(&packs)).map(|pack| read(&pack)) {
            return Ok(answer);
        }
        let found = self.catalog.of_class(board, key.1)?;
        self.classes.lock().put(key, found.packs.as_slice().into());
        match holder(&found.packs) {
            Some(pack) => read(&pack),
            // A file that does not open may be the one that had the table.
            None => {
                Err(found.faults.into_iter().next().unwrap_or(Error::missing(board, table, self.pieces())))
            }
        }
    }

    /// Checks every checksum of every file that holds one of these tables, or with `None` of every
    /// file of the board, and returns one error for each bad file.
    pub(crate) fn check_files(&self, board: Board, tables: Option<&[Configuration]>) -> Result<Vec<Error>> {
        let tables: Option<FxHashSet<Configuration>> = tables.map(|tables| tables.iter().copied().collect());
        let classes: Option<FxHashSet<Class>> =
            tables.as_ref().map(|tables| tables.iter().copied().map(Class::of).collect());
        let is_wanted = |pack: &&Arc<Pack>| {
            tables.as_ref().is_none_or(|tables| pack.contents().tables().any(|table| tables.contains(&table)))
        };
        let mut faults = Vec::new();
        for men in 2..=board.area() {
            let found = self
                .catalog
                .of_men(board, men, |class| classes.as_ref().is_none_or(|all| all.contains(&class)))?;
            faults.extend(found.faults);
            faults.par_extend(found.packs.par_iter().filter(is_wanted).filter_map(|pack| pack.check().err()));
        }
        Ok(faults)
    }
}

/// The value of a position from the values one move later.
pub(super) fn derive(
    position: &Position,
    pieces: Pieces,
    value: impl Fn(&Position) -> Result<Value>,
) -> Result<Value> {
    let mut best = None;
    for played in position.legal_moves(pieces) {
        best = best.max(Some(value(&position.play(played))?.for_parent()));
        if best == Some(Value::Win(1)) {
            break;
        }
    }
    Ok(best.unwrap_or(if position.is_check() { Value::Loss(0) } else { Value::Draw }))
}
