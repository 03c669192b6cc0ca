//! The verifier must catch what checksums cannot.

mod circles;
mod fingerprints;
mod games;
mod metrics;
mod planes;
mod sequences;
mod trust;
mod values;

use std::ops::ControlFlow;
use std::path::Path;

use fastrand::Rng;
use tempfile::TempDir;

use super::Ledger;
use super::plain::positions::TablePositions;
use crate::chess::Symmetry;
use crate::{
    Board, Color, Configuration, Depth, Fingerprint, PawnRanks, Position, Role, Rules, Selection, Tablebase,
    Verifier,
};

fn generated(selection: &Selection) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    crate::generate(selection, &folder).unwrap();
    folder
}

/// What the checks of values and counts find. The shipped fingerprints are to be no help.
fn problems(folder: &TempDir, selection: &Selection, depth: Depth) -> Vec<String> {
    let report =
        Verifier::new(&Tablebase::open(folder), selection).state(folder.path()).depth(depth).run().unwrap();
    report
        .problems()
        .iter()
        .map(ToString::to_string)
        .filter(|problem| !problem.contains("fingerprint"))
        .collect()
}

/// The unique positions of a table.
fn positions(board: Board, configuration: Configuration) -> Vec<Position> {
    let (table, mut all) =
        (TablePositions { rules: Rules::of(board), configuration, pawn_ranks: PawnRanks::All }, Vec::new());
    for kings in table.unique_kings() {
        let _ = table.each(kings, |grid, counts| {
            all.extend(counts.then(|| grid.position(Color::White)));
            ControlFlow::<()>::Continue(())
        });
    }
    all
}

/// A position under each symmetry, the identity first.
fn images(position: &Position) -> Vec<Position> {
    let board = position.board();
    let image = |symmetry: Symmetry| {
        let by_color = Color::BOTH.map(|color| board.image_of_set(symmetry, position.by_color(color)));
        let by_role = Role::ALL.map(|role| board.image_of_set(symmetry, position.by_role(role)));
        Position::from_legal_sets(position.rules(), by_color, by_role, position.turn())
    };
    board.symmetries(position.configuration().pawns() > 0).map(image).collect()
}

fn random_positions(
    board: Board,
    configuration: Configuration,
    random: Rng,
) -> impl Iterator<Item = Position> {
    let table = TablePositions { rules: Rules::of(board), configuration, pawn_ranks: PawnRanks::All };
    table.random(random).map(|grid| grid.position(Color::White))
}

/// Has the installation with some state record that every file of a folder has passed, without a check.
fn vouch_for_all(folder: &Path, board: Board, state: &Path) {
    let (tablebase, ledger) = (Tablebase::open(folder), Ledger::open(&[folder.to_owned()], Some(state)));
    for pack in (2..=4).flat_map(|men| tablebase.catalog().of_men(board, men, |_| true).unwrap().packs) {
        let fingerprints = pack.contents().tables().map(|table| (table, Fingerprint::default())).collect();
        ledger.pass(ledger.see(&pack).unwrap(), &[], fingerprints).unwrap();
    }
}
