//! What the searches ask about tables before they read them.

use crate::machine::memory_budget;
use crate::probe::{incompleteness, refuse_partial};
use crate::{Error, Observer, Result, Selection, TableInfo};

/// Refuses to work on tables that lack some of their positions, and tells where tables are lacking.
pub(super) fn check_extent(
    work: &str,
    selection: &Selection,
    tables: &[TableInfo],
    observer: &dyn Observer,
) -> Result<()> {
    refuse_partial(selection, tables)?;
    for level in tables.chunk_by(|a, b| a.configuration.men() == b.configuration.men()) {
        if let Some(why) = incompleteness(selection, level) {
            let men = level[0].configuration.men();
            observer.notice(&format!("note: the {work} of {men} men is incomplete: {why}"));
        }
    }
    Ok(())
}

/// For `map_err`: a search needs all that play from its tables can lead to.
pub(super) fn needing_all(selection: &Selection, tables: &[TableInfo]) -> impl FnOnce(Error) -> Error {
    |error| error.needing(|| selection.covering(tables.iter().map(|table| table.configuration)))
}

/// How many positions these tables hold.
pub(super) fn positions(tables: &[TableInfo]) -> u64 {
    tables.iter().map(|table| table.stats.legal()).sum()
}

/// Refuses work that would take more memory than the machine can spare.
pub(super) fn check_memory(work: &str, needed: u64) -> Result<()> {
    let (needed, budget) = (needed.into(), memory_budget(None)?.into());
    if needed > budget { Err(Error::Memory { work: work.into(), needed, budget }) } else { Ok(()) }
}
