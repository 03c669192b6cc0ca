//! Which published figures some tables can be compared with.

use super::{Comparison, Scope};
use crate::chess::Collection;
use crate::count::Configurations;
use crate::verify::published;
use crate::{Board, Configuration, Metric, Pieces, Rules, Stats, TableInfo};

/// Those of some tables that are tables under Kryukov's rules, with all types and with pawns on all ranks.
pub(crate) struct Coverage<'a> {
    board: Board,
    metric: Metric,
    tables: Vec<&'a TableInfo>,
}

/// The sums over the tables of a scope.
#[derive(Clone)]
pub(crate) struct Totals {
    pub(crate) stats: Stats,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands show it"))]
    pub(crate) bytes: u64,
}

impl<'a> Coverage<'a> {
    /// No table may be there twice.
    pub(crate) fn new(
        all @ Collection { board, pieces, metric, .. }: Collection,
        tables: &'a [TableInfo],
    ) -> Coverage<'a> {
        // Without pawns nothing promotes, so every game has the same table.
        let is_standard = |table: &&TableInfo| {
            let Configuration { white, black } = table.configuration;
            all.rules_for([white.pawns(), black.pawns()]) == Rules::plain(board)
                && (table.configuration.pawns() == 0 || pieces == Pieces::ALL && !table.is_partial())
        };
        Coverage { board, metric, tables: tables.iter().filter(is_standard).collect() }
    }

    /// The totals of a scope, if the tables cover all of it.
    pub(crate) fn totals(&self, scope: Scope) -> Option<Totals> {
        let within = self.tables.iter().filter(|table| scope.has(table.configuration));
        let is_within = |men| !matches!(scope, Scope::Men(wanted) if wanted != men);
        let needed =
            || Configurations::of(&scope.selection(self.board)).count(|extent| is_within(extent.men));
        let there = within.clone().count() as u128;
        (there > 0 && there == needed()).then(|| Totals {
            stats: within.clone().map(|table| &table.stats).sum(),
            bytes: within.map(|table| table.bytes).sum(),
        })
    }

    /// The numbers of men that the tables cover in full.
    pub(crate) fn whole_levels(&self) -> Vec<usize> {
        (2..=self.board.area()).filter(|&men| self.totals(Scope::Men(men)).is_some()).collect()
    }

    /// Each published figure that the tables cover and hold, beside theirs.
    pub(crate) fn comparisons(&self) -> Vec<(Scope, Comparison)> {
        let compare = |(scope, figure): (Scope, published::Figure<'static>)| {
            let ours = u128::from(figure.measure(self.metric)?(&self.totals(scope)?.stats));
            Some((scope, Comparison { figure, ours, verdict: figure.judge(ours) }))
        };
        published::of_board(self.board).filter_map(compare).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{PawnRanks, Selection};

    #[test]
    fn another_game_or_fewer_ranks_cover_just_what_has_no_pawns() {
        let board = Board::default();
        let tables = |pawn_ranks| -> Vec<TableInfo> {
            let info =
                |configuration| TableInfo { configuration, pawn_ranks, stats: Stats::default(), bytes: 1 };
            Selection::through(board, 3).configurations().map(info).collect()
        };
        let scopes =
            [Scope::Men(2), Scope::Table("KQvK".parse().unwrap()), Scope::Men(3), Scope::Men(4), Scope::All];
        let covered = |pieces: &str, tables: &[TableInfo]| {
            let coverage = Coverage::new(
                Collection {
                    board,
                    pieces: pieces.parse().unwrap(),
                    metric: Metric::Dtm,
                    rules: Rules::of(board),
                },
                tables,
            );
            scopes.map(|scope| coverage.totals(scope).map(|totals| totals.bytes))
        };
        assert_eq!(covered("QRBNP", &tables(PawnRanks::All)), [Some(1), Some(1), Some(10), None, None]);
        assert_eq!(covered("QP", &tables(PawnRanks::All)), [Some(1), Some(1), None, None, None]);
        assert_eq!(covered("QRBNP", &tables(PawnRanks::Middle)), [Some(1), Some(1), None, None, None]);
        assert_eq!(covered("QRBNP", &tables(PawnRanks::All)[..10])[2], None);
    }
}
