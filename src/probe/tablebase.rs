//! The tables of a list of folders, and all that they answer about one position.

use std::path::PathBuf;
use std::sync::Arc;

use quick_cache::sync::Cache;

use super::analysis::Analysis;
use super::evaluate::{first_found, value_by_rules};
use crate::error::{Illegal, Usage};
use crate::format::Codec;
use crate::index::Class;
use crate::store::{Admission, Catalog, Found, Inventory, MOST_ATTEMPTS, Pack, PackReader, TableCache};
use crate::{
    Board, Configuration, Error, Evaluation, Metric, PawnRanks, Pieces, Position, Result, Role, Selection,
    TableInfo, TableSource, Value,
};

/// How many classes have the headers of their packs remembered.
const KNOWN_CLASSES: usize = 2048;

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

#[cfg(any(unix, windows))]
impl Tablebase {
    /// Half of the 64 descriptors that any command should get by with.
    const OPEN_FILES: usize = 32;

    /// The standard game's tables in a folder. Files are opened when they are first needed.
    pub fn open(folder: impl AsRef<std::path::Path>) -> Tablebase {
        Tablebase::open_all([folder], Pieces::ALL)
    }

    /// One game's tables in several folders; a sound copy of a table in any of them will do.
    pub fn open_all(
        folders: impl IntoIterator<Item = impl AsRef<std::path::Path>>,
        pieces: Pieces,
    ) -> Tablebase {
        let folders = Vec::from_iter(folders.into_iter().map(|folder| folder.as_ref().to_owned()));
        let room = crate::machine::process_limit(crate::machine::cores()).map_or(u64::MAX, |limit| limit / 4);
        Tablebase::new(&folders, pieces, Tablebase::OPEN_FILES, TableCache::DEFAULT_BYTES.min(room))
    }

    /// It keeps this many files open, and this many bytes decoded.
    pub(crate) fn new(folders: &[PathBuf], pieces: Pieces, open_files: usize, cache: u64) -> Tablebase {
        let source = Arc::new(crate::store::LocalFiles::new(open_files));
        Tablebase::of(Catalog::all(source, folders, pieces, cache), &BEST_FIRST)
    }
}

impl Tablebase {
    /// One game's tables in some folders of any source. It is hidden because the trait may still change.
    #[doc(hidden)]
    pub fn on_source(source: Arc<dyn TableSource>, folders: &[PathBuf], pieces: Pieces) -> Tablebase {
        Tablebase::of(Catalog::all(source, folders, pieces, TableCache::DEFAULT_BYTES), &BEST_FIRST)
    }

