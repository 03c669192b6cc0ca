//! The blocks that are kept on the disk, within a budget that all processes share.
//!
//! Each is a file, in one of a few *buckets* that have equal parts of the budget, so that making room lists only
//! one. A cache that cannot be written is no fault: reading goes on without it.

use std::fs::{self, DirBuilder, File};
use std::io::Read;
use std::path::PathBuf;
use std::time::SystemTime;

use bytesize::ByteSize;
use etcetera::BaseStrategy;
use parking_lot::Mutex;

use super::blocks::{BlockKey, BlockStore};

const DEFAULT_BYTES: u64 = 1 << 30;
const BUCKETS: usize = 16;
const EXTENSION: &str = "block";
/// A file is taken to fill whole units of so many bytes.
const UNIT: u64 = 4096;

pub(super) struct DiskCache {
    folder: PathBuf,
    bucket_bytes: u64,
    /// For each bucket, what this process may add before it looks again. Others may be adding too.
    allowances: [Mutex<u64>; BUCKETS],
}

impl DiskCache {
    /// The one that `MINITB_CACHE` and `MINITB_CACHE_SIZE` describe, if there is a place for it.
    pub(super) fn from_environment() -> Result<Option<DiskCache>, &'static str> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("minitb"));
        let size =
            variable("MINITB_CACHE_SIZE").map(|size| size.to_string_lossy().trim().parse::<ByteSize>());
        let size = size.transpose().map_err(|_| "set MINITB_CACHE_SIZE to a size, such as 4GiB")?;
        let folder = variable("MINITB_CACHE").map(PathBuf::from).or_else(usual);
        Ok(folder.map(|folder| DiskCache::new(folder, size.map_or(DEFAULT_BYTES, |size| size.0))))
    }

    fn new(folder: PathBuf, bytes: u64) -> DiskCache {
        DiskCache { folder, bucket_bytes: bytes / BUCKETS as u64, allowances: Default::default() }
    }

    fn bucket(&self, number: usize) -> PathBuf {
        self.folder.join(format!("blocks-{number:x}"))
    }

    /// The bucket of a block, and its file.
    fn place(&self, BlockKey { file, start, end }: BlockKey) -> (usize, PathBuf) {
        let name = format!("{file:032x}-{start:x}-{end:x}.{EXTENSION}");
        let bucket = crc32fast::hash(name.as_bytes()) as usize % BUCKETS;
        (bucket, self.bucket(bucket).join(name))
    }

    fn files(&self, bucket: usize) -> impl Iterator<Item = PathBuf> {
        let paths =
            fs::read_dir(self.bucket(bucket)).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|end| end == EXTENSION))
    }

    /// Removes the blocks of a bucket that were used longest ago, until so many bytes are free.
    fn make_room(&self, bucket: usize, free: u64) {
        let mut builder = DirBuilder::new();
        // The tables may be those of a private host.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let _ = builder.recursive(true).create(self.bucket(bucket));
        let dated = |path: PathBuf| {
            let file = path.metadata().ok()?;
            Some((file.modified().ok()?, file.len().next_multiple_of(UNIT), path))
        };
        let (mut files, mut taken) = (Vec::from_iter(self.files(bucket).filter_map(dated)), free);
        files.sort_unstable();
        for (_, bytes, path) in files.into_iter().rev() {
            taken += bytes;
            if taken > self.bucket_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl BlockStore for DiskCache {
    /// A block ends in a checksum, since it may be read while it is written, and is not synced.
    fn get(&self, key: BlockKey) -> Option<Vec<u8>> {
        let mut file = File::options().read(true).append(true).open(self.place(key).1).ok()?;
        let (mut bytes, mut sum) = (vec![0; (key.end - key.start) as usize], [0; 4]);
        file.read_exact(&mut bytes).and_then(|()| file.read_exact(&mut sum)).ok()?;
        let _ = file.set_modified(SystemTime::now());
        (crc32fast::hash(&bytes).to_le_bytes() == sum).then_some(bytes)
    }

    fn put(&self, key: BlockKey, bytes: &[u8]) {
        let ((bucket, path), sealed) =
            (self.place(key), [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat());
        let (size, mut allowance) =
            ((sealed.len() as u64).next_multiple_of(UNIT), self.allowances[bucket].lock());
        if size > self.bucket_bytes {
            return;
        } else if size > *allowance {
            *allowance = size.max(self.bucket_bytes / 8);
            self.make_room(bucket, *allowance);
        }
        *allowance -= size;
        if fs::write(&path, sealed).is_err() {
            let _ = fs::remove_file(path);
        }
    }

    fn forget(&self, file: u128) {
        let start = format!("{file:032x}");
        let is_its =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start));
        (0..BUCKETS)
            .flat_map(|bucket| self.files(bucket))
            .filter(is_its)
            .for_each(|path| _ = fs::remove_file(path));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_to_its_budget_and_gives_no_torn_block() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(folder.path().into(), 2 << 20);
        let key = |number: u64| BlockKey { file: 1, start: number * 8000, end: (number + 1) * 8000 };
        (0..1000).for_each(|number| cache.put(key(number), &[number as u8; 8000]));
        let files = Vec::from_iter((0..BUCKETS).flat_map(|bucket| cache.files(bucket)));
        assert!((200..=256).contains(&files.len()), "{}", files.len());
        assert_eq!(cache.get(key(999)), Some(vec![999_u64 as u8; 8000]));
        fs::write(cache.place(key(999)).1, [0; 8004]).unwrap();
        assert_eq!(cache.get(key(999)), None);
        cache.forget(1);
        assert!(files.iter().all(|file| !file.exists()));
    }
}
