"""Tries each guess at a fix on a copy of the kernel, and offers the first that works."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from labcore.races.checker.advice import loose_ends, many_cores, one_core, warps
from labcore.races.checker.advice.edits import Fix
from labcore.races.checker.advice.outline import Outline
from labcore.races.checker.cautions import Caution
from labcore.races.checker.conflicts import Race
from labcore.races.checker.doubts import Doubt
from labcore.races.checker.results import Results, examine
from labcore.races.language.lowering import record
from labcore.races.model.machine import Barrier, KernelError
from labcore.races.model.program import Program

# Each trial checks the whole kernel again, so the trials are rationed. Work counts instructions.
WORK_PER_FINDING = 10_000  # or half the kernel's limit on instructions, if that is less
FINDINGS_AT_FULL_WORK = 4  # one adviser does so many findings' worth of work in all
TRIALS_PER_FINDING = 12
CHARACTERS_PER_INSTRUCTION = 8  # so much text takes about as long to read as one takes to check

NEEDS = {
    "unmatched": "Give each set a wait.",
    "double_set": "Make the setting pipe wait until a wait has cleared the set before.",
    "redundant": "",
    "register": "Put the register back before the core ends.",
    "ambiguous": "Make sure that only one set can end this wait, and that the wait cannot miss it.",
}


class Fault(NamedTuple):
    """A finding, by its name and lines only, so that it can be looked for in an edited kernel."""

    name: str
    lines: tuple[int, ...]


class Adviser:
    """The advice for one kernel. The findings that are asked about first get the trials."""

    def __init__(self, found: Results) -> None:
        self._found = found
        self._program = found.program
        self._work_per_finding = min(WORK_PER_FINDING, found.program.limit // 2)
        self._work_left = FINDINGS_AT_FULL_WORK * self._work_per_finding

    def for_race(self, race: Race) -> str:
        """An edit that removes this race, or else what has to be ordered."""

        def guesses(outline: Outline) -> Iterable[Fix]:
            if self._program.has_warps:
                return warps.race_fixes(race, self._program, outline)
            if race.scope == "threads":
                return many_cores.atomic_writes(race, outline)
            if race.scope in ("pipe", "core"):
                return one_core.fixes(race.first.step, race.second.step, self._program, outline)
            return many_cores.fixes(race, self._found.replay, outline)

        return self._first_that_works(guesses, {_race_fault(race)}) or _order_needed(race)

    def for_deadlock(self) -> str:
        """An edit that lets the kernel run to its end, or else what has to be ordered."""
        deadlock = self._found.deadlock

        def guesses(outline: Outline) -> Iterable[Fix]:
            if self._program.has_warps:
                return warps.deadlock_fixes(deadlock, outline)
            return loose_ends.deadlock_fixes(deadlock, self._program, outline)

        blocked = {Fault("deadlock", (stall.line,)) for stall in deadlock}
        if advice := self._first_that_works(guesses, blocked):
            return advice
        for stall in deadlock:
            wait = stall.take.instruction
            if stall.take.missing and wait.name == "hwait_flag":
                src, _dst, _id, space = wait.operands
                return (
                    f"An hset_flag signals only when a later instruction on {src} touches {space}."
                )
            if stall.phase and (stall.post is None or self._is_part_full(wait.operands[0])):
                return "Compare the barrier's count with the arrivals that each phase gets."
            if stall.take.missing and wait.name == "syncthreads":
                return "Every warp must call syncthreads() equally often."
            if stall.take.missing:
                return f"Give line {wait.line} a signal for each time that it waits."
        return "Each of these waits for the next, so one of them must signal before it waits."

    def _is_part_full(self, barrier: Barrier) -> bool:
        return len(self._found.replay.phases[barrier].arrivals) % barrier.count > 0

    def for_doubt(self, doubt: Doubt) -> str:
        """An edit that ties this wait or arrival to one phase, or else what has to be ordered."""

        def guesses(outline: Outline) -> Iterable[Fix]:
            return warps.doubt_fixes(doubt, self._program, outline)

        fault = Fault("ambiguous", (doubt.line,))
        return self._first_that_works(guesses, {fault}) or warps.order_needed(doubt)

    def for_warning(self, warning: Caution) -> str:
        """An edit that removes this warning, or else what it asks for."""

        def guesses(outline: Outline) -> Iterable[Fix]:
            return loose_ends.warning_fixes(warning, self._program, outline)

        fault = Fault(warning.name, (warning.line,))
        return self._first_that_works(guesses, {fault}) or NEEDS[warning.name]

    def _first_that_works(
        self, guesses: Callable[[Outline], Iterable[Fix]], targets: set[Fault]
    ) -> str:
        """The words of the first fix that removes the targets, or "" if none is seen to."""
        work = min(self._work_per_finding, self._work_left)
        if not self._found.complete or len(self._program.instructions) > work:
            return ""
        most_trials = min(TRIALS_PER_FINDING, work // self._size)
        if most_trials == 0:
            return ""
        tried: list[Fix] = []
        for fix in guesses(self._outline):
            if fix in tried:
                continue
            tried.append(fix)
            self._work_left -= self._size
            if self._works(fix, targets):
                return str(fix)
            if len(tried) == most_trials:
                break
        return ""

    def _works(self, fix: Fix, targets: set[Fault]) -> bool:
        """Whether the edited kernel has lost the targets, and has gained no finding."""
        lines = fix.applied_to(self._program.source)
        text = "\n".join(line.text for line in lines)
        # A low limit stops a trial that would be slow for some other reason than its size.
        limit = min(self._program.limit, 8 * self._size + 500)
        try:
            copy = examine(record(text, self._program.overrides, limit=limit), self._found.depth)
        except KernelError:
            return False
        if not copy.complete or _accesses_run(copy) < _accesses_run(self._found):
            return False  # a race that is only hidden behind a deadlock has not gone
        faults = _faults(copy, old_numbers=[line.number for line in lines])
        return faults <= self._faults - targets

    @cached_property
    def _size(self) -> int:
        """About how much work one check of the kernel is."""
        return _pieces_of_work(self._program)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._program)

    @cached_property
    def _faults(self) -> set[Fault]:
        return _faults(self._found, old_numbers=range(1, len(self._program.source) + 1))


def _pieces_of_work(program: Program) -> int:
    work = len(program.text) // CHARACTERS_PER_INSTRUCTION
    for instruction in program.instructions:
        work += max(1, sum(len(access.region.spans) for access in instruction.accesses))
    return work


def _race_fault(race: Race) -> Fault:
    return Fault(f"{race.kind} {race.scope}", race.lines)


def _faults(found: Results, old_numbers: Sequence[int]) -> set[Fault]:
    """Every finding, with the numbers that its lines had before the edit."""
    faults = [_race_fault(race) for race in found.races]
    faults += [Fault("deadlock", (stall.line,)) for stall in found.deadlock]
    faults += [Fault(warning.name, (warning.line,)) for warning in found.warnings]
    faults += [Fault("ambiguous", (doubt.line,)) for doubt in found.ambiguous]
    return {Fault(name, tuple(old_numbers[line - 1] for line in lines)) for name, lines in faults}


def _accesses_run(found: Results) -> int:
    return len([step for step in found.replay.ran if step.kind == "access"])


def _order_needed(race: Race) -> str:
    first_line, second_line = race.lines
    first, second = race.first.step.lane, race.second.step.lane
    if race.scope == "threads":
        return "Nothing can order two threads of one instruction, so give each its own bytes."
    if race.scope in ("warp", "cross_warp"):
        again = " again" if first_line == second_line else ""
        return (
            f"Make {second.core} wait until line {first_line} of {first.core} has finished, "
            f"before it starts line {second_line}{again}."
        )
    if race.scope in ("pipe", "core"):
        again = " again" if first_line == second_line and first is second else ""
        return (
            f"Make line {first_line} finish on {first.pipe} "
            f"before line {second_line} starts{again} on {second.pipe}."
        )
    return (
        f"Order line {first_line} on {first} and line {second_line} on {second}: "
        "one must finish before the other starts."
    )
