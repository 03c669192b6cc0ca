//! Choosing how the bytes get between a file's rows and a block.

use super::shuffles::{Shuffles, Transport};
use crate::engine::kernel::{Kernel, LANES, NARROW};
use crate::format::Layout;
use crate::index::NonChecking;

/// The most entries of a geometry that are shuffled as a whole.
pub(super) const MOST_WHOLE: usize = 1024;
const CYCLES_A_TRANSPOSITION: usize = 60;

/// For the mover and for the other side: each stored label's part of a lane's offset, if it is wanted.
pub(super) type Offsets = [Vec<Option<u32>>; 2];

/// A way to move the bytes.
pub(super) enum Method<K: Kernel> {
    /// Shuffles between the block and all rows, legal or not. The sets tell which of those lanes are stored.
    Whole(NonChecking, Shuffles<K>),
    /// Shuffles for one row, repeated for each.
    ByRows(Shuffles<K>),
    /// Squares of 16 rows and 16 columns are turned over, since the block has each row as a column.
    Transposed(Vec<Band>),
}

/// The rows whose lanes lie side by side in a block.
pub(super) struct Band {
    pub(super) offset: usize,
    /// For each lane, the place of the mover's label; one past the last where there is none.
    movers: [u32; NARROW],
}

impl Band {
    /// Where its rows begin, given that for each label of the mover.
    #[inline(always)]
    pub(super) fn starts(&self, all: &[usize]) -> [usize; NARROW] {
        let mut starts = [0; NARROW];
        starts.iter_mut().zip(self.movers).for_each(|(start, mover)| *start = all[mover as usize]);
        starts
    }
}

impl<K: Kernel> Method<K> {
    /// The fastest. `orient` makes a transport from a byte's offset in the block and that in the rows.
    pub(super) fn choose(layout: &Layout, offsets: &Offsets, orient: fn(u32, u32) -> Transport) -> Method<K> {
        let wanted = |side: usize| (0..).zip(&offsets[side]).filter_map(|(place, &at)| Some((place, at?)));
        let (height, width) = (layout.movers.len(), layout.others.len());

        let mut row: Vec<Transport> = wanted(1).map(|(column, at)| orient(at, column)).collect();
        // About half of the rows are legal.
        let by_rows = wanted(0).count().div_ceil(2) * (Shuffles::<K>::cost(&mut row) + 6) + 20;
        let bands = bands(wanted(0).collect(), height as u32);
        let transposed = bands.len() * width.div_ceil(NARROW) * CYCLES_A_TRANSPOSITION + height + 20;

        if height * width <= MOST_WHOLE {
            let of_row = |(row, start): (u32, u32)| {
                wanted(1).map(move |(column, at)| orient(start + at, row * width as u32 + column))
            };
            let mut all: Vec<Transport> = wanted(0).flat_map(of_row).collect();
            let packing = K::CYCLES_A_PACKING * (height * width).div_ceil(LANES);
            if Shuffles::<K>::cost(&mut all) + packing < by_rows.min(transposed) {
                let lanes = (0..height * width).map(|lane| (lane, layout.movers.all()[lane / width]));
                let stored = NonChecking::new(layout.movers.officers(), height * width, lanes);
                return Method::Whole(stored, Shuffles::new(&all));
            }
        }
        if by_rows <= transposed { Method::ByRows(Shuffles::new(&row)) } else { Method::Transposed(bands) }
    }
}

fn bands(mut movers: Vec<(u32, u32)>, none: u32) -> Vec<Band> {
    movers.sort_unstable_by_key(|&(_, at)| at);
    let start = |&(_, at): &(u32, u32)| at as usize / NARROW * NARROW;
    let band = |lanes: &[(u32, u32)]| {
        let mut band = Band { offset: start(&lanes[0]), movers: [none; NARROW] };
        lanes.iter().for_each(|&(mover, at)| band.movers[at as usize % NARROW] = mover);
        band
    };
    movers.chunk_by(|a, b| start(a) == start(b)).map(band).collect()
}
