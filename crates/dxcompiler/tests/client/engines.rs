//! The habits of real callers.

use std::ffi::c_void;
use std::path::Path;
use std::ptr::null_mut;

use widestring::{WideCStr, WideCString, WideChar};

use crate::raw::{Buffer, COMPILER, Guid, Object, RESULT, UTILS, create, guid, output};
use crate::{HEADER, SHADER, expected};

pub const OBJECT: u32 = 1;
const ERRORS: u32 = 2;
const UTF_8: u32 = 65001;

fn compile(source: &str, arguments: &[&str], includes: Object) -> Object {
    compile_with(create(&COMPILER).unwrap(), source, arguments, includes)
}

pub fn compile_with(compiler: Object, source: &str, arguments: &[&str], includes: Object) -> Object {
    let words: Vec<_> = arguments.iter().map(|word| WideCString::from_str(word).unwrap()).collect();
    let addresses: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
    let (source, count) = (Buffer(source.as_ptr(), source.len(), UTF_8), addresses.len() as u32);
    get!(compiler, 3, &raw const source, addresses.as_ptr(), count, includes, &raw const RESULT; Object)
}

/// wgpu compiles for Shader Model 6.n if the version is 1.n, and takes any message for a failure.
#[test]
fn a_debug_build_for_the_reported_version_succeeds_in_silence() {
    static VERSION_INFO: Guid = guid(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);
    let mut major = 0_u32;
    let minor = get!(get!(create(&COMPILER).unwrap(), 0, &raw const VERSION_INFO; Object), 3, &raw mut major; u32);
    assert_eq!((major, minor), (1, 9));
    let line = format!("./label -E shade -T ps_6_{minor} -HV 2018 -no-warnings -Ges -Zi -Od -enable-16bit-types");
    let result = compile("float4 shade() : SV_Target { return 1; }", &Vec::from_iter(line.split(' ')), null_mut());
    assert_eq!(output(result, ERRORS).0, b"");
    assert!(output(result, OBJECT).0.starts_with(b"DXBC"));
}

/// A handler that leaves all to the default one, `QueryInterface` included, and notes the files.
#[repr(C)]
struct Wrapper {
    methods: *const *const c_void,
    inner: Object,
    success: u32,
    caller: std::thread::ThreadId,
    loaded: Vec<String>,
}

extern "system" fn query(this: &Wrapper, interface: *const Guid, out: *mut Object) -> u32 {
    call!(this.inner, 0, interface, out; u32)
}

extern "system" fn count(_: &Wrapper) -> u32 {
    0
}

extern "system" fn load(this: &mut Wrapper, path: *const WideChar, out: *mut Object) -> u32 {
    let status = call!(this.inner, 3, path, out; u32);
    if status != 0 {
        return status;
    }
    assert_eq!(std::thread::current().id(), this.caller);
    let inner = compile("void main() {}", &["-Tps_6_0"], null_mut());
    assert!(output(inner, OBJECT).0.starts_with(b"DXBC"), "a handler may compile");
    this.loaded.push(unsafe { WideCStr::from_ptr_str(path) }.to_string_lossy());
    this.success
}

#[test]
fn a_wrapper_of_the_default_handler_is_asked_and_may_answer_s_false() {
    // Under Wine, this gives it a drive.
    let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("dxcompiler-wrapper");
    std::fs::create_dir_all(folder.join("common")).unwrap();
    std::fs::write(folder.join("common/scale.h"), HEADER).unwrap();
    let methods = [query as *const c_void, count as _, count as _, load as _];
    for success in [0, 1] {
        let inner = get!(create(&UTILS).unwrap(), 9; Object);
        let caller = std::thread::current().id();
        let mut wrapper = Wrapper { methods: methods.as_ptr(), inner, success, caller, loaded: Vec::new() };
        let arguments = ["-Tcs_6_0", "-DFACTOR=3", "-I", folder.to_str().unwrap(), "a.hlsl"];
        let result = compile(SHADER, &arguments, (&raw mut wrapper).cast());
        assert_eq!(output(result, OBJECT).0, expected(&arguments[..2]));
        assert_eq!(Vec::from_iter(wrapper.loaded.iter().map(Path::new)), [folder.join("common/scale.h")]);
    }
}
