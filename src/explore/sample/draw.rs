//! Drawing the wanted positions of each table, in whichever of two exact ways is the quicker.
//!
//! Common ones are hit by trying random entries of the index. Rare ones are listed by reading the table.

use std::collections::BTreeMap;

use fastrand::Rng;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::filter::is_critical;
use super::population::{Population, Stratum};
use crate::error::Failure;
use crate::index::{Class, Index, Reduced};
use crate::observer::go_on;
use crate::probe::scan;
use crate::{Configuration, Position, Prober, Result};

/// A table is read if less than this part of it is wanted, and no more than so many positions for each draw.
/// Trying an entry takes about as long as reading that many. A change here changes what a seed gives.
const RARE: u128 = 16;
const LISTED_A_DRAW: u128 = 256;
/// The most positions that are listed at a time, at 16 bytes each, and the most that are tried.
const MOST_LISTED: u128 = 4 << 20;
const MOST_TRIED: usize = 1 << 18;
/// If a table has had this many times the tries that it should need, its figures are wrong.
const MOST_EXCESS: u128 = 100;

/// The places of a sample, as far as they are filled.
type SamplePlaces = [Option<Position>];

/// The draws that have fallen to one table.
struct Quota<'a> {
    stratum: &'a Stratum,
    index: Reduced,
    /// The places in the sample that are still to be filled.
    places: Vec<usize>,
    /// How many more legal positions may be tried.
    tries_left: u128,
}

impl Population<'_> {
    /// About the most bytes that this many draws take at a time.
    pub(super) fn memory(&self, count: u64) -> u64 {
        let for_values = MOST_LISTED as u64 * size_of::<u128>() as u64;
        count * 3 * size_of::<Position>() as u64 + if self.filter.needs_tables() { for_values } else { 0 }
    }

    /// Those of `count` independent draws that meet every condition, in their order.
    pub(super) fn sample(&self, count: usize, random: &mut Rng) -> Result<Vec<Position>> {
        let drawn = self.draw(count, random)?.into_par_iter();
        let passed: Vec<Position> = drawn.filter(|it| self.filter.passes(self.selection, it)).collect();
        if !self.filter.critical {
            return Ok(passed);
        }
        let probes = Prober::new(self.tablebase).moves().run(&passed)?;
        let keep = |(place, &position)| {
            is_critical(probes.probe(place)).map(|is| is.then_some(position)).transpose()
        };
        passed.par_iter().enumerate().filter_map(keep).collect()
    }

    /// Independent draws among the positions that have a wanted value.
    fn draw(&self, count: usize, random: &mut Rng) -> Result<Vec<Position>> {
        let mut picked: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        (0..count).for_each(|place| picked.entry(self.pick(random)).or_default().push(place));
        let quota = |(stratum, places): (usize, Vec<usize>)| {
            let stratum = &self.strata[stratum];
            let tries_left = stratum.legal.div_ceil(stratum.wanted) * places.len() as u128 * MOST_EXCESS;
            Ok(Quota { index: stratum.index(self.selection)?, stratum, places, tries_left })
        };
        let quotas: Vec<Quota> = picked.into_iter().map(quota).collect::<Result<_>>()?;
        let (mut rare, mut common): (Vec<Quota>, Vec<Quota>) = quotas.into_iter().partition(Quota::is_rare);

        let mut sample = vec![None; count];
        while !common.is_empty() {
            self.try_entries(&mut common, random, &mut sample)?;
            common.retain(|quota| !quota.places.is_empty());
        }
        // The tables of a class are read together.
        rare.sort_by_key(|quota| Class::of(quota.stratum.table));
        let mut listed = 0;
        let ends_group = |quota: &Quota| {
            listed += quota.stratum.wanted;
            listed >= MOST_LISTED && std::mem::take(&mut listed) > 0
        };
        for group in rare.split_inclusive(ends_group) {
            self.choose_from_lists(group, random, &mut sample)?;
        }
        Ok(sample.into_iter().flatten().map(|position| self.in_game(&position)).collect())
    }

    /// Tries about as many legal positions of each table as should fill its places.
    fn try_entries(&self, quotas: &mut [Quota], random: &mut Rng, sample: &mut SamplePlaces) -> Result<()> {
        let each_quota = quotas.iter().enumerate().flat_map(|(owner, quota)| {
            let expected = quota.stratum.legal / quota.stratum.wanted * quota.places.len() as u128;
            std::iter::repeat_n(owner, expected.min(MOST_TRIED as u128) as usize)
        });
        let tries: Vec<(usize, Rng)> =
            each_quota.take(MOST_TRIED).map(|owner| (owner, random.fork())).collect();
        let legal = |(owner, random): &(usize, Rng)| {
            go_on(self.observer)
                .map(|()| self.in_game(&random_position(&quotas[*owner].index, random.clone())))
        };
        let positions: Vec<Position> = tries.par_iter().map(legal).collect::<Result<_>>()?;
        let wanted = self.are_wanted(&positions)?;
        for ((&(owner, _), position), is_wanted) in tries.iter().zip(positions).zip(wanted) {
            let quota = &mut quotas[owner];
            quota.tries_left =
                quota.tries_left.checked_sub(1).ok_or(Failure::Figures(quota.stratum.table))?;
            if is_wanted && let Some(place) = quota.places.pop() {
                sample[place] = Some(position);
            }
        }
        Ok(())
    }

    /// An index knows only the board.
    fn in_game(&self, position: &Position) -> Position {
        position.under(self.selection.collection().rules)
    }

    fn are_wanted(&self, positions: &[Position]) -> Result<Vec<bool>> {
        if !self.filter.needs_tables() {
            return Ok(vec![true; positions.len()]);
        }
        let probes = Prober::new(self.tablebase).run(positions)?;
        (0..positions.len())
            .into_par_iter()
            .map(|place| Ok(self.filter.admits(probes.probe(place).judge()?)))
            .collect()
    }

    /// Lists the numbers of all wanted positions of some tables, and draws from those.
    fn choose_from_lists(&self, quotas: &[Quota], random: &mut Rng, sample: &mut SamplePlaces) -> Result<()> {
        let tables: Vec<Configuration> = quotas.iter().map(|quota| quota.stratum.table).collect();
        let lists: FxHashMap<Configuration, (&Reduced, Mutex<Vec<u128>>)> =
            quotas.iter().map(|quota| (quota.stratum.table, (&quota.index, Mutex::default()))).collect();
        let admits = |_, value| self.filter.admits(value);
        scan(self.tablebase, self.selection.board, &tables, admits, |position, _| {
            let (index, numbers) = &lists[&position.configuration()];
            numbers.lock().extend(index.number(position));
            go_on(self.observer)
        })?;
        for Quota { stratum, index, places, .. } in quotas {
            let mut numbers = lists[&stratum.table].1.lock();
            if numbers.len() as u128 != stratum.wanted {
                return Err(Failure::Figures(stratum.table).into());
            }
            numbers.sort_unstable();
            for &place in places {
                sample[place] = index.position(numbers[random.u64(..numbers.len() as u64) as usize]);
            }
        }
        Ok(())
    }
}

impl Quota<'_> {
    fn is_rare(&self) -> bool {
        let Stratum { legal, wanted, .. } = *self.stratum;
        wanted < legal / RARE && wanted <= MOST_LISTED.min(LISTED_A_DRAW * self.places.len() as u128)
    }
}

/// Any unique position of an index that has one, each as likely as another.
fn random_position(index: &Reduced, mut random: Rng) -> Position {
    loop {
        if let Some(position) = index.unique_position(random.u128(..index.size())) {
            return position;
        }
    }
}
