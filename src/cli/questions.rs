//! Answering a position that is typed, or each one of a file, for `probe` and `solve`.

mod input;
mod quotes;

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::Path;

use lru::LruCache;

use super::output::{self, Format};
use super::remedy;
use crate::text::{counted, excerpt};
use crate::{Error, Position, PositionBuilder, Result, Tablebase};
use input::PositionFile;

const REMEDIES_KEPT: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// What there is to print of a position.
pub(super) struct Rendered {
    pub(super) text: Option<String>,
    /// Why that is not all that was asked for.
    pub(super) shortfall: Option<Error>,
}

/// A command that answers positions.
pub(super) struct Respondent<'a> {
    pub(super) tablebase: &'a Tablebase,
    /// `None` for one of the command's own.
    pub(super) format: Option<Format>,
    /// Those of TSV, which begin with `fen` and `result`.
    pub(super) columns: &'a [&'a str],
    /// It is also told whether the side to move had to be assumed.
    pub(super) render: &'a dyn Fn(&Position, bool) -> Result<Rendered>,
}

/// Why a position was not answered in full.
enum Problem {
    /// The text is not a legal position.
    Input(Error),
    /// The tables gave no answer.
    Tables(Error),
    /// An answer was printed, with some of it unknown.
    Partial(Error),
}

impl Respondent<'_> {
    pub(super) fn answer_text(&self, text: &str) -> Result<()> {
        self.begin()?;
        self.answer(text, "")?.map_or(Ok(()), |problem| Err(problem.into_error()))
    }

    /// Answers every line that it can, and fails at the end if there was one that it could not.
    pub(super) fn answer_file(&self, path: &Path) -> Result<()> {
        let lines = match path.to_str() {
            Some("-") => PositionFile::new(std::io::stdin()),
            _ => File::open(path).and_then(PositionFile::new),
        };
        let unreadable = |cause| Error::Usage(Error::io("read", path)(cause).to_string());
        let mut lines = lines.map_err(unreadable)?;
        self.begin()?;
        // The same few tables are missing for line after line.
        let mut remedies = LruCache::new(REMEDIES_KEPT);
        let (mut read, mut bad, mut unanswered) = (0u64, 0, 0);
        while let Some((number, text)) = lines.next().map_err(unreadable)? {
            if self.is(Format::Text) && read > 0 {
                output::line("")?;
            }
            read += 1;
            let place = format!("line {number}: ");
            let Some(problem) = self.answer(&text, &place)? else { continue };
            match &problem {
                Problem::Input(_) => bad += 1,
                _ => unanswered += 1,
            }
            let has_no_object = self.is(Format::Json) && !matches!(problem, Problem::Partial(_));
            let error = problem.into_error();
            let explained = remedies
                .get_or_insert(format!("{error:?}"), || remedy::explain(&error, self.tablebase.folders()));
            if has_no_object {
                output::line(serde_json::json!({ "error": explained }))?;
            }
            output::warn(format!("{place}{explained}"));
        }
        if read == 0 {
            output::warn(format_args!("note: no positions in {}", path.display()));
        }
        let summary =
            format!("{} of {} not answered in full", bad + unanswered, counted(read, "line", "lines"));
        match (bad, unanswered) {
            (0, 0) => Ok(()),
            (_, 0) => Err(Error::Syntax(summary)),
            _ => Err(Error::Failed(summary)),
        }
    }

    fn is(&self, format: Format) -> bool {
        self.format == Some(format)
    }

    fn begin(&self) -> Result<()> {
        if self.is(Format::Tsv) { output::line(self.columns.join("\t")) } else { Ok(()) }
    }

    /// Prints what is known of one position. Only a failure to print is an error.
    fn answer(&self, text: &str, place: &str) -> Result<Option<Problem>> {
        let read = PositionBuilder::from_fen(text).and_then(|men| Ok((men.build()?, men.is_turn_assumed())));
        let (fen, outcome) = match read {
            Ok((position, turn_assumed)) => {
                if turn_assumed && !self.is(Format::Text) {
                    output::warn(format_args!("{place}no side to move was given; White to move is assumed"));
                }
                if let Some(remark) = position.remark().filter(|_| self.is(Format::Tsv)) {
                    output::warn(format!("{place}note: {remark}"));
                }
                (position.to_string(), (self.render)(&position, turn_assumed).map_err(Problem::from))
            }
            // A stray quote would make a reader of TSV join this row with the next.
            Err(error) => (excerpt(text.trim()).replace('"', ""), Err(Problem::Input(error))),
        };
        match outcome {
            Ok(Rendered { text, shortfall }) => {
                text.map_or(Ok(()), output::line).map(|()| shortfall.map(Problem::Partial))
            }
            Err(problem) if self.is(Format::Tsv) => {
                let empty_cells = "\t".repeat(self.columns.len() - 2);
                output::line(format_args!("{fen}\terror{empty_cells}")).map(|()| Some(problem))
            }
            Err(problem) => Ok(Some(problem)),
        }
    }
}

impl Problem {
    fn into_error(self) -> Error {
        let (Problem::Input(error) | Problem::Tables(error) | Problem::Partial(error)) = self;
        error
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        if matches!(error, Error::Illegal(_)) { Problem::Input(error) } else { Problem::Tables(error) }
    }
}
