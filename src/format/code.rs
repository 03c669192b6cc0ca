//! A value in one byte, as the parent position sees it, so that the best move is the maximum.
//!
//! | Byte | In DTM the side to move | In the other metrics it | The side that moved here |
//! |---|---|---|---|
//! | 0 | | | made an illegal move |
//! | n = 1 to 127 | mates in n moves | wins in n − 1 plies | loses, the later the larger |
//! | 128 | draws | draws | draws |
//! | 255 − n | is mated after n moves | loses in n plies | wins, the sooner the larger |
//!
//! Only DTM can count moves, since only there is every win odd and every loss even. In DTC and DTZ the bytes
//! 127 and 129 stand for all distances of 126 plies or more; see [`super::long`].

use crate::{Metric, Value};

pub(crate) const ILLEGAL: u8 = 0;
pub(crate) const DRAW: u8 = 128;
pub(crate) const CHECKMATED: u8 = 255;

/// In DTC and DTZ a distance of this many plies or more is *long*: its byte is that of this many.
pub(crate) const LONG: u16 = 126;
/// The most plies of a long distance. Sums over the largest pack still fit in 64 bits.
pub(crate) const LONGEST: u16 = 4095;

/// The longest distance that a table may hold, in plies. In DTM two more could have the byte of a draw.
pub(crate) fn longest(metric: Metric) -> u16 {
    if metric == Metric::Dtm { 252 } else { LONGEST }
}

/// Whether a metric's distances can be long.
pub(crate) fn has_long(metric: Metric) -> bool {
    matches!(metric, Metric::Dtc | Metric::Dtz)
}

/// Whether a byte stands for a long distance.
#[inline]
pub(crate) fn is_long(metric: Metric, byte: u8) -> bool {
    byte.abs_diff(DRAW) == 1 && has_long(metric)
}

/// The value of such a byte, given its plies.
pub(crate) fn with_plies(byte: u8, plies: u16) -> Value {
    if byte < DRAW { Value::Win(plies) } else { Value::Loss(plies) }
}

/// The value for the side to move of a legal position's byte. A long distance comes as [`LONG`] plies.
pub(crate) fn value(metric: Metric, byte: u8) -> Value {
    let plies_a_step = if metric == Metric::Dtm { 2 } else { 1 };
    match byte {
        DRAW => Value::Draw,
        ..DRAW => Value::Win((plies_a_step * u16::from(byte)).saturating_sub(1)),
        _ => Value::Loss(plies_a_step * u16::from(CHECKMATED - byte)),
    }
}

/// The inverse of [`value`]. In DTM a win is rounded up to one that can be, and a loss down.
pub(crate) fn byte(metric: Metric, value: Value) -> u8 {
    match (value, metric) {
        (Value::Draw, _) => DRAW,
        (Value::Win(plies), Metric::Dtm) => plies.div_ceil(2) as u8,
        (Value::Win(plies), _) => plies.min(LONG) as u8 + 1,
        (Value::Loss(plies), Metric::Dtm) => CHECKMATED - (plies / 2) as u8,
        (Value::Loss(plies), _) => CHECKMATED - plies.min(LONG) as u8,
    }
}

/// How a move that ends the distance sees a position: as won or lost in no plies, or in those of a limit that it needs
/// more than.
#[inline(always)]
pub(crate) fn at_the_end(byte: u8, limit: u8) -> u8 {
    match byte {
        ..DRAW if byte > limit + 1 => limit + 1,
        ..DRAW => byte.min(1),
        DRAW => DRAW,
        _ if byte < CHECKMATED - limit => CHECKMATED - limit,
        _ => CHECKMATED,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_rise_with_the_value_for_the_parent() {
        for (metric, lower) in
            Metric::ALL.into_iter().flat_map(|metric| (1..u8::MAX).map(move |byte| (metric, byte)))
        {
            assert_eq!(byte(metric, value(metric, lower)), lower);
            assert!(value(metric, lower).for_parent() < value(metric, lower + 1).for_parent());
        }
    }
}
