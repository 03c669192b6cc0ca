//! The index of a published folder: a small *root*, and the *shards* that list the packs.
//! docs/internals/formats.md defines both.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::table_set::in_name;
use crate::index::Class;
use crate::text::excerpt;

const TITLE: &str = "minitb index";
const VERSION: u32 = 1;
const COLUMNS: &str = "file\tbytes\tblake3\theader\tfingerprints";
/// The bytes that a shard aims for. One with a large class has more.
const SHARD_BYTES: usize = 24 << 10;

/// The shards of each level, such as `4x4/5-men`, by their digests.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct RootIndex(pub(crate) BTreeMap<String, Vec<String>>);

/// The packs of some classes of one level, by their names.
#[derive(Default)]
pub(crate) struct Shard(pub(crate) BTreeMap<String, IndexEntry>);

/// What the index says of one pack.
#[derive(Clone, PartialEq)]
pub(crate) struct IndexEntry {
    pub(crate) bytes: u64,
    pub(crate) hash: blake3::Hash,
    /// A copy, which spares a reader one request for each pack of a class.
    pub(crate) header: Vec<u8>,
    /// Each table with its fingerprint. That is for people to compare; no reader takes a host's word for it.
    pub(crate) fingerprints: String,
}

impl RootIndex {
    pub(crate) const NAME: &str = "minitb-index.txt";
    pub(crate) const LONGEST: u64 = 4 << 20;

    /// The shard that has a class, if the level is there.
    pub(crate) fn shard_of(&self, level: &str, class: Class) -> Option<&str> {
        self.0.get(level).map(|shards| shards[place(class, shards.len())].as_str())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> io::Result<RootIndex> {
        let text = String::from_utf8_lossy(bytes);
        match text.lines().next().and_then(|title| title.strip_prefix(TITLE)?.trim().parse().ok()) {
            Some(VERSION) => {}
            Some(_) => return Err(unsound("its index is of a later format; upgrade minitb")),
            None => return Err(unsound("the host sends something else for its index; check the address")),
        }
        let (body, sum) = text.trim_end().rsplit_once('\n').unwrap_or_default();
        let level = |line: &str| {
            let (level, shards) = line.split_once('\t').unwrap_or_default();
            let (tables, men) = level.split_once('/').unwrap_or_default();
            let is_sound = [tables, men].into_iter().chain(shards.split('\t')).all(is_plain);
            let shards = shards.split('\t').map(String::from).collect();
            if is_sound { Ok((level.to_owned(), shards)) } else { Err(bad_line(line)) }
        };
        let root = RootIndex(body.lines().skip(1).map(level).collect::<io::Result<_>>()?);
        if digest(body) == sum { Ok(root) } else { Err(damaged()) }
    }

    pub(crate) fn to_text(&self) -> String {
        let levels = self.0.iter().map(|(level, shards)| format!("\n{level}\t{}", shards.join("\t")));
        let body = format!("{TITLE} {VERSION}{}", String::from_iter(levels));
        format!("{body}\n{}\n", digest(&body))
    }
}

impl Shard {
    pub(crate) const FOLDER: &str = "minitb-index";
    pub(crate) const LONGEST: u64 = 64 << 20;

    /// Where the one with a digest lies below the published folder.
    pub(crate) fn path(digest: &str) -> String {
        format!("{}/{digest}.tsv", Shard::FOLDER)
    }

    /// The digest in the name of a shard's file.
    pub(crate) fn digest_in(name: &str) -> Option<&str> {
        name.strip_suffix(".tsv").filter(|digest| digest.len() == 16 && hex::decode(digest).is_ok())
    }

    /// Reads the one of a level that should have this digest.
    pub(crate) fn from_bytes(level: &str, wanted: &str, bytes: &[u8]) -> io::Result<Shard> {
        let text = String::from_utf8_lossy(bytes);
        let entry = |line: &str| {
            let [file, bytes, hash, header, fingerprints] =
                Vec::from_iter(line.split('\t')).try_into().ok()?;
            let name = file.strip_prefix(level)?.strip_prefix('/')?;
            let entry = IndexEntry {
                bytes: bytes.parse().ok().filter(|&bytes| bytes < 1 << 48)?,
                hash: hash.parse().ok()?,
                header: hex::decode(header).ok()?,
                fingerprints: fingerprints.into(),
            };
            (is_plain(name) && in_name(name).is_some()).then(|| (name.to_owned(), entry))
        };
        let entries = text.lines().skip(1).map(|line| entry(line).ok_or_else(|| bad_line(line)));
        let shard = Shard(entries.collect::<io::Result<_>>()?);
        if digest(&text) == wanted { Ok(shard) } else { Err(damaged()) }
    }

