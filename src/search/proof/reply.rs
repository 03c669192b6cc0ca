//! Choosing the replies of one node: those that seem to meet the goal with the least left to prove.

use std::cmp::Reverse;
use std::time::Duration;

use parking_lot::RwLock;
use smallvec::SmallVec;

use super::frontier::{Choice, Frontier, NodeAnswer};
use crate::Position;
use crate::chess::Survey;
use crate::search::alpha_beta::{CostSearch, Goal, Halting, LOST, LineEnd, MOST_DEPTH, PLY, SearchThread};
use crate::search::guide::{BIT, MoveHint, OrderedMoves};
use crate::search::key::Key;
use crate::search::strategy::NodeState;

/// The bonus of a move for each doubling of its formation's uses, and for each halving of the moves that it leaves.
/// These and the rest are tuned on games of 4x5.
const FOR_A_FORMATION: i16 = 4;
const FOR_FEW_MOVES: f32 = 8.0;
/// A move that seems this much costlier than the best is searched less deeply.
const FAR: i16 = 2 * BIT;
/// If all are this much costlier after this part of the search, the rest is spared.
const CLEAR: (i16, f32) = (3 * BIT / 2, 0.06);

/// A move that the strategy may play.
struct ReplyOption {
    played: MoveHint,
    after: Position,
    cost: i16,
    /// Whether the cost is that of a node which the strategy has.
    is_known: bool,
    /// What it may cost more than another, and still be preferred.
    bonus: i16,
}

/// One thread's work on a node.
pub(super) struct ReplySearch<'a, 'b> {
    frontier: &'a RwLock<Frontier>,
    thread: &'a mut SearchThread<'b>,
    node: u32,
    goal: Goal,
    attempt: u64,
    ceiling: i16,
}

impl<'a, 'b> ReplySearch<'a, 'b> {
    pub(super) fn new(frontier: &'a RwLock<Frontier>, thread: &'a mut SearchThread<'b>, node: u32) -> Self {
        let Frontier { strategy, attempt, .. } = &*frontier.read();
        ReplySearch {
            frontier,
            thread,
            node,
            goal: strategy.goal,
            attempt: *attempt,
            ceiling: strategy[node].ceiling,
        }
    }

    /// The replies that the node lacks, or as many as were chosen before a halt.
    pub(super) fn answer(&mut self) -> (NodeAnswer, Halting<()>) {
        let (threats, mut lacking) = {
            let frontier = self.frontier.read();
            let (threats, replies) =
                (frontier.strategy.threats(self.node), &frontier.strategy[self.node].replies);
            let lacks = |&place: &usize| replies.get(place).is_none_or(|&reply| frontier.is_lacking(reply));
            let lacking: SmallVec<[usize; 16]> = (0..threats.len()).filter(lacks).collect();
            (threats, lacking)
        };
        // If the node is to be doubted, the worst threat shows that soonest.
        let search = CostSearch::new(self.thread, self.goal, self.attempt);
        lacking.sort_by_cached_key(|&place| Reverse(search.estimate(&Survey::of(&threats[place]))));
        let (mut choices, mut outcome) = (Vec::with_capacity(lacking.len()), Ok(()));
        for place in lacking {
            match self.choose(&threats[place]) {
                Ok(Ok(choice)) => choices.push((place, choice)),
                Ok(Err(cost)) => {
                    let cost = LOST.min((cost + BIT / 2).max(self.ceiling + BIT));
                    return (NodeAnswer::Doubt(cost), Ok(()));
                }
                Err(halt) => {
                    outcome = Err(halt);
                    break;
                }
            }
        }
        (NodeAnswer::Replies { threats: threats.len(), choices }, outcome)
    }

