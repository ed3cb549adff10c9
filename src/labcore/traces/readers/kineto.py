"""Read the events that PyTorch's profiler (Kineto) writes.

A kernel's event looks like this, and the event of the call that launched it has the same
correlation ID:

    {"ph": "X", "cat": "kernel", "name": "gemm", "ts": 112.5, "dur": 8,
     "args": {"device": 0, "stream": 7, "correlation": 41}}

A trace can hold millions of events. So the code here builds its tuples without keywords, which
would take twice as long. It also writes f"{x}", which is a little quicker than str(x).
"""

from decimal import Decimal
from sys import intern
from typing import Any, NamedTuple

from labcore.inputs import InputError
from labcore.traces.readers.events import Event, GpuEvent, HostEvent, SyncEvent, quickly, safe_name
from labcore.traces.readers.kinds import STEP_PREFIX, copy_kind, kernel_kind
from labcore.traces.readers.labels import LABELLED_CALL, Labelled, with_label
from labcore.traces.readers.trace_json import NotATrace
from labcore.traces.trace import LARGEST_TIMESTAMP, OperationKind, Stream

COMPLETE = "X"
"""The phase, "ph", of an event that has a start and a duration."""
METADATA = "M"
"""The phase of an event that names a process or a thread."""

KINDS = {
    "kernel": "kernel",
    "gpu_memcpy": "copy",
    "gpu_memset": "copy",
    "cuda_runtime": "runtime",
    "cuda_driver": "runtime",
    "xpu_runtime": "runtime",
    "xpu_driver": "runtime",
    "privateuse1_runtime": "runtime",
    "privateuse1_driver": "runtime",
    "cpu_op": "call",
    "python_function": "call",
    "user_annotation": "annotation",
    "cuda_sync": "sync",
    # Older profilers use these shorter names.
    "memcpy": "copy",
    "memset": "copy",
    "runtime": "runtime",
    "operator": "call",
    # On Ascend, PyTorch hands each operator to another thread, through a queue.
    "enqueue": "call",
    "dequeue": "call",
}
"""What an event is to us, by its category, "cat", in lower case."""

FUNCTIONS_AND_ARROWS = ("cpu_op", "ac2g", "python_function")
"""The categories of most events. An arrow joins a launch to its kernel, as their IDs also do."""

COMMUNICATION = OperationKind.COMMUNICATION  # looking up an enum's member is slow
NO_STREAM = ("-1", "4294967295", "None")
LARGEST_TIME = Decimal(LARGEST_TIMESTAMP)

UNUSED = object()
"""Stands in for a well-formed event that we have no use for."""


class ProcessName(NamedTuple):
    process: str
    name: str


class Uncategorised(NamedTuple):
    """A complete event with no category. Kineto writes none, but other profilers do."""

    fields: dict[str, Any]


class UnknownCategory(NamedTuple):
    """Stands in for a complete event whose category is not in KINDS."""

    name: str


class Contents(NamedTuple):
    """Kineto's events in a file, and whatever may show that another profiler wrote it."""

    events: list[Event]
    process_names: dict[str, str]
    uncategorised: list[dict[str, Any]]
    unknown_categories: set[str]
    labelled: list[Labelled]  # those of `events` that say which collective they are


def sort_out(entries: list[object]) -> Contents:
    """Sort what `cut_down` has made of a file's events."""
    contents = Contents(
        events=[], process_names={}, uncategorised=[], unknown_categories=set(), labelled=[]
    )
    strangers = 0
    for entry in entries:
        if entry is UNUSED:
            continue
        if isinstance(entry, Event):
            contents.events.append(entry)
        elif isinstance(entry, Labelled):
            contents.events.append(entry.event)
            contents.labelled.append(entry)
        elif isinstance(entry, ProcessName):
            contents.process_names[entry.process] = entry.name
        elif isinstance(entry, Uncategorised):
            contents.uncategorised.append(entry.fields)
        elif isinstance(entry, UnknownCategory):
            contents.unknown_categories.add(entry.name)
        else:
            strangers += 1
    if entries and strangers == len(entries):
        raise NotATrace('not a profiler trace: none of its entries has a "ph" field')
    return contents


