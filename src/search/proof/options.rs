//! Ranking the replies to one threat, by a search that is the longer the more they cost.

use super::effort::Effort;
use crate::Position;
use crate::chess::Survey;
use crate::search::alpha_beta::{CostSearch, Halting, LOST, MOST_DEPTH, PLY};
use crate::search::guide::{BIT, MoveHint};

/// A move that seems this much costlier than the best is searched less deeply.
const FAR: i16 = 2 * BIT;
/// If all are this much costlier after this part of the effort, the rest is spared.
const CLEAR: (i16, f32) = (3 * BIT / 2, 0.06);
/// Where trials choose, they get the moves that are less than this much costlier after this part of the effort.
const RIVALS: (i16, f32) = (5 * BIT / 2, 0.15);
/// In a blockade one more ply can take a thousand times as long. It is given up at this many times the effort.
const OVERRUN: f32 = 16.0;

/// A move that the strategy may play.
#[derive(Clone, Copy)]
pub(super) struct ReplyOption {
    pub(super) played: MoveHint,
    pub(super) after: Position,
    pub(super) cost: i16,
    /// Whether the cost is that of a node which the strategy has.
    pub(super) is_known: bool,
    /// What it may cost more than another, and still be preferred.
    pub(super) bonus: i16,
}

impl ReplyOption {
    pub(super) fn new(played: MoveHint, after: Position) -> ReplyOption {
        ReplyOption { played, after, cost: 0, is_known: false, bonus: 0 }
    }
}

/// Brings the cheapest option to the front. If trials are to choose, its rivals within the ceiling follow it. It tells
/// how many there are to choose from.
pub(super) fn rank(
    search: &mut CostSearch,
    options: &mut [ReplyOption],
    effort: Effort,
    ceiling: i16,
) -> Halting<usize> {
    let (began, mut most, mut may_be_clear) = (search.visited(), u64::MAX, true);
    for option in options.iter_mut().filter(|option| !option.is_known) {
        option.cost = search.estimate(&Survey::of(&option.after));
    }
    options.sort_by_key(|option| option.cost - option.bonus);
    for depth in (PLY..=MOST_DEPTH).step_by(PLY as usize) {
        if search.within(most, |search| deepen(search, options, depth))?.is_none() {
            // The first stays in front, unless this depth has found it above the ceiling.
            options.sort_by_key(|option| option.cost.max(ceiling));
            break;
        }
        let Some(best) = options.first().map(|best| best.cost).filter(|&cost| cost < LOST) else { break };
        let worth = effort.for_search(best);
        let spent = (search.visited() - began) as f32 / worth;
        most = (OVERRUN * worth) as u64;
        if spent >= RIVALS.1 && effort.has_trials(best) {
            let far = (best + RIVALS.0).min(ceiling + 1);
            return Ok(search.within(most, |search| gather(search, options, depth, far))?.unwrap_or(1));
        } else if spent >= 1.0
            || options.iter().all(|option| option.is_known)
            || spent >= CLEAR.1
                && std::mem::take(&mut may_be_clear)
                && search.within(most, |search| is_clear(search, options, depth))? != Some(false)
        {
            break;
        }
    }
    Ok(1)
}

/// Brings the cheapest at a depth to the front. Of the others it finds only a least cost.
fn deepen(search: &mut CostSearch, options: &mut [ReplyOption], depth: i16) -> Halting<()> {
    let mut to_beat = LOST;
    for place in 0..options.len() {
        let ReplyOption { after, is_known, bonus, cost, .. } = options[place];
        let below = if to_beat == LOST { LOST } else { LOST.min(to_beat + bonus) };
        let less = if place > 0 && cost > below + FAR { PLY } else { 0 };
        let cost = match is_known {
            true => cost,
            false if place == 0 => search.cost(&after, depth, [-1, LOST])?,
            false => match search.cost(&after, depth - less, [below - 1, below])? {
                cost if cost >= below => cost,
                _ => search.cost(&after, depth, [-1, below])?,
            },
        };
        options[place].cost = cost;
        if cost < below {
            to_beat = cost - bonus;
            options[..=place].rotate_right(1);
        }
    }
    Ok(())
}

/// Puts those that cost less than `far` right behind the first, and counts them with it.
fn gather(search: &mut CostSearch, options: &mut [ReplyOption], depth: i16, far: i16) -> Halting<usize> {
    let others = &mut options[1..];
    for other in others.iter_mut().filter(|other| other.cost < far && !other.is_known) {
        other.cost = search.cost(&other.after, depth, [-1, far])?;
    }
    others.sort_by_key(|other| other.cost);
    Ok(1 + others.partition_point(|other| other.cost < far))
}

/// Whether all but the first are so much costlier that a deeper search would hardly change the choice.
fn is_clear(search: &mut CostSearch, options: &[ReplyOption], depth: i16) -> Halting<bool> {
    let far = options[0].cost + CLEAR.0;
    for other in options[1..].iter().filter(|other| other.cost < far) {
        if other.is_known || search.cost(&other.after, depth - PLY, [far - 1, far])? < far {
            return Ok(false);
        }
    }
    Ok(true)
}
