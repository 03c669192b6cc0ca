//! What is proved, and on whose word.
//!
//! There is one rule, in [`standing`]: a table is proved when this installation has checked it and all that
//! it rests on, and nothing has failed since. The [`ledger`] keeps a [`record`] of each file that has passed,
//! and the [`installation`] keeps what no folder may bring with it: the key that makes a record our own,
//! and the failures that we have seen. The same rule holds for tables that were [`discarded`].

mod discarded;
mod installation;
mod ledger;
mod record;
mod standing;

#[cfg(feature = "cli")]
pub(crate) use installation::Installation;
pub(crate) use ledger::{Ledger, SeenPack};
pub use standing::Standing;
#[cfg(feature = "cli")]
pub(crate) use standing::Standings;
