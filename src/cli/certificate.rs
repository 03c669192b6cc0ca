//! The files of `solve --proof` and `verify --proof`.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::args::Folders;
use super::console::Console;
use super::output;
use crate::text::{counted, grouped};
use crate::{Certificate, Error, Result};

/// A temporary file that replaces its destination only once it is whole.
pub(super) struct Draft<'a> {
    file: NamedTempFile,
    destination: &'a Path,
}

impl<'a> Draft<'a> {
    pub(super) fn new(destination: &'a Path) -> Result<Draft<'a>> {
        if destination.metadata().is_ok_and(|there| !there.is_file()) {
            return Err(Error::Usage(format!(
                "{} is not a file; give --proof the name of one",
                destination.display()
            )));
        }
        let folder = destination.parent().unwrap_or(Path::new("."));
        // Opened like any new file, so that the user's umask decides who may read it.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        Ok(Draft { file: file.map_err(Error::io("write", destination))?, destination })
    }

    pub(super) fn publish(self, certificate: &Certificate) -> Result<()> {
        let Draft { file, destination } = self;
        let write = || -> io::Result<u64> {
            certificate.write(file.as_file())?;
            file.as_file().sync_all()?;
            Ok(file.persist(destination)?.metadata()?.len())
        };
        let bytes = grouped(write().map_err(Error::io("write", destination))?);
        output::warn(format_args!(
            "wrote {}: {}, {bytes} bytes",
            destination.display(),
            entries(certificate)
        ));
        Ok(())
    }
}

/// Checks the certificate in a file, and says what it proves and on what that rests.
pub(super) fn check(path: &Path, folders: &Folders, time: Option<Duration>) -> Result<()> {
    let file = File::open(path).map_err(|cause| Error::Usage(Error::io("read", path)(cause).to_string()))?;
    let with_remedy = |error| match error {
        Error::Failed(cause) => {
            Error::Failed(format!("{}: {cause}; `solve --proof` makes a new one", path.display()))
        }
        Error::Stopped => Error::Failed("stopped before the whole certificate was checked".into()),
        error => error,
    };
    let certificate = Certificate::read(file).map_err(with_remedy)?;
    let (position, pieces) = (certificate.position(), certificate.pieces());
    let tables = certificate.check(&folders.open(pieces), &Console::stopping(time)?).map_err(with_remedy)?;

    let names: Vec<String> = tables.iter().map(ToString::to_string).collect();
    let basis = match names.len() as u64 {
        0 => "It rests on no table.".into(),
        count => format!(
            "It rests on {} of {}: {}",
            counted(count, "table", "tables"),
            position.board(),
            names.join(" ")
        ),
    };
    position.remark().inspect(|remark| output::warn(format_args!("note: {remark}")));
    output::line(format_args!(
        "OK: in {position}, with the pieces {pieces}, {:?} to move {}.\nThe certificate has {}. {basis}",
        position.turn(),
        certificate.claim(),
        entries(&certificate),
    ))
}

fn entries(certificate: &Certificate) -> String {
    match certificate.moves.len() {
        1 => "1 entry".into(),
        count => format!("{} entries", grouped(count)),
    }
}
