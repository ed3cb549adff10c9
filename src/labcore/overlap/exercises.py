"""The checks for lab 8: what each function must return, and the usual ways to get it wrong."""

from itertools import accumulate

from labcore.course.exercise import Exercise
from labcore.course.in_page import in_page
from labcore.overlap.model.program import Program
from labcore.overlap.model.schedule import Link, simulate


def _waits(durations: list[float]) -> list[float]:
    """All ranks finish together, so one with a longer kernel started that much sooner."""
    starts = [-duration for duration in durations]
    return [max(starts) - start for start in starts]


waits = Exercise(
    expected=_waits,
    cases=[
        ([7, 3, 5],),
        ([2, 2],),
        ([900, 1250, 40, 41, 700],),
        ([1.5, 6, 2.5, 0.5],),
        ([4],),
    ],
    mistakes={
        "A part of each kernel is the transfer itself, which even the last rank has to do.": (
            lambda durations: durations
        ),
        "That is how late each rank came. The rank with the longest kernel came first, so it "
        "waited longest.": lambda durations: [max(durations) - each for each in durations],
        "The ranks wait for the last one, and not for the average one.": (
            lambda durations: [each - sum(durations) / len(durations) for each in durations]
        ),
    },
    keeps_arguments=True,
)


def _ticks(intervals: list[tuple[int, int]]) -> set[int]:
    return {tick for start, end in intervals for tick in range(start, end)}


def _exposed_time(communication: list[tuple[int, int]], compute: list[tuple[int, int]]) -> int:
    return len(_ticks(communication) - _ticks(compute))


def _after_the_last_kernel(
    communication: list[tuple[int, int]], compute: list[tuple[int, int]]
) -> int:
    last_end = max((end for _start, end in compute), default=0)
    return len([tick for tick in _ticks(communication) if tick >= last_end])


exposed_time = Exercise(
    expected=_exposed_time,
    cases=[
        ([(8, 13)], [(0, 10)]),
        ([(2, 4)], [(0, 10)]),
        ([(3, 9), (12, 20)], [(0, 5), (7, 14), (16, 17)]),
        ([(0, 2), (30, 34)], [(10, 20)]),
        ([(5, 8)], [(4, 5), (8, 9)]),
        ([(2, 9)], [(1, 3), (8, 12)]),
        ([(1, 4)], []),
        ([], [(0, 3)]),
    ],
    mistakes={
        "That is all of the communication. Take away the time in which a kernel computes.": (
            lambda communication, compute: len(_ticks(communication))
        ),
        "That is the hidden part. Return the rest.": (
            lambda communication, compute: len(_ticks(communication) & _ticks(compute))
        ),
        "Communication is also exposed in a gap between two kernels, not only after the last.": (
            _after_the_last_kernel
        ),
    },
)


def _last_bucket_done(
    ready: list[float], sizes: list[float], latency: float, bandwidth: float
) -> float:
    program = Program()
    computed: float = 0
    for time, size in zip(ready, sizes, strict=True):
        program.launch("backward", time - computed)
        computed = time
        program.wait("link", program.record("compute"))
        program.all_reduce("all-reduce", size, stream="link")
    return simulate([program], Link(latency, bandwidth)).finish


def _costs(sizes: list[float], latency: float, bandwidth: float) -> list[float]:
    return [Link(latency, bandwidth).cost(size) for size in sizes]


last_bucket_done = Exercise(
    expected=_last_bucket_done,
    cases=[
        ([4, 8, 12], [20, 20, 20], 1, 10),
        ([1, 2, 3], [20, 20, 20], 1, 10),
        ([2, 3, 20, 21], [40, 10, 30, 5], 0.5, 5),
        ([0.5, 3], [4, 6], 0.25, 2),
        ([6.5, 9.5], [3, 7], 0.5, 1),  # the second is ready just before the first is done
        ([0.5], [3], 2, 4),
    ],
    mistakes={
        "That hides nothing. A bucket can be sent while later layers are still being computed.": (
            lambda ready, sizes, latency, bandwidth: (
                ready[-1] + sum(_costs(sizes, latency, bandwidth))
            )
        ),
        "The all-reduces share one stream, so each must wait until the one before has finished.": (
            lambda ready, sizes, latency, bandwidth: (
                ready[-1] + _costs(sizes, latency, bandwidth)[-1]
            )
        ),
        "The link cannot start on a bucket before that bucket is ready.": (
            lambda ready, sizes, latency, bandwidth: max(
                accumulate(_costs(sizes, latency, bandwidth), initial=ready[0])
            )
        ),
        "Every all-reduce pays the latency, as well as the time for its megabytes.": (
            lambda ready, sizes, latency, bandwidth: _last_bucket_done(ready, sizes, 0, bandwidth)
        ),
    },
)


@in_page(last_bucket_done)
def write_last_bucket_done() -> str:
    return '''def last_bucket_done(ready, sizes, latency, bandwidth):
    """When the last all-reduce finishes."""
    finish = 0
    for time, size in zip(ready, sizes):
        start = time  # is the link free by then?
        finish = start + latency + size / bandwidth
    return finish'''
