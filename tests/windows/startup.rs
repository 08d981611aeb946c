//! What a Rust program needs of Microsoft's static C runtime, which may not be had outside Visual Studio: entry points,
//! and the directory of thread-local storage. Everything else comes from DLLs. Only test builds are linked with this.

#![no_std]

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null;

unsafe extern "C" {
    /// Rust's reads the command line from Windows, and not from its arguments.
    fn main(count: c_int, arguments: *const *const c_char) -> c_int;
    fn exit(status: c_int) -> !;
}

#[unsafe(no_mangle)]
extern "C" fn mainCRTStartup() -> ! {
    // SAFETY: this is the program's first code, and `main` takes no arguments from it.
    unsafe { exit(main(0, null())) }
}

#[unsafe(no_mangle)]
extern "system" fn DllMainCRTStartup(_module: *const c_void, _reason: u32, _reserved: *const c_void) -> i32 {
    1
}

/// `IMAGE_TLS_DIRECTORY`.
#[repr(C)]
struct ThreadLocalDirectory {
    start: *const u8,
    end: *const u8,
    index: *const u32,
    callbacks: *const usize,
    zero_fill: u32,
    characteristics: u32,
}

// SAFETY: only the loader follows the pointers.
unsafe impl Sync for ThreadLocalDirectory {}

// The linker sorts sections by what follows the `$`, so each pair encloses what the program adds.
#[unsafe(link_section = ".tls")]
static mut VARIABLES_START: u8 = 0;
#[unsafe(link_section = ".tls$ZZZ")]
static mut VARIABLES_END: u8 = 0;
#[unsafe(link_section = ".CRT$XLA")]
static BEFORE_CALLBACKS: usize = 0;
#[used]
#[unsafe(link_section = ".CRT$XLZ")]
static AFTER_CALLBACKS: usize = 0;

#[unsafe(no_mangle)]
static mut _tls_index: u32 = 0;

#[unsafe(no_mangle)]
static _tls_used: ThreadLocalDirectory = ThreadLocalDirectory {
    start: &raw const VARIABLES_START,
    end: &raw const VARIABLES_END,
    index: &raw const _tls_index,
    callbacks: (&raw const BEFORE_CALLBACKS).wrapping_add(1),
    zero_fill: 0,
    characteristics: 0,
};

// Where a thread's environment block keeps its thread-local storage.
#[cfg(target_arch = "x86")]
core::arch::global_asm!(".globl __tls_array", ".set __tls_array, 0x2c");

/// Code with floating point refers to this, and never reads it.
#[unsafe(no_mangle)]
static _fltused: c_int = 0;

/// A panic is thrown as a C++ exception, whose type points to the methods of `std::type_info`. None is called.
#[unsafe(export_name = "\x01??_7type_info@@6B@")]
static TYPE_INFO_METHODS: usize = 0;
