"""One kernel, checked at each of several sizes."""

import math
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from labcore.races.checker.findings import Findings, check
from labcore.races.checker.report import summary
from labcore.races.language.lowering import Translation
from labcore.races.model.machine import MAX_INSTRUCTIONS, KernelError

MOST_SIZES = 1000


class Size(NamedTuple):
    """What was found with one choice of the constants. Only counts are kept, to save memory."""

    constants: dict[str, int]  # those that have a range
    summary: str
    clean: bool
    counts: dict[str, int]

    @property
    def name(self) -> str:
        """Such as "STAGES=2, TRIPS=5"."""
        return _in_words(self.constants)


def _in_words(constants: Mapping[str, int]) -> str:
    return ", ".join(f"{name}={value}" for name, value in constants.items())


class Sweep:
    """Checks every combination of the values. The sizes share one limit on instructions.

    `worst` is the first size that goes wrong; or else the first with a warning; or else the last.
    """

    worst: Findings
    worst_size: Size

    def __init__(self, text: str, values: Mapping[str, int | range], depth: int) -> None:
        ranges = {name: value for name, value in values.items() if isinstance(value, range)}
        fixed = {name: value for name, value in values.items() if isinstance(value, int)}
        if math.prod(each.stop - each.start for each in ranges.values()) > MOST_SIZES:
            raise KernelError(f"these ranges make more than the limit of {MOST_SIZES:,} sizes")
        self.has_ranges = len(ranges) > 0
        self.sizes: list[Size] = []
        kernel = Translation(text, MAX_INSTRUCTIONS)
        instructions = 0
        for numbers in product(*ranges.values()):
            constants = dict(zip(ranges, numbers, strict=True))
            try:
                program = kernel.record(fixed | constants)
                instructions += len(program.instructions)
                if instructions > MAX_INSTRUCTIONS:
                    cause = (
                        f"the sizes together pass the limit of {MAX_INSTRUCTIONS:,} instructions"
                    )
                    raise KernelError(cause)
                self._add(constants, check(program, depth=depth))
            except KernelError as error:
                if constants:
                    error.cause += f" (with {_in_words(constants)})"
                raise

    def _add(self, constants: dict[str, int], found: Findings) -> None:
        counts = {
            "instructions": len(found.program.instructions),
            "races": len(found.races),
            "deadlock": len(found.deadlock),
            "ambiguous": len(found.ambiguous),
            "warnings": len(found.warnings),
        }
        size = Size(constants, summary(found), found.clean, counts)
        if not self.sizes or _badness(self.worst) < max(_badness(found), 1):
            self.worst, self.worst_size = found, size
        self.sizes.append(size)


def _badness(found: Findings) -> int:
    if not found.clean:
        return 2
    return 1 if found.warnings else 0
