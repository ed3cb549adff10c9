"""A panel for each puzzle, under the puzzle's name."""

from dataclasses import replace
from functools import lru_cache, partial

from labcore.inputs import InputError
from labcore.panel import Action, Frame, LineMark, Listing, Note, Panel, Slider, Text
from labcore.panel.controls import Control
from labcore.races.puzzles.breaking import FASTEST, SLOWEST, Break
from labcore.races.puzzles.catalogue import PUZZLES
from labcore.races.puzzles.puzzle import Grade, Mark, Puzzle
from labcore.races.puzzles.repairing import Repair
from labcore.races.puzzles.scheduling import Scheduling
from labcore.races.puzzles.views.game_rows import game_frame
from labcore.races.puzzles.views.puzzle_rows import grade_frame
from labcore.races.timing import SPEED
from labcore.races.views import CHARTS
from labcore.races.views.moves import show_me
from labcore.races.views.playground_rows import kernel_editor
from labcore.races.wording import PIPE_NAMES


def _panel(name: str) -> Panel:
    puzzle = PUZZLES[name]
    controls: dict[str, Control] = {}
    if isinstance(puzzle, Scheduling):
        function, chart = partial(_game_frame, puzzle), "scene"
        controls["moves"] = Text("Moves", hidden=True)  # the buttons write these
    elif isinstance(puzzle, Break):
        function, chart = partial(_break_frame, puzzle), "schedule"
        for pipe in puzzle.breaking:
            controls[pipe] = Slider(
                PIPE_NAMES[pipe], SLOWEST, FASTEST, unit="bytes/cycle", value=SPEED
            )
    else:
        function, chart = partial(_repair_frame, puzzle), "schedule_or_scene"
        controls["kernel"] = kernel_editor(puzzle.task, puzzle.start)
        controls |= {"shown": show_me.SHOWN, "move": show_me.MOVE}
    # The buttons move this hidden slider. One step past the last hint, it shows the solution.
    controls["hints"] = Slider("Hints shown", 0, len(puzzle.hints) + 1, value=0, hidden=True)
    number = list(PUZZLES).index(name) + 1
    title = f"Puzzle {number}: {puzzle.title}"
    return Panel(f"{__name__}:{name}", title, controls, function, drawn_by=f"{CHARTS}:{chart}")


def _game_frame(puzzle: Scheduling, moves: str, hints: int) -> Frame:
    return _with_help(game_frame(puzzle, puzzle.play(moves)), puzzle, hints)


def _break_frame(puzzle: Break, hints: int, **speeds: int) -> Frame:
    grade = puzzle.run_at(speeds)
    frame = replace(
        grade_frame(puzzle, grade),
        notes=[Note(detail) for detail in grade.details],
        listings=[Listing(f"Goal: {puzzle.task}", puzzle.listing, _line_marks(grade))],
    )
    return _with_help(frame, puzzle, hints)


def _repair_frame(puzzle: Puzzle, kernel: str, shown: int, move: int, hints: int) -> Frame:
    grade = _graded_kernel(puzzle.name, kernel)
    editor = kernel_editor(puzzle.task, puzzle.start)
    frame = replace(
        grade_frame(puzzle, grade),
        notes=[Note(detail) for detail in grade.details],
        controls={"kernel": replace(editor, marks=_line_marks(grade))},
    )
    return show_me.with_show_me(_with_help(frame, puzzle, hints), grade.findings, shown, move)


@lru_cache(maxsize=1)  # so that asking for a hint does not grade the kernel again
def _graded_kernel(name: str, kernel: str) -> Grade:
    try:
        return PUZZLES[name].grade(kernel)
    except InputError as error:
        # A mistake in the text is graded like any other, so that the reader can still get hints.
        marks = [Mark(line, "error") for line in error.lines]
        return Grade(passed=False, verdict=f"The kernel cannot run: {error}", marks=marks)


def _line_marks(grade: Grade) -> list[LineMark]:
    return [LineMark(mark.line, mark.text) for mark in grade.marks]


def _with_help(frame: Frame, puzzle: Puzzle, hints_shown: int) -> Frame:
    """Hints come one at a time, and then the solution, which leaves the reader's answer alone."""
    notes = list(frame.notes)
    listings = list(frame.listings)
    for number, hint in enumerate(puzzle.hints[:hints_shown], start=1):
        notes.append(Note(f"Hint {number}: {hint}"))
    solution_shown = hints_shown > len(puzzle.hints)
    if solution_shown:
        if isinstance(puzzle, Repair):
            marks = [LineMark(line, "new", "model") for line in puzzle.mended_lines]
            listings.append(Listing("A solution", puzzle.solution, marks))
        else:
            notes.append(Note(f"A solution: {', '.join(puzzle.solution.splitlines())}."))
    if solution_shown or frame.verdict == "right":
        notes.append(Note(f"Why it works: {puzzle.lesson}"))
    actions = [
        *frame.actions,
        _more_help(hints_shown, len(puzzle.hints)),
        Action("Hide the help", {"hints": 0} if hints_shown > 0 else None),
    ]
    return replace(frame, notes=notes, listings=listings, actions=actions)


def _more_help(hints_shown: int, hint_count: int) -> Action:
    one_more = {"hints": hints_shown + 1}
    if hints_shown < hint_count:
        return Action(f"Hint {hints_shown + 1} of {hint_count}", one_more)
    return Action("Show a solution", one_more if hints_shown == hint_count else None)


first_move = _panel("first_move")
missing_flag = _panel("missing_flag")
lucky_loop = _panel("lucky_loop")
refill = _panel("refill")
double_buffer = _panel("double_buffer")
too_soon = _panel("too_soon")
short_test = _panel("short_test")
same_pipe = _panel("same_pipe")
no_trips = _panel("no_trips")
lost_signal = _panel("lost_signal")
primed_twice = _panel("primed_twice")
every_other = _panel("every_other")
lifted_flags = _panel("lifted_flags")
tight_fit = _panel("tight_fit")
prefetch = _panel("prefetch")
scalar_lane = _panel("scalar_lane")
early_barrier = _panel("early_barrier")
running_total = _panel("running_total")
hand_over = _panel("hand_over")
k_loop = _panel("k_loop")
pipeline = _panel("pipeline")
overtaken = _panel("overtaken")
late_wait = _panel("late_wait")
whose_copy = _panel("whose_copy")
last_tiles = _panel("last_tiles")
store_in_flight = _panel("store_in_flight")
missed_phase = _panel("missed_phase")
wrong_parity = _panel("wrong_parity")
one_for_two = _panel("one_for_two")
ring = _panel("ring")
