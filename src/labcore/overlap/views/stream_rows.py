"""One GPU's copies and kernels as the rows of a timeline, with an arrow for each event."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from labcore.overlap.model.hazards import Race
from labcore.overlap.model.program import HOST, Task
from labcore.overlap.model.schedule import Run, Timing
from labcore.panel import Frame
from labcore.panel.lanes import Bar, Mark, Place, Stack
from labcore.text import figure

LANE_NAMES = {"copy": "Copy\nstream", "compute": "Compute\nstream"}
ROOM_FOR_ARROWS = 0.9


class Arrow(NamedTuple):
    """A line from a task in one stream to a task in the other."""

    time: float
    level: float
    to_time: float
    to_level: float
    role: str


def with_critical_path(run: Run, end: float, reading: str) -> Frame:
    """The streams, and under them the tasks of the critical path again."""
    stack = Stack()
    stack.space(0.15)
    places = _add_streams(stack, run, labels={})
    stack.space(0.35)
    path = stack.lane("Critical\npath")
    stack.fill(path, [_bar(timing) for timing in run.critical_path()])
    _mark_the_finish(stack, run, reach=path)
    data = {**stack.data(), "arrows": list(_events(run, places))}
    return Frame(reading, data, stack.params(start=0, end=end))


def with_races(
    run: Run, races: Sequence[Race], spoiled: Collection[Task], end: float, reading: str
) -> Frame:
    """The streams, with a dashed line between the two tasks of each data race."""
    stack = Stack()
    stack.space(0.15)
    labels = {timing.task: _with_buffer(timing.task) for timing in run.on_gpu()}
    places = _add_streams(stack, run, labels, spoiled)
    _mark_the_finish(stack, run, reach=places["compute"])
    data = {
        **stack.data(),
        "arrows": list(_events(run, places)),
        "races": [_race_line(race, run, places) for race in races],
    }
    return Frame(reading, data, stack.params(start=0, end=end))


def _add_streams(
    stack: Stack, run: Run, labels: Mapping[Task, str], spoiled: Collection[Task] = ()
) -> dict[str, Place]:
    places = {
        "copy": stack.lane(LANE_NAMES["copy"], gap=ROOM_FOR_ARROWS),
        "compute": stack.lane(LANE_NAMES["compute"]),
    }
    for timing in run.on_gpu():
        bar = _bar(timing)
        bar = bar._replace(label=labels.get(timing.task, bar.label))
        if timing.task in spoiled:
            bar = bar._replace(role="alert", label=f"{bar.label}!", tip=f"{bar.tip}; wrong data")
        stack.fill(places[timing.task.lane], [bar])
    return places


def _bar(timing: Timing) -> Bar:
    task = timing.task
    return Bar(
        start=timing.start,
        end=timing.finish,
        top=0,
        bottom=1,
        role="neutral" if task.writes else "gpu",
        label=_batch(task),
        tip=f"{task.name}: {figure(timing.start)} to {figure(timing.finish)} ms",
    )


def _batch(task: Task) -> str:
    return task.name.split()[-1]


def _with_buffer(task: Task) -> str:
    return f"{_batch(task)}{task.writes or task.reads}"


def _mark_the_finish(stack: Stack, run: Run, reach: Place) -> None:
    below = stack.space(0.8)
    label = f"{figure(run.finish)} ms"
    stack.marks.append(Mark(run.finish, at=below.middle, reach=reach.top, label=label))


def _events(run: Run, places: Mapping[str, Place]) -> Iterator[Arrow]:
    """An arrow from the finish of one task to the start of each that has to wait for it."""
    for timing in run.on_gpu():
        for earlier in timing.task.after:
            if earlier.lane not in (HOST, timing.task.lane):
                yield Arrow(
                    time=run.timings[earlier].finish,
                    level=_inner_edge(earlier, places),
                    to_time=timing.start,
                    to_level=_inner_edge(timing.task, places),
                    role="queue",
                )


def _race_line(race: Race, run: Run, places: Mapping[str, Place]) -> Arrow:
    first, second = run.timings[race.first], run.timings[race.second]
    return Arrow(
        time=(first.start + first.finish) / 2,
        level=_inner_edge(race.first, places),
        to_time=(second.start + second.finish) / 2,
        to_level=_inner_edge(race.second, places),
        role="alert",
    )


def _inner_edge(task: Task, places: Mapping[str, Place]) -> float:
    """The edge of a task's lane that faces the other stream."""
    place = places[task.lane]
    return place.bottom if task.lane == "copy" else place.top
