//! Following single changes back to the parents that they affect.
//!
//! A quiet move can be taken back, so the parents of a child are where the same side's moves would lead from it.
//! Nearly every read here misses the cache. So the work goes in stages, each of which asks for what the next reads.

use super::mail::{ChangedChild, Mailboxes};
use crate::chess::{Square, Symmetry};
use crate::engine::kernel::{Kernel, prefetch};
use crate::engine::layout::{Group, Lane, Stage};
use crate::format::code::{DRAW, ILLEGAL};
use crate::index::subsets::{below, ones, rank};
use crate::index::{Lineup, MoveKind, Turned};

/// So many changes go through the stages together.
const TOGETHER: usize = 32;

/// A position of the group that a change may affect.
#[derive(Clone, Copy)]
struct Affected {
    /// The position, with the value of the child that has changed.
    position: ChangedChild,
    /// First the place of its band, and then its offset in the group.
    at: usize,
}

/// A child of a candidate that may be lost.
#[derive(Clone, Copy)]
struct ChildPlace {
    candidate: u32,
    slot: u32,
    band: usize,
    /// Its offset, at first without that of its row.
    at: usize,
}

#[derive(Default)]
pub(crate) struct SparseScratch {
    candidates: Vec<Affected>,
    /// Those that are lost unless another child saves them, and the best child of each.
    doubtful: Vec<Affected>,
    best: Vec<u8>,
    children: Vec<ChildPlace>,
}

/// A sparse visit to one group.
pub(crate) struct SparseVisit<'a, S> {
    pub(crate) stage: Stage<'a, S>,
    pub(crate) group: &'a Group,
    /// Those of the whole side.
    pub(crate) exits: &'a [u8],
    /// All values of the other side, and its mail.
    pub(crate) children: &'a [u8],
    pub(crate) mail: &'a Mailboxes,
}

