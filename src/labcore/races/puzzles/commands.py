"""The command `puzzle`, which lists the puzzles, shows one, or grades answers."""

import re
import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path

from labcore.command import LINE_WIDTH, Command, Plot, Report
from labcore.inputs import InputError, name_of, read_text
from labcore.panel import Frame, Note, Table
from labcore.races.language.operands import suggestion
from labcore.races.puzzles.breaking import Break
from labcore.races.puzzles.catalogue import PUZZLES
from labcore.races.puzzles.puzzle import Grade, Puzzle
from labcore.races.puzzles.scheduling import Scheduling
from labcore.races.puzzles.views.game_rows import game_frame
from labcore.races.puzzles.views.puzzle_rows import grade_frame
from labcore.races.views import CHARTS
from labcore.text import printable

CHART = f"{CHARTS}:schedule"
MAX_FILE = 100_000  # bytes
MOST_SKIPPED_NAMED = 20  # in the report; the JSON names them all


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a puzzle; with none, list them")
    parser.add_argument("file", nargs="?", metavar="FILE", help="your answer, to be graded")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--start", action="store_true", help="print only the text to start from")
    modes.add_argument(
        "--hint", type=int, metavar="N", help="show the puzzle's hint number N, from 1"
    )
    modes.add_argument("--solution", action="store_true", help="print the worked solution")
    modes.add_argument(
        "--answers", metavar="DIR", help="list the puzzles, and grade each NAME.py in this folder"
    )


def _run(args: Namespace) -> Report:
    shows_a_part = args.start or args.solution or args.hint is not None
    if shows_a_part and (not args.name or args.file):
        raise InputError("--start, --hint and --solution take a puzzle's name, and no file")
    if args.answers is not None:
        if args.name is not None:
            raise InputError("--answers grades all the puzzles, so it takes no name")
        return _grade_folder(Path(args.answers))
    if args.name is None:
        return _list_puzzles()
    if args.file is None:
        return _show(_named(args.name), args)
    return _grade_one(_named(args.name), args.file)


def _standard_spelling(name: str) -> str:
    """A puzzle's name as the catalogue spells it: "Double-Buffer" becomes "double_buffer"."""
    return re.sub(r"[- ]", "_", name.lower())


def _named(name: str) -> Puzzle:
    puzzle = PUZZLES.get(_standard_spelling(name))
    if puzzle is None:
        advice = suggestion(name, PUZZLES) or "; `labcore puzzle` lists them"
        raise InputError(f"there is no puzzle {name!r:.60}{advice}")
    return puzzle


def _no_picture() -> Frame:
    raise InputError("--plot draws one puzzle's run, so it needs a name")


def _plot(puzzle: Puzzle, answer: str) -> Plot:
    if isinstance(puzzle, Scheduling):
        return Plot(f"{CHARTS}:scene", lambda: game_frame(puzzle, puzzle.play(answer)))
    return Plot(CHART, lambda: grade_frame(puzzle, puzzle.grade(answer)))


# Showing


def _list_puzzles() -> Report:
    puzzles = list(PUZZLES.values())
    rows = [(puzzle.name, puzzle.kind, puzzle.title) for puzzle in puzzles]
    table = Table("The puzzles, in order", ["Name", "Kind", "Title"], rows, left=[0, 1, 2])
    return Report(
        text=[table, f"To see one: labcore puzzle {puzzles[0].name}"],
        data=lambda: {"puzzles": [_puzzle_json(puzzle) for puzzle in puzzles]},
        plot=Plot(CHART, _no_picture),
    )


def _show(puzzle: Puzzle, args: Namespace) -> Report:
    if args.start:
        text = [puzzle.start.rstrip()]
    elif args.solution:
        text = [_solution_with_lesson(puzzle)]
    elif args.hint is not None:
        text = [_hint(puzzle, args.hint)]
    else:
        text = _introduction(puzzle)
    plotted_answer = puzzle.solution if args.solution else puzzle.start
    return Report(
        text=text,
        data=lambda: {"puzzles": [_puzzle_json(puzzle)]},
        plot=_plot(puzzle, plotted_answer),
    )


def _solution_with_lesson(puzzle: Puzzle) -> str:
    """The lesson is a comment, so that the whole text can be saved and graded."""
    comment = textwrap.fill(puzzle.lesson, LINE_WIDTH, initial_indent="# ", subsequent_indent="# ")
    return f"{puzzle.solution}\n{comment}"


def _hint(puzzle: Puzzle, number: int) -> str:
    count = len(puzzle.hints)
    if not 1 <= number <= count:
        raise InputError(f"{puzzle.name} has hints 1 to {count}, not {number!s:.20}")
    return f"Hint {number} of {count}: {puzzle.hints[number - 1]}"


