//! Finding the positions that meet some conditions.
//!
//! The work goes from cheap to dear: a table's histogram rules it out unread, the scan drops
//! positions by their value before it builds them, and only the rest have their moves looked up.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::images::least_fen;
use super::lookup::Lookup;
use super::{check_memory, count_at, positions};
use crate::progress::Progress;
use crate::{
    Color, Configuration, Move, PawnRanks, Position, Result, Role, Selection, TableInfo, Tablebase, Value,
};

/// Tables are scanned together, to keep all cores busy, until they have this many positions, or
/// this many of a wanted value. A batch's finds are held in memory to be sorted.
const BATCH_POSITIONS: u64 = 200_000_000;
const BATCH_CANDIDATES: u64 = 1_000_000;
const BYTES_A_FIND: u64 = 128;

/// A result for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Category {
    Loss,
    Draw,
    Win,
}

impl Category {
    fn of(value: Value) -> Category {
        match value {
            Value::Loss(_) => Category::Loss,
            Value::Draw => Category::Draw,
            Value::Win(_) => Category::Win,
        }
    }
}

/// Conditions, all of which a position must meet.
#[derive(clap::Args)]
#[group(required = true, multiple = true)]
pub(crate) struct Search {
    /// The longest mates among the positions that meet the other conditions
    #[arg(long, conflicts_with_all = ["mate", "zugzwang", "stalemate", "result"])]
    longest: bool,
    /// The side to move mates in exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=30_000))]
    #[arg(conflicts_with_all = ["zugzwang", "stalemate", "result"])]
    mate: Option<u16>,
    /// Of several legal moves, exactly one is best
    #[arg(long, conflicts_with = "stalemate")]
    unique: bool,
    /// The side to move wins, but only by an underpromotion
    #[arg(long, conflicts_with_all = ["zugzwang", "stalemate", "result"])]
    underpromotion: bool,
    /// Mutual zugzwang: either side gets a worse result if it is to move
    #[arg(long)]
    zugzwang: bool,
    /// The side to move is stalemated
    #[arg(long, conflicts_with = "result")]
    stalemate: bool,
    /// The side to move has this result
    #[arg(long, value_enum)]
    result: Option<Category>,
}

/// A find. The order is that of the output: by table, the longest mates first, then by FEN.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Find {
    /// The table's place in its batch.
    table: usize,
    plies: Reverse<Option<u16>>,
    pub(crate) fen: String,
    pub(crate) value: Value,
}

/// A search under way.
struct Scanner<'a> {
    search: &'a Search,
    tablebase: &'a Tablebase,
    selection: &'a Selection,
    lookup: Lookup<'a>,
    limit: usize,
    /// The longest mate so far, when only the longest are wanted.
    floor: AtomicU16,
}

impl Search {
    /// Reports the first `limit` finds a batch at a time, in an order and in mirror images that never vary.
    pub(crate) fn run(
        &self,
        tablebase: &Tablebase,
        selection: &Selection,
        limit: usize,
        mut report: impl FnMut(&[Find]) -> Result<()>,
    ) -> Result<()> {
        let mut tables = tablebase.selected(selection)?;
        tables.retain(|table| self.candidates(table, 0) > 0);
        let (lookup, floor) = (Lookup::new(tablebase, selection.board)?, AtomicU16::new(0));
        let mut scanner = Scanner { search: self, tablebase, selection, lookup, limit, floor };
        if self.longest {
            let longest = scanner.longest(&tables)?;
            tables.retain(|table| count_at(table, longest) > 0);
        }
        let mut left = positions(&tables);
        let mut progress = Progress::new(left, "positions");
        for batch in scanner.batches(&tables) {
            if scanner.limit == 0 {
                break;
            }
            let finds = scanner.scan(batch)?;
            left -= positions(batch);
            progress.advance(positions(batch));
            if !finds.is_empty() {
                // The bar leaves the terminal to the finds, and starts again below them.
                drop(progress);
                report(&finds)?;
                progress = Progress::new(left, "positions");
            }
            scanner.limit -= finds.len();
        }
        Ok(())
    }

    /// Whether a position of this value can be a find.
    fn admits(&self, value: Value, floor: u16) -> bool {
        let category = Category::of(value);
        self.mate.is_none_or(|moves| value == Value::Win(2 * moves - 1))
            && self.result.is_none_or(|result| result == category)
            && (category == Category::Win || !(self.longest || self.underpromotion))
            && (category != Category::Win || !self.zugzwang)
            && (category == Category::Draw || !self.stalemate)
            && value.plies().unwrap_or(0) >= floor
    }

    /// How many positions of a table its figures leave in the running.
    fn candidates(&self, table: &TableInfo, floor: u16) -> u64 {
        if self.stalemate {
            return table.stats.stalemates();
        }
        if self.underpromotion && table.configuration.white.pawns() == 0 {
            return 0;
        }
        let value = |plies: u16| if plies % 2 == 1 { Value::Win(plies) } else { Value::Loss(plies) };
        let decided = (0..).map(value).zip(table.stats.histogram().iter().copied());
        let all = decided.chain([(Value::Draw, table.stats.draws())]);
        all.filter(|&(value, _)| self.admits(value, floor)).map(|(_, positions)| positions).sum()
    }
}

