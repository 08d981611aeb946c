//! References to COM objects, ours or the caller's, and calls of their methods.

use std::ffi::{c_ulong, c_void};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use widestring::{WideCString, WideChar};

use super::{Bool, Bytes, Class, Guid, Out, Outcome, Raw, Status, Table};
use crate::blob;

type Address = NonNull<Table>;

/// `IUnknown`.
#[repr(C)]
struct UnknownMethods {
    query_interface: extern "system" fn(Address, &Guid, &mut Option<Address>) -> Status,
    add_reference: extern "system" fn(Address) -> c_ulong,
    release: extern "system" fn(Address) -> c_ulong,
}

/// `IDxcBlob`.
#[repr(C)]
struct BlobMethods {
    unknown: UnknownMethods,
    address: extern "system" fn(Address) -> *mut u8,
    size: extern "system" fn(Address) -> usize,
}

/// `IDxcBlobEncoding`.
#[repr(C)]
struct EncodedBlobMethods {
    blob: BlobMethods,
    encoding: extern "system" fn(Address, *mut Bool, &mut u32) -> Status,
}

/// `IDxcIncludeHandler`.
#[repr(C)]
struct IncludeHandlerMethods {
    unknown: UnknownMethods,
    load_source: extern "system" fn(Address, *const WideChar, &mut Option<Address>) -> Status,
}

/// The start of `IMalloc`.
#[repr(C)]
struct AllocatorMethods {
    unknown: UnknownMethods,
    allocate: extern "system" fn(Address, usize) -> *mut c_void,
    reallocate: extern "system" fn(Address, *mut c_void, usize) -> *mut c_void,
    free: extern "system" fn(Address, *mut c_void),
}

/// One counted reference.
#[repr(transparent)]
pub struct Unknown(Address);

/// Where a new reference goes.
pub type Made = Out<Option<Unknown>>;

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
    /// The interface's table starts with `T`.
    unsafe fn methods<T>(&self) -> &T {
        // SAFETY: an interface starts with the address of its table.
        unsafe { self.0.cast::<&T>().read() }
    }

    fn unknown(&self) -> &UnknownMethods {
        // SAFETY: every interface extends `IUnknown`.
        unsafe { self.methods() }
    }

    /// Whether this is an object of our own class. `QueryInterface` cannot tell, since a wrapper may pass it on.
    pub fn is<T: Class>(&self) -> bool {
        // SAFETY: an interface starts with the address of its table.
        let table = unsafe { self.0.read() };
        T::INTERFACES.iter().any(|interface| interface.1 == table)
    }

    pub fn query(&self, interface: &Guid) -> Option<Unknown> {
        let mut found = None;
        (self.unknown().query_interface)(self.0, interface, &mut found).is_success().then_some(found?).map(Unknown)
    }

    /// The contents of an `IDxcBlob`, which they keep alive.
    pub fn blob_bytes(&self) -> Bytes {
        // SAFETY: the caller passed it as a blob, and the memory lives as long as the blob.
        unsafe {
            let blob: &BlobMethods = self.methods();
            Bytes::owned_by((blob.address)(self.0), (blob.size)(self.0), Box::new(self.clone()))
        }
    }

    /// The code page of an `IDxcBlob`, or zero.
    pub fn blob_code_page(&self) -> u32 {
        let Some(encoded) = self.query(&blob::ENCODING) else { return 0 };
        // A whole word has room for either size of `BOOL`.
        let (mut is_known, mut code_page) = (0_u32, 0);
        // SAFETY: it has just been asked for this interface.
        let methods: &EncodedBlobMethods = unsafe { encoded.methods() };
        let status = (methods.encoding)(encoded.0, (&raw mut is_known).cast(), &mut code_page);
        if status.is_success() && is_known != 0 { code_page } else { 0 }
    }

    /// Asks an `IDxcIncludeHandler` for a file.
    pub fn load_source(&self, path: &str) -> Option<Unknown> {
        let (path, mut blob) = (WideCString::from_str(path).ok()?, None);
        // SAFETY: the caller passed it as an include handler.
        let handler: &IncludeHandlerMethods = unsafe { self.methods() };
        (handler.load_source)(self.0, path.as_ptr(), &mut blob).is_success().then_some(blob?).map(Unknown)
    }

    /// Takes over memory that this `IMalloc` allocated.
    pub fn take_allocation(&self, start: Raw, length: usize) -> Bytes {
        struct Allocation(Unknown, *mut c_void);
        impl Drop for Allocation {
            fn drop(&mut self) {
                // SAFETY: the caller passed it as an allocator.
                let allocator: &AllocatorMethods = unsafe { self.0.methods() };
                (allocator.free)(self.0.0, self.1);
            }
        }
        // SAFETY: the memory is ours until it is freed.
        unsafe { Bytes::owned_by(start.0.cast(), length, Box::new(Allocation(self.clone(), start.0))) }
    }
}

/// Where the contents of blobs are kept: with the caller's `IMalloc`, if it gave one.
#[derive(Clone)]
pub struct Heap(Option<Unknown>);

impl Heap {
    pub fn new(allocator: Option<&Unknown>) -> Heap {
        Heap(allocator.cloned())
    }

    /// A copy that is followed by a zero, so that it can be printed.
    pub fn copy(&self, bytes: &[u8]) -> Outcome<Bytes> {
        let Some(allocator) = &self.0 else { return Ok(Bytes::copy(bytes)) };
        let padded = [bytes, &WideChar::to_ne_bytes(0)].concat();
        // SAFETY: the caller passed it as an allocator.
        let methods: &AllocatorMethods = unsafe { allocator.methods() };
        let start = Raw((methods.allocate)(allocator.0, padded.len()));
        start.fill(&padded).map_err(|_| Status::OUT_OF_MEMORY)?;
        Ok(allocator.take_allocation(start, bytes.len()))
    }
}

impl Clone for Unknown {
    fn clone(&self) -> Unknown {
        (self.unknown().add_reference)(self.0);
        Unknown(self.0)
    }
}

impl Drop for Unknown {
    fn drop(&mut self) {
        (self.unknown().release)(self.0);
    }
}
