//! Links the optimised command statically on Linux, where loading shared libraries and relocating take longer than
//! compiling a small shader. `crt-static` would do it, but only for a whole workspace, and libdxcompiler cannot have it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// rustc asks for these by their shared names, so linker scripts of those names lead to the static ones.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)"),
    ("libm.so", "INPUT(-l:libm.a)"),
    ("libgcc_s.so", "INPUT(-l:libgcc_eh.a)"),
];

fn is_installed(library: &str) -> bool {
    let output = Command::new("cc").arg(format!("-print-file-name={library}")).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_absolute())
}

/// Whether the linker that rustc chooses takes the argument.
fn links_with(argument: &str, folder: &Path) -> io::Result<bool> {
    fs::write(folder.join("probe.rs"), "fn main() {}")?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    Ok(rustc.args(["probe.rs", &format!("-Clink-arg={argument}")]).current_dir(folder).output()?.status.success())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=HLSLC_LINK_DYNAMICALLY");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_usual_build = variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("PROFILE") == "release"
        && ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS", "HLSLC_LINK_DYNAMICALLY"]
            .iter()
            .all(|name| variable(name).is_empty());
    // Since glibc 2.34, the other libraries that rustc names are empty, and come only as archives.
    let has_archives =
        || ["libc.a", "libm.a", "libgcc_eh.a"].into_iter().all(is_installed) && !is_installed("libpthread.so");
    if is_usual_build && has_archives() {
        let folder = PathBuf::from(variable("OUT_DIR"));
        STAND_INS.iter().try_for_each(|(name, script)| fs::write(folder.join(name), script))?;
        for argument in ["-static", "-no-pie", &format!("-L{}", folder.display())] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
        // Large pages can hold the code only if it shares a segment with the constants before it.
        for argument in ["-Wl,-z,noseparate-code", "-Wl,--no-rosegment"] {
            if links_with(argument, &folder)? {
                println!("cargo::rustc-link-arg-bins={argument}");
            }
        }
    }
    Ok(())
}
