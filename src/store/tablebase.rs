//! Reading the tables of a list of folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quick_cache::sync::Cache;
use rustc_hash::FxHashSet;

use super::cache::{Admission, TableCache};
use super::catalog::{Catalog, Inventory, LOOKS};
use super::found::Found;
use super::pack::Pack;
use super::table_info::TableInfo;
use crate::error::{Illegal, Usage};
use crate::format::{Codec, Pages, code};
use crate::index::Class;
use crate::machine::{cores, process_limit};
use crate::observer::{Meter, Observer};
use crate::{
    Board, Configuration, Error, Metric, PawnRanks, Pieces, Position, Result, Role, Selection, Value,
};

/// How many classes have the headers of their packs remembered.
const KNOWN_CLASSES: usize = 2048;
/// Half of the 64 descriptors that any command should get by with.
const OPEN_FILES: usize = 32;

/// The metrics by how much they tell a player.
static BEST_FIRST: [Metric; 4] = [Metric::Dtm, Metric::Dtz, Metric::Dtc, Metric::Wdl];

type Packs = Arc<[Arc<Pack>]>;

/// The tables of one game in a list of folders. Share one between threads.
///
/// It notices files that appear, change or go while it is in use. Files are read and never mapped, so
/// one that is cut short gives an error.
pub struct Tablebase {
    /// By metric.
    catalogs: Arc<[Catalog; 4]>,
    classes: Arc<Cache<(Board, Metric, Class), Packs>>,
    /// Those that it answers from. Its values, tables and catalog are those of the first.
    metrics: &'static [Metric],
}

impl Tablebase {
    /// The standard game's tables in a folder. Files are opened when they are first needed.
    pub fn open(folder: impl AsRef<Path>) -> Tablebase {
        Tablebase::open_all([folder], Pieces::ALL)
    }

