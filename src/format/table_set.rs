//! Which tables a pack holds, and the name and place that follow from that.

use std::path::{Path, PathBuf};

use crate::chess::{
    Army, Board, Collection, Configuration, Metric, PawnRanks, Pieces, Role, Rules, Selection,
};
use crate::index::{Class, Shape};

pub(crate) const EXTENSION: &str = "mtb";

/// A rectangle of tables: each of some armies to move against each of some others.
#[derive(Clone, Debug, Eq)]
pub(crate) struct TableSet {
    pub(crate) board: Board,
    pub(crate) pieces: Pieces,
    pub(crate) metric: Metric,
    /// At least those that can affect its tables. Only these are stored, and tell it from other sets.
    pub(crate) rules: Rules,
    /// Always [`PawnRanks::All`] where there are no pawns.
    pub(crate) pawn_ranks: PawnRanks,
    /// In rising order, all of one shape, and at least one. So are the `others`.
    pub(crate) movers: Vec<Army>,
    pub(crate) others: Vec<Army>,
}

impl PartialEq for TableSet {
    fn eq(&self, other: &TableSet) -> bool {
        let kind = |own: &TableSet| (own.pieces, own.metric, own.pawn_ranks, own.stored_rules());
        self.movers == other.movers && self.others == other.others && kind(self) == kind(other)
    }
}

impl TableSet {
    /// Some armies against some others, with pawns on all ranks.
    pub(crate) fn new(tables: Collection, movers: Vec<Army>, others: Vec<Army>) -> TableSet {
        let Collection { board, pieces, metric, rules } = tables;
        TableSet { board, pieces, metric, rules, pawn_ranks: PawnRanks::All, movers, others }
    }

    pub(crate) fn collection(&self) -> Collection {
        Collection { board: self.board, pieces: self.pieces, metric: self.metric, rules: self.rules }
    }

    /// The rules that can affect its tables.
    pub(crate) fn stored_rules(&self) -> Rules {
        self.collection().rules_for([self.movers[0].pawns(), self.others[0].pawns()])
    }

    /// What its pawns become.
    pub(crate) fn promotions(&self) -> Pieces {
        self.collection().promotions()
    }

    /// The tables that come of a double step and its capture en passant, if there can be one.
    pub(crate) fn after_en_passant(&self) -> Option<TableSet> {
        let movers = self.movers.iter().map(|army| army.without(Role::Pawn)).collect::<Option<_>>()?;
        self.stored_rules().en_passant.then(|| TableSet { movers, others: self.others.clone(), ..*self })
    }

    pub(crate) fn class(&self) -> Class {
        Class { mover: Shape::of(self.movers[0]), other: Shape::of(self.others[0]) }
    }

    /// The same material with the other side to move.
    pub(crate) fn twin(&self) -> TableSet {
        TableSet { movers: self.others.clone(), others: self.movers.clone(), ..*self }
    }

