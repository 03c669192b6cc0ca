//! The causes of [`Error::Failed`](super::Error::Failed).

use std::path::PathBuf;
use std::{fmt, io};

use super::Error;
use crate::Fingerprint;
use crate::chess::{Color, Configuration, Evaluation, Position, Selection, Value};
use crate::text::counted;

const UNREADABLE: &str = "this is no certificate, or a damaged one";
const OTHER_STATE: &str = "or name another folder for minitb's state with MINITB_STATE";

/// What a check has found. Of two figures, the first is the one under test.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum Failure {
    #[error("the tables contradict each other at {0}; verify them")]
    Contradiction(Box<Position>),
    #[error("{table} has {} not follow from the moves: {}", counted(*count, "value that does", "values that do"), Vec::from_iter(examples.iter().map(WrongValue::to_string)).join(";\n  "))]
    Values { table: Configuration, count: u64, examples: Vec<WrongValue> },
    #[error("{0} has 1 value that does not follow from the moves: White {1}, which no table can hold")]
    TooLong(Configuration, Evaluation),
    #[error("{0} records {2} {1}, but a recount gives {3}")]
    Recount(Configuration, &'static str, u64, u64),
    #[error("{0} records {2} positions at a distance of {1} plies, but a recount gives {3}")]
    Histogram(Configuration, usize, u64, u64),
    #[error("{0} records other distances for its wins than a recount gives")]
    WinDistances(Configuration),
    #[error("{0} records {2} {1}, but there are {3}")]
    Count(Configuration, &'static str, u64, crate::Count),
    #[error("{table} has {} only round in a circle and never to an end, as in {example}", counted(*count, "win that leads", "wins that lead"))]
    Endless { table: Configuration, count: u64, example: Box<Position> },
    #[error("the values of {0} do not match its figures; verify the tables")]
    Figures(Configuration),
    #[error("{name} ({scope}) is {ours} here, but {right} is right")]
    Published { name: &'static str, scope: &'static str, ours: u128, right: Box<str> },
    #[error("the tables of {0} men have the fingerprint {1}, but proved ones have {2}")]
    Level(usize, Fingerprint, Fingerprint),
    #[error("{0} differs from the manifest: its fingerprint is {1}, not {2}")]
    Manifest(Configuration, Fingerprint, Fingerprint),
    #[error("{0} cannot be compared with the manifest")]
    NotCompared(Configuration),
    #[error("none of the manifest's tables is selected")]
    NoneCompared,
    #[error(
        "an earlier check has failed for {0}, or for a table that it rests on; verify all tables of the board"
    )]
    Earlier(Configuration),
    #[error("an earlier check has failed for {}, or for tables that moves lead to; if a full check of them all does not clear that, remove their files and generate them again", counted(*.0, "table", "tables"))]
    EarlierTables(u64),
    #[error("{} has failed a check, so it is left as it is; verify it, or remove it and generate it again", .0.display())]
    Unshrinkable(PathBuf),
    #[error("{} has failed a check, so it is not published; verify it, or remove it and generate it again", .0.display())]
    Unpublishable(PathBuf),
    #[error("this share has done what it can; its tables with {} read those with fewer of {} {}", counted(*pawns as u64, "pawn", "pawns"), if shares.len() == 1 { "share" } else { "shares" }, Vec::from_iter(shares.iter().map(usize::to_string)).join(", "))]
    Waiting { shares: Vec<usize>, pawns: usize, needed: Box<Selection> },
    #[error("{} does not come back from its smallest form, so it is left as it is; please report this", .0.display())]
    Shrinking(PathBuf),
    #[error("give this user a home folder; {OTHER_STATE}")]
    NoHome,
    #[error("{0}; {OTHER_STATE}")]
    StateFolder(Box<Error>),
    #[error("{UNREADABLE}: {0}")]
    CertificateBytes(io::Error),
    #[error("{UNREADABLE}: it does not begin with `{0}`")]
    CertificateTitle(&'static str),
    #[error("{UNREADABLE}: line {0}: {1}")]
    CertificateLine(u64, Box<Error>),
    #[error("{UNREADABLE}: its strategies are not of the size that its header gives")]
    CertificateCounts,
    #[error(
        "the certificate is unsound: {0:?}'s strategy leads to a position that it does not spell out, or mates too late there"
    )]
    OpenStrategy(Color),
    #[error("{} is damaged; remove it, and the search does that part of its work again", .0.display())]
    SearchState(PathBuf),
    #[error("the certificate is unsound: {0:?}'s strategy {1} {2}")]
    Unsound(Color, StrategyFault, Box<Position>),
}

/// Why a certificate's strategy fails in a position.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum StrategyFault {
    #[error("ends too badly, since {0:?} {1} in")]
    BadEnding(Color, Value),
    #[error("does not mate within {} by way of", counted(*.0, "ply", "plies"))]
    NoMate(u32),
    #[error("goes round in a circle through")]
    Circle,
    #[error("has no move in")]
    NoMove,
    #[error("has a move that is not legal in")]
    IllegalMove,
}

/// A stored value that does not follow from the moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WrongValue {
    /// The position, with White to move.
    pub position: Position,
    /// What the table says, if anything.
    pub stored: Option<Evaluation>,
    /// What the moves give.
    pub right: Evaluation,
}

impl fmt::Display for WrongValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let WrongValue { position, stored, right } = self;
        let stored = stored.map_or("has no value".into(), |stored| stored.to_string());
        write!(f, "in {position} the table says that White {stored}, but by the moves White {right}")
    }
}
