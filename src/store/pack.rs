//! Reading one pack.

use std::cmp::Ordering;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::cache::{Decoded, Part, Signature, TableCache};
use super::folder::Files;
use crate::format::codec::{MODELLED_CHUNK, Model, Vectors, fast, model, zstd_frames};
use crate::format::header::{ENTRY, Header, Section, entry_range};
use crate::format::{Codec, Layout, Page, Pages, Stats, TableSet};
use crate::{Error, Result};

/// What the packs of some folders share.
pub(super) struct Storage {
    pub(super) files: Files,
    pub(super) cache: TableCache,
}

/// A pack whose header is sound.
pub(crate) struct Pack {
    path: PathBuf,
    header: Header,
    /// Seeds the checksums of the pages.
    id: u32,
    layout: OnceLock<Layout>,
    /// Set once every checksum has held.
    checked: OnceLock<()>,
    storage: Arc<Storage>,
}

impl Pack {
    pub(super) fn open(storage: &Arc<Storage>, path: PathBuf) -> Result<Pack> {
        storage.files.forget(&path);
        let (header, length) = Header::read(&path)?;
        let problem = match length.cmp(&header.stats.range.end) {
            Ordering::Less => Some("it is cut short"),
            Ordering::Greater => Some("it has bytes past its end"),
            Ordering::Equal => (!header.makes_sense()).then_some("its header makes no sense"),
        };
        match problem {
            Some(how) => Err(Error::damaged(&path, how)),
            None => Ok(Pack {
                id: header.contents.id() ^ header.model.checksum,
                path,
                header,
                layout: OnceLock::new(),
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

    pub(crate) fn codec(&self) -> Codec {
        self.header.codec
    }

    /// A page holds `1 << shift` geometries.
    pub(crate) fn shift(&self) -> u8 {
        self.header.shift
    }

    /// The size of the file.
    pub(crate) fn bytes(&self) -> u64 {
        self.header.stats.range.end
    }

    pub(super) fn signature(&self) -> Signature {
        [self.id, self.header.directory.checksum, self.header.stats.checksum]
    }

    pub(super) fn cache(&self) -> &TableCache {
        &self.storage.cache
    }

    /// How many values are coded together.
    pub(super) fn chunk_size(&self) -> usize {
        match self.codec() {
            Codec::Modelled => MODELLED_CHUNK,
            Codec::Zstd => zstd_frames::CHUNK,
            _ => fast::CHUNK,
        }
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout
            .get_or_init(|| Layout::new(self.contents(), self.contents().class().turn(), self.header.shift))
    }

    /// The figures of each table, in the order of [`TableSet::tables`].
    pub(crate) fn stats(&self) -> Result<Vec<Stats>> {
        let bytes = self.section(&self.header.stats)?;
        let mut rest = bytes.as_slice();
        let stats: Option<Vec<Stats>> =
            self.contents().tables().map(|_| Stats::from_bytes(self.contents().metric, &mut rest)).collect();
        stats
            .filter(|stats| self.header.has_room_for(stats))
            .ok_or_else(|| self.damaged("its statistics make no sense"))
    }

    /// Checks every checksum. Together they cover every byte of the file.
    pub(crate) fn check(&self) -> Result<()> {
        self.stats()?;
        self.section(&self.header.model)?;
        let directory = self.section(&self.header.directory)?;
        let mut pages: Vec<_> = directory.chunks(ENTRY).map(entry_range).zip(0..).collect();
        pages.retain(|(place, _)| !place.is_empty());
        pages.sort_unstable_by_key(|(place, _)| place.start);
        pages.into_iter().try_for_each(|(place, number)| self.with_chunks_at(number, place, |_| Some(())))
    }

    /// Like [`Pack::check`], but content with an earlier one that passed.
    pub(super) fn check_once(&self) -> Result<()> {
        match self.checked.get() {
            Some(()) => Ok(()),
            None => self.check().map(|()| *self.checked.get_or_init(|| ())),
        }
    }

    /// The values of one chunk of a page: at least the first `wanted`, if it has that many.
    pub(super) fn chunk(&self, page: usize, chunk: usize, wanted: usize) -> Result<Vec<u8>> {
        match self.model()? {
            Some(model) => self.with_chunks(page, |chunks| {
                model.decode_chunk(self.layout(), page, &model::chunks(chunks).nth(chunk)?, wanted)
            }),
            None => self.with_chunks(page, |chunks| {
                let coded = match self.codec() {
                    Codec::Zstd => zstd_frames::frames(chunks).nth(chunk),
                    _ => fast::chunks(chunks).nth(chunk),
                };
                self.decompress(coded?, self.chunk_size())
            }),
        }
    }

    /// The values of some chunks in a fast codec, unless they are more than `most`.
    fn decompress(&self, chunks: &[u8], most: usize) -> Option<Vec<u8>> {
        match self.codec() {
            Codec::Zstd => zstd_frames::decompress(chunks, most),
            _ => fast::decompress(chunks, self.layout().others.len(), most),
        }
    }

    fn model(&self) -> Result<Option<Arc<Model>>> {
        if self.codec() != Codec::Modelled {
            return Ok(None);
        }
        if let Some(Decoded::Model(model)) = self.cache().get(self.signature(), Part::Model) {
            return Ok(Some(model));
        }
        let model = Model::from_bytes(&self.section(&self.header.model)?, self.layout(), Vectors::chosen());
        let model = Arc::new(model.ok_or_else(|| self.damaged("its model makes no sense"))?);
        self.cache().put(self.signature(), Part::Model, Decoded::Model(model.clone()));
        Ok(Some(model))
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        self.storage.files.read(&self.path, range).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => self.damaged("it is cut short"),
            ErrorKind::NotFound => Error::replaced(&self.path),
            _ => Error::io("read", &self.path)(cause),
        })
    }

    fn with_chunks<T>(&self, page: usize, decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let entry = self.header.directory.range.start + (page * ENTRY) as u64;
        let place = entry_range(&self.read(entry..entry + ENTRY as u64)?);
        self.with_chunks_at(page, place, decode)
    }

    fn with_chunks_at<T>(
        &self,
        number: usize,
        place: Range<u64>,
        decode: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        if place.end > self.header.model.range.start {
            return Err(self.damaged("its directory points past its pages"));
        }
        let page = Page { number, bytes: self.read(place)? };
        page.chunks(self.id)
            .and_then(decode)
            .ok_or_else(|| self.damaged(&format!("page {number} fails its checksum")))
    }

    fn section(&self, section: &Section) -> Result<Vec<u8>> {
        let bytes = self.read(section.range.clone())?;
        if crc32fast::hash(&bytes) == section.checksum {
            Ok(bytes)
        } else {
            Err(self.damaged("its end fails its checksum"))
        }
    }
}

impl Pages for Pack {
    fn decode(&self, page: usize) -> Result<Vec<u8>> {
        match self.model()? {
            Some(model) => self.with_chunks(page, |chunks| model.decode(self.layout(), page, chunks)),
            None => self.with_chunks(page, |chunks| self.decompress(chunks, self.layout().page_entries())),
        }
    }

    /// A file that another run has shrunk since it was opened only looks damaged, and must not be
    /// removed for that.
    fn damaged(&self, how: &str) -> Error {
        self.confirm().err().unwrap_or_else(|| Error::damaged(&self.path, how))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::codec::{PageCoder, Sample};
    use crate::index::Class;

    /// The modelled packs that the first release wrote.
    fn released() -> [Arc<Pack>; 2] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
        let tablebase = crate::Tablebase::open(folder);
        [("3x3", "KRBNvKN"), ("4x4", "KRvKP")].map(|(board, table)| {
            let class = Class::of(table.parse().unwrap());
            tablebase.catalog().of_class(board.parse().unwrap(), class).unwrap().packs.remove(0)
        })
    }

    #[test]
    fn every_kind_of_vector_codes_the_bytes_of_the_first_release() {
        for pack in released() {
            let (layout, section) = (pack.layout(), pack.section(&pack.header.model).unwrap());
            for vectors in Vectors::available() {
                let model = Model::from_bytes(&section, layout, vectors).unwrap();
                let mut coder = PageCoder::new(&model, layout).unwrap();
                for page in 0..layout.pages() {
                    let bytes = pack.with_chunks(page, |chunks| Some(chunks.to_vec())).unwrap();
                    let values = model.decode(layout, page, &bytes).unwrap();
                    assert!(values == pack.decode(page).unwrap(), "{vectors:?}");
                    assert!(coder.encode(page, &values) == Some(bytes), "{vectors:?}");
                }
            }
        }
    }

    #[test]
    fn every_kind_of_vector_trains_the_same_model() {
        for pack in released() {
            let sample = Sample::draw(pack.layout(), 0, |page| pack.decode(page)).unwrap();
            let train = |vectors| Model::train(pack.layout(), &sample, vectors).unwrap();
            let first = train(Vectors::chosen());
            assert!(Vectors::available().all(|vectors| train(vectors) == first));
        }
    }

    #[test]
    fn a_page_with_more_values_than_entries_is_refused_both_ways() {
        let [_, pack] = released();
        let (layout, model) = (pack.layout(), pack.model().unwrap().unwrap());
        let mut values = pack.decode(0).unwrap();
        values.push(values[0]);
        assert_eq!(PageCoder::new(&model, layout).unwrap().encode(0, &values), None);

        let mut forged = Vec::new();
        leb128::write::unsigned(&mut forged, values.len() as u64).unwrap();
        forged.extend(vec![0; values.len().div_ceil(MODELLED_CHUNK)]);
        assert_eq!(model.decode(layout, 0, &forged), None);
    }
}