    /// The reply to a threat, or else its cost if that is above the ceiling.
    fn choose(&mut self, threat: &Position) -> Halting<Result<Choice, i16>> {
        self.thread.visit()?;
        match self.goal.end(&mut self.thread.tables, threat)? {
            Some(LineEnd::Met(plies)) => return Ok(Ok(Choice::Ends { played: MoveHint::NONE, plies })),
            Some(LineEnd::Missed) => return Ok(Err(LOST)),
            None => {}
        }
        let mut moves = OrderedMoves::new();
        if let Err(mate) = self.thread.order.all(&Survey::of(threat), (MoveHint::NONE, 0), &mut moves) {
            return Ok(Ok(Choice::Ends { played: MoveHint::of(mate), plies: 0 }));
        }
        let mut options = SmallVec::<[ReplyOption; 16]>::new();
        for tried in &moves {
            let (played, after) = (MoveHint::of(tried.played), threat.play(tried.played));
            match self.goal.end(&mut self.thread.tables, &after)? {
                Some(LineEnd::Met(plies)) => return Ok(Ok(Choice::Ends { played, plies })),
                Some(LineEnd::Missed) => {}
                None => options.push(ReplyOption { played, after, cost: 0, is_known: false, bonus: 0 }),
            }
        }
        if let Some(choice) = self.compare_with_strategy(&mut options) {
            return Ok(Ok(choice));
        }
        self.look_ahead(&mut options, self.thread.guide.likely_limit(threat).min(self.ceiling + BIT))?;
        Ok(match options.first() {
            Some(&ReplyOption { played, after, cost, .. }) if cost <= self.ceiling => {
                Ok(Choice::To { played, key: Key::of(&after), cost })
            }
            best => Err(best.map_or(LOST, |best| best.cost)),
        })
    }

    /// A move to a node that is needed anyway, which adds nothing. Failing that, it notes what is known of each.
    fn compare_with_strategy(&self, options: &mut [ReplyOption]) -> Option<Choice> {
        let frontier = self.frontier.read();
        let (strategy, mut free) = (&frontier.strategy, None);
        for option in options {
            let key = Key::of(&option.after);
            let Some(node) = strategy.find(key) else {
                // The strategy stays small if it keeps to a few formations, and leaves the other side few moves.
                let (uses, moves) = (
                    frontier.uses_of_formation(&option.after),
                    option.after.legal_moves(strategy.pieces).count(),
                );
                option.bonus = FOR_A_FORMATION * (uses + 1).ilog2() as i16
                    - (FOR_FEW_MOVES * (moves as f32).log2()) as i16;
                continue;
            };
            let known = &strategy[node];
            (option.cost, option.is_known) = (known.cost, true);
            if self.goal.must_win && strategy.would_circle(self.node, node) {
                option.cost = LOST;
            } else if known.state == NodeState::Doubted {
                continue;
            } else if known.is_reached && (!self.goal.must_win || known.cost < strategy[self.node].cost) {
                free =
                    free.filter(|&(cost, _)| cost < known.cost).or(Some((known.cost, (option.played, key))));
            }
        }
        free.map(|(_, (played, key))| Choice::To { played, key, cost: 0 })
    }

    /// Brings the cheapest option to the front, by a search that is the longer the more it costs, up to a limit.
    fn look_ahead(&mut self, options: &mut [ReplyOption], limit: i16) -> Halting<()> {
        let time = self.thread.timer.time();
        let mut search = CostSearch::new(self.thread, self.goal, self.attempt);
        let (began, mut may_be_clear) = (search.visited(), true);
        for option in options.iter_mut().filter(|option| !option.is_known) {
            option.cost = search.estimate(&Survey::of(&option.after));
        }
        options.sort_by_key(|option| option.cost - option.bonus);
        for depth in (PLY..=MOST_DEPTH).step_by(PLY as usize) {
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
            let Some(best) = options.first().filter(|best| best.cost < LOST) else { break };
            let spent = (search.visited() - began) as f32 / effort(best.cost.min(limit), time, self.attempt);
            let is_done = spent >= 1.0 || options.iter().all(|option| option.is_known);
            if is_done
                || spent >= CLEAR.1
                    && std::mem::take(&mut may_be_clear)
                    && is_clear(&mut search, options, depth)?
            {
                break;
            }
        }
        Ok(())
    }
}

/// The visits that the choice of a reply with this cost is worth, in a proof that has so much time. A cost beyond
/// what that time can prove earns little more.
fn effort(cost: i16, time: Duration, attempt: u64) -> f32 {
    let bits = (f32::from(cost) / f32::from(BIT)).min(30.0);
    let credible = (64.0 * time.as_secs_f32()).log2().clamp(6.0, 20.0).min(bits);
    (4.0 + 0.7 * credible + 0.1 * bits + attempt as f32).exp2()
}

/// Whether all options but the first are so much costlier that a deeper search would hardly change the choice.
fn is_clear(search: &mut CostSearch, options: &[ReplyOption], depth: i16) -> Halting<bool> {
    let far = options[0].cost + CLEAR.0;
    for other in options[1..].iter().filter(|other| other.cost < far) {
        if other.is_known || search.cost(&other.after, depth - PLY, [far - 1, far])? < far {
            return Ok(false);
        }
    }
    Ok(true)
}