impl Scanner<'_> {
    fn batches<'t>(&self, mut tables: &'t [TableInfo]) -> Vec<&'t [TableInfo]> {
        let mut batches = Vec::new();
        while !tables.is_empty() {
            let (mut legal, mut candidates) = (0, 0);
            let fills = |table: &TableInfo| {
                legal += table.stats.legal();
                candidates += self.search.candidates(table, self.floor.load(Relaxed));
                legal >= BATCH_POSITIONS || candidates >= BATCH_CANDIDATES
            };
            let length = tables.iter().position(fills).map_or(tables.len(), |last| last + 1);
            batches.extend(tables.split_off(..length));
        }
        batches
    }

    /// Raises the floor to the longest mate that meets the conditions. It starts with the tables
    /// whose mates are longest, so that most of the others are never read.
    fn longest(&self, tables: &[TableInfo]) -> Result<u16> {
        let mut tables = tables.to_vec();
        tables.sort_by_key(|table| Reverse(table.stats.longest_win()));
        if !(self.search.unique || self.search.underpromotion) && self.selection.pawn_ranks == PawnRanks::All
        {
            self.floor.store(tables.first().map_or(0, |table| table.stats.longest_win()), Relaxed);
        }
        let progress = Progress::new(positions(&tables), "positions");
        for peers in tables.chunk_by(|left, right| left.stats.longest_win() == right.stats.longest_win()) {
            if peers[0].stats.longest_win() <= self.floor.load(Relaxed) {
                break;
            }
            self.visit(peers, |_, value| _ = self.floor.fetch_max(value.plies().unwrap_or(0), Relaxed))?;
            progress.advance(positions(peers));
        }
        Ok(self.floor.load(Relaxed))
    }

    /// The first finds of a batch, in order.
    fn scan(&self, batch: &[TableInfo]) -> Result<Vec<Find>> {
        let places: FxHashMap<Configuration, usize> =
            batch.iter().map(|table| table.configuration).zip(0..).collect();
        let keep_first = |finds: &mut Vec<Find>| {
            finds.sort_unstable();
            finds.truncate(self.limit);
        };
        if !(self.search.unique || self.search.underpromotion || self.search.zugzwang) {
            let all: u64 =
                batch.iter().map(|table| self.search.candidates(table, self.floor.load(Relaxed))).sum();
            let held = all.min((self.limit as u64).saturating_mul(2));
            check_memory("sorting the finds", held * BYTES_A_FIND, "add --limit or more conditions")?;
        }
        let finds = Mutex::new(Vec::new());
        self.visit(batch, |position, value| {
            let (table, fen) = (places[&position.configuration()], least_fen(position));
            let mut finds = finds.lock();
            finds.push(Find { table, plies: Reverse(value.plies()), fen, value });
            if finds.len() / 2 > self.limit {
                keep_first(&mut finds);
            }
        })?;
        let mut finds = finds.into_inner();
        keep_first(&mut finds);
        Ok(finds)
    }

    /// Calls `found` for each position of these tables that meets the conditions.
    fn visit(&self, tables: &[TableInfo], found: impl Fn(&Position, Value) + Sync) -> Result<()> {
        let names: Vec<Configuration> = tables.iter().map(|table| table.configuration).collect();
        let admits = |value| self.search.admits(value, self.floor.load(Relaxed));
        self.tablebase.scan(
            self.selection.board,
            &names,
            |_, value| admits(value),
            |position, value| {
                if admits(value) && self.meets(position, value)? {
                    found(position, value);
                }
                Ok(())
            },
        )
    }

    fn meets(&self, position: &Position, value: Value) -> Result<bool> {
        let Scanner { search, lookup, .. } = self;
        Ok(self.selection.pawn_ranks.has(position)
            && (!search.stalemate || position.is_stalemate())
            && (!search.zugzwang || is_mutual_zugzwang(lookup, position, value)?)
            && (!search.underpromotion || wins_only_by_underpromotion(lookup, position)?)
            && (!search.unique || has_one_best_move(lookup, position, value)?))
    }
}

/// If passing would help the side to move, it would then help the other side too.
fn is_mutual_zugzwang(lookup: &Lookup, position: &Position, value: Value) -> Result<bool> {
    let Some(passed) = position.passed() else { return Ok(false) };
    Ok(Category::of(lookup.value(&passed)?.for_parent()) > Category::of(value))
}

/// The position is won, so it is enough that no other move wins.
fn wins_only_by_underpromotion(lookup: &Lookup, position: &Position) -> Result<bool> {
    let strongest = lookup.pieces().promotions().next();
    let is_under = |played: &Move| played.promotion().is_some() && played.promotion() != strongest;
    let about_to_promote = position.board().rank_set(position.board().ranks() - 2);
    if position.by_role(Role::Pawn) & position.by_color(Color::White) & about_to_promote == 0 {
        return Ok(false);
    }
    for played in position.legal_moves(lookup.pieces()).filter(|played| !is_under(played)) {
        if lookup.value(&position.play(played))? < Value::Draw {
            return Ok(false);
        }
    }
    Ok(true)
}

fn has_one_best_move(lookup: &Lookup, position: &Position, value: Value) -> Result<bool> {
    let (mut legal, mut best) = (0, 0);
    for played in position.legal_moves(lookup.pieces()) {
        legal += 1;
        best += u32::from(lookup.value(&position.play(played))?.for_parent() == value);
        if best > 1 {
            break;
        }
    }
    Ok(best == 1 && legal > 1)
}
