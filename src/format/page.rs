//! A page as it is stored, under its checksum.

use crate::{Error, Result};

/// Anything that pages can be read from.
pub(crate) trait Pages: Sync + Send {
    /// The values of a page.
    fn decode(&self, page: usize) -> Result<Vec<u8>>;

    /// The error for a file that is damaged in this way.
    fn damaged(&self, how: &str) -> Error;

    /// That for one whose pages do not fit its tables.
    fn misshapen(&self) -> Error {
        self.damaged("a page does not have one value for each legal position")
    }
}

/// A page as it is stored: a checksum and the chunks, or nothing if it has no values.
pub(crate) struct Page {
    pub(crate) number: usize,
    pub(crate) bytes: Vec<u8>,
}

impl Page {
    /// `pack` is the identity of the pack and its model.
    pub(crate) fn seal(pack: u32, number: usize, chunks: &[u8]) -> Page {
        let checksum = checksum(pack, number, chunks).to_le_bytes();
        Page { number, bytes: if chunks.is_empty() { Vec::new() } else { [&checksum, chunks].concat() } }
    }

    /// The compressed chunks, if the checksum holds.
    pub(crate) fn chunks(&self, pack: u32) -> Option<&[u8]> {
        match self.bytes.split_first_chunk() {
            Some((&stored, chunks)) => {
                (stored == checksum(pack, self.number, chunks).to_le_bytes()).then_some(chunks)
            }
            None => self.bytes.is_empty().then_some(&[]),
        }
    }
}

/// Covers the page's pack and place too, so that a sound page in the wrong place fails.
fn checksum(pack: u32, number: usize, chunks: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(pack);
    hasher.update(&(number as u64).to_le_bytes());
    hasher.update(chunks);
    hasher.finalize()
}
