//! Getting values from tables that are there in another form, in the place of solving them.
//!
//! | Module | Job |
//! |---|---|
//! | [`restore`] | Fast copies of the shrunk packs that a run must read |
//! | [`results`] | WDL from the tables of another metric |

pub(super) mod restore;
pub(super) mod results;
