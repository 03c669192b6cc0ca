//! What a header may claim. Checksums catch accidents, but anyone can compute one, so these bounds
//! keep what a reader allocates and how far it recurses within what a real table calls for.

use super::code;
use super::header::{Codec, ENTRY, Header, Section};
use super::layout::Layout;
use super::planes::{LANES, PlaneOrder};
use super::stats::Stats;
use crate::index::{Labels, Numbering};
use crate::{Army, Metric, PawnRanks};

/// A side with more labels than this is a single army.
const MOST_LABELS: u128 = 1 << 16;
/// Far more than a disk holds, and few enough for sums of their plies to fit in 64 bits.
const MOST_ENTRIES: u128 = 1 << 52;
/// The figures of a table without positions.
const LEAST_STATS: u128 = 3;

impl Header {
    /// Whether the contents can exist, and the sections have the lengths that they call for.
    pub(crate) fn makes_sense(&self) -> bool {
        let (contents, class) = (&self.contents, self.contents.class());
        let is_side = |armies: &[Army]| {
            armies.iter().all(|army| army.belongs_to(contents.pieces))
                && (armies.len() == 1 || labels(armies) <= MOST_LABELS)
        };
        let length = |section: &Section| u128::from(section.range.end - section.range.start);
        let pages = || {
            let numbering = self.numbering();
            numbering.placements()
                * numbering.per_placement().div_ceil(1 << self.shift)
                * (1 + u128::from(self.has_long))
        };
        class.men() <= Labels::MOST_OFFICERS + 2
            && contents.collection().check().is_ok()
            && is_side(&contents.movers)
            && is_side(&contents.others)
            && (class.pawns() > 0 || contents.pawn_ranks == PawnRanks::All)
            && (!self.has_long || code::has_long(contents.metric))
            && self.entries() <= MOST_ENTRIES
            && match self.codec {
                Codec::Planes => {
                    contents.metric == Metric::Wdl && self.shift <= PlaneOrder::shift_for(contents)
                }
                _ => self.shift <= Layout::shift_for(self.lanes()),
            }
            && length(&self.stats) >= LEAST_STATS * (contents.movers.len() * contents.others.len()) as u128
            && match self.codec {
                Codec::Derived => Codec::derives_tables(contents) && length(&self.directory) == 0,
                Codec::Planes => {
                    length(&self.directory)
                        == PlaneOrder::new(contents, self.shift).pages().saturating_mul(ENTRY as u128)
                }
                _ => length(&self.directory) == pages() * ENTRY as u128,
            }
    }

    /// A bound on the numbers that tell where a position is, which are `usize`. The header must make sense.
    pub(crate) fn largest_number(&self) -> u128 {
        let pages = u128::from(self.directory.range.end - self.directory.range.start) / ENTRY as u128;
        let in_planes = (self.codec == Codec::Planes).then(|| {
            let order = PlaneOrder::new(&self.contents, self.shift);
            ((order.pages_a_placement() << self.shift) * LANES as u128)
                .max(order.bands_a_page() as u128 * (LANES * LANES) as u128 - 1)
        });
        pages.max(self.numbering().per_placement()).max(self.lanes()).max(in_planes.unwrap_or(0))
    }

    /// Whether the pack has room for the positions that its tables' figures count.
    pub(crate) fn has_room_for(&self, stats: &[Stats]) -> bool {
        stats.iter().map(|table| u128::from(table.legal())).sum::<u128>() <= self.entries()
    }

    fn numbering(&self) -> Numbering {
        let class = self.contents.class();
        Numbering::new(self.contents.board, class, class.turn(), PawnRanks::All)
    }

    /// The entries of one geometry.
    pub(crate) fn lanes(&self) -> u128 {
        labels(&self.contents.movers) * labels(&self.contents.others)
    }

    fn entries(&self) -> u128 {
        let numbering = self.numbering();
        numbering.placements().saturating_mul(numbering.per_placement()).saturating_mul(self.lanes())
    }
}

fn labels(armies: &[Army]) -> u128 {
    armies.iter().map(|&army| Labels::count(army)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Selection;
    use crate::engine::Batch;

    #[test]
    fn a_browser_can_number_twelve_men_on_4x4_and_not_nine_on_8x8() {
        for (board, armies, fits) in [("4x4", "KRRBNNvKRRBNP", true), ("8x8", "KQRBNvKQRB", false)] {
            for codec in [Codec::Fast, Codec::Planes] {
                let contents =
                    Batch::parse(armies, &Selection::through(board.parse().unwrap(), 2)).unwrap().lead;
                let (shift, [model, directory, stats]) =
                    (PlaneOrder::shift_for(&contents), Default::default());
                let header = Header { contents, codec, shift, has_long: false, model, directory, stats };
                assert_eq!(u32::try_from(header.largest_number()).is_ok(), fits, "{armies} {codec:?}");
            }
        }
    }
}
