"""What the tests of the packages share."""

import os
import subprocess
from pathlib import Path

from tools import ROOT

EXAMPLE = ROOT / "examples" / "mandelbrot.hlsl"


def succeed(*command, cwd=ROOT, **variables):
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def compile_with(command, scratch: Path, *flags):
    succeed(command, "-Fo", scratch / "compiled", *(flags or ["-T", "cs_6_0", EXAMPLE]), cwd=scratch)
    return (scratch / "compiled").read_bytes()


def expected(scratch: Path, *flags):
    """What the checkout's own command gives, by default for the example."""
    return compile_with(os.environ["HLSLC"], scratch, *flags)
