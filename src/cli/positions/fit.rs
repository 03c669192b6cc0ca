//! `minitb fit`, which is for those who work on the search.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::args::{Cores, duration};
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::error::command::{CommandResult, Refused};
use crate::search::fit::{NETWORK_BYTES, fit};
use crate::store::Staged;
use crate::{Error, Metric, Pieces};

/// For decoded tables.
const CACHE_SHARE: u64 = 2;

#[derive(clap::Args)]
pub(crate) struct FitArgs {
    /// Where the network is written after each round; one that is there already is improved
    file: PathBuf,
    /// How long to go on, such as 30m
    #[arg(long, value_parser = duration)]
    time: Duration,
    #[command(flatten)]
    threads: Cores,
    #[command(flatten)]
    pub(crate) folders: Folders,
}

pub(crate) fn run(FitArgs { file, time, threads, folders }: &FitArgs) -> CommandResult<()> {
    threads.install()?;
    let earlier = match file.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Ok(there) if there.len() != NETWORK_BYTES as u64 => {
            return Err(Refused(format!(
                "{} is not a network, and is left as it is; give another name",
                file.display()
            )));
        }
        _ => Some(std::fs::read(file).map_err(Error::io("read", file))?),
    };
    let cache = crate::machine::memory_budget(None)? / CACHE_SHARE;
    let tablebase = folders.open(Pieces::ALL).with_cache(cache).only(Metric::Dtm);
    let keep = |bytes: &[u8]| {
        let staged = Staged::new(file.clone())?;
        staged.file().write_all(bytes).map_err(Error::io("write", file))?;
        staged.publish()
    };
    Ok(fit(&tablebase, earlier.as_deref(), *time, &Console::stopping(None)?, keep)?)
}
