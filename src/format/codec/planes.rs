//! The codec of planes, whose bytes docs/internals/formats.md defines.
//!
//! Neighbouring labels and lineups mostly have the same value. So each run is predicted from an earlier one, and only
//! the bytes that differ are stored. A subtable is decoded several times for each time that it is written, so there is
//! no code for those bytes that a vector could not unpack at once.

use fearless_simd::{Simd, SimdBase, SimdMask, mask8x64, u8x64};

use super::fast;
use crate::format::planes::runs::{
    load_runs, one_after_another, packing, rows_with_any, spreading, store_runs,
};
use crate::format::planes::{FEW_RUNS, LANES, PageBand, PlaneOrder, PlanePage, RUNS};
use crate::processor::{Processor, vectorised};

/// The bytes of a band in the outline: the gap before it, its set of rows, and a tag for each run.
const OUTLINE: usize = 4 + 8 + RUNS / 2;
/// The parts of a tag: where the prediction comes from, whether the rows are differences, and whether any is a miss.
const SOURCE: u8 = 3;
const BY_ROWS: u8 = 4;
const HAS_MISSES: u8 = 8;

/// The runs that a band is predicted from. The second of each pair tells whether a position is lost or illegal, which
/// is where its two bits are equal.
struct Predictor<S: Simd> {
    simd: S,
    /// Two pairs of zeros, the band's own so far, and those of the band before with our rows.
    pairs: [[u8x64<S>; 2]; 2 + RUNS],
    rows: u64,
}

impl<S: Simd> Predictor<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Predictor { simd, pairs: [[u8x64::splat(simd, 0); 2]; 2 + RUNS], rows: 0 }
    }

    /// Goes to a band of `N` runs with a set of rows.
    #[inline(always)]
    fn next_band<const N: usize>(&mut self, rows: u64) {
        let picks = one_after_another(spreading(self.simd, self.rows), packing(self.simd, rows));
        for pair in 2..2 + N / 2 {
            let [first, second] = self.pairs[pair];
            self.pairs[pair + RUNS / 2] =
                [first.swizzle_dyn_precise(picks), second.swizzle_dyn_precise(picks)];
        }
        self.rows = rows;
    }

    /// The prediction for one run of a pair. That of the second needs the first.
    #[inline(always)]
    fn predict(&self, pair: usize, plane: usize, tag: u8) -> u8x64<S> {
        let [high, equal] = &self.pairs[[0, pair + 1, pair, pair + 2 + RUNS / 2][usize::from(tag & SOURCE)]];
        if plane == 0 { *high } else { *equal & !(*high ^ self.pairs[pair + 2][0]) }
    }
}

/// Each byte moved so many rows on, with zeros before them.
#[inline(always)]
fn shifted<S: Simd>(simd: S, run: u8x64<S>, rows: u8) -> u8x64<S> {
    run.swizzle_dyn_precise(spreading(simd, u64::MAX) - rows)
}

/// The bytes of a page whose bands have so many runs. Its own go on for a vector.
pub(crate) fn compress(processor: Processor, page: &PlanePage, runs: usize) -> Vec<u8> {
    if page.bands.is_empty() {
        return Vec::new();
    }
    let (mut outline, mut masks, mut misses) =
        (Vec::new(), vec![0; page.bytes.len() / 8 + 24], vec![0; page.bytes.len()]);
    let lengths = vectorised!(processor, |simd| match runs {
        FEW_RUNS => encode::<_, FEW_RUNS>(simd, page, &mut outline, [&mut masks, &mut misses]),
        _ => encode::<_, RUNS>(simd, page, &mut outline, [&mut masks, &mut misses]),
    });
    let (mut bytes, outline) = (Vec::new(), fast::compress(processor, &outline, OUTLINE));
    for length in [outline.len(), lengths[0]] {
        leb128::write::unsigned(&mut bytes, length as u64).expect("writing to memory succeeds");
    }
    [&bytes, &outline, &masks[..lengths[0]], &misses[..lengths[1]]].concat()
}