def cut_down(fields: dict[str, Any]) -> object:
    """What we keep of one JSON object. An object that is not an event is kept whole."""
    if "ph" not in fields:
        return fields
    phase = fields["ph"]
    if phase != COMPLETE:
        if phase == METADATA and fields.get("name") == "process_name":
            return ProcessName(
                str(fields.get("pid")), safe_name(str(arguments(fields).get("name")))
            )
        return UNUSED
    category = f"{fields.get('cat')}"
    kind = KINDS.get(category) or KINDS.get(category.strip().lower())
    if kind is None:
        return UnknownCategory(category) if fields.get("cat") else Uncategorised(fields)

    name = safe_name(f"{fields.get('name') or ''}")
    start = time_in(fields, "ts")
    duration = time_in(fields, "dur")
    # Interning keeps one copy of each of these, in place of one for every event.
    thread = intern(f"{fields.get('tid')}")
    process = intern(f"{fields.get('pid')}")
    if kind == "call":
        # Most events are of this kind, and we need the arguments of very few.
        call = quickly(HostEvent, (kind, name, start, duration, thread, process, None))
        return with_label(call, arguments(fields)) if name == LABELLED_CALL else call

    args = arguments(fields)
    correlation_id = None if args.get("correlation") is None else str(args["correlation"])
    if kind in ("runtime", "annotation"):
        return quickly(HostEvent, (kind, name, start, duration, thread, process, correlation_id))

    # Older profilers give the GPU as the process, and the stream as a thread named "stream 7".
    device = safe_name(str(args.get("device", process)))
    if kind == "sync":
        return SyncEvent(
            start,
            duration,
            correlation_id,
            device,
            stream=_stream_if_any(device, args.get("stream")),
            event_stream=_stream_if_any(device, args.get("wait_on_stream")),
            record_id=str(args.get("wait_on_cuda_event_record_corr_id")),
        )
    number = args.get("stream", thread.removeprefix("stream "))
    stream = Stream(device, safe_name(str(number)))
    does = kernel_kind(name) if kind == "kernel" else copy_kind(name)
    operation = quickly(GpuEvent, (does, name, start, duration, stream, correlation_id, None))
    return with_label(operation, args) if does is COMMUNICATION else operation


def cut_down_further(fields: dict[str, Any]) -> object:
    """Like `cut_down`, but the host's operators and Python functions are not kept."""
    if "ph" not in fields:
        return fields
    if fields.get("cat") in FUNCTIONS_AND_ARROWS:
        name = f"{fields.get('name')}"
        if name != LABELLED_CALL and not name.startswith(STEP_PREFIX):
            return UNUSED
    return cut_down(fields)


def arguments(fields: dict[str, Any]) -> dict[str, Any]:
    """An event's "args", which it need not have."""
    args = fields.get("args")
    return args if isinstance(args, dict) else {}


def time_in(fields: dict[str, Any], key: str) -> Decimal:
    """The time that an event gives under this key."""
    try:
        time = Decimal(f"{fields[key]}")
        if time.copy_abs() < LARGEST_TIME:  # NaN raises here
            return time
    except KeyError:
        raise InputError(f'"{key}" of {_described(fields)} is missing') from None
    except ArithmeticError:
        pass
    raise InputError(f'"{key}" of {_described(fields)} is {fields[key]!r:.40}, not a time')


def _stream_if_any(device: str, number: object) -> Stream | None:
    return None if str(number) in NO_STREAM else Stream(device, str(number))


def _described(fields: dict[str, Any]) -> str:
    return f"the event {fields.get('name', '')!r:.60} at ts {fields.get('ts')!s:.30}"
