//! Reading the tables of a list of folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quick_cache::sync::Cache;
use rustc_hash::FxHashSet;

use super::cache::TableCache;
use super::catalog::{Catalog, Inventory, LOOKS};
use super::format::{Codec, Pages, code};
use super::found::Found;
use super::pack::Pack;
use super::table_info::TableInfo;
use crate::index::Class;
use crate::machine::{cores, process_limit};
use crate::observer::{Meter, Observer};
use crate::{Board, Configuration, Error, PawnRanks, Pieces, Position, Result, Selection, Value};

/// How many classes have the headers of their packs remembered.
const KNOWN_CLASSES: usize = 2048;
/// Half of the 64 descriptors that any command should get by with.
const OPEN_FILES: usize = 32;

type Packs = Arc<[Arc<Pack>]>;

/// The tables of one game in a list of folders. Share one between threads.
///
/// It notices files that appear, change or go while it is in use. Files are read and never mapped, so
/// one that is cut short gives an error.
pub struct Tablebase {
    catalog: Catalog,
    classes: Cache<(Board, Class), Packs>,
}

impl Tablebase {
    /// The standard game's tables in a folder. Files are opened when they are first needed.
    pub fn open(folder: impl AsRef<Path>) -> Tablebase {
        Tablebase::open_all([folder], Pieces::ALL)
    }

