"""An HLSL compiler for Vulkan and Direct3D 12 that takes dxc's flags. No call holds the interpreter's lock."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _native
from .diagnostics import CompileError, Diagnostic, Location, Note, from_json

__all__ = [
    "CompileError",
    "Compiler",
    "Diagnostic",
    "Job",
    "Location",
    "Note",
    "Output",
    "Pdb",
    "compile",
    "compile_batch",
    "compile_file",
    "disassemble",
    "reflect",
]

_Bytes = bytes
_Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Pdb:
    name: str
    """The name by which the shader asks for it."""
    bytes: _Bytes


@dataclass(frozen=True)
class Output:
    bytes: _Bytes
    """A signed DXIL container, or with -spirv a SPIR-V module."""
    messages: str
    """The warnings as the command prints them."""
    diagnostics: tuple[Diagnostic, ...]
    dependencies: tuple[str, ...]
    """The source's path, and every file that it included."""
    pdb: Pdb | None
    """For DXIL with -Zi or -Zs."""


@dataclass(frozen=True)
class Job:
    path: _Path
    flags: Sequence[str]
    source: str | bytes | None = None
    """It takes the place of the file's contents."""


@contextmanager
def _compile_errors() -> Iterator[None]:
    try:
        yield
    except _native.Failure as failure:
        raise CompileError(failure.args[0], from_json(failure.args[1])) from None


class Compiler:
    """Each compilation sees the files as they are then, and reuses the work on those that have not changed."""

    def __init__(self) -> None:
        self._native = _native.Compiler()

    def _run(self, job: Job) -> Output:
        if isinstance(job.flags, str):
            raise TypeError("flags must be a list of strings, such as ['-T', 'ps_6_0']")
        source = job.source.encode() if isinstance(job.source, str) else job.source
        with _compile_errors():
            shader, messages, warnings, files, pdb = self._native.compile(os.fspath(job.path), source, list(job.flags))
        return Output(shader, messages, from_json(warnings), tuple(files), Pdb(*pdb) if pdb else None)

    def compile(self, source: str | bytes, flags: Sequence[str], path: _Path = "shader.hlsl") -> Output:
        """`path` names the source in messages, and #include looks beside it. Raises CompileError."""
        return self._run(Job(path, flags, source))

    def compile_file(self, path: _Path, flags: Sequence[str]) -> Output:
        """Raises CompileError."""
        return self._run(Job(path, flags))

    def compile_batch(self, jobs: Iterable[Job], threads: int | None = None) -> list[Output | CompileError]:
        """Runs the jobs on all cores, past any failure, and gives their results in order."""

        def attempt(job: Job) -> Output | CompileError:
            try:
                return self._run(job)
            except CompileError as error:
                return error

        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            return list(pool.map(attempt, jobs))


_shared = Compiler()
compile = _shared.compile
compile_file = _shared.compile_file
compile_batch = _shared.compile_batch


def disassemble(shader: bytes) -> str:
    """A compiled shader as text."""
    with _compile_errors():
        return _native.disassemble(shader)


def reflect(shader: bytes) -> dict[str, Any]:
    """A compiled shader's interface, as --reflect writes it."""
    with _compile_errors():
        interface: dict[str, Any] = json.loads(_native.reflect(shader))
    return interface
