"""Make a trace of a file's events.

A trace can hold millions of events. So the loops here build their tuples without keywords, which
would take twice as long.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from labcore.traces.readers.events import Event, GpuEvent, HostEvent, SyncEvent, quickly, safe_name
from labcore.traces.readers.joins import Calls, with_processes
from labcore.traces.readers.kinds import STEP_PREFIX, runtime_call_kind
from labcore.traces.readers.suspects import LONGEST, overrunning, why_impossible
from labcore.traces.trace import (
    KERNELS,
    Call,
    CallKind,
    Dependency,
    Operation,
    Stream,
    Suspect,
    Trace,
)

ZERO = Decimal(0)
ONE_SECOND = Decimal(1_000_000)


class HostSide(NamedTuple):
    calls: list[Call]  # all of them, including those below
    runtime: list[Call]
    annotations: list[Call]
    suspect: list[Suspect]


class GpuSide(NamedTuple):
    operations: list[Operation]
    suspect: list[Suspect]


def assemble(name: str, events: list[Event]) -> Trace:
    """The trace of these events, which may come in any order."""
    events.sort(key=attrgetter("start"))
    host_events = []
    gpu_events = []
    sync_events = []
    for event in events:
        if isinstance(event, HostEvent):
            host_events.append(event)
        elif isinstance(event, GpuEvent):
            gpu_events.append(event)
        else:
            sync_events.append(event)

    # An event is stamped 0 when the profiler has lost its time.
    origin = _origin([event for event in events if event.start])
    host = _host_side(host_events, origin)
    calls = Calls(host.runtime)

    lost_kernels = [event for event in gpu_events if not event.start and event.kind in KERNELS]
    gpu_events = [event for event in gpu_events if event.start]
    if calls.ids_repeat:
        gpu_events = with_processes(gpu_events, calls, origin)
    users = _users(gpu_events)
    gpu = _gpu_side(gpu_events, origin, calls, users)

    return Trace(
        name=name,
        operations=gpu.operations,
        calls=host.calls,
        annotations=host.annotations,
        runtime=host.runtime,
        skipped=len(lost_kernels),
        origin=float(origin),
        exact_origin=origin,
        dependencies=_dependencies(sync_events, calls, users),
        suspect=sorted(gpu.suspect + host.suspect, key=attrgetter("start")),
    )


def _origin(events: Sequence[Event]) -> Decimal:
    """The timestamp that becomes time 0, for events in order of start."""
    if not events:
        return ZERO
    first = events[0].start
    if first <= ONE_SECOND:
        return ZERO
    if first > events[-1].start - first + LONGEST:
        return first  # as for any date, and with no need to look at each event
    ends = (event.start + event.duration for event in events if event.duration <= LONGEST)
    length = max(ends, default=first) - first
    return ZERO if first <= length else first


def _host_side(events: Sequence[HostEvent], origin: Decimal) -> HostSide:
    """The host's events as calls, with times that count from the origin."""
    host = HostSide(calls=[], runtime=[], annotations=[], suspect=[])
    function = CallKind.FUNCTION  # looking up an enum's member is slow
    for kind, name, timestamp, duration, thread, process, correlation_id in events:
        if origin and not timestamp:
            continue  # where the other timestamps are far from 0, this one was lost
        start = timestamp - origin
        if not ZERO <= duration <= LONGEST:
            reason = why_impossible(duration)
            host.suspect.append(Suspect(name, None, float(start), float(duration), reason))
            continue
        end = start + duration
        call_kind = _call_kind(kind, name)
        fields = (name, float(start), float(end), thread, call_kind, process, correlation_id)
        call = quickly(Call, fields)
        host.calls.append(call)
        if kind == "runtime":
            host.runtime.append(call)
        elif call_kind is not function:
            host.annotations.append(call)
    return host


@lru_cache(maxsize=4096)
def _call_kind(kind: str, name: str) -> CallKind:
    if kind == "runtime":
        return runtime_call_kind(name)
    if name.startswith(STEP_PREFIX):
        return CallKind.STEP
    return CallKind.ANNOTATION if kind == "annotation" else CallKind.FUNCTION


Users = Mapping[str, set[str]]
"""For each GPU, the processes that are known to use it."""


def _users(events: Sequence[GpuEvent]) -> Users:
    users = defaultdict(set)
    for event in events:
        if event.process is not None:
            users[event.stream.device].add(event.process)
    return users


def _own_stream(stream: Stream, process: str | None, users: Users) -> Stream:
    """Each process numbers its own streams, so where two share a GPU, we add the process."""
    if len(users.get(stream.device, ())) > 1:
        return Stream(stream.device, safe_name(f"{stream.number} of process {process}"))
    return stream


def _gpu_side(events: Sequence[GpuEvent], origin: Decimal, calls: Calls, users: Users) -> GpuSide:
    """The GPU's events as operations, each joined to its launch by their correlation ID."""
    operations = []
    suspect = []
    for kind, name, timestamp, duration, numbered_stream, correlation_id, process in events:
        stream = _own_stream(numbered_stream, process, users) if users else numbered_stream
        start = timestamp - origin
        launch = calls.find(correlation_id, process)
        if ZERO <= duration <= LONGEST:
            end = start + duration
            fields = (name, kind, stream, float(start), float(end), float(duration), launch)
            operations.append(quickly(Operation, fields))
        else:
            reason = why_impossible(duration)
            suspect.append(Suspect(name, stream, float(start), float(duration), reason, launch))
    overruns = overrunning(operations)
    if overruns:
        operations = [operation for operation in operations if operation not in overruns]
    return GpuSide(operations, [*suspect, *overruns.values()])


def _dependencies(
    events: Sequence[SyncEvent], calls: Calls, users: Users
) -> dict[Call, Dependency]:
    """What each sync, poll and event wait was for, where its event names that."""
    dependencies = {}
    for event in events:
        process = event.process or min(users.get(event.device, ()), default=None)
        call = calls.find(event.correlation_id, process)
        if call is None:
            continue
        record = calls.find(event.record_id, call.process)
        stream = _own_stream(event.stream, process, users) if event.stream else None
        if record and event.event_stream:
            waiter = stream if call.kind is CallKind.EVENT_WAIT else None
            event_stream = _own_stream(event.event_stream, process, users)
            dependencies[call] = Dependency(event_stream, record, waiter)
        elif stream and call.kind is CallKind.STREAM_SYNC:
            dependencies[call] = Dependency(stream)
    return dependencies
