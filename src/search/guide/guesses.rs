//! What earlier searches have made of positions, by their hashes. All threads share it without locks, so it may
//! mistake one position for another.

use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::ordering::MoveHint;
use crate::processor::prefetch;

/// The slots among which a position is looked for.
const BUCKET: usize = 4;
const FIRST_BUCKETS: usize = 1 << 10;
const GROWTH: usize = 4;
/// The bits of a slot above a guess: its generation, and then a part of its hash.
const GENERATION: u32 = 43;
const CHECK: u32 = 46;
/// What a guess loses of its depth with each generation, when one has to go.
const AGEING: i16 = 8;

/// The outcome of a search, which stands in for a later one that goes no deeper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guess {
    pub(crate) score: i16,
    /// Whether `score` is a lower bound (`Greater`), an upper bound (`Less`) or exact.
    pub(crate) bound: Ordering,
    /// Below 512.
    pub(crate) depth: i16,
    pub(crate) best: MoveHint,
    /// Whether the transposition table has something proved of the position.
    pub(crate) is_proved: bool,
}

impl Guess {
    /// Whether it answers a search of this depth, in whose window its score has this place.
    pub(crate) fn settles(self, depth: i16, place: Ordering) -> bool {
        self.depth >= depth && (self.bound.is_eq() || self.bound == place)
    }

    fn packed(self) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.best.0) << 16
            | (self.depth as u64) << 31
            | ((self.bound as i8 + 1) as u64) << 40
            | u64::from(self.is_proved) << 42
    }

    fn unpacked(slot: u64) -> Guess {
        Guess {
            score: slot as i16,
            best: MoveHint((slot >> 16) as u16 & 0x7fff),
            depth: (slot >> 31) as i16 & 0x1ff,
            bound: (slot >> 40 & 3).cmp(&1),
            is_proved: slot >> 42 & 1 != 0,
        }
    }
}

#[derive(Default)]
#[repr(align(32))]
struct GuessBucket([AtomicU64; BUCKET]);

#[derive(Clone)]
struct GuessSlots {
    buckets: Arc<Vec<GuessBucket>>,
    generation: u64,
    /// How many guesses have been stored in this generation.
    stored: usize,
}

/// It starts small, and grows with the search.
pub(crate) struct GuessTable {
    slots: Mutex<GuessSlots>,
    most_buckets: usize,
}

impl GuessTable {
    pub(crate) fn new(bytes: u64) -> GuessTable {
        let buckets = Arc::new((0..FIRST_BUCKETS).map(|_| Default::default()).collect());
        // The smaller table stays until each thread has let go of it.
        let most_buckets = (bytes * 2 / 3 / (8 * BUCKET as u64)).min(1 << 28) as usize;
        GuessTable { slots: Mutex::new(GuessSlots { buckets, generation: 0, stored: 0 }), most_buckets }
    }

    pub(crate) fn view(&self) -> Guesses<'_> {
        Guesses { table: self, slots: GuessSlots { stored: 0, ..self.slots.lock().clone() } }
    }
}

/// One thread's access to the table.
pub(crate) struct Guesses<'a> {
    table: &'a GuessTable,
    /// It counts only this thread's guesses since it was refreshed.
    slots: GuessSlots,
}

impl Guesses<'_> {
    /// Hints that a guess will soon be asked for.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash).as_ptr().cast(), 0);
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64) -> Option<Guess> {
        let mut slots = self.bucket(hash).iter().map(|slot| slot.load(Relaxed));
        slots.find(|&slot| is_of(slot, hash)).map(Guess::unpacked)
    }

    #[inline]
    pub(crate) fn put(&mut self, hash: u64, guess: Guess) {
        let generation = self.slots.generation;
        let worth = |slot: &&AtomicU64| match slot.load(Relaxed) {
            slot if is_of(slot, hash) => i16::MIN,
            0 => i16::MIN + 1,
            slot => {
                Guess::unpacked(slot).depth
                    - AGEING * (generation.wrapping_sub(slot >> GENERATION) % 8) as i16
            }
        };
        if let Some(slot) = self.bucket(hash).iter().min_by_key(worth) {
            slot.store(hash << CHECK | (generation % 8) << GENERATION | guess.packed(), Relaxed);
        }
        self.slots.stored += 1;
    }

    /// Lets the table grow or age once it has filled, and follows it.
    pub(crate) fn refresh(&mut self) {
        let shared = &mut *self.table.slots.lock();
        shared.stored += self.slots.stored;
        let (old, size) = (&shared.buckets, shared.buckets.len());
        if shared.stored > size * BUCKET / 2 {
            let growth = [GROWTH, 2].into_iter().find(|growth| growth * size <= self.table.most_buckets);
            if let Some(growth) = growth {
                // A guess may belong in any of the buckets that its own becomes.
                let copy = |bucket: usize| {
                    GuessBucket(old[bucket / growth].0.each_ref().map(|slot| slot.load(Relaxed).into()))
                };
                let mut buckets = Vec::with_capacity(growth * size);
                #[cfg(any(unix, windows))]
                crate::heap::prefer_huge_pages(buckets.spare_capacity_mut());
                buckets.extend((0..growth * size).map(copy));
                shared.buckets = buckets.into();
            }
            (shared.generation, shared.stored) = (shared.generation + 1, 0);
        }
        self.slots = GuessSlots { stored: 0, ..shared.clone() };
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &[AtomicU64; BUCKET] {
        &self.slots.buckets[(((hash >> 32) * self.slots.buckets.len() as u64) >> 32) as usize].0
    }
}

/// One thread's guesses of shallow searches. They are few enough to stay in its cache, since to fetch one from
/// memory would take as long as to search again.
pub(crate) struct NearGuesses(Vec<u64>);

impl NearGuesses {
    const BITS: u32 = 14;

    pub(crate) fn new() -> NearGuesses {
        NearGuesses(vec![0; 1 << NearGuesses::BITS])
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64) -> Option<Guess> {
        let slot = self.0[(hash >> (u64::BITS - NearGuesses::BITS)) as usize];
        is_of(slot, hash).then(|| Guess::unpacked(slot))
    }

    #[inline]
    pub(crate) fn put(&mut self, hash: u64, guess: Guess) {
        self.0[(hash >> (u64::BITS - NearGuesses::BITS)) as usize] = hash << CHECK | guess.packed();
    }
}

fn is_of(slot: u64, hash: u64) -> bool {
    (slot ^ hash << CHECK) >> CHECK == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deep_guess_outlasts_the_growth_of_the_table() {
        let (table, mut chance) = (GuessTable::new(8 << 20), fastrand::Rng::with_seed(1));
        let deep = Guess {
            score: -30_000,
            bound: Ordering::Less,
            depth: 400,
            best: MoveHint(0x7fff),
            is_proved: true,
        };
        let (mut guesses, hash) = (table.view(), chance.u64(..));
        guesses.put(hash, deep);
        for _ in 0..100_000 {
            guesses.put(chance.u64(..), Guess { depth: 1, ..deep });
            guesses.refresh();
        }
        assert_eq!((guesses.get(hash), guesses.get(!hash)), (Some(deep), None));
        assert!(guesses.slots.buckets.len() > FIRST_BUCKETS);
    }
}
