"""The recorder, which has a method for each instruction that a kernel can call.

A method's parameters are named as the manual names that instruction's operands.
"""

from itertools import product
from typing import Any

from labcore.races.language.budget import Budget, Counts, Price
from labcore.races.language.operands import (
    a_core_number,
    a_pipe,
    a_space,
    described,
    integer,
    one_of,
    switch,
)
from labcore.races.language.region_functions import RegionFunctions
from labcore.races.language.values import from_fields
from labcore.races.model.instructions import COMPARISONS, Access, Instruction, Trip
from labcore.races.model.machine import (
    ALL,
    CORES_PER_DEVICE,
    CROSS_CORE_FLAGS,
    FLAG_IDS,
    FLAGS_PER_VECTOR,
    GM,
    MAX_CORES,
    PIPES,
    REGISTERS,
    SHARED,
    SMEM,
    SPACES,
    Core,
    KernelError,
    Mode,
    Pipe,
    S,
    V,
)
from labcore.races.model.regions import Region

WITH_FUNCTIONS = ("core", "simt", "warp")
"""The methods that a kernel can call only after `with`."""

DEFAULT_CORE = Core(0)
"""Where the instructions outside any `with core(…)` belong."""


class Recorder:
    """Checks each call's operands and writes the instruction down. Nothing runs yet."""

    INSTRUCTIONS = (
        "set_flag",
        "wait_flag",
        "hset_flag",
        "hwait_flag",
        "pipe_barrier",
        "rls_buf",
        "get_buf",
        "ffts_sync",
        "wait_flag_dev",
        "wait_intra_block",
        "ib_set",
        "ib_wait",
        "sync_all",
        "mstx_set_cross",
        "mstx_wait_cross",
        "signal_set",
        "signal_wait",
        "core_barrier",
        "npu_barrier",
        "set_register",
    )

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.reset()

    def reset(self) -> None:
        """Start a run with nothing written down."""
        self.instructions: list[Instruction] = []
        self.cores: dict[Core, None] = {}  # a set that keeps the order of entry
        self.line = 0  # the interpreter keeps this and `trip` up to date
        self.trip: Trip | None = None
        self._core: Core | None = None  # inside `with core(…)`
        self._thread_accesses: list[Access] | None = None  # inside `with simt()`
        self._instruction_count = 0
        self._access_count = 0
        self._next_review = Counts(instructions=0, accesses=0)

    def names(self) -> dict[str, object]:
        """Every name that a kernel starts with."""
        names: dict[str, object] = {str(word): word for word in (*PIPES, ALL, *SPACES, *REGISTERS)}
        region_functions = RegionFunctions(self.budget)
        names["strided"] = region_functions.strided
        names["remote"] = region_functions.remote
        for name in ("thread", *self.INSTRUCTIONS):
            names[name] = getattr(self, name)
        return names

    def _issue(
        self,
        name: str,
        pipe: Pipe,
        operands: tuple[Any, ...],
        accesses: tuple[Access, ...] = (),
        warp: Core | None = None,
    ) -> None:
        if self._thread_accesses is not None:
            raise KernelError(f"`with simt():` holds only thread(…) calls, not {name}")
        core = warp or self._core or self._admit(DEFAULT_CORE)
        order = self._instruction_count
        fields = (order, self.line, core, self.trip, name, pipe, operands, accesses)
        self.instructions.append(from_fields(Instruction, fields))
        self._instruction_count = order + 1
        if order >= self._next_review.instructions:
            self._review()

    def _review(self) -> None:
        counts = Counts(self._instruction_count, self._access_count)
        self._next_review = self.budget.review(counts, self.trip)
        if self.budget.doomed:
            self.instructions.clear()
            if self._thread_accesses is not None:
                self._thread_accesses.clear()

    # Cores and threads

    def core(self, index: object, kind: object = "vector", device: object = 0) -> None:
        if self._core is not None or self._thread_accesses is not None:
            raise KernelError("`with core(…)` cannot be inside another `with`")
        core = Core(
            number=a_core_number("a core's number", index),
            kind=one_of("a core's kind", kind, ("vector", "cube")),
            device=integer("the device", device),
        )
        self._core = self._admit(core)

    def _admit(self, core: Core) -> Core:
        """The same core, which is added to the kernel's cores if it is new."""
        if core in self.cores:
            return core
        if any((other.kind == "warp") != (core.kind == "warp") for other in self.cores):
            raise KernelError("a kernel uses either warps, or cores and their pipes, but not both")
        on_same_device = [other for other in self.cores if other.device == core.device]
        if len(on_same_device) == CORES_PER_DEVICE:
            raise KernelError(f"a device has at most {CORES_PER_DEVICE} cores")
        if len(self.cores) == MAX_CORES:
            raise KernelError(f"a kernel has at most {MAX_CORES:,} cores on all its devices")
        self.cores[core] = None
        return core

    def simt(self) -> None:
        if self._thread_accesses is not None:
            raise KernelError("`with simt():` cannot be inside another")
        self._thread_accesses = []

    def thread(
        self, t: object, *, read: object = (), write: object = (), atomic: object = False
    ) -> None:
        if self._thread_accesses is None:
            raise KernelError("thread(…) belongs inside `with simt():`")
        self.budget.spend(Price.FUNCTION)
        accesses = self._accesses(read, write, atomic, integer("the thread", t))
        self._thread_accesses.extend(accesses)

    def leave(self) -> None:
        """The end of the innermost `with`. All the threads of a `simt` make one instruction."""
        if self._thread_accesses is None:
            self._core = None
            return
        accesses = tuple(self._thread_accesses)
        self._thread_accesses = None
        self._issue("simt", V, (), accesses)

    # Memory

    def memory(
        self, pipe: Pipe, /, *, read: object = (), write: object = (), atomic: object = False
    ) -> None:
        """What calling a pipe does."""
        self._issue(pipe, pipe, (), self._accesses(read, write, atomic, None))

    def _accesses(
        self, read: Any, write: Any, atomic: object, thread: int | None
    ) -> tuple[Access, ...]:
        """The accesses of one call. `read` and `write` are each a region or a list of regions."""
        core = self._core or DEFAULT_CORE
        if atomic is not False:
            atomic = switch("atomic", atomic)
        accesses = []
        for is_write, operand in ((False, read), (True, write)):
            regions = operand if type(operand) in (list, tuple) else (operand,)
            for region in regions:
                if type(region) is not Region:
                    raise not_a_region("write" if is_write else "read", region, "UB")
                space, _spans, remote = region
                owner: Core | int | None
                if space is GM:
                    owner = core.device
                elif space is SHARED:
                    owner = None
                elif space is SMEM:
                    raise KernelError("SMEM is for warps; a core's own memory is UB")
                elif remote is not None:
                    owner = Core(remote.number, remote.kind, core.device)
                else:
                    owner = core
                is_atomic = atomic and is_write and space in (GM, SHARED)
                fields = (region, owner, is_write, is_atomic, self.line, self.trip, thread)
                accesses.append(from_fields(Access, fields))
        return self._counted(accesses)

    def _counted(self, accesses: list[Access]) -> tuple[Access, ...]:
        # A call with no regions counts too, or a loop of empty threads would never be reviewed.
        self._access_count += len(accesses) if accesses else 1
        if self._access_count > self._next_review.accesses:
            self._review()
        return tuple(accesses)

    # Within a core

    def set_flag(self, src: object, dst: object, id: object) -> None:
        flag = _flag(src, dst, id)
        setter, _waiter, _id = flag
        self._issue("set_flag", setter, flag)

    def wait_flag(self, src: object, dst: object, id: object) -> None:
        flag = _flag(src, dst, id)
        _setter, waiter, _id = flag
        self._issue("wait_flag", waiter, flag)

    def hset_flag(self, src: object, dst: object, id: object, space: object) -> None:
        setter, waiter, id = _flag(src, dst, id)
        self._issue("hset_flag", setter, (setter, waiter, id, a_space(space)))

    def hwait_flag(self, src: object, dst: object, id: object, space: object) -> None:
        setter, waiter, id = _flag(src, dst, id)
        self._issue("hwait_flag", waiter, (setter, waiter, id, a_space(space)))

    def pipe_barrier(self, p: object) -> None:
        if p is ALL:
            self._issue("pipe_barrier", S, (ALL,))
        else:
            pipe = a_pipe("the operand, unless it is ALL,", p)
            self._issue("pipe_barrier", pipe, (pipe,))

    def rls_buf(self, p: object, id: object) -> None:
        pipe = a_pipe("the first operand", p)
        self._issue("rls_buf", pipe, (pipe, integer("the id", id)))

    def get_buf(self, p: object, id: object, blocking: object = True) -> None:
        pipe = a_pipe("the first operand", p)
        self._issue("get_buf", pipe, (pipe, integer("the id", id), switch("blocking", blocking)))

    def set_register(self, name: object, value: object) -> None:
        register = one_of("the register", name, REGISTERS)
        self._issue("set_register", S, (register, _word(value)))

    # Between cores

    def ffts_sync(self, p: object, mode: object, flag: object) -> None:
        pipe = a_pipe("the first operand", p)
        mode = integer("the mode", mode)
        if mode not in Mode.EVERY:
            raise KernelError(f"the mode must be 0, 1, 2 or 4, not {mode}")
        flag = self._one_to_one_flag(flag) if mode == Mode.ONE_TO_ONE else _cross_core_flag(flag)
        self._issue("ffts_sync", pipe, (pipe, mode, flag))

    def wait_flag_dev(self, flag: object, pipe: object = S) -> None:
        pipe = a_pipe("pipe=", pipe)
        self._issue("wait_flag_dev", pipe, (_cross_core_flag(flag), pipe))

    def wait_intra_block(self, p: object, flag: object) -> None:
        pipe = a_pipe("the first operand", p)
        self._issue("wait_intra_block", pipe, (pipe, self._one_to_one_flag(flag)))

    def _one_to_one_flag(self, flag: object) -> int:
        """In this mode a cube has the flags of both its vectors."""
        kind = (self._core or DEFAULT_CORE).kind
        flags = 2 * FLAGS_PER_VECTOR if kind == "cube" else FLAGS_PER_VECTOR
        return integer(f"in mode 4, a {kind}'s flag", flag, most=flags - 1)

    def ib_set(self, id: object) -> None:
        self._issue("ib_set", S, (integer("the id", id),))

    def ib_wait(self, peer: object, id: object) -> None:
        self._issue("ib_wait", S, (a_core_number("the peer", peer), integer("the id", id)))

    def mstx_set_cross(self, p: object, addr: object, flag: object) -> None:
        pipe = a_pipe("the first operand", p)
        operands = (pipe, integer("addr", addr), integer("the flag", flag))
        self._issue("mstx_set_cross", pipe, operands)

    def mstx_wait_cross(self, p: object, addr: object, flag: object) -> None:
        pipe = a_pipe("the first operand", p)
        operands = (pipe, integer("addr", addr), integer("the flag", flag))
        self._issue("mstx_wait_cross", pipe, operands)

    def signal_set(self, addr: object, value: object) -> None:
        self._issue("signal_set", S, (integer("addr", addr), _word(value)))

    def signal_wait(self, addr: object, op: object, value: object) -> None:
        op = one_of("op", op, COMPARISONS)
        self._issue("signal_wait", S, (integer("addr", addr), op, _word(value)))

    def sync_all(self) -> None:
        self._issue("sync_all", S, ())

    def core_barrier(self, drain: object = False) -> None:
        self._issue("core_barrier", S, (switch("drain", drain),))

    def npu_barrier(self, drain: object = False) -> None:
        self._issue("npu_barrier", S, (switch("drain", drain),))


Flag = tuple[Pipe, Pipe, int]
"""The pipe that sets, the pipe that waits, and the id."""

# Most instructions are flags. One look-up here checks all three operands, and the instructions
# share these tuples, which saves memory.
_EVERY_FLAG: dict[object, Flag] = {flag: flag for flag in product(PIPES, PIPES, range(FLAG_IDS))}


def _flag(src: object, dst: object, id: object) -> Flag:
    if type(src) is Pipe and type(dst) is Pipe and type(id) is int:
        flag = _EVERY_FLAG.get((src, dst, id))
        if flag is not None:
            return flag
    return a_pipe("src", src), a_pipe("dst", dst), integer("a flag's id", id, most=FLAG_IDS - 1)


def _cross_core_flag(flag: object) -> int:
    return integer("the flag", flag, most=CROSS_CORE_FLAGS - 1)


def _word(value: object) -> int:
    """A value of 64 bits, with or without a sign."""
    return integer("the value", value, least=-(2**63))


def not_a_region(operand: str, value: object, usual_space: str) -> KernelError:
    """The error for a `read=` or `write=` that holds something else."""
    return KernelError(
        f"{operand}= takes a region, such as {usual_space}[0:256], "
        f"or a list of regions, not {described(value)}"
    )
