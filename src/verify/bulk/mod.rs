//! Checking every position of some tables against its successors.
//!
//! A move changes nothing of the waiting side but for what it captures. So the positions are taken in *groups*
//! that share the pawns and the squares of the waiting side's men, with the mover going up the board. A *batch*
//! of groups is checked in two steps:
//!
//! 1. Each page that it needs is decoded, and cut into a *block* of values for each geometry. Each block is
//!    copied to the inbox of every group that has a move to it, or that it belongs to.
//! 2. Each group lays its blocks out in an array that has a row for each label of the mover and a column for each
//!    of the waiting side. A move is then the maximum of two rows. The results are counted, and compared with the
//!    stored ones.
//!
//! Nothing here comes from the engine or from the index: [`mod@reference`] follows docs/internals/formats.md on
//! its own, and scripts/check_layout.py lists all that may be imported. Read in this order:
//!
//! | File | Job |
//! |---|---|
//! | [`mod@reference`] | The rules, the labels, the keys, and where a geometry is stored |
//! | [`cache`], [`supply`] | The packs that are read |
//! | [`transition`] | What moves do to the pawns and the material |
//! | [`shape`], [`turned`] | How a group's arrays are laid out, and where a small block's values are in them |
//! | [`move_shuffles`] | What moves do to narrow rows |
//! | [`batch`] | Which blocks a batch needs, and how large it may be |
//! | [`delivery`] | Taking blocks to their groups |
//! | [`group`] | The values that a group must have |
//! | [`evaluator`] | Both steps, on some threads |
//! | [`recount`], [`compare`] | Counting the values, and comparing them with the stored ones |
//! | [`pass`] | All batches of some tables, within a budget |
//!
//! Tables of WDL are proved by [`planes`] instead, with the same [`mod@reference`].

mod batch;
mod cache;
mod compare;
mod delivery;
mod evaluator;
mod group;
mod move_shuffles;
mod pass;
mod planes;
mod recount;
mod reference;
mod shape;
mod supply;
mod transition;
mod turned;

pub(super) use pass::{Pass, PassGoal, PassResult};
pub(super) use planes::prove_results;
pub(super) use supply::FindPacks;
