//! The tables of a list of folders, and all that they answer about one position.

mod ahead;
mod packs;

use std::path::PathBuf;
use std::sync::Arc;

use quick_cache::sync::Cache;

use super::analysis::Analysis;
use super::castling::CastlingValues;
use super::evaluate::{category, first_found, split, value_by_rules};
use crate::chess::{Collection, Judgement};
use crate::error::Usage;
use crate::index::Class;
use crate::store::{Catalog, Inventory, Pack, TableCache};
use crate::{
    Board, Category, Evaluation, Metric, Pieces, Position, Result, Role, Rules, Selection, TableInfo, Value,
};

const KNOWN_CLASSES: usize = 2048;

/// The metrics by how much they tell a player.
static BEST_FIRST: [Metric; 4] = [Metric::Dtm, Metric::Dtz, Metric::Dtc, Metric::Wdl];

type Packs = Arc<[Arc<Pack>]>;

/// The tables in a list of folders. Share one between threads.
///
/// It answers each position under that position's [`Rules`]. It notices files that appear, change or go while it is in
/// use. Files are read and never mapped, so one that is cut short gives an error.
pub struct Tablebase {
    catalog: Catalog,
    memo: Arc<ProbeMemo>,
    /// Those that it answers from. Its values, tables and catalog are those of the first.
    metrics: &'static [Metric],
    /// Whether a position is looked up only in the tables that a selection of its game has.
    is_strict: bool,
}

/// What all views of some folders remember.
struct ProbeMemo {
    /// The headers of the packs of the classes that were read last.
    classes: Cache<(Rules, Metric, Class), Packs>,
    castling: CastlingValues,
}

#[cfg(any(unix, windows))]
impl Tablebase {
    /// Half of the 64 descriptors that any command should get by with.
    const OPEN_FILES: usize = 32;

    /// The tables in a folder, or at the `http` or `https` address of a published one. Files are opened when they
    /// are first needed.
    pub fn open(folder: impl AsRef<std::path::Path>) -> Tablebase {
        Tablebase::open_all([folder], Pieces::ALL)
    }

    /// The tables in several folders, of games that have only these piece types. A sound copy of a table in any of
    /// them will do.
    pub fn open_all(
        folders: impl IntoIterator<Item = impl AsRef<std::path::Path>>,
        pieces: Pieces,
    ) -> Tablebase {
        let folders =
            Vec::from_iter(folders.into_iter().map(|folder| crate::store::without_secrets(folder.as_ref())));
        let room = crate::machine::process_limit(crate::machine::cores()).map_or(u64::MAX, |limit| limit / 4);
        Tablebase::new(&folders, pieces, Tablebase::OPEN_FILES, TableCache::DEFAULT_BYTES.min(room))
    }

    /// It keeps this many files open, and this many bytes decoded.
    pub(crate) fn new(folders: &[PathBuf], pieces: Pieces, open_files: usize, cache: u64) -> Tablebase {
        Tablebase::of(
            Catalog::new(crate::store::source_of(folders, open_files), folders, pieces, cache),
            &BEST_FIRST,
        )
    }

    /// The same tables. New ones go to the first `count` folders that are no addresses, and fill those in turn.
    #[must_use]
    pub fn writing_to(&self, count: usize) -> Tablebase {
        let mut tablebase = self.share();
        tablebase.catalog.home_count = count.max(1);
        tablebase
    }
}

impl Tablebase {
    /// One game's tables in some folders of any source.
    #[cfg(any(test, feature = "page"))]
    pub(crate) fn on_source(
        source: Arc<dyn crate::store::TableSource>,
        folders: &[PathBuf],
        pieces: Pieces,
    ) -> Tablebase {
        Tablebase::of(Catalog::new(source, folders, pieces, TableCache::DEFAULT_BYTES), &BEST_FIRST)
    }

    /// One of the same game that has no tables.
    #[cfg(feature = "page")]
    pub(crate) fn emptied(&self) -> Tablebase {
        self.with_catalog(self.catalog.emptied())
    }

