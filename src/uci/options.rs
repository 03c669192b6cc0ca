//! Reading a `setoption` command, and the values of the options.

use std::path::{Path, PathBuf};

use super::gui::first_word;
use crate::error::command::{CommandResult, Refused};
use crate::machine::cores;
use crate::store::{is_address, split_folders};
use crate::text::excerpt;
use crate::{Games, Searcher, Tablebase};

const MOST_LINES: u64 = 500;
/// Every folder is searched for each table that is missing.
const MOST_FOLDERS: usize = 64;

/// The options that are numbers.
pub(super) struct SpinOptions {
    pub(super) multi_pv: usize,
    threads: usize,
    mebibytes: u64,
}

impl SpinOptions {
    pub(super) const DEFAULT: SpinOptions = SpinOptions { multi_pv: 1, threads: 1, mebibytes: 64 };

    /// Their lines in the reply to `uci`. Clients refuse to send what is out of range, so that is wide.
    pub(super) fn declarations() -> [String; 3] {
        let SpinOptions { multi_pv, threads, mebibytes } = SpinOptions::DEFAULT;
        [
            format!("option name MultiPV type spin default {multi_pv} min 1 max {MOST_LINES}"),
            format!("option name Threads type spin default {threads} min 1 max 1024"),
            format!("option name Hash type spin default {mebibytes} min 1 max {}", 1 << 25),
        ]
    }

    /// Sets the option of this name, or says that there is none.
    pub(super) fn set(&mut self, name: &str, value: &str) -> CommandResult<()> {
        let read = |most, rule: &str| {
            let number = value.parse().ok().filter(|number| (1..=most).contains(number));
            number.ok_or_else(|| Refused(rule.into()))
        };
        match name.to_ascii_lowercase().as_str() {
            "multipv" => {
                self.multi_pv = read(MOST_LINES, &format!("MultiPV takes 1 to {MOST_LINES}"))? as usize
            }
            "threads" => {
                self.threads =
                    read(u64::MAX, "Threads takes a whole number from 1")?.min(cores() as u64) as usize
            }
            "hash" => self.mebibytes = read(u64::MAX, "Hash takes a whole number of MiB from 1")?,
            _ => return Err(Refused(format!("no option `{}`; `uci` lists them", excerpt(name)))),
        }
        Ok(())
    }

    pub(super) fn searcher<'a>(&self, tablebase: &'a Tablebase) -> Searcher<'a> {
        Searcher::new(tablebase).within(self.threads, self.mebibytes.saturating_mul(1 << 20))
    }
}

/// Splits `name NAME value VALUE`, where both may have spaces.
pub(super) fn name_and_value(arguments: &str) -> (String, &str) {
    let (mut name, mut rest) = (Vec::new(), first_word(arguments).1);
    loop {
        let (word, tail) = first_word(rest);
        if word.is_empty() || word.eq_ignore_ascii_case("value") {
            return (name.join(" "), tail);
        }
        name.push(word);
        rest = tail;
    }
}

/// Reads `TablePath`: a folder, an address, or a list of them as in PATH, of which at least one must exist.
pub(super) fn read_folders(value: &str) -> CommandResult<Vec<PathBuf>> {
    let whole = PathBuf::from(bare(value));
    if whole.is_dir() || is_address(&whole) {
        return Ok(vec![whole]);
    }
    let parts =
        split_folders(value.as_ref()).into_iter().map(|part| PathBuf::from(bare(&part.to_string_lossy())));
    let list: Vec<PathBuf> =
        parts.filter(|part| !part.as_os_str().is_empty()).take(MOST_FOLDERS + 1).collect();
    if list.len() > MOST_FOLDERS {
        Err(Refused(format!("TablePath takes {MOST_FOLDERS} folders at most; the old one stays")))
    } else if list.iter().any(|folder| is_there(folder)) {
        Ok(list)
    } else {
        Err(Refused(format!("TablePath `{}` names no folder; the old one stays", excerpt(value))))
    }
}

/// Reads `VariantPath`: a file of games, or none.
pub(super) fn read_games(value: &str) -> CommandResult<Games> {
    match bare(value) {
        "" | "<empty>" => Ok(Games::built_in().clone()),
        path => Games::open(path.as_ref()),
    }
}

/// A warning for each of these folders that does not exist.
pub(super) fn missing_folders(folders: &[PathBuf]) -> impl Iterator<Item = String> {
    let absent = folders.iter().filter(|folder| !is_there(folder));
    absent.map(|folder| format!("warning: there is no folder `{}`", folder.display()))
}

fn is_there(folder: &Path) -> bool {
    folder.is_dir() || is_address(folder)
}

/// A name without the spaces and quotes that people put round it.
fn bare(name: &str) -> &str {
    name.trim_matches(|letter: char| letter.is_whitespace() || letter == '"' || letter == '\'')
}
