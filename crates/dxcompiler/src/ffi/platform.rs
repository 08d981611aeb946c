//! Memory that the caller frees, with the functions that DXC's headers name for each system.

use std::ffi::c_void;

use widestring::{WideChar, WideString};

use super::{Outcome, Status};

#[cfg(windows)]
#[cfg_attr(target_arch = "x86", link(name = "ole32", kind = "raw-dylib", import_name_type = "undecorated"))]
#[cfg_attr(not(target_arch = "x86"), link(name = "ole32", kind = "raw-dylib"))]
unsafe extern "system" {
    #[link_name = "CoTaskMemAlloc"]
    safe fn task_allocate(size: usize) -> *mut c_void;
}

#[cfg(windows)]
#[cfg_attr(target_arch = "x86", link(name = "oleaut32", kind = "raw-dylib", import_name_type = "undecorated"))]
#[cfg_attr(not(target_arch = "x86"), link(name = "oleaut32", kind = "raw-dylib"))]
unsafe extern "system" {
    fn SysAllocStringLen(start: *const WideChar, length: u32) -> *mut WideChar;
}

#[cfg(not(windows))]
unsafe extern "C" {
    #[link_name = "malloc"]
    safe fn task_allocate(size: usize) -> *mut c_void;
}

/// A copy that the caller frees with `CoTaskMemFree`.
pub fn task_copy<T: Copy>(items: &[T]) -> Outcome<*mut T> {
    let copy = task_allocate(size_of_val(items)).cast::<T>();
    if copy.is_null() {
        return Err(Status::OUT_OF_MEMORY);
    }
    // SAFETY: it has just been allocated with this size.
    unsafe { copy.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(copy)
}

/// A `BSTR`, which the caller frees with `SysFreeString`.
#[repr(transparent)]
pub struct BasicString(*mut WideChar);

impl BasicString {
    pub const NULL: BasicString = BasicString(std::ptr::null_mut());

    #[cfg(windows)]
    pub fn new(text: &str) -> Outcome<BasicString> {
        let units = WideString::from_str(text);
        // SAFETY: it has that many units.
        let copy = unsafe { SysAllocStringLen(units.as_ptr(), units.len() as u32) };
        if copy.is_null() { Err(Status::OUT_OF_MEMORY) } else { Ok(BasicString(copy)) }
    }

    /// The text follows its size in bytes, which is as wide as a character here.
    #[cfg(not(windows))]
    pub fn new(text: &str) -> Outcome<BasicString> {
        let units = WideString::from_str(text).into_vec();
        let size = size_of_val(&units[..]) as WideChar;
        Ok(BasicString(task_copy(&[&[size], &units[..], &[0]].concat())?.wrapping_add(1)))
    }
}
