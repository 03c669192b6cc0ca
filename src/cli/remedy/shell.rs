//! Commands to paste into a shell.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::chess::Collection;
use crate::cli::args::{DEFAULT_FOLDER, FOLDER_VARIABLE};
use crate::{PawnRanks, Pieces, Selection};

/// The command that makes a selection's tables in the first of these folders.
pub(crate) fn generate_command(selection: &Selection, folders: &[PathBuf]) -> String {
    command("generate", selection, folders)
}

/// The command that checks all tables that these folders have of a collection.
pub(crate) fn verify_command(tables: Collection, folders: &[PathBuf]) -> String {
    command("verify", &Selection::of(tables), folders)
}

fn command(name: &str, selection: &Selection, folders: &[PathBuf]) -> String {
    let Selection { board, men, pawns, per_side, possible, rules, pieces, metric, pawn_ranks, ref named } =
        *selection;
    let mut words = vec![format!("minitb {name} --board {board}")];
    words.extend(rules.map(|rules| format!("--game {}", rules.name())));
    words.extend(men.map(|men| format!("--men {men}")));
    words.extend(pawns.map(|pawns| format!("--pawns {pawns}")));
    words.extend(per_side.map(|men| format!("--per-side {men}")));
    words.extend(possible.map(|army| format!("--possible {army}")));
    words.extend((pieces != Pieces::ALL).then(|| format!("--pieces {pieces}")));
    words.extend(metric.unusual().map(|metric| format!("--metric {}", metric.name())));
    words.extend((pawn_ranks == PawnRanks::Middle).then(|| "--pawn-ranks middle".into()));
    words.extend(named.iter().map(ToString::to_string));
    if folders != [Path::new(DEFAULT_FOLDER)] || std::env::var_os(FOLDER_VARIABLE).is_some() {
        words.extend(dir_flag(folders));
    }
    words.join(" ")
}

/// The flag that names these folders.
pub(super) fn dir_flag(folders: &[PathBuf]) -> Option<String> {
    // Only a folder that was given alone can have the separator in its name.
    let list = std::env::join_paths(folders).unwrap_or(folders.first()?.into());
    Some(format!("--dir {}", quoted(Path::new(&list))))
}

/// A path as one word, which no program takes for a flag.
pub(super) fn quoted(path: &Path) -> String {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    word(Path::new(if is_dashed { "." } else { "" }).join(path).as_os_str())
}

fn word(text: &OsStr) -> String {
    match text.to_str().and_then(|text| shlex::try_quote(text).ok()) {
        _ if cfg!(windows) => format!("\"{}\"", text.display()),
        Some(word) => word.into_owned(),
        // A name that is not UTF-8 cannot be printed as it is.
        None => {
            let octal: String = text.as_encoded_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
            format!("\"$(printf '{octal}')\"")
        }
    }
}
