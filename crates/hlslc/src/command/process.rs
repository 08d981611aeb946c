//! Prepares the command's own process. A compilation is over so soon that page faults and a new thread are much of it.

use crate::stack::with_large_stack;

/// Does the work on a large stack.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        glibc::map_code_in_large_pages();
        glibc::keep_freed_memory();
        glibc::use_large_pages();
        if glibc::grow_main_stack() {
            return Ok(work());
        }
    }
    with_large_stack(work)
}

/// For a thread that will compile, since each has a heap of its own.
pub fn prepare_thread() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::use_large_pages();
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod glibc {
    use std::time::UNIX_EPOCH;

    use crate::stack::STACK_BYTES;

    /// The most that glibc will serve from its heap instead of mapping afresh.
    const HEAP_BYTES: usize = 32 << 20;
    /// Clearing a large page would cost a small compilation more than it saves.
    const SMALL_PAGE_BYTES: usize = 128 << 10;
    /// More than the heap starts with, so that asking for it makes the heap grow.
    const PROBE_BYTES: usize = 256 << 10;
    const LARGE_PAGE: usize = 2 << 20;
    const RUNS_PER_REQUEST: u32 = 31;

    unsafe extern "C" {
        /// The linker puts these at the start of the executable and at the end of its code.
        static __ehdr_start: u8;
        static etext: u8;
    }

    /// Asks the kernel to cache the executable in large pages, so that this run and later ones map it with two faults
    /// instead of dozens. Where the kernel, the file system or the linker's layout does not allow it, nothing changes.
    pub fn map_code_in_large_pages() {
        // The request interrupts every processor even when there is nothing to do, and its effect outlasts the process.
        if !UNIX_EPOCH.elapsed().is_ok_and(|now| now.subsec_micros().is_multiple_of(RUNS_PER_REQUEST)) {
            return;
        }
        let start = (&raw const __ehdr_start as usize).next_multiple_of(LARGE_PAGE);
        let length = (&raw const etext as usize).saturating_sub(start) / LARGE_PAGE * LARGE_PAGE;
        // SAFETY: the advice changes no memory's contents.
        unsafe { libc::madvise(start as _, length, libc::MADV_COLLAPSE) };
    }

    pub fn keep_freed_memory() {
        // SAFETY: these only set parameters of the allocator, and no other thread runs yet.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, HEAP_BYTES as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * HEAP_BYTES as i32);
            libc::mallopt(libc::M_TOP_PAD, HEAP_BYTES as i32);
        }
    }

    /// Only advice, for this thread's heap: if any of it is refused, compiling is slower.
    pub fn use_large_pages() {
        // SAFETY: the advice changes no memory's contents, and only the address of the freed block is used.
        unsafe {
            let probe = libc::malloc(PROBE_BYTES);
            if probe.is_null() {
                return;
            }
            let start = (probe as usize + SMALL_PAGE_BYTES).next_multiple_of(LARGE_PAGE);
            libc::free(probe);
            libc::madvise(start as _, HEAP_BYTES - LARGE_PAGE, libc::MADV_HUGEPAGE);
            // This is never touched or freed, so the heap goes on just before the first large page.
            std::hint::black_box(libc::malloc(start - SMALL_PAGE_BYTES - probe as usize));
            // Nearly every compilation uses these, and one call costs less than a fault for each.
            libc::madvise((start - SMALL_PAGE_BYTES) as _, SMALL_PAGE_BYTES, libc::MADV_POPULATE_WRITE);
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
