//! Compressing and checking one page.

use std::cell::RefCell;
use std::io;

use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, find_frame_compressed_size, get_frame_content_size};

use crate::{Error, Result};

/// A page is compressed in pieces of this many values, so that a probe decodes only one of them.
const PIECE: usize = 32 << 10;

const LEVEL: i32 = 1;
/// Among so few different values, a shorter match costs more time and bytes than it saves.
const SHORTEST_MATCH: u32 = 7;

thread_local! {
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> = const { RefCell::new(None) };
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// How a pack holds its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    /// As zstd frames.
    Zstd = 0,
    /// Not at all: a value follows from those one move later.
    Derived = 1,
    /// Range coded under a model, which is smaller than zstd and too slow for the engine.
    Modelled = 2,
}

impl Codec {
    pub(super) fn from_byte(byte: u8) -> Option<Codec> {
        [Codec::Zstd, Codec::Derived, Codec::Modelled].into_iter().find(|&codec| codec as u8 == byte)
    }

    /// How many values are coded together.
    pub(super) fn piece(self) -> usize {
        if self == Codec::Modelled { super::model::PIECE } else { PIECE }
    }
}

/// Anything that pages can be read from.
pub(crate) trait Pages: Sync + Send {
    /// The values of a page.
    fn decode(&self, page: usize) -> Result<Vec<u8>>;

    /// The error for a file that is damaged in this way.
    fn damaged(&self, how: &str) -> Error;
}

/// A page as it is stored: a checksum and the pieces, or nothing if it has no values.
pub(crate) struct Page {
    pub(super) number: usize,
    pub(super) bytes: Vec<u8>,
}

impl Page {
    /// `pack` is the identity of the pack and its model.
    pub(super) fn encode(pack: u32, number: usize, values: &[u8]) -> io::Result<Page> {
        let mut pieces = Vec::new();
        COMPRESSOR.with_borrow_mut(|slot| -> io::Result<()> {
            let compressor = match slot {
                Some(compressor) => compressor,
                None => slot.insert(compressor()?),
            };
            for piece in values.chunks(PIECE) {
                pieces.extend(compressor.compress(piece)?);
            }
            Ok(())
        })?;
        Ok(Page::seal(pack, number, &pieces))
    }

    pub(super) fn seal(pack: u32, number: usize, pieces: &[u8]) -> Page {
        let checksum = checksum(pack, number, pieces).to_le_bytes();
        Page { number, bytes: if pieces.is_empty() { Vec::new() } else { [&checksum, pieces].concat() } }
    }

    /// The compressed pieces, if the checksum holds.
    pub(super) fn pieces(&self, pack: u32) -> Option<&[u8]> {
        match self.bytes.split_first_chunk() {
            Some((&stored, pieces)) => {
                (stored == checksum(pack, self.number, pieces).to_le_bytes()).then_some(pieces)
            }
            None => self.bytes.is_empty().then_some(&[]),
        }
    }
}

fn compressor() -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(LEVEL)?;
    compressor.set_parameter(CParameter::MinMatch(SHORTEST_MATCH))?;
    Ok(compressor)
}

/// Covers the page's pack and place too, so that a sound page in the wrong place fails.
fn checksum(pack: u32, number: usize, pieces: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(pack);
    hasher.update(&(number as u64).to_le_bytes());
    hasher.update(pieces);
    hasher.finalize()
}

/// The frames of a page's pieces.
pub(super) fn frames(mut pieces: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || pieces.split_off(..find_frame_compressed_size(pieces).ok()?))
}

/// The values in some frames that follow each other.
pub(super) fn decompress(pieces: &[u8]) -> Option<Vec<u8>> {
    let sizes =
        frames(pieces).map(|frame| get_frame_content_size(frame).ok()?.filter(|&size| size <= PIECE as u64));
    let mut values = Vec::with_capacity(sizes.sum::<Option<u64>>()? as usize);
    DECOMPRESSOR
        .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(pieces, &mut values))
        .ok()?;
    Some(values)
}
