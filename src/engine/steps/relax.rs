//! The third step: bringing each side in turn up to date with the other, until nothing changes.
//!
//! A *round* writes one side's values and reads only the other's, and a group belongs to one task. So threads
//! never race.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::visit::{BufferShape, DenseVisit, Errand, Gathering, Mailboxes, SparseVisit, start};
use super::worker::Worker;
use crate::Result;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{Group, Stage};
use crate::engine::runtime::{Arena, LARGEST_OWN_BUFFER, Workers, most_changes};

/// A task has about this many rows to visit, with a change counting as so many.
const TASK_ROWS: usize = 8 << 10;
const ROWS_A_CHANGE: usize = 16;
/// This part of a round shows how many changes the whole will have.
const FORESIGHT: f64 = 0.03;

/// The arrays of one side.
pub(crate) struct SideRows<'a> {
    pub(crate) values: &'a mut [u8],
    pub(crate) exits: &'a [u8],
    /// Whether its stalemates are counted.
    pub(crate) is_counted: bool,
}

/// A group's errand, and its values.
struct GroupTask<'a> {
    group: &'a Group,
    errand: Errand,
    values: &'a mut [u8],
}

/// What all tasks of a round read.
struct RoundInput<'a, S> {
    stage: Stage<'a, S>,
    is_first: bool,
    counts_stalemates: bool,
    exits: &'a [u8],
    children: &'a [u8],
    mail: &'a Mailboxes,
}

/// Takes both sides' values to the fixed point, which is exact. The first is to move in the stage.
pub(crate) fn relax<S: Kernel>(
    mut stage: Stage<S>,
    workers: &Workers<Worker>,
    sides: &mut [SideRows; 2],
    shared_buffer: &mut Arena,
) -> Result<()> {
    for (stage, rows) in [stage, stage.reversed()].into_iter().zip(sides.iter_mut()) {
        start_side(stage, workers, rows)?;
    }
    let [mut side, mut other] = sides.each_mut();
    let [mut own_mail, mut mail] = [stage.side, stage.twin].map(Mailboxes::new);
    for number in 0.. {
        let tasks = tasks(stage, own_mail.collect(), side.values);
        if tasks.is_empty() && number > 0 {
            break;
        }
        let (is_first, counts_stalemates) = (number < 2, side.is_counted);
        RoundInput {
            stage,
            is_first,
            counts_stalemates,
            exits: side.exits,
            children: other.values,
            mail: &mail,
        }
        .run(workers, tasks, shared_buffer)?;
        (stage, side, other, own_mail, mail) = (stage.reversed(), other, side, mail, own_mail);
    }
    Ok(())
}

/// Gives a side its values, where those of the other side are final.
pub(crate) fn one_round<S: Kernel>(
    stage: Stage<S>,
    workers: &Workers<Worker>,
    (side, children): (&mut SideRows, &[u8]),
    shared_buffer: &mut Arena,
) -> Result<()> {
    start_side(stage, workers, side)?;
    let [mut own_mail, mail] = [stage.side, stage.twin].map(Mailboxes::new);
    let (exits, counts_stalemates) = (side.exits, side.is_counted);
    let round = RoundInput { stage, is_first: true, counts_stalemates, exits, children, mail: &mail };
    round.run(workers, tasks(stage, own_mail.collect(), side.values), shared_buffer)
}

fn start_side<S: Kernel>(stage: Stage<S>, workers: &Workers<Worker>, rows: &mut SideRows) -> Result<()> {
    rows.values[..stage.side.waiter.stride].fill(0);
    let mut groups = Vec::from_iter(stage.side.groups.iter().zip(stage.side.split(rows.values)));
    workers.each(batched(&mut groups, |(group, _)| group.rows).into_iter(), |_, groups| {
        groups.iter_mut().for_each(|(group, values)| start(stage, group, rows.exits, values));
        Ok(())
    })
}

fn tasks<'a, S>(
    stage: Stage<'a, S>,
    errands: Vec<(usize, Errand)>,
    mut values: &'a mut [u8],
) -> Vec<GroupTask<'a>> {
    let (side, mut passed) = (stage.side.layout, 0);
    let task = |(number, errand): (usize, Errand)| {
        let group = &side.groups[number];
        let end = group.start + group.rows * side.waiter.stride;
        let own = values.split_off_mut(..end - passed).expect("the side has its groups");
        let values = &mut own[group.start - std::mem::replace(&mut passed, end)..];
        GroupTask { group, errand, values }
    };
    errands.into_iter().map(task).collect()
}

/// Runs of items that are worth a task each, given their rows.
fn batched<T>(mut items: &mut [T], rows: impl Fn(&T) -> usize) -> Vec<&mut [T]> {
    let mut runs = Vec::new();
    while !items.is_empty() {
        let mut sum = 0;
        let length = items.iter().take_while(|item| (sum < TASK_ROWS, sum += 1 + rows(item)).0).count();
        runs.extend(items.split_off_mut(..length));
    }
    runs
}

