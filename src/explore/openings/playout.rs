//! How a drawn position plays between imperfect players.
//!
//! A player usually makes a random drawing move, but sometimes slips and makes any legal one; the
//! first losing move decides the game. We do not wait for slips to happen. A sampled line keeps to
//! drawing moves and adds up, ply by ply, the chance that the game would have been lost there. That
//! has the same mean as playing games out, and far less noise.

use std::collections::hash_map::Entry;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::{Move, Position, Result, Tablebase, Value};

/// The chance of a slip at each move.
const SLIP: f64 = 0.2;
/// A game that lasts this many plies is drawn.
const GAME_PLIES: usize = 30;
/// The plies that count as the start of a game.
const EARLY_PLIES: usize = 6;
/// About 50 MB a thread.
const CACHED_POSITIONS: usize = 400_000;

/// Means over sampled games from a position with White to move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Playouts {
    /// The chance that White wins.
    pub(crate) white: f64,
    /// The chance that Black wins.
    pub(crate) black: f64,
    /// Drawing moves at each early turn of the side that has fewer.
    pub(crate) choices: f64,
    /// The share of the legal moves at an early turn that lose.
    pub(crate) mistakes: f64,
}

impl Playouts {
    /// The smaller chance of winning over the larger.
    pub(crate) fn balance(&self) -> f64 {
        self.white.min(self.black) / self.white.max(self.black).max(f64::MIN_POSITIVE)
    }
}

/// Which moves keep a drawn position drawn.
#[derive(Clone, Copy)]
pub(super) struct DrawingMoves {
    /// A bit for each legal move in order, set if it draws. Sixteen squares allow far fewer than 128.
    drawing: u128,
    losing_share: f64,
}

impl DrawingMoves {
    fn of(tablebase: &Tablebase, position: &Position) -> Result<DrawingMoves> {
        let (mut drawing, mut legal) = (0_u128, 0);
        for played in position.legal_moves(tablebase.pieces()) {
            drawing |= u128::from(tablebase.judge(&position.play(played))? == Value::Draw) << legal;
            legal += 1;
        }
        Ok(DrawingMoves {
            drawing,
            losing_share: f64::from(legal - drawing.count_ones()) / f64::from(legal.max(1)),
        })
    }

    fn choices(self) -> u32 {
        self.drawing.count_ones()
    }

    fn moves(self, tablebase: &Tablebase, position: &Position) -> impl Iterator<Item = Move> + use<> {
        let numbered = position.legal_moves(tablebase.pieces()).enumerate();
        numbered.filter_map(move |(place, played)| (self.drawing >> place & 1 == 1).then_some(played))
    }
}

/// Lines meet often, so each thread keeps the drawing moves of the positions that it has met.
pub(super) type MoveCache = FxHashMap<Position, DrawingMoves>;

/// Samples this many games from a position.
pub(super) fn play(
    tablebase: &Tablebase,
    cache: &mut MoveCache,
    start: &Position,
    lines: u32,
    seed: u64,
) -> Result<Playouts> {
    if cache.len() > CACHED_POSITIONS {
        cache.clear();
    }
    let mut random = Rng::with_seed(seed);
    // Each pair is indexed by the side to move, White first.
    let (mut losses, mut choices, mut mistakes) = ([0.0; 2], [0; 2], 0.0);
    for _ in 0..lines {
        let (mut position, mut undecided) = (*start, 1.0);
        for ply in 0..GAME_PLIES {
            let turn = match cache.entry(position) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(DrawingMoves::of(tablebase, &position)?),
            };
            let choice = random.u32(..turn.choices().max(1)) as usize;
            let played = turn.moves(tablebase, &position).nth(choice);
            let Some(played) = played.filter(|_| position.men() > 2) else { break };
            if ply < EARLY_PLIES {
                choices[ply % 2] += turn.choices();
                mistakes += turn.losing_share;
            }
            losses[ply % 2] += undecided * SLIP * turn.losing_share;
            undecided *= 1.0 - SLIP * turn.losing_share;
            position = position.play(played);
        }
    }
    let (lines, early_turns) = (f64::from(lines), f64::from(lines) * EARLY_PLIES as f64);
    Ok(Playouts {
        white: losses[1] / lines,
        black: losses[0] / lines,
        choices: f64::from(choices[0].min(choices[1])) / (early_turns / 2.0),
        mistakes: mistakes / early_turns,
    })
}

/// A first guess at choices times mistakes, from all first moves of both sides. `None` if White is
/// in check, or unless both have a choice of drawing moves, which for Black means two on average.
pub(super) fn first_score(tablebase: &Tablebase, start: &Position) -> Result<Option<f64>> {
    if start.is_check() {
        return Ok(None);
    }
    let first = DrawingMoves::of(tablebase, start)?;
    if first.choices() < 2 {
        return Ok(None);
    }
    let replies =
        first.moves(tablebase, start).map(|played| DrawingMoves::of(tablebase, &start.play(played)));
    let mut replies: Vec<DrawingMoves> = replies.collect::<Result<_>>()?;
    // Summed in one order for all mirror images, so that rounding cannot break ties differently.
    replies.sort_by(|left, right| left.losing_share.total_cmp(&right.losing_share));
    let mean =
        |measure: fn(&DrawingMoves) -> f64| replies.iter().map(measure).sum::<f64>() / replies.len() as f64;
    let black_choices = mean(|reply| f64::from(reply.choices()));
    let mistakes = (first.losing_share + mean(|reply| reply.losing_share)) / 2.0;
    Ok((black_choices >= 2.0).then(|| black_choices.min(f64::from(first.choices())) * mistakes))
}
