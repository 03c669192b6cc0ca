//! What jobs are expected to cost.

use super::Jobs;

pub(crate) struct Pace;

impl Jobs {
    pub(crate) fn peak_disk(&self, _shrinks: bool) -> u128 {
        self.to_do().map(|job| job.positions / 4).sum()
    }
}
