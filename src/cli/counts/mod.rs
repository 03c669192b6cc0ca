//! The commands that count and number positions.

pub(crate) mod count;
pub(crate) mod index;
pub(crate) mod reproduce;
