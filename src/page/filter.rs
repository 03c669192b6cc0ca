//! Choosing among a board's tables by the fields of a query.

use serde::Deserialize;

use super::site::Site;
use crate::error::command::{CommandResult, Refused};
use crate::{Configuration, Metric, Selection, TableInfo};

/// Some of a board's tables.
#[derive(Deserialize)]
pub(crate) struct Filter {
    board: String,
    #[serde(default)]
    pub(super) game: String,
    metric: Option<String>,
    men: Option<usize>,
    table: Option<String>,
    /// A name, or a part of one.
    #[serde(default)]
    search: String,
}

impl Filter {
    /// Every configuration of its game and metric.
    pub(crate) fn selection(&self, site: &Site) -> CommandResult<Selection> {
        let (rules, pieces) = (site.games.rules(self.board.parse()?, &self.game)?, site.tablebase.pieces());
        Ok(Selection { pieces, metric: self.metric()?, ..Selection::default() }.under(rules))
    }

    /// DTM unless another is asked for.
    fn metric(&self) -> CommandResult<Metric> {
        let Some(name) = &self.metric else { return Ok(Metric::Dtm) };
        let metric = Metric::ALL.into_iter().find(|metric| metric.name() == name);
        metric.ok_or_else(|| Refused("the metric is one of dtm, dtc, dtz and wdl".into()))
    }

    /// The table whose whole name is searched for.
    pub(super) fn exact(&self) -> Option<Configuration> {
        self.search.parse().ok()
    }

    /// Those of the tables that pass.
    pub(super) fn apply(&self, mut tables: Vec<TableInfo>) -> CommandResult<Vec<TableInfo>> {
        let named: Option<Configuration> = self.table.as_deref().map(str::parse).transpose()?;
        let searched = self.exact().map_or(self.search.clone(), |name| name.to_string());
        let part = searched.trim().to_uppercase().replace('V', "v");
        tables.retain(|&TableInfo { configuration, .. }| {
            self.men.is_none_or(|men| men == configuration.men())
                && named.is_none_or(|named| named == configuration)
                && (part.is_empty() || configuration.to_string().contains(&part))
        });
        Ok(tables)
    }
}
