//! A batch of groups, the frames that it reads, and the memory that its inboxes take.

use std::ops::Range;
use std::sync::OnceLock;

use super::reference::blocks::ReferenceBlock;
use super::reference::board::ReferenceBoard;
use super::reference::order::ReferenceOrder;
use super::reference::sets::{image_of, members};
use super::shape::GroupShape;
use super::supply::Supply;
use super::transition::{CapturedOfficer, Change, DoubleSteps, Purpose, Transition};
use super::turned::{TurnedSet, TurnedSets};

/// What a block takes in an inbox beside its rows and their set.
pub(super) const ADDRESS_BYTES: usize = 8;
/// Blocks of up to so many values are sent as entries, which take so many bytes each.
const SMALL_BLOCK: usize = 24;
const ENTRY_BYTES: usize = 8;
/// A batch with a single frame is cut into no more parts than this, since each reads all its pages.
const MOST_PARTS: usize = 16;

/// A square of the waiting king, and a set of squares of the mover's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct KingSquares {
    pub(super) waiting: usize,
    pub(super) movers: u64,
}

/// The sets of waiting officers whose numbers leave a remainder, when divided by a power of two.
#[derive(Clone, Copy)]
pub(super) struct GroupPart {
    remainder: usize,
    divisor: usize,
}

impl GroupPart {
    #[inline(always)]
    pub(super) fn has(self, group: usize) -> bool {
        group & (self.divisor - 1) == self.remainder
    }
}

/// Some groups with the same pawns.
#[derive(Clone)]
pub(super) struct ReferenceBatch {
    pub(super) pawns: [u64; 2],
    pub(super) kings: Vec<KingSquares>,
    pub(super) part: GroupPart,
}

impl ReferenceBatch {
    pub(super) fn new(pawns: [u64; 2], kings: Vec<KingSquares>) -> ReferenceBatch {
        ReferenceBatch { pawns, kings, part: GroupPart { remainder: 0, divisor: 1 } }
    }

    /// The legal frames with some pawns in which no symmetry makes the kings lower, the waiting one first. Those
    /// of all placements are images of the stored frames, one of each.
    pub(super) fn whole(order: &ReferenceOrder, pawns: [u64; 2]) -> ReferenceBatch {
        let (board, taken) = (order.board, pawns[0] | pawns[1]);
        let kings = members(board.all() & !taken & !board.pawn_attacks(pawns[0], true)).map(|waiting| {
            let movers = members(board.apart_from(waiting) & !taken);
            let movers = movers.filter(|&king| order.lowest([waiting, king]).0 == 0);
            KingSquares { waiting, movers: movers.map(|king| 1 << king).sum() }
        });
        ReferenceBatch::new(pawns, kings.filter(|kings| kings.movers != 0).collect())
    }

    /// How many frames it has.
    pub(super) fn frames(&self) -> f64 {
        f64::from(self.kings.iter().map(|kings| kings.movers.count_ones()).sum::<u32>())
            / self.part.divisor as f64
    }

    /// Two batches that make this one, if it has so many `groups` for each waiting king. The first ways to cut
    /// it make the halves read the fewest pages twice.
    pub(super) fn halves(&self, groups: usize) -> Option<[ReferenceBatch; 2]> {
        let with = |kings: &[KingSquares]| ReferenceBatch::new(self.pawns, kings.to_vec());
        match self.kings[..] {
            [_, _, ..] => Some(<[_; 2]>::from(self.kings.split_at(self.kings.len() / 2)).map(with)),
            [KingSquares { waiting, movers }] if movers.count_ones() > 1 => {
                let low: u64 = members(movers).take(movers.count_ones() as usize / 2).map(|at| 1 << at).sum();
                Some([low, movers ^ low].map(|movers| with(&[KingSquares { waiting, movers }])))
            }
            _ => (2 * self.part.divisor <= groups.min(MOST_PARTS)).then(|| {
                let GroupPart { remainder, divisor } = self.part;
                let parts = [remainder, remainder + divisor]
                    .map(|remainder| GroupPart { remainder, divisor: 2 * divisor });
                parts.map(|part| ReferenceBatch { part, ..self.clone() })
            }),
        }
    }
}

/// All that the groups of some tables read.
pub(super) struct Supplies<'a> {
    pub(super) shape: GroupShape<'a>,
    pub(super) all: Vec<Supply<'a>>,
    /// For each of them and each symmetry, both sides' sets, once entries are sent that way.
    pub(super) turned: Vec<[OnceLock<[TurnedSets; 2]>; 8]>,
    /// The places of those that each [`Change`] leads to, unless the moves are not looked at.
    pub(super) after: Option<[Range<usize>; Change::COUNT]>,
    /// The place of the tables themselves, if they are stored.
    pub(super) own: Option<usize>,
    pub(super) double_steps: &'a DoubleSteps<'a>,
}

