"""The instructions that a kernel issues."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from labcore.races.model.machine import Core, Pipe
from labcore.races.model.regions import Region

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
"""The tests that `signal_wait` can make."""

MOST_REGIONS_SHOWN = 3


class Trip(NamedTuple):
    """One iteration of a loop. `outer` is the iteration of the loop around that one."""

    name: str  # of the loop's variable
    value: int  # of the loop's variable, or where that is not a number, the trip's number
    number: int  # from 0
    trips: int  # how many iterations the loop has in all
    outer: "Trip | None"


class Call(Trip):
    """A call of one of the kernel's own functions, which counts as a loop of one iteration.

    Its `name` is the function's, and its `value` is the line of the call.
    """

    __slots__ = ()


def _iteration(trip: Trip | None) -> dict[str, int]:
    if trip is None:
        return {}
    if isinstance(trip, Call):
        return _iteration(trip.outer)
    return _iteration(trip.outer) | {trip.name: trip.value}


def _calls(trip: Trip | None) -> list[Call]:
    calls = []
    while trip is not None:
        if isinstance(trip, Call):
            calls.append(trip)
        trip = trip.outer
    return calls


class Access(NamedTuple):
    """A read or write of one region. Two can meet only if their space and owner are the same."""

    region: Region
    owner: Core | int | None  # a core; for GM, a device; for SHARED, nobody
    write: bool
    atomic: bool  # only ever true of a write to GM or SHARED
    line: int
    trip: Trip | None
    thread: int | None  # inside `with simt()`

    @property
    def iteration(self) -> dict[str, int]:
        """The variables of the loops around it, outermost first."""
        return _iteration(self.trip)

    @property
    def calls(self) -> list[Call]:
        """The calls of the kernel's own functions that led to it, innermost first."""
        return _calls(self.trip)


class Instruction(NamedTuple):
    """One recorded instruction. A memory instruction has its pipe's name, or `simt`."""

    order: int  # its place in recorded order, from 0
    line: int
    core: Core
    trip: Trip | None
    name: str
    pipe: Pipe  # where it posts, takes or runs
    operands: tuple[Any, ...]  # in the order of the call, with the defaults filled in
    accesses: tuple[Access, ...]

    @property
    def iteration(self) -> dict[str, int]:
        """The variables of the loops around it, outermost first."""
        return _iteration(self.trip)

    @property
    def calls(self) -> list[Call]:
        """The calls of the kernel's own functions that led to it, innermost first."""
        return _calls(self.trip)

    def __str__(self) -> str:
        """The call that would issue it, such as `V(read=UB[0:64])`."""
        # Plain text gets quotes. A pipe or a space has a type of its own, and gets none.
        parts = [f'"{value}"' if type(value) is str else str(value) for value in self.operands]
        if self.name == "copy_async":
            parts = []  # its barrier is a named operand, and comes last
        reads = [access.region for access in self.accesses if not access.write]
        writes = [access.region for access in self.accesses if access.write]
        if reads:
            parts.append(f"read={_listed(reads)}")
        if writes:
            parts.append(f"write={_listed(writes)}")
        if any(access.atomic for access in self.accesses):
            parts.append("atomic=True")
        if self.name == "copy_async" and self.operands:
            parts.append(f"bar={self.operands[0]}")
        return f"{self.name}({', '.join(parts)})"


def _listed(regions: list[Region]) -> str:
    if len(regions) == 1:
        return str(regions[0])
    shown = [str(region) for region in regions[:MOST_REGIONS_SHOWN]]
    if len(regions) > MOST_REGIONS_SHOWN:
        shown.append("…")
    return f"[{', '.join(shown)}]"
