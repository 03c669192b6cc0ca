//! Published folders as a source. The index stands in for listing a folder and for reading a header.
//!
//! | Module | Job |
//! |---|---|
//! | [`client`] | What is asked of a host, and what its answer means |
//! | [`host`] | One address, with the root of its index |
//! | [`blocks`], `disk` | Reading ranges through a cache, in memory and on the disk |
//! | `http`, `retry`, `token` | The client of a program that is no browser |
//!
//! Nothing that a host sends is believed for its sake: pages have their checksums here as in any folder.

mod blocks;
#[cfg_attr(not(any(feature = "http", feature = "page")), expect(dead_code, reason = "nothing asks a host"))]
mod client;
#[cfg(any(unix, windows))]
mod disk;
mod host;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "http")]
mod retry;
#[cfg(feature = "http")]
mod token;

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use quick_cache::sync::Cache;

use super::address::is_address;
use super::{Stretch, TableSource};
use crate::format::listing::{IndexEntry, RootIndex, Shard, unsound};
use crate::format::table_set::in_name;
use crate::index::Class;
use blocks::{BlockCache, BlockStore, HostedFile};
pub use client::{WebClient, WebRequest};
use host::Host;
#[cfg(feature = "cli")]
pub(crate) use {
    client::{lacking, other_file},
    http::HttpClient,
};

const KNOWN_SHARDS: usize = 512;
/// No sound file makes a reader ask for more at once.
const MOST_READ: u64 = 1 << 30;

/// The published folders at some addresses.
pub(crate) struct Hosts {
    all: Vec<Host>,
    /// By their digests.
    shards: Cache<String, Arc<Shard>>,
    blocks: BlockCache,
}

/// A client that cannot be had, for this reason.
impl WebClient for &'static str {
    fn get_all(&self, requests: &[WebRequest]) -> Vec<io::Result<Vec<u8>>> {
        requests.iter().map(|_| Err(io::Error::other(*self))).collect()
    }
}

impl Hosts {
    /// The addresses among some folders, with the client and the cache that the environment describes.
    #[cfg(any(unix, windows))]
    pub(crate) fn open(folders: &[PathBuf]) -> Hosts {
        #[cfg(feature = "http")]
        let client = http::HttpClient::from_environment();
        #[cfg(not(feature = "http"))]
        let client = Err::<&str, _>("addresses need minitb's feature `http`");
        match (client, disk::DiskCache::from_environment()) {
            (Ok(client), Ok(Some(disk))) => Hosts::new(folders, Arc::new(client), Box::new(disk)),
            (Ok(client), Ok(None)) => Hosts::in_memory(folders, Arc::new(client)),
            (Err(why), _) | (_, Err(why)) => Hosts::in_memory(folders, Arc::new(why)),
        }
    }

    /// The same with any client, and nothing on a disk.
    pub(crate) fn in_memory(folders: &[PathBuf], client: Arc<dyn WebClient>) -> Hosts {
        Hosts::new(folders, client, Box::new(()))
    }

    fn new(folders: &[PathBuf], client: Arc<dyn WebClient>, store: Box<dyn BlockStore>) -> Hosts {
        let addresses = folders.iter().filter(|folder| is_address(folder));
        let all = addresses.map(|folder| Host::new(folder.clone(), client.clone())).collect();
        Hosts { all, shards: Cache::new(KNOWN_SHARDS), blocks: BlockCache::new(store) }
    }

    /// The address of a pack, and what the index says of it.
    #[cfg(feature = "cli")]
    pub(crate) fn look_up(&self, file: &Path) -> io::Result<(String, IndexEntry)> {
        let (host, name) = self.locate(file, 3)?;
        host.by_root(|root| self.with_entry(host, root, &name, |entry| (host.url(&name), entry.clone())))
    }

    /// The host of a path that lies so deep below its folder, and the path from there.
    fn locate(&self, path: &Path, depth: usize) -> io::Result<(&Host, String)> {
        let host = self.all.iter().find(|host| path.ancestors().nth(depth) == Some(host.folder.as_path()));
        let parts = path.iter().skip(path.iter().count().saturating_sub(depth));
        let below = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        Ok((host.ok_or(ErrorKind::NotFound)?, below))
    }

    /// Some shards, each given with its level. Those that are not known come in one round trip.
    fn shards(&self, host: &Host, wanted: &BTreeSet<(&str, &str)>) -> io::Result<Vec<Arc<Shard>>> {
        let (mut shards, mut unknown) = (Vec::new(), Vec::new());
        for &(level, digest) in wanted {
            match self.shards.get(digest) {
                Some(shard) => shards.push(shard),
                None => unknown.push((level, digest)),
            }
        }
        let request = |&(_, digest): &(_, &str)| WebRequest {
            url: host.url(&Shard::path(digest)),
            range: None,
            length: Shard::LONGEST,
        };
        for ((level, digest), bytes) in
            unknown.iter().zip(host.get_all(&Vec::from_iter(unknown.iter().map(request))))
        {
            let shard = Arc::new(Shard::from_bytes(level, digest, &bytes?)?);
            self.shards.insert(digest.to_string(), shard.clone());
            shards.push(shard);
        }
        Ok(shards)
    }

