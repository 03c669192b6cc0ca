//! Telling people how far some tables can be trusted.

use super::output;
use super::remedy::verify_command;
use crate::error::command::CommandResult;
use crate::store::Inventory;
use crate::text::counted;
use crate::verify::{Ledger, Standings};
use crate::{Board, Configuration, Selection, Standing, Tablebase};

/// The selected tables, with those that were discarded.
pub(super) fn selected(tablebase: &Tablebase, selection: &Selection) -> CommandResult<Inventory> {
    Ok(Ledger::open(tablebase.folders(), None).selected(tablebase, selection)?)
}

/// Says so if some tables were discarded, and what would prove those that are not proved.
pub(super) fn note_discarded(tables: &[Configuration], standings: &Standings) {
    if !tables.is_empty() {
        let gone = counted(tables.len() as u64, "table was", "tables were");
        let is_unchecked =
            |table| standings.get(table).is_some_and(|&standing| standing < Standing::Consistent);
        let remedy = match tables.iter().any(is_unchecked) {
            true => "; no check can read those, so to prove them repeat the run that discarded them",
            false => "",
        };
        output::note(format_args!("{gone} discarded, and only a summary is left{remedy}"));
    }
}

/// The standings of some tables, by this installation's ledger.
pub(super) fn standings(
    tablebase: &Tablebase,
    board: Board,
    tables: impl IntoIterator<Item = Configuration>,
) -> CommandResult<Standings> {
    Ok(Ledger::open(tablebase.folders(), None).standings(tablebase, board, tables)?)
}

/// A sentence for each kind of table that has a record and still is not proved, with what would prove it.
fn doubts(standings: &[Standing], selection: &Selection, tablebase: &Tablebase) -> Vec<String> {
    let verify = verify_command(selection.collection(), tablebase.folders());
    let consistent =
        format!("values that follow from tables which are not all proved; `{verify} --resume` checks those");
    let kinds = [
        (
            Standing::Failed,
            format!("failed a check, or moves into tables that have; `{verify}` names the fault"),
        ),
        (
            Standing::Claimed,
            format!(
                "only someone else's word, or an earlier release's, for a proof; `{verify}` gives you your own"
            ),
        ),
        (Standing::Consistent, consistent),
    ];
    let sentence = |(kind, words): (Standing, String)| {
        let count = standings.iter().filter(|&&standing| standing == kind).count() as u64;
        (count > 0).then(|| format!("{} {words}", counted(count, "table has", "tables have")))
    };
    kinds.into_iter().filter_map(sentence).collect()
}

/// Prints those sentences as notes.
pub(super) fn note_doubts(standings: &[Standing], selection: &Selection, tablebase: &Tablebase) {
    doubts(standings, selection, tablebase).iter().for_each(output::note);
}

/// What a full check that has passed ends with, unless every table is now proved.
pub(super) fn shortfall(
    standings: &[Standing],
    selection: &Selection,
    tablebase: &Tablebase,
) -> Option<String> {
    let count = standings.iter().filter(|&&standing| standing != Standing::Proved).count() as u64;
    let mut reasons = doubts(standings, selection, tablebase);
    if tablebase.catalog().has_addresses() {
        reasons.push("a host may send other bytes the next time, so nothing that rests on one is recorded; `minitb fetch` makes its tables your own".into());
    } else if standings.contains(&Standing::Unchecked) {
        let verify = verify_command(selection.collection(), tablebase.folders());
        reasons.push(format!(
            "a file is recorded only if it is checked whole and does not change, as by `{verify} --resume`"
        ));
    }
    (count > 0).then(|| {
        format!("{} not proved: {}.", counted(count, "of them is", "of them are"), reasons.join(". Also, "))
    })
}
