//! Checking every position of some tables against its successors, a geometry at a time.
//!
//! The positions of a geometry differ only in their officers' types, so they form a matrix with a
//! row for each label of the mover and a column for each of the other side. A move is found once, on
//! a plain board. It takes each row that can make it to one row of one other matrix, and the best
//! move of each position is a maximum over such rows.
//!
//! Nothing here comes from the engine or from the index. [`mod@reference`] and [`stored`] follow
//! docs/internals/formats.md on their own, from the bytes of a decoded page. Read in this order:
//!
//! | File | Job |
//! |---|---|
//! | [`mod@reference`] | The rules, the labels, and where a geometry is stored |
//! | [`memo`], [`cache`], [`relabel`] | What is kept so as not to decode or work it out twice |
//! | [`stored`] | A file's values as matrices |
//! | [`moves`] | The moves of a geometry |
//! | [`successors`] | The matrices that those moves lead to |
//! | [`maximum`] | The best move of each position |
//! | [`recount`] | Comparing them with the stored ones, and counting them |
//! | [`pass`] | All geometries of some tables, on all threads |
//! | [`vectors`] | Compiling those loops for the processor |

mod cache;
mod maximum;
mod memo;
mod moves;
mod pass;
mod recount;
mod reference;
mod relabel;
mod stored;
mod successors;
mod vectors;

pub(super) use pass::{Goal, Pass, PassResult};