    /// The same tables, with this many bytes for decoded values instead of 256 MiB. The least is 8 MiB.
    #[must_use]
    pub fn with_cache(&self, bytes: u64) -> Tablebase {
        Tablebase { is_strict: self.is_strict, ..Tablebase::of(self.catalog.with_cache(bytes), self.metrics) }
    }

    /// The same tables, of which [`Tablebase::tables`] lists those of the game with these rules.
    #[must_use]
    pub fn under(&self, rules: Rules) -> Tablebase {
        self.with_catalog(self.catalog.under(rules))
    }

    /// The DTM tables of a board, by rising number of men.
    ///
    /// # Errors
    /// If one of the board's files cannot be read, and no other has its tables.
    pub fn tables(&self, board: Board) -> Result<Vec<TableInfo>> {
        self.inventory(board, board.area())?.whole()
    }

    /// The same for any metric.
    ///
    /// # Errors
    /// Those of [`Tablebase::tables`].
    pub fn tables_in(&self, board: Board, metric: Metric) -> Result<Vec<TableInfo>> {
        self.only(metric).tables(board)
    }

    /// The value of a position for the side to move, from the DTM tables. It sets any limit on moves aside.
    ///
    /// # Errors
    /// [`Error::Missing`](crate::Error::Missing) if no folder has the position,
    /// [`Error::Damaged`](crate::Error::Damaged) if its file is bad, and [`Error::Castling`](crate::Error::Castling) if
    /// it has castling rights and many men.
    pub fn value(&self, position: &Position) -> Result<Value> {
        if position.rights().is_empty() {
            self.stored(position)
        } else if position.castling_rooks().is_empty() {
            let without = self.stored(&position.without_rights())?;
            position.value_with_en_passant(self.metric(), without, |after| self.stored(after))
        } else {
            self.memo.castling.value(position, self.metric(), self.pieces(), &|after| self.judge(after))
        }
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

    /// The same under the limit on moves, by the position's clock. Where a mate does not fit, it reads DTZ.
    ///
    /// # Errors
    /// Those of [`Tablebase::value`].
    pub fn category(&self, position: &Position) -> Result<Category> {
        Ok(self.judgement(position, self.evaluate(position)?)?.category)
    }

    /// What the limit on moves makes of an evaluation of a position.
    pub(crate) fn judgement(&self, position: &Position, known: Evaluation) -> Result<Judgement> {
        Ok(Judgement { known, category: category(position, known, || self.dtz(position))? })
    }

    /// Like [`Tablebase::evaluate`], from the tables of one metric alone.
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
    /// [`Error::Damaged`](crate::Error::Damaged) or [`Error::Io`](crate::Error::Io) if a table is there but cannot be read.
    pub fn analyse(&self, position: &Position) -> Result<Analysis> {
        self.read_ahead(&[*position], true);
        let evaluate = |_, position: &Position, first| self.evaluate_from(position, first);
        Analysis::new(*position, self.pieces(), self.metric(), evaluate, |_, position| self.dtz(position))
    }

    fn of(catalog: Catalog, metrics: &'static [Metric]) -> Tablebase {
        let memo = ProbeMemo { classes: Cache::new(KNOWN_CLASSES), castling: CastlingValues::default() };
        Tablebase { catalog, memo: memo.into(), metrics, is_strict: false }
    }

    fn with_catalog(&self, catalog: Catalog) -> Tablebase {
        Tablebase { catalog, memo: self.memo.clone(), ..*self }
    }

    /// A position's DTZ, if it answers from that metric and has the table.
    pub(crate) fn dtz(&self, position: &Position) -> Result<Option<Evaluation>> {
        let found =
            self.metrics.contains(&Metric::Dtz).then(|| split(self.evaluate_in(position, Metric::Dtz)));
        Ok(found.transpose()?.and_then(|(known, _)| known))
    }

    /// Like [`Tablebase::evaluate`], but it tries this metric first.
    fn evaluate_from(&self, position: &Position, first: Metric) -> Result<Evaluation> {
        first_found(first, self.metrics.iter().copied(), |metric| self.only(metric).judge(position))
    }

    /// Like [`Tablebase::evaluate`], but where the table is missing the moves may still settle it.
    #[cfg(feature = "cli")]
    pub(crate) fn infer(&self, position: &Position) -> Result<Evaluation> {
        match self.evaluate(position) {
            Err(missing) if missing.is_missing() => self.analyse(position)?.evaluation().ok_or(missing),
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
        Tablebase { metrics, ..self.with_catalog(self.catalog.of_metric(metric)) }
    }

    /// The same tables, with the same cache.
    pub(crate) fn share(&self) -> Tablebase {
        self.with_catalog(self.catalog.clone())
    }

    /// Whether it keeps to the tables of a selection, so that all its answers rest on those.
    pub(crate) fn is_strict(&self) -> bool {
        self.is_strict
    }

    /// The metrics that it answers from, the best first.
    pub(crate) fn metrics(&self) -> &'static [Metric] {
        self.metrics
    }

    /// Those of them that have a folder for a game.
    pub(crate) fn metrics_of(&self, rules: Rules) -> Vec<Metric> {
        let catalog = self.catalog.under(rules);
        self.metrics.iter().copied().filter(|&metric| catalog.of_metric(metric).has(rules.board)).collect()
    }

    /// The metric of its values.
    pub(crate) fn metric(&self) -> Metric {
        self.metrics[0]
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Its tables of a board.
    pub(crate) fn collection(&self, board: Board) -> Collection {
        self.catalog.collection(board)
    }

    /// Those of a game.
    pub(crate) fn collection_under(&self, rules: Rules) -> Collection {
        Collection { board: rules.board, pieces: self.pieces(), metric: self.metric(), rules }
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        self.catalog().folders()
    }

    /// The piece types of the game.
    pub(crate) fn pieces(&self) -> Pieces {
        self.catalog().pieces()
    }

    /// Its tables of a selection's game and metric, unless the selection makes no sense or has other types.
    pub(crate) fn accept(&self, selection: &Selection) -> Result<Tablebase> {
        let (ours, theirs) = (self.pieces(), selection.pieces);
        if ours != theirs {
            return Err(Usage::OtherGame { selection: theirs, tablebase: ours }.into());
        }
        selection.check().map(|()| self.of_collection(selection.collection()))
    }

    /// Its tables of a collection that has its types.
    pub(crate) fn of_collection(&self, tables: Collection) -> Tablebase {
        Tablebase { is_strict: true, ..self.only(tables.metric).under(tables.rules) }
    }

    /// Refuses a position with a type that the game lacks.
    pub(crate) fn admit(&self, position: &Position) -> Result<()> {
        if position.has(Role::Pawn)
            && (self.pieces() & position.rules().promotions).officers().next().is_none()
        {
            return Err(Usage::NoPromotion.into());
        }
        position.keep_to(self.pieces())
    }

    /// The boards that have tables.
    #[cfg(feature = "page")]
    pub(crate) fn boards(&self) -> Result<Vec<Board>> {
        let mut boards = Vec::new();
        for board in Board::all() {
            for &metric in self.metrics {
                boards.extend((self.catalog.of_metric(metric).most_men(board)? > 0).then_some(board));
            }
        }
        boards.dedup();
        Ok(boards)
    }

    /// Like [`Tablebase::tables`], through so many men, but a bad file does not hide the others.
    pub(crate) fn inventory(&self, board: Board, men: usize) -> Result<Inventory> {
        let types = self.collection(board).types();
        self.catalog
            .inventory(board, men, |table| table.white.belongs_to(types) && table.black.belongs_to(types))
    }

    /// The selection of a position's table, which comes with all that play can lead to.
    pub(crate) fn selection_of(&self, position: &Position) -> Selection {
        Selection::of(self.collection_under(position.rules())).covering([position.configuration()])
    }
}
