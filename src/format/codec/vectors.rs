//! Choosing among a codec's kernels, of which it has one for each kind of processor.

use crate::processor::Extension;

/// Vector instructions. It is made only from what was detected, so it proves that the processor has them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors(pub(super) Extension);

impl Vectors {
    pub(crate) fn chosen() -> Vectors {
        Vectors(Extension::chosen())
    }

    #[cfg(test)]
    pub(crate) fn available() -> impl Iterator<Item = Vectors> {
        Extension::available().map(Vectors)
    }
}

/// Calls the function of that name in the caller's module `avx512`, `avx2` or `portable`.
macro_rules! dispatch {
    ($vectors:expr, $function:ident $arguments:tt) => {
        match $vectors.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx512 => unsafe { avx512::$function $arguments },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx2 => unsafe { avx2::$function $arguments },
            Extension::Portable => portable::$function $arguments,
        }
    };
}
pub(super) use dispatch;
