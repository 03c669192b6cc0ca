//! Bringing one group up to date with the other side's values.
//!
//! A [`dense`] visit works out every row again. Once few children have changed, a [`sparse`] visit follows
//! just those back to their parents. The [`mail`] tells which a group needs.

mod dense;
mod gather;
mod mail;
mod officer_moves;
mod settle;
mod sparse;
mod stalemates;
mod start;

pub(super) use dense::{DenseScratch, DenseVisit};
pub(super) use gather::{BufferShape, GatherScratch, Gathering};
pub(super) use mail::{Errand, Mailboxes};
pub(super) use sparse::{SparseScratch, SparseVisit};
pub(super) use start::start;
