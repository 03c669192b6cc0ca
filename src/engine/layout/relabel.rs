//! Where each label of one list is in another, after a capture, a promotion or a turn of the board.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::chess::{Board, Symmetry};
use crate::engine::kernel::Shuffle;
use crate::index::{Label, Labels, Permutation};

/// What happens to a label: it may gain an officer, is put in another order, and may then lose one.
///
/// It is two plain words, because it is made and compared for nearly every block.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LabelChange {
    order: Permutation,
    /// A byte for the place that is lost and one for the place and digit that are gained, each counted from 1.
    /// Above those, the number of the two lists.
    rest: u64,
}

impl LabelChange {
    #[inline(always)]
    pub(crate) fn reordering(order: Permutation) -> LabelChange {
        LabelChange { order, rest: 0 }
    }

    #[inline(always)]
    pub(crate) fn gaining(self, place: usize, digit: usize) -> LabelChange {
        LabelChange { rest: self.rest | ((1 + 4 * place + digit) as u64) << 8, ..self }
    }

    #[inline(always)]
    pub(crate) fn losing(self, place: usize) -> LabelChange {
        LabelChange { rest: self.rest | (1 + place) as u64, ..self }
    }

    fn apply(self, label: Label, officers: usize) -> Label {
        let [lost, gained] = [self.rest, self.rest >> 8].map(|byte| usize::from(byte as u8).checked_sub(1));
        let label = gained.map_or(label, |gained| label.with(gained / 4, gained % 4));
        let label = self.order.apply(label, officers + usize::from(gained.is_some()));
        lost.map_or(label, |place| label.without(place))
    }

    /// For each of some labels of one list, its place in another after the change, if it is there.
    #[inline(always)]
    pub(crate) fn places(
        self,
        [from, to]: [&Labels; 2],
        slots: Range<usize>,
    ) -> impl Iterator<Item = Option<usize>> {
        // Each officer fills his own place, so one loop for each changes many labels at once.
        let apply = move |bits: u32| self.apply(Label::from_bits(bits), from.officers()).bits();
        let (labels, mut changed) = (&from.all()[slots.clone()], vec![apply(0); slots.len()]);
        for place in 0..from.officers() {
            let Some(shift) = (apply(1 << (2 * place)) ^ apply(0)).checked_ilog2() else { continue };
            changed
                .iter_mut()
                .zip(labels)
                .for_each(|(new, label)| *new |= (label.digit(place) as u32) << shift);
        }
        changed.into_iter().map(|bits| to.find(Label::from_bits(bits)))
    }
}

/// Refers to one of the [`LabelMaps`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LabelMap(u32);

/// Where the lists of one map are.
struct MapLists {
    places: usize,
    found: usize,
    shuffles: Range<usize>,
    finds_any: bool,
    /// Those that [`LabelMaps::with_kings`] has made of it, by the symmetry.
    with_kings: [Option<LabelMap>; 8],
}

const RECENT: usize = 512;

/// The maps that one thread has worked out.
#[derive(Default)]
pub(crate) struct LabelMaps {
    known: FxHashMap<LabelChange, LabelMap>,
    /// The latest, each in the one place where it is looked for.
    recent: Vec<(LabelChange, LabelMap)>,
    lists: Vec<MapLists>,
    places: Vec<u32>,
    found: Vec<u64>,
    shuffles: Vec<Shuffle>,
}

impl LabelMaps {
    /// They start afresh past this many bytes.
    pub(crate) const MOST_BYTES: usize = 4 << 20;

