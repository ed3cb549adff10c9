"""The commands `problems`, `exam`, `assign` and `grade`."""

import gc
import json
import secrets
import statistics
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from labcore.chapters import CHAPTERS
from labcore.command import LINE_WIDTH, Command, Plot, Report
from labcore.inputs import InputError, whole
from labcore.marking import papers, results, work
from labcore.marking.course_folder import HANDED_OUT, KEY, SECRET, Course
from labcore.marking.handed_in import Submission, sort_out
from labcore.marking.marks import Result, mark
from labcore.marking.roster import read_roster
from labcore.marking.sheets import Sheet, as_page, as_text
from labcore.panel import Frame, Note
from labcore.text import counted, figure, listed, printable

NAMES = [chapter.name for chapter in CHAPTERS]
PROGRESS_EVERY = 25  # students
SECRET_SEEDS = 10**18
"""Too many to search for the seed that gives a paper."""

Each = TypeVar("Each")


def _with_progress(doing: str, students: Sequence[Each]) -> Iterator[Each]:
    for done, student in enumerate(students, start=1):
        yield student
        if done % PROGRESS_EVERY == 0:
            print(f"{doing}… {done:,} of {len(students):,}", file=sys.stderr, flush=True)


# Sheets


def _add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="save a .html page to print")


def _show(sheet: Sheet, out: Path | None) -> None:
    if out is None:
        print(as_text(sheet), end="")
    elif out.suffix.lower() == ".html":
        out.write_text(as_page(sheet), encoding="utf-8")
        print(f"Saved {printable(str(out))}. Open it in a browser, and print it from there.")
    else:
        raise InputError(f"{out} must end in .html. A browser can then print it, or save a PDF")


def _problems_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("chapter", type=str.lower, choices=NAMES)
    add("--seed", type=int, default=1, metavar="N", help="each seed gives other problems")
    add("--answers", action="store_true", help="add the worked answers")
    add("--long", action="store_true", help="add questions that ask to explain, draw or design")
    _add_out(parser)


def _problems(args: Namespace) -> None:
    seed = whole("--seed", args.seed, least=0)
    _show(papers.problem_sheet(args.chapter, seed, long=args.long, solved=args.answers), args.out)


def _exam_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("chapters", nargs="*", type=str.lower, metavar="CHAPTER", help="default: all of them")
    add("--seed", type=int, metavar="N", help="default: a new one, which nobody can guess")
    add("--answers", action="store_true", help="give the marking notes for the paper of --seed")
    _add_out(parser)


def _exam(args: Namespace) -> None:
    for chapter in args.chapters:
        if chapter not in NAMES:
            raise InputError(f"there is no chapter {chapter!r:.40}. Choose from {', '.join(NAMES)}")
    if args.seed is not None:
        seed = whole("--seed", args.seed, least=0)
    elif args.answers:
        raise InputError("--answers needs the --seed of the paper")
    else:
        seed = secrets.randbelow(SECRET_SEEDS)
    chapters = list(dict.fromkeys(args.chapters or NAMES))
    _show(papers.exam(chapters, seed, solved=args.answers), args.out)
    if args.seed is None:
        print(f"For its marking notes, add: --seed {seed} --answers", file=sys.stderr)


# Assigning


def _assign_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("chapter", type=str.lower, choices=NAMES)
    add("roster", metavar="ROSTER.csv", help="a table with the column id, and perhaps name")
    add("--out", type=Path, required=True, metavar="COURSE", help="a folder that only you can see")
    add("--id-column", metavar="NAME", help="the roster's column of ids, if it has several")
    add("--json", action="store_true", help="print one JSON object")


def _assign(args: Namespace) -> None:
    roster = read_roster(args.roster, args.id_column)
    course = Course.open_or_begin(args.out, args.chapter)
    course.refuse_changed_ids(roster.students)
    added = course.assign(_with_progress("Assigning", roster.students))

    notes = list(roster.notes)
    renamed = [f"{each.id} is in {each.folder}" for each in added if each.folder != each.id]
    if renamed:
        notes.append(f"Some ids cannot be a folder's name. {listed(renamed)}.")
    absent = sorted(course.entries.keys() - {student.id for student in roster.students})
    if absent:
        notes.append(f"These are not on this roster, but keep their work: {listed(absent)}.")

    if args.json:
        students = [
            student._asdict() | {"folder": student.folder, "new": student in added}
            for student in roster.students
        ]
        print(json.dumps({"chapter": args.chapter, "students": students, "notes": notes}))
        return
    summary = f"Set work for {counted(len(added), 'new student')}."
    if len(added) < len(course.entries):
        summary += f" That of {counted(len(course.entries) - len(added), 'other')} is unchanged."
    advice = (
        f"Give each student their own folder from {args.out / HANDED_OUT}. Keep the rest to "
        f"yourself: {args.out / KEY} has the answers, and {SECRET} can make them again."
    )
    paragraphs = [printable(paragraph) for paragraph in (summary, advice, *notes)]
    print("\n\n".join(textwrap.fill(paragraph, LINE_WIDTH) for paragraph in paragraphs))


