"""The recorder's methods for the instructions of a warp."""

from typing import Any

from labcore.races.language.budget import Price
from labcore.races.language.operands import described, integer
from labcore.races.language.recorder import Recorder, not_a_region
from labcore.races.language.values import from_fields
from labcore.races.model.instructions import Access, Call, Instruction, Trip
from labcore.races.model.machine import (
    COPY,
    GM,
    MAX_BARRIERS,
    MOST_ARRIVALS,
    SMEM,
    WARP,
    WARPS_PER_BLOCK,
    Barrier,
    Core,
    KernelError,
)
from labcore.races.model.regions import Region

WARP_INSTRUCTIONS = (
    "compute",
    "copy_async",
    "commit_group",
    "wait_group",
    "syncthreads",
    "arrive",
    "wait_parity",
)

Turn = tuple[int, int]
"""How far a warp has got: its round, and then its line. See `WarpRecorder.side_by_side`."""

BEFORE_ALL: Turn = (0, 0)


class WarpRecorder(Recorder):
    """A recorder that knows a GPU's instructions as well as a core's. A kernel uses one set."""

    def reset(self) -> None:
        super().reset()
        self._warp: Core | None = None  # inside `with warp(…)`
        self._barrier_count = 0
        self._around_warp: Trip | None = None  # the loops around the `with`
        self._round: Trip | object | None = None  # that of the last access since the `with`
        self._turn_of_warp: dict[Core, Turn] = {}
        self._turn_of_access: dict[int, Turn] = {}  # by the instruction's order

    def names(self) -> dict[str, object]:
        functions = {name: getattr(self, name) for name in ("mbarrier", *WARP_INSTRUCTIONS)}
        return super().names() | {"SMEM": SMEM} | functions

    @property
    def has_warps(self) -> bool:
        """Whether what has been recorded is a warp kernel."""
        return any(core.kind == "warp" for core in self.cores)

    def side_by_side(self) -> list[Instruction]:
        """The instructions in the order that a reader has in mind, where the warps go together.

        The text has one warp's whole loop and then another's. Read in that order, a producer that
        overwrites a tile too soon would seem to come first, and the race would be called RAW. So
        the warps go round by round, and within a round, line by line. A round is one iteration of
        a warp's outermost loop, or a stretch outside it, in which the warp touches memory.
        """
        turn_of_warp = dict.fromkeys(self.cores, BEFORE_ALL)
        turns = []
        for instruction in self.instructions:
            if instruction.accesses:
                turn_of_warp[instruction.core] = self._turn_of_access[instruction.order]
            turns.append(turn_of_warp[instruction.core])
        return sorted(self.instructions, key=lambda instruction: turns[instruction.order])

    def _note_turn(self, warp: Core) -> None:
        """Keep the turn of the access that is about to be issued."""
        this_round: Trip | object = _OUTSIDE_LOOPS
        line = self.line
        trip = self.trip
        while trip is not None and trip is not self._around_warp:
            if type(trip) is Call:
                line = trip.value
            else:
                this_round = trip
            trip = trip.outer
        number, furthest_line = self._turn_of_warp.get(warp, BEFORE_ALL)
        if this_round is not self._round:
            self._round = this_round
            turn = number + 1, line
        else:
            turn = number, max(line, furthest_line)
        self._turn_of_warp[warp] = turn
        if not self.budget.doomed:
            self._turn_of_access[self._instruction_count] = turn

    # Warps and barriers

    def warp(self, n: object) -> None:
        if self._warp or self._core or self._thread_accesses is not None:
            raise KernelError("`with warp(…)` cannot be inside another `with`")
        number = integer("a warp's number", n, most=WARPS_PER_BLOCK - 1)
        self._warp = self._admit(Core(number, "warp"))
        self._around_warp = self.trip
        self._round = None

    def leave(self) -> None:
        if self._warp and self._thread_accesses is None:
            self._warp = None
        else:
            super().leave()

    def _this_warp(self, name: str) -> Core:
        if self._warp is None:
            raise KernelError(f"{name}(…) belongs inside `with warp(…):`")
        return self._warp

    def mbarrier(self, count: object) -> Barrier:
        arrivals = integer("a barrier's count", count, least=1, most=MOST_ARRIVALS)
        if self._barrier_count == MAX_BARRIERS:
            raise KernelError(f"a kernel has at most {MAX_BARRIERS:,} barriers")
        self.budget.spend(Price.FUNCTION)
        self._barrier_count += 1
        return Barrier(arrivals, name=f"barrier {self._barrier_count - 1}")

    # Memory

    def compute(self, *, read: object = (), write: object = ()) -> None:
        warp = self._this_warp("compute")
        self._note_turn(warp)
        self._issue("compute", WARP, (), self._block_accesses(read, write), warp)

    def copy_async(self, *, read: object = (), write: object = (), bar: object = None) -> None:
        warp = self._this_warp("copy_async")
        operands = () if bar is None else (_a_barrier(bar),)
        self._note_turn(warp)
        self._issue("copy_async", COPY, operands, self._block_accesses(read, write), warp)

    def _block_accesses(self, read: Any, write: Any) -> tuple[Access, ...]:
        """Every warp sees the same SMEM and the same GM, so their owner is the device, 0."""
        accesses = []
        for is_write, operand in ((False, read), (True, write)):
            for region in operand if type(operand) in (list, tuple) else (operand,):
                if type(region) is not Region:
                    raise not_a_region("write" if is_write else "read", region, SMEM)
                if region.space is not SMEM and region.space is not GM:
                    raise KernelError(f"a warp can use SMEM and GM, but not {region.space}")
                fields = (region, 0, is_write, False, self.line, self.trip, None)
                accesses.append(from_fields(Access, fields))
        return self._counted(accesses)

    # Synchronisation

    def commit_group(self) -> None:
        self._issue("commit_group", WARP, (), (), self._this_warp("commit_group"))

    def wait_group(self, n: object) -> None:
        operands = (integer("the number of groups", n),)
        self._issue("wait_group", WARP, operands, (), self._this_warp("wait_group"))

    def syncthreads(self) -> None:
        self._issue("syncthreads", WARP, (), (), self._this_warp("syncthreads"))

    def arrive(self, bar: object) -> None:
        self._issue("arrive", WARP, (_a_barrier(bar),), (), self._this_warp("arrive"))

    def wait_parity(self, bar: object, p: object) -> None:
        operands = _a_barrier(bar), integer("the parity", p, most=1)
        self._issue("wait_parity", WARP, operands, (), self._this_warp("wait_parity"))


_OUTSIDE_LOOPS = object()


def _a_barrier(value: object) -> Barrier:
    if type(value) is Barrier:
        return value
    raise KernelError(f"bar must be one barrier, made by mbarrier(count), not {described(value)}")
