//! From the best of a position's children to its own byte, in every lane.

use crate::engine::kernel::Kernel;
use crate::format::code::{self, DRAW};
use crate::{Metric, Value};

/// Exits are seen as their metric has it already; see `code::at_the_end`.
#[inline(always)]
pub(super) fn own_byte<K: Kernel>(k: K, metric: Metric, best: K::Vector) -> K::Vector {
    match metric {
        Metric::Dtm => k.negate(best),
        // A ply is a whole step here, so a win takes one more, which negating its complement adds.
        Metric::Dtc | Metric::Dtz => k.negate(k.not(k.negate(best))),
        Metric::Wdl => {
            let [win, draw, loss] =
                [Value::Win(1), Value::Draw, Value::Loss(1)].map(|value| code::byte(Metric::Wdl, value));
            let holds = k.equal(k.max(best, k.splat(DRAW)), best);
            k.select(
                k.equal(best, k.splat(DRAW)),
                k.splat(draw),
                k.select(holds, k.splat(win), k.splat(loss)),
            )
        }
    }
}
