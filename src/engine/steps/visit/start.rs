//! The values that a group starts with.

use fearless_simd::{Select, SimdBase, u8x16, u8x64};

use crate::chess::SquareSet;
use crate::engine::kernel::{Kernel, LINE};
use crate::engine::layout::{Group, Stage};
use crate::format::code::{DRAW, ILLEGAL};

/// A position starts as a win where an exit wins, and otherwise as a draw. Any other start would let drawn
/// cycles count through the whole byte. A lane that is no legal position starts as zero, and stays so.
pub(crate) fn start<S: Kernel>(stage: Stage<S>, group: &Group, exits: &[u8], values: &mut [u8]) {
    let (simd, waiter, exits) = (stage.simd, stage.side.waiter, &exits[group.start..]);
    // A row's padding is in its last line, and in narrow rows it repeats.
    let (period, lines) = (waiter.stride.min(LINE), waiter.stride.div_ceil(LINE));
    simd.vectorize(
        #[inline(always)]
        || {
            let used = waiter.columns - (lines - 1) * LINE;
            let last =
                u8x64::from_fn(simd, |lane| if lane & (period - 1) < used { u8::MAX } else { ILLEGAL });
            let mut left = lines;
            for (values, exits) in
                values.as_chunks_mut::<LINE>().0.iter_mut().zip(exits.as_chunks::<LINE>().0)
            {
                let start = stage.engine.own_byte.given_each(simd, u8x64::from_slice(simd, exits).max(DRAW));
                (if left == 1 { start & last } else { start }).store_slice(values);
                left = if left == 1 { lines } else { left - 1 };
            }
            if waiter.has_king_in_lanes {
                clear_illegal_kings(stage, group, values);
            }
        },
    );
}

#[inline(always)]
fn clear_illegal_kings<S: Kernel>(
    Stage { simd, engine, side, .. }: Stage<S>,
    group: &Group,
    values: &mut [u8],
) {
    let (squares, fixed) = (group.open.listed(), engine.board.full() - group.open);
    let mut rows = values.chunks_exact_mut(side.waiter.stride);
    let [bytes, bits] = side.waiter.king_bits.each_ref().map(|lanes| lanes.as_chunks::<16>().0);
    let mut by_digit = [[SquareSet::EMPTY; 4]; 16];
    for officers in side.sets.iter().map(|&places| squares.select(places)) {
        for king in (group.kings - officers).iter() {
            let men = fixed | officers | king;
            for (reach, officer) in by_digit.iter_mut().zip(officers.iter()) {
                let [straight, diagonal, jump] = engine.attacks.by_kind(officer, men);
                *reach = [straight | diagonal, straight, diagonal, jump];
            }
            for (label, row) in side.mover.labels.all().iter().zip(&mut rows) {
                let mut illegal = men | side.attacked | engine.attacks.king(king);
                (0..side.mover.officers).for_each(|place| illegal |= by_digit[place][label.digit(place)]);
                let illegal = u8x16::from_slice(simd, &u128::from(illegal.bits()).to_le_bytes());
                for ((part, bytes), bits) in row.as_chunks_mut::<16>().0.iter_mut().zip(bytes).zip(bits) {
                    let own =
                        illegal.swizzle_dyn(u8x16::from_slice(simd, bytes)) & u8x16::from_slice(simd, bits);
                    own.simd_eq(0)
                        .select(u8x16::from_slice(simd, part), u8x16::splat(simd, ILLEGAL))
                        .store_slice(part);
                }
            }
        }
    }
}
