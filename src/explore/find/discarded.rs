//! The longest wins of some tables, of which those that were discarded have theirs in their summaries.

use super::scanner::Scanner;
use super::{Find, Finder};
use crate::store::{DiscardedTable, Inventory};
use crate::text::{counted, grouped};
use crate::{Error, Evaluation, Position, Result, TableInfo, Value};

impl Finder<'_> {
    /// Whether a table's summary has all that the search asks of it.
    pub(super) fn can_do_without(&self, table: &DiscardedTable) -> bool {
        let conditions = self.conditions;
        let is_too_wide =
            table.info.pawn_ranks > self.selection.pawn_ranks && table.info.configuration.pawns() > 0;
        conditions.longest
            && !(conditions.need_probes() || conditions.stalemate || is_too_wide)
            && conditions.mate.is_none()
    }

    /// Reports the longest wins, and gives an error for each bad file that it met on the way.
    pub(super) fn longest_with_discarded(
        &self,
        Inventory { tables, discarded, .. }: &Inventory,
        mut report: impl FnMut(&[Find]) -> Result<()>,
    ) -> Result<Vec<Error>> {
        let is_discarded = |table: &TableInfo| discarded.contains_key(&table.configuration);
        let floor = if self.conditions.per_table { 0 } else { self.longest_of(tables, is_discarded)? };
        let mut tables = tables.clone();
        tables.retain(|table| self.conditions.candidates(table, floor) > 0);

        let (mut limit, mut faults, mut cut) = (self.limit, Vec::new(), Vec::new());
        for some in tables.chunk_by(|a, b| !is_discarded(a) && !is_discarded(b)) {
            let finder = Finder { limit, ..*self };
            let mut pass_on = |finds: &[Find]| match finds.first() {
                Some(find) if find.value.plies() >= Some(floor) => {
                    limit -= finds.len();
                    report(finds)
                }
                _ => Ok(()),
            };
            let Some(table) = discarded.get(&some[0].configuration) else {
                faults.extend(Scanner::search(finder, some.to_vec(), pass_on)?);
                continue;
            };
            let plies = table.info.stats.longest_win();
            let (value, kept) = (Value::Win(plies), table.longest_wins()?);
            let evaluation = Evaluation::of(self.selection.metric, value);
            let rules = self.selection.collection().rules;
            let find = |position: &Position| Find { position: position.under(rules), value, evaluation };
            pass_on(&Vec::from_iter(kept.iter().take(finder.limit).map(find)))?;
            let wanted = self.conditions.candidates(&table.info, plies).min(finder.limit as u64);
            cut.extend(
                wanted.checked_sub(kept.len() as u64).filter(|&left| left > 0).map(|left| (table, left)),
            );
        }
        if let Some((first, _)) = cut.first() {
            self.observer.notice(&format!(
                "note: the list is cut: it lacks {} of {}; of {} only the first {} were kept",
                counted(cut.iter().map(|(_, left)| left).sum::<u64>(), "position", "positions"),
                counted(cut.len() as u64, "discarded table", "discarded tables"),
                first.info.configuration,
                grouped(first.longest.lines().count()),
            ));
        }
        Ok(faults)
    }

    /// The plies of the longest win of all.
    fn longest_of(&self, tables: &[TableInfo], is_discarded: impl Fn(&TableInfo) -> bool) -> Result<u16> {
        let (gone, mut there): (Vec<_>, Vec<_>) = tables.iter().cloned().partition(is_discarded);
        let mut longest = gone.iter().map(|table| table.stats.longest_win()).max().unwrap_or(0);
        // The figures of the others may count positions that are not selected.
        there.retain(|table| table.stats.longest_win() > longest);
        Scanner::search(Finder { limit: 1, ..*self }, there, |finds| {
            longest = finds.iter().filter_map(|find| find.value.plies()).fold(longest, u16::max);
            Ok(())
        })?;
        Ok(longest)
    }
}
