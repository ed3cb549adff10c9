"""A recorded kernel, in the only three kinds of step that the replay knows: access, post, take.

The book and the reports use the field's words for these names. A step is an instruction on its
pipe, a post is a signal, a take is a wait, and the issuer is the scalar unit.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import COPY, ISSUER, WARP, Barrier, Core, Pipe
from labcore.races.model.regions import Region


@dataclass(eq=False, slots=True)
class Lane:
    """One pipe of one core, or that core's issuer, with the steps that will run there in order.

    A warp is its own issuer. Its copies have a lane for each barrier, and one for no barrier.
    """

    core: Core
    pipe: Pipe
    steps: list["Step"] = field(default_factory=list, repr=False)
    barrier: Barrier | None = None

    def __str__(self) -> str:
        if self.pipe is WARP:
            return str(self.core)
        if self.pipe is COPY:
            on_barrier = f" on {self.barrier}" if self.barrier else ""
            return f"{self.core}'s copies{on_barrier}"
        name = "scalar unit" if self.pipe is ISSUER else self.pipe
        return f"{self.core}'s {name}"


@dataclass(eq=False, slots=True)
class Step:
    """An access, a post or a take. An instruction becomes none, one or several of them.

    A take waits for all of `posts`. Where it needs one that the kernel never makes, `missing`
    says which, and it waits for ever. A `signal_wait` gets both from the replay, and a
    `wait_parity` gets its posts there.
    """

    kind: Literal["access", "post", "take"]
    instruction: Instruction
    lane: Lane
    position: int  # on its lane, from 1: what a clock's entry for that lane counts
    index: int  # in `Program.steps`
    posts: tuple["Step", ...] = field(default=(), repr=False)
    missing: str = ""


class Channel(NamedTuple):
    """The posts and the takes of one flag, signal or barrier, each in recorded order."""

    posts: list[Step]
    takes: list[Step]


class SharedFlag(NamedTuple):
    """A flag between cores. Its k-th take is paired with the k-th post of each sender."""

    posts_by_sender: list[list[Step]]
    takes: list[Step]


def source_lines(text: str) -> list[str]:
    """The kernel's lines, counted as Python counts them."""
    return re.split(r"\r\n|\r|\n", text)


@dataclass(frozen=True, eq=False, repr=False)
class Program:
    """Everything that a kernel issued, and how its posts pair with its takes."""

    text: str
    constants: dict[str, int]  # the whole numbers assigned at its top level
    instructions: list[Instruction]
    steps: list[Step]  # in the order in which the issuers hand them out
    lanes: dict[Core, dict[Pipe, Lane]]  # each core's issuer, and the pipes that it uses
    flags: dict[tuple[Core, Pipe, Pipe, int], Channel]  # of set_flag and wait_flag
    signals: dict[int, Channel]  # by address
    limit: int
    # The flags of mstx_wait_cross, wait_flag_dev and wait_intra_block.
    shared_flags: list[SharedFlag] = field(default_factory=list)
    overrides: dict[str, int] = field(default_factory=dict)  # the constants that were replaced
    barriers: dict[Barrier, Channel] = field(default_factory=dict)  # their arrivals and waits
    names: dict[Region, str] = field(default_factory=dict)  # of the regions in its variables

    @cached_property
    def source(self) -> list[str]:
        """The text's lines: line n is `source[n - 1]`."""
        return source_lines(self.text)

    @property
    def cores(self) -> list[Core]:
        """In the order in which the kernel first entered them."""
        return list(self.lanes)

    @property
    def has_warps(self) -> bool:
        """Whether it is a warp kernel, whose `cores` are all warps."""
        return any(core.kind == "warp" for core in self.lanes)

    def issuer(self, core: Core) -> Lane:
        """The lane that hands out this core's steps, and runs its takes on S."""
        return self.lanes[core][WARP if core.kind == "warp" else ISSUER]

    def __repr__(self) -> str:
        return f"<Program: {len(self.instructions):,} instructions on {len(self.lanes)} core(s)>"
