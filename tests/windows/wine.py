"""Linking against Wine's DLLs, and running the tests under Wine."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sysroot import ask_rustc, find_linker, find_sysroot
from tools import ROOT, TARGET, ensure, run

from .cross import FOLDER, Target, cargo_options

SOURCES = Path(__file__).resolve().parent
CLIENT = ROOT / "crates/dxcompiler/tests/client/cpp/main.cpp"
PREFIX = FOLDER / "wine"
VARIABLES = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # No offers to install .NET or a browser, no entries in the desktop's menus, and no window after a crash.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    # Wine reads names of files and arguments in the locale's encoding.
    "LC_ALL": "C.UTF-8",
}


def run_detached(*command: str) -> None:
    """Wine's services would keep a pipe open after the command has ended."""
    subprocess.run(
        command, env=os.environ | VARIABLES, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
    )


def system_folder(target: Target) -> Path:
    return PREFIX / "drive_c" / "windows" / target.system_folder


def create_prefix() -> None:
    run_detached("wine", "wineboot", "--init")
    run_detached("wineserver", "--wait")


def ensure_prefix(target: Target) -> None:
    if not (shutil.which("wine") and shutil.which("wineserver")):
        sys.exit("error: Wine 8 or later must be on PATH; Debian's packages are wine and wine64")
    version = subprocess.check_output(["wine", "--version"], env=os.environ | VARIABLES, text=True)
    ensure(PREFIX, version, create_prefix)
    if not (system_folder(target) / "kernel32.dll").exists():
        shutil.rmtree(PREFIX)
        sys.exit(f"error: this Wine cannot run {target.triple}; Debian's 32-bit package is wine32:i386")


def set_up_linking(target: Target) -> list[str]:
    """Returns rustc's flags. In its MinGW mode, LLD takes a DLL in place of an import library."""
    startup = SOURCES / "startup.rs"
    # Cargo links again only if the flags change, so they hold the startup code's digest.
    folder = FOLDER / f"link-{target.triple}-{hashlib.sha256(startup.read_bytes()).hexdigest()[:8]}"
    sysroot = f"--sysroot={find_sysroot(target.triple)}"
    rustc = ["rustc", "--edition=2024", "-O", "-Cpanic=abort", "--target", target.triple]

    def install() -> None:
        dlls = {path.stem: path for path in system_folder(target).iterdir() if path.suffix in (".dll", ".drv")}
        # To Microsoft's linker, msvcrt.lib means the universal C runtime.
        for name, path in (dlls | {"msvcrt": dlls["ucrtbase"]}).items():
            (folder / f"{name}.lib").symlink_to(path)
        run(*rustc, sysroot, "--crate-type=lib", "--emit=obj", startup, "-o", folder / "startup.obj")

    ensure(folder, ask_rustc("--version"), install)
    # A DLL has no `main`, and never reaches the code that calls it.
    no_main = f"-alternatename:{target.symbol_prefix}main={target.symbol_prefix}mainCRTStartup"
    arguments = ["-lldmingw", "-stdcall-fixup", "-safeseh:no", f"-libpath:{folder}", no_main, folder / "startup.obj"]
    # The `com` crate, which the tests use, calls the registry without naming its library.
    arguments.append("advapi32.lib")
    flags = [sysroot, f"-Clinker={find_linker()}", *(f"-Clink-arg={argument}" for argument in arguments)]
    if not (random := system_folder(target) / "bcryptprimitives.dll").exists():
        run(*rustc, *flags, "--crate-type=cdylib", "-Clink-arg=msvcrt.lib", SOURCES / "random.rs", "-o", random)
    return flags


@contextmanager
def server() -> Iterator[None]:
    """Without one that stays, each program would wait for Wine to start."""
    run_detached("wineserver", "--persistent")
    try:
        run_detached("wine", "wineboot")
        yield
    finally:
        run_detached("wineserver", "--kill")


class Build:
    """hlslc.exe and dxcompiler.dll, with the debug profile."""

    def __init__(self, target: Target) -> None:
        ensure_prefix(target)
        flags = set_up_linking(target)
        self.options = cargo_options(target, {"rustflags": flags, "rustdocflags": flags, "runner": ["wine"]})
        self.folder = TARGET / target.triple / "debug"
        self.mingw = f"{target.triple.split('-')[0]}-w64-mingw32-g++"
        run("cargo", "build", *self.options)

    def test_crates(self) -> None:
        library = {"HLSLC_TEST_LIBRARY": str(self.folder / "dxcompiler.dll")}
        run("cargo", "test", *self.options, "--no-fail-fast", environment=os.environ | VARIABLES | library)
        if not shutil.which(self.mingw):
            print(f"The C++ client is not tested, because {self.mingw} is not on PATH.")
            return
        client = self.folder / "client.exe"
        run(self.mingw, "-std=c++17", CLIENT, "-o", client, "-lole32", "-loleaut32", "-static")
        environment = os.environ | VARIABLES | library | {"HLSLC_TEST_CLIENT": str(client)}
        run("cargo", "test", *self.options, "--test", "client", "--", "--ignored", environment=environment)

    def command(self) -> Path:
        """A program for Linux that passes its arguments to hlslc.exe."""
        script = self.folder / "hlslc"
        words = ["env", *(f"{name}={value}" for name, value in VARIABLES.items()), "wine", f"{script}.exe"]
        script.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        script.chmod(0o755)
        return script
