//! Why a command gives no tour or no count.

use crate::board::Board;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A request or a file that cannot be understood, or that is past a limit.
    #[error("error: {0}")]
    Input(String),
    #[error("{0}")]
    NoTour(String),
    #[error("not a tour: {0}")]
    BadTour(String),
    #[error("error: the construction failed on {0}, which is a bug; please report it")]
    Stuck(Board),
    #[error("error: cannot write to standard output: {0}")]
    Output(#[from] std::io::Error),
}