/// Tells how many bytes of the masks and of the misses it has filled.
#[inline(always)]
fn encode<S: Simd, const N: usize>(
    simd: S,
    page: &PlanePage,
    outline: &mut Vec<u8>,
    [masks, misses]: [&mut [u8]; 2],
) -> [usize; 2] {
    let (mut predictor, mut next, mut missed) = (Predictor::new(simd), 0, 0);
    let (mut bits, mut unwritten) = (0, 0u64);
    for band in &page.bands {
        let (count, mut tags) = (band.rows.count_ones(), [0; RUNS / 2]);
        let (runs, own) =
            (load_runs::<S, N>(simd, &page.bytes[band.start..], count), u64::MAX >> (64 - count));
        predictor.next_band::<N>(band.rows);
        for pair in 0..N / 2 {
            predictor.pairs[pair + 2] = [runs[2 * pair], !(runs[2 * pair] ^ runs[2 * pair + 1])];
        }
        for (pair, tags) in tags.iter_mut().enumerate().take(N / 2) {
            for plane in 0..2 {
                let (run, mut best) = (predictor.pairs[pair + 2][plane], u32::MAX);
                // The other two ways seldom have the fewest misses.
                for tag in [0, 1, 2, 3, BY_ROWS, BY_ROWS | 3] {
                    let wrong = run ^ predictor.predict(pair, plane, tag);
                    let wrong = if tag & BY_ROWS == 0 { wrong } else { wrong ^ shifted(simd, wrong, 1) };
                    best = best.min((rows_with_any(wrong) & own).count_ones() << 8 | u32::from(tag));
                }
                let wrong = run ^ predictor.predict(pair, plane, best as u8);
                let wrong =
                    wrong ^ shifted(simd, wrong, if best as u8 & BY_ROWS == 0 { LANES as u8 } else { 1 });
                let mask = rows_with_any(wrong) & own;
                wrong
                    .compress(mask8x64::from_bitmask(simd, mask))
                    .store_slice(&mut misses[missed..missed + LANES]);
                missed += mask.count_ones() as usize;
                let both = u128::from(unwritten) | u128::from(mask) << (bits % 8);
                masks[bits / 8..][..16].copy_from_slice(&both.to_le_bytes());
                let length = if mask == 0 { 0 } else { count as usize };
                (unwritten, bits) = ((both >> ((bits % 8 + length) / 8 * 8)) as u64, bits + length);
                *tags |= (best as u8 | if mask == 0 { 0 } else { HAS_MISSES }) << (4 * plane);
            }
        }
        outline.extend((band.number - next).to_le_bytes());
        outline.extend(band.rows.to_le_bytes());
        outline.extend(tags);
        next = band.number + 1;
    }
    [bits.div_ceil(8), missed]
}

/// Adds the bands of one of a pack's pages to some others, unless its bytes make no sense.
pub(crate) fn decompress(
    processor: Processor,
    mut bytes: &[u8],
    order: &PlaneOrder,
    page: &mut PlanePage,
) -> Option<()> {
    if bytes.is_empty() {
        return Some(());
    }
    let mut length = || usize::try_from(leb128::read::unsigned(&mut bytes).ok()?).ok();
    let (outline, masks) = (length()?, length()?);
    let outline =
        fast::decompress(processor, bytes.split_off(..outline)?, OUTLINE, OUTLINE * order.bands_a_page())?;
    let (outline @ [_, ..], []) = outline.as_chunks::<OUTLINE>() else { return None };
    let (first, mut next, mut end) = (page.bands.len(), 0u32, page.bytes.len());
    for band in outline {
        let (number, rows) = (
            next.checked_add(u32::from_le_bytes(*band.first_chunk()?))?,
            u64::from_le_bytes(*band[4..].first_chunk()?),
        );
        (rows != 0 && (number as usize) < order.bands_a_page()).then_some(())?;
        page.bands.push(PageBand { number, start: end, rows });
        (next, end) = (number + 1, end + order.waiters.runs * rows.count_ones() as usize);
    }
    page.bytes.resize(end + LANES, 0);
    let (bands, padded) = ((&page.bands[first..], outline), [bytes, &[0; LANES]].concat());
    let used = vectorised!(processor, |simd| match order.waiters.runs {
        FEW_RUNS => decode::<_, FEW_RUNS>(simd, bands, &padded, masks, &mut page.bytes),
        _ => decode::<_, RUNS>(simd, bands, &padded, masks, &mut page.bytes),
    });
    page.bytes.truncate(end);
    (used? == [masks, bytes.len()]).then_some(())
}

