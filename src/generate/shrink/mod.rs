//! Rewriting packs in their smallest form: without the values that follow from other tables, and the rest
//! under a model that is trained for each pack.

pub(crate) mod choice;
mod encode;
mod in_order;
pub(crate) mod rewrite;
mod sample;
#[cfg(test)]
mod tests;
mod train;
