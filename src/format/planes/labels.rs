//! The order in which planes have the labels of a side.
//!
//! A move or a turn of the board puts the officers in another order. That should take the 64 labels of a tile to one
//! other tile, and not a few each to many. So labels go by their *pattern*, which tells only who is a queen or rook and
//! who a bishop or knight. With six officers, a pattern has 64 labels, and here H is heavy and l light:
//!
//! ```text
//! tile   pattern   labels                        after the first officer has passed the second
//! 0      lHHHHH    BQQQQQ NQQQQQ BRQQQQ ...      tile 1
//! 1      HlHHHH    QBQQQQ RBQQQQ QNQQQQ ...      tile 0
//! ```

use crate::chess::{Army, Role};
use crate::index::Labels;

/// The bits of a label that are its pattern.
const PATTERN: u32 = 0xaaaa_aaaa;

/// The armies whose labels go together. From six to eight officers, they have 64 for each of their patterns.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Family {
    /// The queens and rooks. Armies with only those, or with none, would have a single pattern, and join the next.
    heavy: usize,
    /// Each officer past the sixth would double the labels of a pattern, so one of these halves them.
    parities: [usize; 2],
}

impl Family {
    /// Armies with fewer are all one family, and keep the rising order of their labels, which compresses better.
    pub(crate) const LEAST_OFFICERS: usize = 5;

    pub(crate) fn of(army: Army) -> Family {
        let [queens, rooks, knights] = [Role::Queen, Role::Rook, Role::Knight].map(|role| army.count(role));
        let parity = |officers: usize, count: usize| if army.officers() >= officers { count % 2 } else { 0 };
        match army.officers() {
            ..Family::LEAST_OFFICERS => Family::default(),
            officers => Family {
                heavy: (queens + rooks).clamp(1, officers - 1),
                parities: [parity(7, rooks + knights), parity(8, rooks)],
            },
        }
    }
}

impl Labels {
    /// Those of some armies, as planes have them.
    pub(crate) fn in_planes(armies: &[Army]) -> Labels {
        let families = Vec::from_iter(armies.iter().map(|&army| Family::of(army)));
        let pattern = if armies[0].officers() < Family::LEAST_OFFICERS { 0 } else { PATTERN };
        Labels::sorted_by(armies, |label, owner| (families[owner], label.bits() & pattern))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::planes::LANES;
    use crate::index::Label;
    use crate::{Configuration, Pieces};

    fn army(name: &str) -> Army {
        format!("{name}vK").parse::<Configuration>().unwrap().white
    }

    #[test]
    fn labels_go_by_family_and_then_by_pattern() {
        let names = |armies: &[&str]| {
            let labels = Labels::in_planes(&Vec::from_iter(armies.iter().map(|name| army(name))));
            let letter = |label: &Label, place| char::from(b"QRBN"[label.digit(place)]);
            let name = |label| String::from_iter((0..labels.officers()).map(|place| letter(label, place)));
            Vec::from_iter(labels.all().iter().map(name))
        };
        assert_eq!(names(&["KQQQB", "KRRRR"]), ["BQQQ", "QBQQ", "QQBQ", "RRRR", "QQQB"]);
        assert_eq!(names(&["KQQQQB", "KRRRRR", "KNNNNN"])[..4], ["NNNNN", "RRRRR", "BQQQQ", "QBQQQ"]);
        assert_eq!(names(&["KRRRRRRR", "KQQQQQQB"])[6..], ["QQQQQQB", "RRRRRRR"]);
        assert_eq!(names(&["KRRRRRRRN", "KQQQQQQQN", "KQQQQQQQB"])[7..9], ["QQQQQQQB", "NRRRRRRR"]);
    }

    #[test]
    fn another_order_of_the_officers_keeps_each_tile_of_a_family_together() {
        for (officers, family) in [(6, "KQBBBBN"), (6, "KQRRBBN"), (7, "KQRBBNNN"), (8, "KQQRBBBNN")] {
            let family = Family::of(army(family));
            let mut armies = Army::all(officers + 1, Pieces::ALL);
            armies.retain(|&army| army.officers() == officers && Family::of(army) == family);
            let labels = Labels::in_planes(&armies);
            for tile in labels.all().chunks(LANES) {
                let after = |label: &Label| {
                    labels.find(label.without(0).with(officers - 1, label.digit(0))).unwrap() / LANES
                };
                assert!(tile.len() == LANES && tile.iter().all(|label| after(label) == after(&tile[0])));
            }
        }
    }
}