    /// One game's tables in several folders; a sound copy of a table in any of them will do.
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>, pieces: Pieces) -> Tablebase {
        let folders = Vec::from_iter(folders.into_iter().map(|folder| folder.as_ref().to_owned()));
        let room = process_limit(cores()).map_or(u64::MAX, |limit| limit / 4);
        Tablebase::new(&folders, pieces, OPEN_FILES, TableCache::DEFAULT_BYTES.min(room))
    }

    /// It keeps this many files open, and this many bytes decoded.
    pub(crate) fn new(folders: &[PathBuf], pieces: Pieces, open_files: usize, cache: u64) -> Tablebase {
        Tablebase {
            catalogs: Catalog::all(folders, pieces, open_files, cache).into(),
            classes: Cache::new(KNOWN_CLASSES).into(),
            metrics: &BEST_FIRST,
        }
    }

    /// Its tables of one metric alone, with the same cache. The values are then in that metric.
    pub(crate) fn only(&self, metric: Metric) -> Tablebase {
        static EACH: [Metric; 4] = Metric::ALL;
        let metrics = std::slice::from_ref(&EACH[metric as usize]);
        Tablebase { metrics, ..self.share() }
    }

    /// The same tables, with the same cache.
    pub(crate) fn share(&self) -> Tablebase {
        Tablebase { catalogs: self.catalogs.clone(), classes: self.classes.clone(), metrics: self.metrics }
    }

    /// The metrics that it answers from, the best first.
    pub(crate) fn metrics(&self) -> &'static [Metric] {
        self.metrics
    }

    /// Those of them that have a folder for a board.
    pub(crate) fn metrics_of(&self, board: Board) -> Vec<Metric> {
        self.metrics.iter().copied().filter(|&metric| self.catalogs[metric as usize].has(board)).collect()
    }

    /// That of its values.
    pub(crate) fn metric(&self) -> Metric {
        self.metrics[0]
    }

    /// The same tables, with this many bytes for decoded values instead of 256 MiB. The least is 8 MiB.
    #[must_use]
    pub fn with_cache(&self, bytes: u64) -> Tablebase {
        Tablebase {
            metrics: self.metrics,
            ..Tablebase::new(self.folders(), self.pieces(), OPEN_FILES, bytes)
        }
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalogs[self.metric() as usize]
    }

    /// The folders.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        self.catalog().folders()
    }

    /// The piece types of the game.
    pub(crate) fn pieces(&self) -> Pieces {
        self.catalog().pieces()
    }

    /// Its tables of a selection's metric, unless the selection makes no sense or is of another game.
    pub(crate) fn accept(&self, selection: &Selection) -> Result<Tablebase> {
        let (ours, theirs) = (self.pieces(), selection.pieces);
        if ours != theirs {
            return Err(Usage::OtherGame { selection: theirs, tablebase: ours }.into());
        }
        selection.check().map(|()| self.only(selection.metric))
    }

    /// Refuses a position with a type that the game lacks.
    pub(crate) fn admit(&self, position: &Position) -> Result<()> {
        let pieces = self.pieces();
        if Role::MEN.into_iter().any(|role| !pieces.contains(role) && position.has(role)) {
            return Err(Illegal::ForeignType(position.configuration(), pieces).into());
        }
        Ok(())
    }

    /// The boards that have tables.
    pub(crate) fn boards(&self) -> Result<Vec<Board>> {
        let mut boards = Vec::new();
        for (board, &metric) in
            Board::all().flat_map(|board| self.metrics.iter().map(move |metric| (board, metric)))
        {
            boards.extend((self.catalogs[metric as usize].most_men(board)? > 0).then_some(board));
        }
        boards.dedup();
        Ok(boards)
    }

    /// The DTM tables of a board, by rising number of men.
    ///
    /// # Errors
    /// If one of the board's files cannot be read, and no other has its tables.
    pub fn tables(&self, board: Board) -> Result<Vec<TableInfo>> {
        self.inventory(board)?.whole()
    }

    /// The same for any metric.
    ///
    /// # Errors
    /// Those of [`Tablebase::tables`].
    pub fn tables_in(&self, board: Board, metric: Metric) -> Result<Vec<TableInfo>> {
        self.only(metric).tables(board)
    }

    /// Like [`Tablebase::tables`], but a bad file does not hide the others.
    pub(crate) fn inventory(&self, board: Board) -> Result<Inventory> {
        self.catalog().inventory(board, board.area(), |_| true)
    }

    /// The value of a position for the side to move, from the DTM tables.
    ///
    /// # Errors
    /// [`Error::Missing`] if no folder has the position, [`Error::Damaged`] if its file is bad.
    pub fn value(&self, position: &Position) -> Result<Value> {
        let (board, table) = (position.board(), position.configuration());
        self.with_ranks(board, table, Some(PawnRanks::least_with(position)), |pack| {
            if pack.codec() == Codec::Derived {
                return self.derive(position).map_err(|error| error.needing(|| self.selection_of(position)));
            }
            let address = pack.layout().address(position);
            match pack.byte(
                address.ok_or_else(|| Error::missing(self.catalog().collection(board), table))?,
                Admission::Always,
            )? {
                code::ILLEGAL => Err(pack.damaged("a legal position has no value")),
                byte => Ok(code::value(self.metric(), byte)),
            }
        })
    }

    /// The selection of a position's table, which comes with all that play can lead to.
    pub(crate) fn selection_of(&self, position: &Position) -> Selection {
        Selection::of(self.catalog().collection(position.board())).covering([position.configuration()])
    }

    /// The value of a position from the values one move later.
    fn derive(&self, position: &Position) -> Result<Value> {
        let (metric, mut best) = (self.metric(), None);
        for played in position.legal_moves(self.pieces()) {
            best = best.max(Some(metric.worth(played.effect(), self.value(&position.play(played))?)));
            if best == Some(Value::Win(1)) {
                break;
            }
        }
        Ok(metric.kept(best.unwrap_or(if position.is_check() { Value::Loss(0) } else { Value::Draw })))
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
    pub(super) fn with_ranks<T>(
        &self,
        board: Board,
        table: Configuration,
        ranks: Option<PawnRanks>,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Result<T> {
        let key = (board, self.metric(), Class::of(table));
        if let Some(Ok(answer)) =
            self.classes.get(&key).and_then(|packs| read_any(&packs, table, ranks, &read))
        {
            return Ok(answer);
        }
        let mut looks = 1..LOOKS;
        loop {
            let Found { packs, faults } = self.catalog().of_class(board, key.2)?;
            self.classes.insert(key, packs.as_slice().into());
            let is_there = packs.iter().any(|pack| pack.contents().place(table).is_some());
            let lack = || Error::lacking(self.catalog().collection(board), table, is_there);
            match read_any(&packs, table, ranks, &read) {
                Some(Err(fault)) if fault.is_not_found() && looks.next().is_some() => {}
                Some(outcome) => return outcome,
                // A file that does not open may be the one that had the table.
                None => {
                    return Err(faults.into_iter().next().unwrap_or_else(lack));
                }
            }
        }
    }

    /// The tables that are missing, and from which the values of some derived ones among these would come.
    pub(crate) fn lacking_sources(&self, board: Board, tables: &[TableInfo]) -> Result<Vec<Configuration>> {
        let mut rest: FxHashSet<Configuration> = tables.iter().map(|table| table.configuration).collect();
        let mut lacking = FxHashSet::default();
        for pack in packs_with(self, board, &rest)? {
            let served = pack.contents().tables().filter(|table| rest.remove(table));
            let derived = served.filter(|_| pack.codec() == Codec::Derived);
            lacking.extend(derived.flat_map(|table| table.successors(self.pieces())));
        }
        for pack in packs_with(self, board, &lacking)? {
            pack.contents().tables().for_each(|table| _ = lacking.remove(&table));
        }
        let mut lacking = Vec::from_iter(lacking);
        lacking.sort_unstable_by_key(|&table| (table.men(), table));
        Ok(lacking)
    }

    /// Checks every checksum of every file that holds one of these tables, or with `None` of every
    /// file of the board. It gives an error for each bad file, and then for each that is only a spare copy.
    pub(crate) fn check_files(
        &self,
        board: Board,
        tables: Option<&FxHashSet<Configuration>>,
        observer: &dyn Observer,
    ) -> Result<[Vec<Error>; 2]> {
        let classes: Option<FxHashSet<Class>> =
            tables.as_ref().map(|tables| tables.iter().copied().map(Class::of).collect());
        let is_wanted = |pack: &Pack| {
            tables.as_ref().is_none_or(|tables| pack.contents().tables().any(|table| tables.contains(&table)))
        };
        let (mut faults, mut spares) = (Vec::new(), Vec::new());
        for men in 2..=board.area() {
            let found = self
                .catalog()
                .of_men(board, men, |class| classes.as_ref().is_none_or(|all| all.contains(&class)))?;
            let wanted = found.packs.iter().filter(|pack| is_wanted(pack));
            let meter = Meter::new(observer, wanted.map(|pack| pack.bytes()).sum(), "bytes");
            meter.stage(format!("checksums of {men} men"));
            let check =
                |pack: &Pack| meter.go_on().and_then(|()| pack.check()).map(|()| meter.advance(pack.bytes()));
            let opened = found.packs.clone();
            let mut found = found.checked(|pack| if is_wanted(pack) { check(pack) } else { Ok(()) });
            meter.go_on()?;
            let bad = Vec::from_iter(
                faults.iter().chain(&spares).chain(&found.faults).filter_map(Error::file).map(Path::to_owned),
            );
            let opened = |file: &Path| opened.iter().find(|pack| pack.path() == file);
            spares.extend(
                found.take_spares(|file| opened(file).is_none_or(|pack| self.agrees_without(pack, &bad))),
            );
            faults.extend(found.faults);
        }
        Ok([faults, spares])
    }
}

/// The packs that have one of some tables, by rising number of men. Among those of a class, the one
/// that a probe would read comes first.
pub(crate) fn packs_with(
    tablebase: &Tablebase,
    board: Board,
    tables: &FxHashSet<Configuration>,
) -> Result<Vec<Arc<Pack>>> {
    let classes: FxHashSet<Class> = tables.iter().copied().map(Class::of).collect();
    let mut packs = Vec::new();
    for men in (2..=board.area()).filter(|&men| classes.iter().any(|class| class.men() == men)) {
        let mut level = tablebase.catalog().of_men(board, men, |class| classes.contains(&class))?.packs;
        level.retain(|pack| pack.contents().tables().any(|table| tables.contains(&table)));
        // Twins follow each other, and each class those that its promotions lead to.
        level.sort_by_key(|pack| (pack.contents().class().pawns(), pack.contents().class().lead()));
        packs.extend(level);
    }
    Ok(packs)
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
