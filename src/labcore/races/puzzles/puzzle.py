"""What every puzzle has, and the grade that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from labcore.races.checker.findings import Findings
from labcore.races.model.instructions import Instruction
from labcore.races.timing import Schedule

TRIPS = 10
"""The most iterations that a loop is tried with.

A flag has only 8 ids, so an answer cannot give each iteration an id of its own.
"""

MOST_INSTRUCTIONS = 2_000  # in one run of an answer


class Mark(NamedTuple):
    """A few words about one line of the kernel."""

    line: int
    text: str


@dataclass(frozen=True, repr=False)
class Grade:
    """A verdict on one answer. Only a repair that passes has a `length`, in cycles."""

    passed: bool
    verdict: str
    details: Sequence[str] = ()
    marks: Sequence[Mark] = ()
    trips: int | None = None  # of the run that the verdict is about, if the kernel has a loop
    schedule: Schedule | None = None  # of that run
    length: int | None = None
    par: int | None = None
    racing: Sequence[Instruction] = ()  # the two sides, if the verdict is about a race
    findings: Findings | None = None  # of that run, if it fails

    @property
    def solved(self) -> bool:
        """Whether it passes and, where there is a par, makes it."""
        if self.length is None or self.par is None:
            return self.passed
        return self.passed and self.length <= self.par

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *self.details])


@dataclass(frozen=True, kw_only=True, repr=False)
class Puzzle(ABC):
    """An answer is text: a kernel, or lines such as `V = 4`, or moves such as `step V`."""

    kind: ClassVar[str]
    name: str
    title: str
    hints: Sequence[str]  # from a nudge to nearly the answer
    lesson: str  # why the solution works

    @property
    @abstractmethod
    def task(self) -> str:
        """What the reader must do, in a sentence or two."""

    @property
    @abstractmethod
    def start(self) -> str:
        """The answer that the reader begins with, which fails."""

    @property
    @abstractmethod
    def solution(self) -> str:
        """An answer that solves it."""

    @abstractmethod
    def grade(self, answer: str) -> Grade:
        """The verdict on an answer. Text that is not in the language raises a KernelError."""

    def __repr__(self) -> str:
        return f"<{self.kind} puzzle {self.name}: {self.title}>"
