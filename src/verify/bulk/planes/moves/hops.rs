//! Working out the shuffles between bands.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::verify::bulk::reference::board::Movement;
use crate::verify::bulk::reference::labels::{ReferenceLabels, type_bits};
use crate::verify::bulk::reference::sets::members;

/// Stands for the officer who was a pawn, among the places of the others.
pub(super) const PROMOTED: u64 = 15;
/// About what a maker takes for each shuffle, and the bytes that it may always have.
const BYTES_A_SHUFFLE: usize = 128;
const SMALL_MAKER: usize = 2 << 20;

/// What a move makes of a side's labels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LabelStep {
    /// For each officer after it, four bits with his place before it.
    pub(super) origins: u64,
    /// The place of the officer who makes it, and the number of his [`Movement`].
    pub(super) moved: Option<[u8; 2]>,
    pub(super) promotion: u8,
}

/// Some rows of one band take some of another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hop {
    /// The numbers of their tiles, before the move and after it.
    pub(crate) tiles: [u32; 2],
    pub(crate) rows: u64,
    /// The squares that the other side must leave empty, and the one on which it must have an officer, or else 64.
    pub(crate) passed: u64,
    victim: u8,
    shuffle: u32,
}

impl Hop {
    /// That square as a set.
    #[inline(always)]
    pub(crate) fn victim(&self) -> u64 {
        1u64.unbounded_shl(self.victim.into())
    }
}

/// The hops of some consecutive tiles.
#[derive(Default)]
pub(crate) struct HopList {
    first: usize,
    /// Where those of each begin, and then where they end.
    starts: Vec<usize>,
    hops: Vec<Hop>,
}

impl HopList {
    /// Becomes empty, with a tile to come first.
    pub(super) fn restart(&mut self, first: usize) {
        self.first = first;
        self.hops.clear();
        self.starts.clear();
        self.starts.push(0);
    }

