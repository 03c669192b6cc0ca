//! Which tables a file that cannot be read was meant to hold.

use std::path::Path;

use super::source::{TableSource, read_header};
use crate::chess::Collection;
use crate::format::TableSet;
use crate::index::{Labels, Shape};
use crate::{Army, PawnRanks};

/// How many rectangles are tried against a name: some milliseconds' worth.
const MOST_GUESSES: usize = 20_000;
/// A side with no more armies than this is tried in every combination.
const MOST_COMBINED: usize = 10;

/// The tables of a file by its header, or else by the checksum in its name, or else all tables of
/// the class in its name. `None` if no table can have such a file.
pub(crate) fn lost_tables(source: &dyn TableSource, path: &Path) -> Option<TableSet> {
    if let Some((header, _)) = read_header(source, path).ok().filter(|(header, _)| header.makes_sense()) {
        return Some(header.contents);
    }
    let (tables @ Collection { board, pieces, .. }, class) = Collection::of_file(path)?;
    if class.men() > board.area().min(Labels::MOST_OFFICERS + 2)
        || !path.parent()?.ends_with(tables.level(class.men()))
    {
        return None;
    }
    let armies = |shape: Shape| {
        let mut armies = Army::all(shape.men(), pieces);
        armies.retain(|&army| Shape::of(army) == shape);
        armies.sort_unstable();
        Some(armies).filter(|armies| !armies.is_empty())
    };
    let (movers, others) = (armies(class.mover)?, armies(class.other)?);
    let whole = TableSet::new(tables, movers, others);

    let id = u32::from_str_radix(path.file_name()?.to_str()?.rsplit('.').nth(1)?, 16).ok()?;
    let (rows, columns) = (likely_parts(&whole.movers), likely_parts(&whole.others));
    let rectangles = rows.iter().flat_map(|movers| columns.iter().map(move |others| (movers, others)));
    let mut guesses = rectangles.take(MOST_GUESSES).flat_map(|(movers, others)| {
        [PawnRanks::All, PawnRanks::Middle].map(|pawn_ranks| TableSet {
            pawn_ranks,
            movers: movers.clone(),
            others: others.clone(),
            ..whole
        })
    });
    Some(guesses.find(|guess| guess.id() == id).unwrap_or(whole))
}

/// The parts of a side's armies that a pack is likely to have, the whole first.
fn likely_parts(armies: &[Army]) -> Vec<Vec<Army>> {
    if armies.len() > MOST_COMBINED {
        return [armies].into_iter().chain(armies.chunks(1)).map(Vec::from).collect();
    }
    let part = |set: u32| {
        (0..armies.len()).filter(|place| set >> place & 1 != 0).map(|place| armies[place]).collect()
    };
    (1..1 << armies.len()).rev().map(part).collect()
}
