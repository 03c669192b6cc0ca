//! Finding the longest wins of each table of a pack, at little more than the cost of decoding it.
//!
//! The figures tell which byte those have in each table. So a row of values is compared as a whole with a
//! row of those bytes, and hardly any position is built.

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::error::Failure;
use crate::format::{Pages, code};
use crate::store::Pack;
use crate::{Configuration, Metric, Position, Result, Role, Stats, Tablebase, Value};

/// So many of a table's longest wins are kept.
const MOST_KEPT: usize = 1000;
/// The byte of the longest win that a byte can tell. Longer ones may have it too.
const LAST_WIN: u8 = code::DRAW - 1;

/// The longest wins of one table, as far as they are found.
#[derive(Default)]
struct LongestWins {
    count: u64,
    /// Those whose FENs come first, and perhaps some more.
    fens: Vec<String>,
}

impl LongestWins {
    fn add(&mut self, position: &Position) {
        let images = position.board().symmetries(position.has(Role::Pawn)).map(|way| position.image(way));
        self.fens.extend(images.min_by_key(Position::fen_bytes).map(|least| least.to_string()));
        self.count += 1;
        if self.fens.len() == 2 * MOST_KEPT {
            self.keep_first();
        }
    }

    fn keep_first(&mut self) {
        self.fens.sort_unstable();
        self.fens.truncate(MOST_KEPT);
    }
}

/// For each table of a pack with these figures, the longest wins that `find` lists first, as a FEN a line.
pub(crate) fn longest_wins(
    tablebase: &Tablebase,
    pack: &Pack,
    stats: &[Stats],
    go_on: impl Fn() -> Result<()> + Sync,
) -> Result<Vec<String>> {
    let (layout, metric) = (pack.layout(), pack.contents().metric);
    let (numbering, others, columns) = (&layout.numbering, &layout.others, pack.contents().others.len());
    let bytes = Vec::from_iter(stats.iter().map(|table| byte_of_longest(metric, table)));
    let Some(&least) = bytes.iter().flatten().min() else { return Ok(vec![String::new(); stats.len()]) };
    // For each army of the mover, the byte to look for in each column. No value has the illegal one.
    let row_of = |bytes: &[Option<u8>]| {
        Vec::from_iter(others.owners().iter().map(|&army| bytes[usize::from(army)].unwrap_or(code::ILLEGAL)))
    };
    let wanted = Vec::from_iter(bytes.chunks(columns).map(row_of));
    let found = Vec::from_iter(stats.iter().map(|_| Mutex::<LongestWins>::default()));

    (0..layout.pages()).into_par_iter().try_for_each(|page| -> Result<()> {
        go_on()?;
        let values = pack.decode(page)?;
        // As signed bytes the wins are the greatest. In a narrow pack this spares nearly every page its walk.
        if values.iter().fold(0, |most, &byte| most.max(byte as i8)) < least as i8 {
            return Ok(());
        }
        let (mut rows, mut hits) = (values.chunks_exact(others.len()), Vec::new());
        layout.walk(page, |block| {
            layout.non_checking.for_each(block.checks, |mover| {
                let army = usize::from(layout.movers.owners()[mover]);
                if let Some(row) = rows.next().filter(|row| meet(row, &wanted[army])) {
                    hits.push((*block, mover, row));
                }
            });
        });
        for (block, mover, row) in hits {
            let army = usize::from(layout.movers.owners()[mover]);
            for column in (0..row.len()).filter(|&column| row[column] == wanted[army][column]) {
                let table = army * columns + usize::from(others.owners()[column]);
                let labels = [layout.movers.all()[mover], others.all()[column]];
                if numbering.counts(numbering.share(&block), &block, labels) {
                    let position =
                        numbering.position(pack.contents().rules, &numbering.entry(&block, labels));
                    if row[column] < LAST_WIN
                        || tablebase.value(&position)? == Value::Win(stats[table].longest_win())
                    {
                        found[table].lock().add(&position);
                    }
                }
            }
        }
        Ok(())
    })?;

    let listed = |((table, stats), found): ((Configuration, &Stats), Mutex<LongestWins>)| {
        let (mut found, longest) = (found.into_inner(), Value::Win(stats.longest_win()));
        let counted = stats.by_value().find(|&(value, _)| value == longest).map_or(0, |(_, count)| count);
        found.keep_first();
        if found.count == counted { Ok(found.fens.join("\n")) } else { Err(Failure::Figures(table).into()) }
    };
    pack.contents().tables().zip(stats).zip(found).map(listed).collect()
}

/// The byte of a table's longest wins, if it has any with a distance.
fn byte_of_longest(metric: Metric, stats: &Stats) -> Option<u8> {
    let plies = Some(stats.longest_win()).filter(|&plies| plies > 0)?;
    (1..=LAST_WIN).rfind(|&byte| code::value(metric, byte).plies() <= Some(plies))
}

/// Whether two rows have the same byte in some column.
#[inline(always)]
fn meet(row: &[u8], wanted: &[u8]) -> bool {
    // With a fixed length, and no way out before the end, this is one comparison of vectors.
    let in_part =
        |(row, wanted): (&[u8; 16], &[u8; 16])| (0..16).fold(false, |any, at| any | (row[at] == wanted[at]));
    match row.last_chunk().zip(wanted.last_chunk()) {
        Some(last) => in_part(last) || row.as_chunks().0.iter().zip(wanted.as_chunks().0).any(in_part),
        None => row.iter().zip(wanted).any(|(byte, wanted)| byte == wanted),
    }
}
