"""The proof that a warp kernel's barriers pair the same way in every schedule.

The replay's verdict holds for all schedules only if each puts every arrival and every wait in the
same phase. Three things could go otherwise:

1. A wait passes on an earlier phase. `Phases` rules this out, by pairing it with the earliest.
2. An arrival comes before the phase before its own is complete, and is counted there.
3. The phase after a wait's own completes before the wait has looked, and the parity is back.

If the clocks rule out 2 and 3 as well, take any schedule, and its first step that is paired
otherwise. All the steps before it were paired as in the replay, so the clocks hold for them, and
the clocks say that this step cannot be. Sharma, Bauer and Aiken call such a kernel well
synchronised (WEFT, PLDI 2015).
"""

from collections.abc import Iterator
from typing import NamedTuple

from labcore.races.checker.phases import Phases
from labcore.races.checker.replay import Replay
from labcore.races.model.machine import Barrier
from labcore.races.model.program import Step


class Doubt(NamedTuple):
    """A wait or an arrival whose phase depends on timing.

    For an arrival, `phase` is the one that the replay put it in, and `rival` is an arrival of an
    earlier phase, which it may overtake. For a wait, `phase` is the one that may complete too soon,
    and `rival` is an arrival of that phase.
    """

    step: Step
    phase: int
    rival: Step

    @property
    def line(self) -> int:
        """The line of the wait or the arrival."""
        return self.step.instruction.line

    @property
    def barrier(self) -> Barrier:
        """The barrier whose phases are in doubt."""
        barrier: Barrier = self.step.instruction.operands[0]
        return barrier

    @property
    def is_wait(self) -> bool:
        """Whether it is a wait that may miss its phase, and not an arrival that may come early."""
        return self.step.kind == "take"

    def __repr__(self) -> str:
        return f"<ambiguous {'wait' if self.is_wait else 'arrival'} at line {self.line}>"


def doubts(replay: Replay) -> list[Doubt]:
    """The first doubt about each line. The earliest comes first, as it may cause the others."""
    found = []
    for phases in replay.phases.values():
        found += [Doubt(*early) for early in phases.early]
        found += _missed_phases(phases, replay)
    if not found:
        return []
    turn_of = {step: turn for turn, step in enumerate(replay.ran)}
    first_of_line: dict[int, Doubt] = {}
    for doubt in sorted(found, key=lambda doubt: turn_of[doubt.step]):
        first_of_line.setdefault(doubt.line, doubt)
    return list(first_of_line.values())


def _missed_phases(phases: Phases, replay: Replay) -> Iterator[Doubt]:
    """A wait is safe if some arrival of the next phase comes only after the wait is over."""
    for wait, next_phase in phases.needs.items():
        if next_phase < phases.completed:
            arrivals = phases.complete[next_phase]
            for arrival in arrivals:
                if replay.clock_of_step[arrival.index].knows(wait):
                    break
            else:
                yield Doubt(wait, next_phase, rival=arrivals[-1])
