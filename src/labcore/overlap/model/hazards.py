"""The data races of a program. Each lane is one of chapter 3's processes, and a wait is a message.

No time is used here, so the answer holds at every speed.
"""

from itertools import combinations
from typing import NamedTuple

from labcore.causality.model.events import Event, stamp
from labcore.overlap.model.program import Program, Task


class Race(NamedTuple):
    """Two tasks that use one buffer, with nothing to make the second wait for the first."""

    buffer: str
    first: Task  # the one that was launched first
    second: Task


def stamped(program: Program) -> dict[Task, Event]:
    """Each task with its vector clock. A task hears from every task that it waits for."""
    events: dict[Task, Event] = {}
    latest_of_lane: dict[str, Event] = {}
    for number, task in enumerate(program.tasks, start=1):
        senders = [events[earlier] for earlier in task.after if earlier.lane != task.lane]
        previous = latest_of_lane.get(task.lane)
        event = stamp(task.lane, previous, senders, task.name, line=number)
        events[task] = latest_of_lane[task.lane] = event
    return events


def data_races(program: Program) -> list[Race]:
    """The pairs of concurrent tasks that use the same buffer, where at least one writes it.

    >>> program = Program()
    >>> program.launch("copy", 4, stream="copy", writes="batch")
    >>> program.launch("compute", 6, stream="compute", reads="batch")
    >>> data_races(program)
    [Race(buffer='batch', first=<copy, on copy>, second=<compute, on compute>)]
    """
    events = stamped(program)
    users = [task for task in program.tasks if task.reads or task.writes]
    races = []
    for first, second in combinations(users, 2):
        buffer = _contested(first, second) or _contested(second, first)
        if buffer and not events[first].happens_before(events[second]):
            races.append(Race(buffer, first, second))
    return races


def _contested(writer: Task, other: Task) -> str | None:
    """The buffer that one task writes, if the other uses it too."""
    return writer.writes if writer.writes in (other.reads, other.writes) else None
