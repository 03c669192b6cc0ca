//! Evaluating the groups of a batch on some threads: first the blocks are delivered, and then they are used.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::batch::{Itinerary, KingSquares, ReferenceBatch, Supplies};
use super::cache::PageCache;
use super::delivery::{Inboxes, Mail};
use super::group::ReferenceGroup;
use super::group::relabel::Relabeller;
use super::reference::blocks::{FrameBlocks, FrameMen};
use super::reference::order::ReferenceOrder;
use super::shape::GroupShape;
use super::supply::{Supply, SupplyFinder};
use super::transition::{Change, Purpose};
use crate::Result;
use crate::format::TableSet;
use crate::machine::with_idle_threads;
use crate::processor::{Processor, vectorised};

/// A batch larger than this only takes more memory and misses the processor's caches more, unless its waiting
/// kings read the same pages.
pub(super) const AMPLE_BATCH: usize = 2 << 20;
/// A thread takes at most so many pages or groups at a time.
const MOST_TASKS: usize = 64;

/// Is told what further part of some work is done, and ends the work by failing.
pub(super) type Advance<'a> = dyn Fn(f64) -> Result<()> + Sync + 'a;

/// The memory of the threads that share a batch.
pub(super) struct Team<'a> {
    cache: &'a PageCache,
    /// What the inboxes of a batch may take.
    most_bytes: usize,
    /// For each thread.
    blocks: Vec<FrameBlocks>,
    inboxes: Vec<Inboxes>,
    groups: Vec<ReferenceGroup>,
    /// The same again, for the derived tables that a batch reads.
    deriving: Option<Box<Team<'a>>>,
}

impl<'a> Team<'a> {
    pub(super) fn new(threads: usize, cache: &'a PageCache, most_bytes: usize) -> Team<'a> {
        Team {
            cache,
            most_bytes,
            blocks: (0..threads).map(|_| FrameBlocks::default()).collect(),
            inboxes: (0..threads).map(|_| Inboxes::default()).collect(),
            groups: (0..threads).map(|_| ReferenceGroup::default()).collect(),
            deriving: None,
        }
    }
}

/// The means to find the values of some tables.
pub(super) struct GroupEvaluator<'a> {
    pub(super) supplies: Supplies<'a>,
    /// For each supply that is derived.
    derived: Vec<Option<GroupEvaluator<'a>>>,
}

