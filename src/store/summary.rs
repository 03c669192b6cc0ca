//! What stays of a pack that was discarded. docs/internals/formats.md describes the file.

use std::path::{Path, PathBuf};

use super::source::TableSource;
use super::table_info::{TableInfo, sharing};
use crate::format::TableSet;
use crate::{Error, Fingerprint, Position, Result, Stats};

const MAGIC: &[u8] = b"minitb summary\r\n";
const VERSION: u32 = 1;
/// No summary is longer than this.
const LONGEST: usize = 256 << 20;
/// Most are no longer than this.
const USUAL: usize = 64 << 10;

/// The figures of a pack's tables, without their values.
pub(crate) struct PackSummary {
    /// Where the pack was.
    pub(crate) pack: PathBuf,
    pub(crate) contents: TableSet,
    /// In the order of [`TableSet::tables`].
    pub(crate) tables: Vec<DiscardedTable>,
}

/// What stays of one table.
pub(crate) struct DiscardedTable {
    /// With the bytes that it took.
    pub(crate) info: TableInfo,
    pub(crate) fingerprint: Fingerprint,
    /// The first of its longest wins, in the order of their FENs, a line for each.
    pub(crate) longest: String,
    /// Where its pack was.
    pub(crate) pack: PathBuf,
}

impl DiscardedTable {
    /// The longest wins that were kept.
    pub(crate) fn longest_wins(&self) -> Result<Vec<Position>> {
        let read = |fen: &str| {
            fen.parse().ok().filter(|won: &Position| won.configuration() == self.info.configuration)
        };
        let wins: Option<_> = self.longest.lines().map(read).collect();
        wins.ok_or_else(|| damaged(&PackSummary::path(&self.pack), "it has a position of another table"))
    }
}

impl PackSummary {
    pub(crate) const EXTENSION: &str = "summary";

    /// That of a pack of this many bytes, given each table's figures, fingerprint and longest wins.
    pub(crate) fn new(
        pack: &Path,
        contents: TableSet,
        bytes: u64,
        stats: Vec<Stats>,
        rest: impl IntoIterator<Item = (Fingerprint, String)>,
    ) -> PackSummary {
        let table =
            |(info, (fingerprint, longest))| DiscardedTable { info, fingerprint, longest, pack: pack.into() };
        let tables = sharing(&contents, stats, bytes).into_iter().zip(rest).map(table).collect();
        PackSummary { pack: pack.into(), contents, tables }
    }

    /// Where the summary of a pack lies.
    pub(crate) fn path(pack: &Path) -> PathBuf {
        pack.with_extension(PackSummary::EXTENSION)
    }

    /// The size that the pack had.
    pub(crate) fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| table.info.bytes).sum()
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        let mut add = |field: &[u8]| bytes.extend((field.len() as u32).to_le_bytes().iter().chain(field));
        add(&self.contents.to_bytes());
        add(&self.bytes().to_le_bytes());
        for table in &self.tables {
            add(&table.info.stats.to_bytes(self.contents.metric));
            add(table.fingerprint.to_string().as_bytes());
            add(table.longest.as_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// That of the pack with this path.
    pub(super) fn read(source: &dyn TableSource, pack: &Path) -> Result<PackSummary> {
        let path = &PackSummary::path(pack);
        let start = |count| source.length_and_start(path, count).map_err(Error::io("read", path));
        let bytes = match start(USUAL)? {
            (length, _) if length > USUAL as u64 => start(length.min(LONGEST as u64) as usize)?.1,
            (_, bytes) => bytes,
        };
        let sound =
            bytes.split_last_chunk().filter(|&(body, &sum)| crc32fast::hash(body).to_le_bytes() == sum);
        let (body, _) = sound.ok_or_else(|| damaged(path, "it fails its checksum"))?;
        let summary = match body.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) {
            Some((&version, fields)) => match u32::from_le_bytes(version) {
                ..=VERSION => PackSummary::from_fields(pack, fields),
                version => return Err(Error::LaterFormat { path: path.clone(), version }),
            },
            None => None,
        };
        match summary {
            Some(summary) if pack.ends_with(summary.contents.path()) => Ok(summary),
            Some(_) => Err(damaged(path, "it is that of another file")),
            None => Err(damaged(path, "it makes no sense")),
        }
    }

    fn from_fields(pack: &Path, mut fields: &[u8]) -> Option<PackSummary> {
        let mut next = || {
            let length = u32::from_le_bytes(fields.split_off(..4)?.try_into().ok()?);
            fields.split_off(..length as usize)
        };
        let contents = TableSet::from_bytes(next()?)?;
        let bytes = u64::from_le_bytes(next()?.try_into().ok()?);
        let (mut stats, mut rest) = (Vec::new(), Vec::new());
        for _ in contents.tables() {
            stats.push(Stats::from_bytes(contents.metric, &mut next()?)?);
            rest.push((
                str::from_utf8(next()?).ok()?.parse().ok()?,
                str::from_utf8(next()?).ok()?.to_owned(),
            ));
        }
        (fields.is_empty() && is_possible(&contents, bytes, &stats))
            .then(|| PackSummary::new(pack, contents, bytes, stats, rest))
    }
}

/// Whether a pack could have these figures. They are summed later, which must not overflow.
fn is_possible(contents: &TableSet, bytes: u64, stats: &[Stats]) -> bool {
    const MOST: u64 = 1 << 48;
    let (area, men) = (contents.board.area() as u64, contents.class().men() as u64);
    let placements = (area - men + 1..=area).fold(1, u64::saturating_mul);
    bytes < MOST && stats.iter().all(|table| table.legal() <= placements.min(MOST))
}

fn damaged(path: &Path, how: &str) -> Error {
    let problem = format!("this summary of discarded tables is damaged: {how}");
    Error::Damaged { path: path.to_owned(), problem, proper: None }
}
