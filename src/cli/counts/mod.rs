//! The commands that count and number positions.

pub(super) mod count;
pub(super) mod index;
pub(super) mod reproduce;
