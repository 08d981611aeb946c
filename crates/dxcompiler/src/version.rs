//! `IDxcVersionInfo`, `IDxcVersionInfo2` and `IDxcVersionInfo3`.

use hlslc_container::debug::CompilerVersion;

use crate::ffi::{Class, Guid, Interface, Out, Outcome, Status, This, guard, methods, task_copy};

pub const NUMBERS: &[Guid] =
    &[Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e), Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83)];
pub const DESCRIPTION: &[Guid] = &[Guid::new(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e)];

pub trait Versioned {
    fn version(&self) -> CompilerVersion {
        hlslc::driver::compiler_version()
    }
}

/// `IDxcVersionInfo2` for a class.
macro_rules! numbers {
    ($class:ty) => {
        Interface(
            $crate::version::NUMBERS,
            methods! {
                for $class;
                GetVersion(Out<u32>, Out<u32>) -> Status = $crate::version::version;
                GetFlags(Out<u32>) -> Status = $crate::version::flags;
                GetCommitInfo(Out<u32>, Out<*mut u8>) -> Status = $crate::version::commit;
            },
        )
    };
}

/// `IDxcVersionInfo3` for a class.
macro_rules! description {
    ($class:ty) => {
        Interface(
            $crate::version::DESCRIPTION,
            methods! {
                for $class;
                GetCustomVersionString(Out<*mut u8>) -> Status = $crate::version::describe;
            },
        )
    };
}
pub(crate) use {description, numbers};

/// The version of the compiler that wrote a PDB.
impl Versioned for CompilerVersion {
    fn version(&self) -> CompilerVersion {
        self.clone()
    }
}

impl Class for CompilerVersion {
    const INTERFACES: &'static [Interface] = &[numbers!(CompilerVersion), description!(CompilerVersion)];
}

fn give_text(out: &Out<*mut u8>, text: &str) -> Outcome {
    // This finds a null `out` before anything is allocated.
    out.set(std::ptr::null_mut())?;
    out.set(task_copy(&[text.as_bytes(), &[0]].concat())?)
}

pub extern "system" fn version<T: Versioned>(this: This<T>, major: Out<u32>, minor: Out<u32>) -> Status {
    guard(|| major.set(this.version().major.into()).and(minor.set(this.version().minor.into())))
}

pub extern "system" fn flags<T: Versioned>(this: This<T>, flags: Out<u32>) -> Status {
    guard(|| flags.set(this.version().flags))
}

pub extern "system" fn commit<T: Versioned>(this: This<T>, count: Out<u32>, hash: Out<*mut u8>) -> Status {
    guard(|| count.set(this.version().commit_count).and_then(|()| give_text(&hash, &this.version().commit)))
}

pub extern "system" fn describe<T: Versioned>(this: This<T>, out: Out<*mut u8>) -> Status {
    guard(|| give_text(&out, &this.version().description))
}
