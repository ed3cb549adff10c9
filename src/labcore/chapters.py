"""The list of chapters, which drives the command line and the tests."""

from typing import NamedTuple


class Chapter(NamedTuple):
    """One name is a package, a page in `book/`, a lab in `labs/` and a folder in `tests/`."""

    name: str
    commands: tuple[str, ...]  # named here so that a command loads only its own chapter


CHAPTERS = (
    Chapter("stream", commands=("stream", "trace")),
    Chapter("latency", commands=("amdahl", "tails")),
    Chapter("causality", commands=("order",)),
    Chapter("races", commands=("races", "puzzle")),
    Chapter("offsets", commands=("offsets",)),
    Chapter("records", commands=("records",)),
    Chapter("investigation", commands=()),
    Chapter("overlap", commands=("ranks",)),
)
"""Chapters 1 and up, in order."""

CHAPTER_ZERO = "hardware"
"""It has a package and a page, but no lab, exercises, problems or commands."""

PACKAGES = (CHAPTER_ZERO, *(chapter.name for chapter in CHAPTERS))
"""The package of every chapter."""
