//! Going through every position of some tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::format::{Codec, Layout, TableSet, code};
use crate::index::Share;
use crate::store::{Admission, Pack, PackReader};
use crate::{Board, Configuration, Position, Result, Rules, Tablebase, Value};

/// Calls `visit` once for each unique position of these tables whose value is `wanted`, with
/// White to move, on all cores and in no fixed order. `visit`'s first error ends the scan.
pub(crate) fn scan(
    tablebase: &Tablebase,
    board: Board,
    tables: &[Configuration],
    wanted: impl Fn(Configuration, Value) -> bool + Sync,
    visit: impl Fn(&Position, Value) -> Result<()> + Sync,
) -> Result<()> {
    let rules = tablebase.collection(board).rules;
    let mut packs: BTreeMap<_, (Arc<Pack>, Vec<Configuration>)> = BTreeMap::new();
    for &table in tables {
        // A scan cannot change to another folder's copy half way, so it chooses a sound one first.
        let pack = tablebase.with_pack(board, table, |pack| match tablebase.folders() {
            [_] => Ok(pack.clone()),
            _ => pack.check_once().map(|()| pack.clone()),
        })?;
        packs.entry(pack.path().to_owned()).or_insert((pack, Vec::new())).1.push(table);
    }
    for (pack, mut tables) in packs.into_values() {
        if pack.codec() == Codec::Derived {
            // The twins of these are decoded together.
            tables.sort_unstable_by_key(|table| table.black);
            tables
                .into_iter()
                .try_for_each(|table| scan_derived(tablebase, &pack, table, &wanted, &visit))?;
            continue;
        }
        let (metric, mut filters) =
            (tablebase.metric(), vec![[false; 256]; pack.contents().tables().count()]);
        for (table, place) in
            tables.into_iter().filter_map(|table| Some((table, pack.contents().place(table)?)))
        {
            filters[place] = std::array::from_fn(|byte| {
                code::is_long(metric, byte as u8) || wanted(table, code::value(metric, byte as u8))
            });
        }
        (0..pack.layout().pages())
            .into_par_iter()
            .try_for_each(|page| scan_page(&pack, rules, page, &filters, &wanted, &visit))?;
    }
    Ok(())
}

/// A derived table has no bytes to filter by, so each position costs a search of one move.
fn scan_derived(
    tablebase: &Tablebase,
    pack: &Pack,
    table: Configuration,
    wanted: &Wanted,
    visit: &Visit,
) -> Result<()> {
    let contents = TableSet { movers: vec![table.white], others: vec![table.black], ..*pack.contents() };
    let (layout, rules) =
        (Layout::new(&contents, contents.class().turn(), 8), tablebase.collection(contents.board).rules);
    (0..layout.pages()).into_par_iter().try_for_each(|page| {
        let mut positions = Vec::new();
        layout.walk(page, |block| {
            let share = layout.numbering.share(block);
            layout.non_checking.for_each(block.checks, |mover| {
                let lanes = layout.others.all().iter().map(|&other| [layout.movers.all()[mover], other]);
                let unique = lanes.filter(|&labels| layout.numbering.counts(share, block, labels));
                positions.extend(
                    unique.map(|labels| {
                        layout.numbering.position(rules, &layout.numbering.entry(block, labels))
                    }),
                );
            });
        });
        positions.iter().try_for_each(|position| {
            let value = tablebase.value(position)?;
            if wanted(table, value) { visit(position, value) } else { Ok(()) }
        })
    })
}

type Wanted<'a> = dyn Fn(Configuration, Value) -> bool + Sync + 'a;
type Visit<'a> = dyn Fn(&Position, Value) -> Result<()> + Sync + 'a;

/// `filters` tells for each table of the pack which bytes are wanted. That of a long distance does not tell, so it
/// passes the filter, and `wanted` is asked about its value.
fn scan_page(
    pack: &Pack,
    rules: Rules,
    page: usize,
    filters: &[[bool; 256]],
    wanted: &Wanted,
    visit: &Visit,
) -> Result<()> {
    let (layout, metric) = (pack.layout(), pack.contents().metric);
    let found = |position: Position, byte: u8| {
        if !code::is_long(metric, byte) {
            return visit(&position, code::value(metric, byte));
        }
        let address = layout.address(&position).expect("the position is from this pack");
        let value = PackReader::new(pack, Admission::Always).value_of(address, byte)?;
        if wanted(position.configuration(), value) { visit(&position, value) } else { Ok(()) }
    };
    let (numbering, mut outcome) = (&layout.numbering, Ok(()));
    layout.read(pack, page, |block, movers, rows| {
        let share = numbering.share(block);
        if share == Share::None {
            return;
        }
        for (&mover, row) in movers.iter().zip(rows.chunks(layout.others.len())) {
            let filters = &filters
                [usize::from(layout.movers.owners()[mover as usize]) * layout.others.armies().len()..];
            for ((&byte, &owner), &other) in row.iter().zip(layout.others.owners()).zip(layout.others.all()) {
                if filters[usize::from(owner)][usize::from(byte)] && outcome.is_ok() {
                    let labels = [layout.movers.all()[mover as usize], other];
                    if numbering.counts(share, block, labels) {
                        outcome = found(numbering.position(rules, &numbering.entry(block, labels)), byte);
                    }
                }
            }
        }
    })?;
    outcome
}
