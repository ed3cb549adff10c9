"""The checker from end to end: record a kernel, replay it, and gather what is wrong."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass

from labcore.inputs import whole
from labcore.races.checker import deadlocks
from labcore.races.checker.conflicts import MAX_RACES
from labcore.races.checker.deadlocks import Stall
from labcore.races.checker.report import report
from labcore.races.checker.results import Results, examine
from labcore.races.language.lowering import record
from labcore.races.model.machine import DEPTH, MAX_INSTRUCTIONS
from labcore.races.model.program import Program


@dataclass(frozen=True, repr=False)
class Findings(Results):
    """What the checker found. A race or a deadlock is a result, not an exception."""

    @property
    def clean(self) -> bool:
        """Whether there is no race, deadlock or ambiguous phase. There may still be warnings."""
        return not self.races and not self.deadlock and not self.ambiguous

    @property
    def cycle(self) -> list[Stall]:
        """The stalls of the deadlock that wait for one another in a ring, if any do."""
        return deadlocks.cycle(self.deadlock)

    def __repr__(self) -> str:
        return report(self)


def check(
    kernel: str | Program,
    constants: Mapping[str, int] | None = None,
    *,
    depth: int = DEPTH,
    limit: int = MAX_INSTRUCTIONS,
    max_races: int = MAX_RACES,
) -> Findings:
    """Find every race, deadlock and warning in a kernel's text, or in a recorded program.

    >>> check("MTE2(write=UB[0:64])\\nV(read=UB[32:96])").races
    [<RAW race between lines 1 and 2: core>]
    """
    depth = whole("the depth", depth, least=0)
    max_races = whole("max_races", max_races)
    # Nearly all that a check makes is kept, so looking for garbage meanwhile only takes time.
    collects_garbage = gc.isenabled()
    gc.disable()
    try:
        program = kernel if isinstance(kernel, Program) else record(kernel, constants, limit=limit)
        return Findings(**vars(examine(program, depth, max_races)))
    finally:
        if collects_garbage:
            gc.enable()
