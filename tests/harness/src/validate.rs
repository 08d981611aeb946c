//! Khronos's and Microsoft's validators.

use std::ffi::c_void;
use std::path::Path;
use std::process::Command;
use std::{env, fs, ptr};

use anyhow::{Context, Result, ensure};

use crate::case::{Case, Target};
use crate::process;

/// The old `libdxcompiler` that stands in where there is no `dxv`.
fn library() -> Option<String> {
    env::var("HLSLC_TEST_VALIDATOR").ok()
}

/// The library is an early build of validator 1.7. It crashes on the operations of Shader Model 6.7, and expects
/// validator 1.6's runtime data of a library whose handles are annotated.
pub fn knows_model(case: &Case) -> bool {
    let is_library = case.shaders.iter().any(|shader| shader.profile == "lib");
    library().is_none() || case.model.as_str() <= if is_library { "6_5" } else { "6_6" }
}

pub fn dxil_arguments() -> &'static [&'static str] {
    if library().is_some() { &["-validator-version", "1.7"] } else { &[] }
}

pub fn output(path: &Path, target: Target, arguments: &[String]) -> Result<()> {
    match target {
        Target::Spirv => spirv(path, arguments),
        Target::Dxil if library().is_some() => process::succeed(process::harness("--validate")?.arg(path)).map(drop),
        Target::Dxil => {
            // dxv does not check the digest, but it writes the right one.
            let signed = path.with_extension("signed");
            process::succeed(Command::new("dxv").arg(path).arg("-o").arg(&signed))?;
            ensure!(fs::read(path)?[4..20] == fs::read(signed)?[4..20], "the container's digest is wrong");
            Ok(())
        }
    }
}

fn spirv(path: &Path, arguments: &[String]) -> Result<()> {
    let environment = match arguments.iter().rev().find_map(|argument| argument.strip_prefix("-fspv-target-env=")) {
        Some("vulkan1.1spirv1.4") => "vulkan1.1spv1.4",
        Some("universal1.5") => "spv1.5",
        other => other.unwrap_or("vulkan1.0"),
    };
    let layout = match arguments.iter().find_map(|argument| argument.strip_prefix("-fvk-use-")?.strip_suffix("-layout"))
    {
        Some("gl") => None,
        Some(_) => Some("--scalar-block-layout"),
        None => Some("--relax-block-layout"),
    };
    process::succeed(Command::new("spirv-val").args(["--target-env", environment]).args(layout).arg(path)).map(drop)
}

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const VALIDATOR_CLASS: Guid = Guid(0x8ca3_e215, 0xf728, 0x4cf3, [0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1]);
const VALIDATOR: Guid = Guid(0xa6e8_2bd2, 0x1fd7, 0x4826, [0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a]);
const LIBRARY_CLASS: Guid = Guid(0x6245_d6af, 0x66e0, 0x48fd, [0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c]);
const LIBRARY: Guid = Guid(0xe520_4dc7, 0xd18c, 0x4c3c, [0xbd, 0xfb, 0x85, 0x16, 0x73, 0x98, 0x0f, 0xe7]);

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

/// Validates a container in this process, which ends soon after, so nothing is released.
pub fn with_library(path: &Path) -> Result<()> {
    type Create = extern "C" fn(&Guid, &Guid, &mut Object) -> i32;
    type CreatePinnedBlob = extern "C" fn(Object, *const u8, u32, u32, &mut Object) -> i32;
    type Validate = extern "C" fn(Object, Object, u32, &mut Object) -> i32;
    type Get<T> = extern "C" fn(Object, *mut T) -> i32;

    let bytes = fs::read(path)?;
    let [mut blobs, mut validator, mut blob, mut result, mut errors]: [Object; 5] = [ptr::null_mut(); 5];
    let mut status = 0;
    // SAFETY: the slots and types are those of dxcapi.h in the pinned release, and each object is checked before use.
    unsafe {
        let library =
            std::mem::ManuallyDrop::new(libloading::Library::new(library().context("no validator library")?)?);
        let create = library.get::<Create>(b"DxcCreateInstance")?;
        succeeded(create(&LIBRARY_CLASS, &LIBRARY, &mut blobs))?;
        succeeded(create(&VALIDATOR_CLASS, &VALIDATOR, &mut validator))?;
        succeeded(method::<CreatePinnedBlob>(blobs, 3)(blobs, bytes.as_ptr(), bytes.len() as u32, 0, &mut blob))?;
        succeeded(method::<Validate>(validator, 0)(validator, blob, 0, &mut result))?;
        succeeded(method::<Get<i32>>(result, 0)(result, &mut status))?;
        if status >= 0 {
            return Ok(());
        }
        succeeded(method::<Get<Object>>(result, 2)(result, &mut errors))?;
        let start = method::<extern "C" fn(Object) -> *const u8>(errors, 0)(errors);
        let length = method::<extern "C" fn(Object) -> usize>(errors, 1)(errors);
        let text = if length == 0 { &[] } else { std::slice::from_raw_parts(start, length) };
        anyhow::bail!("status {status:#x}: {}", String::from_utf8_lossy(text).trim_end_matches('\0'))
    }
}
