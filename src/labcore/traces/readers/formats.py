"""Choose the reader for a file, by what the file holds."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from labcore.inputs import MEGABYTE, InputError, Source, Upload, name_of, read_bytes, read_text
from labcore.traces.readers import ascend, kineto, labels, unread
from labcore.traces.readers.assembly import assemble
from labcore.traces.readers.events import Event
from labcore.traces.readers.trace_json import CutDown, parsed
from labcore.traces.trace import Trace

TRACE_LIMIT = 500 * MEGABYTE

SQLITE_SIGNATURE = b"SQLite format 3\0"


class Found(NamedTuple):
    """What a reader found in a file."""

    events: list[Event]
    header: dict[str, Any]
    labelled: list[labels.Labelled]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles, so the garbage collector would only waste time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_trace(source: Source) -> Trace:
    """The trace in a profiler's file, plain or gzipped.

    Times count from the first event. A file whose timestamps already start near zero keeps them.
    """
    return _read(source, kineto.cut_down)


def read_outline(source: Source) -> Trace:
    """The same without the host's operators and Python functions, which is quicker.

    Its first event may be a later one, so its times may count from another origin.
    """
    return _read(source, kineto.cut_down_further)


@_collector_paused()
def _read(source: Source, cut_down: CutDown) -> Trace:
    name = name_of(source)
    content = _content(source)
    try:
        found = _in_database(content) if isinstance(content, bytes) else _in_json(content, cut_down)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
    del content  # it can be large, and the trace needs room too
    trace = assemble(name, found.events)
    return replace(
        trace,
        identity=labels.identity_in(found.header),
        base_time=labels.base_time(found.header),
        labels=labels.labels_of(trace, found.labelled),
    )


def _content(source: Source) -> bytes | str:
    """A database as bytes, and any other file as text."""
    file = Upload(name_of(source), read_bytes(source, TRACE_LIMIT))
    if file.data.startswith(SQLITE_SIGNATURE):
        return file.data
    unread.refuse_binary_profile(file)
    return read_text(file, TRACE_LIMIT)


def _in_database(data: bytes) -> Found:
    # Only this reader needs sqlite3, which a page would otherwise fetch for every student.
    from labcore.traces.readers import nsight

    return Found(nsight.read_events(data), header={}, labelled=[])


def _in_json(text: str, cut_down: CutDown) -> Found:
    document = parsed(text, cut_down)
    contents = kineto.sort_out(document.entries)
    if ascend.wrote(contents):
        events = contents.events + ascend.read_events(contents)
    else:
        unread.refuse_other_profilers(contents)
        events = contents.events
    return Found(events, document.header, contents.labelled)
