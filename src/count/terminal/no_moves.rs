//! The checkmates and stalemates of one occupancy, as sums and differences of products.
//!
//! Take kings on a1 and a3, and men on c1 and d4. White has one flight, b1:
//!
//! ```text
//! . . . y     x may be 7 of the 10 men: no black pawn, and no white queen or bishop, who attack a3
//! k . . .     y may be 9: no white pawn
//! . . . .
//! K . x .     x guards b1 as a black queen or rook; y cannot guard it
//! ```
//!
//! So the king has no move in 7 · 9 − 5 · 9 positions: all of them, less those that leave b1 open.
//! Each further condition (a check, no capture, no interposing, a pin) likewise narrows what single
//! men may be, or splits a product in two. No position is ever looked at.

use super::occupancy::{Occupancy, Pin};
use super::product::{Product, SLOTS};
use crate::chess::{Color, Role, SquareSet};
use crate::count::piece_set::PieceSet;

/// An occupancy in which the white king can be left without a move.
struct Guarded<'a, Sink> {
    /// For each square that the king might go to, the men that would keep him from it.
    guards: &'a [Product],
    /// Takes each product with its sign.
    sink: Sink,
}

/// Gives `sink` signed products that add up to the occupancy's checkmates.
pub(super) fn checkmates(occupancy: &Occupancy, sink: impl FnMut(&Product, i64)) {
    with_guards(occupancy, sink, |guarded, legal, checkers| {
        let no_check = legal - checkers;
        guarded.close(legal, 1);
        guarded.close(no_check, -1);
        // Only the king can answer two checks. Of the single checks, keep those that nobody can parry.
        let (checkers, pins) = (checkers & legal, occupancy.pins());
        for slot in checkers.slots().filter(|&slot| !occupancy.is_paired(slot)) {
            let (single_check, checker) = (no_check.with(slot, checkers[slot]), occupancy.square(slot));
            let targets = (occupancy.between(checker) | checker).iter();
            let helpless = targets.fold(single_check, |product, target| product - occupancy.movers(target));
            let defenders = single_check - helpless;
            if defenders.filled() > 0 {
                guarded.close(single_check, -1);
                // A pinned man cannot leave his ray, and the check comes from elsewhere.
                guarded.unless_pinned(single_check, defenders, &pins, &|_| PieceSet::NONE);
            }
        }
    });
}

/// Gives `sink` signed products that add up to the occupancy's stalemates.
pub(super) fn stalemates(occupancy: &Occupancy, sink: impl FnMut(&Product, i64)) {
    with_guards(occupancy, sink, |guarded, legal, checkers| {
        let (no_check, pins) = (legal - checkers, occupancy.pins());
        let mut moves = [[SquareSet::EMPTY; Role::ALL.len()]; SLOTS];
        for (slot, moves) in moves.iter_mut().enumerate().take(occupancy.len()) {
            Role::MEN.into_iter().for_each(|role| moves[role as usize] = occupancy.moves(slot, role));
        }
        let going = |slot: usize, to: SquareSet| {
            PieceSet::matching(Color::White, |role| moves[slot][role as usize].intersects(to))
        };
        let mut pinnable = Product::NONE;
        pins.iter().for_each(|pin| pinnable[pin.shield] = PieceSet::WHITE - going(pin.shield, pin.path));
        let may_be_stuck = |slot: usize, white: SquareSet| {
            let mobile = going(slot, !(white | occupancy.white_king)) - pinnable[slot];
            !((no_check[slot] & PieceSet::WHITE) - mobile).is_empty()
        };

        // Whether a man can move depends on his neighbours' colours, so these are tried one by one.
        colourings(occupancy, SquareSet::EMPTY, occupancy.men, &may_be_stuck, &mut |white| {
            let (mut coloured, mut mobile) = (no_check, Product::NONE);
            for slot in 0..occupancy.len() {
                let other =
                    if occupancy.set(slot).intersects(white) { PieceSet::BLACK } else { PieceSet::WHITE };
                coloured[slot] -= other;
                mobile[slot] = going(slot, !(white | occupancy.white_king));
            }
            guarded.unless_pinned(coloured, mobile, &pins, &|pin| going(pin.shield, pin.path));
        });
    });
}

