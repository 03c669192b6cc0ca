//! Ranking starting positions.
//!
//! There are millions of drawn positions with equal forces, and a good measurement of one takes a
//! second. So they go through three rounds, each slower than the last and with fewer left in it.

mod playout;
mod reach;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::images::least_image;
use super::tables::{check_extent, check_memory, needing_all};
use crate::error::command::{CommandResult, Failed, Refused};
use crate::observer::Meter;
use crate::probe::{scan, selected_tables};
use crate::{Color, Configuration, Observer, Position, Result, Role, Selection, TableInfo, Tablebase, Value};
use playout::{MoveCache, Playouts};
use reach::{MOST_SQUARES, ReachCounter};

/// One in this many of the shortlist enters the last round.
const SHORTLIST_PER_FINALIST: usize = 100;
/// How many lines are sampled for each position in the second round, and in the last.
const ROUGH_LINES: u32 = 16;
const FINE_LINES: u32 = 1000;
/// The finalists' reach is counted if their estimates add up to no more positions than this.
const CHEAP_REACH: f64 = 150e6;
/// What counting takes for each position of the estimate: a key in a half-empty hash set.
const BYTES_TO_COUNT: u64 = 16;

/// What to rank, and how hard to look.
pub(crate) struct OpeningSearch<'a> {
    /// How many positions to give.
    pub(crate) top: u16,
    /// Only positions in which Black's men stand as White's do.
    pub(crate) symmetric: bool,
    /// Whether to count the reach of the best even if that takes minutes and gigabytes.
    pub(crate) exact: bool,
    /// How many positions have games sampled.
    pub(crate) shortlist: u32,
    pub(crate) seed: u64,
    pub(crate) observer: &'a dyn Observer,
}

/// A starting position and its measures.
pub(crate) struct Opening {
    pub(crate) position: Position,
    /// The share of all positions that can arise from it; before the last round, only a bound.
    pub(crate) reach: f64,
    /// The number of those positions, if it was counted.
    pub(crate) reached: Option<u64>,
    pub(crate) play: Playouts,
}

/// The best starting positions, and what they were chosen from.
pub(crate) struct Ranking {
    pub(crate) best: Vec<Opening>,
    /// The drawn positions with equal forces that were looked at.
    pub(crate) candidates: u64,
    /// All positions of the board, through the selected number of men.
    pub(crate) positions: u128,
}

impl Opening {
    /// Reach ranges over powers of ten, so without the root it would decide alone.
    pub(crate) fn score(&self) -> f64 {
        let Playouts { white, black, choices, mistakes } = self.play;
        100.0 * self.reach.sqrt() * self.play.balance() * (white + black) * choices * mistakes
    }
}

/// Keeps the best, in an order that does not depend on the one they came in.
fn keep_best<T>(all: &mut Vec<T>, most: usize, rate: impl Fn(&T) -> (f64, Position)) {
    all.sort_by_cached_key(|one| {
        let (score, position) = rate(one);
        // The bits of numbers that are not negative sort as the numbers do.
        (Reverse(score.to_bits()), position.to_string())
    });
    all.truncate(most);
}

