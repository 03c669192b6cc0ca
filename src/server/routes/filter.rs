//! Choosing among a board's tables by the fields of a query.

use serde::Deserialize;

use crate::error::command::{CommandResult, Refused};
use crate::{Board, Configuration, Metric, TableInfo};

/// Some of a board's tables.
#[derive(Deserialize)]
pub(super) struct Filter {
    board: String,
    metric: Option<String>,
    men: Option<usize>,
    table: Option<String>,
    /// A name, or a part of one.
    #[serde(default)]
    search: String,
}

impl Filter {
    pub(super) fn board(&self) -> CommandResult<Board> {
        Ok(self.board.parse()?)
    }

    /// DTM unless another is asked for.
    pub(super) fn metric(&self) -> CommandResult<Metric> {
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
