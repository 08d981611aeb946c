//! Threads with room for the deepest program that the compiler's limits allow, whatever stack the caller has.

use std::thread;

/// Only the pages that a compilation touches take memory.
pub(crate) const STACK_BYTES: usize = 120 << 20;

pub(crate) fn large_stack() -> thread::Builder {
    thread::Builder::new().name("hlslc".into()).stack_size(STACK_BYTES)
}

/// Does the work on a thread of its own, and waits for it.
pub(crate) fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    thread::scope(|scope| {
        let worker =
            large_stack().spawn_scoped(scope, work).map_err(|error| format!("cannot start a thread: {error}"))?;
        worker.join().map_err(|_| "internal compiler error".to_owned())
    })
}
