//! The checkmates and stalemates of one crowd, as sums and differences of products.
//!
//! Take kings on a1 and a3, and men on c1 and d4. White has one flight, b1:
//!
//! ```text
//! . . . y     x may be 7 of the 10 men: no black pawn, and no white queen or bishop, who attack a3
//! k . . .     y may be 9: no white pawn
//! . . . .
//! K . x .     x covers b1 as a black queen or rook; y cannot cover it
//! ```
//!
//! So the king has no move in 7 · 9 − 5 · 9 positions: all of them, less those that leave b1 open.
//! Each further condition (a check, no capture, no block, a pin) likewise narrows what single men
//! may be, or splits a product in two. No position is ever looked at.

use super::contents::Contents;
use super::crowd::{Crowd, Pin};
use super::product::{Product, SLOTS};
use crate::chess::{Color, Role, squares};

/// A crowd in which the white king can be left without a move.
struct Trap<'a, Sink> {
    /// For each square that the king might go to, the men that would keep him from it.
    guards: &'a [Product],
    /// Takes each product with its sign.
    sink: Sink,
}

/// Gives `sink` signed products that add up to the crowd's checkmates.
pub(super) fn checkmates(crowd: &Crowd, sink: impl FnMut(&Product, i64)) {
    with_trap(crowd, sink, |trap, legal, checkers| {
        let no_check = legal - checkers;
        trap.close(legal, 1);
        trap.close(no_check, -1);
        // Only the king can answer two checks. Of the single checks, keep those that nobody can parry.
        let (checkers, pins) = (checkers & legal, crowd.pins());
        for slot in checkers.slots().filter(|&slot| !crowd.is_paired(slot)) {
            let (single_check, checker) = (no_check.with(slot, checkers[slot]), crowd.square(slot));
            let targets = squares(crowd.between(checker) | checker.bit());
            let helpless = targets.fold(single_check, |product, target| product - crowd.movers(target));
            let defenders = single_check - helpless;
            if defenders.filled() > 0 {
                trap.close(single_check, -1);
                // A pinned man cannot leave his line, and the check comes from elsewhere.
                trap.unless_pinned(single_check, defenders, &pins, &|_| Contents::NONE);
            }
        }
    });
}

/// Gives `sink` signed products that add up to the crowd's stalemates.
pub(super) fn stalemates(crowd: &Crowd, sink: impl FnMut(&Product, i64)) {
    with_trap(crowd, sink, |trap, legal, checkers| {
        let (no_check, pins) = (legal - checkers, crowd.pins());
        let mut moves = [[0; Role::ALL.len()]; SLOTS];
        for (slot, moves) in moves.iter_mut().enumerate().take(crowd.len()) {
            Role::MEN.into_iter().for_each(|role| moves[role as usize] = crowd.moves(slot, role));
        }
        let going = |slot: usize, to: u64| {
            Contents::matching(Color::White, |role| moves[slot][role as usize] & to != 0)
        };
        let mut pinnable = Product::NONE;
        pins.iter().for_each(|pin| pinnable[pin.shield] = Contents::WHITE - going(pin.shield, pin.path));
        let may_be_stuck = |slot: usize, white: u64| {
            let mobile = going(slot, !(white | crowd.white_king.bit())) - pinnable[slot];
            !((no_check[slot] & Contents::WHITE) - mobile).is_empty()
        };

        // Whether a man can move depends on his neighbours' colours, so these are tried one by one.
        colourings(crowd, 0, crowd.men, &may_be_stuck, &mut |white| {
            let (mut coloured, mut mobile) = (no_check, Product::NONE);
            for slot in 0..crowd.len() {
                let other = if crowd.set(slot) & white == 0 { Contents::WHITE } else { Contents::BLACK };
                coloured[slot] = coloured[slot] - other;
                mobile[slot] = going(slot, !(white | crowd.white_king.bit()));
            }
            trap.unless_pinned(coloured, mobile, &pins, &|pin| going(pin.shield, pin.path));
        });
    });
}

/// Visits each set of White's squares, from `white` up to `most`, whose men may all be stuck.
fn colourings(
    crowd: &Crowd,
    mut white: u64,
    mut most: u64,
    may_be_stuck: &impl Fn(usize, u64) -> bool,
    visit: &mut impl FnMut(u64),
) {
    // A man who can move even among the most white men is black, which may free others in turn.
    while let Some(free) = squares(most).find(|&man| !may_be_stuck(crowd.slot(man), most)) {
        if white & free.bit() != 0 {
            return;
        }
        most ^= crowd.set(crowd.slot(free));
    }
    while let Some(open) = squares(most & !white).next() {
        let set = crowd.set(crowd.slot(open));
        colourings(crowd, white, most ^ set, may_be_stuck, visit);
        white |= set;
    }
    visit(white);
}

/// Calls `count` with the legal positions and the men that would give check, unless the king is
/// sure to have a move.
fn with_trap<Sink: FnMut(&Product, i64)>(
    crowd: &Crowd,
    sink: Sink,
    count: impl FnOnce(&mut Trap<'_, Sink>, Product, Product),
) {
    let (king, occupied) = (crowd.white_king, crowd.occupied());
    let legal = crowd.anything - crowd.attackers(Color::White, crowd.black_king, occupied);
    let mut guards = [Product::NONE; 8];
    let mut flights = 0;
    for flight in squares(crowd.attacks.king(king) & !crowd.attacks.king(crowd.black_king)) {
        // The king does not shield a square behind him.
        guards[flights] = crowd.attackers(Color::Black, flight, occupied ^ king.bit());
        if crowd.men & flight.bit() != 0 {
            guards[flights][crowd.slot(flight)] |= Contents::WHITE;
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
        count(&mut Trap { guards, sink }, legal, crowd.attackers(Color::Black, king, occupied));
    }
}

/// Whether any position of the product guards every flight.
fn can_close(product: Product, guards: &[Product]) -> bool {
    let Some((&guard, rest)) = guards.split_first() else { return true };
    let able = product & guard;
    able.slots().any(|slot| can_close(product.with(slot, able[slot]), rest))
}

impl<Sink: FnMut(&Product, i64)> Trap<'_, Sink> {
    /// Counts the positions in which the king has no move, and each `mobile` man is pinned and
    /// not one that can `slide` along his pin.
    fn unless_pinned(
        &mut self,
        product: Product,
        mobile: Product,
        pins: &[Pin],
        slide: &impl Fn(&Pin) -> Contents,
    ) {
        let Some((pin, rest)) = pins.split_first() else { return self.close(product - mobile, 1) };
        self.unless_pinned(product, mobile, rest, slide);
        let (held, pinning) = (product[pin.shield] & mobile[pin.shield], product[pin.pinner] & pin.pinning);
        if !held.is_empty() && !pinning.is_empty() {
            let pinned = product.with(pin.shield, held - slide(pin)).with(pin.pinner, pinning);
            self.unless_pinned(pinned, mobile.with(pin.shield, Contents::NONE), rest, slide);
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
