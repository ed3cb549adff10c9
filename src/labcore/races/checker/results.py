"""The stages of the checker, run on a recorded kernel, and what they produce."""

from dataclasses import dataclass, field

from labcore.races.checker.cautions import Caution, cautions
from labcore.races.checker.conflicts import MAX_RACES, Conflicts, Race
from labcore.races.checker.deadlocks import Stall, stalls
from labcore.races.checker.doubts import Doubt, doubts
from labcore.races.checker.replay import Replay
from labcore.races.model.program import Program


@dataclass(frozen=True, repr=False)
class Results:
    """The facts about one kernel. `Findings` is these facts, printed as their report."""

    program: Program
    replay: Replay  # finished, so it has every step's clock
    races: list[Race]  # by their lines
    deadlock: list[Stall]  # empty if the kernel runs to its end
    warnings: list[Caution]
    depth: int
    complete: bool  # False if there were too many races to find them all
    # The lines of a warp kernel whose phase depends on timing. These are errors, not warnings.
    ambiguous: list[Doubt] = field(default_factory=list)


def examine(program: Program, depth: int, max_races: int = MAX_RACES) -> Results:
    """Replay the program, and look for its races, its deadlock and its warnings."""
    replay = Replay(program).run()
    conflicts = Conflicts(replay, depth, max_races)
    return Results(
        program=program,
        replay=replay,
        races=sorted(
            conflicts.races.values(), key=lambda race: (race.lines, race.kind, race.scope)
        ),
        deadlock=stalls(replay),
        warnings=cautions(replay),
        depth=depth,
        complete=conflicts.complete,
        ambiguous=doubts(replay),
    )
