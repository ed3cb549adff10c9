"""A timed run as rows for the chart `schedule`: a lane for each pipe, a bar for each access."""

from collections.abc import Callable, Iterable, Sequence

from labcore.panel.lanes import Bar, Place
from labcore.races.checker.advice import place
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import ISSUER
from labcore.races.model.program import Lane, Step
from labcore.races.timing import Schedule, Slot, WrongRead
from labcore.races.views.pipe_rows import (
    HALF_BAR,
    MOST_CORES,
    Levels,
    Link,
    PipeStack,
    Point,
    by_core,
    link,
    tile_role,
)

MOST_BARS = 400  # of one run
MOST_LINKS = 60  # of each kind, in one run


def line_number(instruction: Instruction) -> str:
    """The usual label of a bar."""
    return str(instruction.line)


def value_of_i(instruction: Instruction) -> int | None:
    """The usual tile of an instruction."""
    return instruction.iteration.get("i")


class ScheduleStack(PipeStack):
    """Timed runs, one below another, on an axis that reaches at least `end`.

    For a run with more than `most_bars` bars, the axis stops early. With `colour_tiles`, each
    tile has a colour of its own, and `tile` says which an instruction handles.
    """

    def __init__(
        self,
        *,
        label: Callable[[Instruction], str] = line_number,
        end: float = 0,
        most_bars: int = MOST_BARS,
        with_syncs: bool = True,
        colour_tiles: bool = False,
        tile: Callable[[Instruction], int | None] = value_of_i,
    ) -> None:
        super().__init__()
        self.end = max(end, 1)
        self._label = label
        self._most_bars = most_bars
        self._with_syncs = with_syncs
        self._colour_tiles = colour_tiles
        self._tile = tile

    def add_run(
        self,
        run: Schedule,
        *,
        heading: str = "",
        wrong_reads: Sequence[WrongRead] = (),
        racing: Sequence[Instruction] = (),
    ) -> None:
        """Draw a run, with a cross on each of these wrong reads and racing instructions."""
        steps = _steps_that_take_time(run)
        drawn_until = run.length
        if len(steps) > self._most_bars:
            first_left_out = steps[self._most_bars]
            drawn_until = run.slots[first_left_out].reached
            steps = steps[: self._most_bars]
        self.end = max(self.end, drawn_until)

        levels = self._add_lanes(steps, heading)
        crossed = {instruction.order for instruction in racing}
        crossed |= {real.instruction.order for real, _ in wrong_reads}
        self._add_bars(run, steps, levels, crossed)
        self.faults += _in_view(_faults(run, wrong_reads, levels), drawn_until)
        if self._with_syncs:
            self.syncs += _in_view(_syncs(run, steps, levels), drawn_until)

    def _add_lanes(self, steps: list[Step], heading: str) -> Levels:
        cores = by_core(step.lane for step in steps)
        levels: dict[Lane, float] = {}
        for core, lanes in cores.items():
            title = heading
            if len(cores) > 1 or core.kind == "warp":
                title = f"{heading}, {core}" if heading else str(core)
            levels |= self.add_core(title, lanes)
        return levels

    def _add_bars(
        self, run: Schedule, steps: list[Step], levels: Levels, crossed: set[int]
    ) -> None:
        """Add a faint bar for each wait, and over those a solid bar for each access."""
        delayed = {step for step in steps if step.kind == "access" and _waits(run.slots[step])}
        lanes_with_delays = {step.lane for step in delayed}
        waits = []
        accesses = []
        for step in steps:
            slot = run.slots[step]
            level = levels[step.lane]
            if step.lane in lanes_with_delays:
                band = _half_of_lane(level, upper=step in delayed)
            else:
                band = Place(top=level - HALF_BAR, bottom=level + HALF_BAR)
            if _waits(slot):
                waits.append(_waiting_bar(step, slot, band))
            if step.kind == "access":
                accesses.append(self._access_bar(step.instruction, slot, band, crossed))
        self.bars += waits + accesses

    def _access_bar(
        self, instruction: Instruction, slot: Slot, band: Place, crossed: set[int]
    ) -> Bar:
        is_crossed = instruction.order in crossed
        label = self._label(instruction)
        return Bar(
            start=slot.start,
            end=slot.end,
            top=band.top,
            bottom=band.bottom,
            role="alert" if is_crossed else self._role(instruction),
            label=f"✗ {label}" if is_crossed else label,
            tip=f"{place(instruction)}: {instruction}, cycles {slot.start:,} to {slot.end:,}",
        )

    def _role(self, instruction: Instruction) -> str:
        tile = self._tile(instruction) if self._colour_tiles else None
        return "gpu" if tile is None else tile_role(tile)


def _waits(slot: Slot) -> bool:
    return slot.start > slot.reached


def _steps_that_take_time(run: Schedule) -> list[Step]:
    """The accesses, and the takes that had to wait, on the first few cores and earliest first."""
    cores = run.program.cores[:MOST_CORES]
    steps = []
    for step, slot in run.slots.items():
        takes_time = step.kind == "access" or (step.kind == "take" and _waits(slot))
        if takes_time and step.lane.core in cores:
            steps.append(step)
    return sorted(steps, key=lambda step: run.slots[step].reached)


def _half_of_lane(level: float, *, upper: bool) -> Place:
    """Delayed accesses take a lane's upper half, so as not to hide those that overtake them."""
    if upper:
        return Place(top=level - 0.46, bottom=level - 0.02)
    return Place(top=level + 0.02, bottom=level + 0.46)


def _waiting_bar(step: Step, slot: Slot, band: Place) -> Bar:
    if step.kind == "access":
        verb = "is delayed"
        role = "neutral"
    else:
        verb = "waits"
        role = "host" if step.lane.pipe is ISSUER else "queue"
    cycles = slot.start - slot.reached
    return Bar(
        start=slot.reached,
        end=slot.start,
        top=band.top,
        bottom=band.bottom,
        role=role,
        tip=f"{place(step.instruction)}: {step.instruction} {verb} for {cycles:,} cycles",
        faint=True,
    )


def _syncs(run: Schedule, steps: list[Step], levels: Levels) -> list[Link]:
    """A line to each take from the post that ended its wait, if that post is on another lane."""
    syncs = []
    for take in steps:
        for post in take.posts:
            if post.lane is take.lane or post.lane not in levels:
                continue
            time = run.slots[take].end
            if run.slots[post].end == time:
                syncs.append(link(Point(time, levels[post.lane]), Point(time, levels[take.lane])))
    return syncs


def _faults(run: Schedule, wrong_reads: Sequence[WrongRead], levels: Levels) -> list[Link]:
    """A line to each wrong read, from the write that landed too late or too soon."""
    step_by_order = {
        step.instruction.order: step
        for step in run.slots
        if step.kind == "access" and step.lane in levels
    }
    faults = []
    for real, right in wrong_reads:
        # These writes were seen but should not have been, or the other way round.
        mistimed = real.writers ^ right.writers
        reader = step_by_order.get(real.instruction.order)
        writer = step_by_order.get(max(mistimed)) if mistimed else None
        if reader and writer:
            landing = Point(run.slots[writer].end, levels[writer.lane])
            reading = Point(run.slots[reader].start, levels[reader.lane])
            faults.append(link(landing, reading))
    return faults


def _in_view(links: Iterable[Link], drawn_until: float) -> list[Link]:
    visible = [line for line in links if max(line.time, line.to_time) <= drawn_until]
    return visible[:MOST_LINKS]