    /// The tables, row by row.
    pub(crate) fn tables(&self) -> impl Iterator<Item = Configuration> + '_ {
        self.movers
            .iter()
            .flat_map(|&white| self.others.iter().map(move |&black| Configuration { white, black }))
    }

    /// The place of a table in [`TableSet::tables`].
    pub(crate) fn place(&self, table: Configuration) -> Option<usize> {
        let (row, column) =
            (self.movers.binary_search(&table.white), self.others.binary_search(&table.black));
        Some(row.ok()? * self.others.len() + column.ok()?)
    }

    /// Whether every position of `other` is also here.
    pub(crate) fn covers(&self, other: &TableSet) -> bool {
        let includes = |all: &[Army], some: &[Army]| some.iter().all(|army| all.binary_search(army).is_ok());
        self.pawn_ranks >= other.pawn_ranks
            && includes(&self.movers, &other.movers)
            && includes(&self.others, &other.others)
    }

    /// Whether the two have a table in common.
    pub(crate) fn overlaps(&self, other: &TableSet) -> bool {
        [(&self.movers, &other.movers), (&self.others, &other.others)].into_iter().all(|(a, b)| {
            a.first() <= b.last()
                && b.first() <= a.last()
                && a.iter().any(|army| b.binary_search(army).is_ok())
        })
    }

    /// A selection that has these tables.
    pub(crate) fn selection(&self) -> Selection {
        Selection { pawn_ranks: self.pawn_ranks, ..Selection::of(self.collection()) }.covering(self.tables())
    }

    /// Where the pack lies below a folder of tables.
    pub(crate) fn path(&self) -> PathBuf {
        let class = self.class();
        let (words, id) = (self.collection().words(class), format!("{:08x}", self.id()));
        let parts = [class.to_string(), words, id, EXTENSION.into()];
        let name = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(".");
        self.collection().level(class.men()).join(name)
    }

    /// A checksum of the contents, which names the file and seeds the checksums of its pages.
    pub(crate) fn id(&self) -> u32 {
        crc32fast::hash(&self.to_bytes())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let types =
            Role::ALL.iter().rev().fold(0, |bits, &role| bits << 1 | u8::from(self.pieces.contains(role)));
        let kind = u8::from(self.pawn_ranks == PawnRanks::Middle) + 2 * self.metric as u8;
        let mut bytes = vec![self.board.files() as u8, self.board.ranks() as u8, types, kind];
        for armies in [&self.movers, &self.others] {
            bytes.extend((armies.len() as u16).to_le_bytes());
            bytes.extend(armies.iter().flat_map(|army| Role::MEN.map(|role| army.count(role) as u8)));
        }
        bytes.extend(self.collection().words(self.class()).bytes());
        bytes
    }

    /// The inverse of [`TableSet::to_bytes`], if the bytes spell a rectangle that can exist.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<TableSet> {
        let (&[files, ranks, types, kind], mut rest) = bytes.split_first_chunk()?;
        let mut armies = || {
            let count = u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?);
            let army = |counts: &[u8]| {
                Role::MEN
                    .into_iter()
                    .zip(counts)
                    .fold(Army::KING, |army, (role, &n)| army.with_count(role, n.into()))
            };
            let armies: Vec<Army> = rest.split_off(..5 * usize::from(count))?.chunks(5).map(army).collect();
            let shape = Shape::of(*armies.first()?);
            (armies.is_sorted_by(|a, b| a < b) && armies.iter().all(|&army| Shape::of(army) == shape))
                .then_some(armies)
        };
        let letters: String =
            Role::ALL.into_iter().filter(|&role| types >> role as u8 & 1 != 0).map(Role::letter).collect();
        let (board, movers, others) = (Board::new(files.into(), ranks.into()).ok()?, armies()?, armies()?);
        let contents = TableSet {
            board,
            rules: rules_in(board, str::from_utf8(rest).ok()?)?,
            pieces: letters.parse().ok()?,
            metric: *Metric::ALL.get(usize::from(kind / 2))?,
            pawn_ranks: if kind % 2 == 0 { PawnRanks::All } else { PawnRanks::Middle },
            movers,
            others,
        };
        (contents.class().men() <= contents.board.area() && contents.to_bytes() == bytes).then_some(contents)
    }
}

impl Collection {
    /// Its subfolder: `4x4`, `4x4-KQRBP` without knights, or `4x4-wdl` in another metric.
    pub(crate) fn folder(self) -> PathBuf {
        let mut parts = vec![self.board.to_string()];
        parts.extend((self.pieces != Pieces::ALL).then(|| self.pieces.to_string()));
        parts.extend(self.metric.unusual().map(|metric| metric.name().into()));
        parts.join("-").into()
    }

    /// The inverse of [`Collection::folder`], under the board's usual rules; `None` for any other name.
    pub(crate) fn in_name(name: &str) -> Option<Collection> {
        let mut parts = name.split('-');
        let board = parts.next()?.parse().ok()?;
        let pieces = parts.next().and_then(|letters| letters.parse().ok()).unwrap_or(Pieces::ALL);
        let mut guesses = Metric::ALL.into_iter().map(|metric| Collection {
            board,
            pieces,
            metric,
            rules: Rules::of(board),
        });
        guesses.find(|guess| guess.folder().as_os_str() == name)
    }

    /// The subfolder of its packs with one number of men.
    pub(crate) fn level(self, men: usize) -> PathBuf {
        self.folder().join(format!("{men}-men"))
    }

    /// How a pack of a class names the rules that it is kept under. It is empty for Kryukov's.
    pub(crate) fn words(self, class: Class) -> String {
        self.rules_for([class.mover.pawns, class.other.pawns]).words().join("-")
    }

    /// The one that a pack belongs to by its place and its name, and the class in that.
    pub(crate) fn of_file(path: &Path) -> Option<(Collection, Class)> {
        let (class, words) = in_name(path.file_name()?.to_str()?)?;
        let tables = Collection::in_name(path.ancestors().nth(2)?.file_name()?.to_str()?)?;
        Some((Collection { rules: rules_in(tables.board, words)?, ..tables }, class))
    }
}

fn rules_in(board: Board, words: &str) -> Option<Rules> {
    Rules::from_words(board, words.split_terminator('-'))
}

/// The class in a pack's file name, and the words of its rules; `None` for any other name.
pub(crate) fn in_name(name: &str) -> Option<(Class, &str)> {
    let (start, id) = name.strip_suffix(EXTENSION)?.strip_suffix('.')?.rsplit_once('.')?;
    let (class, words) = start.split_once('.').unwrap_or((start, ""));
    let shape = |text: &str| Shape { officers: text.matches('X').count(), pawns: text.matches('P').count() };
    let found =
        class.split_once('v').map(|(mover, other)| Class { mover: shape(mover), other: shape(other) })?;
    (found.to_string() == class && id.len() == 8 && id.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .then_some((found, words))
}
