"""When each task of each rank starts and finishes.

Chapter 1's rule still holds: a task starts when all that it waits for has finished. There is one
new rule. An all-reduce finishes on every rank at once, some time after the last rank has arrived.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labcore.inputs import InputError, not_negative, positive
from labcore.overlap.model.program import HOST, Kind, Program, Task
from labcore.text import aligned, figure

MOST_ROWS_SHOWN = 40


@dataclass(frozen=True)
class Link:
    """The connection between the ranks. A bandwidth of 1 GB/s moves 1 MB in each millisecond."""

    latency: float  # ms
    bandwidth: float  # GB/s

    def __post_init__(self) -> None:
        not_negative("latency", self.latency)
        positive("bandwidth", self.bandwidth)

    def cost(self, megabytes: float) -> float:
        """How long an all-reduce takes, once every rank has arrived."""
        return self.latency + megabytes / self.bandwidth


class Timing(NamedTuple):
    """What happened to one task. An all-reduce starts when its own rank arrives."""

    rank: int
    task: Task
    start: float
    finish: float

    @property
    def time(self) -> float:
        return self.finish - self.start


@dataclass(frozen=True, repr=False)
class Run:
    """One simulated run. Time 0 is when every host begins."""

    timings: dict[Task, Timing]
    held_up_by: dict[Task, Task]  # of all that a task waited for, the last to finish
    last_arrival: dict[Task, Task]  # for each all-reduce, its twin on the rank that came last

    @property
    def finish(self) -> float:
        """When the last task of any rank finishes."""
        return max((timing.finish for timing in self.timings.values()), default=0)

    def on_gpu(self, rank: int = 0) -> list[Timing]:
        """One rank's kernels and all-reduces, in the order of their launches."""
        timings = self.timings.values()
        return [each for each in timings if each.rank == rank and each.task.lane != HOST]

    def critical_path(self) -> list[Timing]:
        """The chain of tasks that sets the finish. Their times add up to it."""
        path = []
        task = max(self.timings, key=lambda task: self.timings[task].finish, default=None)
        while task is not None:
            task = self.last_arrival.get(task, task)  # an all-reduce leads to the slowest rank
            path.append(self.timings[task])
            task = self.held_up_by.get(task)
        return [timing for timing in reversed(path) if timing.time > 0]

    def __repr__(self) -> str:
        """The GPUs' tasks as a table."""
        timings = [timing for timing in self.timings.values() if timing.task.lane != HOST]
        timings.sort(key=lambda timing: timing.rank)
        rows = [["rank", "stream", "task", "start", "finish"]]
        for rank, task, start, finish in timings[:MOST_ROWS_SHOWN]:
            rows.append([str(rank), task.lane, task.name, figure(start, 3), figure(finish, 3)])
        if len(timings) > MOST_ROWS_SHOWN:
            rows.append(["…"] * len(rows[0]))
        return aligned(rows, left=[1, 2])


def all_reduce_finish(arrivals: Sequence[float], megabytes: float, link: Link) -> float:
    """The transfer begins when the last rank has arrived."""
    return max(arrivals) + link.cost(megabytes)


def simulate(programs: Sequence[Program], link: Link | None = None) -> Run:
    """Run one program on each rank. A link is needed if they have all-reduces.

    >>> programs = [Program(), Program()]
    >>> for program, time in zip(programs, [10, 14]):
    ...     program.launch("backward", time)
    ...     program.all_reduce("gradients", megabytes=20)
    >>> simulate(programs, Link(latency=1, bandwidth=10))
    rank  stream   task       start  finish
       0  compute  backward       0      10
       0  compute  gradients     10      17
       1  compute  backward       0      14
       1  compute  gradients     14      17
    """
    _check(programs)
    run = Run(timings={}, held_up_by={}, last_arrival={})
    ranks = [_arrivals(rank, program, run) for rank, program in enumerate(programs)]
    # Each turn of this loop runs every rank as far as its next all-reduce.
    for arrivals in zip(*ranks, strict=True):
        if link is None:
            raise InputError("an all-reduce needs a link, such as Link(latency=1, bandwidth=10)")
        last = max(arrivals, key=lambda arrival: arrival.start)
        starts = [arrival.start for arrival in arrivals]
        finish = all_reduce_finish(starts, last.task.megabytes, link)
        for arrival in arrivals:
            run.timings[arrival.task] = arrival._replace(finish=finish)
            run.last_arrival[arrival.task] = last.task
    return run


def _arrivals(rank: int, program: Program, run: Run) -> Iterator[Timing]:
    """Time one rank's tasks. Pause at each all-reduce, until the caller has given it a finish."""
    for task in program.tasks:
        start: float = 0
        if task.after:
            awaited = max(task.after, key=lambda earlier: run.timings[earlier].finish)
            run.held_up_by[task] = awaited
            start = run.timings[awaited].finish
        run.timings[task] = Timing(rank, task, start, finish=start + task.time)
        if task.kind is Kind.ALL_REDUCE:
            yield run.timings[task]


def _check(programs: Sequence[Program]) -> None:
    if isinstance(programs, Program) or not programs:
        raise InputError("give a list of programs, with one for each rank")
    if len(set(programs)) < len(programs):
        raise InputError("each rank needs a Program of its own")
    sizes = []
    for rank, program in enumerate(programs):
        own = set(program.tasks)
        if not all(own.issuperset(task.after) for task in own):
            raise InputError(f"rank {rank} waits for an event of another program")
        sizes.append([task.megabytes for task in program.tasks if task.kind is Kind.ALL_REDUCE])
        if sizes[rank] != sizes[0]:
            raise InputError(
                f"rank {rank}'s all-reduces differ from rank 0's in number or in size. "
                "A real job would hang"
            )
