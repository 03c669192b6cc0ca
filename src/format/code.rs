//! A value in one byte, as the parent position sees it, so that the best move is the maximum.
//!
//! | Byte | In DTM the side to move | In the other metrics it | The side that moved here |
//! |---|---|---|---|
//! | 0 | | | made an illegal move |
//! | n = 1 to 127 | mates in n moves | wins in n − 1 plies | loses, the later the larger |
//! | 128 | draws | draws | draws |
//! | 255 − n | is mated after n moves | loses in n plies | wins, the sooner the larger |
//!
//! Only DTM can count moves, since only there is every win odd and every loss even.

use crate::{Metric, Value};

pub(crate) const ILLEGAL: u8 = 0;
pub(crate) const DRAW: u8 = 128;
pub(crate) const CHECKMATED: u8 = 255;

/// The longest distance that a table may hold, in plies. Two more could have the byte of a draw.
pub(crate) fn longest(metric: Metric) -> u16 {
    if metric == Metric::Dtm { 252 } else { 125 }
}

/// The value for the side to move of a legal position's byte.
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
        (Value::Win(plies), _) => plies as u8 + 1,
        (Value::Loss(plies), Metric::Dtm) => CHECKMATED - (plies / 2) as u8,
        (Value::Loss(plies), _) => CHECKMATED - plies as u8,
    }
}

/// How a move that ends the distance sees a position: as won or lost in no plies.
#[inline(always)]
pub(crate) fn at_the_end(byte: u8) -> u8 {
    match byte {
        ..DRAW => byte.min(1),
        DRAW => DRAW,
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