    #[inline(always)]
    pub(crate) fn of(&self, tile: usize) -> &[Hop] {
        &self.hops[self.starts[tile - self.first]..self.starts[tile - self.first + 1]]
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.hops)
    }

    /// Whether it has those of a tile.
    #[inline(always)]
    pub(super) fn has(&self, tile: usize) -> bool {
        (self.first + 1..self.first + self.starts.len()).contains(&(tile + 1))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowPicks([u8; 64]);

/// Each has its number in that.
type AllPicks = IndexSet<RowPicks, FxBuildHasher>;

/// The shuffles from the labels of one side to those of some tables after a move.
#[derive(Default)]
pub(crate) struct HopMaker {
    shuffles: AllPicks,
    /// The hops between two formations that are each the first of tile 0, by the number of the tables and by the one tile
    /// that gets them, if not all do.
    known: FxHashMap<(usize, LabelStep, Option<u32>), Vec<Hop>>,
    /// Those of the current group that further formations may join.
    open: (Vec<Hop>, Vec<RowPicks>),
    /// Its others, by their tile within it.
    closed: Vec<Vec<Hop>>,
}

impl HopMaker {
    /// Forgets its shuffles if they take over so many bytes. No hop may be in use.
    pub(crate) fn restart(&mut self, most_bytes: usize) {
        if BYTES_A_SHUFFLE * (self.shuffles.len() + self.known.len()) > most_bytes.max(SMALL_MAKER) {
            *self = HopMaker::default();
        }
    }

    #[inline(always)]
    pub(crate) fn picks(&self, hop: &Hop) -> &[u8; 64] {
        &self.shuffles[hop.shuffle as usize].0
    }

    /// Adds a move between the formations with two first lanes, for the list of the tiles `BY` which of the two. `id`
    /// tells their labels from any others. With a `word`, only that tile of the first formation gets its hops.
    #[inline(always)]
    pub(super) fn add<const BY: usize>(
        &mut self,
        (id, labels): (usize, [&ReferenceLabels; 2]),
        lanes: [usize; 2],
        how: LabelStep,
        (passed, victim): (u64, Option<usize>),
        word: Option<u32>,
    ) {
        let (HopMaker { shuffles, known, open, closed }, victim) = (self, victim.unwrap_or(64) as u8);
        let hops = known.entry((id, how, word)).or_insert_with(|| {
            closed.resize(closed.len().max(labels[BY].len().div_ceil(64)), Vec::new());
            work_out(labels, how, word, shuffles)
        });
        for hop in &*hops {
            let tiles = [hop.tiles[0] + (lanes[0] / 64) as u32, hop.tiles[1] + (lanes[1] / 64) as u32];
            let new = Hop { tiles, rows: hop.rows << (lanes[0] % 64), passed, victim, ..*hop };
            if labels[0].len().min(labels[1].len()) > 32 {
                closed[hop.tiles[BY] as usize].push(new);
                continue;
            }
            let joins = |old: &Hop| {
                old.tiles == tiles
                    && (old.passed == passed) & (old.victim == victim) & (old.rows & new.rows == 0)
            };
            let place = open.0.iter().rposition(joins).unwrap_or_else(|| {
                open.0.push(Hop { rows: 0, ..new });
                open.1.push(RowPicks([u8::MAX; 64]));
                open.0.len() - 1
            });
            let (RowPicks(picks), own) = (&mut open.1[place], &shuffles[hop.shuffle as usize].0);
            open.0[place].rows |= new.rows;
            for row in members(hop.rows) {
                picks[(lanes[0] + row) % 64] = own[row] + (lanes[1] % 64) as u8;
            }
        }
    }

    /// Puts the hops of the next group of a list into that, given how many tiles it has.
    #[inline(always)]
    pub(super) fn close_group<const BY: usize>(&mut self, tiles: usize, list: &mut HopList) {
        let first = list.first + list.starts.len() - 1;
        self.closed.resize(self.closed.len().max(tiles), Vec::new());
        for (hop, picks) in self.open.0.drain(..).zip(self.open.1.drain(..)) {
            let shuffle = self.shuffles.insert_full(picks).0 as u32;
            self.closed[hop.tiles[BY] as usize - first].push(Hop { shuffle, ..hop });
        }
        for hops in &mut self.closed[..tiles] {
            list.hops.append(hops);
            list.starts.push(list.hops.len());
        }
    }
}

#[cold]
fn work_out(
    [before, after]: [&ReferenceLabels; 2],
    how: LabelStep,
    word: Option<u32>,
    shuffles: &mut AllPicks,
) -> Vec<Hop> {
    let places =
        word.map_or(0..before.len(), |word| 64 * word as usize..before.len().min(64 * (word as usize + 1)));
    let (labels, mut all) = (&before.list[places.clone()], Vec::<(Hop, RowPicks)>::new());
    let mut changed = vec![0; labels.len()];
    for officer in 0..after.officers {
        let origin = how.origins >> (4 * officer) & 15;
        for (new, &label) in changed.iter_mut().zip(labels) {
            let bits =
                if origin == PROMOTED { how.promotion.into() } else { type_bits(label, origin as usize) };
            *new |= (bits as u32) << (2 * officer);
        }
    }
    for ((place, &label), new) in places.zip(labels).zip(changed) {
        let can_move = |[officer, movement]: [u8; 2]| {
            Movement::POSSIBLE[usize::from(movement)].suits(type_bits(label, officer.into()))
        };
        let Some(new) = how.moved.is_none_or(can_move).then(|| after.place(new)).flatten() else { continue };
        let (before, after) = ((place / 64) as u32, (new / 64) as u32);
        let earlier = all
            .iter()
            .rev()
            .take_while(|(hop, _)| hop.tiles[0] == before)
            .position(|(hop, _)| hop.tiles[1] == after);
        if earlier.is_none() {
            all.push((Hop { tiles: [before, after], ..Hop::default() }, RowPicks([u8::MAX; 64])));
        }
        let at = all.len() - 1 - earlier.unwrap_or(0);
        all[at].0.rows |= 1 << (place % 64);
        all[at].1.0[place % 64] = (new % 64) as u8;
    }
    all.into_iter().map(|(hop, picks)| Hop { shuffle: shuffles.insert_full(picks).0 as u32, ..hop }).collect()
}