    /// One game's tables in several folders; a sound copy of a table in any of them will do.
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>, pieces: Pieces) -> Tablebase {
        let folders = folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect();
        let room = process_limit(cores()).map_or(u64::MAX, |limit| limit / 4);
        Tablebase::new(folders, pieces, OPEN_FILES, TableCache::DEFAULT_BYTES.min(room))
    }

    /// It keeps this many files open, and this many bytes decoded.
    pub(crate) fn new(folders: Vec<PathBuf>, pieces: Pieces, open_files: usize, cache: u64) -> Tablebase {
        Tablebase {
            catalog: Catalog::new(folders, pieces, open_files, cache),
            classes: Cache::new(KNOWN_CLASSES),
        }
    }

    /// The same tables, with this many bytes for decoded values instead of 256 MiB. The least is 8 MiB.
    #[must_use]
    pub fn with_cache(&self, bytes: u64) -> Tablebase {
        Tablebase::new(self.folders().to_vec(), self.pieces(), OPEN_FILES, bytes)
    }

    /// Changes nothing, since no file is ever mapped.
    #[must_use]
    pub fn unmapped(self) -> Tablebase {
        self
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The folders.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        self.catalog.folders()
    }

    /// The piece types of the game.
    pub(crate) fn pieces(&self) -> Pieces {
        self.catalog.pieces()
    }

    /// Refuses a selection that makes no sense, or that is of another game.
    pub(crate) fn accept(&self, selection: &Selection) -> Result<()> {
        let (ours, theirs) = (self.pieces(), selection.pieces);
        if ours != theirs {
            return Err(Error::Usage(format!(
                "the selection is of the game {theirs}, but the tablebase of {ours}"
            )));
        }
        selection.check()
    }

    /// Refuses a position with a type that the game lacks.
    pub(crate) fn admit(&self, position: &Position) -> Result<()> {
        let (configuration, pieces) = (position.configuration(), self.pieces());
        if !(configuration.white.belongs_to(pieces) && configuration.black.belongs_to(pieces)) {
            return Err(Error::Illegal(format!("{configuration} has a type that the game {pieces} lacks")));
        }
        Ok(())
    }

    /// The boards that have tables.
    pub(crate) fn boards(&self) -> Result<Vec<Board>> {
        Board::all()
            .filter_map(|board| {
                self.catalog.most_men(board).map(|men| (men > 0).then_some(board)).transpose()
            })
            .collect()
    }

    /// The tables of a board, by rising number of men.
    ///
    /// # Errors
    /// If one of the board's files cannot be read, and no other has its tables.
    pub fn tables(&self, board: Board) -> Result<Vec<TableInfo>> {
        self.inventory(board)?.whole()
    }

    /// Like [`Tablebase::tables`], but a bad file does not hide the others.
    pub(crate) fn inventory(&self, board: Board) -> Result<Inventory> {
        self.catalog.inventory(board, board.area(), |_| true)
    }

    /// The value of a position for the side to move.
    ///
    /// # Errors
    /// [`Error::Missing`] if no folder has the position, [`Error::Damaged`] if its file is bad.
    pub fn value(&self, position: &Position) -> Result<Value> {
        let (board, table) = (position.board(), position.configuration());
        let ranks = if PawnRanks::Middle.has(position) { PawnRanks::Middle } else { PawnRanks::All };
        self.with_ranks(board, table, Some(ranks), |pack| {
            if pack.codec() == Codec::Derived {
                return derive(position, self.pieces(), |next| self.value(next))
                    .map_err(|error| error.needing(|| self.selection_of(position)));
            }
            let address = pack.layout().address(position);
            match pack.byte(address.ok_or_else(|| Error::missing(board, table, self.pieces()))?)? {
                code::ILLEGAL => Err(pack.damaged("a legal position has no value")),
                byte => Ok(code::value(byte)),
            }
        })
    }

    /// The selection of a position's table, which comes with all that play can lead to.
    pub(crate) fn selection_of(&self, position: &Position) -> Selection {
        Selection { pieces: self.pieces(), ..Selection::named(position.board(), [position.configuration()]) }
    }

    /// Runs `read` on the packs that have the most of a table, until it succeeds on one.
    pub(crate) fn with_pack<T>(
        &self,
        board: Board,
        table: Configuration,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Result<T> {
        self.with_ranks(board, table, None, read)
    }

    /// The same, on any pack with these pawn ranks. If all fail the folder may have changed, so it
    /// looks again.
    fn with_ranks<T>(
        &self,
        board: Board,
        table: Configuration,
        ranks: Option<PawnRanks>,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Result<T> {
        let key = (board, Class::of(table));
        if let Some(Ok(answer)) =
            self.classes.get(&key).and_then(|packs| read_any(&packs, table, ranks, &read))
        {
            return Ok(answer);
        }
        let mut looks = 1..LOOKS;
        loop {
            let Found { packs, faults } = self.catalog.of_class(board, key.1)?;
            self.classes.insert(key, packs.as_slice().into());
            let is_there = packs.iter().any(|pack| pack.contents().place(table).is_some());
            let lack = if is_there { Error::partial } else { Error::missing };
            match read_any(&packs, table, ranks, &read) {
                Some(Err(fault)) if fault.is_not_found() && looks.next().is_some() => {}
                Some(outcome) => return outcome,
                // A file that does not open may be the one that had the table.
                None => {
                    return Err(faults
                        .into_iter()
                        .next()
                        .unwrap_or_else(|| lack(board, table, self.pieces())));
                }
            }
        }
    }

    /// Checks every checksum of every file that holds one of these tables, or with `None` of every
    /// file of the board, and returns one error for each bad file.
    pub(crate) fn check_files(
        &self,
        board: Board,
        tables: Option<&FxHashSet<Configuration>>,
        observer: &dyn Observer,
    ) -> Result<Vec<Error>> {
        let classes: Option<FxHashSet<Class>> =
            tables.as_ref().map(|tables| tables.iter().copied().map(Class::of).collect());
        let is_wanted = |pack: &Pack| {
            tables.as_ref().is_none_or(|tables| pack.contents().tables().any(|table| tables.contains(&table)))
        };
        let mut faults = Vec::new();
        for men in 2..=board.area() {
            let found = self
                .catalog
                .of_men(board, men, |class| classes.as_ref().is_none_or(|all| all.contains(&class)))?;
            let wanted = found.packs.iter().filter(|pack| is_wanted(pack));
            let meter = Meter::new(observer, wanted.map(|pack| pack.bytes()).sum(), "bytes");
            meter.stage(format!("checksums of {men} men"));
            let check =
                |pack: &Pack| meter.go_on().and_then(|()| pack.check()).map(|()| meter.advance(pack.bytes()));
            faults.extend(found.checked(|pack| if is_wanted(pack) { check(pack) } else { Ok(()) }).faults);
            meter.go_on()?;
        }
        Ok(faults)
    }
}

/// The first answer of the packs that have a table with these pawn ranks, or with the most that any
/// has; failing that, the first error. `None` if no pack has it.
fn read_any<T>(
    packs: &[Arc<Pack>],
    table: Configuration,
    ranks: Option<PawnRanks>,
    read: impl Fn(&Arc<Pack>) -> Result<T>,
) -> Option<Result<T>> {
    let mut holders = packs.iter().filter(|pack| pack.contents().place(table).is_some()).peekable();
    let ranks = ranks.unwrap_or(holders.peek()?.contents().pawn_ranks);
    let mut outcomes = holders.filter(|pack| pack.contents().pawn_ranks >= ranks).map(read);
    Some(outcomes.next()?.or_else(|fault| outcomes.find_map(Result::ok).ok_or(fault)))
}

/// The value of a position from the values one move later.
fn derive(position: &Position, pieces: Pieces, value: impl Fn(&Position) -> Result<Value>) -> Result<Value> {
    let mut best = None;
    for played in position.legal_moves(pieces) {
        best = best.max(Some(value(&position.play(played))?.for_parent()));
        if best == Some(Value::Win(1)) {
            break;
        }
    }
    Ok(best.unwrap_or(if position.is_check() { Value::Loss(0) } else { Value::Draw }))
}
