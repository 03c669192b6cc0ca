//! The transposition table: what all threads have proved of positions, within a budget.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::proved::Proved;
use crate::search::guide::MoveHint;
use crate::search::key::Key;

/// The entry of one position.
#[derive(Clone, Copy)]
pub(crate) struct Transposition {
    pub(crate) proved: Proved,
    /// The move that did best.
    pub(crate) best: MoveHint,
    /// The logarithm of the most positions that a search of it has visited.
    pub(crate) effort: u8,
}

impl Transposition {
    /// An entry with nothing but what is proved.
    pub(super) fn of(proved: Proved) -> Transposition {
        Transposition { proved, best: MoveHint::NONE, effort: 0 }
    }

    /// Among entries of the same effort a result is the last to go, since a certificate may need it.
    fn importance(&self) -> u8 {
        self.effort + 4 * u8::from(self.proved.bound().is_some())
    }
}

/// It grows with the search. Once it is full, the entries that took the least effort make room.
pub(crate) struct TranspositionTable {
    shards: Vec<Mutex<FxHashMap<Key, Transposition>>>,
    most_in_a_shard: usize,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: u64, threads: usize) -> TranspositionTable {
        let shards = (16 * threads).next_power_of_two();
        // A map has a power of two of slots, with a byte beside each, and fills seven in eight.
        let slots = bytes as usize / shards / (size_of::<(Key, Transposition)>() + 1);
        let most_in_a_shard = (1 << slots.max(8).ilog2()) / 8 * 7;
        TranspositionTable { shards: (0..shards).map(|_| Mutex::default()).collect(), most_in_a_shard }
    }

    pub(crate) fn get(&self, key: Key) -> Transposition {
        self.shard(key).lock().get(&key).copied().unwrap_or(Transposition::of(Proved::NOTHING))
    }

    /// Adds to the entry of a position, and gives all that is proved of it now.
    pub(super) fn add(&self, key: Key, new: Transposition) -> Proved {
        let mut shard = self.shard(key).lock();
        if shard.len() == self.most_in_a_shard {
            let mut all: Vec<(Key, Transposition)> = shard.drain().collect();
            all.select_nth_unstable_by_key(self.most_in_a_shard / 2, |(_, entry)| entry.importance());
            shard.extend(all.drain(self.most_in_a_shard / 2..));
        }
        let entry = shard.entry(key).or_insert(Transposition::of(Proved::NOTHING));
        *entry = Transposition {
            proved: entry.proved.and(new.proved),
            best: new.best.or(entry.best),
            effort: entry.effort.max(new.effort),
        };
        entry.proved
    }

    fn shard(&self, key: Key) -> &Mutex<FxHashMap<Key, Transposition>> {
        &self.shards[(key.hashed() >> 40) as usize & (self.shards.len() - 1)]
    }
}
