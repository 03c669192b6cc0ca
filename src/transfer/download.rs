//! Copying one pack from a host.
//!
//! It grows in a hidden folder of tables, where a later run goes on with it. It gets its place only once it has the
//! hash that the index gives, and passes the checks of any pack.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::format::listing::IndexEntry;
use crate::observer::Meter;
use crate::store::{Catalog, HttpClient, Pack, Staged, WebRequest, lacking, other_file};
use crate::{Error, Result};

/// One pack to copy.
pub(super) struct Download<'a> {
    pub(super) pack: &'a Pack,
    pub(super) url: String,
    pub(super) entry: IndexEntry,
    pub(super) client: &'a HttpClient,
    pub(super) meter: &'a Meter<'a>,
}

/// Where a home folder has what is unfinished of the packs from an address.
pub(super) fn unfinished(home: &Path, address: &Path) -> PathBuf {
    home.join(format!(".fetch-{}", &blake3::hash(address.as_os_str().as_encoded_bytes()).to_hex()[..16]))
}

impl Download<'_> {
    /// Brings it to a home folder, by way of this unfinished file.
    pub(super) fn run(&self, catalog: &Catalog, home: &Path, path: &Path) -> Result<()> {
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(home))?;
            File::options().read(true).append(true).create(true).open(path)
        };
        let file = open().map_err(Error::io("write", path))?;
        // What an earlier run has left may be of an earlier file.
        let is_resumed = file.metadata().is_ok_and(|found| found.len() > 0);
        let mut is_whole = self.complete(&file, path)?;
        if !is_whole && is_resumed {
            open_empty(path)?;
            is_whole = self.complete(&file, path)?;
        }
        let outcome = if is_whole { self.check(catalog, path) } else { Err(self.fault(other_file())) };
        catalog.source().close(path);
        if outcome.is_err() {
            let _ = fs::remove_file(path);
        }
        let destination = outcome.map(|()| home.join(self.pack.contents().path()))?;
        catalog.unmark(&destination)?;
        catalog.publish(Staged::adopt(file, path, destination)?)
    }

    /// Adds what a file lacks, and tells whether it then has the right hash.
    fn complete(&self, mut file: &File, path: &Path) -> Result<bool> {
        let (mut hasher, length) = (blake3::Hasher::new(), self.entry.bytes);
        File::open(path).and_then(|old| hasher.update_reader(old)).map_err(Error::io("read", path))?;
        self.meter.advance(hasher.count());
        if hasher.count() < length {
            let request = WebRequest { url: self.url.clone(), range: Some(hasher.count()..length), length };
            let own_fault = RefCell::new(None);
            let mut take = |offset: u64, bytes: &[u8]| {
                let new = bytes.get((hasher.count() - offset) as usize..).unwrap_or_default();
                let written =
                    self.meter.go_on().and_then(|()| file.write_all(new).map_err(Error::io("write", path)));
                hasher.update(new);
                self.meter.advance(new.len() as u64);
                written.map_err(|fault| io::Error::other(own_fault.borrow_mut().insert(fault).to_string()))
            };
            let outcome = self.client.transfer(&request, u64::MAX, &mut take);
            outcome.map_err(|cause| own_fault.take().unwrap_or_else(|| self.fault(lacking(cause))))?;
        }
        Ok(hasher.finalize() == self.entry.hash)
    }

    /// Fails unless a finished file is the pack that was asked for, and sound.
    fn check(&self, catalog: &Catalog, path: &Path) -> Result<()> {
        match catalog.open(path.to_owned()).and_then(|own| own.check().map(|()| own.signature())) {
            Ok(signature) if signature == self.pack.signature() => Ok(()),
            Ok(_) | Err(Error::Damaged { .. }) => Err(self.fault(other_file())),
            Err(other) => Err(other),
        }
    }

    fn fault(&self, cause: io::Error) -> Error {
        Error::io("fetch", self.pack.path())(cause)
    }
}

fn open_empty(path: &Path) -> Result<()> {
    File::create(path).map(drop).map_err(Error::io("write", path))
}
