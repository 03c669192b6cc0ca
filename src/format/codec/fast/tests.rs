use fastrand::Rng;

use super::*;

/// Values of which about `changes` in 256 are new, while the others repeat those at some distance.
fn page(random: &mut Rng, length: usize, width: usize, alphabet: usize, changes: u32) -> Vec<u8> {
    let (mut values, mut distance, lowest) = (Vec::<u8>::new(), 1, random.u8(..));
    for at in 0..length {
        if at % 200 == 0 {
            distance = [1, 2, 4, 16, 64, 1024, width, 2 * width, 4 * width][random.usize(..9)].max(1);
        }
        let earlier = at.checked_sub(distance).filter(|_| random.u32(..256) >= changes);
        let new = lowest.wrapping_add(random.usize(..alphabet) as u8);
        values.push(earlier.map_or(new, |earlier| values[earlier]));
    }
    values
}

/// Returns the bytes, on which all instructions must agree.
fn round_trip(values: &[u8], width: usize) -> Vec<u8> {
    let bytes = compress(Processor::chosen(), values, width);
    let case = format!("{} values in rows of {width}", values.len());
    for processor in Processor::available() {
        assert!(compress(processor, values, width) == bytes, "{processor:?}, {case}");
        assert!(
            decompress(processor, &bytes, width, values.len()).as_deref() == Some(values),
            "{processor:?}, {case}"
        );
    }
    bytes
}

#[test]
fn the_example_of_the_documentation_has_its_bytes() {
    let mut values = [1, 2, 128, 128].repeat(16);
    values[62] = 1;
    assert_eq!(
        round_trip(&values, 4),
        [13, 0, 64, 0, 1, 0x81, 1, 0x0f, 0x40, 1, 0x60, 0x10, 0x18, 0x15, 0x90]
    );
}

/// Stored tables depend on the bytes, and a round trip would not notice if they changed.
#[test]
fn a_long_page_has_the_same_bytes_everywhere() {
    let values: Vec<u8> =
        (0..40_000u32).map(|n| (n % 12 * (n / 500 % 5) + n * n % 1009 / 900) as u8).collect();
    let bytes = round_trip(&values, 12);
    let hash = bytes.iter().fold(0u32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!((bytes.len(), hash), (9570, 556_787_358));
}

#[test]
fn pages_of_all_shapes_come_back() {
    let mut random = Rng::with_seed(1);
    for length in (0..140).chain([511, 512, 4097, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK + 77]) {
        for (alphabet, changes) in [(1, 0), (2, 1), (5, 20), (40, 128), (256, 256)] {
            let width = [0, 1, 3, 4, 12, 16, 131, 256, 4096, 1 << 16][random.usize(..10)];
            round_trip(&page(&mut random, length, width, alphabet, changes), width);
        }
    }
}

#[test]
fn every_distance_within_a_strip_and_beyond_comes_back() {
    let mut random = Rng::with_seed(2);
    for width in 1..=130 {
        round_trip(&page(&mut random, 3000, width, 30, 25), width);
    }
}

#[test]
fn rare_values_get_words_that_are_short_enough() {
    // Fibonacci's numbers as counts ask for words of up to 13 bits.
    let (mut misses, mut counts) = (Vec::new(), (32, 32));
    for value in 0..14 {
        misses.extend(vec![value; counts.0]);
        counts = (counts.1, counts.0 + counts.1);
    }
    let (mut bytes, mut decoded) = (Vec::new(), vec![0; misses.len()]);
    vectorised!(Processor::chosen(), |simd| huffman::write(simd, &misses, &mut bytes));
    assert_eq!(MissReader::new().read(&bytes, &mut decoded), Some(()));
    assert!(decoded == misses);
}

#[test]
fn a_page_of_one_value_takes_a_few_bytes() {
    assert!(round_trip(&[], 4).is_empty());
    for value in [0, 128, 255] {
        assert!(round_trip(&[value; CHUNK], 4).len() < 16);
    }
}

#[test]
fn chunks_are_decoded_alone() {
    let values = page(&mut Rng::with_seed(4), 2 * CHUNK + 500, 20, 9, 60);
    let bytes = compress(Processor::chosen(), &values, 20);
    assert_eq!(chunks(&bytes).count(), 3);
    for (chunk, expected) in chunks(&bytes).zip(values.chunks(CHUNK)) {
        assert!(decompress(Processor::chosen(), chunk, 20, CHUNK).unwrap() == expected);
    }
    assert_eq!(decompress(Processor::chosen(), &bytes, 20, values.len() - 1), None);
}

#[test]
fn a_chunk_that_is_cut_short_or_goes_on_is_refused() {
    let mut bytes = round_trip(&page(&mut Rng::with_seed(5), 700, 4, 20, 40), 4);
    let whole = bytes.len();
    bytes.push(0);
    for length in (2..=whole + 1).filter(|&length| length != whole) {
        let mut changed = bytes[..length].to_vec();
        assert_eq!(decompress(Processor::chosen(), &changed, 4, CHUNK), None);
        changed[..2].copy_from_slice(&(length as u16 - 2).to_le_bytes());
        assert_eq!(decompress(Processor::chosen(), &changed, 4, CHUNK), None);
    }
}

#[test]
fn damaged_chunks_give_the_same_on_all_instructions_and_never_too_much() {
    let mut random = Rng::with_seed(6);
    for _ in 0..200 {
        let (length, alphabet, changes) = (random.usize(1..2000), random.usize(1..60), 1 << random.u32(..9));
        let sound = round_trip(&page(&mut random, length, 12, alphabet, changes), 12);
        for _ in 0..30 {
            let mut bytes = sound.clone();
            for _ in 0..random.usize(1..4) {
                bytes[random.usize(..sound.len())] ^= random.u8(1..);
            }
            let width = [12, 0, usize::MAX][random.usize(..3)];
            let first = decompress(Processor::chosen(), &bytes, width, 3000);
            assert!(first.as_ref().is_none_or(|values| values.len() <= 3000));
            assert!(
                Processor::available().all(|processor| decompress(processor, &bytes, width, 3000) == first)
            );
        }
    }
}
