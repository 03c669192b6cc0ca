//! What one thread has for searching, and what it shares with the others.

use rustc_hash::FxHashSet;

use super::proved::Proved;
use super::tables::SearchTables;
use super::timer::{Halt, Halting, Timer};
use super::transposition::{Transposition, TranspositionTable};
use crate::search::guide::{GuessTable, Guesses, Guide, MoveOrder, NearGuesses};
use crate::search::key::Key;
use crate::{Pieces, Position, Value};

/// A thread looks at the clock once in this many positions.
const POSITIONS_A_POLL: u64 = 512;
/// More guesses than fit in this would only be slower to reach.
const GUESS_BYTES_A_THREAD: u64 = 256 << 20;

/// What all threads remember of positions.
pub(crate) struct SearchMemory {
    hash: TranspositionTable,
    guesses: GuessTable,
}

impl SearchMemory {
    pub(crate) fn new(bytes: u64, threads: usize) -> SearchMemory {
        let guesses = (bytes / 3).min(GUESS_BYTES_A_THREAD * threads as u64);
        SearchMemory {
            hash: TranspositionTable::new(bytes - guesses, threads),
            guesses: GuessTable::new(guesses),
        }
    }
}

/// One thread's search.
pub(crate) struct SearchThread<'a> {
    pub(crate) pieces: Pieces,
    pub(crate) visited: u64,
    pub(crate) tables: SearchTables,
    pub(crate) guide: Guide<'a>,
    pub(crate) order: MoveOrder,
    pub(crate) guesses: Guesses<'a>,
    pub(super) near_guesses: NearGuesses,
    pub(crate) hash: &'a TranspositionTable,
    pub(crate) timer: &'a Timer<'a>,
    /// The hashes of the positions that lead to the current one.
    pub(crate) path: Vec<u64>,
    /// The positions that end the game in a draw by repetition.
    pub(crate) drawn: FxHashSet<Position>,
}

impl<'a> SearchThread<'a> {
    pub(crate) fn new(tables: SearchTables, memory: &'a SearchMemory, timer: &'a Timer, id: u64) -> Self {
        SearchThread {
            pieces: tables.pieces(),
            visited: 0,
            guide: Guide::new(tables.whole_men()),
            order: MoveOrder::new(tables.pieces(), id),
            tables,
            guesses: memory.guesses.view(),
            near_guesses: NearGuesses::new(),
            hash: &memory.hash,
            timer,
            path: Vec::new(),
            drawn: FxHashSet::default(),
        }
    }

    /// Counts a position as visited, and tells whether to go on.
    #[inline]
    pub(crate) fn visit(&mut self) -> Halting<()> {
        self.visited += 1;
        if self.timer.is_answered() {
            return Err(Halt::Over);
        } else if self.visited.is_multiple_of(POSITIONS_A_POLL) {
            self.guesses.refresh();
            self.timer.count(POSITIONS_A_POLL)?;
        }
        Ok(())
    }

    /// What the transposition table, the material and the tables say of a position.
    pub(super) fn probe(&mut self, position: &Position, key: Key) -> Halting<Transposition> {
        if self.drawn.contains(position) {
            return Ok(Transposition::of(Proved::exactly(Value::Draw)));
        }
        let mut entry = self.hash.get(key);
        entry.proved = entry.proved.and(SearchTables::by_material(position));
        if !entry.proved.is_exact()
            && let Some(proved) = self.tables.by_table(position)?
        {
            entry.proved = self.hash.add(key, Transposition::of(proved));
        }
        Ok(entry)
    }

    /// The proved part of that.
    pub(crate) fn proved(&mut self, position: &Position) -> Halting<Proved> {
        Ok(self.probe(position, Key::of(position))?.proved)
    }
}
