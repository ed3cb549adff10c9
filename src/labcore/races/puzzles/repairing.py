"""A kernel to repair: it must be right for any number of iterations, and is then timed.

An answer is right if it passes four rules: it has no deadlock and no race, it uses its flags
properly, timing cannot change which set a wait takes, and it does the same work as the solution.
"""

import ast
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from labcore.races.checker import report
from labcore.races.checker.advice import place
from labcore.races.checker.findings import Findings, check
from labcore.races.checker.replay import Replay
from labcore.races.language.interpreter import plain_names_assigned
from labcore.races.language.lowering import Translation
from labcore.races.language.syntax import parse
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import ISSUER, KernelError
from labcore.races.model.program import Program
from labcore.races.puzzles import flags
from labcore.races.puzzles.dataflow import Room
from labcore.races.puzzles.puzzle import MOST_INSTRUCTIONS, TRIPS, Grade, Mark, Puzzle
from labcore.races.puzzles.work import Work
from labcore.races.timing import Schedule, timed
from labcore.text import counted

MOST_RACES = 20  # that are looked for
DIFF_MARGIN = len("+ ")

RESTART = 8
"""The cycles that it costs to stop the whole core, in a puzzle that would otherwise let it be free.

Where only one pipe is busy at a time, `pipe_barrier(ALL)` would be as fast as the flag that the
puzzle is about.
"""

LEFT_SET = "On hardware the flag stays set, and the next kernel's wait does not wait."
SET_TWICE = (
    "Nothing orders this set after the wait that clears the one before. "
    "A real flag may lose a set, which gives wrong results or a deadlock."
)
AMBIGUOUS = (
    "Nothing in the kernel decides whether the wait sees that set or another one. So at other "
    "speeds the wait may end too early, or never. "
    "Use a separate flag or signal for each pair of pipes that talk to each other."
)
SAME_WORK = (
    "Buffers may move and instructions may change places, "
    "but each must still be there, and read the data that it was meant to."
)


class Failure(NamedTuple):
    """How one run of an answer breaks a rule."""

    text: str
    marks: Sequence[Mark]
    details: Sequence[str] = ()
    racing: Sequence[Instruction] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class Repair(Puzzle):
    """A puzzle whose answer is a kernel.

    `kernel` is written as a diff. A line that begins with - is only in the start, and a line that
    begins with + is only in the solution. JupyterLab finds a reader's saved answer by the text of
    the start, so a released start must not change, even in its comments.
    """

    kind = "repair"
    kernel: str
    room: Room
    speeds: Mapping[str, int] = field(default_factory=dict)  # at which an answer is timed
    restart: int = 0  # the cycles that an answer pays each time that it stops a whole core
    # The solution's work for each number of iterations, kept from one key press to the next.
    _works: dict[int | None, Work] = field(default_factory=dict, init=False, compare=False)
    # The syntax of the last answer that was correct, if there has been one.
    _known_correct: set[str] = field(default_factory=set, init=False, compare=False)

    @property
    def task(self) -> str:
        if not self._has_loop:
            return f"Make the kernel correct. Par, the time to match, is {self.par:,} cycles."
        return (
            f"Make the kernel correct for 0 to {TRIPS} iterations. "
            f"Par, the time to match, is {self.par:,} cycles for {TRIPS} iterations."
        )

    @cached_property
    def start(self) -> str:
        return _without_margin(self._diff_lines(leaving_out="+"))

    @cached_property
    def solution(self) -> str:
        return _without_margin(self._diff_lines(leaving_out="-"))

    @property
    def mended_lines(self) -> list[int]:
        """The lines of the solution that the start does not have."""
        lines = self._diff_lines(leaving_out="-")
        return [number for number, line in enumerate(lines, start=1) if line.startswith("+")]

    def _diff_lines(self, leaving_out: str) -> list[str]:
        lines = textwrap.dedent(self.kernel).strip("\n").splitlines()
        return [line for line in lines if not line.startswith(leaving_out)]

    @cached_property
    def _has_loop(self) -> bool:
        return _assigns_trips(parse(self.start))

    @cached_property
    def trip_counts(self) -> list[int | None]:
        """Every number of iterations up to the one that is timed, so that no special case hides.

        A kernel with no loop is run once, and its only count is None.
        """
        return list(range(TRIPS + 1)) if self._has_loop else [None]

    @cached_property
    def par(self) -> int:
        """How many cycles the solution takes."""
        return self._timed(
            self._translated_solution.record(_constants(self.trip_counts[-1]))
        ).length

    @cached_property
    def _translated_solution(self) -> Translation:
        return Translation(self.solution, MOST_INSTRUCTIONS)

    def grade(self, answer: str) -> Grade:
        tree = parse(answer)
        if not _assigns_trips(tree) and self._has_loop:
            keep = f"Keep the line TRIPS = {TRIPS}: we try the kernel with 0 to {TRIPS} iterations."
            return Grade(passed=False, verdict=keep, par=self.par)
        kernel = Translation(answer, MOST_INSTRUCTIONS)
        syntax = ast.dump(tree)  # the same, whatever the answer's comments and layout
        if syntax in self._known_correct:
            trips = self.trip_counts[-1]
            return self._passed(trips, self._timed(kernel.record(_constants(trips))))
        for trips in self.trip_counts:
            try:
                findings = _checked(kernel, trips)
            except KernelError as error:
                # After one iteration every line has usually run. So an early error is a mistake
                # in the text, while a later one is a fault that only some counts show.
                if trips is None or trips <= 1:
                    raise
                return self._failed(trips, Failure(str(error), [Mark(error.line, error.cause)]))
            failure = (
                _deadlock_or_race(findings)
                or _misused_flag(findings)
                or _ambiguous_wait(findings)
                or self._wrong_work(findings, trips)
            )
            if failure:
                return self._failed(trips, failure, findings)
        self._known_correct.clear()
        self._known_correct.add(syntax)
        # The last run had the most iterations, and that is the one that is timed.
        return self._passed(trips, self._timed(findings))

    def _timed(self, kernel: Findings | Program) -> Schedule:
        return timed(kernel, self.speeds, restart=self.restart)

    def _wrong_work(self, findings: Findings, trips: int | None) -> Failure | None:
        if trips not in self._works:
            solution = self._translated_solution.record(_constants(trips))
            self._works[trips] = Work(Replay(solution).run(), self.room)
        difference = self._works[trips].difference(findings.replay)
        if difference is None:
            return None
        return Failure(difference.text, [Mark(difference.line, "not the same work")], (SAME_WORK,))

    def _failed(
        self, trips: int | None, failure: Failure, findings: Findings | None = None
    ) -> Grade:
        when = "" if trips is None else f"with {counted(trips, 'iteration')}, "
        return Grade(
            passed=False,
            verdict=f"Not yet: {when}{failure.text}.",
            details=failure.details,
            marks=[mark for mark in failure.marks if mark.line != 0],
            trips=trips,
            schedule=self._timed(findings) if findings else None,
            par=self.par,
            racing=failure.racing,
            findings=findings,
        )

    def _passed(self, trips: int | None, run: Schedule) -> Grade:
        subject = f"{TRIPS} iterations take" if self._has_loop else "it takes"
        time = f"{subject} {run.length:,} cycles"
        details = []
        if run.length > self.par:
            details = self._cost_of_stopping(run)
            worker = "warp" if run.program.has_warps else "pipe"
            verdict = (
                f"Correct, but slow: {time}, and par is {self.par:,}. "
                f"Which {worker} waits when it could be working?"
            )
        elif run.length == self.par:
            verdict = f"Solved: it is correct at all speeds, and {time}, which is par."
        else:
            verdict = (
                f"Solved: it is correct at all speeds, and {time}, under the par of {self.par:,}."
            )
        return Grade(
            passed=True,
            verdict=verdict,
            details=details,
            trips=trips,
            schedule=run,
            length=run.length,
            par=self.par,
        )

    def _cost_of_stopping(self, run: Schedule) -> list[str]:
        """A sentence about the first line that pays for a restart, if any line does."""
        stops = [step for step in run.program.steps if step.lane.pipe is ISSUER]
        if self.restart == 0 or not stops:
            return []
        return [
            f"Line {stops[0].instruction.line} stops the whole core, and in this puzzle the core "
            f"needs {self.restart} cycles to start again. Make only one pipe wait."
        ]


