//! The paths through the configurations.

use crate::index::Class;

/// What rises slowest as a run goes on. A capture or a promotion raises none of them, so in every
/// order a class comes after those that it depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Order {
    /// By the number of men
    #[default]
    Men,
    /// By the number of pawns, so that all pawnless tables come first
    Pawns,
    /// By the most men of either side
    Side,
}

impl Order {
    pub(super) fn key(self, class: Class) -> impl Ord {
        let first = match self {
            Order::Men => 0,
            Order::Pawns => class.pawns(),
            Order::Side => class.mover.men().max(class.other.men()),
        };
        (first, class.men(), class.pawns(), class)
    }
}
