//! The causes of [`Error::Limit`](super::Error::Limit).

use std::io;
use std::path::PathBuf;

use crate::chess::{Board, Configuration, Metric};
use crate::text::{bytes, grouped};

/// The limit that a request passes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum Limit {
    #[error("a {0}x{1} board is not supported; boards run from 3x3 to 8x8")]
    Board(usize, usize),
    #[error("the text is too long for a position: over {0} bytes")]
    PositionText(usize),
    #[error("{} takes from 2 to {} men, not {}", .0, .0.area(), .1)]
    Men(Board, usize),
    #[error("{} has {} men, and {} takes {} at most", .1, .1.men(), .0, .0.area())]
    Crowded(Board, Configuration),
    #[error(
        "{men} men on {board} are past the limit for checkmates and stalemates, {most} men; use fewer men"
    )]
    CountedMen { board: Board, men: usize, most: usize },
    #[error(
        "{men} men on {board} are past the limit for checkmates and stalemates, {most:e} sets of occupied squares; use fewer men"
    )]
    Occupancies { board: Board, men: usize, most: u128 },
    #[error("this needs more than the limit of {0} configurations counted apart; select fewer men")]
    Configurations(usize),
    #[error("a count passes the limit of 128 bits; use fewer men")]
    Count,
    #[error("the index of {1} on {0} passes the limit of 128 bits")]
    Index(Board, Configuration),
    #[error("tables can be generated for {0} men at most; select fewer")]
    GeneratedMen(usize),
    #[error("these tables would take {} of disk; select less", bytes(*.0))]
    TableSize(u128),
    #[error("{board} {table} has {}, which is the longest that a table can hold; WDL has no such limit", longer(*metric, *plies))]
    Distance { board: Board, table: Configuration, metric: Metric, plies: u16 },
    #[error("over {} positions of one job have more plies than a byte holds; WDL has no such limit", grouped(.0))]
    LongPositions(u32),
    #[error("DTZ can be solved under a limit of {0} moves at most; choose another metric")]
    MovesInDtz(u8),
    #[error("{} is too large for a 32-bit program, such as a page; read it with the command", .0.display())]
    Words(PathBuf),
    #[error("the selection has too many men to draw from; select fewer")]
    SampledMen,
    #[error("the solution has over {} lines; ask for the best line instead", grouped(.0))]
    SolutionLines(usize),
    #[error("there is memory for a certificate of {} lines, and this one has more; check it where there is more", grouped(.0))]
    CertificateLines(u64),
    #[error("there is memory for a certificate of {}, and this one is larger; `minitb verify --proof` checks a file of any size", bytes(*.0))]
    CertificateSize(u128),
    #[error("{} has outgrown its {} of the memory budget; give it more memory, or tables of more men", .0, bytes(*.1))]
    Strategy(String, u128),
    #[error("the memory budget is {}, but this machine has only {}; lower it", bytes(*.0), bytes(*.1))]
    MachineMemory(u128, u128),
    #[error("the memory budget is {}, but the limits on this process leave only {}; lower it", bytes(*.0), bytes(*.1))]
    ProcessMemory(u128, u128),
    #[error("the system refused {0} bytes of memory: {1}; lower the memory budget")]
    Allocation(usize, io::Error),
    #[error("there can be 1 to {most} threads, not {asked}")]
    Threads { asked: usize, most: usize },
    #[error("cannot start {0} threads: {1}; use fewer")]
    ThreadPool(usize, io::Error),
    #[error("cannot start one more thread: {0}; use fewer")]
    Thread(io::Error),
}

fn longer(metric: Metric, plies: u16) -> String {
    match metric {
        Metric::Dtm => format!("a mate of more than {} moves", plies / 2),
        metric => format!("a {metric} of more than {plies} plies"),
    }
}
