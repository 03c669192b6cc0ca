//! Commands to paste into a shell.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::chess::Collection;
use crate::cli::folders::{DEFAULT_FOLDER, FOLDER_VARIABLE};
use crate::store::is_address;
use crate::{PawnRanks, Pieces, Selection};

/// The command that makes a selection's tables in the first of these folders.
pub(crate) fn generate_command(selection: &Selection, folders: &[PathBuf]) -> String {
    command("generate", selection, &with_home(folders))
}

/// The command that copies them there from an address, which is left for the user to fill in.
pub(super) fn fetch_command(selection: &Selection, folders: &[PathBuf]) -> String {
    command("fetch ADDRESS", selection, &with_home(folders))
}

/// Addresses alone are joined by the usual folder, since none of them can be written to.
fn with_home(folders: &[PathBuf]) -> Vec<PathBuf> {
    let lacks_home = !folders.is_empty() && folders.iter().all(|folder| is_address(folder));
    lacks_home.then(|| DEFAULT_FOLDER.into()).into_iter().chain(folders.iter().cloned()).collect()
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

/// The flags that name these folders.
pub(super) fn dir_flag(folders: &[PathBuf]) -> Option<String> {
    let (addresses, local): (Vec<_>, Vec<_>) = folders.iter().cloned().partition(|folder| is_address(folder));
    // Only a folder that was given alone can have the separator in its name.
    let values = match std::env::join_paths(&local) {
        Ok(list) if !local.is_empty() => vec![list.into()],
        _ => local,
    };
    let flags =
        Vec::from_iter(values.iter().chain(&addresses).map(|value| format!("--dir {}", quoted(value))));
    (!flags.is_empty()).then(|| flags.join(" "))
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
