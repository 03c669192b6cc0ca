//! Writing the index of a folder.
//!
//! It goes level by level, and after each the index is sound. So a run that is stopped loses one level's work, and
//! a reader may come at any time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::error::Failure;
use crate::format::listing::{IndexEntry, RootIndex, Shard};
use crate::machine::memory_budget;
use crate::observer::Meter;
use crate::store::{Pack, Staged, packs_in, remove_orphans};
use crate::verify::{Ledger, Prover};
use crate::{Error, Observer, Result, Tablebase};

/// What the index has of one level.
pub(crate) struct PublishedLevel {
    pub(crate) name: String,
    pub(crate) files: u64,
    /// Those that were read, since the index lacked them as they are.
    pub(crate) new_files: u64,
    pub(crate) bytes: u64,
}

/// The entries of an earlier index, each with when it was written.
type OldEntries = BTreeMap<String, (SystemTime, IndexEntry)>;

struct Publisher<'a> {
    folder: &'a Path,
    ledger: Ledger,
    observer: &'a dyn Observer,
}

/// Brings the index of a folder up to date.
pub(crate) fn publish(folder: &Path, observer: &dyn Observer) -> Result<Vec<PublishedLevel>> {
    let publisher = Publisher { folder, ledger: Ledger::open(&[folder.to_owned()], None), observer };
    let (levels, mut published) = (packs_in(folder)?, Vec::new());
    let old = fs::read(folder.join(RootIndex::NAME)).and_then(|bytes| RootIndex::from_bytes(&bytes));
    let mut root = old.unwrap_or_default();
    root.0.retain(|level, _| levels.contains_key(level));
    [folder, &folder.join(Shard::FOLDER)].into_iter().for_each(|folder| remove_orphans(folder, observer));
    for (level, files) in levels {
        let (shard, new_files) = publisher.list(&level, &files, &publisher.old_entries(&root, &level))?;
        let (digests, texts): (Vec<_>, Vec<_>) = shard.divide(&level).into_iter().unzip();
        if new_files > 0 || root.0.get(&level) != Some(&digests) {
            for (digest, text) in digests.iter().zip(texts) {
                Staged::write(folder.join(Shard::path(digest)), text.as_bytes())?;
            }
            root.0.insert(level.clone(), digests);
            publisher.write(&root)?;
        }
        let bytes = shard.0.values().map(|entry| entry.bytes).sum();
        published.push(PublishedLevel { name: level, files: files.len() as u64, new_files, bytes });
    }
    publisher.write(&root)?;
    publisher.remove_old_shards(&root);
    published.sort_by_cached_key(|level| {
        level.name.split_once('/').map(|(tables, men)| (tables.to_owned(), men.len()))
    });
    Ok(published)
}

impl Publisher<'_> {
    fn old_entries(&self, root: &RootIndex, level: &str) -> OldEntries {
        let read = |digest: &String| {
            let path = self.folder.join(Shard::path(digest));
            let (written, shard) =
                (path.metadata()?.modified()?, Shard::from_bytes(level, digest, &fs::read(path)?)?);
            std::io::Result::Ok(shard.0.into_iter().map(move |(name, entry)| (name, (written, entry))))
        };
        root.0.get(level).into_iter().flatten().flat_map(read).flatten().collect()
    }

    /// The entries of a level's files, and how many of them are new.
    fn list(&self, level: &str, files: &[PathBuf], old: &OldEntries) -> Result<(Shard, u64)> {
        let (all, mut shard, mut new) = (Tablebase::open(self.folder), Shard::default(), Vec::new());
        for file in files {
            let (pack, name) = (
                all.catalog().open(file.clone())?,
                file.file_name().unwrap_or_default().display().to_string(),
            );
            let changed =
                file.metadata().and_then(|file| file.modified()).map_err(Error::io("read", file))?;
            match old
                .get(&name)
                .filter(|(written, entry)| changed < *written && entry.header == pack.header_bytes())
            {
                Some((_, entry)) => _ = shard.0.insert(name, entry.clone()),
                None => new.push((name, Arc::new(pack))),
            }
        }
        let meter = Meter::new(self.observer, new.iter().map(|(_, pack)| pack.bytes()).sum(), "bytes");
        meter.stage(format!("hashing {level}"));
        let hash = |pack: &Pack| {
            meter.go_on().and_then(|()| self.hash(pack)).inspect(|_| meter.advance(pack.bytes()))
        };
        let hashes = new.par_iter().map(|(_, pack)| hash(pack)).collect::<Result<Vec<_>>>()?;
        drop(meter);
        let meter =
            Meter::new(self.observer, new.iter().map(|(_, pack)| pack.positions()).sum(), "positions");
        meter.stage(format!("fingerprints of {level}"));
        let mut tablebases = BTreeMap::<String, Tablebase>::new();
        for ((name, pack), hash) in new.iter().zip(hashes) {
            let pieces = pack.contents().pieces;
            let tablebase = tablebases
                .entry(pieces.to_string())
                .or_insert_with(|| Tablebase::open_all([self.folder], pieces));
            let (fingerprints, header) = (self.fingerprints(tablebase, pack)?, pack.header_bytes());
            pack.confirm()?;
            shard.0.insert(name.clone(), IndexEntry { bytes: pack.bytes(), hash, header, fingerprints });
            meter.advance(pack.positions());
        }
        Ok((shard, new.len() as u64))
    }

    /// That of a file which is sound, as far as is known.
    fn hash(&self, pack: &Pack) -> Result<blake3::Hash> {
        pack.check()?;
        if self.ledger.has_failed(pack.path()) {
            return Err(Failure::Unpublishable(pack.path().to_owned()).into());
        }
        let hash = File::open(pack.path())
            .and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
        hash.map_err(Error::io("read", pack.path()))
    }

    /// Each table of a pack with its fingerprint, from our own record or else from its values.
    fn fingerprints(&self, tablebase: &Tablebase, pack: &Arc<Pack>) -> Result<String> {
        let (tables, silent) = (pack.contents(), Meter::new(&(), 0, "tables"));
        let tablebase = tablebase.of_collection(tables.collection());
        let prover = Prover::new(&tablebase, &self.ledger, true, self.observer);
        let found = prover.fingerprints(
            std::slice::from_ref(pack),
            tables.tables().collect(),
            memory_budget(None)? / 2,
            &silent,
        )?;
        let pairs = tables.tables().filter_map(|table| Some(format!("{table}={}", found.get(&table)?)));
        Ok(Vec::from_iter(pairs).join(" "))
    }

    /// A root that is the same is left alone, so that it need not be uploaded again.
    fn write(&self, root: &RootIndex) -> Result<()> {
        let (path, text) = (self.folder.join(RootIndex::NAME), root.to_text());
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            Ok(())
        } else {
            Staged::write(path, text.as_bytes())
        }
    }

    /// A reader who misses one of those reads the root again.
    fn remove_old_shards(&self, root: &RootIndex) {
        let digests = FxHashSet::from_iter(root.0.values().flatten().map(String::as_str));
        for entry in fs::read_dir(self.folder.join(Shard::FOLDER)).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_str()
                .and_then(Shard::digest_in)
                .is_some_and(|digest| !digests.contains(digest))
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
