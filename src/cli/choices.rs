//! How the library's enums are written as the values of flags.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::index::Scheme;
use crate::{Metric, Order, PawnRanks, Shrink, Wdl};

macro_rules! choices {
    ($($type:ident { $($variant:ident = $name:literal: $help:literal,)+ })+) => {$(
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [$type] {
                &[$($type::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $($type::$variant => PossibleValue::new($name).help($help),)+
                })
            }
        }
    )+};
}

choices! {
    PawnRanks {
        Middle = "middle": "Not on their own first rank: a subset of the positions, with the same values",
        All = "all": "Anywhere but on their last rank",
    }
    Metric {
        Dtm = "dtm": "Distance to mate",
        Wdl = "wdl": "Only win, draw or loss: the smallest, and the fastest to make",
        Dtc = "dtc": "Distance to the first capture, promotion or mate",
        Dtz = "dtz": "Distance to the first capture, pawn move or mate",
    }
    Order {
        Men = "men": "By the number of men",
        Pawns = "pawns": "By the number of pawns, so that all pawnless tables come first",
        Side = "side": "By the most men of either side",
        Middle = "middle": "First the positions with no pawn on its first rank, then the rest",
        Possible = "possible": "First what the army of --possible can become, then all other tables with no more men",
    }
    Shrink {
        Quick = "quick": "Drop the values that a search of one move gives back, which takes no time",
        Full = "full": "Also compress the rest as far as it goes",
    }
    Scheme {
        Reduced = "reduced": "The tables' own: one index for each configuration, with White to move",
        HeinzWirth = "heinz-wirth": "Kominek's: one index for a configuration and its twin, with either side to move",
    }
    Wdl {
        Loss = "loss": "The side to move loses",
        Draw = "draw": "Neither side wins",
        Win = "win": "The side to move wins",
    }
}
