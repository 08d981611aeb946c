//! What a program may do around the library's own threads.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::thread::sleep;
use std::time::Duration;

use libloading::Library;

use crate::engines::{OBJECT, compile_with};
use crate::raw::{COMPILER, create_in, output};
use crate::{HEADER, SHADER, expected, library};

/// Longer than a thread of the library waits for another call.
const PAUSE: Duration = Duration::from_millis(300);

/// A file that no other test loads, so that it starts with no thread.
fn private_copy(name: &str) -> PathBuf {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("dxcompiler-{name}{DLL_SUFFIX}"));
    std::fs::copy(library(), &copy).unwrap();
    copy
}

fn load(path: &Path) -> Library {
    unsafe { Library::new(path) }.unwrap()
}

fn compiled(library: &Library, define: &str) -> Vec<u8> {
    let source = SHADER.replace("#include \"common/scale.h\"", HEADER);
    let result = compile_with(create_in(library, &COMPILER).unwrap(), &source, &["-Tcs_6_0", define], null_mut());
    output(result, OBJECT).0.to_vec()
}

#[test]
fn calls_may_come_at_any_pace() {
    let library = load(&private_copy("pace"));
    for (factor, pause) in (2..).zip([Duration::ZERO, PAUSE, PAUSE / 3, PAUSE / 3, Duration::ZERO]) {
        let define = format!("-DFACTOR={factor}");
        assert_eq!(compiled(&library, &define), expected(&["-Tcs_6_0", &define]));
        sleep(pause);
    }
}

/// Only Windows tells: glibc never unloads a library while a thread has its thread-local values to drop.
#[test]
fn it_may_be_freed_straight_after_a_call() {
    let (path, expected) = (private_copy("freed"), expected(&["-Tcs_6_0", "-DFACTOR=3"]));
    for _ in 0..2 {
        let library = load(&path);
        assert_eq!(compiled(&library, "-DFACTOR=3"), expected);
        library.close().unwrap();
        sleep(PAUSE);
    }
}

#[cfg(unix)]
#[test]
fn a_fork_compiles_without_its_parents_threads() {
    const SECONDS_BEFORE_A_HANG_FAILS: u32 = 60;
    let (library, expected) = (load(&private_copy("fork")), expected(&["-Tcs_6_0", "-DFACTOR=3"]));
    assert_ne!(compiled(&library, "-DFACTOR=2"), expected);
    let mut status = -1;
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(SECONDS_BEFORE_A_HANG_FAILS);
            libc::_exit((compiled(&library, "-DFACTOR=3") != expected).into());
        }
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
    }
    assert_eq!(status, 0);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_floating_point_mode_of_the_caller_changes_nothing() {
    const DEFAULT: u32 = 0x1f80;
    /// Every trap but that for inexact results, rounding toward zero, and no denormals.
    const UNUSUAL: u32 = 0x1000 | 0x6000 | 0x8040;
    let source = "RWBuffer<float> Out; [numthreads(1, 1, 1)] void main() {
        float zero = 0, three = 3, tiny = 1e-38;
        Out[0] = 1 / zero; Out[1] = zero / zero; Out[2] = 1 / three; Out[3] = tiny / 8; Out[4] = 0.1; }";
    let [usual, unusual] = [DEFAULT, UNUSUAL].map(|mode| {
        let library = load(&private_copy(&format!("mode-{mode}")));
        let compiler = create_in(&library, &COMPILER).unwrap();
        let mut after = 0_u32;
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &mode) };
        let result = compile_with(compiler, source, &["-Tcs_6_0", "-spirv"], null_mut());
        unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut after, in(reg) &DEFAULT) };
        assert_eq!(after, mode);
        output(result, OBJECT).0.to_vec()
    });
    assert!(!usual.is_empty() && usual == unusual);
}
