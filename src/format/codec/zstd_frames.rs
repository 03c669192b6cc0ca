//! The fast codec of format version 1, which is only read: a zstd frame for each chunk.

use std::cell::RefCell;

use zstd::bulk::Decompressor;
use zstd::zstd_safe::{find_frame_compressed_size, get_frame_content_size};

/// The values of a chunk.
pub(crate) const CHUNK: usize = 32 << 10;

thread_local! {
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// The frames of a page's chunks.
pub(crate) fn frames(mut chunks: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || chunks.split_off(..find_frame_compressed_size(chunks).ok()?))
}

/// The values in some frames that follow each other, unless they claim to be more than `most`.
pub(crate) fn decompress(chunks: &[u8], most: usize) -> Option<Vec<u8>> {
    let sizes =
        frames(chunks).map(|frame| get_frame_content_size(frame).ok()?.filter(|&size| size <= CHUNK as u64));
    let mut values =
        Vec::with_capacity(sizes.sum::<Option<u64>>().filter(|&size| size <= most as u64)? as usize);
    DECOMPRESSOR
        .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(chunks, &mut values))
        .ok()?;
    Some(values)
}
