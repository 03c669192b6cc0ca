//! Making every move in every lane of a line: shuffle each child's bytes and take the maximum.

use super::kernel::{Kernel, LANES, window_or_zeros};
use super::plans::{Plans, Route};

/// The 64 bytes from an offset on. Arrays of blocks have that many to spare at their end.
#[inline(always)]
pub(super) fn window(bytes: &[u8], at: usize) -> &[u8; LANES] {
    bytes[at..at + LANES].try_into().expect("the slice has the length of a vector")
}

/// One move of a block. `C` tells where the block after the move is.
#[derive(Clone, Copy)]
pub(super) struct Pull<C> {
    pub(super) child: C,
    rows: u32,
    pub(super) columns: u32,
}

/// The moves of a block while they are being listed.
#[derive(Default)]
pub(super) struct Sorter<C> {
    straight: Vec<Pull<C>>,
    shuffled: Vec<Pull<C>>,
}

impl<C> Sorter<C> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.straight.clear();
        self.shuffled.clear();
    }

    #[inline(always)]
    pub(super) fn add(&mut self, route: Route, child: C) {
        let list = std::hint::select_unpredictable(
            route.columns.is_straight,
            &mut self.straight,
            &mut self.shuffled,
        );
        list.push(Pull::new(route, child));
    }

    #[inline(always)]
    pub(super) fn pulls(&self) -> Pulls<'_, C> {
        Pulls { straight: &self.straight, shuffled: &self.shuffled }
    }
}

/// All the moves of a block.
///
/// They are the same for each line, so going through them again and again has no surprises for the
/// processor, which can then wait for many children at once.
#[derive(Clone, Copy)]
pub(super) struct Pulls<'a, C> {
    /// Those that need no shuffle.
    pub(super) straight: &'a [Pull<C>],
    pub(super) shuffled: &'a [Pull<C>],
}

impl<C: Copy> Pulls<'_, C> {
    /// The maximum of `best` and what each move gives in the line of a tile and a row. `line` gives
    /// the line at an offset of a child.
    #[inline(always)]
    pub(super) fn best<'b, K: Kernel>(
        self,
        (k, plans): (K, &Plans<K>),
        (tile, row): (usize, usize),
        mut best: K::Vector,
        line: impl Fn(C, isize) -> &'b [u8; LANES],
    ) -> K::Vector {
        let (rows, segments, shuffles) = (&plans.rows[..], &plans.segments[..], &plans.shuffles[..]);
        for pull in self.straight {
            let at = segments[pull.columns as usize + tile].offset(rows[pull.rows as usize + row]);
            best = k.max(best, k.load(line(pull.child, at)));
        }
        for pull in self.shuffled {
            pull.reads(
                plans,
                (tile, row),
                #[inline(always)]
                |at, segment| best = k.pull(best, line(pull.child, at), &shuffles[segment]),
            );
        }
        best
    }
}

impl<C> Pull<C> {
    #[inline(always)]
    pub(super) fn new(route: Route, child: C) -> Pull<C> {
        Pull { child, rows: route.rows, columns: route.columns.first }
    }

    /// Calls `visit` with the offset in the child of each line that the line of a tile and a row
    /// reads, or with a negative one if it cannot make the move, and with the segment's number.
    #[inline(always)]
    pub(super) fn reads<K: Kernel>(
        &self,
        plans: &Plans<K>,
        (tile, row): (usize, usize),
        mut visit: impl FnMut(isize, usize),
    ) {
        let (row, mut number) = (plans.rows[self.rows as usize + row], self.columns as usize + tile);
        loop {
            let segment = plans.segments[number];
            visit(segment.offset(row), number);
            number = segment.next as usize;
            if number == 0 {
                break;
            }
        }
    }
}

/// The line at an offset of a child that is given by its bytes; zeros if the offset is negative.
#[inline(always)]
pub(super) fn line_of(child: &[u8], at: isize) -> &[u8; LANES] {
    window_or_zeros(child, at as usize)
}

/// The same for a child that begins at an offset of an array of blocks.
#[inline(always)]
pub(super) fn line_in(blocks: &[u8], child: usize, at: isize) -> &[u8; LANES] {
    window_or_zeros(blocks, child.wrapping_add_signed(at) | (at >> (isize::BITS - 1)) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::Choice;
    use crate::solve::kernel::Task;

    struct WithoutMoves;

    impl Task for WithoutMoves {
        type Output = ();

        fn with<K: Kernel>(self, k: K) {
            let (none, plans, start) = (Sorter::default(), Plans::<K>::new(2), k.splat(7));
            let best = none.pulls().best((k, &plans), (1, 8), start, line_of);
            assert_eq!(k.bits(k.equal(best, start)), u64::MAX);
        }
    }

    #[test]
    fn a_block_without_moves_needs_no_plan_in_any_row() {
        Choice::available().for_each(|choice| choice.run(WithoutMoves));
    }

    #[test]
    fn a_negative_offset_gives_zeros_wherever_the_child_is() {
        let blocks = [9; 4 * LANES];
        assert_eq!(line_in(&blocks, 2 * LANES, LANES as isize), &[9; LANES]);
        assert_eq!(line_in(&blocks, 2 * LANES, -(LANES as isize)), &[0; LANES]);
    }
}