/// A frame of a supply, and what a batch does with its blocks.
#[derive(Clone, Copy)]
pub(super) struct ReferenceRoute {
    /// The frame: the supply's place, and the numbers of a placement and a pair of kings in it.
    pub(super) supply: u32,
    pub(super) placement: usize,
    pub(super) pair: u16,
    /// What takes the batch's squares to the supply's.
    pub(super) symmetry: u8,
    /// The places of the moves among [`Itinerary::transitions`], and of the waiting king in the batch.
    pub(super) transition: u8,
    pub(super) slot: u8,
    /// The square of the mover's king after the moves.
    pub(super) king: u8,
}

/// The frames that a batch reads.
pub(super) struct Itinerary<'a> {
    pub(super) batch: &'a ReferenceBatch,
    pub(super) supplies: &'a Supplies<'a>,
    pub(super) transitions: Vec<Transition>,
    /// In the order of their frames.
    pub(super) routes: Vec<ReferenceRoute>,
}

impl<'a> Supplies<'a> {
    fn transitions(&self, pawns: [u64; 2]) -> Vec<Transition> {
        let ReferenceOrder { board, tables, .. } = &self.shape.order;
        let mut all = if self.after.is_some() { Transition::all(board, tables, pawns) } else { Vec::new() };
        all.extend(self.own.map(|_| Transition::staying(pawns)));
        all.retain(|transition| !self.of(transition).is_empty());
        all
    }

    /// Whether the blocks after some moves are sent a value at a time.
    #[inline(always)]
    pub(super) fn go_as_entries(&self, transition: &Transition) -> bool {
        transition.keeps_officers() && self.shape.block_values() <= SMALL_BLOCK
    }

    /// The most bytes of the lists that all threads read.
    pub(super) fn list_bytes(&self) -> usize {
        let sets = self.shape.sets.iter().map(Vec::len).sum::<usize>() * self.shape.order.symmetries;
        let turned = if self.shape.block_values() <= SMALL_BLOCK { self.all.len() * sets } else { 0 };
        self.shape.bytes() + turned * size_of::<TurnedSet>()
    }

    /// The places of those that some moves lead to.
    fn of(&self, transition: &Transition) -> Range<usize> {
        match (transition.purpose, self.own, &self.after) {
            (Purpose::Stored, Some(own), _) => own..own + 1,
            (_, _, Some(after)) => after[transition.change.number()].clone(),
            _ => 0..0,
        }
    }

    pub(super) fn itinerary(&'a self, batch: &'a ReferenceBatch) -> Itinerary<'a> {
        let (transitions, mut routes) = (self.transitions(batch.pawns), Vec::new());
        for (number, transition) in (0..).zip(&transitions) {
            for place in self.of(transition) {
                let (supply, mover, mut placements) = (&self.all[place], transition.mover(), [None; 8]);
                for (slot, &KingSquares { waiting, movers }) in (0..).zip(&batch.kings) {
                    for king in members(transition.kings_after(supply.order.board, waiting, movers)) {
                        let (symmetry, pair) = supply.turning(by_side(mover, [king, waiting]), mover);
                        let placement = placements[symmetry].get_or_insert_with(|| {
                            // A derived supply has the mover's pawns going up, whatever his colour.
                            let flip = if supply.is_derived() {
                                supply.order.white * ReferenceBoard::FLIP
                            } else {
                                0
                            };
                            supply.order.placement(pawns_in(supply, transition, symmetry ^ flip))
                        });
                        routes.push(ReferenceRoute {
                            supply: place as u32,
                            placement: *placement,
                            pair: pair as u16,
                            symmetry: symmetry as u8,
                            transition: number,
                            slot,
                            king: king as u8,
                        });
                    }
                }
            }
        }
        routes.sort_unstable_by_key(|route| {
            u128::from(route.supply) << 80 | (route.placement as u128) << 16 | u128::from(route.pair)
        });
        Itinerary { batch, supplies: self, transitions, routes }
    }

    /// The bytes of a batch's inboxes if no officer gave check. Few rows are legal in large tables, which leaves
    /// room for the inboxes to grow in steps.
    pub(super) fn inbox_bytes(&self, batch: &ReferenceBatch) -> usize {
        let bytes = |transition: &Transition, supply: &Supply| {
            let (order, board) = (&supply.order, supply.order.board);
            let (movers, free) = (order.labels[transition.mover()].officers, order.free_squares().max(1));
            let copies = match transition.captured {
                CapturedOfficer::UnderOfficer => order.per_frame * movers,
                _ if transition.entered != 0 => order.per_frame * movers / free,
                _ => order.per_frame,
            };
            let rows: u32 = supply.wanted[0].iter().map(|word| word.count_ones()).sum();
            let block = match self.go_as_entries(transition) {
                true => self.shape.block_values() * ENTRY_BYTES,
                false => {
                    ADDRESS_BYTES + size_of_val(&*supply.wanted[0]) + rows as usize * supply.columns.len()
                }
            };
            let kings =
                batch.kings.iter().map(|kings| transition.kings_after(board, kings.waiting, kings.movers));
            let frames = kings.map(u64::count_ones).sum::<u32>() as usize;
            frames.saturating_mul(
                copies.saturating_mul(block) / batch.part.divisor + size_of::<ReferenceRoute>(),
            )
        };
        let transitions = self.transitions(batch.pawns);
        let each =
            transitions.iter().flat_map(|it| self.all[self.of(it)].iter().map(|supply| bytes(it, supply)));
        each.fold(0, usize::saturating_add)
    }

    /// Whether a batch's waiting kings need the same frames: those of a derived table, or those that the last
    /// pawn leads to, which have more symmetries.
    pub(super) fn are_shared_by_kings(&self, pawns: [u64; 2]) -> bool {
        let promotes_last = |it: &Transition| it.promoted() != 0 && it.pawns == [0, 0];
        self.all.iter().any(Supply::is_derived) || self.transitions(pawns).iter().any(promotes_last)
    }
}

