//! Which of a host's packs a selection takes, and copying those side by side.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::download::{Download, unfinished};
use crate::format::Codec;
use crate::generate::Holdings;
use crate::index::Class;
use crate::machine::Threads;
use crate::observer::Meter;
use crate::store::{Catalog, Disks, Hosts, HttpClient, Pack, Signature};
use crate::{Configuration, Error, Observer, PawnRanks, Result, Selection, Tablebase};

/// So many files come at once.
const CONNECTIONS: usize = 8;
/// A run starts again at most so often because the host has changed under it.
const ATTEMPTS: usize = 3;

/// Copies the tables of a selection, and all that they need, from an address.
pub(crate) struct Fetch<'a> {
    pub(crate) address: &'a Path,
    /// Where they go.
    pub(crate) tablebase: &'a Tablebase,
    pub(crate) selection: &'a Selection,
    pub(crate) observer: &'a dyn Observer,
}

/// What has come of that.
#[derive(Default)]
pub(crate) struct Fetched {
    pub(crate) files: u64,
    pub(crate) bytes: u64,
    /// The tables that are needed, and that neither side has.
    pub(crate) lacking: Vec<Configuration>,
}

impl Fetch<'_> {
    pub(crate) fn run(&self) -> Result<Fetched> {
        let catalog = self.tablebase.catalog().nearest();
        let (disks, mut fetched, mut last) = (catalog.disks()?, Fetched::default(), None);
        let client = HttpClient::from_environment()
            .map_err(|why| Error::io("read", self.address)(io::Error::other(why)))?;
        let mut lock = None;
        for _ in 0..ATTEMPTS {
            let (hosts, held) = (Arc::new(Hosts::open(&[self.address.to_owned()])), self.held(&catalog)?);
            let (packs, lacking) = self.wanted(hosts.clone(), held)?;
            let signatures = Vec::from_iter(packs.iter().map(|pack| pack.signature()));
            // A file that does not fit an index which is still the same will not fit it the next time.
            if let Some((_, fault)) = last.take_if(|(failed, _)| signatures.contains(failed)) {
                return Err(fault);
            }
            let is_begun = catalog.homes().any(|home| unfinished(home, self.address).exists());
            if lock.is_none() && (is_begun || !packs.is_empty()) {
                lock = Some(self.lock(&catalog)?);
            }
            let copier =
                Copier { fetch: self, catalog: &catalog, disks: &disks, hosts: &hosts, client: &client };
            match copier.copy_all(&packs, &mut fetched)? {
                Some(misfit) => last = Some(misfit),
                None => {
                    catalog
                        .homes()
                        .filter(|_| lock.is_some())
                        .for_each(|home| _ = fs::remove_dir_all(unfinished(home, self.address)));
                    return Ok(Fetched { lacking, ..fetched });
                }
            }
        }
        Err(last.expect("each attempt has failed").1)
    }

    /// The tables that are here already in sound files. Damaged ones make way.
    fn held(&self, catalog: &Catalog) -> Result<Holdings> {
        let (board, mut held) = (self.selection.board, Holdings::default());
        for men in 2..=self.selection.most_men() {
            let found = catalog.of_men(board, men, |_| true)?.checked_nearby(self.observer);
            for fault in found.faults {
                match fault {
                    Error::Damaged { path, proper: None, .. } => catalog.discard(&path, self.observer)?,
                    other => return Err(other),
                }
            }
            found
                .packs
                .iter()
                .for_each(|pack| held.add(pack.contents().tables(), pack.contents().pawn_ranks));
        }
        Ok(held)
    }

    /// The host's packs that have what is not held, and the tables that are needed and that nobody has.
    ///
    /// A pack comes with all that any of its tables needs, so that the folder is whole.
    fn wanted(&self, hosts: Arc<Hosts>, mut held: Holdings) -> Result<(Vec<Arc<Pack>>, Vec<Configuration>)> {
        let (selection, all) = (self.selection, self.selection.collection());
        let theirs = Tablebase::on_source(hosts, &[self.address.to_owned()], all.pieces).of_collection(all);
        let most_men = theirs.catalog().most_men(all.board)?;
        if most_men == 0 {
            return Err(Error::NoTables {
                selection: Box::new(selection.clone()),
                folders: vec![self.address.into()],
            });
        }
        let (mut packs, mut lacking, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut next = selection.named.clone();
        for men in (2..=most_men.min(selection.most_men())).filter(|_| selection.named.is_empty()) {
            let level = theirs.catalog().of_men(all.board, men, |_| true)?.whole()?;
            next.extend(
                level.iter().flat_map(|pack| pack.contents().tables()).filter(|&it| selection.contains(it)),
            );
        }
        while !next.is_empty() {
            let mut tables = std::mem::take(&mut next);
            tables.retain(|&table| seen.insert(table));
            tables.sort_unstable_by_key(|&table| Class::of(table));
            theirs.catalog().list_ahead(all.board, &Vec::from_iter(tables.iter().copied().map(Class::of)));
            for tables in tables.chunk_by(|&one, &other| Class::of(one) == Class::of(other)) {
                let offered = theirs.catalog().of_class(all.board, Class::of(tables[0]))?.whole()?;
                for &table in tables {
                    next.extend(table.successors(all.promotions()));
                    match offered.iter().find(|pack| pack.contents().place(table).is_some()) {
                        Some(pack)
                            if !held.has(table, pack.contents().pawn_ranks.min(selection.pawn_ranks)) =>
                        {
                            held.add(pack.contents().tables(), pack.contents().pawn_ranks);
                            next.extend(pack.contents().tables());
                            packs.push(pack.clone());
                        }
                        None if !held.has(table, PawnRanks::Middle) => lacking.push(table),
                        _ => {}
                    }
                }
            }
        }
        Ok((packs, lacking))
    }

    /// Keeps a second run from the same unfinished files.
    fn lock(&self, catalog: &Catalog) -> Result<File> {
        let folder = unfinished(catalog.homes().next().unwrap_or(Path::new(".")), self.address);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(Error::io("write in", folder.parent().unwrap_or(&folder)))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => {
                let why = "another run is fetching from there into this folder; wait for it";
                Err(Error::io("fetch", self.address)(io::Error::other(why)))
            }
            _ => Ok(lock),
        }
    }
}

