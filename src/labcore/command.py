"""What a command is, and what an analysis hands back to the command line."""

import sys
import textwrap
import threading
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from labcore.inputs import InputError, Upload
from labcore.panel import Frame, Note, Table
from labcore.text import aligned

LINE_WIDTH = 100
QUIET_SECONDS = 3
"""Work that is over sooner than this shows no progress."""


class Plot(NamedTuple):
    """What --plot saves: the address of a chart, and a way to make its frame."""

    chart: str
    frame: Callable[[], Frame]


class Report(NamedTuple):
    """An analysis's result: for people, for --json and for --plot."""

    text: Sequence[str | Note | Table]
    data: Callable[[], Mapping[str, object]]
    plot: Plot
    findings: bool = False  # such as a race; the exit status is then 1

    def __str__(self) -> str:
        paragraphs = [_paragraph(part) for part in self.text]
        return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


class Command(NamedTuple):
    """One `labcore` command. An analysis returns a Report, and gains --json and --plot."""

    summary: str
    example: str
    arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], Report | None]
    analysis: bool = True


@dataclass(frozen=True, kw_only=True)
class FileOrSample:
    """A command's input: the user's own file, or with --sample one that comes with the book."""

    samples: Mapping[str, Callable[[], Upload | Sequence[Upload]]]
    noun: str  # as in "give either a trace file or --sample"
    file_help: str
    sample_help: str
    several: bool = False  # take a list of files

    def add_to(self, parser: ArgumentParser) -> None:
        """Add the two arguments."""
        nargs = "*" if self.several else "?"
        parser.add_argument(self._argument, nargs=nargs, metavar="FILE", help=self.file_help)
        parser.add_argument("--sample", choices=self.samples, help=self.sample_help)

    def chosen(self, args: Namespace) -> Any:
        """The sample that was asked for, or else the path or paths that were given."""
        given = getattr(args, self._argument)
        has_file = given not in (None, [])
        has_sample = args.sample is not None
        if has_file == has_sample:
            raise InputError(f"give either {self.noun} or --sample")
        return given if has_file else self.samples[args.sample]()

    @property
    def _argument(self) -> str:
        return "files" if self.several else "file"


def numbers(text: str) -> list[float]:
    """An argument that holds one number, or several with commas between them."""
    try:
        return [int(part) if part.isdecimal() else float(part) for part in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number or a list such as 3,3,10") from None


@contextmanager
def progress(doing: str | Callable[[], str]) -> Iterator[None]:
    """While the work inside lasts, say so on standard error at growing intervals.

    Where the words change as the work goes on, give a function that returns them.
    """
    began = time.monotonic()
    done = threading.Event()

    def seconds_so_far() -> float:
        return time.monotonic() - began

    def tell() -> None:
        while not done.wait(timeout=max(QUIET_SECONDS, seconds_so_far() / 2)):
            words = doing if isinstance(doing, str) else doing()
            print(f"{words}… {seconds_so_far():.0f} s", file=sys.stderr, flush=True)

    threading.Thread(target=tell, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _paragraph(part: str | Note | Table) -> str:
    if isinstance(part, Table):
        return _table(part)
    if isinstance(part, Note):
        text = f"Warning: {part.text}" if part.warning else part.text
    else:
        text = part
    is_laid_out_already = "\n" in text
    if is_laid_out_already:
        return text
    return textwrap.fill(text, LINE_WIDTH, break_long_words=False, break_on_hyphens=False)


def _table(table: Table) -> str:
    if not table.rows:
        return ""
    columns = range(len(table.columns))
    figures = [column for column in columns if column not in table.left]
    words = [column for column in columns if column in table.left]
    order = figures + words  # words go last, where a long name cannot push the figures apart
    rows = [[str(row[column]) for column in order] for row in [table.columns, *table.rows]]
    text = aligned(rows, left=range(len(figures), len(order)))
    return f"{table.title}\n{textwrap.indent(text, '  ')}"