    fn with_entry<T>(
        &self,
        host: &Host,
        root: &RootIndex,
        file: &str,
        read: impl FnOnce(&IndexEntry) -> T,
    ) -> io::Result<T> {
        let (level, name) = file.rsplit_once('/').unwrap_or_default();
        let digest = in_name(name).and_then(|(class, _)| root.shard_of(level, class));
        let shards = self.shards(host, &digest.map(|digest| (level, digest)).into_iter().collect())?;
        Ok(read(shards.first().and_then(|shard| shard.0.get(name)).ok_or(ErrorKind::NotFound)?))
    }

    fn hosted(&self, host: &Host, root: &RootIndex, file: &str) -> io::Result<HostedFile> {
        self.with_entry(host, root, file, |entry| {
            let url = host.url(file);
            let id = blake3::keyed_hash(entry.hash.as_bytes(), url.as_bytes());
            HostedFile { url, length: entry.bytes, id: bytemuck::cast::<_, [u128; 2]>(*id.as_bytes())[0] }
        })
    }

    /// Some ranges of a host's packs, which are given by their paths below its folder.
    fn read_ranges(&self, host: &Host, wanted: &[(String, Range<u64>)]) -> io::Result<Vec<Vec<u8>>> {
        host.by_root(|root| {
            let files = wanted.iter().map(|(file, _)| self.hosted(host, root, file));
            let files = files.collect::<io::Result<Vec<_>>>()?;
            let ranges = Vec::from_iter(files.iter().zip(wanted.iter().map(|(_, range)| range.clone())));
            if ranges.iter().any(|(file, range)| range.end > file.length) {
                return Err(ErrorKind::UnexpectedEof.into());
            } else if ranges.iter().map(|(_, range)| range.end - range.start).sum::<u64>() > MOST_READ {
                return Err(unsound(
                    "the host's file has a part that is too long to be sound; tell its owner",
                ));
            }
            self.blocks.read(host, &ranges)
        })
    }

    /// Of some paths that lie so deep below their folders, those of one host.
    fn of_host<'a, T>(
        &self,
        host: &Host,
        depth: usize,
        all: impl Iterator<Item = (&'a Path, T)>,
    ) -> Vec<(String, T)> {
        let own = |(path, rest)| {
            self.locate(path, depth)
                .ok()
                .filter(|(its, _)| its.folder == host.folder)
                .map(|(_, path)| (path, rest))
        };
        all.filter_map(own).collect()
    }
}

impl TableSource for Hosts {
    fn list(&self, level: &Path, wanted: &dyn Fn(Class) -> bool) -> io::Result<Vec<String>> {
        let (host, level) = self.locate(level, 2)?;
        let men =
            level.rsplit(['/', '-']).nth(1).and_then(|men| men.parse().ok()).ok_or(ErrorKind::NotFound)?;
        host.by_root(|root| {
            let classes = Class::with_men(men).filter(|&class| root.0.contains_key(&level) && wanted(class));
            let digests = classes.filter_map(|class| Some((level.as_str(), root.shard_of(&level, class)?)));
            Ok(self
                .shards(host, &digests.collect())?
                .iter()
                .flat_map(|shard| shard.0.keys().cloned())
                .collect())
        })
    }

    /// Of the start it gives just the header.
    fn length_and_start(&self, file: &Path, _: usize) -> io::Result<(u64, Vec<u8>)> {
        let (host, file) = self.locate(file, 3)?;
        host.by_root(|root| self.with_entry(host, root, &file, |entry| (entry.bytes, entry.header.clone())))
    }

    fn read(&self, file: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<Vec<u8>>> {
        let (host, file) = self.locate(file, 3)?;
        self.read_ranges(host, &Vec::from_iter(ranges.iter().map(|range| (file.clone(), range.clone()))))
    }

    /// A host that fails may have any folder, so that listing it gives the error.
    fn has_folder(&self, folder: &Path) -> bool {
        self.locate(folder, 1).is_ok_and(|(host, name)| {
            let has =
                |root: Arc<RootIndex>| root.0.keys().any(|level| level.split('/').next() == Some(&name));
            host.root().map_or(true, has)
        })
    }

    fn has_packs(&self, level: &Path) -> io::Result<bool> {
        let (host, level) = self.locate(level, 2)?;
        Ok(host.root()?.0.contains_key(&level))
    }

    fn list_ahead(&self, classes: &[(PathBuf, Class)]) {
        for host in &self.all {
            let classes =
                self.of_host(host, 2, classes.iter().map(|(level, class)| (level.as_path(), *class)));
            if let Ok(root) = host.root() {
                let digests = classes
                    .iter()
                    .filter_map(|(level, class)| Some((&**level, root.shard_of(level, *class)?)));
                let _ = self.shards(host, &digests.collect());
            }
        }
    }

    fn read_ahead(&self, stretches: &[Stretch]) {
        for host in &self.all {
            let wanted = self.of_host(host, 3, stretches.iter().cloned());
            if !wanted.is_empty() {
                let _ = self.read_ranges(host, &wanted);
            }
        }
    }

    fn distrust(&self, file: &Path) {
        let Ok((host, file)) = self.locate(file, 3) else { return };
        if let Ok(file) = host.root().and_then(|root| self.hosted(host, &root, &file)) {
            self.blocks.forget(&file);
        }
        host.expire();
    }
}
