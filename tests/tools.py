"""Running programs, and installing pinned tools under target/tools.

As a script, installs conda-forge's packages: tools.py FOLDER PACKAGE...
"""

import asyncio
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
TARGET = ROOT / "target"
TOOLS = TARGET / "tools"
PYTHON = TOOLS / "python"


def run(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=environment):
        sys.exit(f"error: '{' '.join(map(str, command))}' ended with status {status}")


def ensure(folder: Path, pins: str, install: Callable[[], None]) -> None:
    """Fills the folder afresh unless it was completed with the same pins, in the same place."""
    stamp, wanted = folder / "pins.txt", f"{folder}\n{pins}"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Setting up {folder.relative_to(ROOT)}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        install()
        stamp.write_text(wanted)


def pip(*arguments: str | Path) -> None:
    run(PYTHON / "bin" / "python", "-m", "pip", "--quiet", *arguments)


def ensure_python() -> None:
    def install() -> None:
        venv.create(PYTHON, with_pip=True)
        pip("install", "-r", TESTS / "requirements.txt")

    ensure(PYTHON, (TESTS / "requirements.txt").read_text(), install)


def ensure_conda(folder: Path, packages: list[str]) -> None:
    ensure_python()
    # Only the virtual environment's interpreter can import rattler.
    ensure(folder, "\n".join(packages), lambda: run(PYTHON / "bin" / "python", __file__, folder, *packages))


async def solve_and_install(folder: str, packages: list[str]) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(solve_and_install(sys.argv[1], sys.argv[2:]))
    # rattler's threads can still call into Python while it shuts down, and crash it, so skip the shutdown.
    os._exit(0)
