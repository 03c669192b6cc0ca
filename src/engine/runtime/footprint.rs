//! The ways to solve a batch, and how much memory each takes.

use super::batch_size::BatchSize;
use super::byte_footprint::ByteFootprint;
use super::plane_footprint::PlaneFootprint;
use crate::engine::layout::KingLanes;
use crate::format::{Codec, TableSet};
use crate::index::Numbering;

/// How a batch is solved. Those that suit a metric all give the same files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Bytes(KingLanes),
    /// A frugal one takes several times as long, to do without the lists that it does not need.
    Planes {
        is_frugal: bool,
    },
}

impl Method {
    /// Those that suit a batch, the plainest first.
    pub(crate) fn all(batch: &TableSet) -> Vec<Method> {
        match Codec::solved(batch.metric) {
            Codec::Planes => [false, true].map(|is_frugal| Method::Planes { is_frugal }).to_vec(),
            _ => KingLanes::ALL.map(Method::Bytes).to_vec(),
        }
    }
}

/// The size of a batch's rows.
#[derive(Clone, Copy)]
pub(crate) enum RowSizes {
    Bytes(ByteFootprint),
    Planes(PlaneFootprint),
}

/// How large a batch is with one method.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) method: Method,
    pub(crate) size: BatchSize,
    pub(crate) rows: RowSizes,
}

impl Footprint {
    /// One for each of [`Method::all`]. `numbering` is that of the batch's class.
    pub(crate) fn choices(batch: &TableSet, numbering: &Numbering) -> impl Iterator<Item = Footprint> {
        let size = BatchSize::of(batch, numbering);
        Method::all(batch).into_iter().map(move |method| {
            let rows = match method {
                Method::Bytes(lanes) => RowSizes::Bytes(ByteFootprint::new(lanes, batch, size)),
                Method::Planes { is_frugal } => RowSizes::Planes(PlaneFootprint::new(batch, is_frugal)),
            };
            Footprint { method, size, rows }
        })
    }

    /// That of the plainest.
    pub(crate) fn of(batch: &TableSet, numbering: &Numbering) -> Footprint {
        Footprint::choices(batch, numbering).next().expect("there is a method")
    }

    /// The one of some that takes the least memory.
    pub(crate) fn smallest(choices: impl IntoIterator<Item = Footprint>) -> Footprint {
        choices.into_iter().min_by_key(|footprint| footprint.memory(1)).expect("there is a method")
    }

    /// The bytes of both sides' values in a slice.
    pub(crate) fn slice_bytes(&self) -> u128 {
        match &self.rows {
            RowSizes::Bytes(bytes) => bytes.slice_bytes(),
            RowSizes::Planes(planes) => planes.slice_bytes() as u128,
        }
    }

    /// How many of the threads can share a slice.
    pub(crate) fn threads(&self, all: usize) -> u128 {
        match &self.rows {
            RowSizes::Bytes(bytes) => bytes.threads(all),
            RowSizes::Planes(planes) => (all as u128).min(planes.most_threads() as u128),
        }
    }

    /// The memory that solving takes.
    pub(crate) fn memory(&self, threads: usize) -> u128 {
        match &self.rows {
            RowSizes::Bytes(bytes) => bytes.memory(threads),
            RowSizes::Planes(planes) => {
                (planes.shared_bytes() + self.threads(threads) as f64 * planes.bytes_a_thread()) as u128
            }
        }
    }

    /// What each thread that takes part adds to that.
    pub(crate) fn memory_a_thread(&self) -> u128 {
        match &self.rows {
            RowSizes::Bytes(bytes) => bytes.memory_a_thread(),
            RowSizes::Planes(planes) => planes.bytes_a_thread() as u128,
        }
    }
}