impl<'a> GroupEvaluator<'a> {
    /// `own` has the tables as they are stored. If the values are not to be found `by_moves`, they are those.
    pub(super) fn new(
        tables: &TableSet,
        own: Option<Supply<'a>>,
        by_moves: bool,
        finder: &mut SupplyFinder<'a, '_>,
    ) -> Result<GroupEvaluator<'a>> {
        let shape = GroupShape::new(ReferenceOrder::new(finder.board, tables.clone()));
        let (mut all, mut after) = (Vec::from_iter(own), by_moves.then_some([const { 0..0 }; Change::COUNT]));
        let own = (!all.is_empty()).then_some(0);
        for (number, places) in after.iter_mut().flatten().enumerate() {
            if let Some(tables) = Change::numbered(number).after(tables) {
                let start = all.len();
                all.extend(finder.find(&tables)?);
                *places = start..all.len();
            }
        }
        let derive = |supply: &Supply| {
            supply
                .is_derived()
                .then(|| GroupEvaluator::new(&supply.order.tables, None, true, finder))
                .transpose()
        };
        let derived = all.iter().map(derive).collect::<Result<_>>()?;
        let turned = all.iter().map(|_| Default::default()).collect();
        Ok(GroupEvaluator {
            supplies: Supplies { shape, all, turned, after, own, double_steps: finder.double_steps },
            derived,
        })
    }

    pub(super) fn shape(&self) -> &GroupShape<'a> {
        &self.supplies.shape
    }

    /// How many sets of waiting officers there are.
    pub(super) fn groups(&self) -> usize {
        self.shape().sets[1].len()
    }

    /// How many batches a team has in hand at a time: its own, and perhaps one of a derived table.
    pub(super) fn depth(&self) -> usize {
        1 + self.derived.iter().flatten().map(GroupEvaluator::depth).max().unwrap_or(0)
    }

    /// The bytes of the lists that all threads read.
    pub(super) fn shared_bytes(&self) -> usize {
        self.supplies.list_bytes()
            + self.derived.iter().flatten().map(GroupEvaluator::shared_bytes).sum::<usize>()
    }

    /// The bytes that each thread takes beside its parcels.
    pub(super) fn thread_bytes(&self) -> usize {
        let most = |of: fn(&Supply) -> usize| self.supplies.all.iter().map(of).max().unwrap_or(0);
        let labels = most(|supply| supply.order.labels[0].len().max(supply.order.labels[1].len()));
        let deriving = self.derived.iter().flatten().map(GroupEvaluator::thread_bytes).max().unwrap_or(0);
        let inboxes = self.groups() * Inboxes::GROUP_BYTES;
        self.shape().group_bytes(labels)
            + Relabeller::bytes(labels)
            + inboxes
            + 2 * most(|supply| supply.page_bytes())
            + deriving
    }

    /// The bytes of a batch on so many threads.
    pub(super) fn batch_bytes(&self, batch: &ReferenceBatch, threads: usize) -> usize {
        let inboxes = batch.kings.len().saturating_sub(1) * threads * self.groups() * Inboxes::GROUP_BYTES;
        self.supplies.inbox_bytes(batch).saturating_add(inboxes)
    }

    /// Cuts a batch into some that fit in `most_bytes`, as far as it can be cut.
    pub(super) fn divide(
        &self,
        batch: ReferenceBatch,
        threads: usize,
        most_bytes: usize,
    ) -> Vec<ReferenceBatch> {
        let bytes = self.batch_bytes(&batch, threads);
        let is_too_large = bytes > most_bytes
            || bytes > AMPLE_BATCH
                && batch.kings.len() > 1
                && !self.supplies.are_shared_by_kings(batch.pawns);
        match is_too_large.then(|| batch.halves(self.groups())).flatten() {
            Some(halves) => {
                halves.into_iter().flat_map(|half| self.divide(half, threads, most_bytes)).collect()
            }
            None => vec![batch],
        }
    }

    /// Calls `visit` with each group of a batch and its mail. Each of the team's threads has one of the `visitors`.
    pub(super) fn evaluate<V: Send>(
        &self,
        batch: &ReferenceBatch,
        team: &mut Team,
        visitors: &mut [V],
        visit: &(dyn Fn(&mut V, &mut ReferenceGroup, Mail) + Sync),
        advance: &Advance,
    ) -> Result<()> {
        let itinerary = &self.supplies.itinerary(batch);
        self.deliver(itinerary, team, &|part| advance(part / 2.0))?;
        let (inboxes, groups) = (&team.inboxes[..], self.groups());
        let mut seats: Vec<_> = team.groups.iter_mut().zip(visitors).collect();
        share(
            &mut seats,
            batch.kings.len() * groups,
            &|part| advance(part / 2.0),
            |(group, visitor), task| {
                let mail = Mail { itinerary, inboxes, slot: task / groups, group: task % groups };
                if batch.part.has(mail.group)
                    && group.evaluate(self.shape(), mail, self.supplies.after.is_some())?
                {
                    visit(visitor, group, mail);
                }
                Ok(())
            },
        )
    }

    /// Fills the team's inboxes.
    fn deliver(&self, itinerary: &Itinerary, team: &mut Team, advance: &Advance) -> Result<()> {
        let most_bytes = team.most_bytes / team.inboxes.len();
        for inboxes in &mut team.inboxes {
            inboxes.open(itinerary.batch.kings.len(), self.groups(), most_bytes);
        }
        // Each page once, with the routes from its placement.
        let mut pages: Vec<(Range<usize>, usize)> = Vec::new();
        for routes in itinerary.by_placement() {
            let supply = itinerary.routes[routes.start].supply as usize;
            if let Some(derived) = &self.derived[supply] {
                derived.deliver_derived(itinerary, routes, team, &|_| advance(0.0))?;
                continue;
            }
            let mut listed = 0;
            for route in &itinerary.routes[routes.clone()] {
                let needed = self.supplies.all[supply].pages_with(route.pair.into());
                pages.extend((listed.max(needed.start)..needed.end).map(|page| (routes.clone(), page)));
                listed = needed.end;
            }
        }
        let mut seats: Vec<_> = team.inboxes.iter_mut().zip(&mut team.blocks).collect();
        share(&mut seats, pages.len(), advance, |(inboxes, blocks), task| {
            deliver_page(itinerary, &pages[task], team.cache, blocks, inboxes)
        })?;
        team.inboxes.iter_mut().for_each(Inboxes::close);
        Ok(())
    }

    /// Works out the frames of these derived tables that some routes from one placement need, and delivers them.
    fn deliver_derived(
        &self,
        itinerary: &Itinerary,
        routes: Range<usize>,
        team: &mut Team,
        advance: &Advance,
    ) -> Result<()> {
        let (mut movers, mut routes_from) = ([0; 64], FxHashMap::default());
        for route in &itinerary.routes[routes.clone()] {
            let kings = itinerary.kings_of(route);
            movers[kings[1]] |= 1 << kings[0];
            routes_from.entry(kings).or_insert_with(|| itinerary.with_pair(&routes, route.pair.into()));
        }
        let kings = movers.into_iter().enumerate().map(|(waiting, movers)| KingSquares { waiting, movers });
        let pawns = itinerary.pawns_of(&itinerary.routes[routes.start]);
        let whole = ReferenceBatch::new(pawns, kings.filter(|kings| kings.movers != 0).collect());

        let visit = |inboxes: &mut Inboxes, group: &mut ReferenceGroup, _: Mail| {
            group.each_frame(self.shape(), |king, blocks, values| {
                inboxes.deliver(
                    itinerary,
                    routes_from[&[king, group.men.kings.waiting]].clone(),
                    blocks,
                    values,
                );
            });
        };
        let Team { cache, most_bytes, ref mut inboxes, .. } = *team;
        let deriving =
            team.deriving.get_or_insert_with(|| Box::new(Team::new(inboxes.len(), cache, most_bytes)));
        let batches = self.divide(whole, inboxes.len(), most_bytes);
        batches.iter().try_for_each(|batch| self.evaluate(batch, deriving, inboxes, &visit, advance))
    }
}

