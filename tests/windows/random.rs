//! `bcryptprimitives.dll`, from which Rust's standard library takes random bytes, for a Wine that lacks it.

#![no_std]

#[cfg_attr(target_arch = "x86", link(name = "advapi32", kind = "raw-dylib", import_name_type = "undecorated"))]
#[cfg_attr(not(target_arch = "x86"), link(name = "advapi32", kind = "raw-dylib"))]
unsafe extern "system" {
    #[link_name = "SystemFunction036"]
    fn RtlGenRandom(bytes: *mut u8, length: u32) -> bool;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn ProcessPrng(bytes: *mut u8, length: usize) -> i32 {
    // SAFETY: the caller gave this length.
    (length <= u32::MAX as usize && unsafe { RtlGenRandom(bytes, length as u32) }) as i32
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
