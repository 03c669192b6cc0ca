//! The files of `solve --proof` and `verify --proof`.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use crate::chess::Judgement;
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::cli::lines::unreadable;
use crate::cli::remedy::verify_command;
use crate::cli::{output, trust};
use crate::error::command::{CommandResult, Failed, Library, Refused};
use crate::machine::memory_budget;
use crate::search::certificate::Claim;
use crate::store::Staged;
use crate::text::{counted, grouped};
use crate::{Certificate, Configuration, Error, Metric, Rules, Standing};

/// What the process takes for itself.
pub(super) const PROCESS_MEMORY: u64 = 12 << 20;

/// A temporary file that takes the name of a new file, or of an older certificate, once it is whole.
pub(super) fn stage(destination: &Path) -> CommandResult<Staged> {
    let refusal = |what: &str| Refused(format!("{} {what}", destination.display()));
    let is_certificate = || File::open(destination).is_ok_and(Certificate::begins);
    match destination.metadata() {
        Ok(there) if !there.is_file() => Err(refusal("is not a file; give --proof the name of one")),
        Ok(there) if there.len() > 0 && !is_certificate() => {
            Err(refusal("is not a certificate, and is left as it is; give --proof another name"))
        }
        // `Staged` would make a folder that is missing, which is more likely a slip.
        Err(cause) if destination.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) => {
            Err(Error::io("write", destination)(cause).into())
        }
        _ => Ok(Staged::new(destination.to_owned())?),
    }
}

pub(super) fn write(destination: &Path, certificate: &Certificate) -> CommandResult<()> {
    let staged = stage(destination)?;
    let written = certificate.write(staged.file()).and_then(|()| staged.file().metadata());
    let bytes = grouped(written.map_err(Error::io("write", destination))?.len());
    staged.publish()?;
    output::warn(format_args!("wrote {}: {}, {bytes} bytes", destination.display(), entries(certificate)));
    Ok(())
}

/// Checks the certificate in a file, and says what it proves and on what that rests.
pub(crate) fn check(
    path: &Path,
    folders: &Folders,
    time: Option<Duration>,
    memory: Option<u64>,
) -> CommandResult<()> {
    // The process, the decoded tables and the nodes each have their part.
    let memory = memory_budget(memory)?.saturating_sub(PROCESS_MEMORY).max(PROCESS_MEMORY / 4);
    let file = File::open(path).map_err(unreadable(path))?;
    let with_remedy = |error| match error {
        Error::Failed(cause) => {
            Failed(format!("{}: {cause}; `solve --proof` makes a new one", path.display()))
        }
        Error::Stopped => Failed("stopped before the whole certificate was checked".into()),
        error => Library(error),
    };
    let certificate = Certificate::open(file).map_err(with_remedy)?;
    let (position, pieces) = (certificate.position(), certificate.pieces());
    let tablebase = folders.open(pieces).with_cache(memory / 2).only(Metric::Dtm).under(position.rules());
    let tables =
        certificate.check_within(memory / 2, &tablebase, &Console::stopping(time)?).map_err(with_remedy)?;

    let standings = trust::standings(&tablebase, position.board(), tables.iter().copied())?;
    let verify = verify_command(tablebase.catalog().collection(position.board()), tablebase.folders());
    if let Some(failed) = tables.iter().find(|table| standings[table] == Standing::Failed) {
        return Err(Failed(format!(
            "the certificate rests on {failed}, which has failed a check, or leads to a table that has; `{verify}` names the fault"
        )));
    }
    let (proved, unproved): (Vec<_>, Vec<_>) =
        tables.iter().partition(|table| standings[table] == Standing::Proved);
    let rules = Some(position.rules()).filter(|&rules| rules != Rules::of(rules.board()));
    let game = rules.map_or(String::new(), |rules| format!(" of {}", rules.name()));
    let outcome = match certificate.header.claim {
        Claim::Result(_) => Judgement::of(&position, certificate.claim()).to_string(),
        Claim::Safe(side) if side == position.turn() => "does not lose".into(),
        Claim::Safe(_) => "does not win".into(),
    };
    let claim = format!(
        "in {}{game}, with the pieces {pieces}, {:?} to move {outcome}",
        position.exact_fen(),
        position.turn()
    );
    let mut lines = vec![match unproved[..] {
        [] => format!("OK: {claim}."),
        _ => format!("Not proved yet. The certificate is sound, so if its tables are right, then {claim}."),
    }];
    lines.push(format!("The certificate has {}.", entries(&certificate)));
    for (some, how) in [(&proved, "proved here"), (&unproved, "not proved here")] {
        let names = Vec::from_iter(some.iter().map(Configuration::to_string)).join(" ");
        let count = counted(some.len() as u64, "table", "tables");
        lines.extend(
            (!some.is_empty())
                .then(|| format!("It rests on {count} of {}, {how}: {names}", position.board())),
        );
    }
    lines.extend(tables.is_empty().then(|| "It rests on no table.".into()));
    lines.extend((!unproved.is_empty()).then(|| format!("`{verify} --resume` proves them.")));
    output::line(lines.join("\n"))
}

fn entries(certificate: &Certificate) -> String {
    match certificate.header.entries {
        1 => "1 entry".into(),
        count => format!("{} entries", grouped(count)),
    }
}
