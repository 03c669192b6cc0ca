//! The exits of one block, with the children that they lead to.

use super::best_child::{RoutedChild, RoutedChildren};
use super::subtable::CacheUsage;
use super::{Departure, Exit};
use crate::Result;
use crate::engine::kernel::{Kernel, LANES, prefetch};
use crate::engine::moves::compile::CompiledMoves;

/// Scratch space that holds the exits of the latest block.
#[derive(Default)]
pub(crate) struct BlockExits<'a> {
    /// The numbers of the departures that the block has.
    possible: Vec<u32>,
    /// Those without a shuffle from the start on, and the others from the end.
    children: Vec<RoutedChild<'a>>,
    unshuffled: usize,
}

impl<'a> BlockExits<'a> {
    /// Goes to the block of a cell that has the colouring with this number.
    ///
    /// Who owns a mover or a victim is as good as random, so no branch depends on that.
    #[inline(always)]
    pub(crate) fn find<K: Kernel>(
        &mut self,
        compiled: &CompiledMoves<K>,
        (exits, departures): (&[Exit<'a>], &[Departure]),
        colouring: usize,
        usage: &CacheUsage,
    ) -> Result<()> {
        let passing = |departure: &Departure| compiled.passings[departure.passings as usize + colouring];
        if self.possible.len() <= departures.len() {
            self.possible.resize(departures.len() + 1, 0);
        }
        let mut count = 0;
        for (number, departure) in (0..).zip(departures) {
            self.possible[count] = number;
            count += usize::from(passing(departure).route != 0);
        }

        self.children.resize(count, (0, &[]));
        self.unshuffled = 0;
        for (done, &number) in self.possible[..count].iter().enumerate() {
            let departure = &departures[number as usize];
            let (exit, passing) = (&exits[departure.exit as usize], passing(departure));
            let child =
                exit.subtable.block(exit.child.slots, departure.first + passing.colouring as usize, usage)?;
            exit.subtable.ahead.clone().step_by(LANES).for_each(|at| prefetch(child.as_ptr(), at));
            let from_end = count - 1 - (done - self.unshuffled);
            self.children
                [std::hint::select_unpredictable(passing.is_unshuffled, self.unshuffled, from_end)] =
                (passing.route, child);
            self.unshuffled += usize::from(passing.is_unshuffled);
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn moves(&self) -> RoutedChildren<'_, 'a> {
        let (unshuffled, shuffled) = self.children.split_at(self.unshuffled);
        RoutedChildren { unshuffled, shuffled }
    }
}
