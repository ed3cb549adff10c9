"""Show me: a button that plays a finding's schedule, in a panel whose editor is named `kernel`."""

from dataclasses import replace
from typing import cast

from labcore.panel import Action, Code, Frame, Note, Player, Slider
from labcore.races.checker.cautions import Caution
from labcore.races.checker.conflicts import Race
from labcore.races.checker.doubts import Doubt
from labcore.races.checker.findings import Findings
from labcore.races.checker.report import race_title
from labcore.races.views.moves.playback import Fault, Playback, faults

MOST_SHOWN = 200
MOST_MOVES = 50_000

SHOWN = Slider("Finding shown", 0, MOST_SHOWN, value=0, hidden=True, resets=("move",))
"""The buttons move this. At 0 the panel has its usual picture."""

MOVE = Player("Move", 0, MOST_MOVES, interval=1200, value=0, hidden=True)
"""It appears while a schedule is shown."""

CLOSED = replace(MOVE, high=0)
BOARD_WHEN_CLOSED = {"rows": 1}


def with_show_me(frame: Frame, findings: Findings | None, shown: int, move: int) -> Frame:
    """The frame with a Show me button; or, once that is pressed, with a schedule to play."""
    found = list(faults(findings))[:MOST_SHOWN] if findings else []
    closed = replace(
        frame,
        params={**frame.params, **BOARD_WHEN_CLOSED},
        controls={**frame.controls, "move": CLOSED},
    )
    if findings is None or not found:
        return closed
    if shown == 0:
        return replace(closed, actions=[Action("Show me", {"shown": 1}), *frame.actions])

    shown = min(shown, len(found))
    fault = found[shown - 1]
    others = [Action("Close", {"shown": 0})]
    if len(found) > 1:
        others.insert(0, Action("Another finding", {"shown": shown % len(found) + 1}))
    about = f"Finding {shown} of {len(found)}: {_title(fault)}."
    playback = Playback(findings, fault)
    if playback.moves is None:
        why = "Fix the ambiguous lines first." if findings.ambiguous else "Try fewer iterations."
        note = Note(f"{about} No schedule was found for it. {why}", warning=True)
        return replace(closed, actions=others, notes=[note, *frame.notes])
    playing = playback.frame(move, MOVE)
    if move == 0:
        reading = f"{about} Press Play, or Next move, to watch a schedule in which it goes wrong."
        playing = replace(playing, reading=reading)
    [listing] = playing.listings  # the editor has the same text, so it takes the marks instead
    editor = replace(cast(Code, frame.controls["kernel"]), marks=listing.marks)
    return replace(
        playing,
        listings=[],
        data={name: [] for name in frame.data} | dict(playing.data),
        params={**frame.params, **playing.params},
        actions=[*playing.actions, *others],
        controls={"kernel": editor, **playing.controls},
    )


def _title(fault: Fault) -> str:
    match fault:
        case Race():
            return f"the {race_title(fault)}"
        case Doubt():
            return f"the ambiguous {'wait' if fault.is_wait else 'arrival'} on line {fault.line}"
        case Caution():
            return f"the flag that line {fault.line} may set twice"
    return "the deadlock"
