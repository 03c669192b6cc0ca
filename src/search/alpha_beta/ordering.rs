//! Which moves to try first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::heuristic::price;
use crate::{Move, Pieces, Position, Role};

/// The priorities of the kinds of move. Quiet ones lie from 0 to `MOST_SUCCESS`.
const HASH_MOVE: i32 = 1 << 20;
const GAINING: i32 = 1024;
const CHECKING: i32 = 512;
const MOST_SUCCESS: i16 = 255;

/// A legal move, with its priority.
#[derive(Clone, Copy)]
pub(crate) struct OrderedMove {
    pub(crate) played: Move,
    priority: i32,
    /// Whether it checks or converts without losing material.
    pub(crate) is_forcing: bool,
}

pub(crate) type OrderedMoves = SmallVec<[OrderedMove; 32]>;

/// One thread's order of moves, which learns from those that have done well.
pub(crate) struct MoveOrder {
    pieces: Pieces,
    /// The history heuristic, by colour, type and target.
    success: [[[i16; 64]; 6]; 2],
    /// Makes threads that search one position take different ways.
    noise: Option<fastrand::Rng>,
}

impl MoveOrder {
    pub(crate) fn new(pieces: Pieces, thread: u64) -> MoveOrder {
        let noise = (thread > 0).then(|| fastrand::Rng::with_seed(thread));
        MoveOrder { pieces, success: [[[0; 64]; 6]; 2], noise }
    }

    /// Every legal move, with the move of the transposition table first; or else one that mates.
    pub(crate) fn all(&mut self, position: &Position, hash_move: Option<Move>) -> Result<OrderedMoves, Move> {
        let mut moves = OrderedMoves::new();
        for played in position.legal_moves(self.pieces) {
            let after = position.play(played);
            let replies = after.is_check().then(|| after.legal_moves(self.pieces).take(4).count() as i32);
            let gain = (replies.is_some() || played.is_conversion()).then(|| gain(position, played, &after));
            let mut priority = match gain {
                _ if replies == Some(0) => return Err(played),
                _ if hash_move == Some(played) => HASH_MOVE,
                Some(gain @ 1..) => GAINING + gain,
                Some(0) => CHECKING,
                Some(loss) => loss / 4,
                None => (*self.success_of(position, played)).into(),
            };
            priority += replies.map_or(0, |replies| CHECKING / (2 * replies));
            priority += self.noise.as_mut().map_or(0, |noise| noise.i32(0..64));
            moves.push(OrderedMove { played, priority, is_forcing: gain.is_some_and(|gain| gain >= 0) });
        }
        moves.sort_unstable_by_key(|ordered| Reverse(ordered.priority));
        Ok(moves)
    }

    /// The captures and promotions that lose no material.
    pub(crate) fn conversions(&self, position: &Position) -> OrderedMoves {
        let converts =
            |played: &Move| played.promotion().map_or(played.is_capture(), |role| role <= Role::Rook);
        let rate = |played| OrderedMove {
            played,
            priority: gain(position, played, &position.play(played)),
            is_forcing: true,
        };
        let mut moves: OrderedMoves = position
            .legal_moves(self.pieces)
            .filter(converts)
            .map(rate)
            .filter(|ordered| ordered.priority >= 0)
            .collect();
        moves.sort_unstable_by_key(|ordered| Reverse(ordered.priority));
        moves
    }

    /// Learns that the last of some moves was good enough, and that the others were not.
    pub(crate) fn reward(&mut self, position: &Position, ordered: &[OrderedMove]) {
        for (place, &OrderedMove { played, .. }) in (1..).zip(ordered) {
            let success = self.success_of(position, played);
            *success += (if place == ordered.len() { MOST_SUCCESS } else { 0 } - *success) / 8;
        }
    }

    fn success_of(&mut self, position: &Position, played: Move) -> &mut i16 {
        &mut self.success[position.turn() as usize][played.role() as usize][played.to().index()]
    }
}

/// The material that a move wins, if the cheapest man that can takes back.
fn gain(position: &Position, played: Move, after: &Position) -> i32 {
    let (to, mover) = (played.to(), position.turn());
    let arrives = price(played.promotion().unwrap_or(played.role()));
    let won = position.role_at(to).map_or(0, price) + arrives - price(played.role());
    let takers = after.attackers_of(to, !mover);
    if takers.is_empty() {
        return won;
    } else if after.attackers_of(to, mover).is_empty() {
        return won - arrives;
    }
    let cheapest =
        (takers & !after.by_role(Role::King)).iter().filter_map(|from| after.role_at(from)).map(price).min();
    won - cheapest.map_or(0, |taker| (arrives - taker).max(0))
}
