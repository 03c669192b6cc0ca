//! Reading tables for the positions that meet some conditions.
//!
//! The cheap tests come first: a table's histogram rules it out unread, the scan drops
//! positions by their value before it builds them, and only the rest have their moves looked up.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Find, Finder};
use crate::explore::images::least_image;
use crate::explore::tables::{check_memory, positions};
use crate::machine::Threads;
use crate::observer::{Meter, go_on};
use crate::{Configuration, Error, Evaluation, PawnRanks, Position, Result, TableInfo, Value};

/// Tables are scanned together, to keep all cores busy, until they have this many positions, or
/// this many of a wanted value. A group's finds are held in memory to be sorted.
const GROUP_POSITIONS: u64 = 200_000_000;
const GROUP_CANDIDATES: u64 = 1_000_000;
/// A search with a limit may be over soon, so its groups start at this size and grow fourfold.
const FIRST_CANDIDATES: u64 = 1000;
const BYTES_A_FIND: u64 = 128;
/// How many finds are handed over at a time.
const REPORTED_AT_ONCE: usize = 1024;

/// A find, in the order of the output: by table, the longest mates first, then by FEN.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Listed {
    /// The table's place in its group.
    table: usize,
    plies: Reverse<Option<u16>>,
    fen: String,
    value: Value,
}

/// A search under way.
pub(super) struct Scanner<'a> {
    /// Its limit is how many more finds are wanted.
    finder: Finder<'a>,
    /// The longest mate so far, when only the longest are wanted: of all tables, or of each.
    common_floor: AtomicU16,
    own_floors: FxHashMap<Configuration, AtomicU16>,
    /// An error for each time that a damaged file cut a part of the search short.
    faults: Mutex<Vec<Error>>,
}