    /// Cuts all packs of a level into shards, and gives the digest and the text of each.
    pub(crate) fn divide(&self, level: &str) -> Vec<(String, String)> {
        let rows = Vec::from_iter(self.0.iter().filter_map(|(name, entry)| {
            let IndexEntry { bytes, hash, header, fingerprints } = entry;
            let row = format!("{level}/{name}\t{bytes}\t{hash}\t{}\t{fingerprints}\n", hex::encode(header));
            Some((in_name(name)?.0, row))
        }));
        let classes = BTreeSet::from_iter(rows.iter().map(|(class, _)| class.lead())).len();
        let count = rows.iter().map(|(_, row)| row.len()).sum::<usize>().div_ceil(SHARD_BYTES).min(classes);
        let mut texts = vec![format!("{COLUMNS}\n"); count];
        rows.iter().for_each(|(class, row)| texts[place(*class, count)].push_str(row));
        texts.into_iter().map(|text| (digest(&text), text)).collect()
    }
}

/// A class shares its shard with its twin, which its quiet moves lead to.
fn place(class: Class, shards: usize) -> usize {
    crc32fast::hash(class.lead().to_string().as_bytes()) as usize % shards
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].into()
}

/// Whether some text is a single part of a path on every system, and of an address.
fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|letter| letter.is_ascii_alphanumeric() || b".-".contains(&letter))
}

fn bad_line(line: &str) -> io::Error {
    unsound(format!("its index has a line that no published folder has: `{}`; {REPUBLISH}", excerpt(line)))
}

fn damaged() -> io::Error {
    unsound(format!("its index fails its checksum; {REPUBLISH}"))
}

/// The remedy for a host whose files do not fit together.
pub(crate) const REPUBLISH: &str =
    "try again, or ask its owner to run `minitb publish` and upload the folder whole";

/// The error for an answer that will stay wrong until the host's files change.
pub(crate) fn unsound(why: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVEL: &str = "4x4/9-men";

    fn listing(names: impl Iterator<Item = String>) -> Shard {
        let entry =
            IndexEntry { bytes: 9, hash: blake3::hash(b""), header: vec![7; 200], fingerprints: "".into() };
        Shard(names.map(|name| (name, entry.clone())).collect())
    }

    #[test]
    fn a_large_level_has_each_class_in_one_small_shard() {
        let names =
            Class::with_men(9).flat_map(|class| (0..20).map(move |id| format!("{class}.{id:08x}.mtb")));
        let all = listing(names);
        let (digests, texts): (Vec<_>, Vec<_>) = all.divide(LEVEL).into_iter().unzip();
        assert!(texts.iter().all(|text| 10 * text.len() < texts.concat().len()));
        let root = RootIndex([(LEVEL.into(), digests.clone())].into());
        let root = RootIndex::from_bytes(root.to_text().as_bytes()).unwrap();
        for class in Class::with_men(9) {
            let digest = root.shard_of(LEVEL, class).unwrap();
            let text = &texts[digests.iter().position(|other| other == digest).unwrap()];
            let shard = Shard::from_bytes(LEVEL, digest, text.as_bytes()).unwrap();
            assert_eq!(shard.0.keys().filter(|name| in_name(name).unwrap().0 == class).count(), 20);
        }
    }

    #[test]
    fn a_name_that_leaves_its_folder_is_refused_under_a_sound_digest() {
        for words in ["/../../../x", "\\..\\..\\x", "C:x", "%2e%2e"] {
            let (digest, text) = &listing([format!("KvK.{words}.00000000.mtb")].into_iter()).divide(LEVEL)[0];
            assert!(Shard::from_bytes(LEVEL, digest, text.as_bytes()).is_err(), "{words}");
        }
        for (level, shard) in [("../2-men", "ab"), ("4x4/..", "ab"), (LEVEL, "../ab"), (LEVEL, "")] {
            let root = RootIndex([(level.into(), vec![shard.into()])].into());
            assert!(RootIndex::from_bytes(root.to_text().as_bytes()).is_err(), "{level} {shard}");
        }
    }
}
