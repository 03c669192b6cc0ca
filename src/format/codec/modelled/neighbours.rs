//! Type neighbours: labels that differ by the type of one officer.

use std::array::from_fn;
use std::ops::Range;

use crate::index::{Label, Labels};

/// How many entries of the same geometry are contexts.
pub(crate) const TYPE_NEIGHBOURS: usize = 4;

/// The ways to lower a type.
pub(super) const CHANGES: u16 = 6;

/// A label with the type of one officer changed to an earlier one.
#[derive(Clone, Copy)]
pub(super) struct TypeNeighbour {
    /// Its place among the side's labels.
    pub(super) place: usize,
    pub(super) change: u16,
    /// The officer, as a set of places in square order.
    pub(super) officer: u16,
}

impl TypeNeighbour {
    /// The neighbours of the label at a place, in its side's slots: the smallest changes of the first
    /// officers.
    pub(super) fn all_of(
        labels: &Labels,
        place: usize,
        slots: Range<usize>,
    ) -> [Option<TypeNeighbour>; TYPE_NEIGHBOURS] {
        let label = labels.all()[place].bits();
        let changes = (1..4).flat_map(|fall| (0..labels.officers()).map(move |officer| (fall, officer)));
        let mut found = changes.filter_map(|(fall, officer)| {
            let digit = label >> (2 * officer) & 3;
            let lower = digit.checked_sub(fall)?;
            let place = labels.find(Label::from_bits(label - (fall << (2 * officer))))?;
            Some(TypeNeighbour {
                place,
                change: (digit * (digit - 1) / 2 + lower) as u16,
                officer: 1 << officer,
            })
        });
        from_fn(|slot| slots.contains(&slot).then(|| found.next()).flatten())
    }
}
