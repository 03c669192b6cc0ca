//! Taking the rows of one band to those of another, which is all that a move does.
//!
//! A move *links* two lineups. The links between two bands are merged into as few *transfers* as can be, and each of
//! those is one shuffle of a band's runs. They depend on one side alone, so they are listed once and serve every tile.

use std::hash::BuildHasher;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::chess::SquareSet;
use crate::engine::layout::{Camp, LabelChange, MoveCode};
use crate::format::planes::{LANES, Spot};
use crate::index::Labels;
use crate::index::subsets::ones;

/// For each row that is filled, the one that it takes. Any other has [`NONE`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Picks([u8; LANES]);

const NONE: u8 = u8::MAX;
/// Transfers that may take another link are looked for in so many places.
const RECENT: usize = 512;

/// The rows of one lineup take those of another.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) to: Spot,
    pub(crate) from: Spot,
    /// A label makes a move, and then changes like this.
    pub(crate) code: MoveCode,
    pub(crate) change: LabelChange,
    /// It holds where the waiter has no man on the first squares, and one on the second if there is one.
    pub(crate) passed: SquareSet,
    pub(crate) victim: SquareSet,
}

/// One shuffle between a band that is listed and another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Transfer {
    /// The set of the rows that it fills.
    pub(crate) rows: u64,
    pub(crate) passed: SquareSet,
    /// The number of the other band, and that of its group.
    pub(crate) band: u32,
    group: u32,
    shuffle: u32,
    /// The square of the victim, or else 64.
    victim: u8,
}

impl Transfer {
    #[inline(always)]
    pub(crate) fn group(&self) -> usize {
        self.group as usize
    }

    /// Which of its group's bands the other is, if that has so many.
    #[inline(always)]
    pub(crate) fn word(&self, words: usize) -> usize {
        self.band as usize - self.group() * words
    }

    #[inline(always)]
    pub(crate) fn victim(&self) -> SquareSet {
        SquareSet::from_bits(1u64.unbounded_shl(self.victim.into()))
    }

    /// Those of one band for which this is the same can be merged, if they fill different rows.
    #[inline(always)]
    fn key(&self) -> (u64, u64) {
        (u64::from(self.band) << 8 | u64::from(self.victim), self.passed.bits())
    }
}

/// Those of some bands.
#[derive(Default)]
pub(crate) struct Transfers {
    all: Vec<Transfer>,
    ends: Vec<usize>,
}

impl Transfers {
    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.ends.clear();
    }

    /// Those of a band, counted from the first that is listed. They come by their victims.
    #[inline(always)]
    pub(crate) fn of(&self, band: usize) -> &[Transfer] {
        &self.all[band.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[band]]
    }
}

/// Where one band's transfers have all that take on a square, if the set has just one. Otherwise it gives them all.
#[inline(always)]
pub(crate) fn taking_on(transfers: &[Transfer], squares: SquareSet) -> Range<usize> {
    match (transfers.last(), squares.first()) {
        (Some(last), Some(square)) if !last.victim().is_empty() && squares.len() == 1 => {
            let before = |square| transfers.partition_point(|it| usize::from(it.victim) < square);
            before(square.index())..before(square.index() + 1)
        }
        _ => 0..transfers.len(),
    }
}

/// Which end of its links a group is listed with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListedBy {
    To,
    /// The same, for only one of its bands and without a move.
    ToBand(usize),
    From,
}

/// What a link does between two bands, if both its lineups are the first of their groups.
#[derive(Clone, Copy)]
struct LinkPart {
    /// That of the band that is filled, and that of the other.
    words: [u32; 2],
    shuffle: u32,
    rows: u64,
}

/// Links of one kind do the same to their labels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LinkKind {
    change: LabelChange,
    /// The number of the two lists of labels, and below that the move's code or else the one band that is listed.
    rest: u64,
}

/// All shuffles that have been worked out, and the transfers of the group that is being listed.
#[derive(Default)]
pub(crate) struct Shuffles {
    picks: IndexSet<Picks, FxBuildHasher>,
    /// What a shuffle becomes with one more part, whose lineups begin at two rows.
    merged: FxHashMap<(u64, [u8; 2]), u32>,
    /// Where `parts` has those of each kind of link.
    known: FxHashMap<LinkKind, Range<u32>>,
    parts: Vec<LinkPart>,
    /// For each two lists of labels and each change that follows a move, where `places` has the labels after it.
    changes: FxHashMap<(usize, LabelChange), usize>,
    places: Vec<Option<u32>>,
    /// For each band of the group.
    pending: Vec<Vec<Transfer>>,
    /// Places in those, each where its key leads.
    recent: Vec<u32>,
}

impl Shuffles {
    /// Forgets them all if they have grown past so many bytes. No [`Transfer`] may be in use.
    pub(crate) fn trim(&mut self, most_bytes: usize) {
        let lists = size_of_val(&*self.places) + size_of_val(&*self.parts);
        if 90 * self.picks.len() + 48 * (self.merged.len() + self.known.len()) + lists > most_bytes {
            *self = Shuffles::default();
        }
    }

    #[inline(always)]
    pub(crate) fn picks(&self, transfer: &Transfer) -> &[u8; LANES] {
        &self.picks[transfer.shuffle as usize].0
    }