/// The means of one attempt.
struct Copier<'a> {
    fetch: &'a Fetch<'a>,
    catalog: &'a Catalog,
    disks: &'a Disks,
    hosts: &'a Hosts,
    client: &'a HttpClient,
}

impl Copier<'_> {
    /// Copies some packs. It gives the signature and the error of one that does not fit the index, if any.
    fn copy_all(&self, packs: &[Arc<Pack>], fetched: &mut Fetched) -> Result<Option<(Signature, Error)>> {
        let begun =
            |pack: &Arc<Pack>| self.catalog.homes().find_map(|home| self.path(home, pack).metadata().ok());
        let lacking =
            packs.iter().map(|pack| pack.bytes().saturating_sub(begun(pack).map_or(0, |file| file.len())));
        self.disks.refuse_more_than_free(lacking.map(u128::from).sum())?;
        let bytes = packs.iter().fold(0, |sum, pack| pack.bytes().saturating_add(sum));
        let (meter, threads) =
            (Meter::new(self.fetch.observer, bytes, "bytes"), Threads::start(Some(CONNECTIONS))?);
        // A derived pack is of no use before the others.
        let (mut derived, mut stored): (Vec<_>, Vec<_>) =
            packs.iter().partition(|pack| pack.codec() == Codec::Derived);
        for some in [&mut stored, &mut derived] {
            some.sort_by_key(|pack| (pack.contents().class().men(), Reverse(pack.bytes())));
            let done = Mutex::new(&mut *fetched);
            let copy = |pack: &&Arc<Pack>| {
                self.copy(pack, &meter).map_err(|fault| Box::new((pack.signature(), fault)))?;
                let mut done = done.lock();
                (done.files, done.bytes) = (done.files + 1, done.bytes + pack.bytes());
                Ok(())
            };
            let outcome: Result<(), Box<_>> = threads.install(|| some.iter().par_bridge().try_for_each(copy));
            match outcome.map_err(|fault| *fault) {
                Err((signature, fault)) if is_misfit(&fault) => return Ok(Some((signature, fault))),
                outcome => outcome.map_err(|(_, fault)| fault)?,
            }
        }
        Ok(None)
    }

    fn copy(&self, pack: &Pack, meter: &Meter) -> Result<()> {
        let (url, entry) = self.hosts.look_up(pack.path()).map_err(Error::io("fetch", pack.path()))?;
        let download = Download { pack, url, entry, client: self.client, meter };
        let write = |home: &Path| download.run(self.catalog, home, &self.path(home, pack));
        self.disks.write(pack.bytes().into(), |home| self.path(home, pack).exists(), write)
    }

    fn path(&self, home: &Path, pack: &Pack) -> PathBuf {
        unfinished(home, self.fetch.address).join(pack.contents().path())
    }
}

fn is_misfit(fault: &Error) -> bool {
    matches!(fault, Error::Io { source, .. } if matches!(source.kind(), ErrorKind::InvalidData | ErrorKind::NotFound))
}
