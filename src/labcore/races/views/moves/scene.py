"""The machine and its buffers after some moves, and the names by which a reader knows them."""

from collections.abc import Iterable, Sequence

from labcore.races.model.instructions import Access, Instruction
from labcore.races.model.machine import ISSUER, WARP
from labcore.races.model.program import Lane, Program
from labcore.races.model.regions import Region, overlap
from labcore.races.stepping.contents import Contents
from labcore.races.stepping.machine import Machine, Move

MOST_BUFFERS = 6


class Scene:
    """`machine` must be at its start. The buffers that overlap `focus` are sure to be shown."""

    def __init__(
        self, machine: Machine, moves: Sequence[Move], focus: Region | None = None
    ) -> None:
        self.machine = machine
        self.program = machine.program
        self.contents = Contents(self.program)
        self.last = moves[-1] if moves else None
        for move in moves:
            machine.make(move)
            self.contents.make(move)
        self.buffers = _buffers(self.program, focus)

    def name_of(self, region: Region) -> str:
        """The variable that holds it, or else its address."""
        return self.program.names.get(region, str(region))

    def is_buffer(self, access: Access) -> bool:
        """Whether it touches one of the buffers that are shown."""
        return any(_overlaps(access.region, buffer.region) for buffer in self.buffers)


def mover_name(lane: Lane, program: Program) -> str:
    """A pipe needs its core's name only in a kernel that has several."""
    if lane.pipe is WARP or len(program.cores) > 1:
        return str(lane)
    return "the scalar unit" if lane.pipe is ISSUER else lane.pipe


def _buffers(program: Program, focus: Region | None) -> list[Access]:
    """One write of each region that the kernel writes. Its output is not a buffer."""
    writes: dict[object, Access] = {}
    for access in _accesses(step.instruction for step in program.steps):
        if access.write:
            writes.setdefault((access.region, access.owner), access)
    in_focus = [each for each in writes.values() if focus and _overlaps(each.region, focus)]
    local = [each for each in writes.values() if each.region.space not in ("GM", "SHARED")]
    chosen = list(dict.fromkeys(in_focus + local))[:MOST_BUFFERS]
    return sorted(chosen, key=lambda each: (str(each.owner), each.region.space, each.region.spans))


def _accesses(instructions: Iterable[Instruction]) -> list[Access]:
    return [access for instruction in instructions for access in instruction.accesses]


def _overlaps(one: Region, other: Region) -> bool:
    return one.space == other.space and len(overlap(one.spans, other.spans)) > 0
