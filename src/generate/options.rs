//! The choices that a run has: its path through the configurations, and the form of its files.

use super::run::budget::Budget;
use crate::engine::KingLanes;
use crate::error::Usage;
use crate::format::Codec;
use crate::index::Class;
use crate::{PawnRanks, Result, Selection};

/// What a run finishes first. In every order a table comes after those that it depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// By the number of men.
    #[default]
    Men,
    /// By the number of pawns, so that all pawnless tables come first.
    Pawns,
    /// By the most men of either side.
    Side,
    /// First the positions with no pawn on its first rank, and then the rest, each by the number of men.
    Middle,
    /// First the tables that the selection's [`possible`](Selection::possible) allows, and then all
    /// others with no more men, each by the number of men. That army then limits nothing else.
    Possible,
}

impl Order {
    /// What rises as a run goes on. A capture or a promotion never raises it.
    pub(super) fn level(self, class: Class) -> [usize; 2] {
        let slowest = match self {
            Order::Men | Order::Middle | Order::Possible => 0,
            Order::Pawns => class.pawns(),
            Order::Side => class.mover.men().max(class.other.men()),
        };
        [slowest, class.men()]
    }

    pub(super) fn key(self, class: Class) -> impl Ord + use<> {
        (self.level(class), class.pawns(), class)
    }

    /// The part of a selection that comes early, if any does, and all that the run makes.
    pub(super) fn split(self, selection: &Selection) -> Result<(Option<Selection>, Selection)> {
        let asked = selection.clone();
        match self {
            Order::Middle if selection.pawn_ranks == PawnRanks::All => {
                Ok((Some(Selection { pawn_ranks: PawnRanks::Middle, ..asked.clone() }), asked))
            }
            Order::Possible if selection.possible.is_none() => Err(Usage::NoArmy.into()),
            Order::Possible => {
                let all = Selection { possible: None, men: Some(asked.most_men()), ..asked.clone() };
                Ok((Some(asked), all))
            }
            _ => Ok((None, asked)),
        }
    }
}

/// How far tables are shrunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shrink {
    /// Drop the values that a search of one move gives back, which takes no time.
    Quick,
    /// Also compress the rest as far as it goes.
    Full,
}

impl Shrink {
    /// Whether it may change a pack of this class and form.
    pub(super) fn changes(self, class: Class, codec: Codec) -> bool {
        (codec != Codec::Derived && Codec::derives(class)) || self.recodes(codec)
    }

    pub(super) fn recodes(self, codec: Codec) -> bool {
        self == Shrink::Full && codec.is_fast()
    }
}

/// What decides a run's jobs, beside the selection and the folder.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) budget: Budget,
    pub(super) order: Order,
    /// How far to shrink each table once no job needs it.
    pub(super) shrink: Option<Shrink>,
    /// Whether to prove each table.
    pub(super) verifies: bool,
    /// The number of men whose new tables are removed once no job needs them.
    pub(super) discarded_men: Option<usize>,
    /// What every job that can is to fill its lanes with, whatever that costs.
    pub(super) lanes: Option<KingLanes>,
}

impl Settings {
    /// Whether a class is of the level that is discarded.
    pub(super) fn discards(self, class: Class) -> bool {
        self.discarded_men == Some(class.men())
    }

    /// How far a class is shrunk. Of a discarded level none is, not even what stays: it might then take its
    /// values from packs that go.
    pub(super) fn shrink_of(self, class: Class) -> Option<Shrink> {
        self.shrink.filter(|_| !self.discards(class))
    }
}
