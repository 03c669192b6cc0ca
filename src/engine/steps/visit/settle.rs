//! Giving a run of rows their values, once the best quiet move of each is known.
//!
//! The rows lie one after another, so this takes whole vectors however narrow they are.

use fearless_simd::{Select, SimdBase, SimdMask, u8x64};

use crate::engine::kernel::{Kernel, LINE, OwnByte};
use crate::format::code::{CHECKMATED, ILLEGAL};

/// The lanes of one vector that something holds for.
#[derive(Clone, Copy)]
pub(super) struct LaneSet {
    /// The vector's offset in the run.
    pub(super) at: usize,
    pub(super) set: u64,
}

/// What a run of rows is settled with.
pub(super) struct Settling<'a, S> {
    pub(super) simd: S,
    pub(super) own_byte: OwnByte,
    /// These three may pass the end of the rows.
    pub(super) exits: &'a [u8],
    pub(super) quiet: &'a [u8],
    /// Only in a side's first round: the values with the other side to move.
    pub(super) twins: Option<&'a [u8]>,
}

impl<S: Kernel> Settling<'_, S> {
    /// Notes the lanes that change, and in a first round the stalemates.
    #[inline(always)]
    pub(super) fn run(&self, values: &mut [u8], changes: &mut Vec<LaneSet>, stalemates: &mut Vec<LaneSet>) {
        let (lines, rest) = values.as_chunks_mut::<LINE>();
        let mut last = [ILLEGAL; LINE];
        last[..rest.len()].copy_from_slice(rest);
        changes.resize(lines.len() + 1, LaneSet { at: 0, set: 0 });
        stalemates.clear();
        let mut changed = 0;
        for (at, line) in (0..).step_by(LINE).zip(lines.iter_mut()) {
            // Whether a vector changes is as good as random, so no branch depends on it.
            let set = self.settle(at, line, stalemates);
            changes[changed] = LaneSet { at, set };
            changed += usize::from(set != 0);
        }
        let at = lines.len() * LINE;
        changes[changed] = LaneSet { at, set: self.settle(at, &mut last, stalemates) };
        changes.truncate(changed + usize::from(changes[changed].set != 0));
        rest.copy_from_slice(&last[..rest.len()]);
    }

    #[inline(always)]
    fn settle(&self, at: usize, line: &mut [u8; LINE], stalemates: &mut Vec<LaneSet>) -> u64 {
        let (simd, old) = (self.simd, u8x64::from_slice(self.simd, line));
        let best = u8x64::from_slice(simd, &self.exits[at..at + LINE])
            .max(u8x64::from_slice(simd, &self.quiet[at..at + LINE]));
        let (is_legal, has_no_move) = (old.simd_ne(ILLEGAL), best.simd_eq(ILLEGAL));
        let mut new = has_no_move.select(old, self.own_byte.given_each(simd, best));
        if let Some(twins) = self.twins {
            // The mover is in check just where it would be illegal for the other side to move.
            let in_check = u8x64::from_slice(simd, &twins[at..at + LINE]).simd_eq(ILLEGAL);
            new = (has_no_move & in_check).select(u8x64::splat(simd, CHECKMATED), new);
            if let set @ 1.. = (has_no_move & is_legal & !in_check).to_bitmask() {
                stalemates.push(LaneSet { at, set });
            }
        }
        let new = is_legal.select(new, old);
        new.store_slice(line);
        new.simd_ne(old).to_bitmask()
    }
}