/// Visits each set of White's squares, from `white` up to `most`, whose men may all be stuck.
fn colourings(
    occupancy: &Occupancy,
    mut white: SquareSet,
    mut most: SquareSet,
    may_be_stuck: &impl Fn(usize, SquareSet) -> bool,
    visit: &mut impl FnMut(SquareSet),
) {
    // A man who can move even among the most white men is black, which may free others in turn.
    while let Some(free) = most.iter().find(|&man| !may_be_stuck(occupancy.slot(man), most)) {
        if white.contains(free) {
            return;
        }
        most ^= occupancy.set(occupancy.slot(free));
    }
    while let Some(open) = (most - white).first() {
        let set = occupancy.set(occupancy.slot(open));
        colourings(occupancy, white, most ^ set, may_be_stuck, visit);
        white |= set;
    }
    visit(white);
}

/// Calls `count` with the legal positions and the men that would give check, unless the king is
/// sure to have a move.
fn with_guards<Sink: FnMut(&Product, i64)>(
    occupancy: &Occupancy,
    sink: Sink,
    count: impl FnOnce(&mut Guarded<'_, Sink>, Product, Product),
) {
    let (king, occupied) = (occupancy.white_king, occupancy.occupied());
    let legal = occupancy.anything - occupancy.attackers(Color::White, occupancy.black_king, occupied);
    let mut guards = [Product::NONE; 8];
    let mut flights = 0;
    for flight in (occupancy.attacks.king(king) - occupancy.attacks.king(occupancy.black_king)).iter() {
        // The king does not shield a square behind him.
        guards[flights] = occupancy.attackers(Color::Black, flight, occupied ^ king);
        if occupancy.men.contains(flight) {
            guards[flights][occupancy.slot(flight)] |= PieceSet::WHITE;
        }
        if (guards[flights] & legal).filled() == 0 {
            return;
        }
        flights += 1;
    }
    let guards = &mut guards[..flights];
    // The flights with the fewest guards rule out the most.
    guards.sort_unstable_by_key(|&guard| (guard & legal).filled());
    if can_close(legal, guards) {
        count(&mut Guarded { guards, sink }, legal, occupancy.attackers(Color::Black, king, occupied));
    }
}

/// Whether any position of the product guards every flight.
fn can_close(product: Product, guards: &[Product]) -> bool {
    let Some((&guard, rest)) = guards.split_first() else { return true };
    let able = product & guard;
    able.slots().any(|slot| can_close(product.with(slot, able[slot]), rest))
}

impl<Sink: FnMut(&Product, i64)> Guarded<'_, Sink> {
    /// Counts the positions in which the king has no move, and each `mobile` man is pinned and
    /// not one that can `slide` along his pin.
    fn unless_pinned(
        &mut self,
        product: Product,
        mobile: Product,
        pins: &[Pin],
        slide: &impl Fn(&Pin) -> PieceSet,
    ) {
        let Some((pin, rest)) = pins.split_first() else { return self.close(product - mobile, 1) };
        self.unless_pinned(product, mobile, rest, slide);
        let (held, pinning) = (product[pin.shield] & mobile[pin.shield], product[pin.pinner] & pin.pinning);
        if !held.is_empty() && !pinning.is_empty() {
            let pinned = product.with(pin.shield, held - slide(pin)).with(pin.pinner, pinning);
            self.unless_pinned(pinned, mobile.with(pin.shield, PieceSet::NONE), rest, slide);
        }
    }

    /// Counts the positions in which the king has no move.
    fn close(&mut self, product: Product, sign: i64) {
        if !product.is_empty() {
            self.close_flights(product, self.guards, sign);
        }
    }

    fn close_flights(&mut self, mut product: Product, guards: &[Product], sign: i64) {
        for (done, &guard) in guards.iter().enumerate() {
            let (able, open) = (product & guard, product - guard);
            match able.filled() {
                0 => return,
                _ if open.is_empty() => {}
                1 => able.slots().for_each(|slot| product[slot] = able[slot]),
                _ => self.close_flights(open, &guards[done + 1..], -sign),
            }
        }
        (self.sink)(&product, sign);
    }
}
