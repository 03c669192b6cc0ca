//! Table files and folders that are damaged, incomplete, old or in the way.

mod damage;
mod format_versions;
mod incomplete_data;
mod long_distances;
mod overwriting;
#[cfg(unix)]
mod remedies;
mod reuse;
mod safety;
