//! Which pack holds each of many positions, found out once for each table.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::pack::Pack;
use super::tablebase::Tablebase;
use crate::format::Codec;
use crate::{Board, Configuration, Error, PawnRanks, Position};

/// Where the values of a table are.
#[derive(Clone, Copy)]
pub(super) enum Holder {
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
type TableKey = (Board, Configuration, PawnRanks);

/// The holders that have been found.
#[derive(Default)]
pub(super) struct Register {
    holders: FxHashMap<TableKey, Holder>,
    /// By their numbers.
    packs: Vec<Arc<Pack>>,
}

impl Register {
    pub(super) fn packs(&self) -> Vec<Arc<Pack>> {
        self.packs.clone()
    }

    fn find(&mut self, tablebase: &Tablebase, wanted @ (board, table, ranks): TableKey) -> Holder {
        let look = || match tablebase.with_ranks(board, table, Some(ranks), |pack| Ok(pack.clone())) {
            Ok(pack) if pack.codec() == Codec::Derived => Holder::Derived,
            Ok(pack) => {
                let number = self.packs.iter().position(|known| known.signature() == pack.signature());
                Holder::Stored(number.unwrap_or_else(|| {
                    self.packs.push(pack);
                    self.packs.len() - 1
                }) as u32)
            }
            Err(Error::Missing { is_partial, .. }) => Holder::Missing { is_partial },
            Err(_) => Holder::Unreadable,
        };
        *self.holders.entry(wanted).or_insert_with(look)
    }
}

/// One thread's copy of the part of a shared register that it has needed, which it reads without a lock.
pub(super) struct Holders<'a> {
    tablebase: &'a Tablebase,
    shared: &'a Mutex<Register>,
    own: Register,
}

impl<'a> Holders<'a> {
    pub(super) fn new(tablebase: &'a Tablebase, shared: &'a Mutex<Register>) -> Holders<'a> {
        Holders { tablebase, shared, own: Register::default() }
    }

    pub(super) fn tablebase(&self) -> &'a Tablebase {
        self.tablebase
    }

    pub(super) fn of(&mut self, position: &Position) -> Holder {
        let wanted = (position.board(), position.configuration(), PawnRanks::least_with(position));
        *self.own.holders.entry(wanted).or_insert_with(|| {
            let mut shared = self.shared.lock();
            let holder = shared.find(self.tablebase, wanted);
            self.own.packs.extend_from_slice(&shared.packs[self.own.packs.len()..]);
            holder
        })
    }

    pub(super) fn pack(&self, number: u32) -> &Pack {
        &self.own.packs[number as usize]
    }
}