impl Itinerary<'_> {
    /// The supply of a route, and its moves.
    #[inline(always)]
    pub(super) fn ends(&self, route: &ReferenceRoute) -> (&Supply<'_>, &Transition) {
        (&self.supplies.all[route.supply as usize], &self.transitions[usize::from(route.transition)])
    }

    /// For each side of a route's supply, what its sets of officers are in the groups.
    #[inline(always)]
    pub(super) fn turned_sets(&self, route: &ReferenceRoute) -> &[TurnedSets; 2] {
        let ((supply, transition), shape) = (self.ends(route), &self.supplies.shape);
        self.supplies.turned[route.supply as usize][usize::from(route.symmetry)].get_or_init(|| {
            [0, 1].map(|side| {
                let ours = side ^ transition.mover();
                let step = [shape.row_step, shape.column_step][ours];
                TurnedSets::new(supply, side, route.symmetry.into(), &shape.order.labels[ours], step)
            })
        })
    }

    /// Tells whether the moves of a route can lead to a block.
    #[inline(always)]
    pub(super) fn filter(&self, route: &ReferenceRoute) -> impl Fn(&ReferenceBlock) -> bool + use<> {
        let (supply, transition) = self.ends(route);
        let (images, mover) = (&supply.order.board.images[usize::from(route.symmetry)], transition.mover());
        let (vacated, entered) = (image_of(transition.vacated, images), image_of(transition.entered, images));
        #[inline(always)]
        move |&ReferenceBlock { officers, .. }| {
            vacated | entered == 0 || (officers[0] | officers[1]) & vacated | entered & !officers[mover] == 0
        }
    }

    /// The pawns of a route's frame, as its supply has them.
    pub(super) fn pawns_of(&self, route: &ReferenceRoute) -> [u64; 2] {
        let (supply, transition) = self.ends(route);
        pawns_in(supply, transition, route.symmetry.into())
    }

    /// The same for its kings.
    pub(super) fn kings_of(&self, route: &ReferenceRoute) -> [usize; 2] {
        let (supply, transition) = self.ends(route);
        let kings = [route.king.into(), self.batch.kings[usize::from(route.slot)].waiting];
        let images = &supply.order.board.images[usize::from(route.symmetry)];
        by_side(transition.mover(), kings).map(|king| images[king].into())
    }

    /// The places of the routes from each placement of each supply.
    pub(super) fn by_placement(&self) -> impl Iterator<Item = Range<usize>> {
        let runs =
            self.routes.chunk_by(|one, next| (one.supply, one.placement) == (next.supply, next.placement));
        runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end))
    }

    /// Those of one placement's routes that come from a pair of kings.
    pub(super) fn with_pair(&self, routes: &Range<usize>, pair: usize) -> Range<usize> {
        let all = &self.routes[routes.clone()];
        // In a small table the next frame is mostly the one that is asked for.
        let skipped = match all.first() {
            Some(first) if usize::from(first.pair) < pair => {
                all.partition_point(|it| usize::from(it.pair) < pair)
            }
            _ => 0,
        };
        let count = all[skipped..].iter().take_while(|it| usize::from(it.pair) == pair).count();
        routes.start + skipped..routes.start + skipped + count
    }
}

/// Turns a pair that has a group's mover first into one that has him as some side, or back.
#[inline(always)]
pub(super) fn by_side<T>(mover: usize, [first, second]: [T; 2]) -> [T; 2] {
    if mover == 0 { [first, second] } else { [second, first] }
}

fn pawns_in(supply: &Supply, transition: &Transition, symmetry: usize) -> [u64; 2] {
    let images = &supply.order.board.images[symmetry];
    by_side(transition.mover(), transition.pawns).map(|pawns| image_of(pawns, images))
}
