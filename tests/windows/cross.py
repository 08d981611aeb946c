"""Rust's standard library for the Windows targets, and checking the crates against it."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools import TARGET, TOOLS, ensure, ensure_conda, run

FOLDER = TOOLS / "windows"


@dataclass(frozen=True)
class Target:
    triple: str
    # Where 64-bit Windows keeps the system's DLLs for this target.
    system_folder: str
    # What the linker finds before the name of a C function.
    symbol_prefix: str


X64 = Target("x86_64-pc-windows-msvc", "system32", "")
X86 = Target("i686-pc-windows-msvc", "syswow64", "_")


def ask_rustc(*arguments: str) -> str:
    return subprocess.check_output(["rustc", *arguments], text=True).strip()


def libraries(sysroot: Path, target: Target) -> Path:
    return sysroot / "lib" / "rustlib" / target.triple / "lib"


def build_standard_library(source: Path, sysroot: Path, target: Target) -> None:
    """Unoptimised, which is quickest. `sysroot` is the crate that depends on all the others."""
    scratch = shutil.copytree(source, sysroot / "source")
    # Making a DLL of it too would need a linker.
    manifest = scratch / "std" / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('["dylib", "rlib"]', '["rlib"]'))
    flags = "-Zforce-unstable-if-unmarked -Copt-level=0 --cap-lints=allow"
    run(
        *("cargo", "build", "--quiet", "--locked", "--release", "--package", "sysroot", "--target", target.triple),
        *("--manifest-path", scratch / "Cargo.toml", "--target-dir", scratch),
        environment=os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTFLAGS": flags},
    )
    libraries(sysroot, target).mkdir(parents=True)
    for library in (scratch / target.triple).rglob("*.rlib"):
        shutil.copy(library, libraries(sysroot, target))
    shutil.rmtree(scratch)


def find_sysroot(target: Target) -> Path:
    """The toolchain's own if it has the target. conda-forge has the 64-bit library, and the source of the other."""
    own = Path(ask_rustc("--print", "sysroot"))
    if libraries(own, target).exists():
        return own
    version, conda = ask_rustc("--version").split()[1], FOLDER / "rust"
    ensure_conda(conda, [f"rust-std-{X64.triple}=={version}", f"rust-src=={version}"])
    if libraries(conda, target).exists():
        return conda
    built, source = FOLDER / f"std-{target.triple}", conda / "lib/rustlib/src/rust/library"
    ensure(built, version, lambda: build_standard_library(source, built, target))
    return built


def cargo_options(target: Target, settings: dict[str, list[str]]) -> list[str]:
    """The settings are those of Cargo's `[target]` table. Unlike variables, they can hold a path with a space."""
    options = ["--locked", "--target", target.triple, "--target-dir", str(TARGET)]
    for name, words in settings.items():
        options += ["--config", f"target.{target.triple}.{name}={json.dumps(words, ensure_ascii=False)}"]
    return options


def check() -> None:
    """Lints the crates that know of the system, and type-checks those below them. It needs no linker and no Wine."""
    for target in (X64, X86):
        options = cargo_options(target, {"rustflags": [f"--sysroot={find_sysroot(target)}"]})
        packages = ["--package", "hlslc", "--package", "hlslc-dxcompiler"]
        run("cargo", "clippy", *options, *packages, "--all-targets", "--no-deps", "--", "-D", "warnings")