    /// Notes a link of the group that is being listed. `id` tells the camp that is filled, the other labels and the way
    /// of listing from any others.
    #[inline(always)]
    pub(crate) fn link(&mut self, labels: (usize, &Camp, &Labels), by: ListedBy, link: Link) {
        let (firsts, victim) =
            ([link.to.first() as u8, link.from.first() as u8], link.victim.bits().trailing_zeros() as u8);
        let can_merge = 2 * labels.1.labels.len() <= LANES;
        let (own, other, words) = match by {
            ListedBy::To | ListedBy::ToBand(_) => (0, link.from.group(), labels.2.len().div_ceil(LANES)),
            ListedBy::From => (1, link.to.group(), labels.1.words),
        };
        for part in self.parts_of(labels, link, by) {
            let part = self.parts[part];
            let (word, rows, band) = (
                part.words[own] as usize,
                part.rows << firsts[0],
                (other * words) as u32 + part.words[1 - own],
            );
            let mut transfer = Transfer {
                rows,
                passed: link.passed,
                band,
                group: other as u32,
                shuffle: part.shuffle,
                victim,
            };
            if can_merge {
                let recent =
                    &mut self.recent[FxBuildHasher.hash_one((word, transfer.key())) as usize % RECENT];
                let place = *recent as usize;
                if let Some(&earlier) = self.pending[word]
                    .get(place)
                    .filter(|it| it.key() == transfer.key() && it.rows & rows == 0)
                {
                    let shuffle = self.with_part(earlier.shuffle, part.shuffle, firsts);
                    self.pending[word][place] = Transfer { rows: earlier.rows | rows, shuffle, ..earlier };
                    continue;
                }
                *recent = self.pending[word].len() as u32;
            }
            if firsts != [0; 2] {
                transfer.shuffle = self.with_part(0, part.shuffle, firsts);
            }
            self.pending[word].push(transfer);
        }
    }

    #[inline(always)]
    fn parts_of(
        &mut self,
        labels @ (id, camp, _): (usize, &Camp, &Labels),
        link: Link,
        by: ListedBy,
    ) -> Range<usize> {
        let (words, number) = match by {
            ListedBy::ToBand(word) => (word..word + 1, word),
            _ => (0..camp.words, link.code.index()),
        };
        let kind = LinkKind { change: link.change, rest: (id as u64) << 32 | number as u64 };
        let parts = self.known.get(&kind).cloned().unwrap_or_else(|| {
            let parts = self.work_out(labels, link, words);
            self.known.insert(kind, parts.clone());
            parts
        });
        parts.start as usize..parts.end as usize
    }

    /// Adds the parts of a link that fill some of a lineup's bands.
    #[cold]
    fn work_out(
        &mut self,
        (id, camp, others): (usize, &Camp, &Labels),
        link: Link,
        words: Range<usize>,
    ) -> Range<u32> {
        // The first shuffle fills nothing.
        if self.picks.is_empty() {
            self.number(Picks([NONE; LANES]));
            self.recent.resize(RECENT, 0);
        }
        self.pending.resize(self.pending.len().max(camp.words).max(others.len().div_ceil(LANES)), Vec::new());
        let (start, kept) = (self.parts.len(), self.places.len());
        let slots = LANES * words.start..camp.labels.len().min(LANES * words.end);
        // Only a change that follows a move serves other kinds of link.
        let is_shared = link.code.index() != MoveCode::NO_OFFICER.index();
        let first = if is_shared { *self.changes.entry((id, link.change)).or_insert(kept) } else { kept };
        if first == kept {
            let places = link.change.places([&camp.labels, others], slots.clone());
            self.places.extend(places.map(|place| place.map(|place| place as u32)));
        }
        let mut all = Vec::new();
        for word in words {
            let moves = camp.moves(link.code, word);
            for row in ones(moves.able) {
                let Some(place) = self.places[first + moves.after[row] as usize - slots.start] else {
                    continue;
                };
                let band = place / LANES as u32;
                let at = all.iter().rposition(|&(from, _, _)| from == band).unwrap_or_else(|| {
                    all.push((band, 0, Picks([NONE; LANES])));
                    all.len() - 1
                });
                let (_, rows, Picks(picks)) = &mut all[at];
                (*rows, picks[row]) = (*rows | 1 << row, place as u8 % LANES as u8);
            }
            for (from, rows, picks) in all.drain(..) {
                let shuffle = self.number(picks);
                self.parts.push(LinkPart { words: [word as u32, from], shuffle, rows });
            }
        }
        if !is_shared {
            self.places.truncate(kept);
        }
        start as u32..self.parts.len() as u32
    }

    fn number(&mut self, picks: Picks) -> u32 {
        self.picks.insert_full(picks).0 as u32
    }

    #[inline(always)]
    fn with_part(&mut self, shuffle: u32, part: u32, firsts: [u8; 2]) -> u32 {
        let key = (u64::from(shuffle) << 32 | u64::from(part), firsts);
        self.merged.get(&key).copied().unwrap_or_else(|| {
            let (mut picks, [to, from]) = (self.picks[shuffle as usize], firsts);
            for (pick, own) in picks.0[to.into()..].iter_mut().zip(self.picks[part as usize].0) {
                *pick = if own == NONE { *pick } else { own + from };
            }
            let number = self.number(picks);
            self.merged.insert(key, number);
            number
        })
    }

    /// Lists the transfers of each band of the group that may have any.
    #[inline(always)]
    pub(crate) fn finish_bands(&mut self, bands: Range<usize>, transfers: &mut Transfers) {
        for band in bands {
            if let Some(pending) = self.pending.get_mut(band) {
                pending.sort_by_key(|transfer| transfer.victim);
                transfers.all.append(pending);
            }
            transfers.ends.push(transfers.all.len());
        }
    }
}