def _introduction(puzzle: Puzzle) -> list[str]:
    kernel = puzzle.listing if isinstance(puzzle, Break | Scheduling) else puzzle.start
    lines = [f"{number:>3} | {line}" for number, line in enumerate(kernel.splitlines(), start=1)]
    command = f"labcore puzzle {puzzle.name}"
    file = f"{puzzle.name}.py"
    next_steps = [
        f"To begin:  {command} --start > {file}",
        f"To grade:  {command} {file}",
        f"If stuck:  {command} --hint 1",
    ]
    return [f"{puzzle.title}. {puzzle.task}", "\n".join(lines), "\n".join(next_steps)]


# Grading


def _graded(puzzle: Puzzle, answer: str, file: str | Path) -> Grade:
    if not answer.strip():
        raise InputError(f"{printable(name_of(file))}: the file is empty")
    try:
        return puzzle.grade(answer)
    except InputError as error:
        separator = ", " if error.lines else ": "
        raise InputError(printable(f"{name_of(file)}{separator}{error}")) from None


def _grade_one(puzzle: Puzzle, file: str) -> Report:
    answer = read_text(file, MAX_FILE)
    grade = _graded(puzzle, answer, file)
    return Report(
        text=[printable(paragraph) for paragraph in (grade.verdict, *grade.details)],
        data=lambda: _grade_json(puzzle, grade),
        plot=_plot(puzzle, answer),
        findings=not grade.passed,
    )


def _answer_files(folder: Path) -> tuple[dict[str, Path], list[str]]:
    """The file that answers each puzzle, and the names of the other files that are not hidden."""
    answers: dict[str, Path] = {}
    skipped = []
    for file in sorted(folder.iterdir()):
        name = _standard_spelling(file.stem)
        if name in PUZZLES and file.suffix.lower() == ".py":
            if name in answers:
                both = f"{answers[name].name} and {file.name}"
                raise InputError(printable(f"{folder}: {both} both answer {name}. Keep only one"))
            answers[name] = file
        elif not file.name.startswith("."):
            skipped.append(file.name)
    return answers, skipped


def _skipped_note(names: list[str]) -> Note:
    listed = ", ".join(printable(name) for name in names[:MOST_SKIPPED_NAMED])
    if len(names) > MOST_SKIPPED_NAMED:
        listed += f" and {len(names) - MOST_SKIPPED_NAMED:,} more"
    text = f"skipped {listed}. An answer must have its puzzle's name, as refill.py does."
    return Note(text, warning=True)


def _grade_folder(folder: Path) -> Report:
    """An answer that cannot be read fails its own puzzle, and the others are still graded."""
    files, skipped = _answer_files(folder)
    grades = {}
    for name, puzzle in PUZZLES.items():
        if name in files:
            try:
                grades[name] = _graded(puzzle, read_text(files[name], MAX_FILE), files[name])
            except InputError as error:
                grades[name] = Grade(passed=False, verdict=str(error))
    solved = len([grade for grade in grades.values() if grade.solved])
    rows = [(name, _standing(grades.get(name))) for name in PUZZLES]
    table = Table(f"Solved: {solved} of {len(PUZZLES)}", ["Name", "Answer"], rows, left=[0, 1])
    data = {
        "puzzles": [_puzzle_json(puzzle) for puzzle in PUZZLES.values()],
        "solved": solved,
        "answers": [_grade_json(PUZZLES[name], grade) for name, grade in grades.items()],
        "skipped": skipped,
    }
    return Report(
        text=[table, _skipped_note(skipped)] if skipped else [table],
        data=lambda: data,
        plot=Plot(CHART, _no_picture),
        findings=any(not grade.passed for grade in grades.values()),
    )


def _standing(grade: Grade | None) -> str:
    if grade is None:
        return "none"
    if not grade.passed:
        return printable(grade.verdict)
    standing = "✓ solved" if grade.solved else "correct, but slow"
    if grade.par is not None:
        standing += f": {grade.length:,} cycles, par {grade.par:,}"
    return standing


# For --json


def _puzzle_json(puzzle: Puzzle) -> dict[str, object]:
    entry: dict[str, object] = {
        "name": puzzle.name,
        "kind": puzzle.kind,
        "title": puzzle.title,
        "task": puzzle.task,
        "start": puzzle.start,
        "hints": puzzle.hints,
        "solution": puzzle.solution,
        "lesson": puzzle.lesson,
    }
    if isinstance(puzzle, Break | Scheduling):
        entry["kernel"] = puzzle.listing
    return entry


def _grade_json(puzzle: Puzzle, grade: Grade) -> dict[str, object]:
    return {
        "name": puzzle.name,
        "passed": grade.passed,
        "solved": grade.solved,
        "length": grade.length,
        "par": grade.par,
        "trips": grade.trips,
        "verdict": grade.verdict,
        "details": grade.details,
        "lines": sorted({mark.line for mark in grade.marks}),
    }


puzzle = Command(
    summary="list the puzzles of chapter 4, show one, or grade an answer",
    example="labcore puzzle missing_flag missing_flag.py",
    arguments=_arguments,
    run=_run,
)
