//! Which pack holds each of many positions, found out once for each table.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::format::Codec;
use crate::store::Pack;
use crate::{Configuration, Error, PawnRanks, Position, Rules, Tablebase};

/// Where the values of a table are.
#[derive(Clone, Copy)]
pub(super) enum Location {
    /// In the pack with this number.
    Stored(u32),
    /// In a pack that leaves them to a search of one move.
    Derived,
    Missing {
        is_partial: bool,
    },
    Unreadable,
}

/// A table, and the pawn ranks that are wanted of it.
type TableKey = (Rules, Configuration, PawnRanks);

/// The locations that have been found.
#[derive(Default)]
pub(super) struct Locations {
    by_table: FxHashMap<TableKey, Location>,
    /// By their numbers.
    pub(super) packs: Vec<Arc<Pack>>,
}

impl Locations {
    fn find(&mut self, tablebase: &Tablebase, wanted @ (rules, table, ranks): TableKey) -> Location {
        let look = || match tablebase.with_ranks(rules, table, Some(ranks), |pack| Ok(pack.clone())) {
            Ok(pack) if pack.codec() == Codec::Derived => Location::Derived,
            Ok(pack) => {
                let number = self.packs.iter().position(|known| known.signature() == pack.signature());
                Location::Stored(number.unwrap_or_else(|| {
                    self.packs.push(pack);
                    self.packs.len() - 1
                }) as u32)
            }
            Err(Error::Missing { is_partial, .. }) => Location::Missing { is_partial },
            Err(_) => Location::Unreadable,
        };
        *self.by_table.entry(wanted).or_insert_with(look)
    }
}

/// One thread's copy of the shared locations that it has needed, which it reads without a lock.
pub(super) struct Locator<'a> {
    pub(super) tablebase: &'a Tablebase,
    shared: &'a Mutex<Locations>,
    own: Locations,
}

impl<'a> Locator<'a> {
    pub(super) fn new(tablebase: &'a Tablebase, shared: &'a Mutex<Locations>) -> Locator<'a> {
        Locator { tablebase, shared, own: Locations::default() }
    }

    pub(super) fn of(&mut self, position: &Position) -> Location {
        let wanted = (position.rules(), position.configuration(), PawnRanks::least_with(position));
        *self.own.by_table.entry(wanted).or_insert_with(|| {
            let mut shared = self.shared.lock();
            let location = shared.find(self.tablebase, wanted);
            self.own.packs.extend_from_slice(&shared.packs[self.own.packs.len()..]);
            location
        })
    }

    pub(super) fn pack(&self, number: u32) -> &Pack {
        &self.own.packs[number as usize]
    }
}
