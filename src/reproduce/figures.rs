//! Computing the figures in turn, and judging the outcome.

use std::path::PathBuf;

use super::outcome::Reproduced;
use super::time_budget::TimeBudget;
use super::{by_counting, from_tables};
use crate::Error;
use crate::error::command::{CommandResult, Failed};
use crate::verify::published::{Figure, Verdict};

/// Computes the figures: first those that need no tables, then the others, the cheapest first.
/// With them comes an error for each file that could not be used.
pub(crate) fn reproduce<'a>(
    figures: &[Figure<'a>],
    folders: &[PathBuf],
    mut budget: TimeBudget,
) -> CommandResult<(Vec<Reproduced<'a>>, Vec<Error>)> {
    let mut counter = by_counting::CountCache::default();
    let mut ours = figures
        .iter()
        .map(|figure| counter.compute(figure, &mut budget))
        .collect::<CommandResult<Vec<_>>>()?;

    let open = (0..figures.len()).filter(|&row| ours[row].is_none());
    let mut tables = from_tables::FigureTables::new(folders)?;
    let mut by_cost =
        open.map(|row| Ok((tables.cost(&figures[row])?, row))).collect::<CommandResult<Vec<_>>>()?;
    by_cost.sort_unstable();
    for (_, row) in by_cost {
        ours[row] = Some(tables.compute(&figures[row], &mut budget)?);
    }
    let rows = figures.iter().zip(ours.into_iter().flatten());
    Ok((rows.map(|(&figure, ours)| Reproduced { figure, ours }).collect(), tables.faults))
}

/// Fails if any figure differs, other than by a known error of its source.
pub(crate) fn check(rows: &[Reproduced<'_>]) -> CommandResult<()> {
    let mut differing = rows.iter().filter(|row| row.verdict() == Some(Verdict::Differs));
    let Some(Reproduced { figure, .. }) = differing.next() else { return Ok(()) };
    let others = match differing.count() {
        0 => String::new(),
        others => format!(", and in {others} more"),
    };
    Err(Failed(format!(
        "we differ from the published figures in `{}` of {} {}{others}; verify the tables",
        figure.name, figure.board, figure.scope
    )))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::verify::published::{PUBLISHED, figures};

    /// Reproduces the one row of the list that begins so, with that beginning changed.
    fn outcome(row: &str, changed: &str, time: Duration) -> (Option<Verdict>, bool) {
        let found = PUBLISHED.lines().find(|text| text.starts_with(row)).unwrap();
        let list = format!("header\n{}", found.replace(row, changed));
        let figures: Vec<_> = figures(&list).collect();
        let (rows, _) = reproduce(&figures, &[], TimeBudget::start(time, &())).unwrap();
        (rows[0].verdict(), check(&rows).is_ok())
    }

    #[test]
    fn fails_on_a_wrong_published_value() {
        for (start, right, wrong) in [
            ("legal\t3x3\tall", "54687564", "54687565"),
            ("checkmates\t4x4\tmen=4", "4568", "4567"),
            ("configurations\t4x4\tmen=6 per-side=4", "575", "576"),
            ("estimate\t4x4\tpawn ranks", "3.947e15", "3.946e15"),
            ("Heinz/Wirth index\t4x4\tKQQQQQRRvKQQQQQPP", "72648576", "36324288"),
            ("mate in moves\t4x4\tnqkr/pppp/PPPP/NQKR w", "4", "3"),
            ("longest mate in moves\t4x4\tKRvK", "7", "8"),
        ] {
            let [right, wrong] = [right, wrong].map(|value| format!("{start}\t{value}\t"));
            assert_eq!(outcome(&right, &right, Duration::MAX), (Some(Verdict::Agrees), true), "{right}");
            assert_eq!(outcome(&right, &wrong, Duration::MAX), (Some(Verdict::Differs), false), "{wrong}");
        }
    }

    #[test]
    fn fails_on_a_wrong_correction() {
        let [right, wrong] =
            [227_362, 227_363].map(|count| format!("legal\t4x4\tmen=4\t227863\tthread\t{count}"));
        assert_eq!(outcome(&right, &right, Duration::MAX), (Some(Verdict::Erratum), true));
        assert_eq!(outcome(&right, &wrong, Duration::MAX), (Some(Verdict::Differs), false));
    }

    #[test]
    fn with_time_a_damaged_table_is_made_afresh() {
        let row =
            PUBLISHED.lines().find(|row| row.starts_with("longest mate in moves\t4x4\tKRvK\t")).unwrap();
        let (list, folder) = (format!("header\n{row}"), tempfile::tempdir().unwrap());
        crate::generate(&crate::Selection::through(crate::Board::default(), 3), &folder).unwrap();
        for file in std::fs::read_dir(folder.path().join("4x4/3-men")).unwrap() {
            std::fs::write(file.unwrap().path(), "minitb").unwrap();
        }
        let (figures, budget) = (Vec::from_iter(figures(&list)), TimeBudget::start(Duration::MAX, &()));
        let (rows, faults) = reproduce(&figures, &[folder.path().into()], budget).unwrap();
        assert_eq!(rows[0].verdict(), Some(Verdict::Agrees));
        assert!(matches!(faults[..], [Error::Damaged { .. }, ..]));
    }

    #[test]
    fn what_is_out_of_reach_does_not_agree() {
        for row in ["checkmates\t4x4\tmen=10", "longest mate in moves\t4x4\tmen=9", "wins\t3x4"] {
            assert_eq!(outcome(row, row, Duration::ZERO), (None, true));
        }
    }
}
