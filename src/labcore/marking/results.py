"""What grading leaves: one table of marks, and a page of feedback for each student."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from labcore.course.labs import write_whole
from labcore.inputs import InputError
from labcore.marking import papers, work
from labcore.marking.answer_files import KERNEL
from labcore.marking.marks import Result
from labcore.marking.sheets import Aside, Ask, Block, Item, Listing, Sheet, as_page, marks
from labcore.text import printable

FIRST_COLUMNS = ("id", "name", "points", "possible")
FORMULA_SIGNS = ("=", "+", "-", "@")
"""A spreadsheet runs a cell that begins with one of these."""

Row = dict[str, str | int | None]


def row_of(result: Result) -> Row:
    """One student's row of the table. A mark that could not be given is None."""
    student, _, scheme = result.entry
    first_cells = (student.id, student.name, result.points, work.possible(scheme))
    row: Row = dict(zip(FIRST_COLUMNS, first_cells, strict=True))
    for question in scheme:
        row[question.column] = result.points_for(question)
    row["note"] = result.remarks
    return row


def refuse_to_replace_another_file(path: Path) -> None:
    """The table may replace an earlier table, but not, say, the roster."""
    if path.exists():
        with path.open("rb") as file:
            first_line = file.readline(1000)
        if first_line and not all(name.encode() in first_line for name in FIRST_COLUMNS):
            raise InputError(f"{path} is there already, and is no table of marks. Choose another")


def write_table(results: Sequence[Result], path: Path) -> None:
    """Write the marks as CSV."""
    rows = [row_of(result) for result in results]
    # A later edition may have given a late student one more problem.
    widest_row = max(rows, key=len)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(widest_row))
    writer.writeheader()
    for row in rows:
        writer.writerow({column: _inert(cell) for column, cell in row.items()})
    # Without a byte-order mark Excel garbles Zoë, and with one some programs miss the column "id".
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.getvalue().encode(encoding))


def _inert(cell: str | int | None) -> str | int | None:
    """A cell that a spreadsheet shows, and does not run.

    >>> _inert("=1+1"), _inert("Ada;=1+1"), _inert("Anne-Marie")
    ("'=1+1", "Ada;'=1+1", 'Anne-Marie')
    """
    if not isinstance(cell, str):
        return cell
    # In many countries, a spreadsheet also begins a new cell after each semicolon.
    pieces = []
    for piece in printable(cell).split(";"):
        is_a_formula = piece.lstrip(' "').startswith(FORMULA_SIGNS)
        pieces.append(f"'{piece}" if is_a_formula else piece)
    return ";".join(pieces)


def write_feedback(chapter: str, results: Sequence[Result], folder: Path) -> None:
    """Write each student's page."""
    folder.mkdir(parents=True, exist_ok=True)
    for result in results:
        page = as_page(_feedback(chapter, result))
        path = folder / f"{result.entry.student.folder}.html"
        path.write_text(page, encoding="utf-8", errors="replace")  # a file's name may not be text


def _feedback(chapter: str, result: Result) -> Sheet:
    student, _, scheme = result.entry
    items = []
    for question in scheme:
        blocks: list[Block] = []
        for label, part in question.parts.items():
            mark = result.marks[label]
            if label.isdecimal():
                blocks += papers.posed(part.problem)
            else:
                blocks.append(
                    Ask(f"({label[-1]})", part.problem.prompt, _of(mark.points, part.marks))
                )
            blocks.append(Aside("Your answer", mark.remark))
            if mark.is_final and mark.points != part.marks:
                blocks.append(Aside("The right answer", part.problem.solution))
        if question.kernel:
            mark = result.marks[KERNEL]
            blocks.append(Aside("Your kernel", mark.remark))
            if mark.is_final and mark.points != question.possible:
                blocks += [
                    Aside("A solution", question.kernel.working),
                    Listing(question.kernel.solution),
                ]
        items.append(
            Item(question.title, _of(result.points_for(question), question.possible), blocks)
        )
    return Sheet(
        title=f"Feedback: {papers.chapter_title(chapter)}",
        subtitle=f"{student} · {_of(result.points, work.possible(scheme))}",
        instructions=[result.remarks] if result.remarks else [],
        items=items,
    )


def _of(points: int | None, possible: int) -> str:
    return "not marked" if points is None else f"{points} of {marks(possible)}"
