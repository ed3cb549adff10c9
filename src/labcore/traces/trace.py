"""A measured run: what the GPU did, what the host was calling, and how to cut out a part."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from labcore.inputs import InputError, number
from labcore.text import counted, figure, shortened
from labcore.traces.distributed import Identity, Label

ROUNDING = 0.002
"""µs by which an end may be off: a start and a duration are each rounded to the nanosecond."""

LARGEST_TIMESTAMP = 2**64
"""No profiler's clock counts this far."""

MOST_STEPS_LISTED = 12
"""An error message names no more of a trace's steps than this."""


Result = TypeVar("Result")


class CallKind(StrEnum):
    """What a call does, whatever its vendor calls it."""

    # The program's own work.
    FUNCTION = "function"  # an operator or a Python function
    ANNOTATION = "annotation"  # a range that the program named
    STEP = "step"  # one iteration, as the profiler marks it

    # Calls into the GPU's runtime.
    LAUNCH = "launch"  # enqueues a kernel
    GRAPH_LAUNCH = "graph launch"  # enqueues a whole CUDA Graph
    COPY = "copy"  # enqueues a copy or a fill
    BLOCKING_COPY = "blocking copy"  # enqueues a copy, and is not meant to return before it
    DEVICE_SYNC = "device sync"  # the host waits for every stream
    STREAM_SYNC = "stream sync"  # the host waits for one stream
    EVENT_SYNC = "event sync"  # the host waits for an event
    EVENT_RECORD = "event record"  # puts an event, which is a marker, into a stream
    EVENT_WAIT = "event wait"  # makes a stream wait for an event; the host goes on
    POLL = "poll"  # asks whether an event or a stream is done, and returns at once
    RUNTIME = "runtime"  # any other


SYNCS = frozenset({CallKind.DEVICE_SYNC, CallKind.STREAM_SYNC, CallKind.EVENT_SYNC})


class OperationKind(StrEnum):
    """What an operation does, whatever its vendor calls it."""

    COMPUTE = "compute"  # a kernel that computes
    COMMUNICATION = "communication"  # a kernel that exchanges data with other GPUs
    COPY = "copy"  # a copy or a fill
    PAGEABLE_COPY = "pageable copy"  # from the host's ordinary memory: its call may wait for it
    READ_BACK = "read-back"  # into the host's ordinary memory: its call must wait for it


KERNELS = frozenset({OperationKind.COMPUTE, OperationKind.COMMUNICATION})


class Stream(NamedTuple):
    """One in-order queue of one GPU."""

    device: str
    number: str


class Call(NamedTuple):
    """Something the host did: a launch, an operator, a Python function or an annotation."""

    name: str
    start: float
    end: float
    thread: str
    kind: CallKind = CallKind.FUNCTION
    process: str = ""
    correlation_id: str | None = None  # which is unique only within its process

    @property
    def duration(self) -> float:
        return self.end - self.start


class Operation(NamedTuple):
    """Something that took a stream's time: a kernel, or a copy or fill of memory."""

    name: str
    kind: OperationKind
    stream: Stream
    start: float
    end: float
    duration: float
    launch: Call | None  # None if the trace does not hold the call that launched it

    @property
    def is_kernel(self) -> bool:
        return self.kind in KERNELS

    @property
    def communicates(self) -> bool:
        return self.kind is OperationKind.COMMUNICATION

    @property
    def launch_start(self) -> float:
        """When its launch began, or its own start if it has no launch."""
        return self.launch.start if self.launch else self.start

    @property
    def enqueue(self) -> float:
        """When its launch returned, or its own start if that is sooner or it has no launch."""
        return min(self.launch.end, self.start) if self.launch else self.start


class Dependency(NamedTuple):
    """What a sync, a poll or an event wait was for, where the profiler recorded that.

    It is for all that had been launched into `stream` when `record` was called. With no `record`,
    it is for all that had been launched into `stream` before the call itself.
    """

    stream: Stream
    record: Call | None = None  # the call that put the event into `stream`
    waiter: Stream | None = None  # the stream that an event wait holds up


class Suspect(NamedTuple):
    """An operation or a call that cannot have happened as the file says. It is in no figure."""

    name: str
    stream: Stream | None  # None for a call
    start: float
    duration: float
    reason: str  # completes "It was set aside because …"
    launch: Call | None = None


