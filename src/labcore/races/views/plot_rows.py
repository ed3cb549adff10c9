"""The rows of `labcore races --plot`: the pipes around the first finding, in logical time."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from labcore.panel import Frame
from labcore.panel.lanes import Bar
from labcore.races.checker import report
from labcore.races.checker.conflicts import Race
from labcore.races.checker.findings import Findings
from labcore.races.model.machine import Core
from labcore.races.model.program import Lane, Step
from labcore.races.views.pipe_rows import (
    HALF_BAR,
    MOST_CORES,
    Levels,
    Link,
    PipeStack,
    Point,
    by_core,
    link,
)
from labcore.races.wording import PIPE_NAMES

MOST_STEPS = 60  # of each core
MOST_RACES = 8
SHORT_NAMES = {pipe: pipe for pipe in PIPE_NAMES}
OVER_THE_BARS = 0.4  # how far above a lane's middle a race within that lane is drawn

# Lengths in logical time.
ACCESS_LENGTH = 1
BLOCKED_LENGTH = 2  # a take that waits for ever needs room for its label
FLIGHT = 0.35  # from a post to its take, so that the line between them slants forwards
SHORTEST_AXIS = 4
SPACE_AT_END = 0.2


class Interval(NamedTuple):
    """When a step starts and ends, in logical time."""

    start: float
    end: float


Times = dict[Step, Interval]


def frame(findings: Findings) -> Frame:
    """The accesses as bars, the synchronisation as solid lines, and the findings as dashed ones."""
    excerpt = _excerpt(findings)
    times = _logical_times(findings, excerpt)
    races = _races_in_view(findings, times)
    clashes = [(race.first.step, race.second.step) for race in races] + _who_blocks_whom(findings)

    stack = PipeStack()
    levels: dict[Lane, float] = {}
    for core, lanes in by_core(step.lane for step in times).items():
        levels |= stack.add_core(str(core), lanes, SHORT_NAMES)
    stack.bars += _bars(findings, times, levels, clashes)
    stack.syncs += _syncs(findings, times, levels)
    stack.faults += _faults(clashes, times, levels)

    caption = report.summary(findings)
    if len(excerpt) < len(findings.program.steps):
        caption += " An excerpt is drawn."
    last_end = max((interval.end for interval in times.values()), default=0)
    axis = stack.params(0, max(last_end, SHORTEST_AXIS) + SPACE_AT_END)
    return Frame(caption, stack.data(), {**axis, "caption": caption, "listed": _listed(races)})


# What is drawn


def _excerpt(findings: Findings) -> set[Step]:
    """The steps near the first race, or else near the deadlock, or else near the start."""
    if findings.races:
        race = report.causes_first(findings.races)[0]
        anchors = [race.first.step, race.second.step]
    else:
        anchors = [stall.take for stall in findings.cycle or findings.deadlock]
        anchors += [doubt.step for doubt in findings.ambiguous[:1]]
    steps_of_core: dict[Core, list[Step]] = defaultdict(list)
    for step in findings.program.steps:
        steps_of_core[step.lane.core].append(step)
    # The anchors' cores come first, so that they are sure to be drawn.
    anchored_cores = [anchor.lane.core for anchor in anchors]
    cores = list(dict.fromkeys([*anchored_cores, *steps_of_core]))
    excerpt: set[Step] = set()
    for core in cores[:MOST_CORES]:
        its_anchors = [anchor for anchor in anchors if anchor.lane.core == core]
        excerpt.update(_steps_around(its_anchors, steps_of_core[core]))
    return excerpt


def _steps_around(anchors: list[Step], steps: list[Step]) -> list[Step]:
    """At most MOST_STEPS of one core's steps, shared equally among its anchors."""
    if len(steps) <= MOST_STEPS or not anchors:
        return steps[:MOST_STEPS]
    share = MOST_STEPS // len(anchors)
    chosen = []
    for anchor in anchors:
        centred = _count_before(anchor, steps) - share // 2
        first = max(min(centred, len(steps) - share), 0)
        chosen += steps[first : first + share]
    return chosen


