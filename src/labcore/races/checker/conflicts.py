"""Finding the races: pairs of accesses that overlap, that write, and that no clock orders."""

from bisect import bisect_right
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from labcore.races.checker import cells
from labcore.races.checker.clocks import Clock
from labcore.races.checker.replay import Replay
from labcore.races.model.instructions import Access
from labcore.races.model.machine import COPY, WARP, KernelError, S
from labcore.races.model.program import Lane, Step
from labcore.races.model.regions import Region, overlap

MAX_RACES = 100_000

# The search has a budget of visits, so that no kernel can make it run for very long.
VISITS_PER_INSTRUCTION = 15  # on average over the limit
VISITS_TO_FILE = 3  # an access in one cell; looking in a cell is one visit
VISITS_FOR_A_RACING_LINE = 8
VISITS_FOR_TWO_THREADS = 2

Mode = Literal["read", "write", "atomic"]
CLASHES: dict[Mode, tuple[Mode, ...]] = {
    "read": ("write", "atomic"),
    "write": ("read", "write", "atomic"),
    "atomic": ("read", "write"),
}

# `_quickly_made(Side, (step, access, clock))` is `Side(step, access, clock)`, in a third of the
# time. That counts, since nearly every access makes one.
_quickly_made = tuple.__new__


class Side(NamedTuple):
    """One of a race's two accesses, with its step and that step's clock."""

    step: Step
    access: Access
    clock: Clock


class Race(NamedTuple):
    """Two unordered accesses in recorded order: the witness of every race with the same key."""

    scope: str  # pipe, core, cross_core, cross_device or threads; or warp or cross_warp
    lines: tuple[int, int]
    kind: str  # RAW, WAR or WAW
    first: Side
    second: Side

    @property
    def bytes(self) -> Region:
        """The bytes that both touch."""
        one, other = self.first.access.region, self.second.access.region
        return Region(one.space, overlap(one.spans, other.spans))

    def __repr__(self) -> str:
        first_line, second_line = self.lines
        return f"<{self.kind} race between lines {first_line} and {second_line}: {self.scope}>"


History = dict[Lane, OrderedDict[int, list[Side]]]
"""One cell's accesses of one mode, by lane and then by line. The line used last comes last."""

Indexed = tuple[Side, Mode, cells.Cells]
"""An access, with its mode and its cells."""


class _SearchLimit(Exception):
    """The search has found as many races, or made as many visits, as it may."""


