//! The few operations on 64 lanes that the engine is written in, for each kind of processor.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod transpose;

pub(crate) use transpose::transpose;

use crate::Result;
use crate::index::subsets::{self, BitOps};
use crate::processor::Extension;

/// The lanes of a vector, one byte each.
pub(crate) const LANES: usize = 64;
/// The lanes that every processor shuffles in one instruction.
pub(crate) const NARROW: usize = 16;

/// For each lane of a result, the lane of the source that it takes, if any.
pub(crate) type Picks = [Option<u8>; LANES];

/// Holding a kernel proves that the processor has its instructions.
pub(crate) trait Kernel: BitOps + Copy + Send + Sync {
    type Vector: Copy;
    /// A yes or no for each lane.
    type Mask: Copy + Send + Sync;
    /// [`Picks`] in the form that [`Kernel::pull`] takes.
    type Shuffle: Copy + Send + Sync;

    /// About what a [`Kernel::pull`] takes, and a [`Kernel::pack`], to choose between ways of moving bytes.
    const CYCLES_A_PULL: usize;
    const CYCLES_A_PACKING: usize;
    /// Whether a shuffle that changes nothing costs less than a second loop for the moves that need none.
    const SHUFFLES_FREELY: bool = Self::CYCLES_A_PULL <= 2;

    /// Runs `work` with the kernel's instructions enabled. That only reaches code that is inlined
    /// into it, which is why the engine's inner functions are `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn shuffle(picks: &Picks) -> Self::Shuffle;
    fn splat(self, byte: u8) -> Self::Vector;
    fn load(self, bytes: &[u8; LANES]) -> Self::Vector;
    fn store(self, bytes: &mut [u8; LANES], vector: Self::Vector);
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The maximum of `best` and the picked lanes of `source`: one move, in every lane at once.
    fn pull(self, best: Self::Vector, source: &[u8; LANES], shuffle: &Self::Shuffle) -> Self::Vector;
    /// Turns the best of the children's bytes into the position's own: `255 - best`, plus one
    /// from a draw upwards.
    fn negate(self, best: Self::Vector) -> Self::Vector;
    /// 255 less each byte.
    fn not(self, vector: Self::Vector) -> Self::Vector;
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Mask;
    fn select(self, mask: Self::Mask, yes: Self::Vector, no: Self::Vector) -> Self::Vector;
    fn bits(self, mask: Self::Mask) -> u64;
    fn mask(self, bits: u64) -> Self::Mask;

    /// [`Kernel::pull`] for a shuffle that stays within this many lanes.
    #[inline(always)]
    fn pull_within(
        self,
        _width: usize,
        best: Self::Vector,
        source: &[u8; LANES],
        shuffle: &Self::Shuffle,
    ) -> Self::Vector {
        self.pull(best, source, shuffle)
    }

    /// Some lanes of a vector, and zeros in the others.
    #[inline(always)]
    fn keep(self, lanes: Self::Mask, vector: Self::Vector) -> Self::Vector {
        self.select(lanes, vector, self.splat(0))
    }

    /// The maximum of `best` and some lanes of `source`, all within this many.
    #[inline(always)]
    fn pull_masked(
        self,
        _width: usize,
        best: Self::Vector,
        source: &[u8; LANES],
        lanes: Self::Mask,
    ) -> Self::Vector {
        self.max(best, self.keep(lanes, self.load(source)))
    }

    #[inline(always)]
    fn differ(self, a: Self::Vector, b: Self::Vector) -> bool {
        self.bits(self.equal(a, b)) != u64::MAX
    }

    /// Loads a power of two of lanes, up to a whole vector, and zeros after them.
    #[inline(always)]
    fn load_part(self, bytes: &[u8]) -> Self::Vector {
        if let Some(whole) = bytes.first_chunk() {
            return self.load(whole);
        }
        let mut padded = [0; LANES];
        copy_part(&mut padded, bytes, bytes.len());
        self.load(&padded)
    }

    /// Stores the first lanes: a power of two of them, up to a whole vector.
    #[inline(always)]
    fn store_part(self, bytes: &mut [u8], vector: Self::Vector) {
        if let Some(whole) = bytes.first_chunk_mut() {
            return self.store(whole, vector);
        }
        let mut padded = [0; LANES];
        self.store(&mut padded, vector);
        copy_part(bytes, &padded, bytes.len());
    }

    /// Stores some lanes one after another. The bytes after them are left with any values.
    #[inline(always)]
    fn pack(self, vector: Self::Vector, lanes: u64, packed: &mut [u8; LANES]) {
        let mut bytes = [0; LANES];
        self.store(&mut bytes, vector);
        packed.iter_mut().zip(subsets::ones(lanes)).for_each(|(byte, lane)| *byte = bytes[lane % LANES]);
    }

    /// The inverse of [`Kernel::pack`], with zeros in the other lanes.
    #[inline(always)]
    fn unpack(self, packed: &[u8; LANES], lanes: u64) -> Self::Vector {
        let mut bytes = [0; LANES];
        packed.iter().zip(subsets::ones(lanes)).for_each(|(&byte, lane)| bytes[lane % LANES] = byte);
        self.load(&bytes)
    }
}

/// The usual lengths are spelled out, since a copy of a known length needs no call.
#[inline(always)]
pub(crate) fn copy_part(to: &mut [u8], from: &[u8], length: usize) {
    match length {
        1 => to[0] = from[0],
        4 => to[..4].copy_from_slice(&from[..4]),
        16 => to[..16].copy_from_slice(&from[..16]),
        32 => to[..32].copy_from_slice(&from[..32]),
        _ => to[..length].copy_from_slice(&from[..length]),
    }
}