impl OpeningSearch<'_> {
    pub(crate) fn rank(&self, tablebase: &Tablebase, selection: &Selection) -> CommandResult<Ranking> {
        let board = selection.board;
        if board.area() > MOST_SQUARES {
            return Err(Refused(format!(
                "openings are ranked on up to {MOST_SQUARES} squares, not on {board}"
            )));
        }
        let starts = selected_tables(tablebase, selection)?;
        check_extent("search", selection, &starts, self.observer)?;
        let ranking =
            self.rank_among(tablebase, selection, &starts).map_err(needing_all(selection, &starts))?;
        if ranking.best.is_empty() {
            return Err(Failed(format!(
                "none of the {} drawn positions with equal forces gives both sides a choice and a chance to \
                 win; select more men",
                ranking.candidates
            )));
        }
        Ok(ranking)
    }

    fn rank_among(
        &self,
        tablebase: &Tablebase,
        selection: &Selection,
        starts: &[TableInfo],
    ) -> Result<Ranking> {
        let most_men = selection.men.or(starts.last().map(|table| table.configuration.men()));
        let counter = ReachCounter::new(selection, most_men.unwrap_or(2))?;
        let (mut best, candidates) = self.screen(tablebase, selection, starts, &counter)?;
        self.round("sampling games", tablebase, &mut best, ROUGH_LINES, |opening| opening.reach)?;
        let estimate = |opening: &Opening| counter.estimate(&opening.position, self.seed);
        self.round("measuring the finalists", tablebase, &mut best, FINE_LINES, estimate)?;
        // All are counted or none, so that an estimate is never ranked against a count.
        let is_cheap =
            best.iter().map(|opening| opening.reach).sum::<f64>() * counter.total as f64 <= CHEAP_REACH;
        if !is_cheap {
            best.truncate(self.top.into());
        }
        if !best.is_empty() && (is_cheap || self.exact) {
            count_reach(&counter, &mut best, self.observer)?;
            keep_best(&mut best, self.top.into(), |opening| (opening.score(), opening.position));
        }
        Ok(Ranking { best, candidates, positions: counter.total })
    }

    /// Samples this many lines from every position, and keeps the best of those that score at all.
    fn round(
        &self,
        name: &str,
        tablebase: &Tablebase,
        openings: &mut Vec<Opening>,
        lines: u32,
        reach: impl Fn(&Opening) -> f64 + Sync,
    ) -> Result<()> {
        let meter = Meter::new(self.observer, openings.len() as u64, "positions");
        meter.stage(name);
        let measure = |cache: &mut MoveCache, opening: &mut Opening| {
            (opening.play, opening.reach) =
                (playout::play(tablebase, cache, &opening.position, lines, self.seed)?, reach(opening));
            meter.advance(1);
            Result::<()>::Ok(())
        };
        // Neighbours with the same material read the same tables.
        openings.sort_by_key(|opening| opening.position.configuration());
        openings.par_iter_mut().try_for_each_init(MoveCache::default, measure)?;
        openings.retain(|opening| opening.score() > 0.0);
        let finalists = (self.shortlist as usize / SHORTLIST_PER_FINALIST).max(2 * usize::from(self.top));
        keep_best(openings, finalists, |opening| (opening.score(), opening.position));
        Ok(())
    }

    /// The first round looks two plies deep at every candidate. Also says how many there were.
    fn screen(
        &self,
        tablebase: &Tablebase,
        selection: &Selection,
        starts: &[TableInfo],
        counter: &ReachCounter,
    ) -> Result<(Vec<Opening>, u64)> {
        let is_equal = |Configuration { white, black }| white == black && white.men() > 1;
        let mut equal: Vec<&TableInfo> =
            starts.iter().filter(|table| is_equal(table.configuration)).collect();
        // Pawns reach furthest, so starting with them soon sets a high threshold for the rest.
        equal.sort_by_key(|table| Reverse(table.configuration.pawns()));
        let meter =
            Meter::new(self.observer, equal.iter().map(|table| table.stats.draws()).sum(), "positions");
        meter.stage("screening");
        let most = (self.shortlist as usize).max(usize::from(self.top));
        let (mut list, candidates) = (Vec::new(), AtomicU64::new(0));
        for table in equal {
            let reach = counter.bound(table.configuration);
            let threshold = list.get(most - 1).map_or(0.0, |&(score, _)| score);
            let entered = Mutex::new(&mut list);
            let enter = |position: &Position, _| {
                if !selection.pawn_ranks.has(position) || self.symmetric && !is_symmetric(position) {
                    return Ok(());
                }
                candidates.fetch_add(1, Relaxed);
                let score = playout::first_score(tablebase, position)?.map(|score| reach.sqrt() * score);
                if let Some(score) = score.filter(|&score| score >= threshold) {
                    let opening = Opening {
                        position: least_image(position),
                        reach,
                        reached: None,
                        play: Playouts::default(),
                    };
                    entered.lock().push((score, opening));
                }
                Ok(())
            };

            scan(tablebase, selection.board, &[table.configuration], |_, value| value == Value::Draw, enter)?;
            keep_best(&mut list, most, |(score, opening)| (*score, opening.position));
            meter.advance(table.stats.draws());
        }
        Ok((list.into_iter().map(|(_, opening)| opening).collect(), candidates.into_inner()))
    }
}

/// Replaces estimates by counts, one after another, because each may need gigabytes.
fn count_reach(counter: &ReachCounter, openings: &mut [Opening], observer: &dyn Observer) -> Result<()> {
    let size = |opening: &Opening| (opening.reach * counter.total as f64) as u64;
    let largest = openings.iter().map(size).max().unwrap_or(0);
    check_memory("counting the reach", largest.saturating_mul(BYTES_TO_COUNT))?;
    let meter = Meter::new(observer, openings.iter().map(size).sum(), "positions");
    meter.stage("counting the reach");
    for opening in openings {
        let reached = counter.count(&opening.position);
        meter.advance(size(opening));
        (opening.reach, opening.reached) = (reached as f64 / counter.total as f64, Some(reached));
    }
    Ok(())
}

/// Whether Black's men stand as White's do, as in a mirror or after a half turn of the board.
fn is_symmetric(position: &Position) -> bool {
    let swapped = position.with_colours_swapped();
    let men = |it: &Position| (it.by_color(Color::White), Role::ALL.map(|role| it.by_role(role)));
    position.board().symmetries(true).any(|mirror| men(&position.image(mirror)) == men(&swapped))
}
