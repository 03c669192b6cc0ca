//! The fourth step: bringing each side in turn up to date with the other, until nothing changes.
//!
//! A round is [dense](super::dense) while the one before has decided many positions, and then [sparse](super::sparse).

use super::dense::DenseRound;
use super::gather::ChildTiles;
use super::sparse::{Changes, Decided, Decision, SparseRound, apply};
use super::tasks::{PlaneWorker, each_tile};
use crate::Result;
use crate::engine::kernel::{Kernel, by_runs};
use crate::engine::planes::layout::{Link, PlaneStage, Shuffles, TileBytes, Transfers};
use crate::engine::runtime::{Workers, most_decided};

/// A task follows so many decided rows back.
const TASK_CHANGES: usize = 1 << 10;

/// Takes both sides' rows to the fixed point. The first is to move in the stage.
pub(crate) fn relax<S: Kernel>(
    mut stage: PlaneStage<S>,
    workers: &Workers<PlaneWorker>,
    [mut rows, mut children]: [&mut [u8]; 2],
) -> Result<()> {
    let mut shuffles = Shuffles::default();
    let images = [stage, stage.reversed()].map(|stage| list_images(stage, &mut shuffles));
    let mut changes: Option<Vec<Decided>> = None;
    for round in 0.. {
        // The second side has not seen the first as it started, so its first round is dense too.
        let room = if round == 0 { 0 } else { most_decided(stage.twin.rows as f64) as usize };
        changes = match changes.filter(|_| round > 1) {
            Some(changes) if changes.is_empty() => break,
            Some(changes) if changes.len() <= most_decided(stage.side.rows as f64) as usize => {
                Some(sparse_round(stage, workers, (rows, children), &changes)?)
            }
            _ => dense_round(stage, workers, (rows, children), (&images[round % 2], &shuffles), room)?,
        };
        (stage, rows, children) = (stage.reversed(), children, rows);
    }
    Ok(())
}

fn children_of<'a, S>(
    PlaneStage { side, twin, .. }: PlaneStage<'a, S>,
    tiles: &'a [TileBytes],
) -> ChildTiles<'a> {
    let (labels, lineups) = ([&twin.mover.labels, &twin.waiter.labels], [twin.movers, twin.waiters]);
    ChildTiles { id: 2 + 2 * side.turn as usize, labels, lineups, frames: &twin.frames, tiles, first: 0 }
}

/// For each symmetry of a slice that has any, where the other side's tiles go.
fn list_images<S: Copy>(stage: PlaneStage<S>, shuffles: &mut Shuffles) -> Vec<Transfers> {
    let (side, tiles) =
        (stage.side, vec![TileBytes { bytes: &[0], ..TileBytes::default() }; stage.twin.tiles()]);
    let list = |symmetry| {
        let mut transfers = Transfers::default();
        let link =
            |lineup, link, add: &mut dyn FnMut(Link)| add(Link { to: side.movers.spot(lineup), ..link });
        children_of(stage, &tiles).list(side, symmetry, (shuffles, &mut transfers), link);
        transfers
    };
    side.slice.symmetries().filter(|_| side.slice.is_symmetric() && side.has_room()).map(list).collect()
}

/// Gives what it has decided, if there is room for that.
fn dense_round<S: Kernel>(
    stage: PlaneStage<S>,
    workers: &Workers<PlaneWorker>,
    (rows, children): (&mut [u8], &[u8]),
    (images, shuffles): (&[Transfers], &Shuffles),
    room: usize,
) -> Result<Option<Vec<Decided>>> {
    let (PlaneStage { side, twin, .. }, changes) = (stage, Changes::with_room(room));
    let tiles = Vec::from_iter((0..twin.tiles()).map(|tile| twin.tile(tile, children)));
    let round =
        DenseRound { stage, children: &children_of(stage, &tiles), images, shuffles, changes: &changes };
    each_tile(workers, side, rows, |worker, tile, bytes| {
        by_runs!(side.runs(), round.visit(tile, bytes, worker))
    })?;
    Ok(changes.into_list())
}

fn sparse_round<S: Kernel>(
    stage: PlaneStage<S>,
    workers: &Workers<PlaneWorker>,
    (rows, children): (&mut [u8], &[u8]),
    changes: &[Decided],
) -> Result<Vec<Decided>> {
    let (mut found, mut decided) = (Vec::<Vec<Decision>>::new(), Vec::new());
    found.resize_with(changes.len().div_ceil(TASK_CHANGES), Vec::new);
    let round = SparseRound { stage, bytes: rows, children };
    workers.each(changes.chunks(TASK_CHANGES).zip(&mut found), |worker, (changes, verdicts)| {
        *verdicts = round.run(changes, &mut worker.sparse);
        Ok(())
    })?;
    found.into_iter().for_each(|verdicts| apply(&verdicts, rows, &mut decided));
    Ok(decided)
}