/// The vector at an offset, or one of zeros if the bytes end before it does.
///
/// It does not branch, because whether a row can make a move is as good as random.
#[inline(always)]
pub(crate) fn window_or_zeros(bytes: &[u8], at: usize) -> &[u8; LANES] {
    #[repr(align(64))]
    struct Aligned([u8; LANES]);
    static ZEROS: Aligned = Aligned([0; LANES]);

    let is_inside = at < bytes.len().saturating_sub(LANES - 1);
    let start = std::hint::select_unpredictable(is_inside, bytes.as_ptr().wrapping_add(at), ZEROS.0.as_ptr());
    // SAFETY: either way, 64 bytes from `start` on belong to memory that outlives the result.
    unsafe { &*start.cast() }
}

/// Hints that the byte at an offset will soon be read. Only x86-64 has a stable way to do so.
#[inline(always)]
pub(crate) fn prefetch(start: *const u8, at: usize) {
    let _address = start.wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which does not fault on any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Work that is written once, for any kernel.
pub(crate) trait KernelWork {
    type Output;

    fn with<K: Kernel>(self, kernel: K) -> Self::Output;
}

/// A kernel that this processor can run: it is made only from what was detected.
#[derive(Clone, Copy)]
pub(crate) struct KernelChoice(Extension);

impl KernelChoice {
    #[cfg(test)]
    pub(crate) fn available() -> impl Iterator<Item = KernelChoice> {
        Extension::available().map(KernelChoice)
    }

    /// The kernel that `MINITB_KERNEL` names, or else the fastest.
    pub(crate) fn from_environment() -> Result<KernelChoice> {
        Extension::from_environment().map(KernelChoice)
    }

    pub(crate) fn run<T: KernelWork>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Extension::Avx512 => task.with(avx512::Avx512::DETECTED),
            #[cfg(target_arch = "x86_64")]
            Extension::Avx2 => task.with(avx2::Avx2::DETECTED),
            Extension::Portable => task.with(portable::Portable),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    struct AgainstPlainCode;

    impl KernelWork for AgainstPlainCode {
        type Output = ();

        fn with<K: Kernel>(self, k: K) {
            let mut random = fastrand::Rng::with_seed(1);
            let bytes = |vector| {
                let mut bytes = [0; LANES];
                k.store(&mut bytes, vector);
                bytes
            };
            for round in 0..500 {
                let (a, b): ([u8; LANES], [u8; LANES]) =
                    (from_fn(|_| random.u8(..)), from_fn(|_| random.u8(..)));
                // In every other round the lanes stay in their quarters.
                let reach = [LANES, NARROW][round % 2];
                let picks: Picks =
                    from_fn(|i| random.bool().then(|| (i - i % reach + random.usize(..reach)) as u8));
                let (x, y, bits, part) = (k.load(&a), k.load(&b), random.u64(..), 1 << (round % 7));

                let pulled = from_fn(|i| a[i].max(picks[i].map_or(0, |lane| b[usize::from(lane)])));
                assert_eq!(bytes(k.pull(x, &b, &K::shuffle(&picks))), pulled);
                let within =
                    K::shuffle(&from_fn(|i| picks[i].filter(|_| i < part).map(|lane| lane % part as u8)));
                assert_eq!(bytes(k.pull_within(part, x, &b, &within)), bytes(k.pull(x, &b, &within)));
                let some = bits >> (LANES - part);
                let masked = from_fn(|i| a[i].max(b[i] * (some >> i & 1) as u8));
                assert_eq!(bytes(k.pull_masked(part, x, &b, k.mask(some))), masked);
                assert_eq!(bytes(k.keep(k.mask(bits), x)), from_fn(|i| a[i] * (bits >> i & 1) as u8));
                assert_eq!(bytes(k.max(x, y)), from_fn(|i| a[i].max(b[i])));
                assert_eq!(bytes(k.not(x)), a.map(|byte| !byte));
                assert!(k.differ(x, y) && !k.differ(x, x));
                assert_eq!(bytes(k.negate(x)), a.map(|best| !best + best / 128));
                assert_eq!(
                    bytes(k.select(k.mask(bits), x, y)),
                    from_fn(|i| [b[i], a[i]][bits as usize >> i & 1])
                );
                assert_eq!(k.bits(k.equal(k.select(k.mask(bits), x, k.load(&a.map(|n| !n))), x)), bits);
                assert_eq!(bytes(k.load_part(&a[..part])), from_fn(|i| if i < part { a[i] } else { 0 }));
                let mut stored = b;
                k.store_part(&mut stored[..part], x);
                assert_eq!(stored, from_fn(|i| if i < part { a[i] } else { b[i] }));
                let mut packed = [0; LANES];
                k.pack(x, bits, &mut packed);
                assert!(packed.iter().zip(subsets::ones(bits)).all(|(&byte, lane)| byte == a[lane]));
                assert_eq!(bytes(k.unpack(&packed, bits)), from_fn(|i| a[i] * (bits >> i & 1) as u8));
                let subset = bits & random.u64(..);
                assert_eq!(k.extract(subset, bits), subsets::extract(subset, bits));
                assert_eq!(k.deposit(k.extract(subset, bits), bits), subset);
            }
        }
    }

    #[test]
    fn each_kernel_of_this_processor_agrees_with_plain_code() {
        KernelChoice::available().for_each(|choice| choice.run(AgainstPlainCode));
    }
}