    /// The map between two lists, which `id` tells from any other two.
    #[inline(always)]
    pub(crate) fn get(&mut self, id: usize, lists: [&Labels; 2], change: LabelChange) -> LabelMap {
        let key = LabelChange { rest: change.rest | (id as u64 + 1) << 16, ..change };
        let place = FxBuildHasher.hash_one(key) as usize % RECENT;
        match self.recent.get(place) {
            Some(&(recent, map)) if recent == key => map,
            _ => self.look_up(place, key, lists[0], lists[1]),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, place: usize, key: LabelChange, from: &Labels, to: &Labels) -> LabelMap {
        let map = self.known.get(&key).copied().unwrap_or_else(|| self.work_out(key, from, to));
        self.recent.resize(RECENT, Default::default());
        self.recent[place] = (key, map);
        map
    }

    #[cold]
    fn work_out(&mut self, key: LabelChange, from: &Labels, to: &Labels) -> LabelMap {
        let (places, found) = (self.places.len(), self.found.len());
        self.found.resize(found + from.len().div_ceil(64), 0);
        for (slot, place) in key.places([from, to], 0..from.len()).enumerate() {
            self.places.push(place.unwrap_or(to.len()) as u32);
            self.found[found + slot / 64] |= u64::from(place.is_some()) << (slot % 64);
        }
        let finds_any = self.found[found..].iter().any(|&word| word != 0);
        // Only a map to no more labels can be one of columns.
        let first = self.shuffles.len();
        if finds_any && to.len() <= from.len() {
            Shuffle::add_all(&self.places[places..], &mut self.shuffles);
        }
        let shuffles = first..self.shuffles.len();
        let map = self.add(MapLists { places, found, shuffles, finds_any, with_kings: [None; 8] });
        self.known.insert(key, map);
        map
    }

    fn add(&mut self, lists: MapLists) -> LabelMap {
        self.lists.push(lists);
        LabelMap(self.lists.len() as u32 - 1)
    }

    /// A map of columns, for rows that have the two lists once for each square of a king. `back` takes his square
    /// from the first to the second.
    #[inline(always)]
    pub(crate) fn with_kings(
        &mut self,
        map: LabelMap,
        lists: [&Labels; 2],
        board: Board,
        back: Symmetry,
    ) -> LabelMap {
        let known = self.lists[map.0 as usize].with_kings[back.index()];
        known.unwrap_or_else(|| self.work_out_with_kings(map, lists, board, back))
    }

    #[cold]
    fn work_out_with_kings(
        &mut self,
        map: LabelMap,
        [from, to]: [&Labels; 2],
        board: Board,
        back: Symmetry,
    ) -> LabelMap {
        let (places, first) = (self.places(map, from.len()), self.shuffles.len());
        let firsts = board.squares().map(|king| (board.image(back, king).index() * to.len()) as u32);
        let columns = Vec::from_iter(firsts.flat_map(|first| places.iter().map(move |place| first + place)));
        Shuffle::add_all(&columns, &mut self.shuffles);
        let new = self.add(MapLists { shuffles: first..self.shuffles.len(), ..self.lists[map.0 as usize] });
        *self.lists[map.0 as usize].with_kings[back.index()].insert(new)
    }

    /// For each of the so many labels of the first list, its place in the second. One that is not there has
    /// the place after the last.
    #[inline(always)]
    pub(crate) fn places(&self, map: LabelMap, labels: usize) -> &[u32] {
        &self.places[self.lists[map.0 as usize].places..][..labels]
    }

    /// One word of the set of those that are there.
    #[inline(always)]
    pub(crate) fn found(&self, map: LabelMap, word: usize) -> u64 {
        self.found[self.lists[map.0 as usize].found + word]
    }

    /// Whether any is there.
    #[inline(always)]
    pub(crate) fn finds_any(&self, map: LabelMap) -> bool {
        self.lists[map.0 as usize].finds_any
    }

    /// What makes a row with a column for each label of the first list, of one that has those of the second.
    #[inline(always)]
    pub(crate) fn shuffles(&self, map: LabelMap) -> &[Shuffle] {
        &self.shuffles[self.lists[map.0 as usize].shuffles.clone()]
    }

    /// Forgets them all if they have grown too large. No [`LabelMap`] may be in use.
    pub(crate) fn trim(&mut self) {
        if 4 * self.places.len() + size_of_val(&*self.shuffles) + 160 * self.lists.len()
            > LabelMaps::MOST_BYTES
        {
            self.known.clear();
            self.recent.clear();
            self.lists.clear();
            self.places.clear();
            self.found.clear();
            self.shuffles.clear();
        }
    }
}
