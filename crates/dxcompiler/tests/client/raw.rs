//! The interfaces that hassle-rs lacks, called by their slots in `dxcapi.h` and `d3d12shader.h`.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;
use widestring::{WideCStr, WideCString, WideChar};

use crate::{HEADER, SHADER, expected, library};

pub type Object = *mut *const *const c_void;

/// Calls a method. Every call here names the right slot, with arguments of the method's own types.
macro_rules! call {
    ($object:expr, $slot:expr $(, $argument:expr)*; $result:ty) => {{
        let object: Object = $object;
        let method: extern "system" fn(Object $(, call!(@any $argument))*) -> $result = unsafe { *(*object).add($slot).cast() };
        method(object $(, $argument)*)
    }};
    (@any $argument:expr) => { _ };
}

/// Calls a method whose last argument receives its result.
macro_rules! get {
    ($object:expr, $slot:expr $(, $argument:expr)*; $result:ty) => {{
        let mut result: $result = unsafe { std::mem::zeroed() };
        assert_eq!(call!($object, $slot $(, $argument)*, &raw mut result; u32), 0);
        result
    }};
}

#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

pub const fn guid(digits: u128) -> Guid {
    Guid((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, (digits as u64).to_be_bytes())
}

pub const COMPILER: [Guid; 2] =
    [guid(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0), guid(0x228b4687_5a6a_4730_900c_9702b2203f54)];
pub const UTILS: [Guid; 2] =
    [guid(0x6245d6af_66e0_48fd_80b4_4d271796748c), guid(0x4605c4cb_2019_492a_ada4_65f20bb7d67f)];
const OPTIMIZER: [Guid; 2] =
    [guid(0xae2cd79f_cc22_453f_9b6b_b124e7a5204c), guid(0x25740e2e_9cba_401b_9119_4fb42f39f270)];
pub static RESULT: Guid = guid(0x58346cda_dde7_4497_9461_6f87af5e0659);
static BLOB: Guid = guid(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
pub static SHADER_REFLECTION: Guid = guid(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e);
static LIBRARY_REFLECTION: Guid = guid(0x8e349d19_54db_4a56_9dc9_119d87bdb804);

#[repr(C)]
pub struct Buffer(pub *const u8, pub usize, pub u32);

/// A description that starts with a name.
#[repr(C)]
struct Named(*const c_char, [u32; 16]);

fn text(start: *const c_char) -> &'static str {
    unsafe { CStr::from_ptr(start) }.to_str().unwrap()
}

pub fn create(ids: &[Guid; 2]) -> Result<Object, u32> {
    create_in(Box::leak(Box::new(unsafe { Library::new(library()) }.unwrap())), ids)
}

pub fn create_in(library: &Library, [class, interface]: &[Guid; 2]) -> Result<Object, u32> {
    type Create = extern "system" fn(*const c_void, &Guid, &Guid, &mut Object) -> u32;
    let mut object = null_mut();
    match unsafe { library.get::<Create>(b"DxcCreateInstance2") }.unwrap()(null(), class, interface, &mut object) {
        0 => Ok(object),
        status => Err(status),
    }
}

/// Compiles UTF-16 source with arguments from `BuildArguments`, and includes from the disk.
fn compile(profile: &str, flags: &[&str]) -> Object {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("dxcompiler-{profile}"));
    std::fs::create_dir_all(folder.join("common")).unwrap();
    std::fs::write(folder.join("common/scale.h"), HEADER).unwrap();
    let wide = |text: &str| WideCString::from_str(text).unwrap().into_raw();
    let (name, words) =
        (wide(folder.join("a.hlsl").to_str().unwrap()), Vec::from_iter(flags.iter().map(|flag| wide(flag))));
    let (utils, none) = (create(&UTILS).unwrap(), null::<c_void>());
    let arguments = get!(utils, 14, name, none, wide(profile), words.as_ptr(), words.len() as u32, none, 0_u32; Object);
    let (words, count) = (call!(arguments, 3; *const c_void), call!(arguments, 4; u32));
    let source: Vec<u16> = SHADER.encode_utf16().chain([0]).collect();
    let (source, includes) = (Buffer(source.as_ptr().cast(), 2 * source.len(), 1200), get!(utils, 9; Object));
    get!(create(&COMPILER).unwrap(), 3, &raw const source, words, count, includes, &raw const RESULT; Object)
}

