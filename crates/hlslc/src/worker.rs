//! The threads that compile. Whatever the caller's thread is like, they have room for the deepest program that the
//! compiler's limits allow, and compute as IEEE 754 does by default.

use std::thread::{self, JoinHandle, Scope, ScopedJoinHandle};

/// Only the pages that a compilation touches take memory.
const STACK_BYTES: usize = 120 << 20;

/// Starts the work on such a thread.
pub fn spawn_worker<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>, String> {
    builder().spawn_scoped(scope, with_default_floats(work)).map_err(not_started)
}

/// The same, for a thread that may outlive the call.
pub fn spawn_free_worker(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, String> {
    builder().spawn(with_default_floats(work)).map_err(not_started)
}

fn builder() -> thread::Builder {
    thread::Builder::new().name("hlslc".into()).stack_size(STACK_BYTES)
}

fn not_started(error: std::io::Error) -> String {
    format!("cannot start a thread: {error}")
}

fn with_default_floats<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    || {
        reset_floating_point();
        work()
    }
}

/// Does the work on a thread of its own, and waits for it. WebAssembly has no threads, and one floating-point mode.
pub fn on_worker<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    thread::scope(|scope| spawn_worker(scope, work)?.join().map_err(|_| "internal compiler error".to_owned()))
}

/// A thread inherits its creator's floating-point mode. Engines turn on traps, which would end the process when a
/// constant is folded, and flush denormals or round another way, which would change the constant.
#[allow(unsafe_code)]
fn reset_floating_point() {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        const ALL_TRAPS_MASKED: u32 = 0x1f80;
        const X87_DEFAULT: u16 = 0x037f;
        // SAFETY: these are the modes that Rust assumes, and only this thread's change.
        unsafe {
            std::arch::asm!("ldmxcsr [{}]", "fldcw [{}]", in(reg) &ALL_TRAPS_MASKED, in(reg) &X87_DEFAULT, options(nostack));
        }
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: this is the mode that Rust assumes, and only this thread's changes.
    unsafe {
        std::arch::asm!("msr fpcr, xzr", options(nostack));
    }
}
