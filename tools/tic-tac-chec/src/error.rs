//! What can go wrong, and the exit status that goes with it.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Limit(String),
    #[error("there is no table at {0}; make it with `tic-tac-chec solve --file {0:?}`")]
    Missing(PathBuf),
    #[error("{0} {1}; make a new table with `tic-tac-chec solve`")]
    Damaged(PathBuf, &'static str),
    #[error("cannot {0} {1}: {2}")]
    Io(&'static str, PathBuf, io::Error),
}

impl Error {
    pub fn io(action: &'static str, path: impl AsRef<Path>) -> impl Fn(io::Error) -> Error {
        move |cause| Error::Io(action, path.as_ref().into(), cause)
    }

    pub fn status(&self) -> u8 {
        if matches!(self, Error::Input(_)) { 2 } else { 1 }
    }
}
