//! Making every move in every lane of a line: shuffle each child's bytes and take the maximum.

use super::kernel::{Kernel, LANES, window_or_zeros};
use super::plans::{NO_ROW, Plans, Route};

/// The 64 bytes from an offset on. Arrays of blocks have that many to spare at their end.
#[inline(always)]
pub(super) fn window(bytes: &[u8], at: usize) -> &[u8; LANES] {
    bytes[at..at + LANES].try_into().expect("the slice has the length of a vector")
}

/// One segment of one move.
#[derive(Clone, Copy)]
struct Pull<'a> {
    /// From the first byte of the child's tile on, but never as far as [`NO_ROW`].
    tile: &'a [u8],
    /// Where that tile is, counted back from the end of its array.
    from_end: usize,
    rows: u32,
    segment: u32,
}

/// All that the moves of a block bring into one of its tiles.
///
/// The list is the same for each row, so going through it again and again has no surprises for the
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
    pub(super) fn add<K: Kernel>(&mut self, plans: &Plans<K>, route: Route, tile: usize, child: &'a [u8]) {
        let list = if route.columns.is_straight { &mut self.straight } else { &mut self.shuffled };
        for segment in plans.segments(route.columns, tile) {
            let rest = &child[plans.sources[segment as usize] as usize..];
            let tile = &rest[..rest.len().min(NO_ROW as usize)];
            list.push(Pull { tile, from_end: rest.len(), rows: route.rows, segment });
        }
    }

    /// The maximum of `best` and what each move gives in a row.
    #[inline(always)]
    pub(super) fn best<K: Kernel>(
        &self,
        k: K,
        plans: &Plans<K>,
        row: usize,
        mut best: K::Vector,
    ) -> K::Vector {
        let rows = &plans.rows[row..];
        for pull in &self.straight {
            best = k.max(best, k.load(window_or_zeros(pull.tile, rows[pull.rows as usize] as usize)));
        }
        for pull in &self.shuffled {
            let child = window_or_zeros(pull.tile, rows[pull.rows as usize] as usize);
            best = k.pull(best, child, &plans.shuffles[pull.segment as usize]);
        }
        best
    }

    /// Calls `visit` for each move with the offset of a row's child in an array of `length` bytes,
    /// and whether the row can make the move at all. If not, the offset is that of another row.
    #[inline(always)]
    pub(super) fn children<K: Kernel>(
        &self,
        plans: &Plans<K>,
        row: usize,
        length: usize,
        mut visit: impl FnMut(usize, bool),
    ) {
        let rows = &plans.rows[row..];
        for list in [&self.straight, &self.shuffled] {
            for pull in list {
                let row = rows[pull.rows as usize];
                visit(
                    length - pull.from_end + std::hint::select_unpredictable(row == NO_ROW, 0, row as usize),
                    row != NO_ROW,
                );
            }
        }
    }
}
