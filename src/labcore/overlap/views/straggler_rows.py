"""One step of many ranks as rows, beside the usual step for every number of ranks."""

from collections.abc import Mapping
from typing import NamedTuple

from labcore.overlap.model.schedule import Run
from labcore.panel import Frame
from labcore.panel.lanes import Bar, Mark, Stack
from labcore.text import figure

FEWEST_LANES = 4
MOST_LANES = 8


class Growth(NamedTuple):
    """The median step of a job with so many ranks."""

    ranks: int
    step: float
    label: str = ""


def straggler_frame(
    run: Run, ranks: int, last: int, medians: Mapping[int, float], end: float, reading: str
) -> Frame:
    """A lane for each of the first few ranks. The rank that came last always has one."""
    shown = list(range(min(ranks, MOST_LANES)))
    if last not in shown:
        shown[-1] = last
    transfer_starts = run.on_gpu(last)[-1].start
    stack = Stack()
    for rank in shown:
        lane = stack.lane(f"Rank {rank}", height=0.9, gap=0.1)
        arrival = run.on_gpu(rank)[-1].start
        parts = [
            ("compute", "gpu", 0, arrival),
            ("wait", "neutral", arrival, transfer_starts),
            ("send", "queue", transfer_starts, run.finish),
        ]
        for name, role, start, finish in parts:
            if finish > start:
                tip = f"rank {rank}, {name}: {figure(finish - start)} ms"
                bar = Bar(start, finish, top=0, bottom=1, role=role, label=name, tip=tip)
                stack.fill(lane, [bar])
    below = stack.space(1)
    stack.marks.append(Mark(run.finish, below.middle, reach=0, label=f"{figure(run.finish, 1)} ms"))
    stack.depth = max(stack.depth, FEWEST_LANES + 1)  # or one rank would fill the picture
    data = {
        **stack.data(),
        "growth": [Growth(count, step) for count, step in medians.items()],
        "chosen": [Growth(ranks, medians[ranks], label=f"{figure(medians[ranks], 1)} ms")],
    }
    return Frame(reading, data, stack.params(start=0, end=end))
