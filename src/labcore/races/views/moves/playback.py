"""A whole schedule, as the frames of a player."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from labcore.panel import Action, Frame, Player
from labcore.races.checker.cautions import Caution
from labcore.races.checker.conflicts import Race
from labcore.races.checker.doubts import Doubt
from labcore.races.checker.findings import Findings
from labcore.races.checker.report import causes_first
from labcore.races.stepping.contents import Contents, Misreading, intended, misreading
from labcore.races.stepping.machine import Move
from labcore.races.stepping.showing import Schedules
from labcore.races.views.moves import narration
from labcore.races.views.moves.machine_rows import SceneBoard
from labcore.races.views.moves.scene import Scene

MOST_WORK = 200_000  # for each schedule, so that a panel answers at once

DEADLOCK = "deadlock"

Fault = Race | Doubt | Caution | str
"""A finding that a schedule can show. The one text is DEADLOCK."""


def faults(findings: Findings) -> Iterator[Fault]:
    """The findings that a schedule can show, those that are easiest to see first."""
    if findings.deadlock:
        yield DEADLOCK
    yield from causes_first(findings.races)
    yield from findings.ambiguous
    yield from (warning for warning in findings.warnings if warning.name == "double_set")


class Ending(NamedTuple):
    """What to say after the last move, and the lines that it is about."""

    text: str
    lines: tuple[int, ...] = ()


class Playback:
    """A schedule in which `fault` goes wrong; or, with none, any schedule of a correct kernel."""

    def __init__(self, findings: Findings, fault: Fault | None) -> None:
        self._findings = findings
        self._fault = fault
        self._schedules = Schedules(findings, MOST_WORK)

    @cached_property
    def moves(self) -> list[Move] | None:
        """None if no such schedule was found."""
        match self._fault:
            case Race():
                return self._schedules.race(self._fault)
            case Doubt():
                return self._schedules.doubt(self._fault)
            case Caution():
                return self._schedules.double_set(self._fault)
            case None:
                return self._schedules.to_the_end().history
        return self._schedules.deadlock()

    @cached_property
    def _intended(self) -> Contents:
        return intended(self._findings.program)

    def frame(self, move: int, player: Player) -> Frame:
        """The scene after so many moves. `player` is the panel's control, which is named `move`."""
        moves = self.moves or []
        move = min(move, len(moves))
        is_over = move == len(moves)
        focus = self._fault.bytes if isinstance(self._fault, Race) else None
        scene = Scene(self._schedules.machine(), moves[:move], focus)
        wrong_lines: tuple[int, ...] = ()
        wrong = self._misreading(scene) if is_over else None
        reading = narration.of_last_move(scene, with_data=wrong is None)
        if is_over:
            ending = self._ending(scene, wrong)
            reading += f" {ending.text}"
            wrong_lines = ending.lines

        busy = {each.lane for each in moves}
        if self._fault is DEADLOCK or self._findings.program.has_warps:
            busy.update(lane for lane in scene.machine.movers if scene.machine.upcoming(lane))
        board = SceneBoard(scene, busy, wrong.real.access if wrong else None)
        marks = narration.line_marks(scene, busy, wrong_lines)
        return Frame(
            reading,
            board.data(),
            {"rows": board.depth},
            actions=[
                Action("Back", {"move": move - 1} if move > 0 else None),
                Action("Next move", None if is_over else {"move": move + 1}),
                Action("To the end", None if is_over else {"move": len(moves)}),
            ],
            controls={"move": replace(player, high=len(moves), hidden=False)},
            listings=[narration.listing(scene, "", marks)],
            verdict="" if not is_over else "right" if self._fault is None else "wrong",
        )

    def _misreading(self, scene: Scene) -> Misreading | None:
        if not isinstance(self._fault, Race):
            return None
        reader = self._fault.second if self._fault.kind == "RAW" else self._fault.first
        if self._fault.kind == "WAW" or self._fault.scope == "threads":
            return None
        return misreading(reader.step.instruction, scene.contents, self._intended)

    def _ending(self, scene: Scene, wrong: Misreading | None) -> Ending:
        fault = self._fault
        match fault:
            case Race():
                harm = wrong.in_words(scene.program) if wrong else _HARM[fault.kind]
                return Ending(f"{harm} This is the {fault.kind} race.", fault.lines)
            case Doubt() if fault.is_wait:
                text = (
                    f"{str(fault.step.lane).capitalize()} could have passed line {fault.line}, "
                    f"but it did not look in time. Now the parity of {fault.barrier} blocks it."
                )
                return Ending(text, (fault.line,))
            case Doubt():
                text = f"In another schedule, this arrival counts in phase {fault.phase}."
                return Ending(text, (fault.line,))
            case Caution():
                text = "The flag was still set, so a real flag would lose this signal."
                return Ending(text, (fault.line,))
            case None:
                return Ending("The kernel has ended, and every read found the right data.")
        lines = tuple(stall.line for stall in self._findings.deadlock)
        return Ending("There is work left, but nothing can move. This is the deadlock.", lines)


_HARM = {
    "RAW": "The read has come before this write, which it needed.",
    "WAR": "The write has come before this read, and has destroyed its data.",
    "WAW": "The older write has come last, so the newer data is lost.",
}
