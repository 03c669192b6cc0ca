//! Checking a certificate: its strategies are played against every move, by the verifier's own rules.
//!
//! Each node has a bound on the plies to mate, which must fall along every line, so a win cannot go round in a circle.
//! A node that is only referred to must be spelled out somewhere, with a bound that is no higher. If the nodes do not
//! fit in memory, the certificate is read several times, each for a share of them.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead};

use rustc_hash::FxHashMap;

use super::plain::grid::{Grid, spots};
use crate::error::{Failure, StrategyFault};
use crate::machine::memory_budget;
use crate::observer::Meter;
use crate::search::certificate::{CertificateHeader, in_order};
use crate::{Certificate, Color, Configuration, Error, Observer, Position, Result, Role, Tablebase, Value};

/// A bound on what a node takes, while the map of them grows.
const BYTES_A_NODE: u64 = 160;
/// The most positions that may wait for their numbers.
const MOST_UNREAD: usize = 1 << 18;

impl Certificate {
    /// Checks that the claim holds, with moves that share no code with the search, and gives the tables
    /// on which it rests. The claim is proved only if those are: see [`Standing`](crate::Standing).
    ///
    /// # Errors
    /// [`Error::Failed`] if it proves less than it claims, [`Error::Missing`] if one of its tables is
    /// not there, [`Error::Usage`] if the tablebase is of another game, and [`Error::Stopped`].
    pub fn check(&self, tablebase: &Tablebase, observer: &dyn Observer) -> Result<Vec<Configuration>> {
        self.check_within(memory_budget(None)?, tablebase, observer)
    }

    /// The same with so many bytes for its nodes.
    pub(crate) fn check_within(
        &self,
        bytes: u64,
        tablebase: &Tablebase,
        observer: &dyn Observer,
    ) -> Result<Vec<Configuration>> {
        let CertificateHeader { position, pieces, .. } = self.header;
        let tablebase =
            &tablebase.accept(&crate::Selection { pieces, ..tablebase.selection_of(&position) })?;
        tablebase.admit(&position)?;
        let certificate = self.migrated(tablebase, observer)?;
        let header = &certificate.header;
        let passes = header.nodes.div_ceil((bytes / BYTES_A_NODE).max(1)).max(1);
        let meter = Meter::new(observer, header.entries.saturating_mul(passes), "entries");
        let (shares, tables) = (RandomState::new(), BTreeSet::new());
        let mut audit = Audit { header, tablebase, meter, shares, pass: 0, passes, counts: [0; 2], tables };
        for pass in 0..passes {
            (audit.pass, audit.counts) = (pass, [0; 2]);
            certificate.with_body(|body| {
                header.claim.sides(position.turn()).try_for_each(|side| audit.play_out(side, body))?;
                let is_all = body.fill_buf().map_err(Failure::CertificateBytes)?.is_empty();
                let is_as_announced = is_all && audit.counts == [header.entries, header.nodes];
                is_as_announced.then_some(()).ok_or(Failure::CertificateCounts.into())
            })?;
        }
        Ok(audit.tables.into_iter().collect())
    }
}

struct Audit<'a> {
    header: &'a CertificateHeader,
    tablebase: &'a Tablebase,
    meter: Meter<'a>,
    /// Tells in which pass a node is looked for.
    shares: RandomState,
    pass: u64,
    passes: u64,
    /// The entries and the nodes of this pass so far.
    counts: [u64; 2],
    /// Those that have been read.
    tables: BTreeSet<Configuration>,
}

