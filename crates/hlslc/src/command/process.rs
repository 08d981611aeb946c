//! Prepares the command's own process. A compilation is over so soon that page faults and a new thread are much of it.

use crate::stack::with_large_stack;

/// Does the work on a large stack.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        glibc::keep_heap_in_large_pages();
        if glibc::grow_main_stack() {
            return Ok(work());
        }
    }
    with_large_stack(work)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod glibc {
    use crate::stack::STACK_BYTES;

    /// The most that glibc will serve from its heap instead of mapping afresh.
    const HEAP_BYTES: usize = 32 << 20;
    /// Clearing a large page would cost a small compilation more than it saves.
    const SMALL_PAGE_BYTES: usize = 256 << 10;
    const LARGE_PAGE: usize = 2 << 20;

    /// Only advice: if any of it is refused, compiling is slower.
    pub fn keep_heap_in_large_pages() {
        // SAFETY: no other thread runs yet, and the advice changes no memory's contents.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, HEAP_BYTES as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * HEAP_BYTES as i32);
            libc::mallopt(libc::M_TOP_PAD, HEAP_BYTES as i32);
            let probe = libc::malloc(SMALL_PAGE_BYTES);
            let start = (probe as usize + SMALL_PAGE_BYTES).next_multiple_of(LARGE_PAGE);
            libc::free(probe);
            if !probe.is_null() && libc::sbrk(0) as usize > start {
                libc::madvise(start as _, libc::sbrk(0) as usize - start, libc::MADV_HUGEPAGE);
                // This is never touched or freed, so the heap goes on just before the first large page.
                std::hint::black_box(libc::malloc(start - SMALL_PAGE_BYTES - probe as usize));
                // Nearly every compilation uses these, and one call costs less than a fault for each.
                libc::madvise((start - SMALL_PAGE_BYTES) as _, SMALL_PAGE_BYTES, libc::MADV_POPULATE_WRITE);
            }
        }
    }

    /// Linux leaves at least 128 MiB for the main stack to grow into, whatever the limit was at the start.
    pub fn grow_main_stack() -> bool {
        let (mut limit, wanted) = (libc::rlimit { rlim_cur: 0, rlim_max: 0 }, STACK_BYTES as libc::rlim_t);
        // SAFETY: both calls take a pointer to a limit that outlives them.
        unsafe {
            libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0
                && (limit.rlim_cur >= wanted
                    || libc::setrlimit(libc::RLIMIT_STACK, &libc::rlimit { rlim_cur: wanted, ..limit }) == 0)
        }
    }
}
