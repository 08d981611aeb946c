//! `IDxcVersionInfo` and `IDxcVersionInfo2`.

use crate::ffi::{Guid, Out, Status, This, guard, task_copy};

pub const INTERFACES: &[Guid] =
    &[Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e), Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83)];

/// `IDxcVersionInfo2` for a class.
macro_rules! interface {
    ($class:ty) => {
        Interface(
            $crate::version::INTERFACES,
            methods! {
                for $class;
                GetVersion(Out<u32>, Out<u32>) -> Status = $crate::version::version;
                GetFlags(Out<u32>) -> Status = $crate::version::flags;
                GetCommitInfo(Out<u32>, Out<*mut u8>) -> Status = $crate::version::commit;
            },
        )
    };
}
pub(crate) use interface;

/// Programs take DXC 1.n to compile Shader Model 6.n, and ask for the newest that the device has too.
pub extern "system" fn version<T>(_: This<T>, major: Out<u32>, minor: Out<u32>) -> Status {
    guard(|| major.set(1).and(minor.set(hlslc::driver::NEWEST_MODEL.into())))
}

pub extern "system" fn flags<T>(_: This<T>, flags: Out<u32>) -> Status {
    guard(|| flags.set(0))
}

/// Programs put the commit in the keys of their shader caches, so it is our own version.
pub extern "system" fn commit<T>(_: This<T>, count: Out<u32>, hash: Out<*mut u8>) -> Status {
    guard(|| {
        count.set(0)?;
        hash.set(std::ptr::null_mut())?;
        hash.set(task_copy(concat!("hlslc-", env!("CARGO_PKG_VERSION"), "\0").as_bytes())?)
    })
}
