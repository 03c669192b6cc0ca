//! Searches of the tables: rare positions, problems to solve, and good starting positions.

mod example;
mod find;
mod images;
mod lookup;
mod openings;

pub(crate) use example::example;
pub(crate) use find::{Find, Search};
pub(crate) use openings::{Opening, Survey};

use crate::generate::{Budget, bytes};
use crate::{Error, Result, TableInfo};

/// How many positions of a table lie at this distance to mate.
fn count_at(table: &TableInfo, plies: u16) -> u64 {
    table.stats.histogram().get(usize::from(plies)).copied().unwrap_or(0)
}

/// How many positions these tables hold.
fn positions(tables: &[TableInfo]) -> u64 {
    tables.iter().map(|table| table.stats.legal()).sum()
}

/// Refuses work that would take more memory than the machine can spare.
fn check_memory(work: &str, needed: u64, remedy: &str) -> Result<()> {
    let (needed, spare) = (u128::from(needed), Budget::new(None)?.total());
    if needed > spare {
        let (needed, spare) = (bytes(needed), bytes(spare));
        return Err(Error::Limit(format!(
            "{work} may take {needed} of memory, and there is {spare}; {remedy}"
        )));
    }
    Ok(())
}
