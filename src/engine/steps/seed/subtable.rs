//! The tables that one kind of exit leads to, put together from the packs that have them.
//!
//! A pack may have far more labels than a job wants, and a job may want those of many packs. Only the wanted
//! ones are kept, so that what follows is done once, and for no more than it must.

use std::ops::Range;

use crate::engine::kernel::{Kernel, TILE, padded, transpose};
use crate::format::{Layout, Pages, TableSet, code};
use crate::index::subsets::{below, ones};
use crate::index::{Checks, Labels, NonChecking, Numbering};
use crate::{Army, Result};

/// In place of a column's offset: it is not wanted.
const DROPPED: usize = usize::MAX / 2;

/// A pack to read from.
pub(crate) type Supplier<'a> = (&'a Layout, &'a dyn Pages);

/// Some wanted tables, in which the side that waits in the job is to move.
pub(crate) struct Subtable<'a> {
    /// This number and the next tell its [`LabelMaps`](crate::engine::layout::LabelMaps) from all others.
    pub(super) id: usize,
    pub(super) numbering: &'a Numbering,
    pub(super) movers: Labels,
    pub(super) others: Labels,
    pub(super) non_checking: NonChecking,
    /// `1 << shift` geometries are whole pages in every pack.
    pub(super) shift: u8,
    /// The bytes that a block has for each of the `others`, once it is turned over.
    pub(super) width: usize,
    stacks: Vec<PackStack<'a>>,
}

/// Packs that have the same columns, so that their rows can be turned over together.
struct PackStack<'a> {
    /// For each column, its offset in a block that is turned over.
    places: Vec<usize>,
    packs: Vec<StackedPack<'a>>,
}

struct StackedPack<'a> {
    layout: &'a Layout,
    pages: &'a dyn Pages,
    /// The set of its labels of the side to move that are wanted, and the place of each among those.
    wanted: Vec<u64>,
    places: Vec<u32>,
}

/// The values that all packs of a subtable have for some geometries.
#[derive(Default)]
pub(super) struct DecodedPages {
    /// A row of zeros, which stands in for those that are illegal, and then each pack's values.
    values: Vec<u8>,
    /// What is still to come of each pack.
    unread: Vec<Range<usize>>,
    rows: Vec<usize>,
}

impl<'a> Subtable<'a> {
    /// Those that make up some tables. That is one, unless the packs cut the other side's armies in different
    /// ways. Each takes two of the `ids`.
    pub(crate) fn all(wanted: &TableSet, suppliers: Vec<Supplier<'a>>, ids: &mut usize) -> Vec<Subtable<'a>> {
        let columns = |(layout, _): &Supplier<'a>| layout.others.armies();
        let mut layers: Vec<(Vec<Army>, Vec<Vec<Supplier>>)> = Vec::new();
        for supplier in suppliers {
            let mut stacks = layers.iter_mut().flat_map(|(_, stacks)| stacks);
            if let Some(stack) = stacks.find(|stack| columns(&stack[0]) == columns(&supplier)) {
                stack.push(supplier);
                continue;
            }
            let own = Vec::from_iter(
                columns(&supplier).iter().copied().filter(|army| wanted.others.contains(army)),
            );
            match layers.iter_mut().find(|(armies, _)| !own.iter().any(|army| armies.contains(army))) {
                Some((armies, stacks)) => {
                    armies.extend(own);
                    stacks.push(vec![supplier]);
                }
                None => layers.push((own, vec![vec![supplier]])),
            }
        }
        let subtable = |(others, stacks): (Vec<Army>, _)| {
            *ids += 2;
            Subtable::new(*ids, [Labels::new(&wanted.movers), Labels::new(&others)], stacks)
        };
        layers.into_iter().map(subtable).collect()
    }

    fn new(id: usize, [movers, others]: [Labels; 2], stacks: Vec<Vec<Supplier<'a>>>) -> Subtable<'a> {
        let width = padded(movers.len());
        let pack = |&(layout, pages): &Supplier<'a>| {
            let places = Vec::from_iter(layout.movers.all().iter().map(|&label| movers.find(label)));
            let word = |places: &[Option<usize>]| {
                places.iter().rev().fold(0, |word, at| word << 1 | u64::from(at.is_some()))
            };
            let wanted = places.chunks(64).map(word).collect();
            StackedPack {
                layout,
                pages,
                wanted,
                places: places.into_iter().map(|at| at.unwrap_or(0) as u32).collect(),
            }
        };
        let stack = |packs: &Vec<Supplier<'a>>| {
            let place = |&label| others.find(label).map_or(DROPPED, |place| place * width);
            PackStack {
                places: packs[0].0.others.all().iter().map(place).collect(),
                packs: packs.iter().map(pack).collect(),
            }
        };
        Subtable {
            id,
            numbering: &stacks[0][0].0.numbering,
            shift: stacks.iter().flatten().map(|(layout, _)| layout.shift).max().unwrap_or(0),
            stacks: stacks.iter().map(stack).collect(),
            non_checking: NonChecking::new(&movers),
            movers,
            others,
            width,
        }
    }

