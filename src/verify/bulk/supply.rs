//! The packs that a pass reads, and which of their values it wants.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::cache::PageCache;
use super::reference::board::ReferenceBoard;
use super::reference::labels::{LabelWord, ReferenceLabels};
use super::reference::order::ReferenceOrder;
use super::reference::sets::image_of;
use super::transition::DoubleSteps;
use crate::format::{Codec, Pages, TableSet};
use crate::store::Pack;
use crate::{Army, Configuration, Error, Result};

/// Frames of fewer pages than this share too many with frames of other batches to decode those each time.
const FEW_PAGES: usize = 4;

/// Gives packs that together have some tables, the one that a probe would read first.
pub(crate) type FindPacks<'a> = dyn FnMut(&TableSet) -> Result<Vec<Arc<Pack>>> + 'a;

/// A rectangle of tables that is read from one pack.
pub(super) struct Supply<'a> {
    /// Tells it from all others of the pass.
    pub(super) id: usize,
    pack: Arc<Pack>,
    /// The file's number in the cache, if its pages are kept.
    cached_as: Option<usize>,
    /// That of its blocks, which in a stored pack have unwanted labels too.
    pub(super) order: ReferenceOrder<'a>,
    /// The sets of the wanted labels of each side.
    pub(super) wanted: [Vec<LabelWord>; 2],
    pub(super) wants_all_rows: bool,
    /// The wanted labels of the side that waits, which are all the columns that a parcel has.
    pub(super) columns: ReferenceLabels,
}

/// Makes the supplies of one pass.
pub(super) struct SupplyFinder<'a, 'f> {
    pub(super) board: &'a ReferenceBoard,
    pub(super) double_steps: &'a DoubleSteps<'a>,
    find: &'f mut FindPacks<'f>,
    supplies: usize,
    /// Each file whose pages are kept, once.
    cached: Vec<Arc<Pack>>,
}

impl<'a, 'f> SupplyFinder<'a, 'f> {
    pub(super) fn new(
        board: &'a ReferenceBoard,
        double_steps: &'a DoubleSteps<'a>,
        find: &'f mut FindPacks<'f>,
    ) -> SupplyFinder<'a, 'f> {
        SupplyFinder { board, double_steps, find, supplies: 0, cached: Vec::new() }
    }

    /// Supplies that have each of some tables once, from the pack in which a probe would read it.
    pub(super) fn find(&mut self, tables: &TableSet) -> Result<Vec<Supply<'a>>> {
        let (packs, mut supplies) = ((self.find)(tables)?, Vec::new());
        for (place, pack) in packs.iter().enumerate() {
            let is_read_here = |table: Configuration| {
                let has = |pack: &Arc<Pack>| pack.contents().place(table).is_some();
                has(pack) && !packs[..place].iter().any(has)
            };
            let mut rectangles: BTreeMap<Vec<Army>, Vec<Army>> = BTreeMap::new();
            for &white in &tables.movers {
                let others =
                    tables.others.iter().filter(|&&black| is_read_here(Configuration { white, black }));
                rectangles.entry(others.copied().collect()).or_default().push(white);
            }
            for (others, movers) in rectangles.into_iter().filter(|(others, _)| !others.is_empty()) {
                supplies.push(self.supply(pack, TableSet { movers, others, ..*tables }));
            }
        }
        Ok(supplies)
    }

    /// The supply of some tables of a pack.
    pub(super) fn supply(&mut self, pack: &Arc<Pack>, tables: TableSet) -> Supply<'a> {
        let is_derived = pack.codec() == Codec::Derived;
        let held = if is_derived { &tables } else { pack.contents() };
        let order = ReferenceOrder::new(self.board, held.clone());
        let wanted = [
            order.labels[0].of_armies(|army| tables.movers.contains(&held.movers[army])),
            order.labels[1].of_armies(|army| tables.others.contains(&held.others[army])),
        ];
        let is_kept = !is_derived && (!pack.codec().is_fast() || order.per_frame < FEW_PAGES << pack.shift());
        self.supplies += 1;
        Supply {
            id: self.supplies,
            pack: pack.clone(),
            cached_as: is_kept.then(|| self.number_in_cache(pack)),
            wants_all_rows: wanted[0] == order.labels[0].all,
            columns: ReferenceLabels::new(&tables.others),
            wanted,
            order,
        }
    }

    fn number_in_cache(&mut self, pack: &Arc<Pack>) -> usize {
        let is_same =
            |other: &Arc<Pack>| other.path() == pack.path() && other.signature() == pack.signature();
        self.cached.iter().position(is_same).unwrap_or_else(|| {
            self.cached.push(pack.clone());
            self.cached.len() - 1
        })
    }

    /// Whether any supply takes long to decode.
    pub(super) fn has_shrunk_packs(&self) -> bool {
        self.cached.iter().any(|pack| !pack.codec().is_fast())
    }
}

