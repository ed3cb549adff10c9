"""The parts of the machine: its pipes, its memory spaces and its cores, or a GPU's warps."""

from dataclasses import dataclass
from typing import NamedTuple

from labcore.inputs import InputError

MAX_INSTRUCTIONS = 2_000_000  # the default `limit`; the other budgets are multiples of it
CORES_PER_DEVICE = 108
MAX_CORES = 1024
DEPTH = 16  # how many memory instructions apart two on one pipe can be, and still overlap

FLAG_IDS = 8  # for each pair of pipes
CROSS_CORE_FLAGS = 32
FLAGS_PER_VECTOR = 16  # in Mode.ONE_TO_ONE

WARPS_PER_BLOCK = 32
MAX_BARRIERS = 1024
MOST_ARRIVALS = 2**20 - 1  # in one phase of an mbarrier


class Mode:
    """The modes of `ffts_sync`, which say whom its post reaches."""

    SAME_KIND = 0  # every core of the sender's kind, on its device
    BOTH_VECTORS = 1  # the two vectors of the sender's group
    CUBE_AND_VECTORS = 2  # from a cube, both its vectors; from a vector, its cube
    ONE_TO_ONE = 4  # from a cube, the vector that the flag picks; from a vector, its cube
    EVERY = (SAME_KIND, BOTH_VECTORS, CUBE_AND_VECTORS, ONE_TO_ONE)


class KernelError(InputError):
    """A kernel that is not in the language, or is past a limit. `line` is 0 until it is known."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line

    @property
    def lines(self) -> list[int]:  # type: ignore[override]
        """The line for an editor to mark."""
        return [self.line] if self.line else []

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause


class Pipe(str):
    """A pipe is its name, with a type of its own so that a kernel cannot mistake one for text."""

    __slots__ = ()


class Space(str):
    """A memory space is its name too, with a type of its own for the same reason."""

    __slots__ = ()


S = Pipe("S")  # scalar: computes on single numbers
V = Pipe("V")  # vector: computes on tiles
M = Pipe("M")  # matrix: multiplies matrices
MTE1 = Pipe("MTE1")  # moves data within a core
MTE2 = Pipe("MTE2")  # loads
MTE3 = Pipe("MTE3")  # stores
FIX = Pipe("FIX")  # writes out the matrix pipe's results
PIPES = (S, V, M, MTE1, MTE2, MTE3, FIX)
ISSUER = Pipe("issuer")  # not a pipe that a kernel can name: takes on S run here
ALL = Pipe("ALL")  # only for pipe_barrier(ALL)

# A warp kernel names no pipes, but each of its warps has these two kinds of lane.
WARP = Pipe("warp")  # the warp's own instructions, each of which finishes before the next
COPY = Pipe("copy")  # the copies that it has started, which finish in any order

# Each core has its own copy of these spaces.
CORE_SPACES = tuple(Space(name) for name in ("UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"))
GM = Space("GM")  # global memory: one for each device
SHARED = Space("SHARED")  # one for all the devices
SPACES = (*CORE_SPACES, GM, SHARED)
SMEM = Space("SMEM")  # a thread block's shared memory: one for all its warps


@dataclass(eq=False, slots=True)
class Barrier:
    """An mbarrier. Every `count` arrivals complete one of its phases, which count from 0."""

    count: int
    name: str  # of the variable that holds it, such as full[0]

    def __str__(self) -> str:
        return self.name


class Register(NamedTuple):
    """A setting of a core, which a kernel should leave as it found it."""

    checked_bits: int
    default: int


ALL_BITS = 2**64 - 1
REGISTERS = {
    "VECTOR_MASK_0": Register(checked_bits=ALL_BITS, default=ALL_BITS),
    "VECTOR_MASK_1": Register(checked_bits=ALL_BITS, default=ALL_BITS),
    "CTRL": Register(checked_bits=1 << 56, default=0),
    "FFTS_BASE_ADDR": Register(checked_bits=ALL_BITS, default=0),
    "FPC": Register(checked_bits=ALL_BITS, default=0),
    "QUANT_PRE": Register(checked_bits=ALL_BITS, default=0),
    "LRELU_ALPHA": Register(checked_bits=ALL_BITS, default=0),
}


class Core(NamedTuple):
    """A vector or cube core, or a warp. Cube g and vectors 2g and 2g + 1 make up group g.

    >>> print(Core(3), "|", Core(1, "cube", device=2))
    vector 3 | cube 1 of device 2
    """

    number: int = 0
    kind: str = "vector"
    device: int = 0

    @property
    def cube(self) -> "Core":
        """The cube of this core's group, whether or not the kernel has it."""
        return self if self.kind == "cube" else Core(self.number // 2, "cube", self.device)

    @property
    def vectors(self) -> tuple["Core", "Core"]:
        """The two vectors of this core's group, whether or not the kernel has them."""
        first = 2 * self.cube.number
        return Core(first, "vector", self.device), Core(first + 1, "vector", self.device)

    def __str__(self) -> str:
        if self.device == 0:
            return f"{self.kind} {self.number}"
        return f"{self.kind} {self.number} of device {self.device}"
