//! Following single positions that have been decided back to their parents.
//!
//! Nearly every read here misses the cache. So the work goes in stages, each of which asks for what the next reads.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::state;
use crate::chess::Symmetry;
use crate::engine::kernel::{Kernel, prefetch};
use crate::engine::layout::Camp;
use crate::engine::planes::layout::{Lineups, PlaneSide, PlaneStage, each_move};
use crate::format::planes::{BitPlace, LANES};
use crate::index::Lineup;
use crate::index::subsets::ones;

/// So many positions go through the stages together.
const TOGETHER: usize = 32;

/// Some positions of one row that have been decided.
#[derive(Clone, Copy)]
pub(super) struct Decided {
    /// The mover's and the waiter's.
    pub(super) groups: [u32; 2],
    /// Its place in its block, and that of its tile in the group.
    pub(super) row: u32,
    pub(super) word: u32,
    pub(super) lanes: u64,
    pub(super) lost: u64,
}

/// All that a round has decided, unless that is too much to be worth following.
pub(super) struct Changes {
    all: Mutex<Vec<Decided>>,
    /// For how many more positions there is room.
    room: AtomicIsize,
}

impl Changes {
    /// A thread hands them in once it has so many.
    pub(super) const AT_A_TIME: usize = 256;

    pub(super) fn with_room(positions: usize) -> Changes {
        Changes { all: Mutex::default(), room: AtomicIsize::new(positions as isize) }
    }

    #[inline(always)]
    pub(super) fn is_open(&self) -> bool {
        self.room.load(Relaxed) >= 0
    }

    /// Takes some out of a list.
    pub(super) fn post(&self, decided: &mut Vec<Decided>) {
        if !decided.is_empty() {
            self.room.fetch_sub(decided.iter().map(|it| it.lanes.count_ones() as isize).sum(), Relaxed);
            self.all.lock().append(decided);
        }
    }

    pub(super) fn into_list(self) -> Option<Vec<Decided>> {
        self.is_open().then(|| self.all.into_inner())
    }
}

/// One side's men with their types.
#[derive(Clone, Copy)]
struct Men {
    lineup: Lineup,
    slot: usize,
}

/// A position that is being looked up.
#[derive(Clone, Copy)]
struct BitProbe {
    /// The mover's group and the waiter's, and his place in it.
    groups: [u32; 2],
    places: [u32; 2],
    /// The place of its block, and then that of its bits.
    block: u32,
    at: BitPlace,
    /// For a parent, whether its child is lost. For a child, which parent it has.
    tag: u32,
}

/// A position that is decided, and where its side has it.
pub(super) struct Decision {
    at: BitPlace,
    decided: Decided,
}

#[derive(Default)]
pub(crate) struct SparseLists {
    parents: Vec<BitProbe>,
    children: Vec<BitProbe>,
    is_held: Vec<bool>,
}

/// A round that only reads both sides.
pub(super) struct SparseRound<'a, S> {
    pub(super) stage: PlaneStage<'a, S>,
    pub(super) bytes: &'a [u8],
    pub(super) children: &'a [u8],
}

impl<S: Kernel> SparseRound<'_, S> {
    /// The parents that some decided children decide. One may come several times.
    pub(super) fn run(&self, changes: &[Decided], lists: &mut SparseLists) -> Vec<Decision> {
        let mut verdicts = Vec::new();
        self.stage.simd.vectorize(
            #[inline(always)]
            || {
                for changes in changes.chunks(TOGETHER) {
                    lists.parents.clear();
                    for change in changes {
                        for lane in ones(change.lanes) {
                            self.find_parents(change, lane, &mut lists.parents);
                        }
                    }
                    self.decide(lists, &mut verdicts);
                }
            },
        );
        verdicts
    }

    #[inline(always)]
    fn find_parents(&self, change: &Decided, lane: usize, parents: &mut Vec<BitProbe>) {
        let side = self.stage.side;
        let waiter = men_at(side.waiters, change.groups[0], change.row);
        let mover = men_at(side.movers, change.groups[1], change.word * LANES as u32 + lane as u32);
        for symmetry in side.slice.symmetries() {
            let kings = side.frames.against(side.engine.turner.square(symmetry, waiter.lineup.king));
            if kings.is_empty() {
                continue;
            }
            let (waiter, mover) =
                (self.turned(side.waiter, symmetry, waiter), self.turned(side.mover, symmetry, mover));
            let column = place_of(side.waiters, waiter);
            self.each_quiet_move(
                mover,
                waiter.lineup,
                #[inline(always)]
                |before| {
                    if kings.contains(before.lineup.king) {
                        parents.push(probe(
                            side,
                            [place_of(side.movers, before), column],
                            (change.lost >> lane & 1) as u32,
                        ));
                    }
                },
            );
        }
    }

    /// A child that is lost gives a win. One that is won makes an open parent lost, unless another child holds it.
    #[inline(always)]
    fn decide(
        &self,
        SparseLists { parents, children, is_held }: &mut SparseLists,
        verdicts: &mut Vec<Decision>,
    ) {
        let PlaneStage { side, twin, .. } = self.stage;
        find_rows(side, self.bytes, parents);
        keep(
            parents,
            #[inline(always)]
            |parent| {
                let bits = parent.at.get(self.bytes);
                state::undecided(bits) & (bits[0] | (parent.tag != 0))
            },
        );
        children.clear();
        for (number, parent) in (0..).zip(parents.iter()).filter(|(_, parent)| parent.tag == 0) {
            let mover = men_at(side.movers, parent.groups[0], parent.places[0]);
            let waiter = men_at(side.waiters, parent.groups[1], parent.places[1]);
            self.each_quiet_move(
                mover,
                waiter.lineup,
                #[inline(always)]
                |after| {
                    let symmetry =
                        side.slice.turning(twin.frames.leading, [waiter.lineup.king, after.lineup.king]);
                    let row = place_of(side.waiters, self.turned(side.waiter, symmetry, waiter));
                    children.push(probe(
                        twin,
                        [row, place_of(side.movers, self.turned(side.mover, symmetry, after))],
                        number,
                    ));
                },
            );
        }
        find_rows(twin, self.children, children);
        is_held.clear();
        is_held.resize(parents.len(), false);
        for child in children.iter() {
            is_held[child.tag as usize] |= state::sorted(child.at.get(self.children))[0];
        }
        for (&BitProbe { groups, places: [row, column], at, tag, .. }, _) in
            parents.iter().zip(&*is_held).filter(|(_, is_held)| !**is_held)
        {
            let (word, lanes) = (column / LANES as u32, 1 << (column as usize % LANES));
            verdicts.push(Decision {
                at,
                decided: Decided { groups, row, word, lanes, lost: if tag == 0 { lanes } else { 0 } },
            });
        }
    }

    #[inline(always)]
    fn turned(&self, camp: &Camp, symmetry: Symmetry, men: Men) -> Men {
        if symmetry == Symmetry::IDENTITY {
            return men;
        }
        let turner = &self.stage.side.engine.turner;
        let turned = turner.officers(symmetry, men.lineup.officers);
        let lineup = Lineup { officers: turned.squares, king: turner.square(symmetry, men.lineup.king) };
        Men { lineup, slot: camp.labels.reordered(men.slot, turned.forth) }
    }

    #[inline(always)]
    fn each_quiet_move(&self, Men { lineup, slot }: Men, waiter: Lineup, mut visit: impl FnMut(Men)) {
        let side = self.stage.side;
        each_move(
            (side.engine, side.mover),
            lineup,
            side.movers.pawns | waiter.men(),
            #[inline(always)]
            |played| {
                let moves = side.mover.moves(played.code, slot / LANES);
                if moves.able >> (slot % LANES) & 1 != 0 {
                    visit(Men { lineup: played.after, slot: moves.after[slot % LANES] as usize });
                }
            },
        );
    }
}

