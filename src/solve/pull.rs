//! Making every move in every lane of a line: shuffle each child's bytes and take the maximum.

use super::kernel::{Kernel, LANES, window_or_zeros};
use super::plans::{Plans, Route};

/// The 64 bytes from an offset on. Arrays of blocks have that many to spare at their end.
#[inline(always)]
pub(super) fn window(bytes: &[u8], at: usize) -> &[u8; LANES] {
    bytes[at..at + LANES].try_into().expect("the slice has the length of a vector")
}

/// One move of a block.
#[derive(Clone, Copy)]
struct Pull<'a> {
    /// From the first byte of the block that it leads to on.
    child: &'a [u8],
    rows: u32,
    columns: u32,
}

/// All the moves of a block.
///
/// The list is the same for each line, so going through it again and again has no surprises for the
/// processor, which can then wait for many children at once.
#[derive(Default)]
pub(super) struct Pulls<'a> {
    straight: Vec<Pull<'a>>,
    shuffled: Vec<Pull<'a>>,
}

impl<'a> Pulls<'a> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.straight.clear();
        self.shuffled.clear();
    }

    /// Adds a move to the block at the start of `child`.
    #[inline(always)]
    pub(super) fn add(&mut self, route: Route, child: &'a [u8]) {
        let list = std::hint::select_unpredictable(
            route.columns.is_straight,
            &mut self.straight,
            &mut self.shuffled,
        );
        list.push(Pull { child, rows: route.rows, columns: route.columns.first });
    }

    /// The maximum of `best` and what each move gives in the line of a tile and a row.
    #[inline(always)]
    pub(super) fn best<K: Kernel>(
        &self,
        k: K,
        plans: &Plans<K>,
        (tile, row): (usize, usize),
        mut best: K::Vector,
    ) -> K::Vector {
        let (rows, segments, shuffles) = (&plans.rows[..], &plans.segments[..], &plans.shuffles[..]);
        for pull in &self.straight {
            let at = segments[pull.columns as usize + tile].offset(rows[pull.rows as usize + row]);
            best = k.max(best, k.load(window_or_zeros(pull.child, at as usize)));
        }
        for pull in &self.shuffled {
            let (row, mut number) = (rows[pull.rows as usize + row], pull.columns as usize + tile);
            loop {
                let segment = segments[number];
                best = k.pull(
                    best,
                    window_or_zeros(pull.child, segment.offset(row) as usize),
                    &shuffles[number],
                );
                number = segment.next as usize;
                if number == 0 {
                    break;
                }
            }
        }
        best
    }

    /// Calls `visit` with the offset of each child of a line, in an array of `length` bytes, and
    /// with `true`. For a move that the line cannot make it passes any valid offset and `false`.
    #[inline(always)]
    pub(super) fn children<K: Kernel>(
        &self,
        plans: &Plans<K>,
        (tile, row): (usize, usize),
        length: usize,
        mut visit: impl FnMut(usize, bool),
    ) {
        let (rows, segments) = (&plans.rows[..], &plans.segments[..]);
        for list in [&self.straight, &self.shuffled] {
            for pull in list {
                let (row, mut number) = (rows[pull.rows as usize + row], pull.columns as usize + tile);
                loop {
                    let at = segments[number].offset(row);
                    visit(length - pull.child.len() + at.max(0) as usize, at >= 0);
                    number = segments[number].next as usize;
                    if number == 0 {
                        break;
                    }
                }
            }
        }
    }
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
            let (pulls, plans, start) = (Pulls::default(), Plans::<K>::new(2), k.splat(7));
            assert_eq!(k.bits(k.equal(pulls.best(k, &plans, (1, 8), start), start)), u64::MAX);
            pulls.children(&plans, (1, 8), 0, |offset, _| panic!("there is no child at {offset}"));
        }
    }

    #[test]
    fn a_block_without_moves_needs_no_plan_in_any_row() {
        Choice::available().for_each(|choice| choice.run(WithoutMoves));
    }
}
