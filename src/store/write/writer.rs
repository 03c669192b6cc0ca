//! Writing a pack, page by page.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use parking_lot::RwLock;

use super::staging::Staged;
use crate::format::codec::{fast, planes};
use crate::format::header::{ENTRY, Header, Section, entry_bytes, entry_range};
use crate::format::planes::{PlaneOrder, PlanePage, PlanePages};
use crate::format::{Codec, Layout, LongDistances, Page, Pages, Stats, TableSet};
use crate::processor::Processor;
use crate::store::Pack;
use crate::store::source::local::read_at;
use crate::{Error, Result};

/// A pack in the making. Pages come in any order, and can be read back at once.
pub(crate) struct PackWriter {
    staged: Staged,
    header: Header,
    id: u32,
    /// The bytes of a row.
    width: usize,
    /// The pages of values.
    pages: usize,
    written: RwLock<Written>,
}

struct Written {
    directory: Vec<u8>,
    length: u64,
}

impl PackWriter {
    pub(crate) fn new(
        folder: &Path,
        contents: &TableSet,
        layout: &Layout,
        codec: Codec,
    ) -> Result<PackWriter> {
        let pages = if codec == Codec::Derived { 0 } else { layout.pages() };
        let writer = PackWriter::with_pages(folder, contents, codec, layout.shift, pages)?;
        Ok(PackWriter { width: layout.others.len(), ..writer })
    }

    pub(crate) fn of_planes(folder: &Path, contents: &TableSet, order: &PlaneOrder) -> Result<PackWriter> {
        let writer =
            PackWriter::with_pages(folder, contents, Codec::Planes, order.shift, order.pages() as usize)?;
        Ok(PackWriter { width: order.waiters.runs, ..writer })
    }

    fn with_pages(
        folder: &Path,
        contents: &TableSet,
        codec: Codec,
        shift: u8,
        pages: usize,
    ) -> Result<PackWriter> {
        let [model, directory, stats] = [(); 3].map(|()| Section::default());
        let header =
            Header { contents: contents.clone(), codec, shift, has_long: false, model, directory, stats };
        let written = Written { directory: vec![0; pages * ENTRY], length: header.to_bytes().len() as u64 };
        let staged = Staged::new(folder.join(contents.path()))?;
        Ok(PackWriter { staged, header, id: contents.id(), width: 0, pages, written: RwLock::new(written) })
    }

    /// Ties the pages to the model that [`PackWriter::finish`] will be given.
    pub(crate) fn with_model(self, model: &[u8]) -> PackWriter {
        PackWriter { id: self.id ^ crc32fast::hash(model), ..self }
    }

    /// A page of chunks that are coded already.
    pub(crate) fn seal(&self, page: usize, chunks: &[u8]) -> Page {
        Page::seal(self.id, page, chunks)
    }

    /// Compresses a page. Any number of threads can do that at once.
    pub(crate) fn encode(&self, page: usize, values: &[u8]) -> Page {
        self.seal(page, &fast::compress(Processor::chosen(), values, self.width))
    }

    /// The same for planes.
    pub(crate) fn encode_planes(&self, page: usize, bands: &PlanePage) -> Page {
        self.seal(page, &planes::compress(Processor::chosen(), bands, self.width))
    }

    pub(crate) fn append(&self, pages: &[Page]) -> Result<()> {
        let mut written = self.written.write();
        let (start, mut bytes) = (written.length, Vec::new());
        for page in pages.iter().filter(|page| !page.bytes.is_empty()) {
            let place = written.length..written.length + page.bytes.len() as u64;
            written.directory[page.number * ENTRY..][..ENTRY].copy_from_slice(&entry_bytes(&place));
            written.length = place.end;
            bytes.extend_from_slice(&page.bytes);
        }
        self.write(start, &bytes)
    }

    /// Adds the long distances of a page.
    pub(crate) fn append_long(&self, page: usize, distances: &LongDistances) -> Result<()> {
        self.written.write().directory.resize(2 * self.pages * ENTRY, 0);
        self.append(&[self.seal(self.pages + page, &distances.to_bytes())])
    }

    /// Adds all long distances of a pack that has the same pages, if it has any.
    pub(crate) fn copy_long(&self, pack: &Pack) -> Result<()> {
        let mut pages = (0..self.pages).filter(|_| pack.has_long_distances());
        pages.try_for_each(|page| self.append_long(page, &pack.long_distances(page)?))
    }

    /// Completes the file with the codec's model and each table's figures.
    pub(crate) fn finish(self, model: &[u8], stats: &[Stats]) -> Result<Staged> {
        let (mut header, written) = (self.header.clone(), self.written.read());
        let has_long_pages = written.directory.len() > self.pages * ENTRY;
        header.has_long =
            has_long_pages || stats.iter().any(|table| table.long_positions(header.contents.metric) > 0);
        if header.has_long && !has_long_pages && header.codec != Codec::Derived {
            return Err(self.damaged("its long distances were not written"));
        }
        let stats: Vec<u8> = stats.iter().flat_map(|table| table.to_bytes(header.contents.metric)).collect();
        let mut end = written.length;
        for (section, bytes) in [
            (&mut header.model, model),
            (&mut header.directory, &written.directory),
            (&mut header.stats, &stats),
        ] {
            self.write(end, bytes)?;
            *section = Section { range: end..end + bytes.len() as u64, checksum: crc32fast::hash(bytes) };
            end = section.range.end;
        }
        self.write(0, &header.to_bytes())?;
        drop(written);
        Ok(self.staged)
    }

    fn read_back(&self, number: usize) -> Result<Page> {
        let place = entry_range(&self.written.read().directory[number * ENTRY..][..ENTRY]);
        let bytes =
            read_at(self.staged.file(), place).map_err(Error::io("read", self.staged.destination()))?;
        Ok(Page { number, bytes })
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut file = self.staged.file();
        let written: io::Result<()> = file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes));
        written.map_err(Error::io("write", self.staged.destination()))
    }
}

impl PlanePages for PackWriter {
    fn read_coded(
        &self,
        pages: Range<usize>,
        take: &mut dyn FnMut(usize, &[u8]) -> Option<()>,
    ) -> Result<()> {
        for number in pages {
            self.read_back(number)?
                .chunks(self.id)
                .and_then(|bytes| take(number, bytes))
                .ok_or_else(|| self.misshapen())?;
        }
        Ok(())
    }
}

impl Pages for PackWriter {
    fn decode(&self, number: usize) -> Result<Vec<u8>> {
        let page = self.read_back(number)?;
        let values = page
            .chunks(self.id)
            .and_then(|own| fast::decompress(Processor::chosen(), own, self.width, usize::MAX));
        values.ok_or_else(|| self.misshapen())
    }

    fn damaged(&self, how: &str) -> Error {
        Error::damaged(self.staged.destination(), how)
    }

    fn misshapen(&self) -> Error {
        self.damaged("a page changed just after it was written")
    }
}
