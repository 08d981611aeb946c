"""Builds the wheel with maturin, which packs either a module or a command. This adds the command and the CMake package.

HLSLC_PROFILE=dev builds both unoptimised, which is quicker.
"""

import os
import shutil
import subprocess
from pathlib import Path

import maturin  # type: ignore[import-untyped]

TARGET = Path("target")
DATA = TARGET / "wheel-data"


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    profile = os.environ.get("HLSLC_PROFILE", "release")
    options = ["--locked", "--profile", profile, "--target-dir", str(TARGET)]
    subprocess.run(["cargo", "build", "--package", "hlslc", *options], check=True)
    shutil.rmtree(DATA, ignore_errors=True)
    (DATA / "scripts").mkdir(parents=True)
    command = "hlslc.exe" if os.name == "nt" else "hlslc"
    shutil.copy(TARGET / ("debug" if profile == "dev" else profile) / command, DATA / "scripts")
    shutil.copytree("packages/cmake/hlslc", DATA / "data/share/cmake/hlslc")
    settings = {"maturin.build-args": " ".join(options)} | (config_settings or {})
    name: str = maturin.build_wheel(wheel_directory, settings, metadata_directory)
    return name
