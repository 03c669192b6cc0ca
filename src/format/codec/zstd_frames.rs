//! Reading zstd frames: a pack's model is one, and format version 1 had one for each chunk.

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The values of a chunk.
pub(crate) const CHUNK: usize = 32 << 10;

/// The decoder allocates the window that a frame asks for, and none of ours is nearly this long.
const LONGEST_WINDOW: u64 = 8 << 20;

/// The frames of a page's chunks.
pub(crate) fn frames(mut chunks: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || chunks.split_off(..frame_length(chunks)?))
}

/// The values in some frames that follow each other, unless they are malformed or more than `most`.
pub(crate) fn decompress(mut chunks: &[u8], most: usize) -> Option<Vec<u8>> {
    let mut values = Vec::new();
    while !chunks.is_empty() {
        values.append(&mut take_frame(&mut chunks, CHUNK.min(most - values.len()))?);
    }
    Some(values)
}

/// Decodes the frame at the front of `input`, unless it holds more than `most` bytes or not what it claims.
pub(super) fn take_frame(input: &mut &[u8], most: usize) -> Option<Vec<u8>> {
    let mut decoder = FrameDecoder::new();
    decoder.set_max_window_size(LONGEST_WINDOW);
    decoder.init(&mut *input).ok()?;
    let is_whole = decoder.decode_blocks(input, BlockDecodingStrategy::UptoBytes(most + 1)).ok()?;
    decoder
        .collect()
        .filter(|all| is_whole && all.len() <= most && all.len() as u64 == decoder.content_size())
}

/// The length of the first frame, from its headers alone (RFC 8878, section 3.1.1). The decoder could tell it
/// only by decoding the frame.
fn frame_length(bytes: &[u8]) -> Option<usize> {
    let flags = usize::from(*bytes.get(4)?);
    let (is_single_segment, has_checksum) = (flags >> 5 & 1, flags >> 2 & 1);
    let (dictionary, content_size) = ([0, 1, 2, 4][flags & 3], [is_single_segment, 2, 4, 8][flags >> 6]);
    let mut end = 6 - is_single_segment + dictionary + content_size;
    loop {
        let &[low, middle, high] = bytes.get(end..)?.first_chunk()?;
        let block = u32::from_le_bytes([low, middle, high, 0]) as usize;
        let (is_last, is_run) = (block & 1 == 1, block >> 1 & 3 == 1);
        end += 3 + if is_run { 1 } else { block >> 3 };
        if is_last {
            return Some(end + 4 * has_checksum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frames_of_the_c_library_are_found_and_decoded_within_bounds() {
        let mut noise = vec![0; 300];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        let chunks = [vec![7; CHUNK], noise.repeat(100), noise, vec![1]];
        let coded = chunks.each_ref().map(|chunk| zstd::bulk::compress(chunk, 3).unwrap());
        let (page, values) = (coded.concat(), chunks.concat());
        assert!(frames(&page).eq(&coded));
        assert!(decompress(&page, values.len()).unwrap() == values);
        assert_eq!(decompress(&page, values.len() - 1), None);
        assert_eq!(decompress(&page[..page.len() - 1], values.len()), None);
        assert_eq!(decompress(&zstd::bulk::compress(&[7; CHUNK + 1], 3).unwrap(), usize::MAX), None);
    }
}
