"""A backward pass and its all-reduces as rows, beside what other bucket sizes would give."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from labcore.overlap.model.program import Kind
from labcore.overlap.model.schedule import Run
from labcore.panel import Frame
from labcore.panel.lanes import Bar, Mark, Stack
from labcore.text import figure


class Size(NamedTuple):
    """One bucket size, and the communication that it leaves exposed."""

    bucket: float
    exposed: float
    role: str
    label: str
    sets: Mapping[str, object]


def bucket_frame(
    run: Run, bucket: float, exposed_by_size: Mapping[float, float], end: float, reading: str
) -> Frame:
    """The two streams on an axis from 0 to `end`, and a column for each size."""
    backward_ends = run.finish - exposed_by_size[bucket]
    stack = Stack()
    stack.space(0.15)
    compute = stack.lane("Compute\nstream", gap=0.2)
    link = stack.lane("Link\nstream")
    below = stack.space(0.8)
    tip = f"the backward pass: {figure(backward_ends)} ms"
    backward = Bar(0, backward_ends, top=0, bottom=1, role="gpu", label="backward", tip=tip)
    stack.fill(compute, [backward])
    stack.fill(link, _all_reduces(run, backward_ends))
    label = f"{figure(run.finish)} ms"
    stack.marks.append(Mark(run.finish, at=below.middle, reach=link.top, label=label))
    sizes = [
        Size(
            bucket=size,
            exposed=exposed,
            role="alert" if size == bucket else "neutral",
            label=figure(exposed, 1),
            sets={"bucket": size},
        )
        for size, exposed in exposed_by_size.items()
    ]
    return Frame(reading, {**stack.data(), "sizes": sizes}, stack.params(start=0, end=end))


def _all_reduces(run: Run, backward_ends: float) -> Iterator[Bar]:
    """Each all-reduce is cut in two where the backward pass ends. What comes later is exposed."""
    timings = [timing for timing in run.on_gpu() if timing.task.kind is Kind.ALL_REDUCE]
    for number, (_rank, task, start, finish) in enumerate(timings, start=1):
        tip = f"bucket {number}: {figure(task.megabytes)} MB, {figure(finish - start)} ms"
        if start < backward_ends:
            yield Bar(start, min(finish, backward_ends), top=0, bottom=1, role="queue", tip=tip)
        if finish > backward_ends:
            start = max(start, backward_ends)
            yield Bar(start, finish, top=0, bottom=1, role="alert", label="exposed", tip=tip)
