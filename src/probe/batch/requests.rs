//! What a group of positions needs from the tables: first as requests for bytes, and then as values.

use super::locator::{Location, Locator};
use crate::chess::Effect;
use crate::format::{Address, code};
use crate::{Metric, Position, Rules, Value};

/// What has been read of one position.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    Value(Value),
    Missing {
        is_partial: bool,
    },
    /// Nothing, as for a bad file, a long distance or a right. A look-up of the position alone reads those, tries other
    /// copies, and names the fault.
    Unread,
}

/// The lookups for a group of positions: of each one itself, and perhaps after each of its moves.
#[derive(Default)]
pub(super) struct GroupResults {
    lookups: Vec<Lookup>,
    /// Where each position's lookups end.
    ends: Vec<u32>,
}

impl GroupResults {
    /// The lookups for one position, in the order in which they were added.
    pub(super) fn lookups(&self, position: usize) -> &[Lookup] {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.lookups[start as usize..self.ends[position] as usize]
    }
}

/// A group whose pages are still to be read.
#[derive(Default)]
pub(super) struct PendingGroup {
    results: GroupResults,
    /// The moves of the positions whose packs have no values, each after the move that led to it.
    successors: Vec<Successor>,
}

/// Collects the requests of one group at a time.
pub(super) struct Requester<'a> {
    locator: Locator<'a>,
    pending: PendingGroup,
    /// That of the pending group.
    number: u32,
    requests: Vec<Request>,
}

/// Where a lookup goes.
#[derive(Clone, Copy)]
enum LookupSlot {
    Direct(u32),
    Successor(u32),
}

struct Successor {
    parent: LookupSlot,
    effect: Effect,
    rules: Rules,
    lookup: Lookup,
}

/// A byte that is wanted. It is an [`Address`] and a [`LookupSlot`], made small because sorting moves it often.
pub(super) struct Request {
    /// The pack's number, and then the page's.
    pub(super) page: u64,
    within: u32,
    geometry: u16,
    /// Illegal until it is read.
    pub(super) byte: u8,
    is_successor: bool,
    pub(super) group: u32,
    place: u32,
}

impl Request {
    /// `None` for an address that no real table has.
    fn new(pack: u32, address: Address, group: u32, slot: LookupSlot) -> Option<Request> {
        let (LookupSlot::Direct(place) | LookupSlot::Successor(place)) = slot;
        Some(Request {
            page: u64::from(pack) << 32 | u64::from(u32::try_from(address.page).ok()?),
            within: address.within.try_into().ok()?,
            geometry: address.geometry.try_into().ok()?,
            byte: code::ILLEGAL,
            is_successor: matches!(slot, LookupSlot::Successor(_)),
            group,
            place,
        })
    }

    pub(super) fn pack(&self) -> usize {
        (self.page >> 32) as usize
    }

    pub(super) fn address(&self) -> Address {
        Address {
            page: self.page as u32 as usize,
            geometry: self.geometry.into(),
            within: self.within as usize,
        }
    }

    fn slot(&self) -> LookupSlot {
        if self.is_successor { LookupSlot::Successor(self.place) } else { LookupSlot::Direct(self.place) }
    }
}

impl<'a> Requester<'a> {
    pub(super) fn new(locator: Locator<'a>) -> Requester<'a> {
        Requester { locator, pending: PendingGroup::default(), number: 0, requests: Vec::new() }
    }

    /// Fills a group by calling `add` for each of its positions. Gives it with its requests.
    pub(super) fn fill(
        &mut self,
        number: usize,
        positions: impl Iterator<Item = usize>,
        add: impl Fn(usize, &mut Requester),
    ) -> (PendingGroup, &mut Vec<Request>) {
        self.number = number as u32;
        for position in positions {
            add(position, self);
            self.pending.results.ends.push(self.pending.results.lookups.len() as u32);
        }
        (std::mem::take(&mut self.pending), &mut self.requests)
    }

    /// Adds a lookup that needs no table.
    pub(super) fn add_known(&mut self, lookup: Lookup) {
        self.pending.results.lookups.push(lookup);
    }

    /// Adds the lookup of a position.
    pub(super) fn add(&mut self, position: &Position) {
        let slot = LookupSlot::Direct(self.pending.results.lookups.len() as u32);
        self.add_known(Lookup::Unread);
        self.request(position, slot);
    }

    fn request(&mut self, position: &Position, slot: LookupSlot) {
        match self.locator.of(position) {
            _ if !position.rights().is_empty() => {}
            Location::Missing { .. } if self.locator.tablebase.may_borrow(position) => {}
            Location::Stored(pack) => {
                let address = self.locator.pack(pack).address(position);
                self.requests
                    .extend(address.and_then(|address| Request::new(pack, address, self.number, slot)));
            }
            Location::Derived => self.derive(position, slot),
            Location::Missing { is_partial } => *self.pending.at(slot) = Lookup::Missing { is_partial },
            Location::Unreadable => {}
        }
    }

    /// Asks for the positions one move later. [`PendingGroup::close`] takes the best of them.
    fn derive(&mut self, position: &Position, parent: LookupSlot) {
        let tablebase = self.locator.tablebase;
        let least = if position.is_stalemate() { Value::Draw } else { Value::Loss(0) };
        *self.pending.at(parent) = Lookup::Value(tablebase.metric().kept(least));
        for played in position.legal_moves(tablebase.pieces()) {
            let slot = LookupSlot::Successor(self.pending.successors.len() as u32);
            self.pending.successors.push(Successor {
                parent,
                effect: played.effect(),
                rules: position.rules(),
                lookup: Lookup::Unread,
            });
            self.request(&position.play(played), slot);
        }
    }
}

impl PendingGroup {
    /// Takes the byte of one of its requests, if that could be read and tells the whole value.
    pub(super) fn enter(&mut self, request: &Request, metric: Metric) {
        if request.byte != code::ILLEGAL && !code::is_long(metric, request.byte) {
            *self.at(request.slot()) = Lookup::Value(code::value(metric, request.byte));
        }
    }

    /// For when every byte is entered.
    pub(super) fn close(mut self, metric: Metric) -> GroupResults {
        while let Some(Successor { parent, effect, rules, lookup }) = self.successors.pop() {
            *self.at(parent) = match (*self.at(parent), lookup) {
                (Lookup::Value(best), Lookup::Value(after)) => {
                    Lookup::Value(best.max(metric.move_value(effect, after, rules)))
                }
                _ => Lookup::Unread,
            };
        }
        self.results
    }

    fn at(&mut self, slot: LookupSlot) -> &mut Lookup {
        match slot {
            LookupSlot::Direct(place) => &mut self.results.lookups[place as usize],
            LookupSlot::Successor(place) => &mut self.successors[place as usize].lookup,
        }
    }
}
