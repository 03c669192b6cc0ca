//! The start of a pack's file, which has the checksums of the rest.

use std::ops::Range;
use std::path::Path;

use super::table_set::TableSet;
use crate::index::Class;
use crate::{Error, Metric, Result, Rules};

const MAGIC: &[u8; 8] = b"minitb\r\n";
/// The version of the files that have long distances, planes or other rules than Kryukov's, and of no others.
const LATEST_VERSION: u32 = 3;

/// The magic, the version, the length of the body and the checksum. Every version of the format
/// begins this way, so that a later file can be told from a damaged one.
const PREFIX: usize = 20;

/// The bit of the codec's byte that tells of long distances.
const HAS_LONG: u8 = 0x80;

/// No header's body is longer than this.
const LONGEST_BODY: usize = 1 << 20;

/// The bytes of an entry in the directory of pages.
pub(crate) const ENTRY: usize = 10;

/// How a pack holds its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    /// As zstd frames, which only version 1 wrote.
    Zstd = 0,
    /// Not at all: a value follows from those one move later.
    Derived = 1,
    /// Range coded under a model, which is smallest and too slow for the engine.
    Modelled = 2,
    /// As repeats of earlier values, and a Huffman code for the rest. The engine writes this in the other metrics.
    Fast = 3,
    /// As [planes](super::planes) of bits. The engine writes this in WDL.
    Planes = 4,
}

impl Codec {
    /// Whether a class can be derived. The side with fewer men has the most positions and the fewest
    /// moves, and after any of its moves the side to move has no fewer men, so one move is enough.
    pub(crate) fn derives(class: Class) -> bool {
        class.mover.men() < class.other.men()
    }

    /// Whether some tables can be. After a double step that can be taken, one move is not enough.
    pub(crate) fn derives_tables(tables: &TableSet) -> bool {
        Codec::derives(tables.class()) && tables.after_en_passant().is_none()
    }

    /// The one that the engine writes.
    pub(crate) fn solved(metric: Metric) -> Codec {
        if metric == Metric::Wdl { Codec::Planes } else { Codec::Fast }
    }

    /// Whether the engine reads it. WDL tables in bytes are solved again.
    pub(crate) fn is_solvers(self, metric: Metric) -> bool {
        self.is_fast() && (self == Codec::Planes) == (metric == Metric::Wdl)
    }

    /// Whether shrinking has not made it.
    pub(crate) fn is_fast(self) -> bool {
        matches!(self, Codec::Zstd | Codec::Fast | Codec::Planes)
    }

    fn from_byte(byte: u8) -> Option<Codec> {
        [Codec::Zstd, Codec::Derived, Codec::Modelled, Codec::Fast, Codec::Planes]
            .into_iter()
            .find(|&codec| codec as u8 == byte)
    }
}

/// A stretch of the file and its checksum.
#[derive(Clone, Debug, Default)]
pub(crate) struct Section {
    pub(crate) range: Range<u64>,
    pub(crate) checksum: u32,
}

/// The header is followed by the pages, and then by its three sections, which end the file.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) contents: TableSet,
    pub(crate) codec: Codec,
    /// A page holds `1 << shift` geometries, or in planes that many blocks.
    pub(crate) shift: u8,
    /// Whether some distances are [long](super::long). The directory then has twice as many pages, of which the later
    /// half has those distances.
    pub(crate) has_long: bool,
    /// What the codec needs for every page.
    pub(crate) model: Section,
    pub(crate) directory: Section,
    pub(crate) stats: Section,
}

impl Header {
    /// How many bytes the header takes of a file that begins like this; `None` if no table begins so.
    pub(crate) fn length(start: &[u8]) -> Option<usize> {
        let body = word(start, 12)? as usize;
        (start.starts_with(MAGIC) && body <= LONGEST_BODY).then(|| PREFIX + body)
    }

    /// The header in the first bytes of a file, if that lies where it should.
    pub(crate) fn from_bytes(path: &Path, start: &[u8]) -> Result<Header> {
        let damaged = |how| Error::damaged(path, how);
        let cut_short = || damaged(if start.is_empty() { "it is empty" } else { "it is cut short" });
        let prefix = start.get(..PREFIX).ok_or_else(cut_short)?;
        let length = Header::length(prefix).ok_or_else(|| damaged("it does not begin like a table"))?;
        let (version, body) =
            (word(prefix, 8).unwrap_or(0), start.get(PREFIX..length).ok_or_else(cut_short)?);
        if seal(version, body) != start[..length] {
            return Err(damaged("its header fails its checksum"));
        }
        if version > LATEST_VERSION {
            return Err(Error::LaterFormat { path: path.to_owned(), version });
        }
        let header = Header::from_body(body).filter(|header| version == header.version());
        let header = header.ok_or_else(|| damaged("its header makes no sense"))?;
        let place = header.contents.path();
        if path.ends_with(&place) { Ok(header) } else { Err(Error::misplaced(path, &place)) }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut body = vec![self.codec as u8 | if self.has_long { HAS_LONG } else { 0 }, self.shift];
        for section in [&self.model, &self.directory, &self.stats] {
            body.extend(section.range.start.to_le_bytes());
            body.extend(section.range.end.to_le_bytes());
            body.extend(section.checksum.to_le_bytes());
        }
        body.extend(self.contents.to_bytes());
        seal(self.version(), &body)
    }

    /// A file has the first version that knows all that it has, so that the most releases read it.
    fn version(&self) -> u32 {
        if self.has_long
            || self.codec == Codec::Planes
            || self.contents.stored_rules() != Rules::plain(self.contents.board)
        {
            LATEST_VERSION
        } else if self.codec == Codec::Fast || self.contents.metric != Metric::Dtm {
            2
        } else {
            1
        }
    }

    fn from_body(body: &[u8]) -> Option<Header> {
        let (&[codec, shift], mut rest) = body.split_first_chunk()?;
        let mut section = || {
            let fields = rest.split_off(..20)?;
            let [start, end] = [0, 8].map(|at| Some(u64::from_le_bytes(*fields[at..].first_chunk()?)));
            (start <= end).then_some(Section { range: start?..end?, checksum: word(fields, 16)? })
        };
        let (model, directory, stats) = (section()?, section()?, section()?);
        let in_order = model.range.end == directory.range.start && directory.range.end == stats.range.start;
        let header = Header {
            contents: TableSet::from_bytes(rest)?,
            codec: Codec::from_byte(codec & !HAS_LONG)?,
            shift,
            has_long: codec & HAS_LONG != 0,
            model,
            directory,
            stats,
        };
        (in_order && shift < 32).then_some(header)
    }
}

/// A whole header around a body.
pub(crate) fn seal(version: u32, body: &[u8]) -> Vec<u8> {
    let start = [MAGIC.as_slice(), &version.to_le_bytes(), &(body.len() as u32).to_le_bytes()].concat();
    let checksum = crc32fast::hash(&[&start, body].concat());
    [&start, checksum.to_le_bytes().as_slice(), body].concat()
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// An entry of the directory: six bytes of offset and four of length.
pub(crate) fn entry_bytes(page: &Range<u64>) -> [u8; ENTRY] {
    let mut entry = [0; ENTRY];
    entry[..6].copy_from_slice(&page.start.to_le_bytes()[..6]);
    entry[6..].copy_from_slice(&((page.end - page.start) as u32).to_le_bytes());
    entry
}

/// The inverse of [`entry_bytes`].
pub(crate) fn entry_range(entry: &[u8]) -> Range<u64> {
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    number(&entry[..6])..number(&entry[..6]) + number(&entry[6..])
}