def _count_before(step: Step, steps: list[Step]) -> int:
    """How many of these steps, which are in recorded order, were recorded before that one."""
    return bisect_left(steps, step.index, key=lambda earlier: earlier.index)


def _races_in_view(findings: Findings, times: Times) -> list[Race]:
    races = [
        race for race in findings.races if race.first.step in times and race.second.step in times
    ]
    return report.causes_first(races)[:MOST_RACES]


def _who_blocks_whom(findings: Findings) -> list[tuple[Step, Step]]:
    """Each blocked take, with the blocked take that holds up the post that it needs."""
    blocked_at = {stall.take.lane: stall.take for stall in findings.deadlock}
    return [(stall.take, blocked_at[stall.behind]) for stall in findings.deadlock if stall.behind]


def _listed(races: list[Race]) -> str:
    if not races:
        return ""
    names = []
    for race in races:
        first_line, second_line = race.lines
        names.append(f"{race.kind} on lines {first_line} and {second_line}")
    return f"Races drawn: {'; '.join(names)}."


# Where it is drawn


def _logical_times(findings: Findings, excerpt: set[Step]) -> Times:
    """Each step of the excerpt goes as early as the drawn steps before it allow."""
    times: Times = {}
    free_at: dict[tuple[Core, str], float] = defaultdict(float)
    blocked = [stall.take for stall in findings.deadlock]
    for step in findings.replay.ran + blocked:
        if step not in excerpt:
            continue
        row = step.lane.core, step.lane.pipe  # a warp's copies are all drawn in one row
        start = free_at[row]
        # The issuer hands a step out only after its own last take.
        issuer_takes = findings.program.issuer(step.lane.core).steps
        taken = _count_before(step, issuer_takes)
        if taken > 0 and issuer_takes[taken - 1] in times:
            start = max(start, times[issuer_takes[taken - 1]].end)
        for post in step.posts:
            if post in times:
                start = max(start, times[post].end + FLIGHT)
        times[step] = Interval(start, start + _length(findings, step))
        free_at[row] = times[step].end
    return times


def _length(findings: Findings, step: Step) -> int:
    if not findings.replay.has_run(step):
        return BLOCKED_LENGTH
    return ACCESS_LENGTH if step.kind == "access" else 0


def _bars(
    findings: Findings, times: Times, levels: Levels, clashes: list[tuple[Step, Step]]
) -> list[Bar]:
    """A bar for each access, and for each take that waits for ever."""
    clashing = {step for pair in clashes for step in pair}
    bars = []
    for step, interval in times.items():
        blocked = not findings.replay.has_run(step)
        if step.kind == "access" or blocked:
            line = step.instruction.line
            bar = Bar(
                start=interval.start,
                end=interval.end,
                top=levels[step.lane] - HALF_BAR,
                bottom=levels[step.lane] + HALF_BAR,
                role="alert" if blocked or step in clashing else "gpu",
                label=f"{line}: blocked" if blocked else str(line),
                tip=str(step.instruction),
            )
            bars.append(bar)
    return bars


def _syncs(findings: Findings, times: Times, levels: Levels) -> list[Link]:
    """A line from each post to its take. Neither has a bar, so the line goes to their middles."""
    syncs = []
    for take, interval in times.items():
        for post in take.posts:
            if post in times and findings.replay.has_run(take):
                posted = Point(times[post].end, levels[post.lane])
                taken = Point(interval.start, levels[take.lane])
                syncs.append(link(posted, taken, clearance=0))
    return syncs


def _faults(clashes: list[tuple[Step, Step]], times: Times, levels: Levels) -> list[Link]:
    def point_on(step: Step) -> Point:
        return Point(times[step].start + ACCESS_LENGTH / 2, levels[step.lane])

    faults = []
    for first, second in clashes:
        if first is not second and first in times and second in times:
            clearance = OVER_THE_BARS if first.lane is second.lane else HALF_BAR
            faults.append(link(point_on(first), point_on(second), clearance))
    return faults
