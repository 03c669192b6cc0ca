//! The bulk method's own rules and index, written from the documented format and not from the engine.
//!
//! | File | Job |
//! |---|---|
//! | [`sets`] | Counting and numbering sets of squares |
//! | [`board`] | Who attacks what, and the symmetries |
//! | [`labels`] | The officers' types, and which of them give no check |
//! | [`order`] | Where a geometry is stored |
//! | [`blocks`] | Which values of a page are whose |
//! | [`entry`] | One position |
//! | [`keys`] | The numbers that a fingerprint is made of |

pub(super) mod blocks;
pub(super) mod board;
pub(super) mod entry;
pub(super) mod keys;
pub(super) mod labels;
pub(super) mod order;
pub(super) mod sets;