impl Audit<'_> {
    /// Follows one side's strategy wherever the other side can take it.
    fn play_out(&mut self, side: Color, mut body: &mut dyn BufRead) -> Result<()> {
        let CertificateHeader { position, pieces, claim, nodes, .. } = *self.header;
        // The least bound with which each node is referred to, and spelled out.
        let mut bounds = FxHashMap::<[u64; 4], [u32; 2]>::default();
        let most_nodes = (nodes / self.passes).saturating_mul(9) / 8 + 4096;
        // Each position, with the plies that are left for the mate if there must be one.
        let mut unread = vec![(position, claim.bound())];
        while let Some((position, left)) = unread.pop() {
            let refusal = |fault| Error::from(Failure::Unsound(side, fault, Box::new(position)));
            let too_slow = || refusal(StrategyFault::NoMate(claim.bound().unwrap_or(0).into()));
            let one_less =
                |left: Option<u16>| left.map(|left| left.checked_sub(1).ok_or_else(too_slow)).transpose();
            let successors = || {
                let mut next = Grid::for_mover(&position).successors_as_played(pieces);
                next.sort_by_cached_key(in_order);
                next
            };
            let number = leb128::read::unsigned(&mut body);
            match number.map_err(|cause| Failure::CertificateBytes(io::Error::other(cause)))?.checked_sub(1) {
                None if self.pass > 0 => {}
                None => {
                    self.fault_of_end(side, &position, left)?.map_or(Ok(()), |fault| Err(refusal(fault)))?
                }
                Some(place) if position.turn() == side => {
                    let after =
                        usize::try_from(place).ok().and_then(|place| successors().get(place).copied());
                    unread.push((after.ok_or_else(|| refusal(StrategyFault::IllegalMove))?, one_less(left)?));
                    self.counts[0] += 1;
                    self.meter.advance(1);
                }
                Some(mention) => {
                    let bound = u16::try_from(mention / 2).ok().filter(|&bound| bound <= left.unwrap_or(0));
                    let (bound, is_spelled, key) =
                        (bound.ok_or_else(too_slow)?, mention % 2 == 1, packed(&position));
                    if self.passes == 1 || self.shares.hash_one(key) % self.passes == self.pass {
                        let least = &mut bounds.entry(key).or_insert([u32::MAX; 2])[usize::from(is_spelled)];
                        *least = u32::from(bound).min(*least);
                    }
                    if is_spelled {
                        let (next, left) = (successors(), one_less(left.and(Some(bound)))?);
                        // A stalemate must not pass for a node whose every line is won.
                        next.first().ok_or_else(|| refusal(StrategyFault::IllegalMove))?;
                        unread.extend(next.into_iter().rev().map(|after| (after, left)));
                        self.counts[1] += 1;
                        self.meter.go_on()?;
                    }
                }
            }
            if bounds.len() as u64 > most_nodes || unread.len() > MOST_UNREAD {
                return Err(Failure::CertificateCounts.into());
            }
        }
        let is_closed = bounds.values().all(|[needed, spelled]| spelled <= needed);
        is_closed.then_some(()).ok_or(Failure::OpenStrategy(side).into())
    }

    /// What is wrong if a side's line ends in a position, with so many plies left for a mate.
    fn fault_of_end(
        &mut self,
        side: Color,
        position: &Position,
        left: Option<u16>,
    ) -> Result<Option<StrategyFault>> {
        let (grid, mover) = (Grid::for_mover(position), position.turn());
        if left.is_none() && cannot_mate(&grid, if mover == side { Color::Black } else { Color::White }) {
            return Ok(None);
        }
        let Some(value) = self.value(position, &grid)? else { return Ok(Some(StrategyFault::NoMove)) };
        let is_enough = match left {
            None => value.winner(mover) != Some(!side),
            Some(_) => value.winner(mover) == Some(side) && value.plies() <= left,
        };
        Ok((!is_enough).then_some(StrategyFault::BadEnding(mover, value)))
    }

    /// That of a position that has no move, or that one of the certificate's tables has. None has a right.
    fn value(&mut self, position: &Position, grid: &Grid) -> Result<Option<Value>> {
        let (table, mut next) = (position.configuration(), Vec::new());
        grid.successors(self.header.pieces, &mut next);
        if next.is_empty() {
            return Ok(Some(if grid.in_check() { Value::Loss(0) } else { Value::Draw }));
        } else if !self.header.tables.contains(&table) || !position.rights().is_empty() {
            return Ok(None);
        }
        self.tables.insert(table);
        let named = || self.header.tables.iter().copied().collect();
        let all = || crate::Selection { named: named(), ..self.tablebase.selection_of(position) };
        self.tablebase.value(position).map(Some).map_err(|error| error.needing(all))
    }
}

/// Four bits for what each square has. All nodes of a strategy have the same side to move.
fn packed(position: &Position) -> [u64; 4] {
    let mut key = [0; 4];
    for (place, square) in position.board().squares().enumerate() {
        let code = match (position.piece_at(square), position.rights().contains(square)) {
            (None, is_passed) => u64::from(is_passed),
            (Some(rook), true) => 2 + rook.color as u64,
            (Some(man), false) => 4 + 6 * man.color as u64 + man.role as u64,
        };
        key[place / 16] |= code << (place % 16 * 4);
    }
    key
}

/// Whether one side of a grid can never mate: its king is bare, or the only men beside the kings are one
/// knight, or bishops of one square colour.
fn cannot_mate(grid: &Grid, color: Color) -> bool {
    let men = spots(grid.board()).filter_map(|spot| Some((grid.at(spot)?, (spot.0 + spot.1) % 2)));
    let men = men.filter(|(man, _)| man.role != Role::King);
    let are_bishops_on = |shade| men.clone().all(|(man, square)| man.role == Role::Bishop && square == shade);
    men.clone().all(|(man, _)| man.color != color)
        || men.clone().map(|(man, _)| man.role).eq([Role::Knight])
        || [0, 1].into_iter().any(are_bishops_on)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Searcher;

    #[test]
    fn in_many_passes_it_passes_and_refuses_the_same() {
        let tablebase = Tablebase::open(tempfile::tempdir().unwrap());
        let searcher = Searcher::new(&tablebase).time(std::time::Duration::MAX).threads(1);
        let (sound, mut file) =
            (searcher.certify(&"1k2/4/1P2/1K2 b".parse().unwrap()).unwrap().1.unwrap(), Vec::new());
        sound.write(&mut file).unwrap();
        let (text, mut open) = (zstd::decode_all(&file[..]).unwrap(), 0);
        assert!(sound.header.nodes > 2 && sound.check_within(BYTES_A_NODE, &tablebase, &()).is_ok());
        for place in sound.header.to_string().len()..text.len() {
            let mut text = text.clone();
            text[place] += 1;
            let changed = Certificate::read(&zstd::encode_all(&text[..], 1).unwrap()[..]).unwrap();
            let [one, many] =
                [u64::MAX, BYTES_A_NODE].map(|bytes| changed.check_within(bytes, &tablebase, &()));
            assert_eq!(one.is_ok(), many.is_ok());
            open += usize::from(matches!(many, Err(Error::Failed(Failure::OpenStrategy(_)))));
        }
        assert!(open > 0);
    }
}
