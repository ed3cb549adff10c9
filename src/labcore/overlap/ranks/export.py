"""Every rank, with its clock aligned, in one file of Chrome's trace events. Perfetto opens it."""

import json
from collections.abc import Iterator, Sequence
from typing import IO, Any

from labcore.overlap.ranks.files import File
from labcore.overlap.ranks.job import Job
from labcore.overlap.ranks.reader import Tell, trace_in
from labcore.traces.trace import Call, Trace

Event = dict[str, Any]

HEAD_ROOM = 3_600_000_000
"""µs that are added to every time. A host's functions may begin long before its first launch, and
Perfetto drops an event whose time is below 0. Its own axis starts at the first event."""

THREADS_PER_PROCESS = 100_000
"""So that no two threads of the file get the same ID."""


def write_aligned(
    job: Job, files: Sequence[File], out: IO[str], *, step: str | None, tell: Tell
) -> None:
    """Read each rank's trace again, and write its events before reading the next."""
    earliest = min(job.shifts.values()) - HEAD_ROOM
    out.write('{"displayTimeUnit": "ms", "traceEvents": [')
    separator = "\n"
    for place, rank in enumerate(job.ranks):
        tell(f"Saving trace {place + 1:,} of {len(job.ranks):,}")
        trace = trace_in(files[rank.place], step)
        shift = job.shifts[rank.number] - earliest - rank.zero_in(trace)
        title = f"Rank {rank.number}"
        if job.offset(rank.number) is None:
            title += " (clock not bounded)"
        for event in _events(trace, place, title, shift):
            out.write(separator + json.dumps(event))
            separator = ",\n"
        del trace  # before the next is read
    out.write("\n]}\n")


class Process:
    """The host or the GPU of one rank. Its threads are numbered as they turn up."""

    def __init__(self, number: int, name: str, shift: float) -> None:
        self.number = number
        self.name = name
        self.shift = shift
        self.threads: dict[str, int] = {}

    def at(self, thread: str, time: float) -> Event:
        """The fields that place an event."""
        unused = THREADS_PER_PROCESS * self.number + len(self.threads)
        thread_id = self.threads.setdefault(thread, unused)
        return {"pid": self.number, "tid": thread_id, "ts": round(time + self.shift, 3)}

    def bar(self, thread: str, name: str, category: str, start: float, end: float) -> Event:
        fields = {"ph": "X", "cat": category, "name": name, "dur": round(end - start, 3)}
        return fields | self.at(thread, start)

    def names(self) -> Iterator[Event]:
        about = {"ph": "M", "pid": self.number}
        yield about | {"name": "process_name", "args": {"name": self.name}}
        yield about | {"name": "process_sort_index", "args": {"sort_index": self.number}}
        for name, thread_id in self.threads.items():
            yield about | {"name": "thread_name", "tid": thread_id, "args": {"name": name}}


def _events(trace: Trace, place: int, title: str, shift: float) -> Iterator[Event]:
    """One rank's calls and operations, with an arrow from each launch to what it launched."""
    # Perfetto takes process 0 for the system's idle task.
    host = Process(2 * place + 1, f"{title}: host", shift)
    gpu = Process(2 * place + 2, f"{title}: GPU", shift)
    for call in trace.calls:
        if trace.during is None or trace.during.start <= call.start < trace.during.end:
            yield host.bar(_thread(call), call.name, call.kind, call.start, call.end)
    for index, operation in enumerate(trace.operations):
        stream = f"GPU {operation.stream.device}, stream {operation.stream.number}"
        yield gpu.bar(stream, operation.name, operation.kind, operation.start, operation.end)
        if launch := operation.launch:
            arrow = {"cat": "launch", "name": "launch", "id": (place << 32) + index}
            yield arrow | {"ph": "s"} | host.at(_thread(launch), launch.start)
            yield arrow | {"ph": "f", "bp": "e"} | gpu.at(stream, operation.start)
    yield from host.names()
    yield from gpu.names()


def _thread(call: Call) -> str:
    return f"process {call.process}, thread {call.thread}"
