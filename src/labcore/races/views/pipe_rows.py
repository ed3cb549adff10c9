"""What every timeline of pipes has: a lane for each pipe, and lines from one lane to another."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from labcore.panel.lanes import Stack
from labcore.races.model.machine import Core
from labcore.races.model.program import Lane
from labcore.races.wording import PIPE_NAMES

MOST_CORES = 4  # that are drawn
HALF_BAR = 0.32  # half of a bar's height, in a lane that is 1 deep
SPACE_OVER_HEADING = 0.15
HEADING_HEIGHT = 0.6
FLOW_ORDER = list(PIPE_NAMES)
TILE_ROLES = ["tile0", "tile1", "tile2", "tile3"]

Levels = Mapping[Lane, float]
"""How far down the picture the middle of each lane is."""


class Point(NamedTuple):
    """A moment, at the middle of a lane."""

    time: float
    level: float


class Link(NamedTuple):
    """A line from a post to its take, or between the two sides of a race or a wrong read."""

    time: float
    at: float
    to_time: float
    to_at: float


def link(start: Point, end: Point, clearance: float = HALF_BAR) -> Link:
    """A line that stops short of the middles of both lanes, by default at the edges of the bars.

    Within one lane, the line runs above the middle.
    """
    if start.level < end.level:
        return Link(start.time, start.level + clearance, end.time, end.level - clearance)
    if start.level > end.level:
        return Link(start.time, start.level - clearance, end.time, end.level + clearance)
    return Link(start.time, start.level - clearance, end.time, end.level - clearance)


def tile_role(tile: int) -> str:
    """The colour of a tile. Any four tiles in a row have four different colours."""
    return TILE_ROLES[tile % len(TILE_ROLES)]


def by_core(lanes: Iterable[Lane]) -> dict[Core, list[Lane]]:
    """The lanes in the order in which they are drawn: core by core, from loads to stores."""

    def drawing_order(lane: Lane) -> tuple[int, str, int, int]:
        return lane.core.device, lane.core.kind, lane.core.number, FLOW_ORDER.index(lane.pipe)

    grouped: dict[Core, list[Lane]] = {}
    for lane in sorted(set(lanes), key=drawing_order):
        grouped.setdefault(lane.core, []).append(lane)
    return grouped


class PipeStack(Stack):
    """A timeline of pipes, which also has solid lines (`syncs`) and dashed lines (`faults`)."""

    def __init__(self) -> None:
        super().__init__()
        self.syncs: list[Link] = []
        self.faults: list[Link] = []

    def add_core(
        self, heading: str, lanes: Iterable[Lane], names: Mapping[str, str] = PIPE_NAMES
    ) -> Levels:
        """Lay out one core's lanes under a heading, which may be empty."""
        if heading:
            self.space(SPACE_OVER_HEADING)
            self.heading(heading, HEADING_HEIGHT)
        levels = {}
        level_of_pipe: dict[str, float] = {}  # all of a warp's copies are drawn in one lane
        for lane in lanes:
            if lane.pipe not in level_of_pipe:
                level_of_pipe[lane.pipe] = self.lane(names[lane.pipe]).middle
            levels[lane] = level_of_pipe[lane.pipe]
        return levels

    def data(self) -> dict[str, Sequence[Any]]:
        return super().data() | {"syncs": self.syncs, "faults": self.faults}

    def params(self, start: float, end: float) -> dict[str, float]:
        # A kernel that does nothing has no lanes, but its picture still needs a height.
        return super().params(start, end) | {"depth": max(self.depth, 1)}
