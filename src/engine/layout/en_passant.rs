//! What a double step leads to if it can be taken en passant.
//!
//! No table has that right. So the stored values after such a step are amended as they are read, one at a time. Few
//! placements have one.

use std::sync::Arc;

use crate::chess::{Metric, Position, Rules, Square, Value};
use crate::error::Limit;
use crate::format::{TableSet, code};
use crate::store::{Admission, Pack, PackReader};
use crate::{Error, Result};

/// The captures en passant of one side of a batch.
#[derive(Clone, Copy)]
pub(crate) struct EnPassant<'a> {
    /// Those in which the side is to move.
    pub(crate) tables: &'a TableSet,
    /// The finished packs that its captures of a pawn lead to.
    pub(crate) packs: &'a [Arc<Pack>],
}

impl EnPassant<'_> {
    pub(crate) fn rules(&self) -> Rules {
        self.tables.rules
    }

    /// The value of a position that may have the right, given the one that is stored for it.
    pub(crate) fn value(&self, position: &Position, stored: Value) -> Result<Value> {
        #[cfg(test)]
        if crate::engine::sabotage::Sabotage::NoEnPassant.is_active() {
            return Ok(stored);
        }
        let TableSet { board, metric, .. } = *self.tables;
        let value = position.value_with_en_passant(metric, stored, |after| {
            let mut found = self.packs.iter().filter_map(|pack| Some((pack, pack.address(after)?)));
            let missing = || Error::missing(self.tables.collection(), after.configuration());
            let (pack, address) = found.next().ok_or_else(missing)?;
            PackReader::new(pack, Admission::Always).value(address)
        })?;
        let (table, plies) = (position.configuration(), code::longest(metric));
        if metric == Metric::Dtm && value.plies() > Some(plies) {
            return Err(Limit::Distance { board, table, metric, plies }.into());
        }
        Ok(value)
    }

    /// The same in bytes, for a position without rights in which a pawn may just have passed a square.
    pub(crate) fn byte(&self, position: &Position, passed: Square, stored: u8) -> Result<u8> {
        let metric = self.tables.metric;
        let value = self.value(&position.with_en_passant(passed), code::value(metric, stored))?;
        Ok(code::byte(metric, value))
    }
}
