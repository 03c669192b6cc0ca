//! What is solved together, and what that reads.

use std::collections::BTreeSet;
use std::fmt;

use super::layout::MaterialChange;
use crate::error::Usage;
use crate::format::TableSet;
use crate::index::{Labels, Numbering, Shape};
use crate::{Army, Color, Configuration, PawnRanks, Result, Selection};

/// A table set that is solved in one go, with either side to move.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// The tables in which White is to move; White has the greater shape.
    pub(crate) lead: TableSet,
}

impl Batch {
    /// The batch of some armies against some others, in a selection's game. Each list is sorted and
    /// has one shape, and the first shape is not the lesser.
    pub(crate) fn new(selection: &Selection, movers: Vec<Army>, others: Vec<Army>) -> Batch {
        let has_pawns = movers[0].pawns() + others[0].pawns() > 0;
        let pawn_ranks = if has_pawns { selection.pawn_ranks } else { PawnRanks::All };
        Batch { lead: TableSet { pawn_ranks, ..TableSet::new(selection.collection(), movers, others) } }
    }

    /// Reads a batch as it is displayed.
    pub(crate) fn parse(text: &str, selection: &Selection) -> Result<Batch> {
        let side = |list: &str| {
            let armies: BTreeSet<Army> =
                list.split(',').map(|army| army.parse().ok()).collect::<Option<_>>()?;
            let shape = Shape::of(*armies.first()?);
            let are_alike =
                armies.iter().all(|&army| Shape::of(army) == shape && army.belongs_to(selection.types()));
            are_alike.then(|| (shape, Vec::from_iter(armies)))
        };
        let most_men = selection.board.area().min(Labels::MOST_OFFICERS + 2);
        match text.split_once('v').and_then(|(movers, others)| side(movers).zip(side(others))) {
            Some(((mover, movers), (other, others)))
                if mover >= other && mover.men() + other.men() <= most_men =>
            {
                Ok(Batch::new(selection, movers, others))
            }
            _ => Err(Usage::Job(text.into()).into()),
        }
    }

    /// The tables in which a colour is to move.
    pub(crate) fn tables(&self, turn: Color) -> TableSet {
        if turn == Color::White { self.lead.clone() } else { self.lead.twin() }
    }

    /// Whether the twins of its tables get a pack too: unless some of them are among its own, as they can
    /// be if both sides have the same shape.
    fn writes_twins(&self) -> bool {
        !self.lead.movers.iter().any(|army| self.lead.others.contains(army))
    }

    /// The table sets of the packs that the batch writes.
    pub(crate) fn outputs(&self) -> Vec<TableSet> {
        [self.lead.clone()].into_iter().chain(self.writes_twins().then(|| self.lead.twin())).collect()
    }

    /// The tables of [`Batch::outputs`].
    pub(crate) fn tables_written(&self) -> impl Iterator<Item = Configuration> + '_ {
        let twins = self.lead.tables().map(Configuration::twin);
        self.lead.tables().chain(twins.take(if self.writes_twins() { usize::MAX } else { 0 }))
    }

    pub(crate) fn numbering(&self) -> Numbering {
        Numbering::new(self.lead.board, self.lead.class(), Color::White, PawnRanks::All)
    }

    /// The finished tables that the batch reads.
    pub(crate) fn inputs(&self) -> Vec<TableSet> {
        [Batch::exits(&self.lead), Batch::exits(&self.lead.twin())].concat()
    }

    /// Those that the captures and promotions of one side lead to.
    pub(crate) fn exits(tables: &TableSet) -> Vec<TableSet> {
        MaterialChange::ALL[1..].iter().filter_map(|change| change.after(tables)).collect()
    }
}

impl fmt::Display for Batch {
    /// Each side's armies, as in `KQP,KRPvKN`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |armies: &[Army]| armies.iter().map(Army::to_string).collect::<Vec<_>>().join(",");
        write!(f, "{}v{}", list(&self.lead.movers), list(&self.lead.others))
    }
}
