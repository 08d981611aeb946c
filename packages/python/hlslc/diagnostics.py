"""Errors and warnings as objects."""

import json
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Location:
    """A range within one line. Lines and columns count from one, and columns count bytes of UTF-8."""

    file: str
    line: int
    column: int
    end_column: int


@dataclass(frozen=True)
class Note:
    location: Location | None
    message: str


@dataclass(frozen=True)
class Diagnostic:
    severity: Literal["error", "warning"]
    name: str | None
    """What follows -W in the flag that controls a warning."""
    message: str
    location: Location | None
    included_from: tuple[Location, ...]
    notes: tuple[Note, ...]
    replacement: str | None
    """Text that probably belongs in place of the location's."""


class CompileError(Exception):
    """Why there is no output. Its text is what the command prints."""

    def __init__(self, messages: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(messages)
        self.diagnostics = diagnostics


def _location(place: dict[str, Any]) -> Location:
    return Location(place["file"], place["line"], place["column"], place["endColumn"])


def from_json(lines: list[str]) -> tuple[Diagnostic, ...]:
    return tuple(
        Diagnostic(
            fields["severity"],
            fields["name"],
            fields["message"],
            fields["location"] and _location(fields["location"]),
            tuple(map(_location, fields["includedFrom"])),
            tuple(Note(it["location"] and _location(it["location"]), it["message"]) for it in fields["notes"]),
            fields["replacement"],
        )
        for fields in map(json.loads, lines)
    )
