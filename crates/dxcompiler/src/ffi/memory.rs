//! The caller's memory: results to fill in, arrays, strings and buffers.

use std::any::Any;
use std::ffi::{CStr, c_char, c_void};
use std::ops::{Deref, Range};

use widestring::{WideCStr, WideChar};

use super::{Guid, Made, Outcome, Status, Unknown};

/// Where a result goes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub const UNWANTED: Out<T> = Out(std::ptr::null_mut());

    pub fn set(&self, value: T) -> Outcome {
        if self.0.is_null() {
            return Err(Status::NULL_POINTER);
        }
        // SAFETY: it is not null, and what was there is not ours to drop.
        unsafe { self.0.write(value) };
        Ok(())
    }

    pub fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    /// For a result that the caller may do without.
    pub fn offer(&self, value: T) {
        let _ = self.set(value);
    }
}

impl Made {
    pub fn give(&self, object: Unknown) -> Outcome {
        self.set(Some(object))
    }

    pub fn give_as(&self, object: &Unknown, interface: Option<&Guid>) -> Outcome {
        self.give(interface.and_then(|interface| object.query(interface)).ok_or(Status::NO_INTERFACE)?)
    }
}

/// An array whose length is another argument.
#[repr(transparent)]
pub struct List<T>(*const T);

impl<T> List<T> {
    pub fn items(&self, count: u32) -> Outcome<&[T]> {
        match count {
            0 => Ok(&[]),
            _ if self.0.is_null() => Err(Status::INVALID_ARGUMENT),
            // SAFETY: the caller gave this length.
            _ => Ok(unsafe { std::slice::from_raw_parts(self.0, count as usize) }),
        }
    }
}

#[repr(transparent)]
pub struct WideText(*const WideChar);

impl WideText {
    pub fn get(&self) -> Option<String> {
        // SAFETY: the string ends in a zero.
        (!self.0.is_null()).then(|| unsafe { WideCStr::from_ptr_str(self.0) }.to_string_lossy())
    }
}

#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the string ends in a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// Memory whose length is another argument, or an argument that is not looked at.
#[repr(transparent)]
pub struct Raw(pub(super) *mut c_void);

impl Raw {
    /// The caller has said that there is room for this much.
    pub fn fill(&self, bytes: &[u8]) -> Outcome {
        if self.0.is_null() {
            return Err(Status::NULL_POINTER);
        }
        // SAFETY: it has that room.
        unsafe { self.0.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    /// The caller keeps the memory for as long as the result is used.
    pub fn pinned(&self, length: usize) -> Outcome<Bytes> {
        if self.0.is_null() && length != 0 {
            return Err(Status::INVALID_ARGUMENT);
        }
        Ok(Bytes { start: self.0.cast(), length, _owner: Box::new(()) })
    }
}

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    start: Raw,
    length: usize,
    pub code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> Outcome<Bytes> {
        self.start.pinned(self.length)
    }
}

/// Memory, and whatever keeps it there.
pub struct Bytes {
    start: *mut u8,
    length: usize,
    _owner: Box<dyn Any>,
}

impl Bytes {
    /// # Safety
    /// The memory stays valid until `owner` is dropped.
    pub(super) unsafe fn owned_by(start: *mut u8, length: usize, owner: Box<dyn Any>) -> Bytes {
        Bytes { start, length, _owner: owner }
    }

    /// A copy that is aligned for any use, and is followed by a zero so that it can be printed.
    pub(super) fn copy(bytes: &[u8]) -> Bytes {
        let mut words = vec![0_u64; bytes.len() / 8 + 2];
        let start = words.as_mut_ptr().cast::<u8>();
        // SAFETY: the words have room, and do not move when their vector does.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Bytes { start, length: bytes.len(), _owner: Box::new(words) }
    }

    pub fn slice(self, range: Range<usize>) -> Outcome<Bytes> {
        let length = self.get(range.clone()).ok_or(Status::INVALID_ARGUMENT)?.len();
        Ok(Bytes { start: self.start.wrapping_add(range.start), length, ..self })
    }

    /// For memory that the caller has said may be changed.
    pub fn overwrite(&mut self, bytes: &[u8]) -> Outcome {
        Raw(self.start.cast()).fill(Some(bytes).filter(|bytes| bytes.len() <= self.length).ok_or(Status::FAILED)?)
    }

    pub fn address(&self) -> *mut u8 {
        self.start
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the owner keeps the memory.
        if self.start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(self.start, self.length) } }
    }
}
