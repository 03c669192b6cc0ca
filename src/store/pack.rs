//! Reading one pack.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files::Files;
use super::header::{ENTRY, Header, PREFIX, Refusal, Section, entry_range};
use super::page::{decompress, frames};
use super::{Codec, Contents, Layout, Page, Pages, Stats};
use crate::index::{Labels, Numbering};
use crate::{Error, PawnRanks, Result};

/// A pack whose header is sound.
pub(crate) struct Pack {
    path: PathBuf,
    header: Header,
    id: u32,
    layout: OnceLock<Layout>,
    files: Arc<Files>,
}

/// The error for a file that is damaged in this way.
pub(super) fn damaged(path: &Path, how: &str) -> Error {
    let problem = format!("this table file is damaged: {how}; run `minitb generate` again to rebuild it");
    Error::Damaged { path: path.to_owned(), problem }
}

fn read(files: &Files, path: &Path, range: Range<u64>) -> Result<Vec<u8>> {
    files.read(path, range).map_err(|cause| match cause.kind() {
        ErrorKind::UnexpectedEof => damaged(path, "it is cut short"),
        _ => Error::io("read", path)(cause),
    })
}

impl Pack {
    pub(super) fn open(files: &Arc<Files>, path: PathBuf) -> Result<Pack> {
        files.forget(&path);
        let length = fs::metadata(&path).map_err(Error::io("read", &path))?.len();
        if length == 0 {
            return Err(damaged(&path, "it is empty"));
        }
        let refused = |refusal| match refusal {
            Refusal::Damaged(how) => damaged(&path, how),
            Refusal::LaterVersion(version) => Error::LaterFormat { path: path.clone(), version },
        };
        let header = Header::length(&read(files, &path, 0..PREFIX as u64)?).map_err(refused)?;
        let header = Header::from_bytes(&read(files, &path, 0..header as u64)?).map_err(refused)?;

        let proper = header.contents.path();
        let problem = if !path.ends_with(&proper) {
            Some(format!("it holds the tables of {}, so it was renamed or overwritten", proper.display()))
        } else if length < header.stats.range.end {
            Some("it is cut short".into())
        } else if length > header.stats.range.end {
            Some("it has bytes past its end".into())
        } else {
            (!has_room_for_its_pages(&header)).then(|| "its header makes no sense".into())
        };
        match problem {
            Some(how) => Err(damaged(&path, &how)),
            None => Ok(Pack {
                id: header.contents.id(),
                path,
                header,
                layout: OnceLock::new(),
                files: files.clone(),
            }),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.header.contents
    }

    pub(crate) fn codec(&self) -> Codec {
        self.header.codec
    }

    /// The size of the file.
    pub(crate) fn bytes(&self) -> u64 {
        self.header.stats.range.end
    }

    /// Tells this file from any other with other values or pages.
    pub(super) fn fingerprint(&self) -> [u32; 3] {
        [self.id, self.header.directory.checksum, self.header.stats.checksum]
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout
            .get_or_init(|| Layout::new(self.contents(), self.contents().class().turn(), self.header.shift))
    }

    /// The figures of each table, in the order of [`Contents::tables`].
    pub(crate) fn stats(&self) -> Result<Vec<Stats>> {
        let bytes = self.section(&self.header.stats)?;
        let mut rest = bytes.as_slice();
        let stats: Option<Vec<Stats>> =
            self.contents().tables().map(|_| Stats::from_bytes(&mut rest)).collect();
        stats.ok_or_else(|| self.damaged("its statistics make no sense"))
    }

    /// Checks every checksum. Together they cover every byte of the file.
    pub(crate) fn check(&self) -> Result<()> {
        self.stats()?;
        self.section(&self.header.model)?;
        let directory = self.section(&self.header.directory)?;
        let mut pages: Vec<_> = directory.chunks(ENTRY).map(entry_range).zip(0..).collect();
        pages.retain(|(place, _)| !place.is_empty());
        pages.sort_unstable_by_key(|(place, _)| place.start);
        pages.into_iter().try_for_each(|(place, number)| self.with_pieces_at(number, place, |_| Some(())))
    }

    /// The values of one piece of a page.
    pub(super) fn piece(&self, page: usize, piece: usize) -> Result<Vec<u8>> {
        self.with_pieces(page, |pieces| decompress(frames(pieces).nth(piece)?))
    }

    fn with_pieces<T>(&self, page: usize, decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let entry = self.header.directory.range.start + (page * ENTRY) as u64;
        let place = entry_range(&read(&self.files, &self.path, entry..entry + ENTRY as u64)?);
        self.with_pieces_at(page, place, decode)
    }

    fn with_pieces_at<T>(
        &self,
        number: usize,
        place: Range<u64>,
        decode: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        if place.end > self.header.model.range.start {
            return Err(self.damaged("its directory points past its pages"));
        }
        let page = Page { number, bytes: read(&self.files, &self.path, place)? };
        page.pieces(self.id)
            .and_then(decode)
            .ok_or_else(|| self.damaged(&format!("page {number} fails its checksum")))
    }

    fn section(&self, section: &Section) -> Result<Vec<u8>> {
        let bytes = read(&self.files, &self.path, section.range.clone())?;
        if crc32fast::hash(&bytes) == section.checksum {
            Ok(bytes)
        } else {
            Err(self.damaged("its end fails its checksum"))
        }
    }
}

impl Pages for Pack {
    fn decode(&self, page: usize) -> Result<Vec<u8>> {
        self.with_pieces(page, decompress)
    }

    fn damaged(&self, how: &str) -> Error {
        damaged(&self.path, how)
    }
}

/// Whether the directory has the length that the contents call for.
fn has_room_for_its_pages(header: &Header) -> bool {
    let class = header.contents.class();
    let numbering = Numbering::new(header.contents.board, class, class.turn(), PawnRanks::All);
    let pages = numbering.placements().saturating_mul(numbering.per_placement().div_ceil(1 << header.shift));
    let entries = (header.directory.range.end - header.directory.range.start) / ENTRY as u64;
    class.mover.officers + class.other.officers <= Labels::MOST_OFFICERS
        && u128::from(entries) == if header.codec == Codec::Derived { 0 } else { pages }
}
