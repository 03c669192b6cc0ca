//! Which moves to try first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::chess::Survey;
use crate::{Move, Pieces, Position, Role};

/// The priorities of the kinds of move. Other quiet ones lie from 0 to `MOST_SUCCESS`.
const HINTED: i16 = i16::MAX / 2;
const GAINING: i16 = 1024;
const CHECKING: i16 = 512;
const KILLER: i16 = 300;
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MoveTone {
    /// It checks or converts without losing material.
    Forcing,
    /// It checks or converts, and loses some.
    Sacrifice,
    Quiet,
}

/// A legal move, with its priority.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct OrderedMove {
    pub(crate) played: Move,
    pub(crate) tone: MoveTone,
    priority: i16,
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

    /// Adds every legal move to `moves`, with the hinted one first, and gives their number; or else one that mates.
    #[inline(always)]
    pub(crate) fn all(
        &mut self,
        survey: &Survey,
        (hint, ply): (MoveHint, usize),
        moves: &mut OrderedMoves,
    ) -> Result<usize, Move> {
        let (killer, success) = (self.killers[ply % 64], &self.success[survey.position.turn() as usize]);
        let count = survey.moves(
            self.pieces,
            true,
            #[inline(always)]
            |played, replies| {
                let (tone, priority) = if replies.is_some() || played.is_conversion() {
                    let (tone, priority) = rate(gain(survey, played));
                    (tone, priority + replies.map_or(0, |replies| CHECKING >> replies))
                } else {
                    let success = success[played.role() as usize][played.to().index()];
                    (MoveTone::Quiet, if killer == MoveHint::of(played) { KILLER } else { success })
                };
                let priority = if hint == MoveHint::of(played) { HINTED } else { priority };
                moves.push(OrderedMove { played, tone, priority });
            },
        )?;
        if let Some(noise) = &mut self.noise {
            moves.iter_mut().for_each(|ordered| ordered.priority += (noise.u32(..) % 16) as i16);
        }
        sort(moves);
        Ok(count)
    }

    /// The same, but it adds only captures and promotions: those that lose no material, or else `with_sacrifices`.
    #[inline(always)]
    pub(crate) fn conversions(
        &self,
        survey: &Survey,
        with_sacrifices: bool,
        moves: &mut OrderedMoves,
    ) -> Result<usize, Move> {
        let count = survey.moves(
            self.pieces,
            false,
            #[inline(always)]
            |played, _| {
                if played.is_conversion()
                    && played.promotion().is_none_or(|role| role <= Role::Rook)
                    && let (tone, priority) = rate(gain(survey, played))
                    && (tone == MoveTone::Forcing || with_sacrifices && played.is_capture())
                {
                    moves.push(OrderedMove { played, tone, priority });
                }
            },
        )?;
        sort(moves);
        Ok(count)
    }

    /// Learns that the last of some moves was good enough, and that the others were not.
    pub(crate) fn reward(&mut self, position: &Position, ordered: &[OrderedMove], ply: usize) {
        let Some((last, others)) = ordered.split_last().filter(|(last, _)| last.tone == MoveTone::Quiet)
        else {
            return;
        };
        self.killers[ply % 64] = MoveHint::of(last.played);
        let success = self.success_of(position, last.played);
        *success += (MOST_SUCCESS - *success) / 8;
        for other in others.iter().filter(|other| other.tone == MoveTone::Quiet) {
            let success = self.success_of(position, other.played);
            *success -= (*success + 7) / 8;
        }
    }

    fn success_of(&mut self, position: &Position, played: Move) -> &mut i16 {
        &mut self.success[position.turn() as usize][played.role() as usize][played.to().index()]
    }
}

/// Puts the highest priority first. Each move's place is counted, since comparisons would be mispredicted.
#[inline(always)]
fn sort(moves: &mut [OrderedMove]) {
    const LANES: usize = 16;
    if moves.len() > LANES {
        moves.sort_unstable_by_key(|ordered| Reverse(ordered.priority));
    } else if let [first, _, ..] = *moves {
        let (mut keys, mut unsorted) = ([i32::MIN; LANES], [first; LANES]);
        for (place, &ordered) in moves.iter().enumerate() {
            (keys[place], unsorted[place]) = (i32::from(ordered.priority) << 4 | place as i32, ordered);
        }
        for place in 0..moves.len() {
            let before: u32 = keys.iter().map(|&other| u32::from(other > keys[place])).sum();
            moves[before as usize] = unsorted[place];
        }
    }
}

/// The tone and the priority of a check or a conversion with this gain.
#[inline(always)]
fn rate(gain: i16) -> (MoveTone, i16) {
    match gain {
        ..0 => (MoveTone::Sacrifice, gain / 4),
        0 => (MoveTone::Forcing, CHECKING),
        1.. => (MoveTone::Forcing, GAINING + gain),
    }
}

/// The price of a man in centipawns. A king is never taken.
fn price(role: Role) -> i16 {
    [0, 900, 500, 280, 280, 120][role as usize]
}

/// The material that a move wins, if the cheapest man that can takes back.
#[inline(always)]
fn gain(&Survey { position, attacks, .. }: &Survey, played: Move) -> i16 {
    let (to, mover) = (played.to(), position.turn());
    let arrives = price(played.promotion().unwrap_or(played.role()));
    let won = position.role_at(to).map_or(0, price) + arrives - price(played.role());
    let others = position.occupied() - played.from();
    let takers = position.attackers(attacks, !mover, to, others);
    let is_covered = position.attackers(attacks, mover, to, others).intersects(others);
    let mut lost = 0;
    for role in Role::MEN {
        lost = if takers.intersects(position.by_role(role)) { (arrives - price(role)).max(0) } else { lost };
    }
    won - if takers.is_empty() | is_covered { lost } else { arrives }
}
