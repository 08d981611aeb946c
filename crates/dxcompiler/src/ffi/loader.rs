//! Keeping this library in the process, whatever `FreeLibrary` or `dlclose` is later told.

use std::ffi::c_void;
use std::sync::LazyLock;

/// False if the system's loader does not know the library, as when a program has mapped it by itself.
pub fn keep_library_loaded() -> bool {
    static IS_KEPT: LazyLock<bool> = LazyLock::new(|| pin((&raw const IS_KEPT).cast()));
    *IS_KEPT
}

#[cfg(windows)]
fn pin(address: *const c_void) -> bool {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: &mut *mut c_void) -> i32;
    }
    // SAFETY: with `FROM_ADDRESS`, the address is only compared.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, address, &mut std::ptr::null_mut()) != 0 }
}

#[cfg(not(windows))]
fn pin(address: *const c_void) -> bool {
    // SAFETY: `Dl_info` is only pointers, and `dladdr` fills in the name when it succeeds.
    unsafe {
        let mut library: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address, &mut library) != 0
            && !libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE).is_null()
    }
}
