"""A kernel to schedule: the reader chooses who moves next, until something goes wrong."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from labcore.races.checker.findings import Findings, check
from labcore.races.model.machine import WARP, KernelError
from labcore.races.model.program import Lane, source_lines
from labcore.races.puzzles.puzzle import Grade, Mark, Puzzle
from labcore.races.stepping.contents import Contents, Misreading, intended, is_copy, misreading
from labcore.races.stepping.machine import Machine, Move
from labcore.races.stepping.pipes import PipeMachine
from labcore.races.stepping.warps import WarpMachine, code_of_warps

START = """\
# Write one move on each line, such as `step {mover}`.
# `land 1` lands the oldest copy in flight, and `land 2` the next oldest.
"""


class Lead(NamedTuple):
    """One move of a guided start, with the words that ask for it."""

    move: str
    text: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Scheduling(Puzzle):
    """A puzzle whose answer is a list of moves, with commas or line breaks between them."""

    kind = "schedule"
    kernel: str
    goal: Literal["wrong read", "deadlock"]
    winning: str  # one solution
    guide: Sequence[Lead] = ()
    after_guide: str = ""
    one_bit_flags: bool = False

    @cached_property
    def listing(self) -> str:
        """The kernel, which the reader cannot change."""
        return textwrap.dedent(self.kernel).lstrip("\n")

    @cached_property
    def findings(self) -> Findings:
        """What the checker says of the kernel."""
        return check(self.listing)

    @property
    def task(self) -> str:
        if self.goal == "deadlock":
            return "Choose moves that end in a deadlock."
        return "Choose moves that make a read find the wrong data."

    @property
    def start(self) -> str:
        return START.format(mover=name_of(self.machine().movers[0]))

    @property
    def solution(self) -> str:
        return "".join(f"{move}\n" for move in self.winning.split(", "))

    def machine(self) -> Machine:
        """A machine at the start of the kernel."""
        program = self.findings.program
        if program.has_warps:
            return WarpMachine(program, code_of_warps(program))
        return PipeMachine(self.findings, one_bit_flags=self.one_bit_flags)

    def play(self, answer: str) -> "Game":
        """Make the answer's moves. Any that come after the winning one are left out."""
        game = Game(self)
        for number, line in enumerate(source_lines(answer), start=1):
            code, _, _comment = line.partition("#")
            for written in re.split("[,;]", code):
                if written.strip() and not game.is_won:
                    game.make(written, line=number)
        return game

    def grade(self, answer: str) -> Grade:
        game = self.play(answer)
        details = [] if game.is_over else [f"The next move can be: {', '.join(game.options())}."]
        return Grade(
            passed=game.is_won,
            verdict=game.verdict(),
            details=details,
            marks=[Mark(line, "goes wrong") for line in game.wrong_lines()],
        )


def name_of(mover: Lane) -> str:
    """What a move calls a pipe or a warp."""
    return str(mover.core) if mover.pipe is WARP else mover.pipe


class Game:
    """One attempt. Only a copy stays in flight, and no pipe overtakes its own set_flag."""

    def __init__(self, puzzle: Scheduling) -> None:
        self.machine = puzzle.machine()
        self.made: list[str] = []
        self.wrong: Misreading | None = None  # the first wrong read
        self._goal = puzzle.goal
        self._contents = Contents(self.machine.program)
        self._intended = intended(self.machine.program)

    def options(self) -> dict[str, Move]:
        """The moves that can come next, by name."""
        options = {}
        for mover in self.machine.movers:
            if move := self.machine.step_in_turn(mover):
                if move.action == "start" and not is_copy(move.instruction):
                    move = move._replace(action="run")
                options[f"step {name_of(mover)}"] = move
        for number, move in enumerate(self.machine.in_flight.values(), start=1):
            options[f"land {number}"] = move
        return options

    def make(self, written: str, line: int) -> None:
        """Make a move, whatever its letter case and its spaces."""
        options = self.options()
        names = [name for name in options if _squeezed(name) == _squeezed(written)]
        if not names:
            instead = f"it can be: {', '.join(options)}" if options else "nothing can move"
            cause = f"move {len(self.made) + 1} cannot be {written.strip()!r:.40}; {instead}"
            raise KernelError(cause, line)
        move = options[names[0]]
        self.made.append(names[0])
        self.machine.make(move)
        self._contents.make(move)
        if move.touches_memory and self.wrong is None:
            self.wrong = misreading(move.instruction, self._contents, self._intended)

    @property
    def is_won(self) -> bool:
        """Whether the puzzle's goal has been reached."""
        return self.machine.deadlocked if self._goal == "deadlock" else self.wrong is not None

    @property
    def is_over(self) -> bool:
        """Whether it is won, or there is no move left."""
        return self.is_won or not self.options()

    def verdict(self) -> str:
        """How it stands."""
        if self.is_won and self._goal == "wrong read" and self.wrong:
            return f"Solved. {self.wrong.in_words(self.machine.program)}"
        if self.is_won:
            return "Solved. There is work left, but nothing can move. That is a deadlock."
        if self.machine.deadlocked:
            return "Not yet. That is a deadlock, but the goal is a wrong read. Try another order."
        if self.machine.finished:
            return f"Not yet. The kernel has ended with no {self._goal}. Try another order."
        return f"Not yet: there has been no {self._goal}."

    def wrong_lines(self) -> list[int]:
        """The line of the winning read, or those of the waits that never end."""
        if self._goal == "wrong read":
            return [self.wrong.real.access.line] if self.wrong else []
        if not self.is_won:
            return []
        upcoming = [self.machine.upcoming(mover) for mover in self.machine.movers]
        return [instruction.line for instruction in upcoming if instruction]


def _squeezed(move: str) -> str:
    return "".join(move.lower().split())
