//! `minitb stats --histogram`

use std::cmp::Reverse;

use super::{By, groups};
use crate::cli::output::{self, Cell, Format};
use crate::error::command::{CommandResult, Refused};
use crate::picture::{Chart, chart_svg};
use crate::{Metric, Selection, Stats, TableInfo, Value, Wdl};

/// The letters of the longest bar that there can be.
const BAR_WIDTH: f64 = 48.0;
const MOST_PANELS: usize = 100;

/// Prints the positions of each value: of all the tables, or of each group. Without a format it draws them.
pub(super) fn show(
    selection: &Selection,
    tables: &[TableInfo],
    by: Option<By>,
    format: Option<Format>,
) -> CommandResult<()> {
    let groups: Vec<&[TableInfo]> = by.map_or_else(|| vec![tables], |by| groups(tables, by).collect());
    let charts: Vec<Chart> = groups.iter().map(|group| chart(selection, group)).collect();
    let Some(format) = format else { return draw(selection, &charts) };

    let mut header = Vec::from_iter(by.map(|by| if by == By::Men { "men" } else { "configuration" }));
    header.extend(["result", "plies", "positions"].into_iter().chain((format == Format::Text).then_some("")));
    let mut rows = Vec::new();
    for (group, chart) in groups.iter().zip(&charts) {
        let first = group[0].configuration;
        let label =
            by.map(|by| if by == By::Men { Cell::count(first.men() as u64) } else { Cell::text(first) });
        rows.extend(chart.bars.iter().map(|&(value, positions)| {
            let plies = value.plies().filter(|&plies| plies == 0 || selection.metric != Metric::Wdl);
            let cells = [
                Cell::text(Wdl::from(value)),
                plies.map_or(Cell::Empty, Cell::count),
                Cell::count(positions),
            ];
            let bar = Cell::text("#".repeat((chart.length(positions) * BAR_WIDTH).ceil() as usize));
            label.clone().into_iter().chain(cells).chain((format == Format::Text).then_some(bar)).collect()
        }));
    }
    output::table(format, &header, &rows)?;
    if format != Format::Text {
        return Ok(());
    }
    output::line(format_args!(
        "\nUnique {} positions, by the result of the side to move and the plies to {}. The bars are logarithmic.",
        selection.board,
        selection.metric.end()
    ))
}

fn draw(selection: &Selection, charts: &[Chart]) -> CommandResult<()> {
    match charts.len() {
        _ if selection.metric == Metric::Wdl => {
            Err(Refused("WDL has no distances to draw; choose another metric or format".into()))
        }
        ..=MOST_PANELS => output::line(chart_svg(charts)),
        panels => Err(Refused(format!(
            "a picture has at most {MOST_PANELS} panels, not {panels}; name fewer tables"
        ))),
    }
}

fn chart(selection: &Selection, tables: &[TableInfo]) -> Chart {
    let mut bars: Vec<(Value, u64)> =
        tables.iter().map(|table| &table.stats).sum::<Stats>().by_value().collect();
    bars.sort_by_key(|&(value, _)| (value == Value::Draw, value.plies(), Reverse(value)));
    let (least, most) = (tables[0].configuration.men(), tables[tables.len() - 1].configuration.men());
    let what = match tables {
        [only] => only.configuration.to_string(),
        _ if least == most => format!("{} tables of {most} men", tables.len()),
        _ => format!("{} tables of {least} to {most} men", tables.len()),
    };
    Chart { title: format!("{}, {what}", selection.collection()), end: selection.metric.end(), bars }
}
