//! Finding the pack that has a position, and reading its value there.

use std::sync::Arc;

use super::Tablebase;
use crate::format::Codec;
use crate::index::Class;
use crate::store::{Admission, Found, MOST_ATTEMPTS, Pack, PackReader};
use crate::{Board, Configuration, Error, PawnRanks, Position, Result, Role, Rules, Value};

impl Tablebase {
    /// The value of a position without rights. Once no pawn can step twice, the game that lacks that move has it too.
    pub(super) fn stored(&self, position: &Position) -> Result<Value> {
        match self.stored_under_own_rules(position) {
            Err(missing) if missing.is_missing() && self.may_borrow(position) => self
                .stored_under_own_rules(&position.under(position.rules().stepping_once()))
                .or(Err(missing)),
            outcome => outcome,
        }
    }

    /// Whether a position is also looked for in the game without the double step.
    pub(crate) fn may_borrow(&self, position: &Position) -> bool {
        !self.is_strict
            && position.rules().double_step != 0
            && position.has(Role::Pawn)
            && !position.may_step_twice()
    }

    fn stored_under_own_rules(&self, position: &Position) -> Result<Value> {
        let (rules, table) = (position.rules(), position.configuration());
        self.with_ranks(rules, table, Some(PawnRanks::least_with(position)), |pack| {
            if pack.codec() == Codec::Derived {
                return self.derive(position).map_err(|error| error.needing(|| self.selection_of(position)));
            }
            let address =
                pack.address(position).ok_or_else(|| Error::missing(self.collection_under(rules), table))?;
            PackReader::new(pack, Admission::Always).value(address)
        })
    }

    /// The value of a position from the values one move later.
    fn derive(&self, position: &Position) -> Result<Value> {
        let (metric, mut best) = (self.metric(), None);
        self.read_ahead(&[*position], false);
        for played in position.legal_moves(self.pieces()) {
            let after = self.value(&position.play(played))?;
            best = best.max(Some(metric.move_value(played.effect(), after, position.rules())));
            if best == Some(Value::Win(1)) {
                break;
            }
        }
        Ok(metric.kept(best.unwrap_or(if position.is_check() { Value::Loss(0) } else { Value::Draw })))
    }

    /// Runs `read` on the packs that have the most of a table, until it succeeds on one.
    pub(crate) fn with_pack<T>(
        &self,
        board: Board,
        table: Configuration,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Result<T> {
        self.with_ranks(self.collection(board).rules, table, None, read)
    }

    /// The same, on any pack with these pawn ranks. If all fail the folder may have changed, so it
    /// looks again.
    pub(in crate::probe) fn with_ranks<T>(
        &self,
        rules: Rules,
        table: Configuration,
        ranks: Option<PawnRanks>,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Result<T> {
        if let Some(answer) = self.with_ranks_nearby(rules, table, ranks, &read) {
            return Ok(answer);
        }
        let key = (rules, self.metric(), Class::of(table));
        let mut attempts = 1..MOST_ATTEMPTS;
        loop {
            let Found { packs, faults } = self.catalog.under(rules).of_class(rules.board, key.2)?;
            self.memo.classes.insert(key, packs.as_slice().into());
            let is_there = packs.iter().any(|pack| pack.contents().place(table).is_some());
            let lack = || Error::lacking(self.collection_under(rules), table, is_there);
            match read_any(&packs, table, ranks, &read) {
                Some(Err(fault)) if fault.is_not_found() && attempts.next().is_some() => {}
                Some(outcome) => return outcome,
                // A file that does not open may be the one that had the table.
                None => return Err(faults.into_iter().next().unwrap_or_else(lack)),
            }
        }
    }

    /// The same without asking a host which packs it has: on those that are remembered, or else on this machine's.
    pub(super) fn with_ranks_nearby<T>(
        &self,
        rules: Rules,
        table: Configuration,
        ranks: Option<PawnRanks>,
        read: impl Fn(&Arc<Pack>) -> Result<T>,
    ) -> Option<T> {
        let key = (rules, self.metric(), Class::of(table));
        let answer = |packs: &[Arc<Pack>]| read_any(packs, table, ranks, &read)?.ok();
        self.memo.classes.get(&key).and_then(|packs| answer(&packs)).or_else(|| {
            let mut packs = self.catalog.nearby()?.under(rules).of_class(rules.board, key.2).ok()?.packs;
            // A host may have more of a partial table.
            packs.retain(|pack| pack.contents().pawn_ranks == PawnRanks::All);
            answer(&packs).inspect(|_| self.memo.classes.insert(key, packs.into()))
        })
    }
}

/// The first answer of the packs that have a table with these pawn ranks, or with the most that any
/// has; failing that, the first error. `None` if no pack has it.
fn read_any<T>(
    packs: &[Arc<Pack>],
    table: Configuration,
    ranks: Option<PawnRanks>,
    read: impl Fn(&Arc<Pack>) -> Result<T>,
) -> Option<Result<T>> {
    let mut having = packs.iter().filter(|pack| pack.contents().place(table).is_some()).peekable();
    let ranks = ranks.unwrap_or(having.peek()?.contents().pawn_ranks);
    let mut outcomes = having.filter(|pack| pack.contents().pawn_ranks >= ranks).map(read);
    Some(outcomes.next()?.or_else(|fault| outcomes.find_map(Result::ok).ok_or(fault)))
}
