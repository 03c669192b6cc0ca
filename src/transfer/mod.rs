//! Moving tables between people and disks.
//!
//! | Module | Job |
//! |---|---|
//! | [`publish`], [`site`] | The index of a folder, and the page beside it |
//! | [`fetch`], [`download`] | Which of a host's packs are wanted, and copying one |
//! | [`prune`] | Removing packs that nothing else needs |

mod download;
mod fetch;
mod prune;
mod publish;
mod site;

pub(crate) use fetch::Fetch;
pub(crate) use prune::Pruning;
pub(crate) use publish::publish;
pub(crate) use site::PublishedPage;