    fn packs(&self) -> impl Iterator<Item = &StackedPack<'a>> {
        self.stacks.iter().flat_map(|stack| &stack.packs)
    }

    /// The entries that its packs have for one geometry.
    pub(super) fn entries(&self) -> usize {
        self.packs().map(|pack| pack.layout.movers.len() * pack.layout.others.len()).sum()
    }

    /// Reads some offsets of a placement, which are whole pages. If the exits end the distance, only the
    /// results are kept.
    pub(super) fn decode<S: Kernel>(
        &self,
        simd: S,
        (placement, offsets): (usize, &Range<usize>),
        ends_distance: bool,
        DecodedPages { values, unread, .. }: &mut DecodedPages,
    ) -> Result<()> {
        values.clear();
        values.resize(self.stacks.iter().map(|stack| stack.places.len()).max().unwrap_or(0), 0);
        unread.clear();
        for pack in self.packs() {
            let start = values.len();
            for page in pack.layout.pages_of(placement, offsets) {
                values.extend_from_slice(&pack.pages.decode(page)?);
            }
            unread.push(start..values.len());
        }
        if ends_distance {
            simd.vectorize(
                #[inline(always)]
                || values.iter_mut().for_each(|byte| *byte = code::at_the_end(*byte)),
            );
        }
        values.extend([0; TILE]);
        Ok(())
    }

    /// Goes past the next block. If there is room for it, it is put there with a row for each of the `others`.
    #[inline(always)]
    pub(super) fn next_block<S: Kernel>(
        &self,
        simd: S,
        checks: Checks,
        DecodedPages { values, unread, rows }: &mut DecodedPages,
        mut turned: Option<&mut [u8]>,
    ) -> Result<()> {
        let mut unread = unread.iter_mut();
        rows.resize(self.width, 0);
        for stack in &self.stacks {
            let columns = stack.places.len();
            if turned.is_some() {
                rows.fill(0);
            }
            for (pack, unread) in stack.packs.iter().zip(&mut unread) {
                for (word, &wanted) in pack.wanted.iter().enumerate() {
                    let legal = pack.layout.non_checking.word(checks, word);
                    for bit in ones(if turned.is_some() { legal & wanted } else { 0 }) {
                        rows[pack.places[64 * word + bit] as usize] =
                            unread.start + below(legal, bit) * columns;
                    }
                    unread.start += legal.count_ones() as usize * columns;
                }
                if unread.start > unread.end {
                    return Err(pack.wrong_length());
                }
            }
            if let Some(turned) = &mut turned {
                transpose(simd, (values, rows), columns, turned, |column| stack.places[column]);
            }
        }
        Ok(())
    }

    /// Fails unless the blocks have taken all values.
    pub(super) fn finish(&self, decoded: &DecodedPages) -> Result<()> {
        let left = self.packs().zip(&decoded.unread).find(|(_, unread)| !unread.is_empty());
        left.map_or(Ok(()), |(pack, _)| Err(pack.wrong_length()))
    }
}

impl StackedPack<'_> {
    #[cold]
    fn wrong_length(&self) -> crate::Error {
        self.pages.damaged("a page has the wrong length")
    }
}
