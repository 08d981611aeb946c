//! References to COM objects, ours or the caller's, and calls of their methods.

use std::ffi::{c_ulong, c_void};
use std::mem::{ManuallyDrop, transmute_copy};
use std::ptr::NonNull;

use widestring::{WideCString, WideChar};

use super::{Bool, Bytes, Guid, Method, Outcome, Raw, Status};
use crate::blob;

type Address = NonNull<*const Method>;

/// One counted reference.
#[repr(transparent)]
pub struct Unknown(Address);

/// An object that the caller passes without giving up its reference, or null.
#[repr(transparent)]
pub struct Lent(ManuallyDrop<Option<Unknown>>);

impl Lent {
    pub fn get(&self) -> Outcome<&Unknown> {
        self.0.as_ref().ok_or(Status::INVALID_ARGUMENT)
    }
}

impl Unknown {
    /// # Safety
    /// `address` is a COM interface, and one of its references is given up.
    pub(super) unsafe fn adopt(address: Address) -> Unknown {
        Unknown(address)
    }

    /// # Safety
    /// `F` is the type of the method in that slot.
    unsafe fn method<F>(&self, slot: usize) -> F {
        // SAFETY: an interface starts with the address of its table.
        unsafe { transmute_copy(&*self.0.read().add(slot)) }
    }

    pub fn query(&self, interface: &Guid) -> Option<Unknown> {
        let mut found = None;
        // SAFETY: every interface starts with `QueryInterface`.
        let call: extern "system" fn(Address, &Guid, &mut Option<Address>) -> Status = unsafe { self.method(0) };
        (call(self.0, interface, &mut found) == Status::OK).then_some(found?).map(Unknown)
    }

    /// The contents of an `IDxcBlob`, which they keep alive.
    pub fn blob_bytes(&self) -> Bytes {
        // SAFETY: these are `GetBufferPointer` and `GetBufferSize`, and the memory lives as long as the blob.
        unsafe {
            let start: extern "system" fn(Address) -> *mut u8 = self.method(3);
            let length: extern "system" fn(Address) -> usize = self.method(4);
            Bytes::owned_by(start(self.0), length(self.0), Box::new(self.clone()))
        }
    }

    /// The code page of an `IDxcBlob`, or zero.
    pub fn blob_code_page(&self) -> u32 {
        let Some(encoded) = self.query(&blob::ENCODING) else { return 0 };
        // A whole word has room for either size of `BOOL`.
        let (mut is_known, mut code_page) = (0_u32, 0);
        // SAFETY: this is `IDxcBlobEncoding::GetEncoding`.
        let call: extern "system" fn(Address, *mut Bool, &mut u32) -> Status = unsafe { encoded.method(5) };
        if call(encoded.0, (&raw mut is_known).cast(), &mut code_page) == Status::OK && is_known != 0 {
            code_page
        } else {
            0
        }
    }

    /// Asks an `IDxcIncludeHandler` for a file.
    pub fn load_source(&self, path: &str) -> Option<Unknown> {
        let (path, mut blob) = (WideCString::from_str(path).ok()?, None);
        // SAFETY: this is `LoadSource`.
        let call: extern "system" fn(Address, *const WideChar, &mut Option<Address>) -> Status =
            unsafe { self.method(3) };
        (call(self.0, path.as_ptr(), &mut blob) == Status::OK).then_some(blob?).map(Unknown)
    }

    /// Takes over memory that this `IMalloc` allocated.
    pub fn take_allocation(&self, start: Raw, length: u32) -> Bytes {
        struct Allocation(Unknown, *mut c_void);
        impl Drop for Allocation {
            fn drop(&mut self) {
                // SAFETY: this is `IMalloc::Free`.
                let free: extern "system" fn(Address, *mut c_void) = unsafe { self.0.method(5) };
                free(self.0.0, self.1);
            }
        }
        // SAFETY: the memory is ours until it is freed.
        unsafe { Bytes::owned_by(start.0.cast(), length as usize, Box::new(Allocation(self.clone(), start.0))) }
    }

    fn count(&self, slot: usize) {
        // SAFETY: `AddRef` and `Release` both have this type.
        let call: extern "system" fn(Address) -> c_ulong = unsafe { self.method(slot) };
        call(self.0);
    }
}

impl Clone for Unknown {
    fn clone(&self) -> Unknown {
        self.count(1);
        Unknown(self.0)
    }
}

impl Drop for Unknown {
    fn drop(&mut self) {
        self.count(2);
    }
}
