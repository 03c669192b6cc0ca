//! How many visits the choice of one reply is worth. The constants are tuned on games of 4x5 and 4x6.

use std::time::Duration;

use crate::search::guide::BIT;

/// From this cost on, trials choose among the cheapest replies.
const COSTLY: i16 = 12 * BIT;
/// The trials for one reply take no more visits than this for each second of the proof's time.
const TRIAL_VISITS_A_SECOND: f32 = 1000.0;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// That of the whole proof.
    pub(super) time: Duration,
    /// Each doubles the effort.
    pub(super) attempt: u64,
    /// A higher cost says more of the risk to lose than of the size of the proof.
    pub(super) limit: i16,
    /// Within a trial, the most visits for a search.
    pub(super) in_trial: Option<f32>,
}

impl Effort {
    /// For the search of replies whose best has this cost. One that is costly, or beyond what the time can prove,
    /// earns little more.
    pub(super) fn for_search(self, cost: i16) -> f32 {
        let most = (64.0 * self.time.as_secs_f32()).log2().clamp(6.0, bits(COSTLY));
        let bits = bits(cost.min(self.limit)).min(30.0);
        let visits = (4.0 + 0.7 * bits.min(most) + 0.1 * bits + self.attempt as f32).exp2();
        visits.min(self.in_trial.unwrap_or(visits))
    }

    pub(super) fn has_trials(self, cost: i16) -> bool {
        self.in_trial.is_none() && cost.min(self.limit) >= COSTLY
    }

    /// For all trials together, if the best has this cost. It is about a visit for each entry.
    pub(super) fn for_trials(self, cost: i16) -> f32 {
        let visits = (1.8 + 0.9 * bits(cost.min(self.limit + 8 * BIT))).exp2();
        visits.min(TRIAL_VISITS_A_SECOND * self.time.as_secs_f32()) * (self.attempt as f32).exp2()
    }
}

fn bits(cost: i16) -> f32 {
    f32::from(cost) / f32::from(BIT)
}
