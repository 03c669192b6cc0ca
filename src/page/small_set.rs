//! The small set of tables that is offered for a board that has none.

use rustc_hash::FxHashSet;

use crate::{Pieces, Rules, Selection, TableInfo};

/// As many men as take seconds to solve.
pub(crate) fn small_set(rules: Rules, pieces: Pieces) -> Selection {
    let board = rules.board();
    let men = match board.area() {
        ..=16 => 5,
        17..=36 => 4,
        _ => 3,
    };
    Selection { pieces, ..Selection::through(board, men) }.under(rules)
}

/// Whether these tables have every position of a selection.
pub(super) fn has_all(selection: &Selection, tables: &[TableInfo]) -> bool {
    let whole = tables.iter().filter(|table| !table.is_partial());
    let whole: FxHashSet<_> = whole.map(|table| table.configuration).collect();
    selection.configurations().all(|wanted| whole.contains(&wanted))
}
