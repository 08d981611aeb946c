//! The foreign interface: COM objects, and the pointers that callers pass.
//!
//! Every `unsafe` block here relies on the caller keeping to DXC's documented contract: a pointer is null, or valid
//! for its stated length until the call returns.

mod foreign;
mod loader;
mod memory;
mod object;
mod platform;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use foreign::{Heap, Lent, Made, Unknown};
pub use loader::keep_library_loaded;
pub use memory::{Buffer, Bytes, List, Out, Raw, Text, WideText};
pub(crate) use object::methods;
pub use object::{Child, Class, Interface, Table, This, add_reference, create, query_interface, release};
pub use platform::{BasicString, task_copy};

/// DXC's headers make `BOOL` C++'s `bool` outside Windows. The return value is a whole word either way.
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = u8;

/// An `HRESULT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(u32);

impl Status {
    pub const OK: Status = Status(0);
    pub const FALSE: Status = Status(1);
    pub const NOT_IMPLEMENTED: Status = Status(0x8000_4001);
    pub const NO_INTERFACE: Status = Status(0x8000_4002);
    pub const NULL_POINTER: Status = Status(0x8000_4003);
    pub const FAILED: Status = Status(0x8000_4005);
    pub const OUT_OF_BOUNDS: Status = Status(0x8000_000b);
    pub const INVALID_FUNCTION: Status = Status(0x8003_0001);
    pub const ACCESS_DENIED: Status = Status(0x8003_0005);
    pub const FILE_NOT_FOUND: Status = Status(0x8007_0002);
    pub const OUT_OF_MEMORY: Status = Status(0x8007_000e);
    pub const INVALID_ARGUMENT: Status = Status(0x8007_0057);
    pub const NOT_FOUND: Status = Status(0x8007_0490);
    pub const NOT_LOADED: Status = Status(0x8007_139f);
    pub const NOT_VERIFIED: Status = Status(0x80aa_0009);
    pub const BAD_CONTAINER: Status = Status(0x80aa_000d);
    pub const DUPLICATE_PART: Status = Status(0x80aa_0011);
    pub const MISSING_PART: Status = Status(0x80aa_0012);
    pub const BAD_ROOT_SIGNATURE: Status = Status(0x80aa_0014);

    /// `SUCCEEDED`, which `S_FALSE` passes too.
    pub fn is_success(self) -> bool {
        self.0.cast_signed() >= 0
    }
}

pub type Outcome<T = ()> = Result<T, Status>;

/// Runs a method's body, so that no panic reaches the caller.
pub fn guard(body: impl FnOnce() -> Outcome) -> Status {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Status::FAILED)).err().unwrap_or(Status::OK)
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From its digits as they are usually written.
    pub const fn new(digits: u128) -> Guid {
        Guid((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, (digits as u64).to_be_bytes())
    }
}
