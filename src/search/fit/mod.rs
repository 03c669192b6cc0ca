//! Fitting the network to games that it plays against itself. Every label is computed, by a table or by a search.
//!
//! Each round plays some games with the network as it stands, and then learns from the latest third of all positions.

mod games;
mod learner;

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::guide::network::Network;
use crate::observer::go_on;
use crate::{Observer, Result, Tablebase};
use games::{LabelledPosition, SelfPlay};
use learner::Learner;

/// The games of the first round, and of the largest. Early ones are short, since their labels are poor.
const GAMES: [u64; 2] = [100, 3000];
const BATCH: usize = 512;
/// How often a position is learned from, on average.
const USES: usize = 12;
/// The most positions that are kept.
const MOST_KEPT: usize = 8_000_000;
/// The first rate of learning, which falls evenly to nothing.
const RATE: f32 = 2e-3;

/// Fits a network for so long, and gives its bytes to `keep` after each round. It goes on from those of an earlier
/// one, if they are given and are of its size.
pub(crate) fn fit(
    tablebase: &Tablebase,
    earlier: Option<&[u8]>,
    time: Duration,
    observer: &dyn Observer,
    mut keep: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (play, mut chance, began) = (SelfPlay::new(tablebase)?, fastrand::Rng::with_seed(1), Instant::now());
    let earlier: Option<Network> = earlier.and_then(|bytes| bytemuck::try_pod_read_unaligned(bytes).ok());
    let mut learner =
        earlier.map_or_else(|| Learner::at_random(&mut chance), |network| Learner::of(&network));
    let (mut kept, mut labelled, mut played) = (Vec::<LabelledPosition>::new(), 0, 0);
    let (first_games, first_rate) =
        if earlier.is_some() { (2 * GAMES[1], RATE / 3.0) } else { (GAMES[0], RATE) };
    while began.elapsed() < time {
        let (network, first_seed, games) =
            (learner.network(), chance.u64(..u64::MAX / 2), (played / 12).min(GAMES[1]).max(first_games));
        let game = |number| go_on(observer).and_then(|()| play.game(&network, first_seed + number));
        let new = (0..games).into_par_iter().map(game).collect::<Result<Vec<_>>>()?.concat();
        (labelled, played) = (labelled + new.len(), played + games);
        kept.extend(&new);
        kept.drain(
            ..kept.len().saturating_sub(
                (labelled / if earlier.is_some() { 1 } else { 3 }).max(new.len()).min(MOST_KEPT),
            ),
        );

        let rate = first_rate * (1.0 - began.elapsed().div_duration_f32(time)).max(0.02);
        let (steps, mut errors) = ((USES * new.len()).div_ceil(BATCH), [0.0; 2]);
        for _ in 0..steps {
            let batch = Vec::from_iter((0..BATCH).map(|_| kept[chance.usize(..kept.len())]));
            let [result, costs] = learner.learn(&batch, rate);
            errors = [errors[0] + result, errors[1] + costs];
        }
        keep(bytemuck::bytes_of(&*learner.network()))?;
        let [result, costs] = errors.map(|squares| (squares / (steps * BATCH) as f32).sqrt());
        observer.notice(&format!(
            "{played} games, {labelled} positions; errors {result:.3} in results, {costs:.3} in costs"
        ));
    }
    Ok(())
}

/// The size of a network's file.
pub(crate) const NETWORK_BYTES: usize = size_of::<Network>();
