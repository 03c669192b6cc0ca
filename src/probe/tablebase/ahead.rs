//! Asking hosts for the pages of some positions together, where each look-up would wait for its own in turn.

use std::sync::Arc;

use super::Tablebase;
use crate::format::Codec;
use crate::index::Class;
use crate::probe::evaluate::value_by_rules;
use crate::store::Pack;
use crate::{PawnRanks, Position};

/// A larger batch reads many pages at a time by itself.
const MOST_POSITIONS: usize = 64;

impl Tablebase {
    /// Brings near what it takes to evaluate some positions, and perhaps their moves. That takes one round trip for
    /// the index, one for the directories and one for the pages. A fault is left for the look-up that meets it.
    pub(crate) fn read_ahead(&self, positions: &[Position], with_moves: bool) {
        if !self.catalog.has_addresses() || positions.len() > MOST_POSITIONS {
            return;
        }
        let children = positions.iter().filter(|_| with_moves).flat_map(|it| it.children(self.pieces()));
        let mut wanted = Vec::from_iter(positions.iter().copied().chain(children));
        wanted.retain(|position| value_by_rules(position).is_none());
        for &metric in self.metrics {
            wanted = self.only(metric).read_pages_of(wanted, with_moves);
        }
    }

    /// The same in its own metric. It gives the positions that have no table there. If it `is_eager`, it does not
    /// wait to hear which tables are derived before it asks where their moves lead.
    fn read_pages_of(&self, mut positions: Vec<Position>, is_eager: bool) -> Vec<Position> {
        let (mut pages, mut missing) = (Vec::new(), Vec::new());
        let keep = |pack: &Arc<Pack>| Ok(pack.clone());
        let wanted = |it: &Position| (it.rules(), it.configuration(), Some(PawnRanks::least_with(it)));
        while let Some(first) = positions.first() {
            let mut classes = Vec::new();
            for position in &positions {
                let (rules, table, ranks) = wanted(position);
                if self.with_ranks_nearby(rules, table, ranks, keep).is_none() {
                    let may_derive = is_eager && Codec::derives(Class::of(table));
                    let next = table.successors(self.collection_under(rules).promotions());
                    classes.extend(next.filter(|_| may_derive).chain([table]).map(Class::of));
                }
            }
            self.catalog.under(first.rules()).list_ahead(first.board(), &classes);
            for position in std::mem::take(&mut positions) {
                let (rules, table, ranks) = wanted(&position);
                match self.with_ranks(rules, table, ranks, keep) {
                    Ok(pack) if pack.codec() == Codec::Derived => {
                        positions.extend(position.children(self.pieces()))
                    }
                    Ok(pack) => pages.extend(pack.address(&position).map(|address| (pack, address.page))),
                    Err(fault) if fault.is_missing() => missing.push(position),
                    Err(_) => return Vec::new(),
                }
            }
        }
        Pack::read_pages_ahead(pages);
        missing
    }
}