/// An output's bytes and its name.
pub fn output(result: Object, kind: u32) -> (&'static [u8], Option<String>) {
    let mut blob: Object = null_mut();
    let name = get!(result, 7, kind, &raw const BLOB, &raw mut blob; Object);
    let name = (!name.is_null()).then(|| call!(name, 6; *const WideChar));
    let (start, length) = (call!(blob, 3; *const u8), call!(blob, 4; usize));
    unsafe {
        (std::slice::from_raw_parts(start, length), name.map(|name| WideCStr::from_ptr_str(name).to_string_lossy()))
    }
}

pub fn reflect(bytes: &[u8], interface: *const Guid) -> Object {
    let buffer = Buffer(bytes.as_ptr(), bytes.len(), 0);
    get!(create(&UTILS).unwrap(), 13, &raw const buffer, interface; Object)
}

#[test]
fn a_result_has_every_output() {
    let result = compile("cs_6_0", &["-DFACTOR=3", "-Qstrip_reflect", "-Fo", "a.bin", "-Fc", "a.txt"]);
    assert_eq!(get!(result, 3; u32), 0);
    assert_eq!(
        output(result, 1),
        (&expected(&["-Tcs_6_0", "-DFACTOR=3", "-Qstrip_reflect"])[..], Some("a.bin".into()))
    );
    let [errors, hash, listing, reflection, root_signature] = [2, 4, 5, 8, 9].map(|kind| output(result, kind).0);
    assert_eq!((errors.len(), hash.len()), (0, 20));
    assert!(listing.starts_with(b";") && reflection.starts_with(b"STAT") && root_signature.starts_with(b"DXBC"));
    assert_eq!(call!(result, 6, 3_u32; u8), 0);
    assert_eq!(call!(result, 2; u32), 0);
}

#[test]
fn reflection_describes_bindings_and_variables() {
    let shader = reflect(output(compile("cs_6_1", &["-DFACTOR=3"]), 8).0, &SHADER_REFLECTION);
    let Named(name, numbers) = get!(shader, 6, 1_u32; Named);
    assert_eq!((text(name), &numbers[..9]), ("Out", &[6, 3, 1, 0, 6, 1, 4, 2, 0][..]));
    let buffer = call!(shader, 5, c"Frame".as_ptr(); Object);
    assert_eq!(get!(buffer, 0; Named).1[..3], [0, 2, 80]);
    let [time, light] = [0_u32, 1].map(|index| call!(buffer, 1, index; Object));
    assert_eq!([time, light].map(|variable| get!(variable, 0; Named).1[..3].to_vec()), [[0, 4, 0], [16, 56, 2]]);
    assert_eq!(call!(light, 2; Object), buffer);
    let shape = call!(call!(light, 1; Object), 2, c"shape".as_ptr(); Object);
    assert_eq!(
        get!(shape, 0; [u64; 5]).map(|pair| [pair as u32, (pair >> 32) as u32]).concat()[..7],
        [3, 3, 2, 3, 0, 0, 16]
    );
    let (absent, mut description) = (call!(shader, 5, c"Absent".as_ptr(); Object), [0_u64; 4]);
    assert_eq!(call!(absent, 0, &raw mut description; u32), 0x8000_4005);
}

#[test]
fn a_library_reflects_its_functions() {
    let library = reflect(output(compile("lib_6_3", &["-DFACTOR=3"]), 1).0, &LIBRARY_REFLECTION);
    assert_eq!(get!(library, 3; Named).1[1], 1);
    let function = call!(library, 4, 0_i32; Object);
    assert_eq!(get!(function, 0; [u64; 24])[0] as u32, 0x5_0063);
    assert_eq!(text(get!(function, 3, 0_u32; Named).0), "Frame");
}

#[test]
fn what_is_missing_says_so() {
    const NOT_IMPLEMENTED: u32 = 0x8000_4001;
    assert_eq!(create(&OPTIMIZER), Err(NOT_IMPLEMENTED));
    let (none, mut stream) = (null::<c_void>(), null_mut::<c_void>());
    assert_eq!(
        call!(create(&COMPILER).unwrap(), 3, none, none, 0_u32, none, &raw const RESULT, &raw mut stream; u32),
        0x8007_0057
    );
}
