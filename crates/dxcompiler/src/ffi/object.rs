//! COM objects of our own.

use std::ffi::c_ulong;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Guid, Made, Status, Unknown, guard};

const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);

/// The address of a table of methods, whose type `methods!` has checked.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Table(*const ());

// SAFETY: a table is static, and is never written.
unsafe impl Sync for Table {}
// SAFETY: the same.
unsafe impl Send for Table {}

impl Table {
    pub const fn of<T: Sync>(methods: &'static T) -> Table {
        Table(std::ptr::from_ref(methods).cast())
    }
}

/// A [`Table`], from each method's name and signature as the header declares them, and the function that it is.
/// `for Class` puts `IUnknown`'s methods first, and `on Receiver` is for an interface without them.
macro_rules! methods {
    (for $class:ty; $($methods:tt)*) => {
        methods! {
            on $crate::ffi::This<$class>;
            QueryInterface(Option<&$crate::ffi::Guid>, $crate::ffi::Made) -> $crate::ffi::Status = $crate::ffi::query_interface;
            AddRef() -> std::ffi::c_ulong = $crate::ffi::add_reference;
            Release() -> std::ffi::c_ulong = $crate::ffi::release;
            $($methods)*
        }
    };
    (on $this:ty; $($name:ident $([$abi:literal])? ($($parameter:ty),*) -> $result:ty = $function:expr;)*) => {{
        #[repr(C)]
        #[allow(non_snake_case)]
        struct Methods {
            $($name: methods!(@type [$($abi)?] ($this $(, $parameter)*) $result),)*
        }
        static METHODS: Methods = Methods { $($name: $function,)* };
        $crate::ffi::Table::of(&METHODS)
    }};
    (@type [] ($($parameter:ty),*) $result:ty) => { extern "system" fn($($parameter),*) -> $result };
    (@type [$abi:literal] ($($parameter:ty),*) $result:ty) => { extern $abi fn($($parameter),*) -> $result };
}
pub(crate) use methods;

/// The identifiers of an interface and of those that it extends, and its methods.
pub struct Interface(pub &'static [Guid], pub Table);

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
    methods: Table,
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
        (*object).faces = T::INTERFACES.iter().map(|interface| Face { methods: interface.1, object }).collect();
        Unknown::adopt(NonNull::from(&(&(*object).faces)[0]).cast())
    }
}

pub extern "system" fn query_interface<T: Class>(this: This<T>, wanted: Option<&Guid>, out: Made) -> Status {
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
    methods: Table,
    pub value: Option<T>,
}

impl<T> Child<T> {
    pub const fn new(methods: Table, value: Option<T>) -> Child<T> {
        Child { methods, value }
    }
}
