//! The first step: finding which rows a slice has, and so where each one is.

use super::worker::Worker;
use crate::Result;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{Band, SideGroups};
use crate::engine::runtime::Workers;

/// A task fills about this many bands.
const TASK_BANDS: usize = 16 << 10;

/// Fills the bands of a side that has been arranged, and tells how many bytes its rows take.
pub(crate) fn index<S: Kernel>(
    simd: S,
    workers: &Workers<Worker>,
    side: &mut SideGroups,
    mut bands: &mut [Band],
) -> Result<usize> {
    let (mut rows, shared) = (vec![0; side.groups.len()], &*side);
    let per_task = (TASK_BANDS * side.groups.len() / bands.len().max(1)).max(1);
    let tasks = side.groups.chunks(per_task).zip(rows.chunks_mut(per_task)).map(|(groups, rows)| {
        let length = groups.iter().map(|group| shared.bands_of(group)).sum();
        (groups, rows, bands.split_off_mut(..length).expect("the side has its bands"))
    });
    workers.each(tasks, |_, (groups, rows, bands)| {
        simd.vectorize(
            #[inline(always)]
            || {
                for (group, rows) in groups.iter().zip(rows) {
                    let bands = &mut bands[group.first_band - groups[0].first_band..];
                    *rows = shared.index(group, &mut bands[..shared.bands_of(group)]);
                }
            },
        );
        Ok(())
    })?;
    Ok(side.place_rows(&rows))
}