impl Scanner<'_> {
    /// Reports the finds of some tables, and gives an error for each bad file that it met on the way.
    pub(super) fn search(
        finder: Finder,
        mut tables: Vec<TableInfo>,
        mut report: impl FnMut(&[Find]) -> Result<()>,
    ) -> Result<Vec<Error>> {
        let Finder { selection, conditions, observer, .. } = finder;
        let threads = Threads::start(finder.threads)?;
        tables.retain(|table| conditions.candidates(table, 0) > 0);
        let with_own_floor = tables.iter().filter(|_| conditions.per_table);
        let own_floors = with_own_floor.map(|table| (table.configuration, 0.into())).collect();
        let mut scanner = Scanner { finder, common_floor: 0.into(), own_floors, faults: Mutex::default() };
        if conditions.longest {
            threads.install(|| scanner.raise_floors(&tables))?;
            let at_floor = |table: &TableInfo| usize::from(scanner.floor(table.configuration));
            tables
                .retain(|table| table.stats.histogram().get(at_floor(table)).is_some_and(|&count| count > 0));
        }
        let meter = Meter::new(observer, positions(&tables), "positions");
        let rules = selection.collection().rules;
        let read = |&Listed { ref fen, value, .. }: &Listed| {
            Ok(Find {
                position: rules.position(fen)?,
                value,
                evaluation: Evaluation::of(selection.metric, value),
            })
        };
        for group in scanner.groups(&tables) {
            if scanner.finder.limit == 0 {
                break;
            }
            let finds = threads.install(|| scanner.scan(group))?;
            meter.advance(positions(group));
            for some in finds.chunks(REPORTED_AT_ONCE) {
                report(&some.iter().map(read).collect::<Result<Vec<_>>>()?)?;
            }
            scanner.finder.limit -= finds.len();
        }
        Ok(scanner.faults.into_inner())
    }

    /// The least distance of a find in a table.
    fn floor(&self, table: Configuration) -> u16 {
        self.own_floors.get(&table).unwrap_or(&self.common_floor).load(Relaxed)
    }

    fn raise_floor(&self, table: Configuration, plies: u16) {
        self.own_floors.get(&table).unwrap_or(&self.common_floor).fetch_max(plies, Relaxed);
    }

    fn candidates(&self, table: &TableInfo) -> u64 {
        self.finder.conditions.candidates(table, self.floor(table.configuration))
    }

    fn groups<'t>(&self, mut tables: &'t [TableInfo]) -> Vec<&'t [TableInfo]> {
        let (mut groups, mut most) = (Vec::new(), FIRST_CANDIDATES.max(self.finder.limit as u64));
        while !tables.is_empty() {
            let (mut legal, mut candidates) = (0, 0);
            let fills = |table: &TableInfo| {
                legal += table.stats.legal();
                candidates += self.candidates(table);
                legal >= GROUP_POSITIONS || candidates >= most.min(GROUP_CANDIDATES)
            };
            let level =
                tables.partition_point(|table| table.configuration.men() == tables[0].configuration.men());
            let length = tables[..level].iter().position(fills).map_or(level, |last| last + 1);
            groups.extend(tables.split_off(..length));
            most = most.saturating_mul(4);
        }
        groups
    }

    /// Raises each floor to the longest mate that meets the conditions. It starts with the tables
    /// whose mates are longest, so that most of the others are never read.
    fn raise_floors(&self, tables: &[TableInfo]) -> Result<()> {
        let mut tables = tables.to_vec();
        tables.sort_by_key(|table| Reverse(table.stats.longest_win()));
        if !self.finder.conditions.need_probes() && self.finder.selection.pawn_ranks == PawnRanks::All {
            tables.iter().for_each(|table| self.raise_floor(table.configuration, table.stats.longest_win()));
        }
        let meter = Meter::new(self.finder.observer, positions(&tables), "positions");
        for peers in tables.chunk_by(|left, right| left.stats.longest_win() == right.stats.longest_win()) {
            if peers.iter().all(|table| table.stats.longest_win() <= self.floor(table.configuration)) {
                break;
            }
            self.visit(peers, |position, value| {
                self.raise_floor(position.configuration(), value.plies().unwrap_or(0))
            })?;
            meter.advance(positions(peers));
        }
        Ok(())
    }

    /// The first finds of a group, in order.
    fn scan(&self, group: &[TableInfo]) -> Result<Vec<Listed>> {
        let places: FxHashMap<Configuration, usize> =
            group.iter().map(|table| table.configuration).zip(0..).collect();
        let keep_first = |finds: &mut Vec<Listed>| {
            finds.sort_unstable();
            finds.dedup();
            finds.truncate(self.finder.limit);
        };
        if !self.finder.conditions.need_probes() {
            let all: u64 = group.iter().map(|table| self.candidates(table)).sum();
            let held = all.min((self.finder.limit as u64).saturating_mul(2));
            check_memory("sorting the finds", held * BYTES_A_FIND)?;
        }
        let finds = Mutex::new(Vec::new());
        self.visit(group, |position, value| {
            let (table, fen) = (places[&position.configuration()], least_image(position).to_string());
            let mut finds = finds.lock();
            finds.push(Listed { table, plies: Reverse(value.plies()), fen, value });
            if finds.len() / 2 > self.finder.limit {
                keep_first(&mut finds);
            }
        })?;
        let mut finds = finds.into_inner();
        keep_first(&mut finds);
        Ok(finds)
    }

    /// Calls `found` for each position of these tables that meets the conditions. After a damaged
    /// file it goes through them again one by one, so a position may come twice.
    fn visit(&self, tables: &[TableInfo], found: impl Fn(&Position, Value) + Sync) -> Result<()> {
        match self.visit_together(tables, &found) {
            Err(Error::Damaged { .. }) => {}
            outcome => return outcome,
        }
        for table in tables.chunks(1) {
            match self.visit_together(table, &found) {
                Err(fault @ Error::Damaged { .. }) => self.faults.lock().push(fault),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn visit_together(&self, tables: &[TableInfo], found: impl Fn(&Position, Value) + Sync) -> Result<()> {
        let names: Vec<Configuration> = tables.iter().map(|table| table.configuration).collect();
        let Finder { tablebase, selection, conditions, observer, .. } = self.finder;
        let admits = |table, value| conditions.admits(value, self.floor(table));
        crate::probe::scan(tablebase, selection.board, &names, admits, |position, value| {
            go_on(observer)?;
            if (!conditions.longest || admits(position.configuration(), value))
                && selection.pawn_ranks.has(position)
                && conditions.are_met(tablebase, position, value)?
            {
                found(position, value);
            }
            Ok(())
        })
    }
}
