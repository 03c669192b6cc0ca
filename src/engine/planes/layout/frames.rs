//! The pairs of kings that a side of a slice has.

use crate::chess::{Color, Square, SquareSet, Symmetry};
use crate::engine::layout::Engine;
use crate::format::planes::{LeadingKing, SliceOrder};

/// The squares of both kings, as they are stored.
#[derive(Clone, Copy)]
pub(crate) struct Frames {
    pub(crate) leading: LeadingKing,
    by_waiter: [SquareSet; 64],
    /// All that the mover's king has, and those with all that he can step to.
    pub(crate) movers: SquareSet,
    pub(crate) reached: SquareSet,
}

impl Frames {
    /// Given the colour to move, and his officers and the waiter's.
    pub(crate) fn new(engine: &Engine, slice: &SliceOrder, turn: Color, officers: [usize; 2]) -> Frames {
        let (leading, mut by_waiter) = (LeadingKing::of(officers), [SquareSet::EMPTY; 64]);
        let waiters = if leading == LeadingKing::Waiter { slice.lowest } else { slice.free };
        for waiter in (waiters - attacked_by_pawns(engine, slice, turn)).iter() {
            let apart = slice.free - engine.attacks.king(waiter) - waiter;
            let is_stored = |&mover: &Square| slice.turning(leading, [mover, waiter]) == Symmetry::IDENTITY;
            by_waiter[waiter.index()] =
                if slice.is_symmetric() { apart.iter().filter(is_stored).collect() } else { apart };
        }
        let movers = waiters.iter().fold(SquareSet::EMPTY, |all, waiter| all | by_waiter[waiter.index()]);
        Frames { leading, by_waiter, movers, reached: with_steps(engine, movers) }
    }

    /// The squares of the mover's king that go with one of the waiter's.
    #[inline(always)]
    pub(crate) fn against(&self, waiter: Square) -> SquareSet {
        self.by_waiter[waiter.index()]
    }
}

/// Some squares, and all that a king can step to from them.
#[inline(always)]
pub(super) fn with_steps(engine: &Engine, kings: SquareSet) -> SquareSet {
    kings.iter().fold(kings, |all, king| all | engine.attacks.king(king))
}

pub(super) fn attacked_by_pawns(engine: &Engine, slice: &SliceOrder, color: Color) -> SquareSet {
    slice.pawns[color as usize]
        .iter()
        .fold(SquareSet::EMPTY, |all, pawn| all | engine.attacks.pawn(color, pawn))
}
