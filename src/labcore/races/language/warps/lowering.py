"""A warp's instructions become the same accesses, posts and takes as a core's.

Copies finish in any order, yet a clock's entry can say only "the first n of this lane have
finished". That is enough, because a warp learns of its copies in order: wait_group covers its
oldest groups, and a barrier's phases complete one after another. So the copies that arrive at one
barrier share a lane, and so do those that arrive at none.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from labcore.races.language.pairing import BetweenCores, Topic
from labcore.races.language.warps.recorder import WARP_INSTRUCTIONS
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import COPY, WARP, Barrier, Core, Pipe
from labcore.races.model.program import Channel, Lane, Step

SYNCTHREADS = Topic("syncthreads")


@dataclass
class _Warp:
    """One warp's lanes, and its copies that no wait_group has covered yet."""

    lane: Lane
    copy_lanes: dict[Barrier | None, Lane] = field(default_factory=dict)
    uncommitted: dict[Lane, None] = field(default_factory=dict)  # a set that keeps its order
    groups: deque[list[Step]] = field(default_factory=deque)  # each is a post on each of its lanes


class WarpLowering:
    """One method for each instruction, under its name. It gets the instruction and its warp."""

    def __init__(self, warps: Iterable[Core]) -> None:
        self.steps: list[Step] = []
        self.lanes = {warp: {WARP: Lane(warp, WARP)} for warp in warps}
        self.barriers: dict[Barrier, Channel] = defaultdict(lambda: Channel(posts=[], takes=[]))
        self._warps = {warp: _Warp(lanes[WARP]) for warp, lanes in self.lanes.items()}
        self._meetings = BetweenCores(self.lanes)

    def lower(self, instructions: Iterable[Instruction]) -> None:
        """Make the steps of a whole kernel. Only the replay can pair those of a barrier."""
        methods = {name: getattr(self, name) for name in WARP_INSTRUCTIONS}
        for instruction in instructions:
            methods[instruction.name](instruction, self._warps[instruction.core])
        self._meetings.pair()

    def _step(
        self, kind: Literal["access", "post", "take"], instruction: Instruction, lane: Lane
    ) -> Step:
        step = Step(kind, instruction, lane, len(lane.steps) + 1, len(self.steps))
        lane.steps.append(step)
        self.steps.append(step)
        return step

    def compute(self, instruction: Instruction, warp: _Warp) -> None:
        self._step("access", instruction, warp.lane)

    def copy_async(self, instruction: Instruction, warp: _Warp) -> None:
        barrier = instruction.operands[0] if instruction.operands else None
        lane = warp.copy_lanes.get(barrier)
        if lane is None:
            lane = warp.copy_lanes[barrier] = Lane(instruction.core, COPY, barrier=barrier)
            self.lanes[instruction.core][Pipe(f"{COPY} {len(warp.copy_lanes)}")] = lane
        warp.uncommitted[lane] = None
        self._step("access", instruction, lane)
        if barrier:
            self.barriers[barrier].posts.append(self._step("post", instruction, lane))

    def commit_group(self, instruction: Instruction, warp: _Warp) -> None:
        group = []
        for lane in warp.uncommitted:
            if lane.barrier is None:  # on the other lanes, each copy has its post already
                self._step("post", instruction, lane)
            group.append(lane.steps[-1])
        warp.groups.append(group)
        warp.uncommitted.clear()

    def wait_group(self, instruction: Instruction, warp: _Warp) -> None:
        [newest] = instruction.operands
        last_post_of_lane = {}
        while len(warp.groups) > newest:
            for post in warp.groups.popleft():
                last_post_of_lane[post.lane] = post
        self._step("take", instruction, warp.lane).posts = tuple(last_post_of_lane.values())

    def syncthreads(self, instruction: Instruction, warp: _Warp) -> None:
        self._meetings.add_post(self._step("post", instruction, warp.lane), SYNCTHREADS)
        self._meetings.add_take(self._step("take", instruction, warp.lane), SYNCTHREADS)

    def arrive(self, instruction: Instruction, warp: _Warp) -> None:
        [barrier] = instruction.operands
        self.barriers[barrier].posts.append(self._step("post", instruction, warp.lane))

    def wait_parity(self, instruction: Instruction, warp: _Warp) -> None:
        barrier, _parity = instruction.operands
        self.barriers[barrier].takes.append(self._step("take", instruction, warp.lane))