@dataclass(frozen=True, repr=False)
class Trace:
    """A profiler trace, or a part of one. Times are in µs, and every list is in order of start."""

    name: str
    operations: list[Operation]
    calls: list[Call]
    annotations: list[Call]
    runtime: list[Call]  # the calls into the GPU's runtime: launches, syncs and the like
    skipped: int = 0  # kernels left out because they were stamped 0
    origin: float = 0  # the file's own timestamp for our time 0
    whole: "Trace | None" = None  # the trace that this is a part of
    dependencies: Mapping[Call, Dependency] = field(default_factory=dict)
    suspect: Sequence[Suspect] = ()
    during: Call | None = None  # if this part is a step or an annotation, or lies in one, its call
    since: float | None = None  # if this part is a range, where that begins
    exact_origin: Decimal = Decimal(0)  # `origin`, with the digits that a float would lose
    base_time: Decimal = Decimal(0)  # the moment from which the file's own timestamps count
    identity: Identity = field(default_factory=Identity)
    labels: Mapping[Operation, Label] = field(default_factory=dict)  # of communication, as read

    def __repr__(self) -> str:
        return f"<Trace of {counted(len(self.kernels), 'kernel')} from {self.name}>"

    def derived(self, make: Callable[["Trace"], Result]) -> Result:
        """`make(self)`, which is worked out only once, and kept for as long as the trace is."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: Result = self._derived[make]
        return result

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    @cached_property
    def kernels(self) -> list[Operation]:
        """The operations that are not copies or fills."""
        return [operation for operation in self.operations if operation.is_kernel]

    @cached_property
    def streams(self) -> dict[Stream, list[Operation]]:
        """Each stream's operations. The busiest stream, by total time, comes first."""
        by_stream = defaultdict(list)
        for operation in self.operations:
            by_stream[operation.stream].append(operation)

        def total_time(stream: Stream) -> float:
            return sum(operation.duration for operation in by_stream[stream])

        busiest_first = sorted(by_stream, key=total_time, reverse=True)
        return {stream: by_stream[stream] for stream in busiest_first}

    @cached_property
    def steps(self) -> dict[str, Call]:
        """The profiler's steps, then other annotations. A repeated name gains (2), (3), …"""
        profiler_steps = []
        other_annotations = []
        for call in self.annotations:
            if call.kind is CallKind.STEP:
                profiler_steps.append(call)
            else:
                other_annotations.append(call)

        steps = {}
        times_seen: Counter[str] = Counter()
        for call in profiler_steps + other_annotations:
            times_seen[call.name] += 1
            if times_seen[call.name] == 1:
                steps[call.name] = call
            else:
                steps[f"{call.name} ({times_seen[call.name]})"] = call
        return steps

    def step(self, name: str) -> "Trace":
        """A whole step or annotation, with the work that it launched, whenever that ran."""
        if name not in self.steps:
            raise InputError(
                f"{self.name}: no step or annotation is named {name!r}. It has {self._step_names()}"
            )
        step = self.steps[name]

        def launched_in_step(operation: Operation) -> bool:
            return operation.launch is not None and step.start <= operation.launch.start < step.end

        launched = [operation for operation in self.operations if launched_in_step(operation)]
        first_start = min((operation.start for operation in launched), default=step.start)
        last_end = max((operation.end for operation in launched), default=step.end)

        def belongs(operation: Operation) -> bool:
            if operation.launch:
                return launched_in_step(operation)
            # An operation with no launch belongs to the step if it ran among the step's own.
            return first_start <= operation.start < last_end

        operations = [operation for operation in self.operations if belongs(operation)]
        return replace(self._part(operations, step.start, step.end), during=step, since=None)

    def between(self, start: float | None = None, end: float | None = None) -> "Trace":
        """The operations that start from `start` up to, but not at, `end`.

        Either time may also be given as the file's own timestamp.
        """
        check_range(start, end)
        if start is None and end is None:
            return self
        low = -math.inf if start is None else self.own_time(start)
        high = math.inf if end is None else self.own_time(end)
        if low >= high:
            raise InputError(
                f"a range must end after it starts, not run from {figure(low, 3)} µs "
                f"to {figure(high, 3)} µs"
            )
        operations = [operation for operation in self.operations if low <= operation.start < high]
        since = low if self.since is None else max(low, self.since)
        return replace(self._part(operations, low, high), since=since)

    def with_communication(self, texts: Sequence[str]) -> "Trace":
        """The same trace, in which each kernel with one of these texts in its name communicates."""
        operations = self.operations
        for text in texts:
            names = {kernel.name for kernel in (self.whole or self).kernels}
            chosen = {name for name in names if text and text.casefold() in name.casefold()}
            if not chosen:
                raise InputError(f"{self.name}: no kernel has {shortened(text, 60)!r} in its name")
            operations = [
                each._replace(kind=OperationKind.COMMUNICATION) if each.name in chosen else each
                for each in operations
            ]
        if operations is self.operations:
            return self
        whole = self.whole.with_communication(texts) if self.whole else None
        return replace(self, operations=operations, whole=whole)

    def shifted(self, by: float) -> "Trace":
        """The same trace with every time on the GPU `by` µs later."""
        if by == 0:
            return self
        operations = [
            operation._replace(start=operation.start + by, end=operation.end + by)
            for operation in self.operations
        ]
        whole = self.whole.shifted(by) if self.whole else None
        return replace(self, operations=operations, whole=whole)

    def own_time(self, time: float) -> float:
        """A time on this trace's axis, whether given that way or as the file's timestamp."""
        # The reader shifts times only when the origin is beyond the trace's length,
        # so a time this large can only be one of the file's own.
        return time - self.origin if time >= self.origin else time

    def _part(self, operations: list[Operation], start: float, end: float) -> "Trace":
        """A trace of these operations, and of the runtime calls that began in this range."""
        runtime = [call for call in self.runtime if start <= call.start < end]
        return replace(self, operations=operations, runtime=runtime, whole=self.whole or self)

    def _step_names(self) -> str:
        """The first few steps, for an error message."""
        names = [repr(shortened(name, 60)) for name in self.steps]
        if not names:
            return "none"
        if len(names) > MOST_STEPS_LISTED:
            names = [*names[:MOST_STEPS_LISTED], "…"]
        return ", ".join(names)


def check_range(start: float | None, end: float | None) -> None:
    """Raise an InputError if either end of a range is a time that no trace could hold."""
    for name, time in [("the range's start", start), ("the range's end", end)]:
        if time is not None and abs(number(name, time)) > LARGEST_TIMESTAMP:
            raise InputError(f"{name} is {time:g} µs, past the limit of {LARGEST_TIMESTAMP:.1e} µs")
