//! `IDxcVersionInfo` and `IDxcVersionInfo2`.

use crate::ffi::{Guid, Out, Raw, Status, guard, task_copy};

pub const INTERFACES: &[Guid] =
    &[Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e), Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83)];

/// The version of DXC whose behaviour is followed, since programs choose their flags by it.
pub extern "system" fn version(_: Raw, major: Out<u32>, minor: Out<u32>) -> Status {
    guard(|| major.set(1).and(minor.set(9)))
}

pub extern "system" fn flags(_: Raw, flags: Out<u32>) -> Status {
    guard(|| flags.set(0))
}

/// Programs put the commit in the keys of their shader caches, so it is our own version.
pub extern "system" fn commit(_: Raw, count: Out<u32>, hash: Out<*mut u8>) -> Status {
    guard(|| {
        count.set(0)?;
        hash.set(std::ptr::null_mut())?;
        hash.set(task_copy(concat!("hlslc-", env!("CARGO_PKG_VERSION"), "\0").as_bytes())?)
    })
}
