//! Which moves to try first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::chess::{Attacks, CheckingMoves};
use crate::{Move, Pieces, Position, Role};

/// The priorities of the kinds of move. Other quiet ones lie from 0 to `MOST_SUCCESS`.
const HINTED: i32 = 1 << 20;
const GAINING: i32 = 1024;
const CHECKING: i32 = 512;
const KILLER: i32 = 300;
const MOST_SUCCESS: i16 = 255;

/// A move in 15 bits, which tell it from the others of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveHint(pub(crate) u16);

impl MoveHint {
    pub(crate) const NONE: MoveHint = MoveHint(0);

    #[inline]
    pub(crate) fn of(played: Move) -> MoveHint {
        let promotion = played.promotion().map_or(0, |role| role as usize);
        MoveHint((played.from().index() | played.to().index() << 6 | promotion << 12) as u16)
    }

    pub(crate) fn or(self, other: MoveHint) -> MoveHint {
        if self == MoveHint::NONE { other } else { self }
    }

    /// The legal move that it stands for, if there is one.
    pub(crate) fn find(self, position: &Position, pieces: Pieces) -> Option<Move> {
        position.legal_moves(pieces).find(|&played| MoveHint::of(played) == self)
    }
}

/// A legal move, with its priority.
#[derive(Clone, Copy)]
pub(crate) struct OrderedMove {
    pub(crate) played: Move,
    priority: i32,
    /// Whether it checks or converts without losing material.
    pub(crate) is_forcing: bool,
    /// Whether it neither checks nor converts.
    pub(crate) is_quiet: bool,
}

pub(crate) type OrderedMoves = SmallVec<[OrderedMove; 24]>;

/// One thread's order of moves, which learns from those that have done well.
pub(crate) struct MoveOrder {
    pieces: Pieces,
    /// The history heuristic, by colour, type and target.
    success: [[[i16; 64]; 6]; 2],
    /// The last quiet move that was good enough at each ply.
    killers: [MoveHint; 64],
    /// Makes threads that search one position take different ways.
    noise: Option<fastrand::Rng>,
}

impl MoveOrder {
    pub(crate) fn new(pieces: Pieces, thread: u64) -> MoveOrder {
        let noise = (thread > 0).then(|| fastrand::Rng::with_seed(thread));
        MoveOrder { pieces, success: [[[0; 64]; 6]; 2], killers: [MoveHint::NONE; 64], noise }
    }

    /// Every legal move, with the hinted one first; or else one that mates.
    pub(crate) fn all(
        &mut self,
        position: &Position,
        hint: MoveHint,
        ply: usize,
    ) -> Result<OrderedMoves, Move> {
        let (mut moves, checks, killer) =
            (OrderedMoves::new(), CheckingMoves::of(position), self.killers[ply % 64]);
        for played in position.legal_moves(self.pieces) {
            let after = checks.may_come_of(played).then(|| position.play(played)).filter(Position::is_check);
            let replies = after.map(|after| after.legal_moves(self.pieces).take(3).count() as i32);
            let gain = (replies.is_some() || played.is_conversion()).then(|| gain(position, played));
            let mut priority = match gain {
                _ if replies == Some(0) => return Err(played),
                _ if hint == MoveHint::of(played) => HINTED,
                Some(gain @ 1..) => GAINING + gain,
                Some(0) => CHECKING,
                Some(loss) => loss / 4,
                None if killer == MoveHint::of(played) => KILLER,
                None => (*self.success_of(position, played)).into(),
            };
            priority += replies.map_or(0, |replies| CHECKING >> replies);
            priority += self.noise.as_mut().map_or(0, |noise| (noise.u32(..) % 16) as i32);
            let (is_forcing, is_quiet) = (gain.is_some_and(|gain| gain >= 0), gain.is_none());
            moves.push(OrderedMove { played, priority, is_forcing, is_quiet });
        }
        moves.sort_unstable_by_key(|ordered| Reverse(ordered.priority));
        Ok(moves)
    }

    /// The captures and promotions that lose no material.
    pub(crate) fn conversions(&self, position: &Position) -> OrderedMoves {
        let is_usual = |played: &Move| played.promotion().is_none_or(|role| role <= Role::Rook);
        let rate = |played| OrderedMove {
            played,
            priority: gain(position, played),
            is_forcing: true,
            is_quiet: false,
        };
        let all = position.conversions(self.pieces).filter(is_usual).map(rate);
        let mut moves: OrderedMoves = all.filter(|ordered| ordered.priority >= 0).collect();
        moves.sort_unstable_by_key(|ordered| Reverse(ordered.priority));
        moves
    }

    /// Learns that the last of some moves was good enough, and that the others were not.
    pub(crate) fn reward(&mut self, position: &Position, ordered: &[OrderedMove], ply: usize) {
        let Some((last, others)) = ordered.split_last().filter(|(last, _)| last.is_quiet) else { return };
        self.killers[ply % 64] = MoveHint::of(last.played);
        let success = self.success_of(position, last.played);
        *success += (MOST_SUCCESS - *success) / 8;
        for other in others.iter().filter(|other| other.is_quiet) {
            let success = self.success_of(position, other.played);
            *success -= (*success + 7) / 8;
        }
    }

    fn success_of(&mut self, position: &Position, played: Move) -> &mut i16 {
        &mut self.success[position.turn() as usize][played.role() as usize][played.to().index()]
    }
}

/// The price of a man in centipawns. A king is never taken.
fn price(role: Role) -> i32 {
    [0, 900, 500, 280, 280, 120][role as usize]
}

/// The material that a move wins, if the cheapest man that can takes back.
fn gain(position: &Position, played: Move) -> i32 {
    let (to, mover, attacks) = (played.to(), position.turn(), Attacks::of(position.board()));
    let arrives = price(played.promotion().unwrap_or(played.role()));
    let won = position.role_at(to).map_or(0, price) + arrives - price(played.role());
    let others = position.occupied() - played.from();
    let takers = position.attackers(attacks, !mover, to, others);
    if takers.is_empty() {
        return won;
    } else if !position.attackers(attacks, mover, to, others).intersects(others) {
        return won - arrives;
    }
    let cheapest = Role::MEN.into_iter().rfind(|&role| takers.intersects(position.by_role(role)));
    won - cheapest.map_or(0, |taker| (arrives - price(taker)).max(0))
}