/// Takes the blocks of a page along some routes from its placement.
fn deliver_page(
    itinerary: &Itinerary,
    (routes, page): &(Range<usize>, usize),
    cache: &PageCache,
    blocks: &mut FrameBlocks,
    inboxes: &mut Inboxes,
) -> Result<()> {
    let first = &itinerary.routes[routes.start];
    let (supply, pawns) = (itinerary.ends(first).0, itinerary.pawns_of(first));

    let (order, offsets, mut end) = (&supply.order, supply.offsets_on(*page), 0);
    let (kings_of, mut rest, mut decoded) = (order.kings_among(pawns), routes.clone(), None);
    for (pair, kings) in order.pairs_of(&offsets).filter_map(|pair| Some((pair, kings_of(pair)?))) {
        let geometries = order.within_pair(&offsets, pair);
        end = vectorised!(Processor::chosen(), |_| blocks.cut(
            order,
            FrameMen { pawns, kings },
            geometries,
            end
        ));
        let routes = itinerary.with_pair(&rest, pair);
        rest.start = routes.end;
        // Most pages after a promotion have no officer on its square. The tables' own are read even without blocks.
        let needs_page = |route| {
            itinerary.ends(route).1.purpose == Purpose::Stored
                || blocks.list.iter().any(itinerary.filter(route))
        };
        if decoded.is_none() && itinerary.routes[routes.clone()].iter().any(needs_page) {
            decoded = Some(supply.page(first.placement, *page, cache)?);
        }
        if let Some(values) = decoded.as_ref().filter(|values| end <= values.len() && !blocks.list.is_empty())
        {
            inboxes.deliver(itinerary, routes, blocks, values);
        }
    }
    if decoded.is_none_or(|values| end == values.len()) { Ok(()) } else { Err(supply.wrong_length()) }
}

/// Does some numbered tasks, on a thread for each seat, until one fails.
pub(super) fn share<T: Send>(
    seats: &mut [T],
    tasks: usize,
    advance: &Advance,
    work: impl Fn(&mut T, usize) -> Result<()> + Sync,
) -> Result<()> {
    // Short runs let the threads finish together.
    let run = if seats.len() == 1 { MOST_TASKS } else { (tasks / (32 * seats.len())).clamp(1, MOST_TASKS) };
    let (threads, next, seats) = (seats.len().min(tasks), AtomicUsize::new(0), Mutex::new(seats.iter_mut()));
    let take_part = || {
        let Some(seat) = seats.lock().next() else { return Ok(()) };
        while let start = next.fetch_add(run, Relaxed)
            && start < tasks
        {
            let some = start..tasks.min(start + run);
            let done = some.clone().try_for_each(|task| work(seat, task));
            done.and_then(|()| advance(some.len() as f64 / tasks as f64))
                .inspect_err(|_| next.store(tasks, Relaxed))?;
        }
        Ok(())
    };
    if threads <= 1 { take_part() } else { with_idle_threads(threads, take_part).into_iter().collect() }
}