impl<S: Kernel> SparseVisit<'_, S> {
    /// Brings the group's values up to date with some changes.
    pub(crate) fn run(&self, changes: &[ChangedChild], values: &mut [u8], scratch: &mut SparseScratch) {
        self.stage.simd.vectorize(
            #[inline(always)]
            || {
                let mut waiters = [Turned::default(); 8];
                for &symmetry in &self.stage.slice.symmetries {
                    waiters[symmetry.index()] =
                        self.stage.engine.turner.officers(symmetry, self.group.waiter.officers);
                }
                for changes in changes.chunks(TOGETHER) {
                    self.find_parents(changes, values, &mut scratch.candidates);
                    self.take_wins(values, scratch);
                    self.take_losses(&waiters, values, scratch);
                }
            },
        );
    }

    #[inline(always)]
    fn find_parents(&self, changes: &[ChangedChild], values: &[u8], candidates: &mut Vec<Affected>) {
        let (side, group) = (self.stage.side, self.group);
        candidates.clear();
        for &change in changes {
            self.each_move(
                change,
                #[inline(always)]
                |set, mover, slot| {
                    let at = side.band(group, set, mover.king) + slot as usize / 64;
                    side.prefetch(at);
                    candidates.push(Affected { position: ChangedChild { mover, slot, ..change }, at });
                },
            );
        }
        let mut legal = 0;
        for number in 0..candidates.len() {
            let Affected { position, at } = candidates[number];
            let (band, slot) = (side.bands[at], position.slot as usize);
            let at = band.row(slot) * side.waiter.stride + position.column as usize;
            prefetch(values.as_ptr(), at);
            candidates[legal] = Affected { position, at };
            legal += usize::from(band.has(slot));
        }
        candidates.truncate(legal);
    }

    /// A child that is lost gives a win, unless there is one as fast. A child that is won matters to a draw, and
    /// to a loss that it may have been the slowest way to.
    #[inline(always)]
    fn take_wins(&self, values: &mut [u8], SparseScratch { candidates, doubtful, .. }: &mut SparseScratch) {
        doubtful.clear();
        for candidate in candidates.iter() {
            let (old, by_child) =
                (values[candidate.at], self.stage.engine.own_byte.given(candidate.position.value));
            if by_child < old.min(DRAW) {
                self.set(candidate, by_child, values);
            } else if (DRAW..by_child).contains(&old) {
                prefetch(self.exits.as_ptr(), self.group.start + candidate.at);
                doubtful.push(*candidate);
            }
        }
        doubtful.retain(|candidate| self.exits[self.group.start + candidate.at] < DRAW);
    }

    #[inline(always)]
    fn take_losses(&self, waiters: &[Turned; 8], values: &mut [u8], scratch: &mut SparseScratch) {
        let (SparseScratch { doubtful, best, children, .. }, Stage { engine, side, twin, .. }) =
            (scratch, self.stage);
        children.clear();
        best.clear();
        for (number, candidate) in (0..).zip(doubtful.iter()) {
            best.push(self.exits[self.group.start + candidate.at]);
            let waiter = side.waiter.in_column(candidate.position.column as usize, self.group.waiter.king);
            self.each_move(
                candidate.position,
                #[inline(always)]
                |_, mover, slot| children.extend(self.locate(number, (mover, slot), waiter, waiters)),
            );
        }
        for child in children.iter_mut() {
            let (band, slot) = (twin.bands[child.band], child.slot as usize);
            let at = child.at + band.row(slot) * side.mover.stride;
            child.at = std::hint::select_unpredictable(band.has(slot), at, 0);
            prefetch(self.children.as_ptr(), child.at);
        }
        for child in children.iter() {
            let best = &mut best[child.candidate as usize];
            *best = self.children[child.at].max(*best);
        }
        for (candidate, &best) in doubtful.iter().zip(best.iter()) {
            if best != ILLEGAL && engine.own_byte.given(best) != values[candidate.at] {
                self.set(candidate, engine.own_byte.given(best), values);
            }
        }
    }

    /// The child in which each side has a placement and a slot, unless the kings touch.
    #[inline(always)]
    fn locate(
        &self,
        candidate: u32,
        (mover, slot): (Lineup, u32),
        (waiter_king, waiter_slot): (Square, usize),
        waiters: &[Turned; 8],
    ) -> Option<ChildPlace> {
        let Stage { engine, side, twin, .. } = self.stage;
        let (home, turner) = (twin.home(mover), &engine.turner);
        let (symmetry, group): (Symmetry, _) = (home.symmetry(), &twin.groups[home.group as usize]);
        let (waiter, king) = (waiters[symmetry.index()], turner.square(symmetry, waiter_king));
        let column = side.mover.first_column(turner.square(symmetry, mover.king))
            + side.mover.labels.reordered(slot as usize, turner.officers(symmetry, mover.officers).forth);
        let slot = side.waiter.labels.reordered(waiter_slot, waiter.forth);
        let band = twin.band(group, group.set(waiter.squares), king) + slot / 64;
        twin.prefetch(band);
        group.kings.contains(king).then_some(ChildPlace {
            candidate,
            slot: slot as u32,
            band,
            at: group.start + column,
        })
    }

    #[inline(always)]
    fn set(&self, &Affected { position, at }: &Affected, value: u8, values: &mut [u8]) {
        values[at] = value;
        let (slot, column) = (position.slot as usize, position.column as usize);
        self.mail.post(&self.stage, Lane { group: self.group, mover: position.mover, slot, column }, value);
    }

    /// Calls `visit` with the number of the set, the placement and the slot after each quiet move.
    #[inline(always)]
    fn each_move(
        &self,
        ChangedChild { mover, slot, .. }: ChangedChild,
        mut visit: impl FnMut(usize, Lineup, u32),
    ) {
        const KINDS: [MoveKind; 4] =
            [MoveKind::Straight, MoveKind::Straight, MoveKind::Diagonal, MoveKind::Jump];
        let (Stage { engine, side, .. }, group) = (self.stage, self.group);
        let (places, empty) =
            (mover.officers.places_among(group.open), group.open - mover.officers - mover.king);
        for king in (engine.attacks.king(mover.king) & group.kings & empty).iter() {
            visit(rank(places) as usize, Lineup { king, ..mover }, slot);
        }
        let (label, slot) = (side.mover.labels.all()[slot as usize], slot as usize);
        for (place, (from, bit)) in mover.officers.iter().zip(ones(places)).enumerate() {
            let ([straight, diagonal, jump], digit) =
                (engine.attacks.by_kind(from, !empty), label.digit(place));
            for to in ([straight | diagonal, straight, diagonal, jump][digit] & empty).iter() {
                let (staying, bit) = (places ^ 1 << bit, group.open.below(to));
                let code = side.mover.code(place, below(staying, bit), KINDS[digit]);
                let slot = side.mover.moves(code, slot / 64).after[slot % 64];
                visit(
                    rank(staying | 1 << bit) as usize,
                    Lineup { officers: (mover.officers - from) | to, ..mover },
                    slot,
                );
            }
        }
    }
}
