//! `minitb manifest`, and reading what it has written.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use crate::cli::args::{Resources, TableFlags};
use crate::cli::console::Console;
use crate::cli::lines::{source, unreadable};
use crate::cli::output::{self, Cell, Format};
use crate::cli::trust;
use crate::error::command::{CommandResult, Refused};
use crate::text::excerpt;
use crate::verify::Standings;
use crate::{Configuration, Fingerprint, ManifestEntry};

/// In bytes: room for all two million tables of 4x4, also in UTF-16.
const LONGEST: u64 = 256 << 20;

#[derive(clap::Args)]
pub(crate) struct ManifestArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// How to print the rows
    #[arg(long, value_enum, default_value = "tsv")]
    format: Format,
    #[command(flatten)]
    resources: Resources,
}

pub(crate) fn run(args: &ManifestArgs) -> CommandResult<()> {
    let (selection, tablebase) = args.tables.open_checking_ranks()?;
    let console = Console::new();
    let entries = args.resources.verifier(&tablebase, &selection)?.observer(&console).manifest()?;
    let all = trust::selected(&tablebase, &selection)?;
    output::note_gaps(&selection, &all.tables, "tables");
    let standings: Standings = entries.iter().map(|entry| (entry.configuration, entry.standing)).collect();
    trust::note_discarded(&Vec::from_iter(all.discarded.into_keys()), &standings);
    trust::note_doubts(&Vec::from_iter(entries.iter().map(|entry| entry.standing)), &selection, &tablebase);
    let row = |entry: &ManifestEntry| {
        vec![Cell::text(entry.configuration), Cell::text(entry.fingerprint), Cell::yes_or_no(entry.is_proved)]
    };
    let rows = Vec::from_iter(entries.iter().map(row));
    output::table(args.format, &["configuration", "fingerprint", "proved"], &rows)
}

/// The tables of a manifest, as it was written or as an editor or a spreadsheet has saved it.
pub(super) fn read(path: &Path) -> CommandResult<Vec<(Configuration, Fingerprint)>> {
    let mut bytes = Vec::new();
    let read = source(path)
        .and_then(|source| DecodeReaderBytes::new(source.take(LONGEST + 1)).read_to_end(&mut bytes));
    if read.map_err(unreadable(path))? as u64 > LONGEST {
        return Err(Refused(format!("{} is too long for a manifest: over {LONGEST} bytes", path.display())));
    }
    parse(&String::from_utf8_lossy(&bytes)).map_err(|cause| Refused(format!("{}: {cause}", path.display())))
}

/// A row is known by what its cells hold, so neither their order nor their separator matters.
fn parse(text: &str) -> Result<Vec<(Configuration, Fingerprint)>, String> {
    let (mut tables, mut is_past_titles) = (Vec::new(), false);
    for (number, row) in (1..).zip(text.lines().flat_map(|row| row.split('\r'))) {
        let cells = row
            .split('#')
            .take(1)
            .flat_map(|row| row.split(|letter: char| !letter.is_alphanumeric() && letter != '-'));
        let table: Option<Configuration> = cells.clone().find_map(|cell| cell.parse().ok());
        let lack = match (table, cells.clone().find_map(|cell| cell.parse().ok())) {
            (Some(table), Some(fingerprint)) => {
                tables.push((table, fingerprint));
                None
            }
            (None, Some(_)) => Some("configuration"),
            (table, None) => table.filter(|_| is_past_titles).map(|_| "fingerprint of 16 hexadecimal digits"),
        };
        if let Some(lack) = lack {
            return Err(format!("line {number} has no {lack}: `{}`", excerpt(row)));
        }
        is_past_titles |=
            !tables.is_empty() || cells.clone().any(|cell| cell.eq_ignore_ascii_case("configuration"));
    }
    if tables.is_empty() {
        Err("no row has a configuration and a fingerprint, as those of a manifest do".into())
    } else {
        Ok(tables)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn text_around_a_row_gives_that_row_or_an_error(before in "\\PC{0,40}", after in "[KQRv0-9a-f\t,;#\r\n-]{0,60}") {
            if let Ok(tables) = parse(&format!("{before}\nKRvK\t0000-0000-0000-002a\tyes\n{after}")) {
                prop_assert!(tables.contains(&("KRvK".parse().unwrap(), Fingerprint::from_sum(42))));
            }
        }
    }
}