/// Sets the bits of some verdicts, and lists those that are new.
pub(super) fn apply(verdicts: &[Decision], bytes: &mut [u8], changes: &mut Vec<Decided>) {
    for (place, &Decision { at, decided }) in verdicts.iter().enumerate() {
        if let Some(later) = verdicts.get(place + TOGETHER) {
            prefetch(bytes.as_ptr(), later.at.byte);
        }
        if state::undecided(at.get(bytes)) {
            at.set(bytes, [decided.lost != 0; 2]);
            changes.push(decided);
        }
    }
}

#[inline(always)]
fn men_at(lineups: &Lineups, group: u32, place: u32) -> Men {
    let (lineup, slot) = lineups.at(group as usize, place as usize);
    Men { lineup, slot }
}

/// The inverse of [`men_at`].
#[inline(always)]
fn place_of(lineups: &Lineups, Men { lineup, slot }: Men) -> (u32, u32) {
    let spot = lineups.spot(lineup);
    (spot.group() as u32, (spot.first() + slot) as u32)
}

#[inline(always)]
fn probe(side: &PlaneSide, [mover, waiter]: [(u32, u32); 2], tag: u32) -> BitProbe {
    side.blocks[waiter.0 as usize].prefetch_place(mover.0 as usize);
    BitProbe {
        groups: [mover.0, waiter.0],
        places: [mover.1, waiter.1],
        block: 0,
        at: BitPlace::default(),
        tag,
    }
}

/// Finds the rows of some probes and asks for them. Those that have none are dropped.
#[inline(always)]
fn find_rows(side: &PlaneSide, bytes: &[u8], probes: &mut Vec<BitProbe>) {
    keep(
        probes,
        #[inline(always)]
        |probe| {
            let (blocks, word) = (&side.blocks[probe.groups[1] as usize], probe.places[0] as usize / LANES);
            let place = blocks.place(probe.groups[0] as usize);
            probe.block = place.unwrap_or(0) as u32;
            blocks.prefetch_band(probe.block as usize + word);
            place.is_some()
        },
    );
    keep(
        probes,
        #[inline(always)]
        |probe| {
            let ([row, column], group) = (probe.places.map(|place| place as usize), probe.groups[1] as usize);
            let band = side.blocks[group].band(probe.block as usize + row / LANES);
            let start = side.starts[group * side.waiter.words + column / LANES]
                + band.first_row as usize * side.runs();
            probe.at = BitPlace::new(start, band.legal, row % LANES, column % LANES);
            prefetch(bytes.as_ptr(), probe.at.byte);
            prefetch(bytes.as_ptr(), probe.at.byte + band.legal.count_ones() as usize);
            band.has(row)
        },
    );
}

/// Like `retain_mut`, but without a branch, which would be mispredicted.
#[inline(always)]
fn keep(probes: &mut Vec<BitProbe>, mut is_kept: impl FnMut(&mut BitProbe) -> bool) {
    let mut kept = 0;
    for place in 0..probes.len() {
        let mut probe = probes[place];
        let stays = is_kept(&mut probe);
        probes[kept] = probe;
        kept += usize::from(stays);
    }
    probes.truncate(kept);
}
