//! The bulk method's own rules and index, written from the documented format and not from the engine.
//!
//! | File | Job |
//! |---|---|
//! | [`board`] | Who attacks what, and the symmetries |
//! | [`labels`] | The officers' types, and which of them can make a move |
//! | [`order`] | Where a geometry is stored |

pub(super) mod board;
pub(super) mod labels;
pub(super) mod order;