class Conflicts:
    """Visits the accesses in the order they ran, comparing each with those that ran before."""

    def __init__(self, replay: Replay, depth: int, most_races: int) -> None:
        self.races: dict[object, Race] = {}  # one for each scope, pair of lines and kind
        self.complete = True  # until there are too many races to look for more
        self._depth = depth
        self._most_races = most_races
        self._visits_left = VISITS_PER_INSTRUCTION * replay.program.limit
        self._history_of_cell: dict[Mode, dict[int, History]] = {
            mode: defaultdict(lambda: defaultdict(OrderedDict)) for mode in CLASHES
        }
        self._access_positions: dict[Lane, list[int]] = defaultdict(list)

        steps = [step for step in replay.ran if step.kind == "access"]
        accesses = (access for step in steps for access in step.instruction.accesses)
        self._cells_of = cells.index(accesses, replay.program.limit)
        try:
            for step in steps:
                self._visit(step, replay.clock_of_step[step.index])
        except _SearchLimit:
            if not self.races:
                cause = "the kernel's regions overlap in too many ways to check within the limit"
                raise KernelError(cause, step.instruction.line) from None
            self.complete = False

    def _visit(self, step: Step, clock: Clock) -> None:
        """Compare a step's accesses with all the earlier ones, and then file them."""
        finished_on_own_lane = self._finished_on_own_lane(step, clock)
        indexed: list[Indexed] = []
        for access in step.instruction.accesses:
            its_cells = self._cells_of.get((access.region, access.owner))
            if its_cells is None:  # nothing can race with it
                continue
            side = _quickly_made(Side, (step, access, clock))
            mode = _mode(access)
            indexed.append((side, mode, its_cells))
            for cell in its_cells.looks:
                for other_mode in CLASHES[mode]:
                    if history := self._history_of_cell[other_mode].get(cell):
                        self._compare(side, history, finished_on_own_lane)
            self._visits_left -= VISITS_TO_FILE * len(its_cells.filed) + len(its_cells.looks)

        # They are filed last, as one instruction's read does not race with its own write.
        for side, mode, its_cells in indexed:
            for cell in its_cells.filed:
                by_line = self._history_of_cell[mode][cell][step.lane]
                by_line.setdefault(side.access.line, []).append(side)
                by_line.move_to_end(side.access.line)
        if step.instruction.name == "simt":
            self._compare_threads(indexed)
        if self._visits_left < 0:
            raise _SearchLimit

    def _finished_on_own_lane(self, step: Step, clock: Clock) -> int:
        """How many steps of its own lane happen before this one, by its clock or two more rules."""
        pipe = step.lane.pipe
        if pipe is S or pipe is WARP:  # these accesses go one at a time
            return step.position
        finished = clock.finished(step.lane)
        if pipe is COPY:  # any number of copies may be in flight
            return finished
        positions = self._access_positions[step.lane]
        if len(positions) > self._depth:  # a pipe holds only so many accesses at once
            finished = max(finished, positions[-self._depth - 1])
        positions.append(step.position)
        return finished

    def _compare(self, new: Side, history: History, finished_on_own_lane: int) -> None:
        """On each lane, the accesses that race with a new one are those past one clock entry."""
        self._visits_left -= len(history)
        for lane, by_line in history.items():
            finished = finished_on_own_lane if lane is new.step.lane else new.clock.finished(lane)
            for earlier in reversed(by_line.values()):
                if earlier[-1].step.position <= finished:
                    break  # the other lines were last used earlier still
                self._note_line(earlier, finished, new)

    def _note_line(self, earlier: list[Side], finished: int, new: Side) -> None:
        """One line's racing accesses give at most two findings, so only two need a visit.

        They are the nearest ones before and after the new access in recorded order.
        """
        self._spend(VISITS_FOR_A_RACING_LINE)
        scope = _scope(earlier[0].step.lane, new.step.lane)
        recorded_before = len(earlier)
        if earlier[-1].step.index > new.step.index:  # it ran earlier, but was recorded later
            first_racing = bisect_right(earlier, finished, key=attrgetter("step.position"))
            recorded_before = bisect_right(
                earlier, new.step.index, lo=first_racing, key=attrgetter("step.index")
            )
            self._note(scope, new, earlier[recorded_before])
        if recorded_before > 0:
            nearest = earlier[recorded_before - 1]
            if nearest.step.position > finished:
                self._note(scope, nearest, new)

    def _compare_threads(self, indexed: list[Indexed]) -> None:
        """The races within one `simt` instruction, whose threads are all unordered."""
        seen = _ThreadsSeen()
        for side, mode, its_cells in indexed:
            for other in seen.clashing_with(mode, its_cells):
                self._spend(VISITS_FOR_TWO_THREADS)
                if other.access.thread != side.access.thread:
                    self._note("threads", other, side)
            seen.file(side, mode, its_cells)

    def _note(self, scope: str, first: Side, second: Side) -> None:
        one, other = first.access, second.access
        key = scope, one.line, other.line, one.write, other.write
        if key not in self.races:
            if len(self.races) == self._most_races:
                raise _SearchLimit
            self.races[key] = Race(scope, (one.line, other.line), _kind(one, other), first, second)

    def _spend(self, visits: int) -> None:
        self._visits_left -= visits
        if self._visits_left < 0:
            raise _SearchLimit


class _ThreadsSeen:
    """The accesses so far of one `simt` instruction, by cell and mode, by line, and by thread.

    Two threads of a line stand for them all, since any new thread differs from one of the two.
    """

    def __init__(self) -> None:
        self._sides: dict[tuple[int, Mode], dict[int, dict[int | None, Side]]] = defaultdict(dict)

    def file(self, side: Side, mode: Mode, its_cells: cells.Cells) -> None:
        for cell in its_cells.filed:
            by_thread = self._sides[cell, mode].setdefault(side.access.line, {})
            if len(by_thread) < 2:
                by_thread.setdefault(side.access.thread, side)

    def clashing_with(self, mode: Mode, its_cells: cells.Cells) -> Iterator[Side]:
        for cell in its_cells.looks:
            for other_mode in CLASHES[mode]:
                for by_thread in self._sides[cell, other_mode].values():
                    yield from by_thread.values()


def _mode(access: Access) -> Mode:
    if access.atomic:
        return "atomic"
    return "write" if access.write else "read"


def _kind(first: Access, second: Access) -> str:
    if not first.write:
        return "WAR"
    return "WAW" if second.write else "RAW"


def _scope(one: Lane, other: Lane) -> str:
    if one.core.kind == "warp":
        return "warp" if one.core == other.core else "cross_warp"
    if one.core == other.core:
        return "pipe" if one is other else "core"
    return "cross_core" if one.core.device == other.core.device else "cross_device"
