"""`pip install .`, and what it installs."""

import venv

import pytest
from installing import EXAMPLE, compile_with, expected, succeed
from tools import ROOT

SCRIPT = """
import pathlib, sys, hlslc

output = hlslc.compile_file(pathlib.Path(sys.argv[1]), ["-T", "cs_6_0"])
pathlib.Path("from-python").write_bytes(output.bytes)
assert hlslc.reflect(output.bytes)["entryPoints"][0]["threads"] == [8, 8, 1]
assert "define void @main" in hlslc.disassemble(output.bytes)

source = "float main(float2 depth : Z) : SV_Target { return NAME; }"
jobs = [hlslc.Job("a.hlsl", ["-T", "ps_6_0", "-Zs", f"-DNAME={name}"], source) for name in ["depth", "dpeth"] * 20]
results = hlslc.compile_batch(jobs)
assert [type(result) for result in results] == [hlslc.Output, hlslc.CompileError] * 20
assert results[0].pdb.name.endswith(".pdb") and results[0].diagnostics[0].name == "conversion"
[error] = results[1].diagnostics
assert (error.severity, error.location) == ("error", hlslc.Location("a.hlsl", 1, 51, 55))
assert error.notes[0].message == "expanded from macro 'NAME'" and "did you mean 'depth'" in str(results[1])
"""

# The compiler waits for its header, which only this thread of Python can write.
UNLOCKED = """
import os, threading, hlslc

os.mkfifo("late.h")
worker = threading.Thread(target=hlslc.compile, args=['#include "late.h"', ["-T", "ps_6_0"]])
worker.start()
with open("late.h", "w") as header:
    header.write("void main() {}")
worker.join()
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    succeed(folder / "bin/pip", "install", ROOT)
    return folder


def test_the_command_and_the_module_give_the_same_bytes(prefix, tmp_path):
    succeed(prefix / "bin/python", "-c", SCRIPT, EXAMPLE, cwd=tmp_path)
    assert (tmp_path / "from-python").read_bytes() == compile_with(prefix / "bin/hlslc", tmp_path) == expected(tmp_path)


def test_a_compilation_does_not_hold_the_lock(prefix, tmp_path):
    assert succeed("timeout", "60", prefix / "bin/python", "-c", UNLOCKED, cwd=tmp_path) == ""


def test_it_has_types_and_the_cmake_package(prefix):
    assert list(prefix.glob("lib/*/site-packages/hlslc/py.typed"))
    assert (prefix / "share/cmake/hlslc/hlslc-config.cmake").exists()
