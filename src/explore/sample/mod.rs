//! Drawing positions at random, for users of the library.
//!
//! A draw first picks a table, by how many of its positions are wanted, and then one of those. It is
//! dropped if it fails a condition that the tables' figures do not count, which leaves the others equally likely.
//! No step depends on the threads, or on how the tables are stored.

mod draw;
mod filter;
mod population;

use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;

use super::images::{least_image, random_image};
use super::tables::check_memory;
use crate::machine::{Threads, threads_and_observer};
use crate::observer::Meter;
use crate::{Observer, Position, Result, Selection, Tablebase, Wdl};
use filter::SampleFilter;
use population::Population;

/// How many positions are drawn at a time.
const ROUND_DRAWS: u64 = 1 << 20;
/// If a first round of this many draws keeps none, there may be none to keep.
const DRAWS_BEFORE_CHECK: u64 = 1 << 12;

/// Draws from the legal positions of a selection, each as likely as any other, and with replacement.
///
/// These are the unique positions that [`Stats::legal`](crate::Stats::legal) counts: White is to move,
/// and of mirror images the one whose FEN sorts first stands for all.
///
/// ```
/// use minitb::{Sampler, Selection, Tablebase, Value, Wdl};
///
/// let (folder, selection) = (tempfile::tempdir()?, Selection::through("4x4".parse()?, 3));
/// minitb::generate(&selection, &folder)?;
/// let tablebase = Tablebase::open(&folder);
/// for position in Sampler::new(&tablebase, &selection).result(Wdl::Win).plies(5).seed(7).collect(10)? {
///     assert_eq!(tablebase.value(&position)?, Value::Win(5));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Sampler<'a> {
    tablebase: &'a Tablebase,
    selection: &'a Selection,
    filter: SampleFilter,
    seed: u64,
    mirrors: bool,
    threads: Option<usize>,
    observer: &'a dyn Observer,
}

impl<'a> Sampler<'a> {
    /// A sampler with the seed 0, on rayon's current thread pool. Without names or a number of men the
    /// selection narrows the tables that are there. With them, only a condition on values needs tables.
    pub fn new(tablebase: &'a Tablebase, selection: &'a Selection) -> Sampler<'a> {
        let filter = SampleFilter::default();
        Sampler { tablebase, selection, filter, seed: 0, mirrors: false, threads: None, observer: &() }
    }

    /// The same seed, options and count give the same positions on every machine.
    pub fn seed(self, seed: u64) -> Sampler<'a> {
        Sampler { seed, ..self }
    }

    /// Only positions in which the side to move has this result.
    pub fn result(self, result: Wdl) -> Sampler<'a> {
        Sampler { filter: SampleFilter { result: Some(result), ..self.filter }, ..self }
    }

    /// Only positions at this distance, in the selection's metric.
    pub fn plies(self, plies: u16) -> Sampler<'a> {
        Sampler { filter: SampleFilter { plies: Some(plies), ..self.filter }, ..self }
    }

    /// Leaves out positions in which the game is over: by checkmate, stalemate or insufficient material.
    pub fn playable(self) -> Sampler<'a> {
        Sampler { filter: SampleFilter { playable: true, ..self.filter }, ..self }
    }

    /// Only positions in which the choice of move matters: two moves differ in their result. It needs
    /// the tables that the moves lead to.
    pub fn critical(self) -> Sampler<'a> {
        Sampler { filter: SampleFilter { critical: true, ..self.filter }, ..self }
    }

    /// Only a fixed share of the positions, in percent: samples of `0..90` and of `90..100` have none in
    /// common, whatever their seeds and other options. A position's mirror images and their colour swaps
    /// fall into the same share, with either side to move.
    pub fn split(self, percent: Range<u8>) -> Sampler<'a> {
        Sampler { filter: SampleFilter { split: Some(percent), ..self.filter }, ..self }
    }

    /// Gives each position as a random mirror image, with a random colour to move.
    pub fn mirror(self) -> Sampler<'a> {
        Sampler { mirrors: true, ..self }
    }

    threads_and_observer!('a);

    /// This many positions.
    ///
    /// # Errors
    /// Those of [`Sampler::run`].
    pub fn collect(&self, count: u64) -> Result<Vec<Position>> {
        let mut all = Vec::new();
        self.run(count, |some| {
            all.extend_from_slice(some);
            Ok(())
        })?;
        Ok(all)
    }

    /// Hands this many positions over as they come, some at a time.
    ///
    /// # Errors
    /// The first of `report`; [`Error::Usage`](crate::Error::Usage) if there is no such position or split;
    /// [`Error::Limit`](crate::Error::Limit) for too many men, or [`Error::Memory`](crate::Error::Memory);
    /// those of a table that is needed; and
    /// [`Error::Stopped`](crate::Error::Stopped).
    pub fn run(&self, count: u64, mut report: impl FnMut(&[Position]) -> Result<()>) -> Result<()> {
        self.filter.check()?;
        let (tablebase, threads) = (&self.tablebase.accept(self.selection)?, Threads::start(self.threads)?);
        let population = threads.install(|| Population::of(self, tablebase))?;
        check_memory("drawing the sample", population.memory(count.min(ROUND_DRAWS)))?;
        let (mut random, meter) = (Rng::with_seed(self.seed), Meter::new(self.observer, count, "positions"));
        let (mut left, mut surplus, mut has_any) = (count, 1, false);
        while left > 0 {
            let draws = left.saturating_mul(surplus).min(ROUND_DRAWS);
            let mut drawn = threads.install(|| population.sample(draws as usize, &mut random))?;
            has_any |= !drawn.is_empty();
            if !has_any && draws >= DRAWS_BEFORE_CHECK {
                threads.install(|| population.refuse_empty())?;
                has_any = true;
            }
            drawn.truncate(left.min(ROUND_DRAWS) as usize);
            threads.install(|| drawn.par_iter_mut().for_each(|position| *position = least_image(position)));
            if self.mirrors {
                drawn.iter_mut().for_each(|position| *position = random_image(position, &mut random));
            }
            (left, surplus) = (left - drawn.len() as u64, surplus.saturating_mul(4));
            report(&drawn)?;
            meter.advance(drawn.len() as u64);
        }
        Ok(())
    }
}