    /// The same tables, with this many bytes for decoded values instead of 256 MiB. The least is 8 MiB.
    #[must_use]
    pub fn with_cache(&self, bytes: u64) -> Tablebase {
        Tablebase::of(self.catalog().all_with_cache(bytes), self.metrics)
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
            let missing = || Error::missing(self.catalog().collection(board), table);
            let address = pack.address(position).ok_or_else(missing)?;
            PackReader::new(pack, Admission::Always).value(address)
        })
    }

    /// The result of a position for the side to move, from the first metric that has its table: DTM,
    /// DTZ, DTC or WDL. Checkmate, stalemate and insufficient material need none.
    ///
    /// ```
    /// use minitb::{Metric, Selection, Tablebase, Wdl};
    ///
    /// let (folder, mut selection) = (tempfile::tempdir()?, Selection::through("4x4".parse()?, 3));
    /// selection.metric = Metric::Wdl;
    /// minitb::generate(&selection, &folder)?;
    /// assert_eq!(Tablebase::open(&folder).evaluate(&"3k/4/4/KP2 w".parse()?)?, Wdl::Win.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Tablebase::value`].
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.evaluate_from(position, self.metric())
    }

    /// The same from the tables of one metric alone.
    ///
    /// # Errors
    /// Those of [`Tablebase::value`].
    pub fn evaluate_in(&self, position: &Position, metric: Metric) -> Result<Evaluation> {
        Ok(Evaluation::of(metric, self.only(metric).judge(position)?))
    }

    /// The value of a position and of each of its moves, as [`Tablebase::evaluate`] finds them. What
    /// needs a missing table is left unknown.
    ///
    /// # Errors
    /// [`Error::Damaged`] or [`Error::Io`] if a table is there but cannot be read.
    pub fn analyse(&self, position: &Position) -> Result<Analysis> {
        Analysis::new(*position, self.pieces(), self.metric(), |_, position, first| {
            self.evaluate_from(position, first)
        })
    }

    fn of(catalogs: [Catalog; 4], metrics: &'static [Metric]) -> Tablebase {
        Tablebase { catalogs: catalogs.into(), classes: Cache::new(KNOWN_CLASSES).into(), metrics }
    }

    /// Like [`Tablebase::evaluate`], but it tries this metric first.
    fn evaluate_from(&self, position: &Position, first: Metric) -> Result<Evaluation> {
        first_found(first, self.metrics.iter().copied(), |metric| self.only(metric).judge(position))
    }

    /// Like [`Tablebase::evaluate`], but where the table is missing the moves may still settle it.
    #[cfg(feature = "cli")]
    pub(crate) fn infer(&self, position: &Position) -> Result<Evaluation> {
        match self.evaluate(position) {
            Err(missing @ Error::Missing { .. }) => self.analyse(position)?.evaluation().ok_or(missing),
            outcome => outcome,
        }
    }

    /// Like [`Tablebase::value`], but checkmate, stalemate and insufficient material need no table.
    pub(crate) fn judge(&self, position: &Position) -> Result<Value> {
        self.admit(position)?;
        value_by_rules(position).map_or_else(|| self.value(position), Ok)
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

    /// The metric of its values.
    pub(crate) fn metric(&self) -> Metric {
        self.metrics[0]
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalogs[self.metric() as usize]
    }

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
    #[cfg(feature = "cli")]
    pub(crate) fn boards(&self) -> Result<Vec<Board>> {
        let mut boards = Vec::new();
        for board in Board::all() {
            for &metric in self.metrics {
                boards.extend((self.catalogs[metric as usize].most_men(board)? > 0).then_some(board));
            }
        }
        boards.dedup();
        Ok(boards)
    }

    /// Like [`Tablebase::tables`], but a bad file does not hide the others.
    pub(crate) fn inventory(&self, board: Board) -> Result<Inventory> {
        self.catalog().inventory(board, board.area(), |_| true)
    }

    /// The selection of a position's table, which comes with all that play can lead to.
    pub(crate) fn selection_of(&self, position: &Position) -> Selection {
        Selection::of(self.catalog().collection(position.board())).covering([position.configuration()])
    }

    /// The value of a position from the values one move later.
    fn derive(&self, position: &Position) -> Result<Value> {
        let (metric, mut best) = (self.metric(), None);
        for played in position.legal_moves(self.pieces()) {
            best = best.max(Some(metric.move_value(played.effect(), self.value(&position.play(played))?)));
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
        let mut attempts = 1..MOST_ATTEMPTS;
        loop {
            let Found { packs, faults } = self.catalog().of_class(board, key.2)?;
            self.classes.insert(key, packs.as_slice().into());
            let is_there = packs.iter().any(|pack| pack.contents().place(table).is_some());
            let lack = || Error::lacking(self.catalog().collection(board), table, is_there);
            match read_any(&packs, table, ranks, &read) {
                Some(Err(fault)) if fault.is_not_found() && attempts.next().is_some() => {}
                Some(outcome) => return outcome,
                // A file that does not open may be the one that had the table.
                None => return Err(faults.into_iter().next().unwrap_or_else(lack)),
            }
        }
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
    let mut having = packs.iter().filter(|pack| pack.contents().place(table).is_some()).peekable();
    let ranks = ranks.unwrap_or(having.peek()?.contents().pawn_ranks);
    let mut outcomes = having.filter(|pack| pack.contents().pawn_ranks >= ranks).map(read);
    Some(outcomes.next()?.or_else(|fault| outcomes.find_map(Result::ok).ok_or(fault)))
}
