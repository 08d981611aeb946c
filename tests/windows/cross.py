"""The Windows targets, and checking the crates for them."""

import json
from dataclasses import dataclass

from sysroot import find_sysroot
from tools import TARGET, TOOLS, run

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


def cargo_options(target: Target, settings: dict[str, list[str]]) -> list[str]:
    """The settings are those of Cargo's `[target]` table. Unlike variables, they can hold a path with a space."""
    options = ["--locked", "--target", target.triple, "--target-dir", str(TARGET)]
    for name, words in settings.items():
        options += ["--config", f"target.{target.triple}.{name}={json.dumps(words, ensure_ascii=False)}"]
    return options


def check() -> None:
    """Lints the crates that know of the system, and type-checks those below them. It needs no linker and no Wine."""
    for target in (X64, X86):
        options = cargo_options(target, {"rustflags": [f"--sysroot={find_sysroot(target.triple)}"]})
        packages = ["--package", "hlslc", "--package", "hlslc-dxcompiler"]
        run("cargo", "clippy", *options, *packages, "--all-targets", "--no-deps", "--", "-D", "warnings")
