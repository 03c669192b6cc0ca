//! The lists of moves that are kept between sweeps.
//!
//! In a small block, working the moves out takes longer than making them, and a block is visited
//! several times. A task whose lists are not kept has them made again for each visit.

use super::compile::CompiledMoves;
use super::list::MoveList;
use crate::Color;
use crate::engine::kernel::Kernel;
use crate::engine::layout::Dimensions;

/// The lists that are kept for a slice. Their memory serves from one slice to the next.
pub(crate) struct ListCache<K: Kernel> {
    pub(crate) tasks: Vec<TaskLists>,
    /// By thread.
    pub(crate) compiled: Vec<CompiledMoves<K>>,
    pub(crate) most_bytes: usize,
}

/// The lists of the task with one number, in each side's sweeps.
#[derive(Default)]
pub(crate) struct TaskLists {
    pub(crate) by_color: [MoveList; 2],
    /// The thread whose compiled moves they refer to; `None` if they are not of this slice.
    pub(crate) thread: Option<usize>,
}

impl<K: Kernel> ListCache<K> {
    pub(crate) fn new(threads: usize, dimensions: Dimensions, most_bytes: usize) -> ListCache<K> {
        let compiled = (0..threads).map(|_| CompiledMoves::new(dimensions)).collect();
        ListCache { tasks: Vec::new(), compiled, most_bytes }
    }

    /// A side's list of a task, with the compiled moves that it refers to.
    #[inline(always)]
    pub(crate) fn of(&self, turn: Color, task: usize) -> Option<(&MoveList, &CompiledMoves<K>)> {
        let lists = self.tasks.get(task)?;
        Some((&lists.by_color[turn as usize], &self.compiled[lists.thread?]))
    }

    pub(crate) fn bytes(&self) -> usize {
        let lists = self.tasks.iter().flat_map(|lists| &lists.by_color).map(MoveList::bytes);
        lists.chain(self.compiled.iter().map(CompiledMoves::bytes)).sum()
    }
}
