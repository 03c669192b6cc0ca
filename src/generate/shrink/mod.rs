//! Rewriting packs in their smallest form.

pub(crate) mod choice;
