//! The tables that one kind of exit leads to, put together from the packs that have them.
//!
//! A pack may have far more labels than a job wants, and a job may want those of many packs. Only the wanted
//! ones are kept, so that what follows is done once, and for no more than it must.

use std::ops::Range;

use crate::engine::kernel::{DROPPED, Kernel, TILE, padded, transpose};
use crate::format::{Layout, Pages, TableSet, code};
use crate::index::subsets::{below, ones};
use crate::index::{Checks, Labels, NonChecking, Numbering};
use crate::{Army, Result};

/// A pack to read from.
pub(crate) type Supplier<'a> = (&'a Layout, &'a dyn Pages);

/// Changes the values of a page as it is read, given its layout and its number.
type Amend<'a> = &'a dyn Fn(&Layout, usize, &mut [u8]) -> Result<()>;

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
    /// The bytes that a geometry has for each of the `others`, once it is turned over.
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

/// Whole pages of a placement: their offsets, and the numbers that their blocks have been given.
pub(super) struct PageRun {
    pub(super) offsets: Range<usize>,
    pub(super) blocks: Range<usize>,
}

/// One of the blocks that are decoded, and the first of its columns once it is turned over.
#[derive(Clone, Copy)]
pub(super) struct LaneBlock {
    pub(super) block: usize,
    pub(super) first_column: usize,
}

/// The values that all packs of a subtable have for some geometries.
#[derive(Default)]
pub(super) struct DecodedPages {
    /// A row of zeros, which stands in for those that are illegal, and then each pack's values.
    values: Vec<u8>,
    /// For each pack, where each block begins.
    starts: Vec<usize>,
    rows: Vec<usize>,
}

impl<'a> Subtable<'a> {
    /// Those that make up some tables. That is one, unless the packs cut the other side's armies in different
    /// ways. Each takes two of the `ids`. Their rows have columns for so many squares of the king.
    pub(crate) fn all(
        wanted: &TableSet,
        suppliers: Vec<Supplier<'a>>,
        king_squares: usize,
        ids: &mut usize,
    ) -> Vec<Subtable<'a>> {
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
            Subtable::new(*ids, [Labels::new(&wanted.movers), Labels::new(&others)], king_squares, stacks)
        };
        layers.into_iter().map(subtable).collect()
    }

    fn new(
        id: usize,
        [movers, others]: [Labels; 2],
        king_squares: usize,
        stacks: Vec<Vec<Supplier<'a>>>,
    ) -> Subtable<'a> {
        let width = padded(king_squares * movers.len());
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

    /// The memory that one takes while it is decoded.
    pub(super) fn bytes_a_geometry(&self) -> usize {
        self.entries() + size_of::<Checks>() + self.packs().count() * size_of::<usize>()
    }

    /// Reads some of the blocks of a placement.
    pub(super) fn decode<S: Kernel>(
        &self,
        simd: S,
        (placement, runs): (usize, &[PageRun]),
        blocks: &[Checks],
        amend: Amend,
        DecodedPages { values, starts, .. }: &mut DecodedPages,
    ) -> Result<()> {
        values.clear();
        values.resize(self.stacks.iter().map(|stack| stack.places.len()).max().unwrap_or(0), 0);
        starts.resize(self.packs().count() * blocks.len(), 0);
        for (number, pack) in self.packs().enumerate() {
            for run in runs {
                let (layout, mut end) = (pack.layout, values.len());
                for page in layout.pages_of(placement, &run.offsets) {
                    let mut own = pack.pages.decode(page)?;
                    amend(layout, page, &mut own)?;
                    values.extend_from_slice(&own);
                }
                let (starts, width) =
                    (&mut starts[number * blocks.len()..][run.blocks.clone()], layout.others.len());
                let end = simd.vectorize(
                    #[inline(always)]
                    move || {
                        for (start, &checks) in starts.iter_mut().zip(&blocks[run.blocks.clone()]) {
                            (*start, end) = (end, end + layout.non_checking.count(checks) * width);
                        }
                        end
                    },
                );
                if end != values.len() {
                    return Err(pack.pages.damaged("a page has the wrong length"));
                }
            }
        }
        values.extend([0; TILE]);
        Ok(())
    }

    /// Puts some of the blocks that are decoded side by side into `turned`, with a row for each of the `others`.
    #[inline(always)]
    pub(super) fn turn_over<S: Kernel>(
        &self,
        simd: S,
        (blocks, lanes): (&[Checks], &[LaneBlock]),
        decoded: &mut DecodedPages,
        turned: &mut [u8],
    ) {
        let (DecodedPages { values, starts, rows }, mut first) = (decoded, 0);
        rows.resize(self.width, 0);
        for stack in &self.stacks {
            let columns = stack.places.len();
            match &mut rows[..] {
                [only] => *only = 0,
                four @ [_, _, _, _] => four.copy_from_slice(&[0; 4]),
                many => many.fill(0),
            }
            for pack in &stack.packs {
                for &LaneBlock { block, first_column } in lanes {
                    let mut start = starts[first + block];
                    for (word, &wanted) in pack.wanted.iter().enumerate() {
                        let legal = pack.layout.non_checking.word(blocks[block], word);
                        let places = &pack.places[64 * word..];
                        for bit in ones(legal & wanted) {
                            rows[first_column + places[bit] as usize] = start + below(legal, bit) * columns;
                        }
                        start += legal.count_ones() as usize * columns;
                    }
                }
                first += blocks.len();
            }
            transpose(simd, (values, rows), columns, turned, |column| stack.places[column]);
        }
    }
}

impl DecodedPages {
    /// Keeps only the results, as exits that end the distance see them under a limit of so many plies.
    #[inline(always)]
    pub(super) fn forget_distances(&mut self, limit: Option<u16>) {
        let limit = limit.unwrap_or(code::LONG) as u8;
        self.values.iter_mut().for_each(|byte| *byte = code::at_the_end(*byte, limit));
    }
}
