"""The words of a report that are about warps, copies and phases."""

from typing import NamedTuple

from labcore.races.checker.advice.places import place
from labcore.races.checker.conflicts import Race
from labcore.races.checker.deadlocks import Stall
from labcore.races.checker.doubts import Doubt
from labcore.races.model.machine import COPY
from labcore.races.model.program import Step


def why_unordered(race: Race) -> str:
    """What the second access's warp has not waited for."""
    first = race.first.step
    waiter = race.second.step.lane.core
    line = first.instruction.line
    if first.lane.pipe is not COPY:
        return f"Nothing makes {waiter} wait until {first.lane.core} has finished line {line}."
    text = f"Nothing makes {waiter} wait until the copy of line {line} has finished."
    if first.lane.barrier:
        return f"{text} That takes a wait for the copy's own phase of {first.lane.barrier}."
    text += " That takes a wait_group that covers its group, or a barrier at which it arrives."
    if first.lane.core == waiter:
        return text
    return f"{text} Only {first.lane.core} can wait for that group."


def waits_for(stall: Stall) -> str:
    """What a blocked warp needs."""
    if not stall.phase:
        if stall.behind is None:
            return stall.take.missing.replace("signals", "comes")
        return f"{stall.behind}, which is held up before its syncthreads()"
    if stall.post is None:
        return f"{stall.phase}. The kernel has too few arrivals to complete it"
    arrival = place(stall.post.instruction)
    return f"{stall.phase}. The arrival of {arrival} is held up in {stall.behind}"


class DoubtInWords(NamedTuple):
    """The parts of the report on one ambiguous line."""

    title: str
    what_it_does: str
    what_the_rival_does: str
    why: str


def of_doubt(doubt: Doubt) -> DoubtInWords:
    """Both ways in which a wait or an arrival may go."""
    barrier, phase = doubt.barrier, doubt.phase
    if not doubt.is_wait:
        return DoubtInWords(
            title=f"timing decides in which phase of {barrier} line {doubt.line} arrives",
            what_it_does=f"{_who(doubt.step)} arrives in phase {phase:,}, or in an earlier one",
            what_the_rival_does=f"{_who(doubt.rival)} arrives, but may be overtaken",
            why=(
                f"Nothing makes the first of these wait until phase {phase - 1:,} is complete. "
                "So a phase may complete with the wrong arrivals, and let a wait pass too soon."
            ),
        )
    _barrier, parity = doubt.step.instruction.operands
    passes = f"The wait passes while {barrier} is in phase {phase:,}"
    if not doubt.step.posts:
        passes = f"The wait passes at once, while {barrier} is still in phase {phase:,}"
    return DoubtInWords(
        title=f"timing decides which phase of {barrier} ends the wait on line {doubt.line}",
        what_it_does=f"{_who(doubt.step)} waits with parity {parity}",
        what_the_rival_does=f"{_who(doubt.rival)} arrives in phase {phase:,}",
        why=(
            f"{passes}. But nothing keeps that phase from completing before the wait has looked. "
            "Then the wait blocks until another phase completes, which may be never."
        ),
    )


def _who(step: Step) -> str:
    return f"a copy of {step.lane.core}" if step.lane.pipe is COPY else str(step.lane.core)
