//! Reading one pack.

mod ahead;
mod planes;

use std::cmp::Ordering;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::cache::{Decoded, Part, Signature, TableCache};
use super::source::{TableSource, is_address, read_header};
use crate::error::Limit;
use crate::format::codec::modelled::contexts;
use crate::format::codec::modelled::model::{self, Model};
use crate::format::codec::{fast, zstd_frames};
use crate::format::header::{ENTRY, Header, Section, entry_range};
use crate::format::planes::PlaneOrder;
use crate::format::{Address, Codec, Layout, LongDistances, Page, Pages, Stats, TableSet};
use crate::processor::Processor;
use crate::{Error, Position, Result};

/// Several pages are read at once only up to this many bytes.
const MOST_READ: u64 = 512 << 10;

/// What the packs of some folders share.
pub(super) struct Storage {
    pub(super) source: Arc<dyn TableSource>,
    pub(super) cache: TableCache,
}

/// A pack whose header is sound.
pub(crate) struct Pack {
    path: PathBuf,
    header: Header,
    /// Seeds the checksums of the pages.
    id: u32,
    layout: OnceLock<Layout>,
    plane_order: OnceLock<PlaneOrder>,
    /// Set once every checksum has held.
    checked: OnceLock<()>,
    storage: Arc<Storage>,
}

impl Pack {
    pub(super) fn open(storage: &Arc<Storage>, path: PathBuf) -> Result<Pack> {
        let (header, length) = read_header(&*storage.source, &path)?;
        let problem = match length.cmp(&header.stats.range.end) {
            Ordering::Less => Some("it is cut short"),
            Ordering::Greater => Some("it has bytes past its end"),
            Ordering::Equal => (!header.makes_sense()).then_some("its header makes no sense"),
        };
        match problem {
            Some(how) => Err(Error::damaged(&path, how)),
            None if usize::BITS < u64::BITS && usize::try_from(header.largest_number()).is_err() => {
                Err(Limit::Words(path).into())
            }
            None => Ok(Pack {
                id: header.contents.id() ^ header.model.checksum,
                path,
                header,
                layout: OnceLock::new(),
                plane_order: OnceLock::new(),
                checked: OnceLock::new(),
                storage: storage.clone(),
            }),
        }
    }

    /// The file that has its path now.
    pub(crate) fn reopened(&self) -> Result<Pack> {
        Pack::open(&self.storage, self.path.clone())
    }