def _deadlock_or_race(findings: Findings) -> Failure | None:
    """The checker's first finding, without its advice, which would give the answer away."""
    if findings.clean:
        return None
    finding = report.diagnostics(findings, most=1)[0]
    text = finding.title if findings.ambiguous else f"there is a {finding.title}"
    sentences = [f"Line {label.line}: {label.text}." for label in finding.labels]
    explanation = " ".join([*sentences, finding.why])
    if findings.ambiguous:
        marks = [Mark(finding.line, "ambiguous")]
        return Failure(text.removesuffix(" [ambiguous]"), marks, details=(explanation,))
    if findings.deadlock:
        marks = [Mark(line, "waits for ever") for line in finding.lines]
        return Failure(text, marks, details=(explanation,))

    race = report.causes_first(findings.races)[0]
    other_races = len(findings.races) - 1
    if other_races > 0:
        at_least = "" if findings.complete else "at least "
        text += f" (and {at_least}{other_races} more)"
    return Failure(
        text,
        marks=[Mark(line, race.kind) for line in finding.lines],
        details=(explanation,),
        racing=[race.first.step.instruction, race.second.step.instruction],
    )


def _misused_flag(findings: Findings) -> Failure | None:
    warning = next(flags.misused(findings), None)
    if warning is None:
        return None
    setter = warning.instruction
    if warning.name == "unmatched":
        text = f"the flag of line {setter.line} is left set on {setter.core}: {setter} has no wait"
        return Failure(text, [Mark(setter.line, "left set")], (LEFT_SET,))
    text = f"a flag may be set twice: {setter} on {place(setter)}"
    return Failure(text, [Mark(setter.line, "set twice")], (SET_TWICE,))


def _ambiguous_wait(findings: Findings) -> Failure | None:
    """The checker tries one pairing of sets with waits, so an answer must allow no other."""
    for warning in findings.warnings:
        if warning.name == "ambiguous" and warning.other is not None:
            wait = warning.instruction
            rival = warning.other
            text = f"timing decides which set ends the wait on line {wait.line}"
            explanation = (
                f"On {place(wait)}, {wait.core} waits at {wait}. On {place(rival)}, {rival.core} "
                f"runs {rival}. {AMBIGUOUS}"
            )
            marks = [
                Mark(wait.line, "may match the wrong set"),
                Mark(rival.line, "may come at the wrong time"),
            ]
            return Failure(text, marks, details=(explanation,))
    return None


def _checked(kernel: Translation, trips: int | None) -> Findings:
    return check(kernel.record(_constants(trips)), max_races=MOST_RACES)


def _constants(trips: int | None) -> dict[str, int]:
    return {} if trips is None else {"TRIPS": trips}


def _without_margin(diff_lines: list[str]) -> str:
    return "".join(f"{line[DIFF_MARGIN:]}\n" for line in diff_lines)


def _assigns_trips(kernel: ast.Module) -> bool:
    """Whether the top level assigns to TRIPS, alone or as in `TRIPS, SIZE = 10, 256`."""
    return any("TRIPS" in plain_names_assigned(statement) for statement in kernel.body)