/// The `coded` bytes have the masks, from `missed` on the misses, and a vector more. Tells where those two have ended.
#[inline(always)]
fn decode<S: Simd, const N: usize>(
    simd: S,
    (bands, outline): (&[PageBand], &[[u8; OUTLINE]]),
    coded: &[u8],
    mut missed: usize,
    bytes: &mut [u8],
) -> Option<[usize; 2]> {
    let (mut predictor, mut bits) = (Predictor::new(simd), 0);
    for (band, outline) in bands.iter().zip(outline) {
        let (count, mut runs) = (band.rows.count_ones(), [u8x64::splat(simd, 0); N]);
        predictor.next_band::<N>(band.rows);
        for pair in 0..N / 2 {
            for plane in 0..2 {
                let tag = outline[12 + pair] >> (4 * plane);
                let mut run = predictor.predict(pair, plane, tag);
                if tag & HAS_MISSES != 0 {
                    let mask = (u128::from_le_bytes(*coded.get(bits / 8..)?.first_chunk()?) >> (bits % 8))
                        as u64
                        & u64::MAX >> (64 - count);
                    let mut wrong = u8x64::load_array_ref(simd, coded.get(missed..)?.first_chunk()?)
                        .expand(mask8x64::from_bitmask(simd, mask));
                    (bits, missed) = (bits + count as usize, missed + mask.count_ones() as usize);
                    if tag & BY_ROWS != 0 {
                        for rows in [1, 2, 4, 8, 16, 32] {
                            wrong ^= shifted(simd, wrong, rows);
                        }
                    }
                    run ^= wrong;
                }
                predictor.pairs[pair + 2][plane] = run;
            }
            let [high, equal] = predictor.pairs[pair + 2];
            [runs[2 * pair], runs[2 * pair + 1]] = [high, !(high ^ equal)];
        }
        store_runs(&runs, &mut bytes[band.start..], count);
    }
    Some([bits.div_ceil(8), missed])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::TableSet;
    use crate::{Board, Configuration, Metric, PawnRanks, Pieces};

    fn order(name: &str) -> PlaneOrder {
        let (Configuration { white, black }, board) = (name.parse().unwrap(), Board::default());
        let (pieces, metric, pawn_ranks) = (Pieces::ALL, Metric::Wdl, PawnRanks::All);
        PlaneOrder::new(
            &TableSet {
                board,
                rules: crate::Rules::of(board),
                pieces,
                metric,
                pawn_ranks,
                movers: vec![white],
                others: vec![black],
            },
            7,
        )
    }

    /// Its bytes mostly repeat earlier ones, so that each prediction is used.
    fn random_page(runs: usize, random: &mut fastrand::Rng) -> PlanePage {
        let (mut page, mut number) = (PlanePage::default(), 0);
        for _ in 0..random.usize(1..30) {
            let rows = [u64::MAX, 1 << random.u32(..64), random.u64(1..)][random.usize(..3)];
            let (count, start) = (rows.count_ones() as usize, page.bytes.len());
            let (distance, changes) =
                ([1, 2 * count, 4 * count, runs * count][random.usize(..4)], random.u8(..));
            page.bands.push(PageBand { number, start, rows });
            for at in start..start + runs * count {
                let earlier = at.checked_sub(distance).map_or(0, |at| page.bytes[at]);
                page.bytes.push(if random.u8(..) < changes / 4 { random.u8(..) } else { earlier });
            }
            number += random.u32(1..4);
        }
        page
    }

    #[test]
    fn every_kernel_writes_the_same_bytes_and_reads_only_those_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        for order in [order("KRvK"), order("KRvKN")].iter().cycle().take(24) {
            let page = random_page(order.waiters.runs, &mut random);
            let padded = PlanePage { bytes: [&page.bytes[..], &[7; LANES]].concat(), ..page.clone() };
            let coded = compress(Processor::chosen(), &padded, order.waiters.runs);
            for processor in Processor::available() {
                let read = |bytes: &[u8]| {
                    let mut page = PlanePage::default();
                    decompress(processor, bytes, order, &mut page).map(|()| page)
                };
                assert_eq!(compress(processor, &padded, order.waiters.runs), coded, "{processor:?}");
                assert_eq!(read(&coded).as_ref(), Some(&page), "{processor:?}");
                assert_eq!(read(&coded[..random.usize(1..coded.len())]), None);
                assert_eq!(read(&[&coded[..], &[0]].concat()), None);
            }
        }
    }
}
