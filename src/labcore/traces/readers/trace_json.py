"""Parse the Trace Event Format: JSON that holds a list of events, bare or under "traceEvents"."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from labcore.inputs import InputError
from labcore.text import counted

MOST_VALUES_PER_EVENT = 500
"""On average. Real traces hold about 10 to 20 values for each event."""
MOST_OTHER_VALUES = 2_000_000
"""Room for what a trace holds besides its events, such as a list of the job's GPUs."""

BARE_LIST = re.compile(r"\s*\[")
LOOSE_END = re.compile(r"\}\s*(,\s*\]?\s*)?\Z")
"""The end of an event, and then no closing bracket, or a comma that JSON does not allow."""
ENDING_LENGTH = 1000
"""Characters. A loose end is looked for in no more of the text than this."""

CutDown = Callable[[dict[str, Any]], object]
"""A function that gives what is to be kept of one JSON object."""


class NotATrace(InputError):
    """The file is something else altogether, and not a trace that is damaged."""


class Document(NamedTuple):
    entries: list[object]  # the events
    header: dict[str, Any]  # the file's other top-level fields


def parsed(text: str, cut_down: CutDown) -> Document:
    """The file's contents. Each JSON object is replaced by what `cut_down` makes of it.

    That happens as soon as the object is parsed, so the whole file is never held as dicts.
    """
    _refuse_bulk_data(text)
    try:
        # PyTorch writes names as they are, control characters and all, so we cannot be strict.
        document = json.loads(_closed(text), parse_float=str, object_hook=cut_down, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(_why_not_json(text, error)) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("not a profiler trace: its JSON is too deep or large") from None
    header = document if isinstance(document, dict) else {"traceEvents": document}
    entries = header.pop("traceEvents", None)
    if not isinstance(entries, list):
        raise NotATrace("not a profiler trace: it is JSON, but has no traceEvents list")
    return Document(entries, header)


def _closed(text: str) -> str:
    """The format lets a bare list go unclosed, so that a program can add events until it dies.

    >>> _closed('[{"ph": "M"},')
    '[{"ph": "M"}]'
    """
    loose_end = LOOSE_END.search(text, max(len(text) - ENDING_LENGTH, 0))
    if loose_end and BARE_LIST.match(text):
        return text[: loose_end.start()] + "}]"
    return text


def _refuse_bulk_data(text: str) -> None:
    """Refuse a file that is nearly all something else, such as one huge list of numbers.

    Parsed, its values would take many times the file's size in memory. So we estimate both counts
    from the text: a comma follows each value, and each event has the key "ph".
    """
    values = text.count(",")
    if values <= MOST_OTHER_VALUES:
        return
    events = text.count('"ph"')
    if values > MOST_OTHER_VALUES + MOST_VALUES_PER_EVENT * events:
        raise InputError(
            f"not a profiler trace: it holds about {values:,} values, "
            f"but {counted(events, 'trace event')}"
        )


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    content = text.lstrip()
    if not content:
        return "the file is empty"
    if not content.startswith(("{", "[")):
        return f"not a profiler trace: it is not JSON (it begins {content[:20]!r})"
    place = f"line {error.lineno:,}, column {error.colno:,}"
    if _stops_early(text, error):
        return f"the JSON stops early, at {place}; the trace is truncated"
    return f"the JSON is broken at {place}: {error.msg}"


def _stops_early(text: str, error: json.JSONDecodeError) -> bool:
    """Whether the text was cut off: in a string, in a number, or in a word such as `false`."""
    if error.msg.startswith("Unterminated"):
        return True
    unread = text[error.pos :].rstrip()
    return len(unread) <= len("false") and not unread.endswith(("}", "]"))
