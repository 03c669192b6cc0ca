//! The transposition table: what all threads have found out about positions, within a budget.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::key::Key;
use super::proved::Proved;
use super::score::Worth;
use crate::{Color, Move};

/// What is noted of one position.
#[derive(Clone, Copy)]
pub(crate) struct Note {
    pub(crate) proved: Proved,
    pub(crate) guess: Option<Guess>,
    /// The move that did best.
    pub(crate) best: Option<Move>,
    /// The logarithm of the most positions that a search of it has visited.
    pub(crate) effort: u8,
}

/// The outcome of an alpha-beta search, for one of the same position that goes no deeper.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub(crate) worth: Worth,
    /// Whether the outcome may be more than `worth`, or less, or neither.
    pub(crate) leeway: std::cmp::Ordering,
    pub(crate) depth: i16,
    pub(crate) defender: Option<Color>,
}

impl Note {
    pub(crate) const BLANK: Note = Note { proved: Proved::NOTHING, guess: None, best: None, effort: 0 };

    /// Among notes of the same effort a result is the last to go, since a certificate may need it.
    fn importance(&self) -> u8 {
        self.effort + 4 * u8::from(self.proved.bound().is_some())
    }
}

/// It grows with the search. Once it is full, the notes that took the least effort make room.
pub(crate) struct Notes {
    shards: Vec<Mutex<FxHashMap<Key, Note>>>,
    most_in_a_shard: usize,
}

impl Notes {
    pub(crate) fn new(bytes: u64, threads: usize) -> Notes {
        let shards = (16 * threads).next_power_of_two();
        // A map has a power of two of slots, with a byte beside each, and fills seven in eight.
        let slots = bytes as usize / shards / (size_of::<(Key, Note)>() + 1);
        let most_in_a_shard = (1 << slots.max(8).ilog2()) / 8 * 7;
        Notes { shards: (0..shards).map(|_| Mutex::default()).collect(), most_in_a_shard }
    }

    pub(crate) fn get(&self, key: Key) -> Note {
        self.shard(key).lock().get(&key).copied().unwrap_or(Note::BLANK)
    }

    /// Adds to what is noted of a position, and gives all that is proved of it now.
    pub(crate) fn add(&self, key: Key, new: Note) -> Proved {
        let mut shard = self.shard(key).lock();
        if shard.len() == self.most_in_a_shard {
            let mut all: Vec<(Key, Note)> = shard.drain().collect();
            all.select_nth_unstable_by_key(self.most_in_a_shard / 2, |(_, note)| note.importance());
            shard.extend(all.drain(self.most_in_a_shard / 2..));
        }
        let note = shard.entry(key).or_insert(Note::BLANK);
        *note = Note {
            proved: note.proved.and(new.proved),
            guess: new.guess.or(note.guess),
            best: new.best.or(note.best),
            effort: note.effort.max(new.effort),
        };
        note.proved
    }

    fn shard(&self, key: Key) -> &Mutex<FxHashMap<Key, Note>> {
        &self.shards[(key.mixed() >> 48) as usize & (self.shards.len() - 1)]
    }
}