    /// Fails if another file has its path now. From here on it reads the one that has.
    pub(crate) fn confirm(&self) -> Result<()> {
        match self.reopened() {
            Ok(now) if now.signature() != self.signature() => Err(Error::replaced(&self.path)),
            Err(gone) if gone.is_not_found() => Err(Error::replaced(&self.path)),
            _ => Ok(()),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn contents(&self) -> &TableSet {
        &self.header.contents
    }

    /// Its header, as the file has it.
    #[cfg(feature = "cli")]
    pub(crate) fn header_bytes(&self) -> Vec<u8> {
        self.header.to_bytes()
    }

    /// Whether it is on a host.
    pub(crate) fn is_hosted(&self) -> bool {
        is_address(&self.path)
    }

    pub(crate) fn codec(&self) -> Codec {
        self.header.codec
    }

    /// A page holds `1 << shift` geometries, or in planes that many blocks.
    pub(crate) fn shift(&self) -> u8 {
        self.header.shift
    }

    /// Whether some of its distances are too long for a byte.
    pub(crate) fn has_long_distances(&self) -> bool {
        self.header.has_long
    }

    /// Those of a page. The pack must not be derived.
    pub(super) fn long_distances(&self, page: usize) -> Result<LongDistances> {
        if !self.has_long_distances() {
            return Ok(LongDistances::default());
        }
        let layout = self.layout();
        self.with_chunks(layout.pages() + page, &[], |bytes| {
            LongDistances::from_bytes(bytes, layout.page_entries())
        })
    }

    /// The size of the file.
    pub(crate) fn bytes(&self) -> u64 {
        self.header.stats.range.end
    }

    pub(crate) fn signature(&self) -> Signature {
        [self.id, self.header.directory.checksum, self.header.stats.checksum]
    }

    pub(crate) fn cache(&self) -> &TableCache {
        &self.storage.cache
    }

    /// How many values are coded together.
    pub(super) fn chunk_size(&self) -> usize {
        match self.codec() {
            Codec::Modelled => contexts::CHUNK,
            Codec::Zstd => zstd_frames::CHUNK,
            _ => fast::CHUNK,
        }
    }

    /// The order in which [`Pages::decode`] gives its values. That is how they are stored, but for planes.
    pub(crate) fn layout(&self) -> &Layout {
        self.layout
            .get_or_init(|| Layout::new(self.contents(), self.contents().class().turn(), self.byte_shift()))
    }

    /// A page of that order holds `1 << shift` geometries.
    pub(crate) fn byte_shift(&self) -> u8 {
        if self.codec() == Codec::Planes { Layout::shift_for(self.header.lanes()) } else { self.shift() }
    }

    /// Where the file has a position, if it does.
    pub(crate) fn address(&self, position: &Position) -> Option<Address> {
        match self.codec() {
            Codec::Planes => self.plane_order().address(position),
            _ => self.layout().address(position),
        }
    }

    /// The figures of each table, in the order of [`TableSet::tables`].
    pub(crate) fn stats(&self) -> Result<Vec<Stats>> {
        let [section] = self.sections([&self.header.stats])?;
        self.stats_in(&section)
    }

    /// How many positions it has, for estimates; 0 if its figures cannot be read.
    pub(crate) fn positions(&self) -> u64 {
        self.stats().map_or(0, |tables| tables.iter().map(Stats::legal).sum())
    }

    fn stats_in(&self, mut section: &[u8]) -> Result<Vec<Stats>> {
        let stats: Option<Vec<Stats>> = self
            .contents()
            .tables()
            .map(|_| Stats::from_bytes(self.contents().metric, &mut section))
            .collect();
        stats
            .filter(|stats| self.header.has_room_for(stats))
            .ok_or_else(|| self.damaged("its statistics make no sense"))
    }

    /// Checks every checksum. Together they cover every byte of the file.
    pub(crate) fn check(&self) -> Result<()> {
        let Header { stats, model, directory, .. } = &self.header;
        let [stats, _, directory] = self.sections([stats, model, directory])?;
        self.stats_in(&stats)?;
        let mut places: Vec<_> = (0..).zip(directory.chunks(ENTRY).map(entry_range)).collect();
        places.retain(|(_, place)| !place.is_empty());
        places.sort_unstable_by_key(|(_, place)| place.start);
        let longest = places.iter().map(|(_, place)| place.end - place.start).max().unwrap_or(1);
        for some in places.chunks((MOST_READ / longest).max(1) as usize) {
            self.read_pages(some)?.iter().try_for_each(|page| self.decode_with(page, |_| Some(())))?;
        }
        Ok(())
    }

    /// Like [`Pack::check`], but content with an earlier one that passed.
    pub(crate) fn check_once(&self) -> Result<()> {
        match self.checked.get() {
            Some(()) => Ok(()),
            None => self.check().map(|()| *self.checked.get_or_init(|| ())),
        }
    }

    /// Some pages as they are stored, in two calls to the source however many they are. Long ones are left out.
    pub(super) fn read_ahead(&self, numbers: &[usize]) -> Result<Vec<Page>> {
        let mut places = self.places(numbers)?;
        places.retain(|(_, place)| place.end - place.start <= MOST_READ / numbers.len() as u64);
        self.read_pages(&places)
    }

    /// The values of one chunk of a page: at least the first `wanted`, if it has that many. The page is read
    /// unless it is among those read `ahead`.
    pub(super) fn chunk(&self, page: usize, ahead: &[Page], chunk: usize, wanted: usize) -> Result<Vec<u8>> {
        let (model, size) = (self.model()?, self.chunk_size());
        self.with_chunks(page, ahead, |chunks| match (model, self.codec()) {
            (Some(model), _) => {
                model.decode_chunk(self.layout(), page, &model::chunks(chunks).nth(chunk)?, wanted)
            }
            (None, Codec::Zstd) => self.decompress(zstd_frames::frames(chunks).nth(chunk)?, size),
            (None, _) => self.decompress(fast::chunks(chunks).nth(chunk)?, size),
        })
    }

    /// The values of some chunks in a fast codec, unless they are more than `most`.
    fn decompress(&self, chunks: &[u8], most: usize) -> Option<Vec<u8>> {
        match self.codec() {
            Codec::Zstd => zstd_frames::decompress(chunks, most),
            _ => fast::decompress(Processor::chosen(), chunks, self.layout().others.len(), most),
        }
    }

    pub(crate) fn model_section(&self) -> Result<Vec<u8>> {
        self.sections([&self.header.model]).map(|[section]| section)
    }

    pub(crate) fn model(&self) -> Result<Option<Arc<Model>>> {
        if self.codec() != Codec::Modelled {
            return Ok(None);
        }
        if let Some(Decoded::Model(model)) = self.cache().get(self.signature(), Part::Model) {
            return Ok(Some(model));
        }
        let model = Model::from_bytes(&self.model_section()?, self.layout(), Processor::chosen());
        let model = Arc::new(model.ok_or_else(|| self.damaged("its model makes no sense"))?);
        self.cache().put(self.signature(), Part::Model, Decoded::Model(model.clone()));
        Ok(Some(model))
    }

    /// Gives the coded chunks of a page to `decode`.
    pub(crate) fn with_chunks<T>(
        &self,
        number: usize,
        ahead: &[Page],
        decode: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        match ahead.iter().find(|page| page.number == number) {
            Some(page) => self.decode_with(page, decode),
            None => self.decode_with(&self.read_pages(&self.places(&[number])?)?[0], decode),
        }
    }

    fn decode_with<T>(&self, page: &Page, decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let decoded = page.chunks(self.id).and_then(decode);
        decoded.ok_or_else(|| self.damaged(&format!("page {} fails its checksum", page.number)))
    }

    /// Where the directory has some pages.
    fn entries(&self, pages: Range<usize>) -> Range<u64> {
        let entry = |number: usize| self.header.directory.range.start + number as u64 * ENTRY as u64;
        entry(pages.start)..entry(pages.end)
    }

    /// Each page's number with its place in the file.
    fn places(&self, numbers: &[usize]) -> Result<Vec<(usize, Range<u64>)>> {
        let entries = self.read(numbers.iter().map(|&number| self.entries(number..number + 1)))?;
        Ok(numbers.iter().zip(entries).map(|(&number, entry)| (number, entry_range(&entry))).collect())
    }

    fn read_pages(&self, places: &[(usize, Range<u64>)]) -> Result<Vec<Page>> {
        if places.iter().any(|(_, place)| place.end > self.header.model.range.start) {
            return Err(self.damaged("its directory points past its pages"));
        }
        let all = self.read(places.iter().map(|(_, place)| place.clone()))?;
        Ok(places.iter().zip(all).map(|(&(number, _), bytes)| Page { number, bytes }).collect())
    }

    fn sections<const N: usize>(&self, sections: [&Section; N]) -> Result<[Vec<u8>; N]> {
        let all = self.read(sections.iter().map(|section| section.range.clone()))?;
        let is_sound =
            all.iter().zip(sections).all(|(bytes, section)| crc32fast::hash(bytes) == section.checksum);
        all.try_into().ok().filter(|_| is_sound).ok_or_else(|| self.damaged("its end fails its checksum"))
    }

    fn read(&self, ranges: impl Iterator<Item = Range<u64>>) -> Result<Vec<Vec<u8>>> {
        let ranges = SmallVec::<[_; 4]>::from_iter(ranges);
        self.storage.source.read(&self.path, &ranges).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => self.damaged("it is cut short"),
            ErrorKind::NotFound => Error::replaced(&self.path),
            _ => Error::io("read", &self.path)(cause),
        })
    }
}

impl Pages for Pack {
    fn decode(&self, page: usize) -> Result<Vec<u8>> {
        if self.codec() == Codec::Planes {
            return self.planes_as_bytes(page, Err);
        }
        let model = self.model()?;
        self.with_chunks(page, &[], |chunks| match model {
            Some(model) => model.decode(self.layout(), page, chunks),
            None => self.decompress(chunks, self.layout().page_entries()),
        })
    }

    /// A file that another run has shrunk since it was opened only looks damaged, and must not be
    /// removed for that.
    fn damaged(&self, how: &str) -> Error {
        self.storage.source.distrust(&self.path);
        self.confirm().err().unwrap_or_else(|| Error::damaged(&self.path, how))
    }
}
