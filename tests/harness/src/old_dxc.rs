//! The old `libdxcompiler` that stands in for `dxv` and `dxc`. The process ends soon after a call, so nothing is released.

use std::ffi::c_void;
use std::path::Path;
use std::{fs, ptr};

use anyhow::{Context, Result, ensure};

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const VALIDATOR_CLASS: Guid = Guid(0x8ca3_e215, 0xf728, 0x4cf3, [0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1]);
const VALIDATOR: Guid = Guid(0xa6e8_2bd2, 0x1fd7, 0x4826, [0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a]);
const LIBRARY_CLASS: Guid = Guid(0x6245_d6af, 0x66e0, 0x48fd, [0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c]);
const LIBRARY: Guid = Guid(0xe520_4dc7, 0xd18c, 0x4c3c, [0xbd, 0xfb, 0x85, 0x16, 0x73, 0x98, 0x0f, 0xe7]);
const COMPILER_CLASS: Guid = Guid(0x73e2_2d93, 0xe6ce, 0x47f3, [0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0]);
const COMPILER: Guid = Guid(0x228b_4687, 0x5a6a, 0x4730, [0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54]);
const RESULT: Guid = Guid(0x5834_6cda, 0xdde7, 0x4497, [0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59]);

/// A COM object: a pointer to a pointer to its table of methods.
type Object = *mut *const *const c_void;

/// The `index`th method after `IUnknown`'s three, and the two destructors that this build puts after those.
///
/// # Safety
/// The object must be live, and `F` the type of that method.
unsafe fn method<F: Copy>(object: Object, index: usize) -> F {
    unsafe { *(*object).add(5 + index).cast::<F>() }
}

fn succeeded(result: i32) -> Result<()> {
    ensure!(result >= 0, "the validator library returned {result:#x}");
    Ok(())
}

fn create(class: &Guid, interface: &Guid) -> Result<Object> {
    type Create = extern "C" fn(&Guid, &Guid, &mut Object) -> i32;
    let (path, mut object) = (crate::validate::library().context("no validator library")?, ptr::null_mut());
    // SAFETY: that is the function's type in dxcapi.h, and the library is never unloaded.
    let create = unsafe { *Box::leak(Box::new(libloading::Library::new(path)?)).get::<Create>(b"DxcCreateInstance")? };
    succeeded(create(class, interface, &mut object))?;
    Ok(object)
}

/// The bytes that an `IDxcOperationResult` holds, or its messages as an error.
///
/// # Safety
/// The result must be live.
unsafe fn outcome(result: Object) -> Result<Vec<u8>> {
    type Get<T> = extern "C" fn(Object, *mut T) -> i32;
    let (mut status, mut blob) = (0, ptr::null_mut());
    // SAFETY: the slots and types are those of dxcapi.h in the pinned release.
    let bytes = unsafe {
        succeeded(method::<Get<i32>>(result, 0)(result, &mut status))?;
        succeeded(method::<Get<Object>>(result, if status >= 0 { 1 } else { 2 })(result, &mut blob))?;
        let length = if blob.is_null() { 0 } else { method::<extern "C" fn(Object) -> usize>(blob, 1)(blob) };
        if length == 0 {
            &[]
        } else {
            std::slice::from_raw_parts(method::<extern "C" fn(Object) -> *const u8>(blob, 0)(blob), length)
        }
    };
    ensure!(status >= 0, "status {status:#x}: {}", String::from_utf8_lossy(bytes).trim_end_matches('\0'));
    Ok(bytes.to_vec())
}

pub fn validate(path: &Path) -> Result<()> {
    type CreatePinnedBlob = extern "C" fn(Object, *const u8, u32, u32, &mut Object) -> i32;
    type Validate = extern "C" fn(Object, Object, u32, &mut Object) -> i32;
    let bytes = fs::read(path)?;
    let (blobs, validator) = (create(&LIBRARY_CLASS, &LIBRARY)?, create(&VALIDATOR_CLASS, &VALIDATOR)?);
    let [mut blob, mut result]: [Object; 2] = [ptr::null_mut(); 2];
    // SAFETY: the slots and types are those of dxcapi.h in the pinned release, and each object is checked before use.
    unsafe {
        succeeded(method::<CreatePinnedBlob>(blobs, 3)(blobs, bytes.as_ptr(), bytes.len() as u32, 0, &mut blob))?;
        succeeded(method::<Validate>(validator, 0)(validator, blob, 0, &mut result))?;
        outcome(result).map(drop)
    }
}

pub fn compile(source: &Path, output: &Path, flags: &[String]) -> Result<()> {
    #[repr(C)]
    struct Buffer(*const u8, usize, u32);
    type Compile = extern "C" fn(Object, &Buffer, *const *const u32, u32, Object, &Guid, &mut Object) -> i32;
    const UTF_8: u32 = 65001;
    let text = fs::read(source)?;
    let wide = Vec::from_iter(flags.iter().map(|flag| Vec::from_iter(flag.chars().map(u32::from).chain([0]))));
    let words = Vec::from_iter(wide.iter().map(|word| word.as_ptr()));
    let (compiler, buffer, mut result) =
        (create(&COMPILER_CLASS, &COMPILER)?, Buffer(text.as_ptr(), text.len(), UTF_8), ptr::null_mut());
    // SAFETY: as in `validate`.
    let bytes = unsafe {
        let run = method::<Compile>(compiler, 0);
        succeeded(run(compiler, &buffer, words.as_ptr(), words.len() as u32, ptr::null_mut(), &RESULT, &mut result))?;
        outcome(result)?
    };
    Ok(fs::write(output, bytes)?)
}
