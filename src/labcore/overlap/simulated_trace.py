"""Write one rank of a simulated run as the file that PyTorch's profiler would have written."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from labcore.inputs import Upload
from labcore.overlap.model.program import HOST, Kind, Program, Task
from labcore.overlap.model.schedule import Run

Event = dict[str, Any]

CALLS = {
    Kind.LAUNCH: "cudaLaunchKernel",
    Kind.RECORD: "cudaEventRecord",
    Kind.WAIT: "cudaStreamWaitEvent",
    Kind.SYNC: "cudaDeviceSynchronize",
}
STREAMS = {"compute": 7, "link": 20}
ALL_REDUCE_KERNEL = "ncclDevKernel_AllReduce_Sum_f32_RING_LL"

CLOCK_AT_THE_START = 5_000_000_000
"""µs. A profiler's clock has been running for a long time."""


class Section(NamedTuple):
    """A named part of the host's program, from its first task to its last."""

    name: str
    first: Task
    last: Task


class Profiled(NamedTuple):
    """One rank's program, with what its profiler knows."""

    program: Program
    sections: Sequence[Section]
    clock_offset: float  # µs


def trace_files(name: str, ranks: Sequence[Profiled], run: Run) -> tuple[Upload, ...]:
    """One file for each rank."""
    files = []
    for number, rank in enumerate(ranks):
        document = {
            "simulated": True,
            "distributedInfo": {"rank": number, "world_size": len(ranks)},
            "traceEvents": list(_events(rank, run)),
        }
        files.append(Upload(f"{name}-rank{number}.json", json.dumps(document).encode()))
    return tuple(files)


def _events(rank: Profiled, run: Run) -> Iterator[Event]:
    def event(category: str, name: str, start: float, end: float, **args: int) -> Event:
        # The model's times are in ms, and a profiler's in µs.
        ts = round(CLOCK_AT_THE_START + rank.clock_offset + 1000 * start, 3)
        dur = round(1000 * (end - start), 3)
        place = {"pid": 0, "tid": args["stream"]} if "stream" in args else {"pid": 1, "tid": 1}
        timing = {"ts": ts, "dur": dur}
        return {"ph": "X", "cat": category, "name": name, **place, **timing, "args": args}

    began = {}  # when the host turned to each task; the model starts a sync when its wait is over
    host_time: float = 0
    for number, task in enumerate(rank.program.tasks, start=1):
        _rank, _task, start, finish = run.timings[task]
        if task.lane != HOST:
            name = ALL_REDUCE_KERNEL if task.kind is Kind.ALL_REDUCE else f"{task.name}_kernel"
            launch = number - 1
            stream = STREAMS[task.lane]
            yield event("kernel", name, start, finish, device=0, stream=stream, correlation=launch)
            continue
        began[task] = host_time
        if task.kind is Kind.WORK:
            yield event("python_function", task.name, host_time, finish)
        else:
            yield event("cuda_runtime", CALLS[task.kind], host_time, finish, correlation=number)
        host_time = finish
    for name, first, last in rank.sections:
        yield event("user_annotation", name, began[first], run.timings[last].finish)