impl<'a, S: Kernel> RoundInput<'a, S> {
    fn run(
        &self,
        workers: &Workers<Worker>,
        mut tasks: Vec<GroupTask<'a>>,
        shared_buffer: &mut Arena,
    ) -> Result<()> {
        tasks.retain(|task| task.group.rows > 0);
        let is_large = |task: &mut GroupTask<'a>| {
            matches!(task.errand, Errand::Dense) && self.buffer_bytes(task.group) > LARGEST_OWN_BUFFER
        };
        for task in tasks.extract_if(.., is_large) {
            self.visit_together(workers, task, shared_buffer)?;
        }
        let rows = |task: &GroupTask| match &task.errand {
            Errand::Dense => task.group.rows,
            Errand::Sparse(changes) => changes.len() * ROWS_A_CHANGE,
        };
        let dense = tasks.iter().filter(|task| matches!(task.errand, Errand::Dense));
        let (work, twin) = (dense.map(rows).sum::<usize>(), self.stage.twin);
        let room = most_changes(twin.rows as f64, twin.waiter.stride as f64);
        let [done, changed] = [0; 2].map(AtomicUsize::new);
        workers.each(batched(&mut tasks, rows).into_iter(), |worker, tasks| {
            for task in tasks {
                let is_dense = matches!(task.errand, Errand::Dense);
                let (own, new) = (rows(task), self.visit(worker, task)?);
                if is_dense && self.mail.is_open() {
                    // If nearly all mailboxes are going to fill up, no more is put into any.
                    let part = (done.fetch_add(own, Relaxed) + own) as f64 / work as f64;
                    let changed = (changed.fetch_add(new, Relaxed) + new) as f64;
                    if changed > 2.0 * room * part.max(FORESIGHT) {
                        self.mail.close_all();
                    }
                }
            }
            Ok(())
        })
    }

    /// Tells how many values a dense visit has changed.
    fn visit(&self, worker: &mut Worker, task: &mut GroupTask<'a>) -> Result<usize> {
        let (&RoundInput { stage, exits, children, mail, .. }, group) = (self, task.group);
        // The changes are freed as they are done with, to make room for those of the next round.
        if let Errand::Sparse(changes) = std::mem::replace(&mut task.errand, Errand::Dense) {
            SparseVisit { stage, group, exits, children, mail }.run(
                &changes,
                task.values,
                &mut worker.sparse,
            );
            return Ok(0);
        }
        let (sets, buffer) = (0..stage.side.sets.len(), worker.buffer.take(self.buffer_bytes(group))?);
        self.gathering(group).fill(sets.clone(), buffer, &mut worker.maps, &mut worker.gather);
        let counters = &mut worker.counters[stage.side.turn() as usize];
        self.dense(group, buffer).run(sets, task.values, &mut worker.dense, counters)
    }

    /// A dense visit in which all threads share one buffer.
    fn visit_together(
        &self,
        workers: &Workers<Worker>,
        task: GroupTask<'a>,
        buffer: &mut Arena,
    ) -> Result<()> {
        let (GroupTask { group, mut values, .. }, side) = (task, self.stage.side);
        let (gathering, buffer) = (self.gathering(group), buffer.take(self.buffer_bytes(group))?);
        let per_task = (TASK_ROWS * side.sets.len() / group.rows).max(1);
        let parts =
            (0..side.sets.len()).step_by(per_task).map(|first| first..side.sets.len().min(first + per_task));
        let tasks = parts.clone().zip(buffer.chunks_mut(per_task * gathering.shape.set));
        workers.each(tasks, |worker, (sets, buffer)| {
            gathering.fill(sets, buffer, &mut worker.maps, &mut worker.gather);
            Ok(())
        })?;
        let with_values = |sets: Range<usize>| {
            let bytes = side.rows_of(group, &sets).len() * side.waiter.stride;
            (sets, values.split_off_mut(..bytes).expect("the group has its rows"))
        };
        let visit = self.dense(group, buffer);
        workers.each(parts.map(with_values), |worker, (sets, values)| {
            visit.run(sets, values, &mut worker.dense, &mut worker.counters[side.turn() as usize]).map(drop)
        })
    }

    fn buffer_bytes(&self, group: &'a Group) -> usize {
        self.stage.side.sets.len() * BufferShape::of(self.stage.side, group).set
    }

    fn gathering(&self, group: &'a Group) -> Gathering<'a, S> {
        Gathering {
            stage: self.stage,
            group,
            shape: BufferShape::of(self.stage.side, group),
            children: self.children,
        }
    }

    fn dense<'b>(&'b self, group: &'b Group, buffer: &'b [u8]) -> DenseVisit<'b, S> {
        DenseVisit {
            stage: self.stage,
            group,
            is_first: self.is_first,
            counts_stalemates: self.counts_stalemates,
            buffer,
            shape: BufferShape::of(self.stage.side, group),
            exits: self.exits,
            mail: self.mail,
        }
    }
}
