"""Rust's standard library for a target that the toolchain may lack."""

import os
import shutil
import subprocess
from pathlib import Path

from tools import TOOLS, ensure, ensure_conda, run

FOLDER = TOOLS / "sysroots"
PREBUILT = "x86_64-pc-windows-msvc"


def ask_rustc(*arguments: str) -> str:
    return subprocess.check_output(["rustc", *arguments], text=True).strip()


def find_linker() -> Path:
    """The toolchain's own, which links for every target."""
    return Path(ask_rustc("--print", "target-libdir")).with_name("bin") / "rust-lld"


def libraries(sysroot: Path, triple: str) -> Path:
    return sysroot / "lib" / "rustlib" / triple / "lib"


def build_standard_library(source: Path, sysroot: Path, triple: str) -> None:
    """`sysroot` is the crate that depends on all the others. Unoptimised is quickest, but size counts on the web."""
    scratch = shutil.copytree(source, sysroot / "source")
    # Making a DLL of it too would need a linker.
    manifest = scratch / "std" / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('["dylib", "rlib"]', '["rlib"]'))
    level = "s -Cembed-bitcode=yes" if triple.startswith("wasm") else "0"
    flags = f"-Zforce-unstable-if-unmarked --cap-lints=warn -Copt-level={level}"
    run(
        *("cargo", "build", "--quiet", "--locked", "--release", "--package", "sysroot", "--target", triple),
        *("--manifest-path", scratch / "Cargo.toml", "--target-dir", scratch),
        environment=os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTFLAGS": flags},
    )
    libraries(sysroot, triple).mkdir(parents=True)
    for library in (scratch / triple).rglob("*.rlib"):
        shutil.copy(library, libraries(sysroot, triple))
    shutil.rmtree(scratch)


def find_sysroot(triple: str) -> Path:
    """The toolchain's own if it has the target. conda-forge has one library, and the source of the others."""
    own = Path(ask_rustc("--print", "sysroot"))
    if libraries(own, triple).exists():
        return own
    version, conda = ask_rustc("--version").split()[1], FOLDER / "rust"
    ensure_conda(conda, [f"rust-std-{PREBUILT}=={version}", f"rust-src=={version}"])
    if libraries(conda, triple).exists():
        return conda
    built, source = FOLDER / f"std-{triple}", conda / "lib/rustlib/src/rust/library"
    ensure(built, version, lambda: build_standard_library(source, built, triple))
    return built