impl Supply<'_> {
    /// Such a pack has no values but those that its own moves give.
    pub(super) fn is_derived(&self) -> bool {
        self.pack.codec() == Codec::Derived
    }

    /// The labels that a parcel's rows (side 0) or columns stand for.
    #[inline(always)]
    pub(super) fn sent(&self, side: usize) -> &ReferenceLabels {
        if side == 0 { &self.order.labels[0] } else { &self.columns }
    }

    /// The symmetry that takes a position to this supply's blocks, if side `up` goes up the board in it, and the
    /// number of its pair of kings.
    pub(super) fn turning(&self, kings: [usize; 2], up: usize) -> (usize, usize) {
        if !self.is_derived() {
            return self.order.turning(kings, up);
        }
        // These blocks come from groups, which are fewest if the waiting king is as low as he can be.
        let (symmetry, pair) = self.order.lowest([kings[1], kings[0]]);
        let is_upside_down = up != 0 && self.order.pawns != [0, 0];
        (if is_upside_down { symmetry ^ ReferenceBoard::FLIP } else { symmetry }, pair)
    }

    /// The most values of a page.
    pub(super) fn page_bytes(&self) -> usize {
        (self.order.labels[0].len() * self.order.labels[1].len()) << self.pack.shift()
    }

    /// Those of a placement's pages that have a pair of kings.
    pub(super) fn pages_with(&self, pair: usize) -> Range<usize> {
        let (frame, shift) = (self.order.per_frame, self.pack.shift());
        (pair * frame) >> shift..((pair + 1) * frame).div_ceil(1 << shift)
    }

    /// The offsets of the geometries on one of a placement's pages.
    pub(super) fn offsets_on(&self, page: usize) -> Range<usize> {
        page << self.pack.shift()..self.order.per_placement().min((page + 1) << self.pack.shift())
    }

    /// The values on one of a placement's pages.
    pub(super) fn page(&self, placement: usize, page: usize, cache: &PageCache) -> Result<Arc<Vec<u8>>> {
        let number = placement * self.pages_of_a_placement() + page;
        match self.cached_as {
            Some(file) => cache.get((file, number), || self.pack.decode(number)),
            None => self.pack.decode(number).map(Arc::new),
        }
    }

    fn pages_of_a_placement(&self) -> usize {
        self.order.per_placement().div_ceil(1 << self.pack.shift())
    }

    /// Checks that the pages without a legal frame are empty, since no batch reads them. The mover's pawns go up.
    pub(super) fn check_idle_pages(&self, pawns: [u64; 2]) -> Result<()> {
        let order = &self.order;
        let pawns =
            pawns.map(|pawns| image_of(pawns, &order.board.images[order.white * ReferenceBoard::FLIP]));
        let (kings_of, pages) = (order.kings_among(pawns), self.pages_of_a_placement());
        for page in 0..pages {
            if order.pairs_of(&self.offsets_on(page)).all(|pair| kings_of(pair).is_none())
                && !self.pack.decode(order.placement(pawns) * pages + page)?.is_empty()
            {
                return Err(self.wrong_length());
            }
        }
        Ok(())
    }

    pub(super) fn wrong_length(&self) -> Error {
        self.pack.misshapen()
    }
}
