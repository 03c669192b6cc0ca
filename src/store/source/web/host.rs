//! One published folder: the root of its index, and whether its host answers.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::client::{WebClient, WebRequest, lacking};
use crate::format::listing::RootIndex;
use crate::store::source::address::fault;

/// The root is asked for again once it is this old.
const FRESH_FOR: Duration = Duration::from_secs(60);
/// A host that has failed is not asked for this long, or each of many positions would wait for it in turn.
const LEFT_ALONE_FOR: Duration = Duration::from_secs(3);

pub(super) struct Host {
    pub(super) folder: PathBuf,
    client: Arc<dyn WebClient>,
    root: Mutex<Option<(Instant, Arc<RootIndex>)>>,
    failure: Mutex<Option<(Instant, String)>>,
}

impl Host {
    pub(super) fn new(folder: PathBuf, client: Arc<dyn WebClient>) -> Host {
        Host { folder, client, root: Mutex::default(), failure: Mutex::default() }
    }

    /// The address of a file, given its path below the folder.
    pub(super) fn url(&self, file: &str) -> String {
        format!("{}/{file}", self.folder.display())
    }

    pub(super) fn root(&self) -> io::Result<Arc<RootIndex>> {
        let mut known = self.root.lock();
        if let Some((_, root)) = known.as_ref().filter(|(since, _)| since.elapsed() < FRESH_FOR) {
            return Ok(root.clone());
        }
        self.refuse_if_failed()?;
        let root = self.read_root().map_err(|cause| self.note_failure(cause))?;
        Ok(known.insert((Instant::now(), Arc::new(root))).1.clone())
    }

    /// Sees to it that the root is read again.
    pub(super) fn expire(&self) {
        self.root.lock().take();
    }

    /// Does some work by the root, and again if that does not fit the host's files and has been replaced.
    pub(super) fn by_root<T>(&self, work: impl Fn(&RootIndex) -> io::Result<T>) -> io::Result<T> {
        let root = self.root()?;
        work(&root).or_else(|cause| {
            if cause.kind() != ErrorKind::InvalidData {
                return Err(cause);
            }
            self.expire();
            let now = self.root()?;
            if now == root { Err(cause) } else { work(&now) }
        })
    }

    /// The answers to requests for files that the index lists.
    pub(super) fn get_all(&self, requests: &[WebRequest]) -> Vec<io::Result<Vec<u8>>> {
        let explain = |cause: io::Error| match cause.kind() {
            ErrorKind::NotFound | ErrorKind::InvalidData | ErrorKind::Unsupported => lacking(cause),
            _ => self.note_failure(cause),
        };
        match self.refuse_if_failed() {
            Ok(()) => self.client.get_all(requests).into_iter().map(|it| it.map_err(explain)).collect(),
            Err(failure) => requests.iter().map(|_| Err(io::Error::other(failure.to_string()))).collect(),
        }
    }

    fn read_root(&self) -> io::Result<RootIndex> {
        if let Some(fault) = fault(&self.folder.to_string_lossy()) {
            return Err(io::Error::other(fault));
        }
        let request = WebRequest { url: self.url(RootIndex::NAME), range: None, length: RootIndex::LONGEST };
        match self.client.get_all(&[request]).swap_remove(0) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Err(io::Error::other(format!(
                "the host has no {}; check the address, or run `minitb publish` in the folder that it serves",
                self.url(RootIndex::NAME)
            ))),
            bytes => RootIndex::from_bytes(&bytes?),
        }
    }

    fn refuse_if_failed(&self) -> io::Result<()> {
        match &*self.failure.lock() {
            Some((since, why)) if since.elapsed() < LEFT_ALONE_FOR => Err(io::Error::other(why.clone())),
            _ => Ok(()),
        }
    }

    /// The kind of the error goes, since readers would take some kinds for a state of the file.
    fn note_failure(&self, cause: io::Error) -> io::Error {
        if cause.kind() == ErrorKind::WouldBlock {
            return cause;
        }
        *self.failure.lock() = Some((Instant::now(), cause.to_string()));
        io::Error::other(cause.to_string())
    }
}
