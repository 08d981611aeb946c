//! COM objects of our own.

use std::ffi::c_ulong;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Guid, Out, Status, Unknown, guard};

const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);

/// A slot of a table of methods.
#[repr(transparent)]
pub struct Method(pub *const ());

// SAFETY: it is the address of a function.
unsafe impl Sync for Method {}

/// A table of methods. With a class first, it starts with `IUnknown`'s.
macro_rules! methods {
    ($class:ty: $($method:expr),*) => {
        methods![$crate::ffi::query_interface::<$class>, $crate::ffi::add_reference::<$class>, $crate::ffi::release::<$class>, $($method),*]
    };
    ($($method:expr),*) => {
        &[$($crate::ffi::Method($method as *const ())),*]
    };
}
pub(crate) use methods;

/// The identifiers of an interface and of those that it extends, and its methods.
pub struct Interface(pub &'static [Guid], pub &'static [Method]);

pub trait Class: Sized + 'static {
    const INTERFACES: &'static [Interface];

    /// Whether this object has an interface that its class lists.
    fn has(&self, _interface: &Guid) -> bool {
        true
    }
}

/// What a pointer to one of an object's interfaces points to.
#[repr(C)]
struct Face<T> {
    methods: *const Method,
    object: *mut Object<T>,
}

struct Object<T> {
    faces: Vec<Face<T>>,
    references: AtomicU32,
    value: T,
}

/// The object whose method has been called.
#[repr(transparent)]
pub struct This<T>(NonNull<Face<T>>);

impl<T> This<T> {
    fn address(&self) -> *mut Object<T> {
        // SAFETY: the caller holds a reference, and the face lives as long as its object.
        unsafe { self.0.as_ref().object }
    }

    fn object(&self) -> &Object<T> {
        // SAFETY: the caller holds a reference.
        unsafe { &*self.address() }
    }
}

impl<T> Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object().value
    }
}

/// A new object, as its first interface.
pub fn create<T: Class>(value: T) -> Unknown {
    let object = Box::into_raw(Box::new(Object { faces: Vec::new(), references: AtomicU32::new(1), value }));
    // SAFETY: nothing else has the object yet, and its one reference goes to the result.
    unsafe {
        (*object).faces =
            T::INTERFACES.iter().map(|interface| Face { methods: interface.1.as_ptr(), object }).collect();
        Unknown::adopt(NonNull::from(&(&(*object).faces)[0]).cast())
    }
}

pub extern "system" fn query_interface<T: Class>(
    this: This<T>,
    wanted: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> Status {
    guard(|| {
        out.set(None)?;
        let wanted = wanted.filter(|wanted| this.has(wanted)).ok_or(Status::NO_INTERFACE)?;
        let index = T::INTERFACES.iter().position(|interface| *wanted == UNKNOWN || interface.0.contains(wanted));
        let face = &this.object().faces[index.ok_or(Status::NO_INTERFACE)?];
        this.object().references.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the reference has just been counted.
        out.give(unsafe { Unknown::adopt(NonNull::from(face).cast()) })
    })
}

pub extern "system" fn add_reference<T>(this: This<T>) -> c_ulong {
    c_ulong::from(this.object().references.fetch_add(1, Ordering::Relaxed).wrapping_add(1))
}

pub extern "system" fn release<T>(this: This<T>) -> c_ulong {
    let left = this.object().references.fetch_sub(1, Ordering::AcqRel).wrapping_sub(1);
    if left == 0 {
        // SAFETY: that was the last reference to what `create` boxed.
        drop(unsafe { Box::from_raw(this.address()) });
    }
    c_ulong::from(left)
}

/// An object without `IUnknown`, which lives as long as its owner. Asking for one that does not exist gives one
/// without a value, whose methods fail.
#[repr(C)]
pub struct Child<T> {
    methods: &'static Method,
    pub value: Option<T>,
}

impl<T> Child<T> {
    pub const fn new(methods: &'static [Method], value: Option<T>) -> Child<T> {
        Child { methods: &methods[0], value }
    }
}
