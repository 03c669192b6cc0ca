//! Whole tables: which are there, going through all their positions, and checking their files.

pub(super) mod damage;
pub(super) mod inventory;
#[cfg(feature = "cli")]
pub(super) mod narrow;
pub(super) mod scan;