# Grading


def _grade_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("course", type=Path, metavar="COURSE", help="the folder that `assign` made")
    add("handed_in", type=Path, metavar="HANDED_IN", help="holds a folder or a zip for each id")
    add("--out", type=Path, required=True, metavar="MARKS.csv", help="the table of marks")
    add("--feedback", type=Path, metavar="DIR", help="for the pages (default: MARKS-feedback)")


def _grade(args: Namespace) -> Report:
    gc.enable()  # unlike one analysis, hundreds of them leave much to collect
    course = Course.open(args.course)
    entries = list(course.entries.values())
    if not entries:
        raise InputError(f"{args.course} has no students. Run `assign` again")
    results.refuse_to_replace_another_file(args.out)
    pile = sort_out(args.handed_in, [entry.student for entry in entries])
    marked = [
        mark(entry, pile.submissions.get(entry.student.id, Submission()))
        for entry in _with_progress("Grading", entries)
    ]
    feedback = args.feedback or args.out.with_name(f"{args.out.stem}-feedback")
    results.write_table(marked, args.out)
    results.write_feedback(course.chapter, marked, feedback)

    doubtful = [result for result in marked if result.doubts]
    unusual = [result for result in marked if result.notes and not result.doubts]
    text: list[str | Note] = [
        _summary(marked),
        f"The marks are in {args.out}, and a page for each student is in {feedback}.",
        _remarks("Look at these yourself. A mark that could not be given is left empty.", doubtful),
        _remarks("Marked, with a note:", unusual),
    ]
    if not pile.submissions:
        text.append(Note(f"No id has a folder directly inside {args.handed_in}.", warning=True))
    for stray in pile.strays:
        advice = "was not marked. If it is a student's work, put it in a folder named by their id"
        text.append(Note(f"{printable(stray)} {advice}.", warning=True))
    return Report(
        text=text,
        data=lambda: {
            "chapter": course.chapter,
            "students": [results.row_of(result) for result in marked],
            "to_check": [result.entry.student.id for result in doubtful],
            "strays": pile.strays,
        },
        plot=Plot("labcore.marking.charts:points", lambda: _frame(marked)),
        findings=bool(doubtful or pile.strays),
    )


def _totals(marked: Sequence[Result]) -> list[int]:
    return [result.points for result in marked if result.points is not None]


def _possible(marked: Sequence[Result]) -> int:
    return max(work.possible(result.entry.scheme) for result in marked)


def _summary(marked: Sequence[Result]) -> str:
    totals = _totals(marked)
    summary = f"Marked {len(totals):,} of {counted(len(marked), 'student')}."
    if totals:
        summary += (
            f" Of {_possible(marked)} points, the median is {figure(statistics.median(totals))}, "
            f"the least {min(totals)} and the most {max(totals)}."
        )
    return summary


def _remarks(title: str, marked: Sequence[Result]) -> str:
    """A list of the remarks on these results. Students with the same remark share an item."""
    ids_by_remark = defaultdict(list)
    for result in marked:
        ids_by_remark[result.remarks].append(result.entry.student.id)
    items = [printable(f"{', '.join(ids)}: {remark}") for remark, ids in ids_by_remark.items()]
    lines = [
        textwrap.fill(item, LINE_WIDTH, initial_indent="- ", subsequent_indent="  ")
        for item in items
    ]
    return "\n".join([title, *lines]) if lines else ""


def _frame(marked: Sequence[Result]) -> Frame:
    bars = [
        {"left": points - 0.4, "right": points + 0.4, "students": students}
        for points, students in Counter(_totals(marked)).items()
    ]
    return Frame(_summary(marked), {"totals": bars}, {"possible": _possible(marked)})


problems = Command(
    "print a sheet of practice problems for a chapter",
    "labcore problems stream --seed 7 --answers",
    _problems_arguments,
    _problems,
    analysis=False,
)
exam = Command(
    "print an exam, with one question of several parts for each chapter",
    "labcore exam stream latency causality races --out exam.html",
    _exam_arguments,
    _exam,
    analysis=False,
)
assign = Command(
    "give each student on a roster their own problems and task",
    "labcore assign races roster.csv --out week4",
    _assign_arguments,
    _assign,
    analysis=False,
)
grade = Command(
    "mark what the students handed in, and write their feedback",
    "labcore grade week4 handed-in --out marks.csv",
    _grade_arguments,
    _grade,
)
