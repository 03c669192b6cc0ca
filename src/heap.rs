//! Telling the system what the heap needs of it.
#![allow(unsafe_code)]

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Unmaps the memory that has been freed. glibc keeps it for the thread that had it, where it would
/// count against the budget while other threads, or the next job's arrays, take more.
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is not allocated, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Asks for huge pages for some memory that will be read at random. Without them that is only slower.
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), expect(unused_variables))]
pub(crate) fn prefer_huge_pages<T>(memory: &[T]) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the pages lie within the slice, and this advice changes nothing that they hold.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast_mut().cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}
