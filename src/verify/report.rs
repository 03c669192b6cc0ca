//! What a verification found.

use super::published::Comparison;
use super::published::shipped::LevelFingerprint;
use super::trust::Standing;
use crate::error::Failure;
use crate::{Configuration, Error, TableInfo};

/// What a [`Verifier`](crate::Verifier) found.
#[derive(Debug, Default)]
#[must_use = "the tables may have failed; look at `is_ok` or `problems`"]
pub struct Report {
    /// Each table, with the number of its positions that were checked.
    pub(crate) tables: Vec<(TableInfo, u64)>,
    pub(crate) comparisons: Vec<Comparison>,
    /// Of the levels that are there in full.
    pub(crate) levels: Vec<LevelFingerprint>,
    /// How many of the checked positions were taken from the records of earlier runs.
    pub(crate) resumed: u64,
    pub(crate) notes: Vec<String>,
    pub(crate) problems: Vec<Error>,
    /// For each problem with figures or values, the tables that may be at fault.
    pub(crate) suspects: Vec<Vec<Configuration>>,
    /// That of each table after the check.
    pub(crate) standings: Vec<Standing>,
}

impl Report {
    /// Whether every check passed.
    pub fn is_ok(&self) -> bool {
        self.problems.is_empty()
    }

    /// What is wrong, the tables with the fewest men first: a damaged file, a missing table, or as an
    /// [`Error::Failed`] a wrong value or count.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The checks that could not be made, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The tables that were looked at, by rising number of men.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = &TableInfo> {
        self.tables.iter().map(|(table, _)| table)
    }

    /// How many positions had their values checked, by this run or by those that it went on from.
    pub fn positions(&self) -> u64 {
        self.tables.iter().map(|(_, checked)| checked).sum()
    }

    /// Whether every check passed, and each of the tables is now [proved](Standing::Proved).
    pub fn is_proved(&self) -> bool {
        self.is_ok() && self.standings.iter().all(|&standing| standing == Standing::Proved)
    }

    pub(super) fn fail(&mut self, suspects: impl IntoIterator<Item = Configuration>, problem: Failure) {
        self.suspects.push(Vec::from_iter(suspects));
        self.problems.push(Error::Failed(problem));
    }
}
