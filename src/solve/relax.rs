//! Recomputing positions from their quiet moves, one side and then the other, until nothing changes.

use super::crew::Crew;
use super::kept::Kept;
use super::kernel::Kernel;
use super::lists::RUN_WORDS;
use super::marks::Marks;
use super::slice::Slice;
use super::sweep::{Sweep, Task};
use super::{Engine, Side};
use crate::{Color, Result};

/// While each side's sweeps change more than one in this many of all lines, nearly every line would
/// be marked, and it is cheaper not to mark.
const BUSY_SHARE: usize = 6;

/// Takes both sides' values from their start to the fixed point, which is exact.
pub(super) fn relax<K: Kernel>(
    engine: &Engine<K>,
    crew: &mut Crew<K>,
    slice: &Slice,
    kept: &Kept<K>,
    sides: &mut [Side; 2],
) -> Result<()> {
    let dimensions = engine.grid.dimensions;
    let mut dirty = Marks::new(slice.frames.len() * engine.per_frame * dimensions.lines());
    let sides_live = sides[0].live.count() + sides[1].live.count();
    let [mut side, mut other] = sides.each_mut();
    let (mut turn, mut visits_all) = (Color::White, true);
    let (many, mut changes) = (sides_live / BUSY_SHARE, [usize::MAX; 2]);
    for number in 0.. {
        // The other side's first sweep must visit every line, to find its checkmates.
        let marks = number > 0 && (number < 2 || changes.iter().any(|&changes| changes <= many));
        let sweep = Sweep {
            engine,
            slice,
            kept,
            number,
            visits_all,
            marks,
            turn,
            base: &side.base,
            children: &other.values,
        };
        let words = dirty.words().chunks(RUN_WORDS).zip(side.live.words().chunks_mut(RUN_WORDS));
        let parts = words.zip(side.values.chunks_mut(RUN_WORDS * 64 * dimensions.width));
        let tasks = (0..).step_by(RUN_WORDS * 64).zip(parts);
        let mut tasks = tasks
            .map(|(first_line, ((dirty, live), values))| Task { first_line, dirty, live, values })
            .filter(|task| (0..task.dirty.len()).any(|word| sweep.to_do(task, word) != 0))
            .peekable();
        if tasks.peek().is_none() && number > 0 {
            break;
        }
        crew.each(tasks, |worker, task| {
            engine.kernel.run(
                #[inline(always)]
                || sweep.run(worker, task),
            );
            Ok(())
        })?;
        changes[turn as usize] = crew.collect_marks(&mut dirty);
        visits_all = !marks;
        (side, other, turn) = (other, side, !turn);
    }
    Ok(())
}
