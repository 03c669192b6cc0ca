//! The library's errors as exceptions, with remedies in the terms of Python.

use minitb::{Error, PawnRanks, Selection};
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(minitb._errors, CheckError);
import_exception!(minitb._errors, DamagedTableError);
import_exception!(minitb._errors, FileError);
import_exception!(minitb._errors, InputError);
import_exception!(minitb._errors, MissingTableError);
import_exception!(minitb._errors, ResourceError);

pub(crate) fn exception(error: Error) -> PyErr {
    let text = explain(&error);
    match error {
        Error::Syntax(_) | Error::Illegal(_) | Error::Usage(_) | Error::Limit(_) => InputError::new_err(text),
        Error::Memory { .. } | Error::Disk { .. } => ResourceError::new_err(text),
        Error::Missing { .. } | Error::NoTables { .. } | Error::Castling { .. } => {
            MissingTableError::new_err(text)
        }
        Error::Damaged { .. } | Error::LaterFormat { .. } => DamagedTableError::new_err(text),
        Error::Io { .. } => FileError::new_err(text),
        _ => CheckError::new_err(text),
    }
}

/// The error with its remedy.
pub(crate) fn explain(error: &Error) -> String {
    match error {
        Error::Missing { needed: selection, .. } | Error::NoTables { selection, .. } => {
            format!("{error}; check the folder, or call {}", generate_call(selection))
        }
        Error::Damaged { proper: None, .. } => {
            format!("{error}; call `generate` again as before, which rebuilds it")
        }
        Error::Memory { .. } => format!("{error}; raise `memory`, or select less"),
        Error::Disk { .. } => format!("{error}; free some, or select less"),
        _ => error.to_string(),
    }
}

/// The call that makes a selection's tables, on the tablebase that lacks them.
fn generate_call(selection: &Selection) -> String {
    let mut arguments = Vec::from_iter(selection.named.iter().map(|table| format!("\"{table}\"")));
    arguments.push(format!("board=\"{}\"", selection.board));
    let limits = [("men", selection.men), ("pawns", selection.pawns), ("per_side", selection.per_side)];
    arguments.extend(limits.into_iter().filter_map(|(name, limit)| Some(format!("{name}={}", limit?))));
    arguments.extend(selection.possible.map(|army| format!("possible=\"{army}\"")));
    arguments.extend((selection.pawn_ranks == PawnRanks::Middle).then(|| "pawn_ranks=\"middle\"".into()));
    format!("`generate({})`", arguments.join(", "))
}

/// Reads anything that the library reads from text.
pub(crate) fn parse<T: std::str::FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(exception)
}

/// The one of some choices that has this name, in either case.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let chosen = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|&(known, _)| known)).join(", ");
        InputError::new_err(format!("`{what}` must be one of {names}, not {name:?}"))
    })
}
